//! Planning the steps of a walk, a run, a turn on the spot and a shuffle.

use super::clip::{Clip, Speed};
use super::footwork::Footfall;
use super::performance::OWN_CLIPS;
use super::performer::Performer;
use super::way::Way;
use glam::DVec3;
use shotlist_pose::{Side, StandardClip, short_way, smooth, yaw, yaw_of};

/// The most degrees that a walk turns as it sets out or stops. More than that takes steps of its own.
const TURN_IN_STRIDE: f64 = 60.0;
/// The most degrees that one pair of steps turns a body on the spot.
const TURN_PER_PAIR: f64 = 95.0;

const GRAVITY: f64 = 9.8;

#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    pub runs: bool,
    /// Metres a second, if the author says.
    pub speed: Option<f64>,
}

/// One step at full pace.
#[derive(Clone, Copy)]
struct Stride {
    seconds: f64,
    length: f64,
    /// The share of the time that each foot is on the ground.
    duty: f64,
}

/// How the distance along a way grows: smoothly up to a steady speed, and down again.
#[derive(Clone, Copy)]
struct Progress {
    length: f64,
    seconds: f64,
    /// The seconds that it takes to start, and to stop.
    ramp: f64,
}

impl Progress {
    fn distance(self, since: f64) -> f64 {
        let ramped = |seconds: f64| {
            let share = (seconds / self.ramp).clamp(0.0, 1.0);
            self.ramp * share * share * share * (1.0 - 0.5 * share) + (seconds - self.ramp).max(0.0)
        };
        let (since, steady) = (since.min(self.seconds), self.seconds - self.ramp);
        self.length * (ramped(since) - ramped(since - steady)) / steady
    }
}

impl Performer {
    fn stride(&self, pace: Pace) -> Stride {
        let (body, duty) = (&self.body, if pace.runs { 0.34 } else { 0.58 });
        let gait = body.gaits[usize::from(pace.runs)];
        // The feet stay flat, so a step is no longer than the legs can span with the hips a little lowered.
        let hips = (body.hips[0].y - body.stance[0].ankle.y).min(body.leg) - (0.04 * body.height).min(0.15 * body.leg);
        let longest = (0.97 * body.leg * body.leg - hips * hips).max(0.09 * body.leg * body.leg).sqrt() / duty;
        let own = (gait.speed * gait.period).max(0.3 * body.leg);
        let length = own.min(longest);
        let own_seconds = gait.period.clamp(0.15, 2.0) * self.tempo();
        // Shorter steps come quicker, and so do those of a body that would dawdle. No leg walks much faster than it swings.
        let brisk = (own / own_seconds).max(if pace.runs { 1.0 } else { 0.45 } * body.height / self.tempo());
        let fastest = if pace.runs { 1.5 } else { 0.55 } * (GRAVITY * body.leg).sqrt();
        let seconds = (length / brisk).max(0.72 * own_seconds).max(length / fastest);
        let Some(speed) = pace.speed else { return Stride { seconds, length, duty } };
        let length = (length * (speed * seconds / length).sqrt()).min(longest);
        Stride { seconds: length / speed, length, duty }
    }

    /// About how many seconds a way takes.
    pub fn seconds_for(&self, way: &Way, pace: Pace) -> f64 {
        let stride = self.stride(pace);
        (way.length() / stride.length + 1.0) * stride.seconds
    }

    /// Goes along a way that starts where it stands, and ends facing `facing` or else the way that it was going. It
    /// gives a function from a distance along the way to the time at which it is passed.
    pub fn travel(&mut self, way: &Way, pace: Pace, facing: Option<f64>) -> impl Fn(f64) -> f64 + use<> {
        let (stride, length) = (self.stride(pace), way.length());
        let heading =
            |distance: f64| yaw_of(way.at(distance + 0.6 * stride.length) - way.at(distance - 0.6 * stride.length));
        let (start, progress);
        if length < 1.1 * self.stride(Pace::default()).length {
            start = self.now;
            self.step_to(way.end(), facing.unwrap_or(self.yaw));
            let seconds = (self.now - start).max(1e-3);
            progress = Progress { length, seconds, ramp: 0.5 * seconds };
        } else {
            let turn = short_way(heading(0.0) - self.yaw);
            if turn.abs() > TURN_IN_STRIDE {
                self.step_to(
                    self.position,
                    self.yaw + turn - (turn.abs() - TURN_PER_PAIR).clamp(0.0, TURN_IN_STRIDE).copysign(turn),
                );
            }
            let ramp = stride.seconds.max(0.5 * self.tempo());
            let seconds = ramp + (stride.seconds * length / stride.length).max(ramp);
            let (first, steps) =
                self.plan_steps((seconds / stride.seconds - 0.2).ceil() as u32, short_way(heading(0.0) - self.yaw));
            (start, progress) =
                (self.now, Progress { length, seconds: seconds.max(0.88 * f64::from(steps) * stride.seconds), ramp });
            self.walk(way, (stride, pace), (progress, first, steps), heading, facing);
            self.step_to(self.position, facing.unwrap_or(self.yaw));
        }
        move |distance| {
            let halve = |[early, late]: [f64; 2], _| {
                if progress.distance(early.midpoint(late)) < distance {
                    [early.midpoint(late), late]
                } else {
                    [early, early.midpoint(late)]
                }
            };
            start + (0..40).fold([0.0, progress.seconds], halve)[1]
        }
    }

    /// The foot that goes first, and how many steps there are. From a stance with one foot ahead, the other must go
    /// first, and that one must land last, or the legs would be stretched into a lunge.
    fn plan_steps(&self, least: u32, turn: f64) -> (Side, u32) {
        let ahead = |[left, right]: [DVec3; 2], facing: f64| {
            let lead = (yaw(-facing) * (right - left)).z;
            (lead.abs() > 0.1 * self.body.leg).then_some(if lead > 0.0 { Side::Left } else { Side::Right })
        };
        let standing = |side: Side| {
            self.performance.footfalls[side as usize]
                .last()
                .copied()
                .unwrap_or(self.stance(side, self.position, self.yaw))
                .ankle
        };
        let first = ahead(Side::BOTH.map(standing), self.yaw + turn)
            .map_or(if turn < -10.0 { Side::Right } else { Side::Left }, Side::other);
        let last = ahead(Side::BOTH.map(|side| self.stance(side, DVec3::ZERO, 0.0).ankle), 0.0);
        let steps = least.max(2);
        (first, steps + u32::from(last.is_some_and(|last| (last == first) != (steps % 2 == 1))))
    }

    fn walk(
        &mut self,
        way: &Way,
        (stride, pace): (Stride, Pace),
        (progress, first, steps): (Progress, Side, u32),
        heading: impl Fn(f64) -> f64,
        facing: Option<f64>,
    ) {
        let (total, gait) = (progress.seconds, self.body.gaits[usize::from(pace.runs)]);
        let seconds = total / f64::from(steps);
        // The turns at each end are eased in over the first and the last steps.
        let (first_turn, easing) = (short_way(self.yaw - heading(0.0)), (1.6 * seconds).min(total));
        let last_turn = facing
            .map_or(0.0, |facing| short_way(facing - heading(way.length())).clamp(-TURN_IN_STRIDE, TURN_IN_STRIDE));
        let (start, before) = (self.now, std::cell::Cell::new(self.yaw));
        self.move_root(total, |since| {
            let distance = progress.distance(since);
            let facing = heading(distance)
                + first_turn * smooth(1.0 - since / easing)
                + last_turn * smooth(1.0 - (total - since) / easing);
            before.set(before.get() + short_way(facing - before.get()));
            (way.at(distance), before.get())
        });

        // Each foot lands where the body will be half way through its stay. The last two land side by side.
        for step in 1..=steps {
            let (side, landing) =
                (if step % 2 == 1 { first } else { first.other() }, start + f64::from(step) * seconds);
            let mut fall = self.stance(side, self.position, self.yaw);
            if step + 1 < steps {
                let (position, facing) = self.performance.root_at(landing + stride.duty * seconds).unwrap_or_default();
                let stance = self.body.stance[side as usize];
                let ankle = DVec3::new(
                    side.sign() * gait.width.max(0.6 * stance.ankle.x.abs()),
                    stance.ankle.y,
                    self.body.hips[0].z,
                );
                (fall.ankle, fall.yaw) = (position + yaw(facing) * ankle, facing + 0.4 * stance.yaw);
            }
            let lifting = (landing - 2.0 * (1.0 - stride.duty) * seconds).max(start + 0.1 * seconds);
            let effort = if step == 1 || step == steps { 0.6 } else { 1.0 };
            let height =
                effort * gait.lift.clamp(0.07 * self.body.leg, if pace.runs { 0.4 } else { 0.2 } * self.body.leg);
            self.performance.footfalls[side as usize].push(Footfall {
                times: [lifting, landing],
                height,
                tip: effort * if pace.runs { 38.0 } else { 24.0 },
                ..fall
            });
        }
        self.plant_feet(total);

        // The clip swings the arms and the trunk, in time with those steps.
        let name = if pace.runs { StandardClip::Run } else { StandardClip::Walk };
        let offset = gait.left_strike + if first == Side::Left { gait.period } else { 0.0 };
        self.play(Clip {
            speed: Speed::Steady(gait.period / seconds),
            offset,
            ..self.clip(name as usize, 0.0, 0.8 * progress.ramp)
        });
        self.play(self.clip(OWN_CLIPS, total - progress.ramp, progress.ramp));
        self.now += total;
    }

    /// Shuffles a short way, or turns on the spot, or both: a foot goes first, and the other joins it.
    pub fn step_to(&mut self, position: DVec3, facing: f64) {
        let (from, first_yaw, turn) = (self.position, self.yaw, short_way(facing - self.yaw));
        let reaches = from.distance(position) / (0.45 * self.body.leg);
        if turn.abs() < 4.0 && reaches < 0.03 {
            return;
        }
        let pairs = (turn.abs() / TURN_PER_PAIR).max(reaches).ceil().min(16.0) as u32;
        let seconds = 0.68 * self.stride(Pace::default()).seconds.max(0.45 * self.tempo());
        let (total, at) =
            (2.0 * f64::from(pairs) * seconds, |share: f64| (from.lerp(position, share), first_yaw + turn * share));
        let progress = Progress { length: 1.0, seconds: total, ramp: seconds };
        self.move_root(total, |since| at(progress.distance(since)));
        // The foot on the side that it goes to leads, so that the legs never cross.
        let rightwards =
            (yaw(-first_yaw) * (position - from)).x - turn.to_radians() * self.body.stance[1].ankle.x.abs();
        let first = if rightwards > 0.0 { Side::Right } else { Side::Left };
        for step in 0..2 * pairs {
            let (side, (position, facing)) =
                (if step % 2 == 0 { first } else { first.other() }, at(f64::from(step / 2 + 1) / f64::from(pairs)));
            let times = [0.08, 1.0].map(|share| self.now + (f64::from(step) + share) * seconds);
            let fall = Footfall {
                times,
                height: 0.07 * self.body.leg,
                tip: 8.0,
                sway: 0.04 * self.body.leg,
                ..self.stance(side, position, facing)
            };
            self.performance.footfalls[side as usize].push(fall);
        }
        self.plant_feet(total);
        self.now += total;
    }
}
