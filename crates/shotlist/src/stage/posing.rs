//! The pose of each model whose nodes the film moves itself. It is worked out once for an instant, when first needed.

use super::prepared::Prepared;
use super::sampler::ShotSampler;
use crate::data::{ClipState, Frame, IndexedModel, RoleId};
use crate::film::Plan;
use shotlist_pose::{BodyPose, Rig};

impl Prepared {
    /// The actors that have a pose of their own in a frame, in rising order.
    pub(super) fn list_posed(plan: &Plan) -> Vec<usize> {
        let roles = plan.all_roles().filter(|(.., role)| role.appearance.tracks.is_some());
        let mut actors: Vec<usize> = roles.filter_map(|(_, id, _)| id.index()).collect();
        actors.sort_unstable();
        actors.dedup();
        actors
    }

    /// Sizes a frame's poses for every body that their actors ever have, so that sampling need not.
    pub(super) fn make_room_for_poses(&self, plan: &Plan, frame: &mut Frame) {
        self.fit_poses(frame);
        let work = &mut frame.scratch.work;
        work.body_poses.resize_with(self.posed.len(), Default::default);
        for (_, id, role) in plan.all_roles() {
            let rig = role.appearance.body.and_then(|body| self.bodies[body].model.as_ref()?.model.rig());
            if let (Some(slot), Some(rig)) = (self.pose_slot(id), rig) {
                [&mut frame.body_poses[slot].1, &mut work.body_poses[slot].1, &mut work.spare_pose]
                    .into_iter()
                    .for_each(|pose| pose.reserve(rig));
            }
        }
    }

    /// Gives a frame that came from another stage the list of poses that this one has.
    #[inline]
    pub(super) fn fit_poses(&self, frame: &mut Frame) {
        if !frame.body_poses.iter().map(|entry| &entry.0).eq(&self.posed) {
            frame.body_poses = self.posed.iter().map(|&actor| (actor, BodyPose::default())).collect();
        }
    }

    #[inline]
    fn pose_slot(&self, id: RoleId) -> Option<usize> {
        self.posed.binary_search(&id.index()?).ok()
    }
}

impl ShotSampler<'_> {
    /// An actor's pose, if it has one of its own. It is empty while the actor has no model that can be posed.
    pub(super) fn body_pose(&mut self, id: RoleId) -> Option<&BodyPose> {
        let slot = self.prepared.pose_slot(id)?;
        if self.work.body_poses.len() < self.prepared.posed.len() {
            self.work.body_poses.resize_with(self.prepared.posed.len(), Default::default);
        }
        if self.work.body_poses[slot].0 != self.now.stamp() {
            let mut pose = std::mem::take(&mut self.work.body_poses[slot].1);
            if self.solve_pose(id, &mut pose).is_none() {
                pose.copy_from(&BodyPose::default());
            }
            self.work.body_poses[slot] = (self.now.stamp(), pose);
        }
        Some(&self.work.body_poses[slot].1)
    }

    /// Copies an actor's pose into a frame.
    pub(super) fn write_pose(&mut self, actor: usize, frame: &mut Frame) {
        let id = RoleId::actor(actor);
        if let (Some(slot), Some(pose)) = (self.prepared.pose_slot(id), self.body_pose(id)) {
            frame.body_poses[slot].1.copy_from(pose);
        }
    }

    fn solve_pose(&mut self, id: RoleId, pose: &mut BodyPose) -> Option<()> {
        let appearance = &self.role(id).appearance;
        let body = &self.prepared.bodies[appearance.body?];
        let model = body.model.as_deref()?;
        let rig = model.model.rig()?;
        let (playing, count) = self.clips(id);
        mix(model, rig, &playing[..count], &mut self.work.spare_pose, pose);
        pose.hidden.clone_from(&body.named_by_hide);
        appearance.tracks.iter().for_each(|tracks| tracks.apply(self, model, rig, pose));
        rig.skeleton.spread(&mut pose.hidden);
        pose.place(rig);
        Some(())
    }
}

/// Sets a pose to a mix of clips whose weights add up to 1, or to rest if there are none.
pub(super) fn mix(model: &IndexedModel, rig: &Rig, playing: &[ClipState], spare: &mut BodyPose, pose: &mut BodyPose) {
    let mut total = 0.0;
    for state in playing {
        let Some(Ok(clip)) = state.index.and_then(|index| model.model.keys(index)) else { continue };
        if total == 0.0 {
            clip.sample(rig, state.time, pose);
        } else {
            clip.sample(rig, state.time, spare);
            pose.blend(spare, state.weight / (total + state.weight), rig, None);
        }
        total += state.weight;
    }
    if total == 0.0 {
        pose.rest(rig);
    }
}
