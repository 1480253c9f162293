//! Final poses: overlays, what a child inherits from its parent, and lens compensation.

use super::sampler::ShotSampler;
use super::shortcuts::simple_actor::{SimpleActor, axes_of, has_even_scale};
use crate::camera::compensation::apply_warp;
use crate::data::{Placed, Positioned, RoleId, bounded};
use crate::kit::Sampler;
use crate::motion::overlay::apply_overlays;
use glam::DVec3;
use shotlist_math::Pose;

/// A final pose as it is drawn.
pub(super) struct Shown {
    pub pose: Pose,
    pub scale: DVec3,
    pub squeeze: f64,
}

impl ShotSampler<'_> {
    #[inline]
    pub(super) fn ensure_placed(&mut self, id: RoleId) {
        if self.work.placed[id.slot()].0 != self.now.stamp() {
            self.place(id);
        }
    }

    /// The placing of a simple actor's parent, or of the world.
    #[inline]
    pub(super) fn parent_of(&mut self, actor: &SimpleActor) -> Placed {
        actor.parent.map_or(Placed::alone(Pose::IDENTITY, DVec3::ONE), |parent| self.placed(parent))
    }

    fn place(&mut self, id: RoleId) {
        let placed = match self.prepared.passes.simple_actor(id).map(|actor| (actor, self.parent_of(actor))) {
            Some((actor, parent)) if has_even_scale(&parent) => {
                actor.placement(id, self, &mut None).on(&parent, &axes_of(&parent))
            }
            _ if id == RoleId::CAMERA => self.place_camera(),
            _ => self.place_actor(id),
        };
        self.work.placed[id.slot()] = (self.now.stamp(), placed);
    }

    #[inline(never)]
    fn place_camera(&mut self) -> Placed {
        let pose = self.camera_pose();
        self.eye = [pose.position, pose.forward()].map(DVec3::from);
        Placed { rig: true, ..Placed::alone(pose, DVec3::ONE) }
    }

    #[inline(never)]
    fn place_actor(&mut self, id: RoleId) -> Placed {
        let role = self.role(id);
        let pose = self.imposed(id, role).unwrap_or_else(|| {
            let steady = self.steady(id);
            apply_overlays(&role.overlays, steady, self)
        });
        let Positioned { pivot, stretch, .. } = *self.positioned(id);
        let sized = self.prepared.landmark(id, role).map_or(1.0, |landmark| landmark.scale);
        let scale = role.scale_now(self) * sized * DVec3::new(1.0, 1.0, stretch.unwrap_or(1.0));
        let mut placed = role.parent.as_ref().map_or(Placed::alone(pose, scale), |link| {
            let parent = self.placed(link.id);
            parent.child(pose, if link.bone.is_some() { scale } else { bounded(scale * parent.scale) })
        });
        placed.pivot = pivot.unwrap_or(placed.pivot);
        // Once a prop has changed hands, it no longer leaves with its first owner.
        placed.visible |= role.handling.as_ref().is_some_and(|handling| handling.latest(self).is_some());
        placed.visible &=
            role.visible.get(self) >= 0.5 && role.life.is_none_or(|[born, gone]| (born..gone).contains(&self.time()));
        if let Some(compensation) = role.compensation.filter(|_| placed.rig) {
            (placed.warp, placed.starts_warp) = (compensation.through(self.shown_angle().tangent()), true);
        }
        placed
    }

    /// Applies lens compensation. Only what rides the camera has any, so `eye` has been set by then.
    #[inline(always)]
    pub(super) fn compensated(&self, &Placed { pose, scale, pivot, warp, .. }: &Placed) -> Shown {
        let Some(warp) = warp else { return Shown { pose, scale, squeeze: 1.0 } };
        let (position, factor, squeeze) = apply_warp(warp, self.eye, pose.position.into(), pivot);
        Shown { pose: Pose::new(position.into(), pose.rotation), scale: scale * factor, squeeze }
    }
}
