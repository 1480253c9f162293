//! Moving the camera and lens from one view to another.

use crate::compile::{Compiler, Quantity};
use crate::lens::{Angle, pull_focus};
use crate::role::Who;
use crate::{Film, Lens};
use glam::DVec3;
use shotlist_math::{Ease, Pose, Time, rotation};
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::schema::Ty;

pub(crate) const BLEND_OR_DURATION: Ty = Ty::Any(&[Ty::Duration, Ty::Table(&BLEND)]);

form! { BLEND "Blend", "A move from one camera and lens to another. The actors are the incoming shot's throughout." {
    "length": Duration => "How long it takes.",
    "ease": Curve => "Its curve. Default `\"smooth\"`.",
    "around": Text => "An actor to swing around, keeping it in frame, instead of going straight.",
}}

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
        Self { length: Time::from_seconds(seconds.clamp(0.0, crate::limits::SECONDS)), ..Self::CUT }
    }

    /// The same along another curve.
    pub fn eased(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// The same, swinging around an actor and keeping it in frame. It goes straight if the film has no such actor.
    pub fn around(self, actor: &str) -> Self {
        Self { around: Some(actor.to_owned()), ..self }
    }

    pub(crate) fn of(plan: BlendPlan, film: &Film) -> Self {
        let around = plan.around.and_then(Who::index).map(|actor| film.actors()[actor].name.clone());
        Self { length: plan.length, ease: plan.ease, around }
    }

    pub(crate) fn plan(&self, film: &Film) -> BlendPlan {
        // What rides the camera cannot be swung around, and asking where it is would be a cycle.
        let around = self
            .around
            .as_ref()
            .and_then(|name| film.actor(name))
            .map(Who::actor)
            .filter(|&who| !film.plan.waits_on_camera(who));
        BlendPlan { length: self.length, ease: self.ease, around }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BlendPlan {
    pub length: Time,
    pub ease: Ease,
    pub around: Option<Who>,
}

impl BlendPlan {
    /// The share of the incoming view, or `None` once the blend is over.
    #[inline]
    pub fn share(&self, elapsed: Time) -> Option<f64> {
        let share = || self.ease.eval(elapsed.ticks() as f64 / self.length.ticks() as f64);
        (elapsed.max(Time::ZERO) < self.length).then(share).filter(|share| share.abs() <= 1e4)
    }
}

impl Compiler<'_> {
    pub(crate) fn blend(&mut self, node: &Node) -> Option<BlendPlan> {
        let length = |c: &mut Self, node: &Node| c.scalar(node, Quantity::SECONDS).and_then(|_| c.duration(node));
        if !node.is_table() {
            return Some(BlendPlan { length: length(self, node)?, ease: Ease::Smooth, around: None });
        }
        let fields = self.open(node, &BLEND)?;
        Some(BlendPlan {
            ease: self.optional(fields, "ease", Self::ease).unwrap_or(Ease::Smooth),
            around: self.optional(fields, "around", Self::prop).map(Who::actor),
            length: self.required(fields, "length", length)?,
        })
    }
}

/// Another view, with the share that the film's own has beside it.
#[derive(Clone, Copy)]
pub(crate) struct Mix {
    pub other: View,
    pub share: f64,
    pub around: Option<Who>,
}

impl Mix {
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
