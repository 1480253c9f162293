//! What preparing has found for a standard shot: all that sampling needs to place its camera.

use super::RoleId;
use glam::DVec3;
use shotlist_math::{Interpolation, Key, Pose, Projection, Spline, Time, framing};
use shotlist_pose::{Bone, about, yaw};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Movement {
    Locked,
    /// It stays where it is, and turns after its subject.
    Pans,
    /// It keeps its place beside its subject.
    Tracks,
}

#[derive(Clone)]
pub(crate) struct Framing {
    pub movement: Movement,
    /// The subject's place, and the degrees by which it has turned, with all bobbing smoothed out.
    pub path: Arc<Spline<4>>,
    /// How much later the shot plays than when that path was found, on a route with other waits.
    pub delay: Time,
    /// The middle of that path, which a camera that does not track stands off from.
    pub centre: DVec3,
    /// From the subject to the point that goes on the mark.
    pub shift: DVec3,
    pub mark: [f64; 2],
    /// The way from that point to the camera, as a yaw and a pitch, and how far it is.
    pub bearing: [f64; 2],
    pub distance: f64,
    pub focal: f64,
    /// The author's `angle`, `rise` and `closeness` as the shot opens, which it was found with.
    pub keys: ([Option<f64>; 2], f64),
    /// What is kept sharp.
    pub focus: (RoleId, Option<Bone>),
    /// Where the subject's actor is as the shot opens. A game may have put it elsewhere.
    pub origin: DVec3,
}

/// How the author's keys have moved a camera since its shot opened.
#[derive(Clone, Copy)]
pub(crate) struct Adjustment {
    pub swing: f64,
    pub closeness: f64,
    pub rise: f64,
}

impl Adjustment {
    pub const NONE: Self = Self { swing: 0.0, closeness: 1.0, rise: 0.0 };
}

impl Framing {
    /// All that there is to a locked view, for a take to keep.
    pub fn numbers(&self) -> [f64; 15] {
        let all = [
            &self.centre.to_array()[..],
            &self.shift.to_array(),
            &self.origin.to_array(),
            &self.mark,
            &self.bearing,
            &[self.distance, self.focal],
        ]
        .concat();
        std::array::from_fn(|index| all[index])
    }

    pub fn locked(numbers: &[f64; 15], on: RoleId) -> Option<Self> {
        let [centre, shift, origin] = [0, 3, 6].map(|first| DVec3::from_slice(&numbers[first..]));
        let [.., x, y, yaw, pitch, distance, focal] = *numbers;
        let path =
            Arc::new(Spline::new(&[Key::new(Time::ZERO, centre.extend(0.0).into(), None)], Interpolation::Linear)?);
        let (movement, keys, focal) = (Movement::Locked, ([None; 2], 1.0), focal.clamp(1.0, 1000.0));
        Some(Self {
            movement,
            path,
            delay: Time::ZERO,
            centre,
            shift,
            mark: [x, y],
            bearing: [yaw, pitch],
            distance,
            focal,
            keys,
            focus: (on, None),
            origin,
        })
    }
    /// The unit direction from the subject to the camera.
    pub fn way(&self, swing: f64) -> DVec3 {
        yaw(self.bearing[0] + swing) * about(DVec3::X, self.bearing[1]) * DVec3::NEG_Z
    }

    pub fn camera(&self, time: Time, keys: Adjustment, lens: Projection) -> Pose {
        let [x, y, z, turn] = self.path.eval(time - self.delay);
        let (target, base, turn) = match (self.movement, DVec3::new(x, y, z)) {
            (Movement::Locked, _) => (self.centre, self.centre, 0.0),
            (Movement::Pans, place) => (place, self.centre, 0.0),
            (Movement::Tracks, place) => (place, place, turn),
        };
        let shift = yaw(turn) * self.shift;
        let position =
            base + shift + self.way(keys.swing + turn) * self.distance / keys.closeness + DVec3::Y * keys.rise;
        Pose::new(position.into(), framing::level_aim((target + shift - position).into(), lens.ray(self.mark)).rotation)
    }
}
