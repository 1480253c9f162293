//! A short cut for the commonest actor: a part that is simply fixed to its parent.

use crate::film::Plan;
use crate::role::{Role, Scale, Who};
use crate::{Shape, Surface};
use glam::DVec3;
use shotlist_math::{Pose, rotation};

/// A film-wide role with nothing to work out but its parent's pose.
pub(crate) struct Rigid {
    pub parent: Who,
    /// In the parent's axes.
    pub local: Pose,
    pub scale: DVec3,
    pub body: Option<usize>,
    /// Its material, if that never changes either.
    pub surface: Option<Surface>,
}

impl Rigid {
    pub fn of(role: &Role, plan: &Plan) -> Option<Self> {
        let parent = role.parent.as_ref().filter(|parent| parent.bone.is_none())?.who;
        let moved = role.position.ride.is_some()
            || role.attitude.is_some()
            || role.view_offset.is_some()
            || role.half_turn
            || !role.overlays.is_empty();
        let hosted = role.live || role.landmark.is_some();
        let busy = role.compensation.is_some() || role.lamp.is_some() || role.clips.is_some() || role.life.is_some();
        if moved || hosted || busy || role.visible.constant()?[0] < 0.5 {
            return None;
        }
        let aim = role.aim.as_ref().map_or(Some(rotation::IDENTITY), |aim| aim.form.fixed())?;
        let local = Pose::new(role.position.form.fixed()?.into(), aim);
        let scale = match &role.scale {
            Scale::Uniform(track) => DVec3::splat(track.constant()?[0]),
            Scale::Axes(track) => track.constant()?.into(),
        };
        let surface = role.material.constant(plan.is_model(role.body)).filter(|_| role.dressed_as.is_none());
        Some(Self {
            parent,
            local: role.mount.map_or(local, |mount| mount.carry(&local)),
            scale,
            body: role.body,
            surface,
        })
    }
}

impl Plan {
    #[inline]
    pub fn is_model(&self, body: Option<usize>) -> bool {
        body.is_some_and(|body| matches!(self.bodies[body].shape, Shape::Model { .. }))
    }
}
