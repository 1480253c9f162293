//! The pose of each model whose nodes the film moves itself. It is worked out once for an instant, when first needed.

use super::Stage;
use super::prepared::{MeasuredBody, Prepared};
use super::sampler::ShotSampler;
use crate::acting::{ACTION_CLOCK, Acting, Axes, gaze, reach};
use crate::data::{Anatomy, ClipState, Frame, IndexedModel, RoleId};
use crate::film::Plan;
use crate::kit::{Clock, Sampler, Timed};
use glam::{DVec2, DVec3};
use shotlist_math::noise;
use shotlist_pose::{BodyPose, Bone, Posing, Rig};

impl Prepared {
    /// The actors that have a pose of their own in a frame, in rising order.
    pub(super) fn list_posed(&self, plan: &Plan) -> Vec<usize> {
        let roles =
            plan.all_roles().filter(|(.., role)| role.appearance.tracks.is_some() || self.anatomy(role).is_some());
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
                [&mut frame.body_poses[slot].1, &mut work.body_poses[slot].pose, &mut work.spare_pose]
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
        let (slot, role) = (self.first_stage(id)?, self.role(id));
        if std::mem::replace(&mut self.work.body_poses[slot].stamps[1], self.now.stamp()) != self.now.stamp()
            && let Some((acting, anatomy)) = role.appearance.acting.as_ref().zip(self.prepared.anatomy(role))
            && !(acting.looks.is_empty() && acting.reaches.is_empty())
        {
            self.second_stage(id, slot, acting, anatomy);
        }
        Some(&self.work.body_poses[slot].pose)
    }

    /// Where a standard bone is in the world, before the body's gaze and reach.
    pub(super) fn first_place(&mut self, id: RoleId, bone: Bone) -> Option<DVec3> {
        let (anatomy, slot) = (self.prepared.anatomy(self.role(id))?, self.first_stage(id)?);
        let slot = &self.work.body_poses[slot];
        anatomy.humanoid.node(bone)?;
        let place = slot
            .first_places
            .as_ref()
            .map(|places| places[bone.index()])
            .or_else(|| anatomy.humanoid.position(bone, &slot.pose.placed))?;
        Some(self.axes(id).world(place))
    }

    /// Copies an actor's pose into a frame.
    pub(super) fn write_pose(&mut self, actor: usize, frame: &mut Frame) {
        let id = RoleId::actor(actor);
        if let (Some(slot), Some(pose)) = (self.prepared.pose_slot(id), self.body_pose(id)) {
            frame.body_poses[slot].1.copy_from(pose);
        }
    }

    fn axes(&mut self, id: RoleId) -> Axes {
        let placed = self.placed(id);
        Axes { pose: placed.pose, scale: placed.scale }
    }

    /// Poses a body by all but its gaze and its reach, and gives the index of its slot.
    fn first_stage(&mut self, id: RoleId) -> Option<usize> {
        let index = self.prepared.pose_slot(id)?;
        if self.work.body_poses.len() < self.prepared.posed.len() {
            self.work.body_poses.resize_with(self.prepared.posed.len(), Default::default);
        }
        if self.work.body_poses[index].stamps[0] != self.now.stamp() {
            // Placing the actor may pose other bodies, which need the spare pose too, so it comes first.
            let axes = self.role(id).appearance.acting.as_ref().map(|_| self.axes(id));
            let (mut pose, mut spare) =
                (std::mem::take(&mut self.work.body_poses[index].pose), std::mem::take(&mut self.work.spare_pose));
            let usual_head = self.animate(id, axes, &mut spare, &mut pose);
            if usual_head.is_none() {
                pose.copy_from(&BodyPose::default());
            }
            let slot = &mut self.work.body_poses[index];
            (slot.stamps[0], slot.pose, slot.usual_head, slot.first_places) =
                (self.now.stamp(), pose, usual_head.unwrap_or_default(), None);
            self.work.spare_pose = spare;
        }
        Some(index)
    }

    /// It gives where the clips point the head on the whole, or `None` if there is nothing to pose.
    fn animate(&mut self, id: RoleId, axes: Option<Axes>, spare: &mut BodyPose, pose: &mut BodyPose) -> Option<DVec2> {
        let (appearance, time) = (&self.role(id).appearance, self.clock(ACTION_CLOCK));
        let body = &self.prepared.bodies[appearance.body?];
        let model = body.model.as_deref()?;
        let (rig, acting) = (model.model.rig()?, appearance.acting.as_deref().zip(body.anatomy.as_deref()));
        let mut usual_head = self.mix_clips(id, body, rig, spare, pose);
        if let Some((acting, anatomy)) = acting {
            let performed = acting.performance.iter().flat_map(|performance| performance.layers_at(time));
            for (layer, motion) in
                performed.chain(&*acting.layers).filter_map(|layer| Some((layer, body.motions.get(&layer.clip.name)?)))
            {
                let share = layer.apply(self, (anatomy, motion), spare, pose);
                usual_head = usual_head.lerp(motion.head.into(), share.unwrap_or(0.0));
            }
            self.blink(id, acting, anatomy, pose);
            acting
                .performance
                .iter()
                .for_each(|performance| performance.talk.shape_face(self.time().seconds(), anatomy, &mut pose.morphs));
        }
        pose.hidden.clone_from(&body.named_by_hide);
        appearance.tracks.iter().for_each(|tracks| tracks.apply(self, model, rig, pose));
        rig.skeleton.spread(&mut pose.hidden);
        pose.place(rig);
        if let Some(((Acting { performance: Some(performance), layers, .. }, anatomy), axes)) = acting.zip(axes) {
            let weights =
                layers.iter().filter_map(|layer| Some(layer.weight(self, body.motions.get(&layer.clip.name)?.length)));
            let (arms, posing) =
                (1.0 - weights.fold(0.0, f64::max), &mut Posing { rig, humanoid: &anatomy.humanoid, pose });
            performance.talk.move_body(self.time().seconds(), anatomy, arms, posing);
            performance.apply(time, anatomy, posing, &axes);
        }
        Some(usual_head)
    }

    fn mix_clips(
        &self,
        id: RoleId,
        body: &MeasuredBody,
        rig: &Rig,
        spare: &mut BodyPose,
        pose: &mut BodyPose,
    ) -> DVec2 {
        let (mut total, mut head) = (0.0, DVec2::ZERO);
        self.visit_clips(id, |clip, time, weight| {
            let Some((motion, keys)) =
                body.motions.get(&clip.name).and_then(|motion| Some((motion, motion.keys.as_ref()?)))
            else {
                return;
            };
            let (own, position) =
                (if total == 0.0 { &mut *pose } else { &mut *spare }, clip.position(time, Some(motion.length)));
            keys.sample(rig, position, own);
            if let Some(travel) = motion.travel.filter(|_| clip.travels) {
                own.shift(rig, -travel.at(keys, rig, position));
            }
            if total > 0.0 {
                pose.blend(spare, weight / (total + weight), rig, None);
            }
            (total, head) = (total + weight, head + DVec2::from(motion.head) * weight);
        });
        if total == 0.0 {
            pose.rest(rig);
        }
        head
    }

    fn blink(&self, id: RoleId, acting: &Acting, anatomy: &Anatomy, pose: &mut BodyPose) {
        let is_alive = self.role(id).appearance.stature.is_some() || !acting.looks.is_empty();
        let Some(actor) = id.index().filter(|_| is_alive && !anatomy.blinks.is_empty()) else { return };
        let (seed, time) =
            (noise::hash_text(&self.plan.outline.actors[actor].name), self.clock(Clock::ActionLessHolds(id)));
        let closed = gaze::blink(&acting.looks, seed, time, self);
        anatomy.blinks.iter().for_each(|&lid| pose.morphs[lid] = pose.morphs[lid].max(closed));
    }

    fn second_stage(&mut self, id: RoleId, index: usize, acting: &Acting, anatomy: &Anatomy) {
        let (axes, humanoid) = (self.axes(id), &anatomy.humanoid);
        let slot = &mut self.work.body_poses[index];
        let (mut pose, usual_head, places) =
            (std::mem::take(&mut slot.pose), slot.usual_head, slot.first_places.insert(Default::default()));
        Bone::all().for_each(|bone| places[bone.index()] = humanoid.position(bone, &pose.placed).unwrap_or_default());
        let body = &mut Posing { rig: &anatomy.rig, humanoid, pose: &mut pose };
        // Turning the chest would take a hand off the place that an action has put it on.
        let gesture =
            acting.performance.as_ref().map_or(0.0, |performance| performance.gesture_weight(self.clock(ACTION_CLOCK)));
        gaze::apply(&acting.looks, self, body, &axes, usual_head, 1.0 - gesture);
        reach::apply(&acting.reaches, self, anatomy, body, &axes);
        self.work.body_poses[index].pose = pose;
    }
}

impl Stage {
    /// The nodes and morph targets of a body, if it is a model that the world has measured.
    #[doc(hidden)]
    pub fn rig(&self, body: usize) -> Option<&Rig> {
        self.prepared.bodies.get(body)?.model.as_ref()?.model.rig().map(|rig| &**rig)
    }

    /// The pose of an actor's model in a frame, however it is moved. `room` is working memory.
    #[doc(hidden)]
    pub fn whole_pose<'a>(&self, frame: &'a Frame, actor: usize, room: &'a mut [BodyPose; 2]) -> Option<&'a BodyPose> {
        frame.body_pose(actor).or_else(|| {
            let (body, [spare, pose]) = (self.prepared.bodies.get(frame.actors[actor].body?)?, room);
            let model = body.model.as_ref()?;
            mix(model, model.model.rig()?, frame.clips_of(actor), spare, pose);
            pose.hidden.clone_from(&body.hidden);
            pose.place(model.model.rig()?);
            Some(&*pose)
        })
    }
}

/// Sets a pose to a mix of clips whose weights add up to 1, or to rest if there are none.
fn mix(model: &IndexedModel, rig: &Rig, playing: &[ClipState], spare: &mut BodyPose, pose: &mut BodyPose) {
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
