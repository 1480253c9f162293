//! What a game and a film pass between them to share a camera.

use super::Lens;
use crate::limits;
use glam::DVec3;
use shotlist_math::{Ease, Pose, Time};

/// A camera with its lens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The camera.
    pub camera: Pose,
    /// The lens.
    pub lens: Lens,
}

impl View {
    /// A view.
    pub fn new(camera: Pose, lens: Lens) -> Self {
        Self { camera, lens }
    }
}

/// A move between the game's camera and a film's.
#[derive(Clone, Debug, PartialEq)]
pub struct Blend {
    pub(crate) length: Time,
    pub(crate) ease: Ease,
    pub(crate) around: Option<String>,
}

impl Blend {
    /// No move at all.
    pub const CUT: Self = Self { length: Time::ZERO, ease: Ease::Smooth, around: None };

    /// A smooth, straight move of so many seconds.
    pub fn new(seconds: f64) -> Self {
        Self { length: Time::from_seconds(seconds.clamp(0.0, limits::SECONDS)), ..Self::CUT }
    }

    /// The same along another curve.
    pub fn eased(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// The same, swinging around an actor and keeping it in frame. It goes straight if the film has no such actor.
    pub fn around(self, actor: &str) -> Self {
        Self { around: Some(actor.to_owned()), ..self }
    }
}

/// A ray that the film wants cast: from the subject out to where the camera would be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sightline {
    /// The point on the subject.
    pub from: [f64; 3],
    /// The camera before it is pulled in.
    pub to: [f64; 3],
    /// The subject, which the ray should pass through, parts and all.
    pub subject: usize,
    pub(crate) margin: f64,
}

impl Sightline {
    /// The share of the line that the camera may use, given the distance to the first hit.
    pub(crate) fn clear_share(&self, hit: Option<f64>) -> f64 {
        let length = DVec3::from(self.from).distance(self.to.into());
        // The camera never comes all the way in, where it would have no direction.
        hit.filter(|hit| *hit < length && length > 0.0)
            .map_or(1.0, |hit| ((hit - self.margin) / length).clamp(0.02, 1.0))
    }
}

/// A kick at one instant, in the axes of what it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recoil {
    /// Metres backwards.
    pub back: f64,
    /// Degrees of pitch.
    pub up: f64,
    /// Degrees of roll.
    pub roll: f64,
    /// Metres to the right.
    pub side: f64,
}
