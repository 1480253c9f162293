//! Moving the camera and lens from one view to another.

use super::lens::pull_focus;
use crate::data::{Angle, Lens, RoleId, View};
use crate::kit::{Quantity, Reader};
use glam::DVec3;
use shotlist_math::{Ease, Pose, Time, rotation};
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};

pub(crate) const BLEND_OR_DURATION: Ty = Ty::Any(&[Ty::Duration, Ty::Table(&BLEND)]);

form! { BLEND "Blend", "A move from one camera and lens to another. The actors are the incoming shot's throughout." {
    "length": Duration => "How long it takes.",
    "ease": Curve => "Its curve. Default `\"smooth\"`.",
    "around": Text => "An actor to swing around, keeping it in frame, instead of going straight.",
}}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BlendPlan {
    pub length: Time,
    pub ease: Ease,
    pub around: Option<RoleId>,
}

impl BlendPlan {
    /// The share of the incoming view, or `None` once the blend is over.
    #[inline]
    pub fn share(&self, elapsed: Time) -> Option<f64> {
        let share = || self.ease.eval(elapsed.ticks() as f64 / self.length.ticks() as f64);
        (elapsed.max(Time::ZERO) < self.length).then(share).filter(|share| share.abs() <= 1e4)
    }
}

pub(crate) fn read_blend(c: &mut Reader, node: &Node) -> Option<BlendPlan> {
    let length = |c: &mut Reader, node: &Node| c.scalar(node, Quantity::SECONDS).and_then(|_| c.duration(node));
    if !node.is_table() {
        return Some(BlendPlan { length: length(c, node)?, ease: Ease::Smooth, around: None });
    }
    let fields = c.open(node, &BLEND)?;
    Some(BlendPlan {
        ease: c.optional(fields, "ease", Reader::ease).unwrap_or(Ease::Smooth),
        around: c.optional(fields, "around", Reader::actor_index).map(RoleId::actor),
        length: c.required(fields, "length", length)?,
    })
}

/// A blend at one instant. `share` is that of the film's own view, and `other` has the rest.
#[derive(Clone, Copy)]
pub(crate) struct ViewMix {
    pub other: View,
    pub share: f64,
    pub around: Option<RoleId>,
}

impl ViewMix {
    pub fn angle(&self, own: Angle) -> Angle {
        let Lens { fov, focal, .. } = self.other.lens;
        if self.share == 0.0 { Angle { fov, focal } } else { Angle::of_fov(fov + (own.fov - fov) * self.share) }
    }

    pub fn lens(&self, own: Lens) -> Lens {
        let (other, Angle { fov, focal }) = (self.other.lens, self.angle(Angle { fov: own.fov, focal: own.focal }));
        let share = self.share.clamp(0.0, 1.0);
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Lens {
            fov,
            focal,
            aspect: own.aspect,
            f_number: mix(other.f_number, own.f_number),
            focus: pull_focus(other.focus, own.focus, share),
            shutter: mix(other.shutter, own.shutter),
            exposure: mix(other.exposure, own.exposure),
            near: mix(other.near, own.near),
        }
    }

    pub fn camera(&self, own: &Pose, subject: Option<DVec3>) -> Pose {
        let swung = subject
            .filter(|_| self.share != 0.0)
            .and_then(|subject| swing([&self.other.camera, own], subject, self.share));
        swung.unwrap_or_else(|| self.other.camera.mix(own, self.share))
    }
}

/// Mixes bearing, elevation and the logarithm of range about the subject, and apart from them how each camera is
/// turned away from it. The subject therefore slides between its two marks.
fn swing(cameras: [&Pose; 2], subject: DVec3, share: f64) -> Option<Pose> {
    let [from, to] = cameras.map(|camera| {
        let offset = DVec3::from(camera.position) - subject;
        let yaw = libm::atan2(offset.x, offset.z).to_degrees();
        let pitch = -libm::atan2(offset.y, libm::hypot(offset.x, offset.z)).to_degrees();
        let turned = rotation::compose(rotation::inverse(rotation::from_angles([yaw, pitch, 0.0])), camera.rotation);
        (offset.length() > 1e-9).then_some((yaw, pitch, offset.length(), turned))
    });
    let (from, to) = (from?, to?);
    let yaw = from.0 + ((to.0 - from.0 + 180.0).rem_euclid(360.0) - 180.0) * share;
    let facing = rotation::from_angles([yaw, from.1 + (to.1 - from.1) * share, 0.0]);
    let range = from.2 * libm::pow(to.2 / from.2, share.clamp(-1.0, 2.0));
    let position = subject + DVec3::from(rotation::rotate(facing, [0.0, 0.0, range]));
    Some(Pose::new(position.into(), rotation::compose(facing, rotation::slerp(from.3, to.3, share))))
}
