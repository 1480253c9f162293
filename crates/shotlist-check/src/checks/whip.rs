//! A camera that jumps within a shot, or is whipped round by what it looks at.

use crate::code::Code;
use crate::sample::{Sample, ratio};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::inspect::{AimKind, PositionKind};
use shotlist::{Frame, Pose, Time};
use shotlist_math::rotation;

/// The camera may turn this many degrees a frame to follow its target. Below 24 frames a second the limit is raised in
/// proportion.
const WHIP: f64 = 2.0;
/// A turn that is plainly meant, such as an orbit, may be this many times as fast.
const MEANT: f64 = 3.0;
/// Degrees from straight up or down, where a level camera loses its heading.
const POLE: f64 = 2.0;
/// The smallest jumps that are visible: a turn in degrees, a move as a share of the distance to the nearest thing, and
/// a zoom as a share of the angle of view.
const JUMP: [f64; 3] = [2.0, 0.03, 0.05];

#[derive(Default)]
pub struct Whip {
    /// The fastest turn in degrees a frame, and the fastest near a pole.
    fastest: (f64, Time),
    at_pole: (f64, Time),
    turned: f64,
    travelled: bool,
    /// The least and greatest range of the subject.
    ranges: Option<[f64; 2]>,
    last_step: [f64; 3],
}

/// The turn, the move and the zoom between two cameras.
fn step(from: (Pose, f64), to: (Pose, f64)) -> [f64; 3] {
    let moved = DVec3::from(from.0.position).distance(to.0.position.into());
    [rotation::between(from.0.rotation, to.0.rotation), moved, ratio(from.1, to.1) - 1.0]
}

impl Whip {
    /// Whether the turn is the point of the shot, rather than forced on it by something that comes close.
    fn is_meant(&self, context: &ShotContext) -> bool {
        let subject = context.subjects.first().copied();
        let mean = self.turned / context.film.rate().frame_at(context.shot.end - context.shot.start);
        let stands = subject.is_none_or(|subject| context.cast[subject].position == PositionKind::Fixed);
        match context.camera.position {
            PositionKind::Orbit { .. } => true,
            // A camera that follows its subject keeps its distance, once its lag has settled.
            PositionKind::Follow { subject: followed } if followed == subject => true,
            _ if subject.is_none() && !self.travelled => true,
            _ => {
                (stands && self.fastest.0 < 2.0 * mean) || self.ranges.is_some_and(|[least, most]| most < 1.25 * least)
            }
        }
    }

    /// Bisects the time between two samples down to one tick, keeping the half that changes more. Any change that
    /// remains is a true jump. `channel` is an index into the result of `step`.
    fn narrow(context: &ShotContext, samples: [&Sample; 2], channel: usize, spare: &mut Frame) -> (Time, [f64; 3]) {
        let [mut from, mut to] = samples.map(|sample| (sample.time(), sample.blended));
        while to.0 - from.0 > Time::TICK {
            let time = from.0 + Time::from_ticks((to.0 - from.0).ticks() / 2);
            let middle = (time, context.stage.blended_camera(context.index, time, spare));
            if step(from.1, middle.1)[channel] > step(middle.1, to.1)[channel] { to = middle } else { from = middle }
        }
        (to.0, step(from.1, to.1))
    }

    /// Reports a jump between two instants, and returns whether there was one.
    fn splice(&mut self, context: &ShotContext, samples: [&Sample; 2], log: &mut Log) -> bool {
        let change = step(samples[0].blended, samples[1].blended);
        let last = std::mem::replace(&mut self.last_step, change);
        let depth = || {
            let ranges = samples
                .into_iter()
                .flat_map(|sample| sample.scenery().map(|actor| sample.visibility[actor].centre.length()));
            ranges
                .chain(context.subjects.first().map(|&actor| samples[1].frame.range(actor)))
                .fold(f64::INFINITY, f64::min)
        };
        for channel in (0..3).filter(|&channel| change[channel] > 3.0 * last[channel]) {
            let seen = JUMP[channel] * if channel == 1 { depth() } else { 1.0 };
            if change[channel] < seen {
                continue;
            }
            let (time, jump) = Self::narrow(context, samples, channel, log.spare.frame());
            // A level camera that passes under or over its target flips at once; that is the worst of whips.
            let flips = is_look_at(context) && channel == 0 && samples[1].steady.0.forward()[1].abs() > 0.8;
            if jump[channel] < seen.max(0.25 * change[channel]) || flips {
                continue;
            }
            let moved = jump[1] > JUMP[1] * depth() || channel == 1;
            let (value, what, place) = match channel {
                _ if moved => (jump[1], words::length(jump[1]), context.position_place(None)),
                0 => (jump[0], format!("{}°", words::number(jump[0])), context.aim_place(None)),
                _ => (
                    jump[2],
                    format!("{} in its angle of view", words::percent(jump[2])),
                    context.place(context.index, &["lens"]),
                ),
            };
            // If the shot's own camera does not jump there, then the blend is at fault.
            let [from, to] = [time - Time::TICK, time]
                .map(|time| context.stage.steady_camera(context.index, time, log.spare.frame()));
            let (place, when, hint) = if step(from, to)[channel] < 0.5 * jump[channel] {
                (
                    context.place(context.index, &["blend"]),
                    "during its blend",
                    "give the blend a smooth `ease`, and swing it `around` something that does not jump",
                )
            } else {
                (place, "in the middle of the shot", "start a new shot there, so that hosts are told of the cut")
            };
            log.report.add(context.fault(Code::Splice, time, place).high(value), || {
                (format!("the camera jumps {what} {when}"), hint)
            });
            return true;
        }
        false
    }
}

fn is_look_at(context: &ShotContext) -> bool {
    matches!(context.camera.aim, AimKind::LookAt { .. })
}

impl ShotCheck for Whip {
    fn observe(&mut self, context: &ShotContext, now: &Sample, before: Option<&Sample>, log: &mut Log) {
        let Some(before) = before.filter(|before| !before.covered && !now.covered) else { return };
        let change = step(before.steady, now.steady);
        if self.splice(context, [before, now], log) || !is_look_at(context) {
            return;
        }
        let rate = change[0] / (before.lasts * context.film.rate().fps());
        let is_level = matches!(context.camera.aim, AimKind::LookAt { level: true, .. });
        let at_pole = is_level && now.steady.0.forward()[1].abs() > libm::cos(POLE.to_radians());
        for record in std::iter::once(&mut self.fastest).chain(at_pole.then_some(&mut self.at_pole)) {
            if rate > record.0 * (1.0 + 1e-6) {
                *record = (rate, now.time());
            }
        }
        self.turned += change[0];
        self.travelled |= change[1] > 0.0;
        if let Some(range) = context.subjects.first().map(|&subject| now.frame.range(subject)) {
            self.ranges = Some(self.ranges.map_or([range; 2], |[least, most]| [least.min(range), most.max(range)]));
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        let rate = context.film.rate();
        let limit = WHIP * (24.0 / rate.fps()).max(1.0);
        let is_whip = self.fastest.0 > limit * if self.is_meant(context) { MEANT } else { 1.0 };
        let over_pole = self.at_pole.0 > 0.25 * limit;
        if !is_whip && !over_pole {
            return;
        }
        let (turn, time) = self.fastest;
        log.report.add(context.fault(Code::LookAtWhip, time, context.aim_place(None)).high(turn), || {
            let target = context.subjects.first().map_or("its target".to_owned(), |&subject| context.name(subject));
            let (how, hint) = match over_pole {
                true => (" through the vertical", "pass to one side of it, or set `up` to another axis"),
                false => ("", "stand further off, give the aim a `lag`, or lock the camera off and let it pass"),
            };
            (format!("the camera whips round at {}° a frame to follow {target}{how}", words::number(turn)), hint)
        });
    }
}
