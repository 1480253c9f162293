//! Clips made up for a body that lacks them.

use crate::bone::{Bone, Limb, Side};
use crate::clip::Clip;
use crate::humanoid::Humanoid;
use crate::posing::Posing;
use crate::rig::Rig;
use crate::turn::{about, smooth, yaw};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// A way to make a clip.
#[derive(Clone, Copy)]
pub enum StandIn<'a> {
    /// Standing and breathing, with its arms down.
    Idle,
    /// Another clip, of this length, with nods.
    Nodding(&'a Clip, f64),
    /// The first pose of another, with its arms swinging for two steps. The legs are left to whatever places the feet.
    Swinging(&'a Clip),
    /// Another clip, of this length, with its legs bent as on a chair.
    Seated(&'a Clip, f64),
    /// The pose of another at a time, breathing.
    Held(&'a Clip, f64),
    /// From the first pose of one to the first of another, leaning forwards on the way.
    Between(&'a Clip, &'a Clip),
    /// Another clip, of this length, backwards.
    Reversed(&'a Clip, f64),
    /// Another clip, of this length, less a steady travel in the model's axes.
    InPlace(&'a Clip, f64, DVec3),
}

impl StandIn<'_> {
    /// The clip, and its length.
    pub fn bake(self, rig: &Rig, humanoid: &Humanoid) -> (Clip, f64) {
        let length = match self {
            Self::Idle | Self::Held(..) => 4.0,
            Self::Swinging(_) | Self::Between(..) => 1.1,
            // Nods must not repeat as quickly as a short idle does.
            Self::Nodding(_, length) => {
                if length > 0.1 {
                    length * (3.0 / length).ceil()
                } else {
                    3.0
                }
            }
            Self::Seated(_, length) | Self::Reversed(_, length) | Self::InPlace(_, length, _) => length,
        };
        let clip = Clip::bake(rig, length, |time, pose| {
            let share = if length > 0.0 { time / length } else { 0.0 };
            match self {
                Self::Idle => pose.rest(rig),
                Self::Nodding(clip, own) => clip.sample(rig, if own > 0.0 { time % own } else { 0.0 }, pose),
                Self::Swinging(clip) | Self::Between(clip, _) => clip.sample(rig, 0.0, pose),
                Self::Seated(clip, _) | Self::InPlace(clip, ..) => clip.sample(rig, time, pose),
                Self::Held(clip, at) => clip.sample(rig, at, pose),
                Self::Reversed(clip, _) => clip.sample(rig, length - time, pose),
            }
            match self {
                Self::Between(_, last) => pose.blend(last.opening(rig), smooth(share), rig, None),
                Self::InPlace(_, _, travel) => pose.shift(rig, -travel * share),
                _ => {}
            }
            pose.place(rig);
            self.adjust(&mut Posing { rig, humanoid, pose }, share, length);
        });
        (clip, length)
    }

    fn adjust(self, body: &mut Posing, share: f64, length: f64) {
        let (wave, pitch) = (|cycles: f64| libm::sin(TAU * cycles * share), |degrees| about(DVec3::X, degrees));
        match self {
            Self::Idle | Self::Held(..) => {
                for side in Side::BOTH.into_iter().filter(|_| matches!(self, Self::Idle)) {
                    let down = about(DVec3::Z, -78.0 * side.sign());
                    body.turn_to(Bone::UpperArm(side), down, 1.0);
                    body.turn_to(Bone::Forearm(side), pitch(14.0) * down, 1.0);
                    body.attach_end(Limb::Arm(side));
                }
                body.turn(Bone::Chest, pitch(0.8 * wave(1.0)));
            }
            Self::Nodding(..) => {
                // Beats come about twice a second, and some are stronger than others.
                let beats = (1.9 * length).round();
                body.turn(Bone::Head, yaw(2.5 * wave(1.0)) * pitch(-2.2 * (1.0 + 0.7 * wave(2.0)) * wave(beats)));
            }
            Self::Swinging(_) => {
                let swing = libm::cos(TAU * share);
                body.turn(Bone::Chest, yaw(4.0 * swing));
                Side::BOTH
                    .into_iter()
                    .for_each(|side| body.turn(Bone::UpperArm(side), pitch(20.0 * swing * side.sign())));
            }
            Self::Seated(..) => _ = seat(body),
            Self::Between(..) => body.turn(Bone::Chest, pitch(-22.0 * wave(0.5))),
            Self::Reversed(..) | Self::InPlace(..) => {}
        }
    }
}

/// Bends the legs, keeping the feet where they were, and lays the hands on the lap.
fn seat(body: &mut Posing) -> Option<()> {
    let ankles =
        |body: &Posing| Some(body.joints(Limb::Leg(Side::Left))?[2].midpoint(body.joints(Limb::Leg(Side::Right))?[2]));
    let standing = ankles(body)?;
    for side in Side::BOTH {
        let foot = body.rotation(Bone::Foot(side))?;
        body.turn_to(Bone::Thigh(side), yaw(-6.0 * side.sign()) * about(DVec3::X, 86.0), 1.0);
        body.turn_to(Bone::Shin(side), DQuat::IDENTITY, 1.0);
        body.attach_end(Limb::Leg(side));
        body.turn_to(Bone::Foot(side), foot, 1.0);
        body.turn(Bone::UpperArm(side), about(DVec3::X, 12.0));
        body.turn(Bone::Forearm(side), about(DVec3::X, 45.0));
    }
    body.shift(standing - ankles(body)?);
    Some(())
}
