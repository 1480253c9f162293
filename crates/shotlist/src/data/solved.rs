//! Results on the way to a frame, which features hand to one another through the sampler.

use crate::limits::NUMBER;
use glam::DVec3;
use shotlist_math::Pose;
use shotlist_math::lens::{self, FOV_RANGE, GAUGE};

/// What evaluating a `position` gives.
#[derive(Clone, Copy, Default)]
pub(crate) struct Positioned {
    pub position: DVec3,
    /// The way that the move itself faces, such as along its path. If its form's `has_facing` is true,
    /// it is the aim where none is written.
    pub facing: Option<[f64; 4]>,
    /// Replaces the usual [pivot](Placed::pivot).
    pub pivot: Option<DVec3>,
    /// A further scale along its own Z.
    pub stretch: Option<f64>,
}

impl Positioned {
    #[inline]
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    #[inline]
    pub fn facing(position: impl Into<DVec3>, rotation: [f64; 4]) -> Self {
        Self { facing: Some(rotation), ..Self::at(position) }
    }
}

/// A pose in the world after overlays, with all that a child inherits. Lens compensation is not applied yet.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    pub pose: Pose,
    pub scale: DVec3,
    /// The point that lens compensation scales it about: the origin of the station that it belongs to.
    pub pivot: DVec3,
    pub visible: bool,
    /// Whether it rides the camera.
    pub rig: bool,
    /// Whether `compensate` is written on this very actor. Each of its children is then a station, with its own pivot.
    pub starts_warp: bool,
    pub warp: Option<Warp>,
}

impl Placed {
    /// Something that has no parent.
    pub fn alone(pose: Pose, scale: DVec3) -> Self {
        Self { pose, scale, pivot: pose.position.into(), visible: true, ..Self::default() }
    }

    /// A child of this, given the child's pose and scale in the world.
    #[inline(always)]
    pub fn child(&self, pose: Pose, scale: DVec3) -> Self {
        let pivot = if self.warp.is_some() && !self.starts_warp { self.pivot } else { pose.position.into() };
        Self { pose, scale, pivot, starts_warp: false, ..*self }
    }
}

/// Lens compensation at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Warp {
    pub method: WarpMethod,
    /// It is below 1 when the lens is zoomed in.
    pub factor: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WarpMethod {
    Exact,
    Pinned,
    ScaleAndDivide,
}

/// An actor's size at rest, with its scale applied.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    /// Its `size`, or else its longest side.
    pub size: f64,
    /// The radius of a sphere about its origin that holds it.
    pub radius: f64,
    /// The heights of its lowest and highest points above its origin.
    pub bottom: f64,
    pub top: f64,
    /// The middle of a model's box in the actor's axes, and the radius of a sphere about it that holds the model. Any
    /// other actor is centred on its origin.
    pub middle: DVec3,
    pub middle_radius: f64,
    /// Whether it is a sphere.
    pub round: bool,
}

/// A lens's angle, as both a field of view and a focal length, so that whichever the author wrote stays exact.
#[derive(Clone, Copy, Default)]
pub(crate) struct Angle {
    pub fov: f64,
    pub focal: f64,
}

impl Angle {
    pub fn of_fov(fov: f64) -> Self {
        let fov = fov.clamp(FOV_RANGE[0], FOV_RANGE[1]);
        Self { fov, focal: lens::focal(fov) }
    }

    pub fn of_focal(focal: f64) -> Self {
        match lens::fov(focal) {
            fov if (FOV_RANGE[0]..=FOV_RANGE[1]).contains(&fov) => Self { fov, focal },
            fov => Self::of_fov(fov),
        }
    }

    /// The tangent of half the field of view.
    #[inline]
    pub fn tangent(self) -> f64 {
        0.5 * GAUGE / self.focal
    }
}

/// The pose and velocity of the actor that something was spawned from, at that instant.
#[derive(Clone, Copy, Default)]
pub(crate) struct SpawnState {
    pub pose: Pose,
    pub velocity: DVec3,
}

/// A filter's input and state at one instant.
#[derive(Clone, Copy, Default)]
pub(crate) struct FilterState {
    pub goal: DVec3,
    pub state: DVec3,
}

/// Clamps a vector to the limit on numbers, so that a chain of huge ones cannot overflow.
#[inline]
pub(crate) fn bounded(vector: DVec3) -> DVec3 {
    if vector.length_squared() <= NUMBER * NUMBER {
        vector
    } else {
        vector.map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-NUMBER, NUMBER) })
    }
}
