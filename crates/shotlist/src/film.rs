//! A film that has been checked and can no longer fail.

use crate::compile::{self, Names};
use crate::inspect::{KeyedTrack, SignalInfo};
use crate::lighting::{KeyLight, Lighting};
use crate::role::{Remembering, Role, Who};
use crate::signal::{Signal, Signals};
use crate::{Actor, Body, Cue, Document, Finish, Fit, Participant, Recoil, Shot, Stage, Subtitle, Title, World};
use crate::{blend, cue, effect, lens, overlay, parts, path, position, sky, sound, title, visor};
use shotlist_math::{Rate, Time};
use shotlist_text::{Errors, Place};
use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A compiled film. Clones are cheap, and share everything.
#[derive(Clone)]
pub struct Film {
    pub(crate) plan: Arc<Plan>,
    document: Document,
    pub(crate) participants: Arc<[Participant]>,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub title: String,
    pub rate: Rate,
    pub aspect: f64,
    pub fit: Fit,
    pub blend_out: Option<blend::BlendPlan>,

    pub shots: Vec<Shot>,
    pub shot_plans: Vec<ShotPlan>,
    /// The shots' starts again, packed for searching.
    pub starts: crate::starts::Starts,

    pub actors: Vec<Actor>,
    pub actor_names: Names,
    /// The camera's role, then each actor's, where no shot replaces it.
    pub roles: Vec<Role>,
    pub roster: crate::roster::Roster,
    /// For each actor that is ever held: each hold's start and end, and the time lost before it.
    pub pauses: HashMap<Who, Vec<[Time; 3]>>,
    pub bodies: Vec<Body>,
    pub finishes: Vec<Finish>,
    pub clip_names: Names,

    pub cues: Vec<Cue>,
    pub cue_lists: Vec<cue::CueList>,
    pub signals: Vec<Signal>,
    pub signal_info: Vec<SignalInfo>,
    pub signal_names: Names,

    pub lens: Arc<lens::LensPlan>,
    pub lighting: Arc<Lighting>,
    pub sky: Arc<sky::SkyPlan>,
    pub visor: Option<Arc<visor::Visor>>,
    pub overlays: HashMap<String, overlay::Overlay>,
    pub effect_names: Names,
    pub effects: Vec<(usize, effect::Effect)>,
    pub titles: Vec<Title>,
    pub title_plans: Vec<title::TitlePlan>,
    pub title_index: title::TitleIndex,
    pub sounds: Vec<sound::SoundPlan>,
    pub subtitles: Vec<Subtitle>,
    pub subtitle_index: crate::intervals::Intervals,
    pub languages: Names,

    // What preparing has left to do.
    pub paths: Vec<path::PathPlan>,
    pub beats: Vec<position::Beats>,
    pub births: Vec<parts::Birth>,
    pub cants: Vec<parts::Cant>,
    /// Actors whose size a solver needs, with the shot.
    pub measured: Vec<(Who, Option<usize>, Place)>,
    pub bones: Vec<(Who, Option<usize>, String, Place)>,

    /// How many filters span the film, and what they belong to.
    pub filters: usize,
    pub remembering: Vec<Remembering>,
    /// The most filters in any shot.
    pub most_filters: usize,
    /// Whether anything in it waits on the game: a live actor, or a ray.
    pub listens: bool,

    pub tracks: Vec<KeyedTrack>,
    pub unused: Vec<(String, Place)>,
    pub counters: Vec<crate::inspect::Counter>,
    pub forearms: Vec<crate::inspect::Forearm>,
}

/// What a shot replaces.
#[derive(Default)]
pub(crate) struct ShotPlan {
    pub index: usize,
    /// In rising order.
    pub roles: Vec<(Who, Role)>,
    pub lens: Option<Arc<lens::LensPlan>>,
    pub lighting: Option<Arc<Lighting>>,
    pub sky: Option<Arc<sky::SkyPlan>>,
    pub visor: Option<Arc<visor::Visor>>,
    pub effects: Vec<(usize, effect::Effect)>,
    /// Seconds of fading up and down.
    pub fades: [f64; 2],
    pub blend: Option<blend::BlendPlan>,
    /// The film's filters and its own.
    pub filters: usize,
    pub remembering: Vec<Remembering>,
}

impl Plan {
    pub fn length(&self) -> Time {
        self.shots.last().map_or(Time::ZERO, |shot| shot.end)
    }

    #[inline]
    pub fn shot_at(&self, time: Time) -> usize {
        self.starts.shot_at(time)
    }

    #[inline]
    pub fn role<'a>(&'a self, shot: &'a ShotPlan, who: Who) -> &'a Role {
        match shot.roles.binary_search_by_key(&who, |recast| recast.0) {
            Ok(found) => &shot.roles[found].1,
            Err(_) => &self.roles[who.slot()],
        }
    }

    /// The role in a shot, or across the film.
    pub fn role_in(&self, shot: Option<usize>, who: Who) -> &Role {
        shot.map_or(&self.roles[who.slot()], |shot| self.role(&self.shot_plans[shot], who))
    }

    /// Every role: the film-wide ones, then each shot's.
    pub fn all_roles(&self) -> impl Iterator<Item = (Option<usize>, Who, &Role)> {
        let recast =
            self.shot_plans.iter().flat_map(|shot| shot.roles.iter().map(|(who, role)| (Some(shot.index), *who, role)));
        self.roles.iter().enumerate().map(|(slot, role)| (None, Who::from_slot(slot), role)).chain(recast)
    }

    #[inline]
    pub fn lens<'a>(&'a self, shot: &'a ShotPlan) -> &'a lens::LensPlan {
        shot.lens.as_ref().unwrap_or(&self.lens)
    }

    pub fn lighting<'a>(&'a self, shot: &'a ShotPlan) -> &'a Lighting {
        shot.lighting.as_ref().unwrap_or(&self.lighting)
    }

    pub fn key_light<'a>(&'a self, shot: &'a ShotPlan) -> &'a KeyLight {
        &self.lighting(shot).key
    }

    /// Works out what depends on all the shots.
    pub fn finish(&mut self) {
        self.starts.finish();
        for shot in &self.shots {
            for &actor in &shot.held {
                let pauses = self.pauses.entry(Who::actor(actor)).or_default();
                let lost = pauses.last().map_or(Time::ZERO, |&[start, end, lost]| lost + (end - start));
                pauses.push([shot.start, shot.end, lost]);
            }
        }
        let live: Vec<usize> =
            self.all_roles().filter(|(.., role)| role.live).filter_map(|(_, who, _)| who.index()).collect();
        self.listens = !live.is_empty() || self.all_roles().any(|(.., role)| role.keep_in_view.is_some());
        live.into_iter().for_each(|actor| self.actors[actor].live = true);
        self.roster = crate::roster::Roster::new(self);
        self.most_filters = self.shot_plans.iter().map(|shot| shot.filters).max().unwrap_or(0);
        self.title_index = title::TitleIndex::new(&self.title_plans);
        self.subtitles.sort_by_key(|line| line.start);
        self.subtitle_index =
            crate::intervals::Intervals::new(self.subtitles.iter().map(|line| [line.start, line.end]));
        self.births.sort_by_key(|birth| birth.time);
        self.sounds.sort_by_key(|plan| plan.sound.start);
    }
}

impl fmt::Debug for Film {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Film").field("title", &self.title()).field("shots", &self.shots().len()).finish_non_exhaustive()
    }
}

impl Film {
    /// Checks and compiles a document.
    pub fn compile(document: &Document) -> Result<Self, Errors> {
        Self::compile_with(document, &[])
    }

    /// Compiles a document together with Rust code that takes part in it.
    pub fn compile_with(document: &Document, participants: &[Participant]) -> Result<Self, Errors> {
        let plan = Arc::new(compile::compile(document, participants, None)?);
        Ok(Self { plan, document: document.clone(), participants: participants.into() })
    }

    /// Loads and compiles a film from the disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Errors> {
        Self::compile(&Document::load(path, &crate::Disk)?)
    }

    /// Compiles a film that is all in one text.
    pub fn parse(text: &str) -> Result<Self, Errors> {
        Self::compile(&Document::parse("film.toml", text)?)
    }

    /// A film of one new shot, given as TOML, on this film's set.
    pub(crate) fn with_only(&self, shot: String) -> Result<Self, Errors> {
        let (document, node) = self.document.with_extra_file("<shot>", shot)?;
        let plan = Arc::new(compile::compile(&document, &self.participants, Some(&node))?);
        Ok(Self { plan, document, participants: self.participants.clone() })
    }

    /// Reads the world once, and does everything that sampling must not. Pass `&()` for no world.
    pub fn prepare(&self, world: &dyn World) -> Result<Stage, Errors> {
        Stage::prepare(self, world)
    }

    /// The text that it was compiled from.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Its title, which may be empty.
    pub fn title(&self) -> &str {
        &self.plan.title
    }

    /// Its frame rate.
    pub fn rate(&self) -> Rate {
        self.plan.rate
    }

    /// Its frame's width over its height.
    pub fn aspect(&self) -> f64 {
        self.plan.aspect
    }

    /// How it meets a display of another shape.
    pub fn fit(&self) -> Fit {
        self.plan.fit
    }

    /// When its last shot ends.
    pub fn length(&self) -> Time {
        self.plan.length()
    }

    /// How many frames start before its end.
    pub fn frame_count(&self) -> i64 {
        self.rate().frames_before(self.length())
    }

    /// Its shots, in playing order. There is at least one.
    pub fn shots(&self) -> &[Shot] {
        &self.plan.shots
    }

    /// The index of the shot with this name.
    pub fn shot(&self, name: &str) -> Option<usize> {
        self.shots().iter().position(|shot| shot.name == name)
    }

    /// The index of the shot that shows at a time.
    #[inline]
    pub fn shot_at(&self, time: Time) -> usize {
        self.plan.shot_at(time)
    }

    /// Its actors, in the order written, each followed by its parts.
    pub fn actors(&self) -> &[Actor] {
        &self.plan.actors
    }

    /// The index of the actor with this name.
    pub fn actor(&self, name: &str) -> Option<usize> {
        self.plan.actor_names.find(name)
    }

    /// The distinct things to draw.
    pub fn bodies(&self) -> &[Body] {
        &self.plan.bodies
    }

    /// Its materials' patterns and atmospheres.
    pub fn finishes(&self) -> &[Finish] {
        &self.plan.finishes
    }

    /// The names of the animation clips that it plays.
    pub fn clips(&self) -> &[String] {
        &self.plan.clip_names.list
    }

    /// Its cues.
    pub fn cues(&self) -> &[Cue] {
        &self.plan.cues
    }

    /// Its signals' names.
    pub fn signals(&self) -> &[String] {
        &self.plan.signal_names.list
    }

    /// Its effects' names, from the film and from every shot.
    pub fn effects(&self) -> &[String] {
        &self.plan.effect_names.list
    }

    /// Its titles.
    pub fn titles(&self) -> &[Title] {
        &self.plan.titles
    }

    /// Its subtitles in every language, in order of their starts.
    pub fn subtitles(&self) -> &[Subtitle] {
        &self.plan.subtitles
    }

    /// The languages of its subtitles.
    pub fn languages(&self) -> &[String] {
        &self.plan.languages.list
    }

    /// A signal's value at any time, such as a count of rounds. It allocates; a [`Frame`](crate::Frame) has them all.
    pub fn signal(&self, name: &str, time: Time) -> Option<f64> {
        let signal = self.plan.signal_names.find(name)?;
        Some(
            Signals { plan: &self.plan, time, memo: &mut vec![(0, 0.0); self.plan.signals.len()], stamp: 1 }
                .get(signal),
        )
    }

    /// The kick of a film-wide overlay at any time, before its gain and whether or not it is enabled.
    pub fn recoil(&self, overlay: &str, time: Time) -> Option<Recoil> {
        self.plan.recoil(overlay, time)
    }

    /// Reads a time as a film writes it at top level: `"1.5"`, `"36f"`, a timecode, `"fire.3"` or `"chase.end - 2f"`.
    pub fn time(&self, text: &str) -> Result<Time, crate::InputError> {
        crate::moment::resolve(self, text).map_err(crate::InputError::new)
    }
}
