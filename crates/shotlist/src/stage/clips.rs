//! The clips that an actor is playing, and how far their root motion has taken it.

use super::sampler::ShotSampler;
use crate::acting::ACTION_CLOCK;
use crate::acting::clip::{Clip, Clips, MOST_CLIPS, playing};
use crate::acting::performance::OWN_CLIPS;
use crate::data::{ClipState, FilterState, RoleId};
use crate::kit::{Sampler, Timed};
use glam::DVec3;
use shotlist_math::{Time, rotation};

/// The most clips that an actor plays at once: those of its actions, and its own.
pub(super) const MOST_PLAYING: usize = 2 * MOST_CLIPS;

#[derive(Default)]
pub(super) struct Playing {
    states: [ClipState; MOST_PLAYING],
    count: usize,
}

impl Playing {
    pub fn with<T>(&self, read: impl FnOnce(&[ClipState]) -> T) -> T {
        read(&self.states[..self.count])
    }
}

impl ShotSampler<'_> {
    /// Visits each clip that an actor is playing, with the time on its clock and its weight.
    pub(super) fn visit_clips(&self, id: RoleId, mut visit: impl FnMut(&Clip, Time, f64)) {
        let (appearance, time) = (&self.role(id).appearance, self.clock(ACTION_CLOCK));
        let performed = appearance
            .acting
            .as_ref()
            .and_then(|acting| acting.performance.as_ref())
            .map_or(&[][..], |performance| &performance.clips);
        let mut own_share = f64::from(performed.is_empty());
        for (clip, weight) in playing(performed, time) {
            if clip.name == OWN_CLIPS { own_share += weight } else { visit(clip, time, weight) }
        }
        if let Some(clips) = appearance.clips.as_ref().filter(|_| own_share > 0.0) {
            let time = self.clock(clips.clock);
            playing(&clips.list, time).for_each(|(clip, weight)| visit(clip, time, weight * own_share));
        }
    }

    pub(super) fn clips(&self, id: RoleId) -> Playing {
        let (mut playing, body) =
            (Playing::default(), self.role(id).appearance.body.map(|body| &self.prepared.bodies[body]));
        self.visit_clips(id, |clip, time, weight| {
            let (actor, motion) = (id.index().unwrap_or_default(), body.and_then(|body| body.motions.get(&clip.name)));
            let (index, time) =
                (motion.and_then(|motion| motion.index), clip.position(time, motion.map(|motion| motion.length)));
            playing.states[playing.count] = ClipState { actor, name: clip.name, index, time, weight };
            playing.count += 1;
        });
        playing
    }

    /// How far some clips have moved their actor. Each step of that goes the way that the actor faces then.
    pub(super) fn root_travel(&mut self, id: RoleId, clips: &Clips) -> DVec3 {
        let Some(filter) = clips.travel else { return DVec3::ZERO };
        let state = self.filter_state(filter, id, false).map_or(DVec3::ZERO, |(before, seconds)| {
            before.state + self.root_step(id, clips, seconds).unwrap_or_default()
        });
        self.keep_filter_state(filter, FilterState { goal: DVec3::ZERO, state });
        state
    }

    fn root_step(&mut self, id: RoleId, clips: &Clips, seconds: f64) -> Option<DVec3> {
        let (role, now) = (self.role(id), self.clock(clips.clock));
        let (body, before) = (role.appearance.body?, now - Time::from_seconds(seconds));
        let (motions, rig) = (&self.prepared.bodies[body].motions, &self.prepared.anatomy(role)?.rig);
        let step = |(clip, weight): (&Clip, f64)| {
            let motion = motions.get(&clip.name).filter(|_| clip.travels)?;
            let [from, to] =
                [before, now].map(|time| motion.travelled(rig, clip.played(time, Some(motion.length)), clip.looped));
            Some((to - from) * weight)
        };
        let in_model: DVec3 = playing(&clips.list, before + Time::from_seconds(0.5 * seconds)).filter_map(step).sum();
        let own =
            DVec3::from(rotation::rotate(self.plan.outline.bodies[body].turn, in_model.into())) * role.scale_now(self);
        let facing = if role.faces_by_position() { role.position.form.eval(self, id).facing? } else { self.aim(id) };
        Some(rotation::rotate(facing, own.into()).into())
    }
}
