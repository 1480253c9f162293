//! A short cut for the commonest actor: a part that nothing moves but its parent and its own tracks.

use crate::film::Plan;
use crate::inspect::PositionKind;
use crate::role::{Role, Scale, Who};
use crate::{Shape, Surface};
use glam::DVec3;
use shotlist_math::{Pose, rotation};

/// What is known ahead of time of such a part, which no shot recasts or holds.
pub(crate) struct Fitting {
    pub parent: Who,
    /// Its pose in the parent's axes, if that never changes.
    pub local: Option<Pose>,
    /// Its scale, if that never changes, and it is always shown and never slides.
    pub plain_scale: Option<DVec3>,
    pub body: Option<usize>,
    /// Its material, if that never changes.
    pub surface: Option<Surface>,
}

impl Fitting {
    fn of(role: &Role, plan: &Plan) -> Option<Self> {
        let parent = role.parent.as_ref().filter(|parent| parent.bone.is_none())?.who;
        let tracked = matches!(role.position.form.kind(), PositionKind::Fixed | PositionKind::Track)
            && role.aim.as_ref().is_none_or(|aim| aim.form.is_carried());
        let moved =
            role.position.ride.is_some() || role.attitude.is_some() || role.half_turn || !role.overlays.is_empty();
        let hosted = role.live || role.landmark.is_some();
        let busy = role.compensation.is_some() || role.lamp.is_some() || role.clips.is_some() || role.life.is_some();
        if !tracked || moved || hosted || busy {
            return None;
        }
        let aim = role.aim.as_ref().map_or(Some(rotation::IDENTITY), |aim| aim.form.fixed());
        let scale = match &role.scale {
            Scale::Uniform(track) => track.constant().map(|[factor]| DVec3::splat(factor)),
            Scale::Axes(track) => track.constant().map(DVec3::from),
        };
        let is_plain = role.view_offset.is_none() && role.visible.constant().is_some_and(|[shown]| shown >= 0.5);
        Some(Self {
            parent,
            local: role.position.form.fixed().zip(aim).map(|(position, aim)| role.mounted(position, aim)),
            plain_scale: scale.filter(|_| is_plain),
            body: role.body,
            surface: role.material.constant(plan.is_model(role.body)).filter(|_| role.dressed_as.is_none()),
        })
    }
}

impl Role {
    /// Its own position and aim, in its parent's axes.
    #[inline]
    pub fn mounted(&self, position: DVec3, aim: [f64; 4]) -> Pose {
        let own = Pose::new(position.into(), aim);
        self.mount.map_or(own, |mount| mount.carry(&own))
    }
}

impl Plan {
    /// Each film-wide role's short cut, if it has one.
    pub fn find_fittings(&self) -> Vec<Option<Fitting>> {
        let mut fittings: Vec<_> = self.roles.iter().map(|role| Fitting::of(role, self)).collect();
        let recast = self.shot_plans.iter().flat_map(|shot| shot.roles.iter().map(|recast| recast.0));
        for who in recast.chain(self.pauses.keys().copied()).chain([Who::CAMERA]) {
            fittings[who.slot()] = None;
        }
        fittings
    }

    #[inline]
    pub fn is_model(&self, body: Option<usize>) -> bool {
        body.is_some_and(|body| matches!(self.bodies[body].shape, Shape::Model { .. }))
    }
}
