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
    /// The way round that it went a moment ago. It is `None` at its start.
    pub winding: Option<Winding>,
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

    /// The blended camera. It goes on round the way that `winding` went, and leaves that brought up to date.
    pub fn camera(&mut self, own: &Pose, subject: Option<DVec3>) -> Pose {
        let (from, share) = (&self.other.camera, self.share);
        let (pose, winding) =
            subject.and_then(|subject| swing([from, own], subject, share, self.winding)).unwrap_or_else(|| {
                let (rotation, turn) = turn_towards([from.rotation, own.rotation], share, self.winding);
                (Pose::new(from.mix(own, share).position, rotation), Winding { turn, yaw: 0.0 })
            });
        self.winding = Some(winding);
        // A swing would give the other camera only to within rounding.
        if share == 0.0 { from.mix(own, share) } else { pose }
    }
}

/// Which way round a blend goes, as the whole of its turn in degrees.
///
/// A blend sets out the shorter way. The camera that it is heading for may then move on until the other way is shorter,
/// and changing over would be a jump. So each instant takes the way that is nearest to an earlier instant's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Winding {
    /// The camera's own turn, as its axis times its angle.
    turn: DVec3,
    /// How far it swings round its subject.
    yaw: f64,
}

/// A blend's windings at even steps through it, recorded ahead so that it can be sought.
#[derive(Clone, Default)]
pub(crate) struct Windings {
    start: Time,
    step: Time,
    recorded: Vec<Winding>,
}

impl Windings {
    /// The way round is kept as long as the camera turns less than half way round in one of these steps.
    const STEPS: usize = 32;

    pub fn new(start: Time, length: Time) -> Self {
        let step = Time::from_ticks((length.ticks().max(1) as u64).div_ceil(Self::STEPS as u64) as i64);
        Self { start, step, recorded: Vec::new() }
    }

    /// How many steps are recorded at or before a time.
    fn recorded_by(&self, time: Time) -> usize {
        let steps = (time - self.start).ticks().div_euclid(self.step.ticks().max(1)) + 1;
        usize::try_from(steps).unwrap_or(0).min(self.recorded.len())
    }

    /// The last one recorded before a time.
    pub fn before(&self, time: Time) -> Option<Winding> {
        self.recorded[..self.recorded_by(time - Time::TICK)].last().copied()
    }

    /// The time of the next step to record, if that is no later than `until`.
    pub fn next_due(&self, until: Time) -> Option<Time> {
        let time = self.start + Time::from_ticks(self.step.ticks() * self.recorded.len() as i64);
        (self.recorded.len() < Self::STEPS && time <= until).then_some(time)
    }

    /// Records the next step from the blend as it was sampled there.
    pub fn record(&mut self, sampled: Option<ViewMix>) {
        self.recorded.push(sampled.and_then(|mix| mix.winding).unwrap_or_default());
    }

    /// Forgets everything after `kept`, or everything.
    pub fn rewind(&mut self, kept: Option<Time>) {
        self.recorded.truncate(kept.map_or(0, |kept| self.recorded_by(kept)));
    }
}

/// Turns a share of the way from one rotation to another, the way round that is nearest to `earlier`. It also gives the
/// whole of that turn, as its axis times its angle.
fn turn_towards([from, to]: [[f64; 4]; 2], share: f64, earlier: Option<Winding>) -> ([f64; 4], DVec3) {
    let [x, y, z, w] = rotation::compose(rotation::inverse(from), to);
    let (earlier, angle) = (earlier.map_or(DVec3::ZERO, |earlier| earlier.turn), rotation::between(from, to));
    // With no turn left there is no axis either, so the earlier one stands in for it.
    let own_axis = (DVec3::new(x, y, z) * w.signum()).try_normalize().filter(|_| angle > 1e-9);
    let axis = own_axis.unwrap_or(earlier.normalize_or_zero());
    // Adding whole laps about the axis leads to the same rotation. One lap back is the longer way round.
    let laps = if earlier == DVec3::ZERO { 0.0 } else { ((earlier.dot(axis) - angle) / 360.0).round() };
    if laps == 0.0 {
        return (rotation::slerp(from, to, share), axis * angle);
    }
    let whole = angle + 360.0 * laps;
    (rotation::compose(from, rotation::about(axis.into(), whole * share)), axis * whole)
}

/// Mixes bearing, elevation and the logarithm of range about the subject, and apart from them how each camera is
/// turned away from it. The subject therefore slides between its two marks.
fn swing(cameras: [&Pose; 2], subject: DVec3, share: f64, earlier: Option<Winding>) -> Option<(Pose, Winding)> {
    let [from, to] = cameras.map(|camera| {
        let offset = DVec3::from(camera.position) - subject;
        let yaw = libm::atan2(offset.x, offset.z).to_degrees();
        let pitch = -libm::atan2(offset.y, libm::hypot(offset.x, offset.z)).to_degrees();
        let turned = rotation::compose(rotation::inverse(rotation::from_angles([yaw, pitch, 0.0])), camera.rotation);
        (offset.length() > 1e-9).then_some((yaw, pitch, offset.length(), turned))
    });
    let (from, to) = (from?, to?);
    let shorter = (to.0 - from.0 + 180.0).rem_euclid(360.0) - 180.0;
    let yaw = earlier.map_or(shorter, |earlier| shorter + 360.0 * ((earlier.yaw - shorter) / 360.0).round());
    let facing = rotation::from_angles([from.0 + yaw * share, from.1 + (to.1 - from.1) * share, 0.0]);
    let range = from.2 * libm::pow(to.2 / from.2, share.clamp(-1.0, 2.0));
    let position = subject + DVec3::from(rotation::rotate(facing, [0.0, 0.0, range]));
    let (turned, turn) = turn_towards([from.3, to.3], share, earlier);
    Some((Pose::new(position.into(), rotation::compose(facing, turned)), Winding { turn, yaw }))
}
