//! Skeletons, clips and poses, for Shotlist's own crates. Nothing here is part of the stable API.
//!
//! Building a [`Rig`] or a [`Clip`] allocates. Working on a [`BodyPose`] never does, and gives the same bits on every
//! platform.

mod bone;
mod clip;
mod humanoid;
mod keys;
mod mouth;
mod physique;
mod pose;
mod posing;
mod retarget;
mod rig;
mod skeleton;
mod solid;
mod stand_in;
mod standard_clip;
mod tree;
mod turn;
mod words;

#[doc(hidden)]
pub use {
    bone::{Bone, Limb, Side},
    clip::{Channel, Clip, Property, Travel},
    humanoid::{Face, Humanoid},
    keys::{Interpolation, Keys},
    mouth::{Lips, Mouth, Visemes},
    physique::{Gait, Physique, Stance},
    pose::BodyPose,
    posing::Posing,
    retarget::borrow_clip,
    rig::{Corners, Morph, Piece, Rig, matches_pattern, transformed},
    skeleton::{Skeleton, Transform, unit},
    solid::{Segment, Solid},
    stand_in::StandIn,
    standard_clip::StandardClip,
    tree::{Bounds, Ray, Slabs, Tree, Triangle},
    turn::{about, angles_of, short_way, smooth, yaw, yaw_of},
};
