//! A character while its actions are being planned: where it has got to, and its performance so far.

use super::clip::Clip;
use super::footwork::Footfall;
use super::gaze::{Look, Sight};
use super::gesture::{EASY_REACH, Gesture, TWIST};
use super::performance::{OWN_CLIPS, Performance, RootKey};
use super::survey::Entrance;
use crate::data::{Anatomy, RoleId};
use glam::DVec3;
use shotlist_math::Time;
use shotlist_pose::{Physique, Side, short_way, yaw, yaw_of};
use shotlist_text::Place;
use std::sync::Arc;

/// How many keys a second of moving gets.
const KEYS_PER_SECOND: f64 = 60.0;

pub(super) struct Performer {
    pub id: RoleId,
    pub anatomy: Option<Arc<Anatomy>>,
    /// In metres.
    pub body: Physique,
    /// Whether its actions may move it. If not, it stands wherever the film puts it.
    pub can_step: bool,
    /// The seconds up to which it has been planned, and how it then stands.
    pub now: f64,
    pub position: DVec3,
    pub yaw: f64,
    /// The seconds up to which it has been shown, so that no plan may reach back before them.
    pub shown: f64,
    /// While it sits: where it stood before.
    pub seated: Option<DVec3>,
    /// Whether its feet are to land side by side, as for sitting down, however it stands when it idles.
    pub stands_square: bool,
    /// Where the action that is being planned is written.
    pub place: Place,
    pub performance: Performance,
}

impl Performer {
    pub fn new(Entrance { id, anatomy, thing, is_free }: Entrance) -> Self {
        let scale = thing.scale.y.max(1e-6);
        let human = || {
            Physique::HUMAN
                .scaled(Some(thing.corners[1].y / Physique::HUMAN.height).filter(|&size| size > 0.0).unwrap_or(scale))
        };
        Self {
            id,
            body: anatomy.as_ref().map_or_else(human, |anatomy| anatomy.physique().scaled(scale)),
            anatomy,
            can_step: is_free,
            now: 0.0,
            shown: f64::NEG_INFINITY,
            position: thing.pose.position.into(),
            yaw: yaw_of(thing.pose.forward().into()),
            seated: None,
            stands_square: false,
            place: Place::default(),
            performance: Performance { scale, ..Performance::default() },
        }
    }

    /// How many times as long as its clips it takes over a move. A pendulum goes by the root of its length.
    pub fn tempo(&self) -> f64 {
        // Whatever its units, a model is taken to have been animated as if it were about as tall as a person.
        let animated = (self.body.height / self.performance.scale).clamp(1.2, 2.3);
        (self.body.height / animated).sqrt().clamp(0.5, 3.0)
    }

    fn posture(&self) -> usize {
        usize::from(self.seated.is_some())
    }

    /// The point on the floor under its hips.
    pub fn centre(&self) -> DVec3 {
        self.position + yaw(self.yaw) * self.body.hips[self.posture()].with_y(0.0) * self.posture() as f64
    }

    pub fn forward(&self) -> DVec3 {
        yaw(self.yaw) * DVec3::NEG_Z
    }

    /// The yaw that faces a point, the short way round from its own.
    pub fn yaw_towards(&self, point: DVec3) -> f64 {
        let way = (point - self.centre()).with_y(0.0);
        if way.length() < 1e-6 { self.yaw } else { self.yaw + short_way(yaw_of(way) - self.yaw) }
    }

    /// The height of its shoulders in the world.
    pub fn shoulder_height(&self) -> f64 {
        self.position.y
            + self.body.shoulders[self.posture()][1].y
            + if self.seated.is_some() { self.performance.rise.at(f64::MAX) } else { 0.0 }
    }

    fn trunk(&self) -> f64 {
        self.body.shoulders[0][1].y - self.body.waist[0].y
    }

    /// How far it must crouch to get a hand down to a height.
    fn crouch_for(&self, height: f64) -> f64 {
        let most = if self.seated.is_none() && self.can_step { 0.65 * self.body.leg } else { 0.0 };
        (self.shoulder_height() - height - 0.75 * self.body.arm - 0.3 * self.trunk()).clamp(0.0, most)
    }

    /// How far from its centre a hand goes at a height: with ease, and with its back bent.
    pub fn reach_at(&self, height: f64) -> [f64; 2] {
        let (arm, shoulder) = (EASY_REACH * self.body.arm, self.body.shoulders[0][1]);
        let rise = height + self.crouch_for(height) - self.shoulder_height();
        let level = (arm * arm - rise * rise - 0.4 * shoulder.x * shoulder.x).max(0.16 * arm * arm).sqrt();
        let easy = level + shoulder.x.abs() * libm::sin(0.6 * TWIST[1].to_radians());
        [easy, easy + 0.7 * self.trunk() + 0.25 * self.body.arm]
    }

    /// Puts it somewhere before the film starts.
    pub fn start_at(&mut self, position: DVec3, facing: f64) {
        (self.position, self.yaw) = (position, facing);
        self.performance.root = vec![RootKey { time: 0.0, position, yaw: facing }];
        self.performance.footfalls = Side::BOTH.map(|side| vec![self.stance(side, position, facing)]);
    }

    /// A foot as it stands under the body.
    pub fn stance(&self, side: Side, position: DVec3, facing: f64) -> Footfall {
        let mut stance = self.body.stance[side as usize];
        if self.stands_square {
            let [left, right] = self.body.stance.map(|stance| stance.ankle);
            (stance.ankle.x, stance.ankle.z, stance.yaw) =
                (0.45 * side.sign() * (right.x - left.x), left.z.midpoint(right.z), -8.0 * side.sign());
        }
        Footfall { ankle: position + yaw(facing) * stance.ankle, yaw: facing + stance.yaw, ..Footfall::default() }
    }

    /// Keys its position and yaw for some seconds from now, given those at any time since now.
    pub fn move_root(&mut self, seconds: f64, at: impl Fn(f64) -> (DVec3, f64)) {
        if self.performance.root.is_empty() {
            self.start_at(self.position, self.yaw);
        }
        // It stays exactly where it was until now, whatever rounding the move starts with.
        let stay = self.performance.root.last().map(|&last| RootKey { time: last.time.max(self.now), ..last });
        self.performance.root.extend(stay);
        let keys = (seconds * KEYS_PER_SECOND).ceil().max(1.0) as u32;
        for since in (0..=keys).map(|key| seconds * f64::from(key) / f64::from(keys)) {
            (self.position, self.yaw) = at(since);
            self.performance.root.push(RootKey { time: self.now + since, position: self.position, yaw: self.yaw });
        }
    }

    /// Gives its feet to the footfalls for some seconds from now, and then back to its clips.
    pub fn plant_feet(&mut self, seconds: f64) {
        let (planted, end) = (&mut self.performance.planted, self.now + seconds);
        planted.go(1.0, [self.now - 0.25, self.now]);
        planted.go(0.0, [end + 0.25, end + 0.75]);
    }

    /// A clip that starts some seconds from now, for [`play`](Self::play).
    pub fn clip(&self, name: usize, delay: f64, fade: f64) -> Clip {
        Clip { fade, ..Clip::new(name, Time::from_seconds(self.now + delay), self.place) }
    }

    pub fn play(&mut self, clip: Clip) {
        let clips = &mut self.performance.clips;
        clips.truncate(clips.partition_point(|earlier| earlier.start <= clip.start));
        clips.extend(clips.is_empty().then(|| Clip::new(OWN_CLIPS, Time::ZERO, self.place)));
        clips.push(clip);
    }

    /// A big head that bows far hides its own face, and its hat sweeps over whoever it looks at.
    pub fn most_pitch(&self) -> f64 {
        (5.0 * self.body.height / self.body.head.max(self.body.brim)).clamp(10.0, 35.0)
    }

    /// Looks at something, or ahead again, from some seconds after now.
    pub fn glance(&mut self, delay: f64, to: Option<Sight>) {
        let most_pitch = self.most_pitch();
        let (at, glances) = (Time::from_seconds(self.shown.max(self.now + delay)), &mut self.performance.glances);
        glances.truncate(glances.partition_point(|earlier| earlier.at < at));
        if to.is_some() || glances.last().is_some_and(|last| last.to.is_some()) {
            glances.push(Look::glance(at, to, most_pitch, self.place));
        }
    }

    /// Puts a hand out to a point and brings it back, crouching if it must. It gives the seconds of the four stages.
    pub fn gesture(&mut self, side: Side, point: DVec3, [out, hold, back]: [f64; 3], most_bend: f64) -> [f64; 4] {
        let times = [0.0, out, out + hold, out + hold + back].map(|since| self.now + since);
        let crouch = self.crouch_for(point.y);
        if crouch > 0.0 {
            let here = (self.position, self.yaw);
            self.move_root(0.0, |_| here);
            self.plant_feet(out + hold + back);
            self.performance.rise.go(-crouch, [times[0], times[1]]);
            self.performance.rise.go(0.0, [times[2], times[3]]);
        }
        self.performance.gestures.push(Gesture { side, times, point, most_bend });
        self.now = times[3];
        times
    }

    /// How many seconds it takes to get a hand to a height, or back from it.
    pub fn reach_seconds(&self, height: f64) -> f64 {
        self.tempo() * (0.6 + 0.8 * self.crouch_for(height) / self.body.leg)
    }
}
