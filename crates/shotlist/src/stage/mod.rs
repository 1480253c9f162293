//! A film in a world, ready to be sampled.

mod actors;
mod anchor;
mod bones;
mod branches;
mod clips;
mod confirm;
mod director;
mod events;
mod fill;
pub(crate) mod framing;
mod grids;
mod history;
mod lag_warnings;
mod live;
mod person;
mod placing;
mod posing;
mod prepare;
mod prepared;
mod probe;
mod rehearsal;
mod sampler;
mod scenery;
mod sequences;
mod shortcuts;
mod takeover;
mod tracker;

pub use person::Person;
pub use probe::{Reading, SphereReading};
pub use scenery::{Hit, Scenery};
pub use tracker::ChangeTracker;

use crate::acting::handling::Grips;
use crate::actors::parts::{EyeFacing, EyeFacings};
use crate::actors::role::Role;
use crate::camera::blend::ViewMix;
use crate::data::Bus;
use crate::data::{Event, Frame, Framing, Measurements, RoleId, Scratch, Sightline, Sound, View, World};
use crate::film::place::pose_of;
use crate::film::{Film, Plan};
use crate::kit::{Now, Sampler};
use crate::limits;
use crate::take::{Recording, Take};
use branches::Branches;
use clips::MOST_PLAYING;
use events::list_events;
use history::History;
use lag_warnings::lag_warnings;
use prepare::measure_assets;
use prepared::Prepared;
use sampler::{Inputs, ShotSampler};
use shortcuts::keyed_camera::KeyedCameras;
use shortcuts::lifetimes::Lifetimes;
use shotlist_math::{Pose, Rate, Time};
use shotlist_text::{Diagnostic, Errors, InputError, Place, Severity};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A prepared film. Sampling it has no clock, memory, I/O or allocation, so seeking equals playing, bit for bit.
///
/// Clones are cheap, and a stage may be sampled from many threads at once, each with its own [`Frame`].
#[derive(Clone)]
pub struct Stage {
    film: Film,
    pub(crate) prepared: Arc<Prepared>,
    keyed_cameras: Arc<KeyedCameras>,
    /// What the search found for each shot. It is empty until then.
    framings: Arc<[Option<Framing>]>,
    /// They are worked out on first use, since sampling alone does not need them.
    lifetimes: Arc<OnceLock<Lifetimes>>,
    history: Arc<History>,
    pub(crate) recording: Option<Arc<Recording>>,
    /// What the other routes of a film with choices or live lines are made from.
    branches: Option<Arc<Branches>>,
    /// Where the film's origin is in the world. It is set last, so preparing sees only the film's own axes.
    anchor: Option<Pose>,
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stage").field("film", &self.film).finish_non_exhaustive()
    }
}

/// How often [`Stage::with_rays`] casts.
const RAYS_PER_SECOND: u32 = 60;

impl Film {
    /// Reads the world once, and does everything that sampling must not. Pass `&()` for no world.
    ///
    /// Every branch of a film with choices is prepared, so that a player can go on from a choice at once.
    pub fn prepare(&self, world: &dyn World) -> Result<Stage, Errors> {
        let stage = self.prepare_route(world)?;
        stage.branches.iter().try_for_each(Branches::prepare_all).map(|()| stage)
    }

    /// Asks the world about every file that preparing would, and does no more. It gives the models that are
    /// drawn on any route.
    #[doc(hidden)]
    pub fn measure(&self, world: &dyn World) -> Result<Vec<std::path::PathBuf>, Errors> {
        sequences::prepare_inner(self, world)?;
        Ok(measure_assets(self, world)?.1)
    }

    /// The same, but other branches are prepared only when they are asked for. It gives the same frames.
    #[doc(hidden)]
    pub fn prepare_route(&self, world: &dyn World) -> Result<Stage, Errors> {
        let (inner, measurements) = (sequences::prepare_inner(self, world)?, Arc::new(measure_assets(self, world)?.0));
        let film = self.measured(&measurements, inner)?;
        let stage = match film.plot().is_interactive() {
            true => Branches::new(film, measurements)?.stage(self.route())?,
            false => director::direct(rehearsal::rehearse(&film, &measurements)?.1)?,
        };
        Ok(Stage { anchor: self.plan.anchor.map(pose_of), ..stage })
    }
}

/// Records how each prop lies in each hand that takes it, and says whether there are any.
fn solve_grips(plan: &Plan, prepared: &mut Prepared, history: &History, scratch: &mut Scratch) -> bool {
    let handled = plan.film_wide_roles().filter_map(|(id, role)| Some((id, role.handling.as_ref()?)));
    let mut transfers: Vec<_> = handled
        .flat_map(|(id, handling)| handling.transfers.iter().map(move |transfer| (transfer, id, handling)))
        .collect();
    transfers.sort_by_key(|(transfer, ..)| transfer.index);
    for &(transfer, prop, handling) in &transfers {
        let time = plan.outline.speeds.screen(transfer.at);
        let cx = &mut Inputs::bare(plan, prepared).sampler(history, plan.outline.shot_at(time), time, scratch);
        let grip = handling.solve(prop, transfer, cx);
        prepared.tables.entry::<Grips>().0.push(grip);
    }
    !transfers.is_empty()
}

impl Stage {
    pub(crate) fn new(film: &Film, measurements: Arc<Measurements>) -> Result<Self, Errors> {
        let (plan, scratch) = (&*film.plan, &mut Scratch::default());
        let refuse = |message: String| {
            film.document().diagnose(Severity::Error, Place::default(), message, "use fewer, or split the film")
        };
        let mut prepared = Prepared::new(film, measurements)?;
        let mut history = History::new(plan)
            .ok_or_else(|| refuse(format!("its lags need more than the budget of {} MiB", limits::GRID_BYTES >> 20)))?;

        // Each step from here on samples the film as far as it has been prepared, and adds what it finds.
        let mut cx = Inputs::bare(plan, &prepared).sampler(&history, 0, Time::ZERO, scratch);
        cx.is_opening = true;
        let ridden = plan.all_roles().filter_map(|(.., role)| role.position.ride);
        prepared.first_positions = ridden.map(|(carrier, _)| (carrier, cx.position(carrier))).collect();

        let (inputs, length) = (Inputs::bare(plan, &prepared), film.length());
        history.extend(inputs, length, scratch);
        let solve = |facing: &EyeFacing| {
            facing.solve(&mut inputs.sampler(&history, film.shot_at(facing.time), facing.time, scratch))
        };
        let facings = plan.eye_facings.iter().map(solve).collect();
        prepared.tables.entry::<EyeFacings>().0 = facings;

        let has_grips = solve_grips(plan, &mut prepared, &history, scratch);

        // Those counters and props have only now been placed, so whatever follows one was recorded too soon.
        let inputs = Inputs::bare(plan, &prepared);
        if has_grips || plan.spawnings.iter().any(|spawning| plan.rides_eye_facing(spawning.from, spawning.time)) {
            history.rewind(plan, None);
            history.extend(inputs, length, scratch);
        }
        let keyed_cameras = KeyedCameras::new(plan, |shot| {
            let mut cx = inputs.sampler(&history, shot, Time::ZERO, scratch);
            (cx.view(Pose::IDENTITY).lens, cx.projection())
        });
        for (cause, message, hint) in lag_warnings(inputs, &history, scratch) {
            prepared.warn(film.document(), cause, message, hint);
        }
        let events = list_events(plan, prepared.tables.get())
            .ok_or_else(|| refuse(format!("it fires more than the limit of {} events", limits::ITEMS)))?;
        let mut film = film.clone();
        film.events = events.into();
        Ok(Self {
            film,
            prepared: Arc::new(prepared),
            keyed_cameras: Arc::new(keyed_cameras),
            framings: Arc::default(),
            lifetimes: Arc::default(),
            history: Arc::new(history),
            recording: None,
            branches: None,
            anchor: None,
        })
    }

    /// The same, with a view found for every `cover` on a character.
    pub(crate) fn framed(self) -> Self {
        let mut searcher = framing::Searcher::new(&self, Vec::new());
        let framings = (0..self.film.shots().len()).map(|shot| Some(searcher.written(shot)?.framing)).collect();
        self.with_framings(framings)
    }

    fn with_framings(mut self, framings: Vec<Option<Framing>>) -> Self {
        if framings.iter().any(Option::is_some) {
            self.framings = framings.into();
            let inputs = Inputs { framings: &self.framings, ..Inputs::bare(&self.film.plan, &self.prepared) };
            let history = Arc::make_mut(&mut self.history);
            history.rewind(inputs.plan, None);
            history.extend(inputs, self.film.length(), &mut Scratch::default());
        }
        self
    }

    /// Forgets what came after `kept`, and works it out again from the recording, up to `until`.
    pub(crate) fn recompute(&mut self, kept: Option<Time>, until: Time, scratch: &mut Scratch) {
        let inputs = Inputs {
            plan: &self.film.plan,
            prepared: &self.prepared,
            recording: self.recording.as_deref(),
            framings: &self.framings,
        };
        if inputs.plan.depends_on_game {
            let history = Arc::make_mut(&mut self.history);
            history.rewind(inputs.plan, kept);
            history.extend(inputs, until, scratch);
        }
        self.wind_blend_from_game(kept, until, scratch);
    }

    /// Records which way round the blend from the game's camera goes, as the history does for a shot's own blend.
    fn wind_blend_from_game(&mut self, kept: Option<Time>, until: Time, scratch: &mut Scratch) -> Option<()> {
        let recording = self.recording.as_mut().filter(|recording| recording.take.entry.is_some())?;
        Arc::make_mut(recording).windings.rewind(kept);
        while let Some(time) = self.recording.as_ref()?.windings.next_due(until) {
            let mut cx = self.sampler(self.film.shot_at(time), time, scratch);
            cx.camera_pose();
            let sampled = cx.blends.from_game;
            Arc::make_mut(self.recording.as_mut()?).windings.record(sampled);
        }
        Some(())
    }

    /// The film, as its assets make it.
    pub fn film(&self) -> &Film {
        &self.film
    }

    /// What is amiss but does not stop the film, such as a missing sound or a lag that a cut leaves far behind.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.prepared.warnings
    }

    /// The film's first frame, with room for any other.
    pub fn frame(&self) -> Frame {
        let plan = &self.film.plan;
        let count = |has: fn(&Role) -> bool| {
            plan.all_roles().filter(|(.., role)| has(role)).count().min(plan.outline.actors.len())
        };
        let visors = plan.shot_plans.iter().filter_map(|shot| shot.visor.as_ref()).chain(&plan.visor);
        let mut frame = Frame {
            lights: Vec::with_capacity(2 + count(|role| role.appearance.lamp.is_some())),
            clips: Vec::with_capacity(MOST_PLAYING * count(|role| role.appearance.clips.is_some())),
            sounds: Vec::with_capacity(plan.sounds.len()),
            subtitles: Vec::with_capacity(plan.outline.subtitles.len()),
            visor: Vec::with_capacity(visors.map(|visor| visor.marks()).max().unwrap_or(0)),
            notes: Vec::with_capacity(plan.roles.len() + 1),
            ..Frame::default()
        };
        self.prepared.make_room_for_poses(plan, &mut frame);
        sequences::make_room(plan, &mut frame.scratch);
        for inner in &frame.scratch.inner_frames {
            frame.lights.reserve_exact(frame.lights.capacity() + inner.lights.capacity());
            frame.clips.reserve_exact(frame.clips.capacity() + inner.clips.capacity());
            frame.visor.reserve_exact(frame.visor.capacity() + inner.visor.capacity());
        }
        self.sample(Time::ZERO, &mut frame);
        frame
    }

    /// Writes the film at `time` into `frame`. Before 0 it holds its start, and from its end on, its end.
    ///
    /// It allocates only if the frame did not come from this stage's [`frame`](Self::frame).
    pub fn sample(&self, time: Time, frame: &mut Frame) {
        self.sample_mixed(self.film.shot_at(time), time, None, None, frame);
    }

    /// Samples one shot, with `time` clamped to it. Its end is included: that is the instant it hands over.
    /// Panics if there is no such shot.
    pub fn sample_shot(&self, shot: usize, time: Time, frame: &mut Frame) {
        self.sample_mixed(shot, time, None, None, frame);
    }

    /// Gives the same frame as [`sample_shot`](Self::sample_shot), but writes only the actors that may have changed.
    #[doc(hidden)]
    pub fn sample_changes(&self, shot: usize, time: Time, tracker: &mut ChangeTracker, frame: &mut Frame) {
        self.sample_mixed(shot, time, None, Some(tracker), frame);
    }

    pub(crate) fn lifetimes(&self) -> &Lifetimes {
        self.lifetimes.get_or_init(|| Lifetimes::new(&self.film.plan))
    }

    pub(crate) fn sample_mixed(
        &self,
        shot: usize,
        time: Time,
        exit: Option<ViewMix>,
        tracker: Option<&mut ChangeTracker>,
        frame: &mut Frame,
    ) {
        let plan = &self.film.plan;
        frame.actors.resize_with(plan.outline.actors.len(), Default::default);
        self.prepared.fit_poses(frame);
        frame.signals.resize(plan.outline.signals.len(), 0.0);
        frame.effects.resize_with(plan.outline.effect_names.list.len(), Default::default);
        frame.titles.resize_with(plan.outline.titles.len(), Default::default);
        let mut scratch = std::mem::take(&mut frame.scratch);
        let mut cx = self.sampler(shot, time, &mut scratch);
        cx.blends.to_game = exit.map(|exit| ViewMix { other: self.view_in_film(exit.other), ..exit });
        let only = tracker.and_then(|tracker| tracker.plan(self, cx.time(), frame));
        fill::fill(&mut cx, only, frame);
        if let Some(inner) = plan.shot_plans[shot].inner {
            sequences::lay_over(plan, inner, |_| true, &mut scratch, frame);
        }
        frame.scratch = scratch;
        match (&self.anchor, only) {
            (None, _) => {}
            (Some(anchor), Some(only)) => anchor::carry_frame(anchor, only.iter().copied(), frame),
            (Some(anchor), None) => anchor::carry_frame(anchor, 0..frame.actors.len(), frame),
        }
    }

    /// Samples the camera and some actors, at the cost of only what they depend on. The rest of `frame` goes stale.
    #[doc(hidden)]
    pub fn sample_actors(&self, shot: usize, time: Time, wanted: &[usize], frame: &mut Frame) {
        frame.actors.resize_with(self.film.plan.outline.actors.len(), Default::default);
        self.prepared.fit_poses(frame);
        let mut scratch = std::mem::take(&mut frame.scratch);
        let cx = &mut self.sampler(shot, time, &mut scratch);
        fill::view(cx, frame);
        frame.lights.clear();
        frame.clips.clear();
        actors::fill_some(cx, wanted, frame);
        if let Some(inner) = self.film.plan.shot_plans[shot].inner {
            sequences::lay_over(&self.film.plan, inner, |actor| wanted.contains(&actor), &mut scratch, frame);
        }
        frame.clips.sort_by_key(|clip| clip.actor);
        frame.scratch = scratch;
        if let Some(anchor) = &self.anchor {
            let once = wanted.iter().enumerate().filter(|&(index, actor)| !wanted[..index].contains(actor));
            anchor::carry_frame(anchor, once.map(|(_, &actor)| actor), frame);
        }
    }

    /// The camera and lens alone, at the cost of only what they depend on. `frame` lends its working memory, and is
    /// otherwise left as it was.
    pub fn sample_view(&self, time: Time, frame: &mut Frame) -> View {
        let shot = self.film.shot_at(time);
        if self.recording.is_none()
            && self.anchor.is_none()
            && let Some(view) = self.keyed_cameras.view(shot, time)
        {
            return view;
        }
        self.work_out_view(shot, time, frame)
    }

    #[inline(never)]
    fn work_out_view(&self, shot: usize, time: Time, frame: &mut Frame) -> View {
        let mut cx = self.sampler(shot, time, &mut frame.scratch);
        let camera = cx.camera_pose();
        View::new(self.to_world(camera), cx.view(camera).lens)
    }

    #[inline]
    pub(crate) fn sampler<'a>(&'a self, shot: usize, time: Time, scratch: &'a mut Scratch) -> ShotSampler<'a> {
        let inputs = Inputs {
            plan: &self.film.plan,
            prepared: &self.prepared,
            recording: self.recording.as_deref(),
            framings: &self.framings,
        };
        let mut cx = inputs.sampler(&self.history, shot, time, scratch);
        if let Some(recording) = &self.recording {
            cx.blends.from_game = recording.entry(cx.time());
        }
        cx
    }

    /// Every cut, cue, marker, line and choice, and the end, in firing order.
    pub fn events(&self) -> &[Event] {
        &self.film.events
    }

    /// Every playing of a sound, in order of their starts.
    pub fn sounds(&self) -> &[Sound] {
        &self.prepared.sounds
    }

    /// A sound's gain at a time, with its fades and ducking. Panics if there is no such sound.
    pub fn sound_gain(&self, sound: usize, time: Time) -> f64 {
        if let Some((inner, own, delay)) = self.inner_sound(sound) {
            return inner.sound_gain(own, time - delay);
        }
        let (outline, plan) = (&self.film.plan.outline, &self.film.plan.sounds[sound]);
        // A mixer asks this very often, and an empty cache costs no allocation.
        let cache = &mut vec![(0, 0.0); if plan.gain.reads_signals() { outline.signals.len() } else { 0 }];
        plan.gain(&mut Now::new(outline, time, cache, 1), self.prepared.sounds[sound].end, &self.prepared.speech)
    }

    /// How many seconds of its file a sound has got through by a time, before any looping.
    #[doc(hidden)]
    pub fn sound_position(&self, sound: usize, time: Time) -> f64 {
        if let Some((inner, own, delay)) = self.inner_sound(sound) {
            return inner.sound_position(own, time - delay);
        }
        fill::played(&self.film.plan.outline, &self.prepared.sounds[sound], time).0
    }

    /// Whether a shot's `speed` changes a sound's rate.
    #[doc(hidden)]
    pub fn is_slowed(&self, sound: usize) -> bool {
        if let Some((inner, own, _)) = self.inner_sound(sound) {
            return inner.is_slowed(own);
        }
        let sound = &self.prepared.sounds[sound];
        sound.bus == Bus::Effect && self.film.plan.outline.speeds.differs_in([sound.start, sound.end])
    }

    /// A body's least and greatest corner in its actor's axes; `None` for a model that the world did not open.
    pub fn bounds(&self, body: usize) -> Option<[[f64; 3]; 2]> {
        self.prepared.bodies.get(body)?.bounds.map(|corners| corners.map(Into::into))
    }

    /// The length that an actor's nominal width goes by in a frame of this stage: its `size`, or its longest side.
    /// Panics if there is no such actor.
    pub fn size(&self, frame: &Frame, actor: usize) -> f64 {
        self.prepared
            .extent_at(self.film.plan.role_in(Some(frame.shot), RoleId::actor(actor)), frame.actors[actor].scale.into())
            .size
    }

    /// This stage as a game once played it, along the same route. The error says how the take does not fit the film.
    ///
    /// If the game gave the film options, this one needs the same: see [`Take::options`].
    pub fn with_take(&self, take: &Take) -> Result<Self, InputError> {
        let mut stage = take.options.anchor.map_or(Ok(self.clone()), |[x, y, z, yaw]| self.anchored([x, y, z], yaw))?;
        if take.options(stage.film.options()) != *stage.film.options() {
            return Err(InputError::new(
                "the take was played in another language, cast or place, or with other parameters".to_owned(),
            ));
        }
        if let Some(route) = &take.route {
            let unfit = |cause: String| InputError::new(format!("the take's route is not one of this film's: {cause}"));
            stage.branches.as_ref().ok_or_else(|| unfit("it has no choices and no live lines".to_owned()))?;
            stage = stage.along(route.clone()).map_err(|errors| unfit(errors.to_string()))?;
        }
        Ok(stage.replaying(Recording::new(&stage.film, take.clone()).map_err(InputError::new)?))
    }

    fn replaying(&self, recording: Recording) -> Self {
        let mut stage = Self { recording: Some(Arc::new(recording)), ..self.clone() };
        stage.recompute(None, self.film.length(), &mut Scratch::default());
        stage
    }

    /// This stage with `keep_in_view` worked out ahead of time, for previews. `cast` is asked, sixty times for each
    /// second that needs it, how far along a sightline the first obstacle is.
    pub fn with_rays(&self, mut cast: impl FnMut(&Frame, &Sightline) -> Option<f64>) -> Self {
        let (plan, mut take) = (&self.film.plan, Take::default());
        let rate = Rate::new(RAYS_PER_SECOND, 1).unwrap_or_default();
        let watched = |&index: &usize| plan.role_in(Some(index), RoleId::CAMERA).keep_in_view.is_some();
        let (mut frame, mut tracker) = (None, ChangeTracker::default());
        for index in (0..plan.outline.shots.len()).filter(watched) {
            let (shot, frame) = (&plan.outline.shots[index], frame.get_or_insert_with(|| self.frame()));
            for step in 0..rate.frames_before(shot.end - shot.start) {
                self.sample_changes(index, shot.start + rate.time_of(step), &mut tracker, frame);
                let clear = frame
                    .scratch
                    .work
                    .sightline
                    .map_or(1.0, |sightline| sightline.clear_share(cast(frame, &self.ray_in_world(sightline))));
                take.push(frame.time, [], clear);
            }
        }
        frame
            .and_then(|_| Recording::new(&self.film, take).ok())
            .map_or_else(|| self.clone(), |recording| self.replaying(recording))
    }
}
