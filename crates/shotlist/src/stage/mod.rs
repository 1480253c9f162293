//! A film in a world, ready to be sampled.

mod actors;
mod dolly;
mod fill;
mod filter;
mod memory;
mod placing;
mod sampler;
mod set;

pub(crate) use filter::Filter;
pub(crate) use memory::Memory;
pub(crate) use sampler::{At, Sampler, bounded};

use crate::blend::Mix;
use crate::film::Plan;
use crate::role::Who;
use crate::signal::Signals;
use crate::take::Recording;
use crate::{Event, Film, Frame, Sightline, Sound, Take, View, World, clip, limits};
use dolly::Dollies;
use set::Set;
use shotlist_math::{Pose, Rate, Time};
use shotlist_text::{Diagnostic, Errors, InputError, Place, Severity};
use std::fmt;
use std::sync::Arc;

/// A prepared film. Sampling it has no clock, memory, I/O or allocation, so seeking equals playing, bit for bit.
///
/// Clones are cheap, and a stage may be sampled from many threads at once, each with its own [`Frame`].
#[derive(Clone)]
pub struct Stage {
    film: Film,
    pub(crate) set: Arc<Set>,
    dollies: Arc<Dollies>,
    events: Arc<[Event]>,
    pub(crate) memory: Arc<Memory>,
    pub(crate) recording: Option<Arc<Recording>>,
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stage").field("film", &self.film).finish_non_exhaustive()
    }
}

/// A frame's working memory. It never changes a result, so all scratches are equal.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    stamp: u64,
    memo: Vec<(u64, f64)>,
    pub work: sampler::Workings,
}

impl PartialEq for Scratch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

impl Scratch {
    #[inline]
    fn fit(&mut self, plan: &Plan) {
        let work = &self.work;
        if work.slots.len() != plan.roles.len()
            || work.cells.len() != plan.most_filters
            || self.memo.len() != plan.signals.len()
            || work.notes.capacity() <= plan.roles.len()
        {
            self.memo.resize(plan.signals.len(), (0, 0.0));
            self.work.slots.resize(plan.roles.len(), Default::default());
            self.work.placed.resize(plan.roles.len(), Default::default());
            self.work.cells.resize(plan.most_filters, Default::default());
            self.work.notes.reserve(plan.roles.len() + 1);
        }
    }
}

/// The parts of a stage that stay fixed while its memory is filled.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub plan: &'a Plan,
    set: &'a Set,
    recording: Option<&'a Recording>,
}

impl<'a> Scene<'a> {
    #[inline]
    fn sampler<'s>(self, memory: &'s Memory, shot: usize, time: Time, scratch: &'s mut Scratch) -> Sampler<'s>
    where
        'a: 's,
    {
        let (plan, described) = (self.plan, &self.plan.shots[shot]);
        let (time, shot) = (time.clamp(described.start, described.end), &plan.shot_plans[shot]);
        scratch.fit(plan);
        scratch.stamp += 1;
        scratch.work.notes.clear();
        scratch.work.sightline = None;
        let blend = shot.blend.and_then(|blend| {
            let other = memory.shots.get(shot.index.checked_sub(1)?)?.closing?;
            Some(Mix { other, share: blend.share(time - described.start)?, around: blend.around })
        });
        Sampler {
            plan,
            set: self.set,
            memory,
            recording: self.recording,
            shot,
            time,
            opening: false,
            mixes: [blend, None, None],
            signals: Signals { plan, time, memo: &mut scratch.memo, stamp: scratch.stamp },
            work: &mut scratch.work,
            angle: None,
            key_light: None,
            eye: Default::default(),
        }
    }
}

/// How often [`Stage::with_rays`] casts.
const RAYS_PER_SECOND: u32 = 60;

impl Stage {
    pub(crate) fn prepare(film: &Film, world: &dyn World) -> Result<Self, Errors> {
        let (plan, scratch) = (&*film.plan, &mut Scratch::default());
        let refuse = |message: String| {
            film.document().diagnose(Severity::Error, Place::default(), message, "use fewer, or split the film")
        };
        let mut set = Set::survey(film, world)?;
        let mut memory = Memory::new(plan)
            .ok_or_else(|| refuse(format!("its lags need more than the budget of {} MiB", limits::GRID_BYTES >> 20)))?;

        let mut cx = Scene { plan, set: &set, recording: None }.sampler(&memory, 0, Time::ZERO, scratch);
        cx.opening = true;
        let ridden = plan.all_roles().filter_map(|(.., role)| role.position.ride);
        set.homes = ridden.map(|(carrier, _)| (carrier, cx.position(carrier))).collect();

        let scene = Scene { plan, set: &set, recording: None };
        memory.extend(scene, plan.length(), scratch);
        set.cants = plan
            .cants
            .iter()
            .map(|cant| cant.solve(&mut scene.sampler(&memory, plan.shot_at(cant.time), cant.time, scratch)))
            .collect();
        // A counter is canted to the finished camera, so what is born from one was measured too soon.
        if plan.births.iter().any(|birth| plan.is_canted(birth.from, birth.time)) {
            memory.rewind(plan, None);
            memory.extend(Scene { plan, set: &set, recording: None }, plan.length(), scratch);
        }
        let dollies = Dollies::new(plan, |shot| {
            let mut cx = Scene { plan, set: &set, recording: None }.sampler(&memory, shot, Time::ZERO, scratch);
            (cx.view(Pose::IDENTITY).lens, cx.projection())
        });
        let events = crate::event::schedule(plan, &set.routes)
            .ok_or_else(|| refuse(format!("it fires more than the limit of {} events", limits::ITEMS)))?;
        Ok(Self {
            film: film.clone(),
            set: Arc::new(set),
            dollies: Arc::new(dollies),
            events: events.into(),
            memory: Arc::new(memory),
            recording: None,
        })
    }

    #[inline]
    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene { plan: &self.film.plan, set: &self.set, recording: self.recording.as_deref() }
    }

    /// Forgets what came after `kept`, and works it out again from the recording, up to `until`.
    pub(crate) fn rebake(&mut self, kept: Option<Time>, until: Time, scratch: &mut Scratch) {
        if self.film.plan.listens {
            let memory = Arc::make_mut(&mut self.memory);
            memory.rewind(&self.film.plan, kept);
            memory.extend(
                Scene { plan: &self.film.plan, set: &self.set, recording: self.recording.as_deref() },
                until,
                scratch,
            );
        }
    }

    /// The film.
    pub fn film(&self) -> &Film {
        &self.film
    }

    /// What preparing could carry on without, such as a missing sound.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.set.warnings
    }

    /// The film's first frame, with room for any other.
    pub fn frame(&self) -> Frame {
        let plan = &self.film.plan;
        let count = |has: fn(&crate::role::Role) -> bool| {
            plan.all_roles().filter(|(.., role)| has(role)).count().min(plan.actors.len())
        };
        let visors = plan.shot_plans.iter().filter_map(|shot| shot.visor.as_ref()).chain(&plan.visor);
        let mut frame = Frame {
            lights: Vec::with_capacity(2 + count(|role| role.lamp.is_some())),
            clips: Vec::with_capacity(clip::MIX * count(|role| role.clips.is_some())),
            sounds: Vec::with_capacity(plan.sounds.len()),
            subtitles: Vec::with_capacity(plan.subtitles.len()),
            visor: Vec::with_capacity(visors.map(|visor| visor.marks()).max().unwrap_or(0)),
            notes: Vec::with_capacity(plan.roles.len() + 1),
            ..Frame::default()
        };
        self.sample(Time::ZERO, &mut frame);
        frame
    }

    /// Writes the film at `time` into `frame`. Before 0 it holds its start, and from its end on, its end.
    ///
    /// It allocates only if the frame did not come from this stage's [`frame`](Self::frame).
    pub fn sample(&self, time: Time, frame: &mut Frame) {
        self.sample_mixed(self.film.shot_at(time), time, None, frame);
    }

    /// Samples one shot, with `time` clamped to it. Its end is included: that is the instant it hands over.
    /// Panics if there is no such shot.
    pub fn sample_shot(&self, shot: usize, time: Time, frame: &mut Frame) {
        self.sample_mixed(shot, time, None, frame);
    }

    pub(crate) fn sample_mixed(&self, shot: usize, time: Time, exit: Option<Mix>, frame: &mut Frame) {
        let plan = &self.film.plan;
        frame.actors.resize_with(plan.actors.len(), Default::default);
        frame.signals.resize(plan.signals.len(), 0.0);
        frame.effects.resize_with(plan.effect_names.list.len(), Default::default);
        frame.titles.resize_with(plan.titles.len(), Default::default);
        let mut scratch = std::mem::take(&mut frame.scratch);
        let mut cx = self.sampler(shot, time, &mut scratch);
        cx.mixes[2] = exit;
        fill::fill(&mut cx, frame);
        frame.scratch = scratch;
    }

    /// Samples the camera and some actors, at the cost of only what they depend on. The rest of `frame` goes stale.
    #[doc(hidden)]
    pub fn sample_actors(&self, shot: usize, time: Time, wanted: &[usize], frame: &mut Frame) {
        frame.actors.resize_with(self.film.plan.actors.len(), Default::default);
        let mut scratch = std::mem::take(&mut frame.scratch);
        let cx = &mut self.sampler(shot, time, &mut scratch);
        fill::view(cx, frame);
        wanted.iter().for_each(|&actor| actors::fill_one(cx, actor, &mut frame.actors[actor]));
        frame.scratch = scratch;
    }

    /// The camera and lens alone, at the cost of only what they depend on. `frame` lends its working memory, and is
    /// otherwise left as it was.
    pub fn sample_view(&self, time: Time, frame: &mut Frame) -> View {
        let shot = self.film.shot_at(time);
        if self.recording.is_none()
            && let Some(view) = self.dollies.view(shot, time)
        {
            return view;
        }
        self.work_out_view(shot, time, frame)
    }

    #[inline(never)]
    fn work_out_view(&self, shot: usize, time: Time, frame: &mut Frame) -> View {
        let mut cx = self.sampler(shot, time, &mut frame.scratch);
        let camera = cx.camera_pose();
        cx.view(camera)
    }

    #[inline]
    pub(crate) fn sampler<'a>(&'a self, shot: usize, time: Time, scratch: &'a mut Scratch) -> Sampler<'a> {
        let mut cx = self.scene().sampler(&self.memory, shot, time, scratch);
        if let Some(recording) = &self.recording {
            cx.mixes[1] = recording.entry(cx.time);
        }
        cx
    }

    /// Every cut, cue and marker, and the end, in firing order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Every playing of a sound, in order of their starts.
    pub fn sounds(&self) -> &[Sound] {
        &self.set.sounds
    }

    /// A sound's gain at a time, fades included. Panics if there is no such sound.
    pub fn sound_gain(&self, sound: usize, time: Time) -> f64 {
        let plan = &self.film.plan;
        let memo = &mut vec![(0, 0.0); if plan.sounds[sound].gain.reads_signals() { plan.signals.len() } else { 0 }];
        plan.sounds[sound].gain(&mut Signals { plan, time, memo, stamp: 1 }, self.set.sounds[sound].end)
    }

    /// A body's least and greatest corner in its actor's axes; `None` for a model that the world did not open.
    pub fn bounds(&self, body: usize) -> Option<[[f64; 3]; 2]> {
        self.set.bodies.get(body)?.bounds.map(|corners| corners.map(Into::into))
    }

    /// The length that an actor's nominal width goes by in a frame of this stage: its `size`, or its longest side.
    /// Panics if there is no such actor.
    pub fn size(&self, frame: &Frame, actor: usize) -> f64 {
        self.set
            .extent_at(self.film.plan.role_in(Some(frame.shot), Who::actor(actor)), frame.actors[actor].scale.into())
            .size
    }

    /// This stage as a game once played it. The error says how the take does not fit the film.
    pub fn with_take(&self, take: &Take) -> Result<Self, InputError> {
        Ok(self.replaying(Recording::new(&self.film, take.clone()).map_err(InputError::new)?))
    }

    fn replaying(&self, recording: Recording) -> Self {
        let mut stage = Self { recording: Some(Arc::new(recording)), ..self.clone() };
        stage.rebake(None, self.film.length(), &mut Scratch::default());
        stage
    }

    /// This stage with `keep_in_view` worked out ahead of time, for previews. `cast` is asked, sixty times for each
    /// second that needs it, how far along a sightline the first obstacle is.
    pub fn with_rays(&self, mut cast: impl FnMut(&Frame, &Sightline) -> Option<f64>) -> Self {
        let (plan, mut take) = (&self.film.plan, Take::default());
        let rate = Rate::new(RAYS_PER_SECOND, 1).unwrap_or_default();
        let watched = |&index: &usize| plan.role_in(Some(index), Who::CAMERA).keep_in_view.is_some();
        let mut frame = None;
        for index in (0..plan.shots.len()).filter(watched) {
            let (shot, frame) = (&plan.shots[index], frame.get_or_insert_with(|| self.frame()));
            for step in 0..rate.frames_before(shot.end - shot.start) {
                self.sample_shot(index, shot.start + rate.time_of(step), frame);
                let clear = frame
                    .scratch
                    .work
                    .sightline
                    .map_or(1.0, |sightline| sightline.clear_share(cast(frame, &sightline)));
                take.push(frame.time, [], clear);
            }
        }
        frame
            .and_then(|_| Recording::new(&self.film, take).ok())
            .map_or_else(|| self.clone(), |recording| self.replaying(recording))
    }
}
