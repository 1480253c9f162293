//! Preparing the films that another uses as shots, and copying their instants into its frames.

use super::Stage;
use super::prepared::Prepared;
use crate::data::{ActorState, ClipState, EffectState, Frame, Light, Scratch, View, World};
use crate::film::place::pose_of;
use crate::film::{Film, Inner, InnerFilms, InnerShot, Plan, Sequence};
use shotlist_math::Time;
use shotlist_text::Errors;
use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

impl Inner for Stage {
    fn film(&self) -> &Film {
        &self.film
    }
}

pub(super) fn stage_of(sequence: &Sequence) -> Option<&Stage> {
    (&**sequence.stage.as_ref()? as &dyn Any).downcast_ref()
}

pub(super) fn prepare_inner(film: &Film, world: &dyn World) -> Result<InnerFilms, Errors> {
    let prepare = |sequence: &Sequence| {
        // What it takes from the world is seen from both anchors together. What it shows goes only into the outer film's axes.
        let (own @ [x, y, z, yaw], outer) = (sequence.film.plan.anchor.unwrap_or_default(), film.plan.anchor);
        let moved = outer
            .map(|outer| sequence.film.options().clone().anchor(pose_of(outer).to_world([x, y, z]), outer[3] + yaw));
        let inner = moved.map_or_else(|| Ok(sequence.film.clone()), |options| sequence.film.with_options(&options))?;
        let stage = Stage { anchor: sequence.film.plan.anchor.and(Some(pose_of(own))), ..inner.prepare_route(world)? };
        Ok((sequence.place, Arc::new(stage) as Arc<dyn Inner>))
    };
    film.plan.sequences.iter().map(prepare).collect()
}

impl Prepared {
    /// Takes over what the inner films know of their bodies, and gives each of their posed actors a pose here.
    pub(super) fn adopt_sequences(&mut self, plan: &Plan) {
        for (sequence, inner) in
            plan.sequences.iter().filter_map(|sequence| Some((sequence, &stage_of(sequence)?.prepared)))
        {
            for (body, own) in self.bodies[sequence.first.body..].iter_mut().zip(&inner.bodies) {
                body.anatomy = own.anatomy.clone();
            }
            self.posed.extend(inner.posed.iter().map(|actor| sequence.first.actor + actor));
        }
        self.posed.sort_unstable();
        self.posed.dedup();
    }
}

/// An inner film's stage, and the frame that it is sampled into.
fn open<'a>(plan: &'a Plan, inner: InnerShot, scratch: &'a mut Scratch) -> Option<(&'a Stage, &'a mut Frame)> {
    if scratch.inner_frames.len() != plan.sequences.len() {
        make_room(plan, scratch);
    }
    Some((stage_of(&plan.sequences[inner.sequence])?, &mut scratch.inner_frames[inner.sequence]))
}

pub(super) fn make_room(plan: &Plan, scratch: &mut Scratch) {
    scratch.inner_frames =
        plan.sequences.iter().map(|sequence| stage_of(sequence).map(Stage::frame).unwrap_or_default()).collect();
}

#[inline(never)]
pub(super) fn inner_view(plan: &Plan, inner: InnerShot, time: Time, scratch: &mut Scratch) -> Option<View> {
    let (stage, frame) = open(plan, inner, scratch)?;
    Some(stage.work_out_view(inner.shot, time - inner.delay, frame))
}

/// Lays an inner film's instant over a frame of the outer one, which has its camera already. `is_wanted` says which
/// actors have just been written.
pub(super) fn lay_over(
    plan: &Plan,
    inner: InnerShot,
    is_wanted: impl Fn(usize) -> bool,
    scratch: &mut Scratch,
    frame: &mut Frame,
) -> Option<()> {
    let (Sequence { first, effects, clips, film, .. }, (stage, own)) =
        (&plan.sequences[inner.sequence], open(plan, inner, scratch)?);
    stage.sample_shot(inner.shot, frame.time - inner.delay, own);
    for (actor, state) in (first.actor..).zip(&own.actors).filter(|(actor, _)| is_wanted(*actor)) {
        frame.actors[actor] = ActorState { body: state.body.map(|body| first.body + body), live: false, ..*state };
        frame.actors[actor].surface.finish = state.surface.finish.map(|finish| first.finish + finish);
    }
    for (actor, pose) in &own.body_poses {
        let slot = frame.body_poses.binary_search_by_key(&(first.actor + actor), |entry| entry.0);
        slot.into_iter().for_each(|slot| frame.body_poses[slot].1.copy_from(pose));
    }
    frame.clips.extend(own.clips.iter().map(|clip| ClipState {
        actor: first.actor + clip.actor,
        name: clips[clip.name],
        ..*clip
    }));

    // It is lit by the outer film, and has that one's sky, unless it has its own.
    let (root, shot) = (film.document().root(), &film.plan.shot_plans[inner.shot]);
    let has_light = root.get("light").is_some() || shot.lighting.is_some();
    frame.lights.retain(|light| light.actor.is_some() || !has_light);
    let lights = own.lights.iter().filter(|light| light.actor.is_some() || has_light);
    frame.lights.extend(lights.map(|light| Light { actor: light.actor.map(|actor| first.actor + actor), ..*light }));
    frame.lights.sort_unstable_by_key(|light| (light.actor, !light.is_key));
    if root.get("sky").is_some() || shot.sky.is_some() {
        frame.sky = own.sky;
    }
    frame.visor.extend_from_slice(&own.visor);
    frame.transmission *= own.transmission;
    for (&index, effect) in effects.iter().zip(&own.effects) {
        if let Some(outer) = frame.effects.get_mut(index).filter(|outer| effect.value.abs() >= outer.value.abs()) {
            *outer = EffectState { actor: effect.actor.map(|actor| first.actor + actor), ..*effect };
        }
    }
    frame.titles.iter_mut().skip(first.title).zip(&own.titles).for_each(|(title, own)| *title = *own);
    frame.signals.iter_mut().skip(first.signal).zip(&own.signals).for_each(|(signal, own)| *signal = *own);
    for state in &mut frame.sounds {
        let source =
            plan.sounds[state.sound].source.and_then(|source| own.sounds.iter().find(|own| own.sound == source.1));
        source
            .into_iter()
            .for_each(|own| (state.position, state.gain, state.rate) = (own.position, own.gain, own.rate));
    }
    Some(())
}

impl Stage {
    /// For a sound of an inner film: that film's stage, its index there, and how much later it plays here.
    pub(super) fn inner_sound(&self, sound: usize) -> Option<(&Self, usize, Time)> {
        let (sequence, own, delay) = self.film.plan.sounds[sound].source?;
        Some((stage_of(&self.film.plan.sequences[sequence])?, own, delay))
    }

    /// Each playing of an inner film: its stage, the shots that show it, the first of its own, and how much later they play.
    #[doc(hidden)]
    pub fn sequences(&self) -> Vec<(&Self, Range<usize>, usize, Time)> {
        let plan = &self.film.plan;
        let runs = plan
            .shot_plans
            .chunk_by(|a, b| a.inner.zip(b.inner).is_some_and(|(a, b)| (a.sequence, a.delay) == (b.sequence, b.delay)));
        let playing = |run: &[crate::film::ShotPlan]| {
            let inner = run[0].inner?;
            Some((
                stage_of(&plan.sequences[inner.sequence])?,
                run[0].index..run[0].index + run.len(),
                inner.shot,
                inner.delay,
            ))
        };
        runs.filter_map(playing).collect()
    }
}
