//! From a document to a film: names become indices, keys become splines, and everything is checked.

use super::Options;
use super::cut::PassageCut;
use super::cycles::check_for_cycles;
use super::params::{fill_film, read_params};
use super::participants::{add_driven_effects, apply_to_roles};
use super::place::{LEVEL, PLACE, read_place};
use super::plan::{Filtered, Plan, ShotPlan};
use super::route::unroll;
use super::schedule::schedule;
use super::sequence::{InnerFilms, Sequence, merge, read_sequences};
use super::shot::{SETUP, SHOT, STAGING, read_shot, read_staging};
use crate::acting::survey::PassageSurvey;
use crate::actors::body::{SHAPE, read_shape};
use crate::actors::character::{CHARACTER, prepare_casting, read_castings};
use crate::actors::material::{MATERIAL, read_materials};
use crate::actors::parts::{DECLARATION, Declaration, declare_actors, read_roles};
use crate::camera::blend::{BLEND_OR_DURATION, read_blend};
use crate::data::{Fit, Measurements};
use crate::dialogue::{DIRECTOR, Languages, Passage, Plot, Route, SCRIPT, SPOKEN_LINE, add_subtitles, read_pacing};
use crate::kit::{Fields, Quantity, Reader};
use crate::motion::overlay::Overlays;
use crate::motion::participant::{Participant, Participants};
use crate::motion::path::{PATH, read_paths};
use crate::motion::position::{KNOT, PASS, read_knot};
use crate::staging::effect::read_effects;
use crate::staging::expect::read_expectations;
use crate::staging::sound::{add_voices, read_sounds};
use crate::staging::subtitle::{LANGUAGE, read_subtitles};
use crate::staging::title::read_titles;
use crate::timing::cue::{CUE, read_cue};
use crate::timing::signal::{SIGNAL, read_signals};
use shotlist_math::Rate;
use shotlist_text::{Document, Errors, Node, Place, form};
use std::cell::OnceCell;
use std::sync::Arc;

form! { FILM "Film" + STAGING, "The top level of a film, or of a file that it includes." {
    "format": Number => "The version of the format: 1. An included file may leave it out.",
    "title": Text => "The film's name.",
    "fps": Any(&[Number, Text]) => "Frames a second. 23.976, 29.97 and 59.94 are the exact NTSC rates, and `\"24000/1001\"` is a ratio. Default 24.",
    "aspect": Any(&[Number, Text]) => "The frame's shape, as `\"16:9\"` (the default) or 2.39.",
    "fit": Choice(&["bars", "height", "width"]) => "On a display of another shape: add bars (the default), keep the height, or keep the width.",
    "include": List(&Text) => "More files of these same tables. Each is loaded once, and their shots come first.",
    "blend_out": BLEND_OR_DURATION => "How the player hands the camera back to the game. Default: a cut.",
    "actors": Named(&Table(&DECLARATION)) => "Everything that has a place in the world.",
    "characters": Named(&Table(&CHARACTER)) => "Bodies that actors can play.",
    "castings": List(&Named(&Text)) => "Other casts for `shotlist check --every` to try. Each gives the characters that play some actors.",
    "script": Any(&[Text, Table(&SCRIPT), List(&Any(&[Text, Table(&SCRIPT)]))]) => "A CSV, TSV, XLSX, Fountain or Yarn file of lines. In a list, later files amend the first one's lines by their ids, as translations do.",
    "lines": List(&Table(&SPOKEN_LINE)) => "Lines of dialogue, after the script's. A film with lines directs itself wherever no shot is written.",
    "live": Flag => "Whether the game feeds it lines as it plays. It then has no script and no shots.",
    "params": Named(&Any(&[Text, Number, Flag])) => "Values that a game may set, with their defaults. `{name}` in any text is replaced by one, and a text that is only that becomes its value.",
    "places": Named(&Table(&PLACE)) => "The places in a game's levels where it plays.",
    "voices": Text => "Where the recordings of lines are, with `{language}`, `{id}`, `{who}` and `{character}` in it. Default `\"vo/{language}/{id}.wav\"`.",
    "language": Text => "The language of plain `text`, and the default. Default: the first one written, or `\"en\"`.",
    "director": Table(&DIRECTOR) => "How the lines are cut.",
    "shots": List(&Table(&SHOT)) => "The shots, in playing order.",
    "cues": Named(&Table(&CUE)) => "Lists of moments.",
    "signals": Named(&SIGNAL) => "Numbers that change over the film and drive other things.",
    "knots": Named(&Table(&KNOT)) => "Places in the frame that shots share.",
    "paths": Named(&Table(&PATH)) => "Curves to travel along.",
    "passes": Named(&Table(&PASS)) => "Moves that can be used again, mirrored or shifted in time.",
    "setups": Named(&Table(&SETUP)) => "Camera set-ups that shots can use by name.",
    "groups": Named(&List(&Text)) => "Lists of actors and other groups.",
    "shapes": Named(&SHAPE) => "Shapes that actors can use by name.",
    "materials": Named(&Table(&MATERIAL)) => "Materials that actors can use by name.",
    "parts": Named(&Named(&Table(&DECLARATION))) => "Trees of parts that actors can be built from.",
    "poses": Named(&Numbers(5)) => "Hand poses: the curl, 0 to 1, of the thumb and each finger.",
    "subtitles": Named(&LANGUAGE) => "Subtitles by language.",
}}

/// Everything besides the text that decides what a film compiles to. A film keeps its own, to compile again by.
#[derive(Clone, Default)]
pub(crate) struct CompileOptions {
    pub chosen: Options,
    pub participants: Arc<[Participant]>,
    /// A shot that is made at run time. It plays in place of the film's shots, on the same set.
    pub only_shot: Option<Node>,
    /// Those of the assets, once preparing has found that they matter.
    pub measurements: Option<Arc<Measurements>>,
    /// The set, as a rehearsal found it. Without one, actions and markers get only rough times.
    pub surveys: Vec<PassageSurvey>,
    /// The director's shots, for as many passages as have been cut.
    pub cuts: Vec<Arc<PassageCut>>,
    /// The script, once it has been read with the measurements.
    pub plot: Option<Arc<Plot>>,
    /// A route through it, and its passages, in place of those that the options choose.
    pub route: Option<(Route, Arc<[Passage]>)>,
    /// The films that its shots play, once they are prepared.
    pub inner: InnerFilms,
}

/// The script, and the route that is being compiled.
pub(super) struct Script {
    pub plot: Arc<Plot>,
    pub route: Route,
    pub passages: Arc<[Passage]>,
    pub sequences: Vec<Sequence>,
}

/// Tables that are made while compiling, and then read as if they had been written.
#[derive(Default)]
pub(super) struct Generated {
    filled: OnceCell<Node>,
    unrolled: OnceCell<Node>,
    pub shots: OnceCell<Vec<Node>>,
}

pub(crate) fn compile(document: &Document, options: &CompileOptions) -> Result<Plan, Errors> {
    let generated = Generated::default();
    let (mut reader, mut plan) = (Reader::new(document, read_cue), Plan::default());
    reader.measurements = options.measurements.clone();
    read_film(&mut reader, options, &generated, &mut plan);
    reader.finish().map(|()| plan)
}

/// The order matters: each step may name what the steps before it have defined.
fn read_film<'d>(
    c: &mut Reader<'d>,
    options: &'d CompileOptions,
    generated: &'d Generated,
    plan: &mut Plan,
) -> Option<()> {
    let film = open_film(c, &options.chosen, generated, plan)?;
    read_header(c, film);
    c.tables.entry::<Participants>().0 = options.participants.clone();
    let (script, film, declarations) = read_script(c, film, options, generated)?;
    c.outline.castings = c.optional(film, "castings", read_castings).unwrap_or_default();
    c.outline.pacing = read_pacing(c, film);
    read_paths(c);
    let (shots, inner_shots) = schedule(c, film, &declarations, options, &script, generated)?;
    plan.plot = Some(script.plot);

    read_signals(c);
    read_materials(c);
    plan.roles = read_roles(c, film, &declarations);
    read_film_staging(c, film, options, plan);
    for (index, &shot) in shots.iter().enumerate() {
        c.within(c.shot_scope(index), |c| read_shot(c, index, shot, plan));
    }
    // An expectation may name a title or an effect of any shot.
    for (index, &shot) in shots.iter().enumerate() {
        c.outline.shots[index].expectations = c.within(c.shot_scope(index), |c| read_expectations(c, shot));
    }
    check_unused(c);
    merge(c, plan, script.sequences, &inner_shots);
    if options.only_shot.is_none() {
        choose_language(c, film, &options.chosen);
    }

    plan.outline = std::mem::take(&mut c.outline);
    (plan.paths, plan.beats) = (c.tables.take(), c.tables.take());
    (plan.spawnings, plan.eye_facings) = (c.tables.take(), c.tables.take());
    plan.finish();
    if !c.has_errors() {
        check_for_cycles(c, plan);
    }
    Some(())
}

/// The film's top-level table, with its parameters filled in and the level of its place added.
fn open_film<'d>(
    c: &mut Reader<'d>,
    chosen: &Options,
    generated: &'d Generated,
    plan: &mut Plan,
) -> Option<Fields<'d>> {
    let (written, level) = (c.open(c.document.root(), &FILM)?, &mut None);
    c.params = read_params(c, written, chosen);
    (plan.anchor, *level) = read_place(c, written, chosen);
    if c.params.0.is_empty() && level.is_none() {
        return Some(written);
    }
    let mut film = written.node.clone();
    fill_film(&c.params, &mut film);
    if let Some(level) = level.take() {
        let actors = film.get("actors").cloned().unwrap_or(Node::table(level.place, Vec::new()));
        film = film.with("actors", actors.with(LEVEL, level));
    }
    c.open(generated.filled.get_or_init(|| film), &FILM)
}

/// Reads the script and follows the route through it. It also gives the film's table for that route, and its actors.
fn read_script<'d>(
    c: &mut Reader<'d>,
    film: Fields<'d>,
    options: &CompileOptions,
    generated: &'d Generated,
) -> Option<(Script, Fields<'d>, Vec<Declaration<'d>>)> {
    let declare = |c: &mut Reader<'d>, film| {
        c.index_definitions(film);
        let declarations = declare_actors(c, film);
        prepare_casting(c, &options.chosen.cast);
        c.outline.actor_names.find(LEVEL).into_iter().for_each(|level| c.outline.actors[level].is_place = true);
        declarations
    };
    let (chosen, mut declarations) = (&options.chosen, None);
    let sequences = read_sequences(c, film, chosen, &options.inner);
    let plot = options.plot.clone().unwrap_or_else(|| {
        declarations = Some(declare(c, film));
        Arc::new(Plot::read(
            c,
            film,
            &Languages { shown: chosen.language.as_deref(), heard: chosen.voice_language.as_deref() },
        ))
    });
    let (route, passages) = options.route.clone().or_else(|| {
        let route = Route::of(&chosen.choices);
        let passages =
            plot.follow(&route).map_err(|(place, message, hint)| c.error::<()>(place, message, hint)).ok()?;
        Some((route, passages.into()))
    })?;
    let (film, declarations) = if plot.has_routes() {
        c.written_actors = film.get("actors");
        let film =
            c.open(generated.unrolled.get_or_init(|| unroll(film.node, &plot, &passages, c.outline.rate)), &FILM)?;
        (film, declare(c, film))
    } else {
        (film, declarations.unwrap_or_else(|| declare(c, film)))
    };
    plot.describe(c);
    Some((Script { plot, route, passages, sequences }, film, declarations))
}

/// Shots have subtitles too, so the film's languages are all known only at the end.
fn choose_language(c: &mut Reader, film: Fields, chosen: &Options) {
    let own = c.optional(film, "language", Reader::text);
    let find = |c: &Reader, name: &str| c.outline.languages.iter().position(|known| known.eq_ignore_ascii_case(name));
    c.outline.language = chosen.language.as_deref().or(own).and_then(|name| find(c, name)).unwrap_or(0);
    for name in [&chosen.language, &chosen.voice_language].into_iter().flatten() {
        if find(c, name).is_none() {
            let known = Some(c.outline.languages.list.join(", ")).filter(|known| !known.is_empty());
            let message = format!(
                "there are no subtitles or lines in `{name}`; the film has {}",
                known.as_deref().unwrap_or("none")
            );
            c.error::<()>(Place::default(), message, "a film's languages are those of its text");
        }
    }
}

fn read_header(c: &mut Reader, film: Fields) {
    c.outline.title = c.optional(film, "title", Reader::string).unwrap_or_default();
    c.outline.rate = c.optional(film, "fps", read_rate).unwrap_or_default();
    c.outline.aspect = c.optional(film, "aspect", read_aspect).unwrap_or(16.0 / 9.0);
    c.outline.fit = c.optional(film, "fit", |c, node| c.choice(node, Fit::NAMED)).unwrap_or_default();
}

fn read_rate(c: &mut Reader, node: &Node) -> Option<Rate> {
    let rate = match node.text() {
        Some(text) => Rate::parse(text),
        None => Rate::from_fps(c.number(node)?),
    };
    rate.or_else(|| c.expected(node, "a frame rate from 0.001 to 10000", "24, 29.97 or \"24000/1001\""))
}

fn read_aspect(c: &mut Reader, node: &Node) -> Option<f64> {
    let ratio = |text: &str| {
        let (width, height) = text.split_once(':').unwrap_or((text, "1"));
        Some(width.trim().parse::<f64>().ok().filter(|&width| width > 0.0)? / height.trim().parse::<f64>().ok()?)
    };
    let aspect = if let Some(text) = node.text() { ratio(text) } else { Some(c.number(node)?) };
    let aspect = aspect.filter(|aspect| (0.01..=100.0).contains(aspect));
    aspect.or_else(|| c.expected(node, "an aspect from 0.01 to 100", "\"16:9\" or 2.39"))
}

/// Reads the definitions that nothing used, so that a slip in one does not wait for its first use.
fn check_unused(c: &mut Reader) {
    type Check = fn(&mut Reader, &Node);
    let checks: [(&str, Check); 9] = [
        ("knots", |c, node| _ = read_knot(c, node)),
        ("passes", |c, node| _ = c.open(node, &PASS)),
        ("setups", |c, node| _ = c.open(node, &SETUP)),
        ("groups", |c, node| _ = c.members(node)),
        ("shapes", |c, node| _ = read_shape(c, node)),
        ("poses", |c, node| _ = c.vector::<5>(node, Quantity::SHARE)),
        ("parts", |c, node| node.entries().iter().for_each(|part| _ = c.open(&part.node, &DECLARATION))),
        ("materials", |_, _| {}),
        ("paths", |_, _| {}),
    ];
    // What this route leaves alone, another may use.
    let mut named = std::collections::HashSet::new();
    if c.written_actors.is_some() {
        c.document
            .root()
            .get("shots")
            .into_iter()
            .for_each(|shots| shots.walk(&mut Vec::new(), &mut |_, node| named.extend(node.text())));
    }
    for (table, check) in checks {
        let used = c.definitions(table).used.clone();
        for (entry, _) in
            c.definitions(table).entries.iter().zip(used).filter(|(entry, used)| !used && !named.contains(&*entry.key))
        {
            c.outline.unused.push((format!("{table}.{}", entry.key), entry.place));
            check(c, &entry.node);
        }
    }
}

/// Reads what spans the film. A shot that is made at run time takes only the set, with no effects, text or sound.
fn read_film_staging(c: &mut Reader, film: Fields, options: &CompileOptions, plan: &mut Plan) {
    let mut wide = ShotPlan::default();
    read_staging(c, film, plan, &mut wide);
    plan.lens = wide.lens.unwrap_or_default();
    plan.lighting = wide.lighting.unwrap_or_default();
    plan.sky = wide.sky.unwrap_or_default();
    plan.visor = wide.visor;
    plan.blend_out = c.optional(film, "blend_out", read_blend);
    plan.overlays = Overlays::read(c, film);
    apply_to_roles(c, &options.participants, &mut plan.roles, &mut plan.overlays);
    plan.overlays.order(c);
    for (id, overlays) in &plan.overlays.by_role {
        plan.roles[id.slot()].overlays = overlays.clone();
    }
    if options.only_shot.is_none() {
        plan.effects = read_effects(c, film);
        read_titles(c, film, &mut plan.titles);
        read_sounds(c, film, &mut plan.sounds);
        read_subtitles(c, film);
        add_voices(&c.outline, &mut plan.sounds);
        add_subtitles(&mut c.outline);
    }
    add_driven_effects(c, &options.participants, &mut plan.effects);
    plan.filters = c.filters;
    plan.filtered = Filtered::among(plan.film_wide_roles(), None);
}
