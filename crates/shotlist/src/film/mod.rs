//! Assembles every feature into a film that has been checked and can no longer fail.

mod compile;
mod cut;
mod cycles;
mod moment;
mod options;
mod params;
mod participants;
pub(crate) mod place;
mod plan;
pub(crate) mod route;
mod schedule;
mod schema;
mod sequence;
mod shot;

pub(crate) use cut::{DirectedShot, PassageCut};
pub use options::Options;
pub(crate) use plan::{Filtered, Plan, ShotPlan};
pub use schema::{json_schema, reference};
pub(crate) use sequence::{Inner, InnerFilms, InnerShot, Sequence};

use crate::acting::survey::PassageSurvey;
use crate::camera::blend::BlendPlan;
use crate::data::Choice;
use crate::data::Event;
use crate::data::{
    Actor, Blend, Body, Cue, Finish, Fit, Line, Measurements, Recoil, RoleId, Shape, Shot, Subtitle, Title,
};
use crate::dialogue::{Passage, Plot, Route};
use crate::kit::{Now, Timed};
use crate::motion::participant::Participant;
use compile::CompileOptions;
use shotlist_math::{Rate, Time};
use shotlist_text::{Disk, Document, Errors, InputError};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A compiled film. Clones are cheap, and share everything.
///
/// Lines and actions take as long as their voices and bodies need, which only [preparing](Self::prepare) finds out. So if a
/// film has lines, or is timed from actions or markers,
/// read its length, shots and cues from [`Stage::film`](crate::Stage::film): until then they are rough.
///
/// A film with choices is one route through its script, and its lists hold only what happens on that route.
#[derive(Clone)]
pub struct Film {
    pub(crate) plan: Arc<Plan>,
    document: Document,
    options: Arc<CompileOptions>,
    /// Its events, once it has been prepared. They give its markers their times.
    pub(crate) events: Arc<[Event]>,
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
        Self::compile_as(
            document.clone(),
            CompileOptions { participants: participants.into(), ..CompileOptions::default() },
        )
    }

    /// The same as compiling and then calling [`with_options`](Self::with_options), in one step.
    #[doc(hidden)]
    pub fn compile_for(document: &Document, options: &Options) -> Result<Self, Errors> {
        Self::compile_as(document.clone(), CompileOptions { chosen: options.clone(), ..CompileOptions::default() })
    }

    fn compile_as(document: Document, mut options: CompileOptions) -> Result<Self, Errors> {
        let plan = Arc::new(compile::compile(&document, &options)?);
        options.plot = plan.plot.clone().filter(|_| options.measurements.is_some());
        Ok(Self { plan, document, options: Arc::new(options), events: Arc::default() })
    }

    /// Loads and compiles a film from the disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Errors> {
        Self::compile(&Document::load(path, &Disk)?)
    }

    /// Compiles a film that is all in one text.
    pub fn parse(text: &str) -> Result<Self, Errors> {
        Self::compile(&Document::parse("film.toml", text)?)
    }

    /// The same text with other options, in place of any that this film has. It must be prepared anew.
    pub fn with_options(&self, options: &Options) -> Result<Self, Errors> {
        let (participants, only_shot) = (self.options.participants.clone(), self.options.only_shot.clone());
        Self::compile_as(
            self.document.clone(),
            CompileOptions { chosen: options.clone(), participants, only_shot, ..CompileOptions::default() },
        )
    }

    /// Another film of the same text, compiled with one change to what decides it.
    fn changed(&self, change: impl FnOnce(&mut CompileOptions)) -> Result<Self, Errors> {
        let mut options = CompileOptions::clone(&self.options);
        change(&mut options);
        Self::compile_as(self.document.clone(), options)
    }

    /// The options that it was given.
    pub fn options(&self) -> &Options {
        &self.options.chosen
    }

    /// A film of one new shot, given as TOML, on this film's set.
    pub(crate) fn with_only(&self, shot: String) -> Result<Self, Errors> {
        let (document, node) = self.document.with_extra_file("<shot>", shot)?;
        Self::compile_as(document, CompileOptions { only_shot: Some(node), ..CompileOptions::clone(&self.options) })
    }

    /// The film as its assets make it. It is compiled again only if they change what it says.
    pub(crate) fn measured(&self, measurements: &Arc<Measurements>, inner: InnerFilms) -> Result<Self, Errors> {
        let faces_back = |&body: &usize| match &self.bodies()[body].shape {
            Shape::Model { file } => measurements.model(file).iter().flatten().any(|model| model.faces_back()),
            _ => false,
        };
        if self.options.measurements.is_none()
            && !self.plot().has_lines()
            && inner.is_empty()
            && !self.plan.outline.default_forwards.iter().any(faces_back)
        {
            return Ok(self.clone());
        }
        self.changed(|options| {
            (options.surveys, options.cuts, options.plot, options.route) = Default::default();
            (options.measurements, options.inner) = (Some(measurements.clone()), inner);
        })
    }

    /// The film with its actions planned on a set.
    pub(crate) fn surveyed(&self, measurements: &Arc<Measurements>, survey: PassageSurvey) -> Result<Self, Errors> {
        self.changed(|options| (options.measurements, options.surveys) = (Some(measurements.clone()), vec![survey]))
    }

    /// The film with the director's shots in it.
    pub(crate) fn with_cut(&self, cut: PassageCut) -> Result<Self, Errors> {
        self.changed(|options| options.cuts = vec![Arc::new(cut)])
    }

    /// The film along a route, with the surveys and the cuts of as many of its passages as have them.
    pub(crate) fn along(
        &self,
        route: (Route, Arc<[Passage]>),
        surveys: Vec<PassageSurvey>,
        cuts: Vec<Arc<PassageCut>>,
    ) -> Result<Self, Errors> {
        self.changed(|options| (options.route, options.surveys, options.cuts) = (Some(route), surveys, cuts))
    }

    /// The same film, noting that its stage has been moved to another anchor.
    pub(crate) fn noting_anchor(&self, anchor: Option<[f64; 4]>) -> Self {
        let mut film = self.clone();
        if film.options.chosen.anchor != anchor {
            Arc::make_mut(&mut film.options).chosen.anchor = anchor;
        }
        film
    }

    pub(crate) fn plot(&self) -> &Plot {
        self.plan.plot.as_ref().expect("a film that has compiled has a plot")
    }

    /// What has been decided of its route, by its options or by a player.
    pub(crate) fn route(&self) -> Route {
        self.options.route.as_ref().map_or_else(|| Route::of(&self.options.chosen.choices), |route| route.0.clone())
    }

    /// The keys of each of the director's shots, with their values as TOML. A passage that is played again counts once.
    #[doc(hidden)]
    pub fn directed_shots(&self) -> impl Iterator<Item = &[(&'static str, String)]> {
        let (outline, mut said) = (&self.plan.outline, std::collections::HashSet::new());
        let is_new = move |&(passage, _): &(usize, _)| {
            let own = outline.lines.iter().filter(|line| outline.passage_at(line.start) == passage);
            own.filter(|line| !said.insert(&line.id)).count() == 0 || passage == 0
        };
        self.options.cuts.iter().enumerate().filter(is_new).flat_map(|(_, cut)| &cut.shots).map(|shot| &shot.keys[..])
    }

    /// The keys, as TOML, that would pin a shot where it is. It is `None` unless the shot is the director's.
    #[doc(hidden)]
    pub fn directed_shot(&self, shot: usize) -> Option<Vec<(&'static str, String)>> {
        let (outline, own) = (&self.plan.outline, (*self.plan.outline.cut_shots.get(shot)?)?);
        let cut = &self.options.cuts.get(outline.passage_at(outline.shots[shot].start))?.shots;
        let mut keys = cut.get(own)?.keys.clone();
        if keys.iter().all(|key| key.0 != "from") {
            let (_, until) = cut[own.checked_sub(1)?].keys.iter().find(|key| key.0 == "until")?;
            keys.insert(1, ("from", until.clone()));
        }
        Some(keys)
    }

    /// Every line of every route, from time zero: as it is said, or as it is written, with a row for each option.
    #[doc(hidden)]
    pub fn script(&self, as_written: bool) -> Vec<Line> {
        self.plot().all_lines(as_written)
    }

    /// The names of the places that it lists.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        self.document.root().section("places").iter().map(|place| place.key.as_str())
    }

    /// The choices on its route, in order.
    pub fn choices(&self) -> &[Choice] {
        &self.plan.outline.choices
    }

    /// The choice whose options are on offer at a time.
    pub fn choice_at(&self, time: Time) -> Option<&Choice> {
        let begun = &self.choices()[..self.choices().partition_point(|choice| choice.start <= time)];
        begun.last().filter(|choice| choice.made.is_none_or(|made| time < made.1))
    }

    /// The other casts that it lists: actors, and the characters that play them.
    #[doc(hidden)]
    pub fn castings(&self) -> &[Vec<(String, String)>] {
        &self.plan.outline.castings
    }

    /// The text that it was compiled from.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Its title, which may be empty.
    pub fn title(&self) -> &str {
        &self.plan.outline.title
    }

    /// Its frame rate.
    pub fn rate(&self) -> Rate {
        self.plan.outline.rate
    }

    /// Its frame's width over its height.
    pub fn aspect(&self) -> f64 {
        self.plan.outline.aspect
    }

    /// How it meets a display of another shape.
    pub fn fit(&self) -> Fit {
        self.plan.outline.fit
    }

    /// When its last shot ends.
    pub fn length(&self) -> Time {
        self.plan.outline.length()
    }

    /// How many frames start before its end.
    pub fn frame_count(&self) -> i64 {
        self.rate().frames_before(self.length())
    }

    /// Its shots, in playing order. There is at least one.
    pub fn shots(&self) -> &[Shot] {
        &self.plan.outline.shots
    }

    /// The index of the shot with this name.
    pub fn shot(&self, name: &str) -> Option<usize> {
        self.shots().iter().position(|shot| shot.name == name)
    }

    /// The index of the shot that shows at a time.
    #[inline]
    pub fn shot_at(&self, time: Time) -> usize {
        self.plan.outline.shot_at(time)
    }

    /// Its actors, in the order written, each followed by its parts.
    pub fn actors(&self) -> &[Actor] {
        &self.plan.outline.actors
    }

    /// The index of the actor with this name.
    pub fn actor(&self, name: &str) -> Option<usize> {
        self.plan.outline.actor_names.find(name)
    }

    /// The distinct things to draw.
    pub fn bodies(&self) -> &[Body] {
        &self.plan.outline.bodies
    }

    /// Its materials' patterns and atmospheres.
    pub fn finishes(&self) -> &[Finish] {
        &self.plan.outline.finishes
    }

    /// The names of the animation clips that it plays.
    pub fn clips(&self) -> &[String] {
        &self.plan.outline.clip_names.list
    }

    /// Its cues.
    pub fn cues(&self) -> &[Cue] {
        &self.plan.outline.cues
    }

    /// Its signals' names.
    pub fn signals(&self) -> &[String] {
        &self.plan.outline.signal_names.list
    }

    /// Its effects' names, from the film and from every shot.
    pub fn effects(&self) -> &[String] {
        &self.plan.outline.effect_names.list
    }

    /// Its titles.
    pub fn titles(&self) -> &[Title] {
        &self.plan.outline.titles
    }

    /// Its subtitles in every language, in order of their starts.
    pub fn subtitles(&self) -> &[Subtitle] {
        &self.plan.outline.subtitles
    }

    /// Its lines of dialogue, in order of their starts.
    pub fn lines(&self) -> &[Line] {
        &self.plan.outline.lines
    }

    /// The language that it plays in, as an index into [`languages`](Self::languages), if it has any.
    pub fn language(&self) -> Option<usize> {
        Some(self.plan.outline.language).filter(|_| !self.languages().is_empty())
    }

    /// The languages of its lines and subtitles.
    pub fn languages(&self) -> &[String] {
        &self.plan.outline.languages.list
    }

    /// The font file of one of its languages; `None` for the built-in font.
    pub fn subtitle_font(&self, language: usize) -> Option<&Path> {
        self.plan.outline.subtitle_fonts.get(&language).map(AsRef::as_ref)
    }

    /// A signal's value at any time, such as a count of rounds. It allocates; a [`Frame`](crate::Frame) has them all.
    pub fn signal(&self, name: &str, time: Time) -> Option<f64> {
        let signal = self.plan.outline.signal_names.find(name)?;
        Some(Now::with(&self.plan.outline, time, |now| now.signal(signal)))
    }

    /// The kick of a film-wide overlay at any time, before its gain and whether or not it is enabled.
    pub fn recoil(&self, overlay: &str, time: Time) -> Option<Recoil> {
        self.plan.overlays.recoil(overlay, &self.plan.outline, time)
    }

    /// Reads a time as a film writes it at top level: `"1.5"`, `"36f"`, a timecode, `"fire.3"` or `"chase.end - 2f"`.
    /// A stage's film also knows when its markers are passed.
    pub fn time(&self, text: &str) -> Result<Time, InputError> {
        moment::resolve(self, text).map_err(InputError::new)
    }

    /// Whether any Rust code takes part in it.
    #[doc(hidden)]
    pub fn has_participants(&self) -> bool {
        !self.options.participants.is_empty()
    }

    /// One of this film's blends, as a game would give it.
    pub(crate) fn blend_of(&self, plan: BlendPlan) -> Blend {
        let around = plan.around.and_then(RoleId::index).map(|actor| self.actors()[actor].name.clone());
        Blend { length: plan.length, ease: plan.ease, around }
    }

    /// A game's blend, with its actor found in this film.
    pub(crate) fn plan_of(&self, blend: &Blend) -> BlendPlan {
        // What rides the camera cannot be swung around, and asking where it is would be a cycle.
        let around = blend.around.as_ref().and_then(|name| self.actor(name)).map(RoleId::actor);
        BlendPlan {
            length: blend.length,
            ease: blend.ease,
            around: around.filter(|&id| !self.plan.waits_on_camera(id)),
        }
    }
}
