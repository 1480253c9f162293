//! Settles the times that depend on a film's bodies and its set.
//!
//! The film is first prepared with rough times. Its actions are planned on that stage, which gives it new times, and it
//! is prepared again. That is repeated only if the new times have moved something that the planning looked at.

use super::Stage;
use super::events::first_passings;
use crate::acting::handling::Hand;
use crate::acting::survey::{Entrance, Memo, Survey, Thing};
use crate::actors::role::Role;
use crate::data::{Frame, Measurements, Motion, RoleId, Scratch};
use crate::film::Film;
use crate::kit::Sampler;
use crate::motion::route::{Route, Routes};
use glam::{DQuat, DVec3};
use shotlist_math::{Pose, Time};
use shotlist_pose::{Bone, Corners, Side};
use shotlist_text::{Errors, Severity};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// How many times actions are planned at most. Something that follows a character would go on changing for ever.
const MOST_PLANS: usize = 3;
/// The most markers in a chain, each of whose times depends on the one before.
const MOST_ROUNDS: usize = 16;

/// The most instants whose frames are kept.
const MOST_FRAMES: usize = 32;

/// It gives the stage on which nobody acts, and then the settled one.
pub(super) fn rehearse(film: &Film, measurements: &Arc<Measurements>) -> Result<(Stage, Stage), Errors> {
    let first = Stage::new(film, measurements.clone())?;
    if !film.plan.outline.needs_rehearsal {
        return Ok((first.clone(), first));
    }
    let (mut stage, mut round) = (first.clone(), 0);
    loop {
        let rehearsal = Arc::new(Rehearsal::new(&first, &stage));
        (stage, round) = (
            Stage::new(&film.surveyed(measurements, (rehearsal.clone(), Time::ZERO))?, measurements.clone())?,
            round + 1,
        );
        let (outline, next) = (&stage.film().plan.outline, Rehearsal::new(&first, &stage));
        match outline.travelled_markers.iter().find(|(name, time, _)| next.passing(name) != *time) {
            Some((name, _, place)) if round == MOST_ROUNDS => {
                let message = format!(
                    "times go round in a circle: when the marker `{name}` is passed depends on what is timed from it"
                );
                let hint = "give whatever travels its path a `length` or a `progress` with plain times";
                return Err(film.document().diagnose(Severity::Error, *place, message, hint).into());
            }
            None if round >= MOST_PLANS || rehearsal.agrees_with(&next) => {
                return Errors::check(outline.deferred_errors.clone()).map(|()| (first, stage));
            }
            _ => {}
        }
    }
}

pub(super) struct Rehearsal {
    /// The stage on which nobody acts, and the latest one.
    first: Stage,
    stage: Stage,
    /// The instants that have been asked about, by the action's clock.
    frames: Mutex<BTreeMap<Time, Frame>>,
    entrances: OnceLock<Vec<Entrance>>,
    memo: Memo,
    answers: Mutex<BTreeMap<(Time, RoleId), Thing>>,
    passings: OnceLock<HashMap<Arc<str>, Time>>,
}

impl Rehearsal {
    pub fn new(first: &Stage, stage: &Stage) -> Self {
        let (frames, entrances, memo, answers, passings) = Default::default();
        Self { first: first.clone(), stage: stage.clone(), frames, entrances, memo, answers, passings }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let answers = std::mem::take(&mut *self.answers.lock().unwrap_or_else(PoisonError::into_inner));
        let is_prop = |id: RoleId| other.stage.film().plan.roles[id.slot()].handling.is_some();
        answers.into_iter().all(|((time, id), thing)| is_prop(id) || other.thing(id, time) == thing)
    }

    fn with_frame<T>(&self, time: Time, read: impl FnOnce(&Frame) -> T) -> T {
        let mut frames = self.frames.lock().unwrap_or_else(PoisonError::into_inner);
        if frames.len() >= MOST_FRAMES && !frames.contains_key(&time) {
            frames.pop_first();
        }
        read(frames.entry(time).or_insert_with(|| {
            let mut frame = Frame::default();
            self.stage.sample(self.stage.film().plan.outline.speeds.screen(time), &mut frame);
            // Only where the actors are is ever asked.
            (frame.scratch, frame.body_poses) = Default::default();
            frame
        }))
    }

    fn role(&self, id: RoleId) -> &Role {
        &self.first.film().plan.roles[id.slot()]
    }

    fn measure(&self, pose: Pose, scale: DVec3, body: Option<usize>) -> Thing {
        let corners = body.and_then(|body| self.stage.prepared.bodies[body].bounds).unwrap_or_default();
        Thing { pose, scale, corners: corners.map(|corner| corner * scale) }
    }

    /// Whether nothing that is written moves or turns a character.
    fn is_free(&self, id: RoleId) -> bool {
        let (plan, role) = (&self.first.film().plan, self.role(id));
        let is_fixed =
            role.position.ride.is_none() && role.position.plain_track().is_some_and(|track| track.constant().is_some());
        let is_steady =
            role.aim.as_ref().is_none_or(|aim| aim.fixed().is_some()) && role.attitude.is_none() && !role.half_turn;
        let is_left_alone = |own: &Role| {
            let is_shots =
                own.position.source.shot.is_some() || own.aim.as_ref().is_some_and(|aim| aim.source.shot.is_some());
            !is_shots && !own.live && own.parent.is_none() && own.travelling_clips().next().is_none()
        };
        is_fixed
            && is_steady
            && !plan.outline.holds.is_ever_held(id)
            && plan.shot_plans.iter().all(|shot| is_left_alone(plan.role(shot, id)))
    }
}

impl Survey for Rehearsal {
    fn characters(&self) -> Vec<Entrance> {
        let scratch = &mut Scratch::default();
        let mut cx = self.first.sampler(0, Time::ZERO, scratch);
        let entrance = |(id, role): (RoleId, &Role)| {
            let thing =
                self.measure(Pose::new(cx.position(id).into(), cx.aim(id)), cx.placed(id).scale, role.appearance.body);
            Entrance { id, anatomy: self.first.prepared.anatomy(role).cloned(), thing, is_free: self.is_free(id) }
        };
        let characters = self.first.film().plan.film_wide_roles().filter(|(_, role)| role.appearance.stature.is_some());
        self.entrances.get_or_init(|| characters.map(entrance).collect()).clone()
    }

    fn thing(&self, id: RoleId, time: Time) -> Thing {
        let thing = self.with_frame(time, |frame| match id.index().map(|actor| &frame.actors[actor]) {
            Some(state) => self.measure(state.pose, state.scale.into(), state.body),
            None => self.measure(frame.camera, DVec3::ONE, None),
        });
        self.answers.lock().unwrap_or_else(PoisonError::into_inner).insert((time, id), thing);
        thing
    }

    fn hand_holding(&self, id: RoleId) -> Option<Hand> {
        let parent = self.role(id).parent.as_ref()?;
        let (bone, anatomy) = (parent.bone.as_deref()?, self.first.prepared.anatomy(self.role(parent.id)));
        let is_on_hand = |side: Side| {
            Some(anatomy?.rig.skeleton.carries(anatomy?.humanoid.node(Bone::Hand(side))?, anatomy?.node(bone)?))
        };
        Side::BOTH
            .into_iter()
            .find(|&side| is_on_hand(side).unwrap_or(bone == Bone::Hand(side).name()))
            .map(|side| (parent.id, side))
    }

    fn furniture(&self, time: Time, [low, high]: Corners) -> Vec<RoleId> {
        let plan = &self.stage.film().plan;
        self.with_frame(time, |frame| {
            let role = |id: RoleId| plan.role_in(Some(frame.shot), id);
            let is_on_someone = |id: RoleId| {
                let mut carriers = std::iter::successors(Some(id), |&id| Some(role(id).parent.as_ref()?.id));
                carriers.any(|id| role(id).appearance.stature.is_some() || role(id).handling.is_some())
            };
            let solid = frame.actors.iter().enumerate().filter(|(_, state)| {
                state.visible && !state.rig && state.body.is_some() && state.surface.opacity > 0.0
            });
            let is_within = |[least, most]: Corners| least.cmple(high).all() && most.cmpge(low).all();
            let near =
                solid.filter(|(_, state)| is_within(self.measure(state.pose, state.scale.into(), state.body).bounds()));
            near.map(|(actor, _)| RoleId::actor(actor)).filter(|&id| !is_on_someone(id)).collect()
        })
    }

    fn triangles(&self, id: RoleId, time: Time, visit: &mut dyn FnMut([DVec3; 3])) {
        let (thing, film) = (self.thing(id, time), self.stage.film());
        let Some(index) = self.with_frame(time, |frame| frame.actors[id.index()?].body) else { return };
        let (body, turn) = (&self.stage.prepared.bodies[index], DQuat::from_array(film.bodies()[index].turn));
        // A node that the film moves, such as a door, is taken to get out of the way.
        let mut left_out = body.hidden.clone();
        if let Some((model, rig)) = body.model.as_ref().and_then(|model| Some((model, model.model.rig()?))) {
            let moved = film
                .plan
                .role_in(Some(film.shot_at(film.plan.outline.speeds.screen(time))), id)
                .appearance
                .tracks
                .iter()
                .flat_map(|tracks| tracks.nodes.keys());
            moved.filter_map(|name| model.node(name)).for_each(|node| left_out[node] = true);
            rig.skeleton.spread(&mut left_out);
        }
        let segments = self
            .stage
            .prepared
            .solid(&film.plan, index)
            .segments
            .iter()
            .filter(|segment| left_out.get(segment.mesh) != Some(&true));
        for triangle in segments.flat_map(|segment| &segment.triangles) {
            visit(triangle.0.map(|corner| thing.pose.to_world((turn * corner.as_dvec3() * thing.scale).into()).into()));
        }
    }

    fn parts(&self, id: RoleId) -> Vec<RoleId> {
        // An actor is followed by all its parts.
        let (actors, Some(owner)) = (self.first.film().actors(), id.index()) else { return Vec::new() };
        (owner + 1..actors.len()).take_while(|&part| actors[part].owner >= Some(owner)).map(RoleId::actor).collect()
    }

    fn route(&self, path: usize) -> &Route {
        &self.first.prepared.tables.get::<Routes>().0[path]
    }

    fn motion(&self, id: RoleId, clip: usize) -> Option<Motion> {
        let body = &self.first.prepared.bodies[self.role(id).appearance.body?];
        body.motions
            .get(&clip)
            .cloned()
            .or_else(|| body.anatomy.as_ref()?.motion(&self.first.film().clips()[clip])?.ok())
    }

    fn memo(&self) -> &Memo {
        &self.memo
    }

    fn passing(&self, marker: &str) -> Option<Time> {
        self.passings
            .get_or_init(|| first_passings(&self.stage.film().plan, self.stage.prepared.tables.get()))
            .get(marker)
            .copied()
    }
}
