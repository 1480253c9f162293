//! A position with a rotation.

use crate::rotation;
use glam::DVec3;

/// Where something is and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Metres.
    pub position: [f64; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f64; 4],
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Pose {
    /// At the origin, facing −Z.
    pub const IDENTITY: Self = Self::at([0.0; 3]);

    /// A pose.
    #[inline]
    pub const fn new(position: [f64; 3], rotation: [f64; 4]) -> Self {
        Self { position, rotation }
    }

    /// At a position, facing −Z.
    pub const fn at(position: [f64; 3]) -> Self {
        Self::new(position, rotation::IDENTITY)
    }

    /// The unit direction it faces.
    pub fn forward(&self) -> [f64; 3] {
        rotation::rotate(self.rotation, [0.0, 0.0, -1.0])
    }

    /// A point in this pose's axes, in the world.
    #[inline]
    pub fn to_world(&self, local: [f64; 3]) -> [f64; 3] {
        (DVec3::from(self.position) + DVec3::from(rotation::rotate(self.rotation, local))).into()
    }

    /// A point in the world, in this pose's axes. It subtracts first, so it is exact far from the origin.
    #[inline]
    pub fn to_local(&self, world: [f64; 3]) -> [f64; 3] {
        rotation::unrotate(self.rotation, (DVec3::from(world) - DVec3::from(self.position)).into())
    }

    /// A pose in this pose's axes, in the world.
    #[inline]
    pub fn carry(&self, local: &Self) -> Self {
        Self::new(self.to_world(local.position), rotation::compose(self.rotation, local.rotation))
    }

    /// Part of the way to `other`: along a straight line, turning by the shorter arc.
    pub fn mix(&self, other: &Self, t: f64) -> Self {
        let from = DVec3::from(self.position);
        let position = from + (DVec3::from(other.position) - from) * t;
        Self::new(position.into(), rotation::slerp(self.rotation, other.rotation, t))
    }
}
