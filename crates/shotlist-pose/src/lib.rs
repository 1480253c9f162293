//! Skeletons, clips and poses, for Shotlist's own crates. Nothing here is part of the stable API.
//!
//! Building a [`Rig`] or a [`Clip`] allocates. Working on a [`BodyPose`] never does, and gives the same bits on every
//! platform.

mod clip;
mod keys;
mod pose;
mod rig;
mod skeleton;

#[doc(hidden)]
pub use {
    clip::{Channel, Clip, Property},
    keys::{Interpolation, Keys},
    pose::BodyPose,
    rig::{Corners, Morph, Piece, Rig, matches_pattern, transformed},
    skeleton::{Skeleton, Transform, unit},
};
