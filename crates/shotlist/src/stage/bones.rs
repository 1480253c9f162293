//! Where an actor's bones are in the world.

use super::sampler::ShotSampler;
use crate::data::{RoleId, bounded};
use crate::kit::Sampler;
use glam::DVec3;
use shotlist_math::Pose;
use shotlist_pose::Bone;

impl ShotSampler<'_> {
    /// A bone's pose in the world, and the scale that it passes on. That is no size, so a prop in a scaled model's hand
    /// keeps its own. But it is −1 along X if the bone is mirrored.
    pub(super) fn bone_axes(&mut self, id: RoleId, name: &str) -> (Pose, DVec3) {
        let placed = self.placed(id);
        let Some((own, mirrored)) = self.bone_in_actor(id, name) else { return (placed.pose, DVec3::ONE) };
        let scaled = Pose::new(bounded(DVec3::from(own.position) * placed.scale).into(), own.rotation);
        (placed.pose.carry(&scaled), DVec3::ONE.with_x(if mirrored { -1.0 } else { 1.0 }))
    }

    fn bone_in_actor(&mut self, id: RoleId, name: &str) -> Option<(Pose, bool)> {
        let body = self.role(id).appearance.body?;
        let (model, anatomy) = (self.prepared.bodies[body].model.as_ref()?, &self.prepared.bodies[body].anatomy);
        if let Some((humanoid, bone)) =
            anatomy.as_ref().and_then(|anatomy| Some((&anatomy.humanoid, anatomy.standard_bone(name)?)))
        {
            let placed = &self.body_pose(id)?.placed;
            return Some((
                Pose::new(humanoid.position(bone, placed)?.into(), humanoid.rotation(bone, placed)?.to_array()),
                false,
            ));
        }
        let (in_model, mirrored) = match model.model.rig().and_then(|rig| Some((rig, self.body_pose(id)?))) {
            Some((rig, pose)) => rig.skeleton.bone(model.node(name)?, |node| pose.locals[node]),
            None => self.clips(id).with(|playing| model.bone(name, playing))?,
        };
        Some((Pose::new([0.0; 3], self.plan.outline.bodies[body].turn).carry(&in_model), mirrored))
    }

    /// See [`Sampler::rough_place`].
    pub(super) fn place_for_gaze(&mut self, id: RoleId, bone: Option<Bone>) -> DVec3 {
        let role = self.role(id);
        match (&role.handling, role.standard_socket()) {
            _ if id == RoleId::CAMERA => self.position(id),
            (Some(handling), _) => handling.rough_place(self),
            (None, Some((holder, bone))) => self.place_for_gaze(holder, Some(bone)),
            (None, None) => self
                .first_place(id, bone.unwrap_or(Bone::Eyes))
                .unwrap_or_else(|| self.position(id) + self.middle_offset(id)),
        }
    }
}
