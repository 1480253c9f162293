//! All that a character's actions come to, laid out in time so that any instant of it can be looked up.

use super::clip::Clip;
use super::footwork::{Footfall, place_feet};
use super::gaze::Look;
use super::gesture::Gesture;
use super::layer::Layer;
use super::talk::Talk;
use super::{ACTION_CLOCK, Axes};
use crate::data::{Anatomy, Positioned, RoleId};
use crate::kit::Sampler;
use crate::motion::aim::AimForm;
use crate::motion::position::PositionForm;
use glam::DVec3;
use shotlist_math::{Pose, Time};
use shotlist_pose::{Posing, smooth, yaw};
use std::sync::Arc;

/// In a performance's clips, this name stands for whatever the actor's own `clips` are playing.
pub(crate) const OWN_CLIPS: usize = usize::MAX;

#[derive(Default)]
pub(crate) struct Performance {
    /// Its keys are joined by straight lines. There are none if the actions leave the actor's position alone.
    pub(super) root: Vec<RootKey>,
    pub(super) scale: f64,
    pub(super) footfalls: [Vec<Footfall>; 2],
    /// How far the footfalls, and not the clips, place the feet.
    pub(super) planted: Ramp,
    /// Metres by which the body is raised onto a seat, or lowered into a crouch.
    pub(super) rise: Ramp,
    pub(super) gestures: Vec<Gesture>,
    pub(super) glances: Vec<Look>,
    pub talk: Talk,
    pub clips: Vec<Clip>,
    /// They are in order, and each has an end.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy)]
pub(super) struct RootKey {
    pub time: f64,
    pub position: DVec3,
    pub yaw: f64,
}

/// A number that moves smoothly from one value to the next. It starts at 0.
#[derive(Default)]
pub(super) struct Ramp(Vec<Slope>);

struct Slope {
    times: [f64; 2],
    values: [f64; 2],
}

impl Ramp {
    pub fn at(&self, time: f64) -> f64 {
        match self.0[..self.0.partition_point(|slope| slope.times[0] <= time)].last() {
            Some(&Slope { times: [start, end], values: [from, to] }) if time < end => {
                from + (to - from) * smooth((time - start) / (end - start))
            }
            last => last.map_or(0.0, |last| last.values[1]),
        }
    }

    /// Goes to a value between two times, in place of whatever it was to do from the first on.
    pub fn go(&mut self, value: f64, times: [f64; 2]) {
        let from = self.at(times[0]);
        self.0.truncate(self.0.partition_point(|slope| slope.times[0] < times[0]));
        self.0.push(Slope { times, values: [from, value] });
    }
}

impl Performance {
    /// Where it is and its yaw, if its actions decide those.
    pub(super) fn root_at(&self, time: f64) -> Option<(DVec3, f64)> {
        let next = self.root.partition_point(|key| key.time <= time);
        let from = self.root.get(next.saturating_sub(1))?;
        let to = self.root.get(next).unwrap_or(from);
        let share = if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 0.0 };
        Some((from.position + (to.position - from.position) * share, from.yaw + (to.yaw - from.yaw) * share))
    }

    /// Where the actor starts, if its actions decide where it is.
    pub fn start(&self) -> Option<DVec3> {
        self.root_at(0.0).map(|(position, _)| position)
    }

    /// The layers that may be playing.
    pub fn layers_at(&self, time: Time) -> &[Layer] {
        let begun = self.layers.partition_point(|layer| layer.clip.start <= time);
        &self.layers[begun.saturating_sub(3)..begun]
    }

    fn gesture_at(&self, time: f64) -> Option<&Gesture> {
        self.gestures[..self.gestures.partition_point(|gesture| gesture.times[0] < time)]
            .last()
            .filter(|gesture| time < gesture.times[3])
    }

    /// How far a gesture has taken over the trunk.
    pub fn gesture_weight(&self, time: Time) -> f64 {
        self.gesture_at(time.seconds()).map_or(0.0, |gesture| gesture.weight(time.seconds()))
    }

    /// Raises the body, places its feet and makes its gestures. `axes` is where the actor really is.
    pub fn apply(&self, time: Time, anatomy: &Anatomy, body: &mut Posing, axes: &Axes) {
        let time = time.seconds();
        if let Some((position, facing)) = self.root_at(time) {
            body.shift(DVec3::Y * self.rise.at(time) / self.scale);
            // The feet go by the planned root, so that they stay under the body wherever a shot or an overlay puts it.
            let root =
                Axes { pose: Pose::new(position.into(), yaw(facing).to_array()), scale: DVec3::splat(self.scale) };
            let planted = Some(self.planted.at(time)).filter(|&share| share > 0.0);
            planted
                .and_then(|share| place_feet(&self.footfalls, time, (&root, facing), share, anatomy.physique(), body));
        }
        self.gesture_at(time).and_then(|gesture| gesture.apply(time, body, axes));
    }
}

/// The position and facing that a performance gives its actor.
pub(crate) struct Performed(pub Arc<Performance>);

impl Performed {
    fn now(&self, cx: &dyn Sampler) -> (DVec3, f64) {
        self.0.root_at(cx.clock(ACTION_CLOCK).seconds()).unwrap_or_default()
    }
}

impl PositionForm for Performed {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        Positioned::at(self.now(cx).0)
    }
}

impl AimForm for Performed {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> [f64; 4] {
        yaw(self.now(cx).1).to_array()
    }
}
