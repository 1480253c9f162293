//! From a document to a film: names become indices, keys become splines, and everything is checked.

mod graph;
mod names;
mod quantity;
mod read;
mod shot;
mod timeline;

pub(crate) use graph::Channel;
pub(crate) use names::Names;
pub(crate) use quantity::{Quantity, Unit, parse_length};
pub(crate) use read::{Fields, Variant};
pub(crate) use timeline::{CUE, Named, moment_hint, no_such_entry, parse_duration, split_name, split_offset};

use crate::film::Plan;
use crate::participant::Participant;
use crate::role::Who;
use crate::{
    Fit, body, effect, lens, lighting, material, overlay, parts, path, position, role, sky, sound, subtitle, title,
    visor,
};
use shotlist_math::{Rate, Time};
use shotlist_text::form;
use shotlist_text::{Diagnostic, Errors, Place};
use shotlist_text::{Document, Node};

form! { FILM "Film" + STAGING, "The top level of a film, or of a file that it includes." {
    "format": Number => "The version of the format: 1. An included file may leave it out.",
    "title": Text => "The film's name.",
    "fps": Any(&[Number, Text]) => "Frames a second. 23.976, 29.97 and 59.94 are the exact NTSC rates, and `\"24000/1001\"` is a ratio. Default 24.",
    "aspect": Any(&[Number, Text]) => "The frame's shape, as `\"16:9\"` (the default) or 2.39.",
    "fit": Choice(&["bars", "height", "width"]) => "On a display of another shape: add bars (the default), keep the height, or keep the width.",
    "include": List(&Text) => "More files of these same tables. Each is loaded once, and their shots come first.",
    "blend_out": crate::blend::BLEND_OR_DURATION => "How the player hands the camera back to the game. Default: a cut.",
    "actors": Named(&Table(&parts::DECLARATION)) => "Everything that has a place in the world.",
    "shots": List(&Table(&shot::SHOT)) => "The shots, in playing order.",
    "cues": Named(&Table(&CUE)) => "Lists of moments.",
    "signals": Named(&crate::signal::SIGNAL) => "Numbers that change over the film and drive other things.",
    "knots": Named(&Table(&position::KNOT)) => "Places in the frame that shots share.",
    "paths": Named(&Table(&path::PATH)) => "Curves to travel along.",
    "passes": Named(&Table(&position::PASS)) => "Moves that can be used again, mirrored or shifted in time.",
    "setups": Named(&Table(&shot::SETUP)) => "Camera set-ups that shots can use by name.",
    "groups": Named(&List(&Text)) => "Lists of actors and other groups.",
    "shapes": Named(&body::SHAPE) => "Shapes that actors can use by name.",
    "materials": Named(&Table(&material::MATERIAL)) => "Materials that actors can use by name.",
    "parts": Named(&Named(&Table(&parts::DECLARATION))) => "Trees of parts that actors can be built from.",
    "poses": Named(&Numbers(5)) => "Hand poses: the curl, 0 to 1, of the thumb and each finger.",
    "subtitles": Named(&subtitle::LANGUAGE) => "Subtitles by language.",
}}

form! { STAGING "Staging", "Keys of both a film and a shot. A shot replaces the film's, one level deep, for that shot alone." {
    "camera": Table(&role::CAMERA) => "Where the camera is and how it aims.",
    "lens": Table(&lens::LENS) => "The lens.",
    "effects": Named(&effect::EFFECT) => "Effects. Each is 0 wherever nothing sets it.",
    "overlays": Named(&Table(&overlay::OVERLAY)) => "Motion added to the camera or an actor.",
    "light": Table(&lighting::LIGHTING) => "The key and fill lights.",
    "sky": Table(&sky::SKY) => "The background.",
    "visor": Table(&visor::VISOR) => "A helmet's marks and tint.",
    "titles": Named(&Table(&title::TITLE)) => "Text over the picture. A shot's titles are added to the film's.",
    "sounds": Named(&Table(&sound::SOUND)) => "Sounds. A shot's are added to the film's, and play on past its end.",
}}

/// What the text being read belongs to.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// Plain times count from the first, and defaults run to the second.
    pub span: [Time; 2],
    pub shot: Option<usize>,
    /// Of a reused pass.
    pub shift: Time,
    pub mirror: bool,
    /// The actor or camera being described.
    pub who: Option<Who>,
    /// The actor whose part tree this is.
    pub owner: Option<usize>,
    /// Which copy of an array this is, from 0.
    pub copy: usize,
    /// The name of the table entry being read.
    pub name: String,
}

/// Where something was written, and what it depends on.
#[derive(Clone, Default)]
pub(crate) struct Provenance {
    pub place: Option<Place>,
    /// `None` when it spans the film.
    pub shot: Option<usize>,
    pub needs: Vec<Channel>,
    /// The signals that it reads.
    pub reads: Vec<usize>,
    /// Whether it has filters, which must be stepped even in shots that replace it.
    pub remembers: bool,
}

pub(crate) struct Compiler<'d> {
    pub document: &'d Document,
    pub participants: &'d [Participant],
    pub plan: Plan,
    pub scope: Scope,
    pub actors: Names,
    /// The keys that lead to the value being read.
    pub trail: Vec<&'static str>,
    pub needs: Vec<Channel>,
    pub reads: Vec<usize>,
    /// Filters handed out so far: the film's, then the current shot's.
    pub filters: usize,
    pub bodies: body::Interned,
    pub materials: Vec<Option<material::Material>>,
    pub title_names: Names,
    shelves: Vec<names::Shelf<'d>>,
    timeline: timeline::Timeline,
    /// The length of the film as written.
    length: Time,
    errors: Vec<Diagnostic>,
    complaints: usize,
    items: usize,
}

/// Compiles a film; with `only`, a film of that one shot on the same set.
pub(crate) fn compile(document: &Document, participants: &[Participant], only: Option<&Node>) -> Result<Plan, Errors> {
    let mut compiler = Compiler {
        document,
        participants,
        plan: Plan::default(),
        scope: Scope::default(),
        actors: Names::default(),
        trail: Vec::new(),
        needs: Vec::new(),
        reads: Vec::new(),
        filters: 0,
        bodies: body::Interned::default(),
        materials: Vec::new(),
        title_names: Names::default(),
        shelves: Vec::new(),
        timeline: timeline::Timeline::default(),
        length: Time::ZERO,
        errors: Vec::new(),
        complaints: 0,
        items: 0,
    };
    compiler.film(only);
    Errors::check(compiler.errors).map(|()| compiler.plan)
}

impl<'d> Compiler<'d> {
    fn film(&mut self, only: Option<&'d Node>) -> Option<()> {
        let film = self.open(self.document.root(), &FILM)?;
        self.header(film);
        self.stock_shelves(film);
        let mut shots = self.open_shots(film)?;
        let mut spans = self.lay_out(&shots);
        self.length = spans.last()?[1];
        if let Some(node) = only {
            shots = vec![self.open(node, &shot::SHOT)?];
            spans = vec![[Time::ZERO, self.shot_length(shots[0])]];
        }
        self.scope = self.film_scope();

        let declarations = self.declare_actors(film);
        self.describe_shots(&shots, &spans);
        self.compile_cues(only.is_none());
        self.compile_signals();
        self.compile_paths();
        self.compile_materials();
        self.cast(film, &declarations);
        self.stage_film(film, only.is_none());
        for (index, &shot) in shots.iter().enumerate() {
            self.stage_shot(index, shot);
        }
        for (index, &shot) in shots.iter().enumerate() {
            self.plan.shots[index].expectations = self.within(self.shot_scope(index), |c| c.expectations(shot));
        }
        self.check_unused();
        self.plan.actor_names = std::mem::take(&mut self.actors);
        self.plan.finish();
        if self.errors.is_empty() {
            self.check_for_cycles();
        }
        Some(())
    }

    fn header(&mut self, film: Fields) {
        self.plan.title = self.optional(film, "title", Self::string).unwrap_or_default();
        self.plan.rate = self.optional(film, "fps", Self::rate).unwrap_or_default();
        self.plan.aspect = self.optional(film, "aspect", Self::aspect).unwrap_or(16.0 / 9.0);
        self.plan.fit = self.optional(film, "fit", |c, node| c.choice(node, Fit::NAMED)).unwrap_or_default();
    }

    fn rate(&mut self, node: &Node) -> Option<Rate> {
        let rate = match node.text() {
            Some(text) => Rate::parse(text),
            None => Rate::from_fps(self.number(node)?),
        };
        rate.or_else(|| self.expected(node, "a frame rate from 0.001 to 10000", "24, 29.97 or \"24000/1001\""))
    }

    fn aspect(&mut self, node: &Node) -> Option<f64> {
        let ratio = |text: &str| {
            let (width, height) = text.split_once(':').unwrap_or((text, "1"));
            Some(width.trim().parse::<f64>().ok().filter(|&width| width > 0.0)? / height.trim().parse::<f64>().ok()?)
        };
        let aspect = if let Some(text) = node.text() { ratio(text) } else { Some(self.number(node)?) };
        let aspect = aspect.filter(|aspect| (0.01..=100.0).contains(aspect));
        aspect.or_else(|| self.expected(node, "an aspect from 0.01 to 100", "\"16:9\" or 2.39"))
    }

    /// Reads the definitions that nothing used, so that a slip in one does not wait for its first use.
    fn check_unused(&mut self) {
        type Check = fn(&mut Compiler, &Node);
        let checks: [(&str, Check); 9] = [
            ("knots", |c, node| _ = c.knot(node)),
            ("passes", |c, node| _ = c.open(node, &position::PASS)),
            ("setups", |c, node| _ = c.open(node, &shot::SETUP)),
            ("groups", |c, node| _ = c.troupe(node)),
            ("shapes", |c, node| _ = c.generated_shape(node)),
            ("poses", |c, node| _ = c.vector::<5>(node, Quantity::SHARE)),
            ("parts", |c, node| node.entries().iter().for_each(|part| _ = c.open(&part.node, &parts::DECLARATION))),
            ("materials", |_, _| {}),
            ("paths", |_, _| {}),
        ];
        for (table, check) in checks {
            let used = self.shelf(table).used.clone();
            for (entry, _) in self.shelf(table).entries.iter().zip(used).filter(|(_, used)| !used) {
                self.plan.unused.push((format!("{table}.{}", entry.key), entry.place));
                check(self, &entry.node);
            }
        }
    }

    pub fn film_scope(&self) -> Scope {
        Scope { span: [Time::ZERO, self.length], ..Scope::default() }
    }

    pub fn within<T>(&mut self, scope: Scope, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let value = read(self);
        self.scope = outer;
        value
    }

    /// Reads the entry `name` of a table of things by name.
    pub fn under<T>(&mut self, table: &'static str, name: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.trail.push(table);
        let value = self.within(Scope { name: name.to_owned(), ..self.scope.clone() }, read);
        self.trail.pop();
        value
    }

    /// Reads something, and notes what it turns out to depend on.
    pub fn traced<T>(&mut self, place: Place, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<(T, Provenance)> {
        self.needs.clear();
        self.reads.clear();
        let filters = self.filters;
        let value = read(self)?;
        let (needs, reads) = (std::mem::take(&mut self.needs), std::mem::take(&mut self.reads));
        Some((
            value,
            Provenance { place: Some(place), shot: self.scope.shot, needs, reads, remembers: self.filters > filters },
        ))
    }

    /// The actor or camera being described.
    pub fn who(&self) -> Who {
        self.scope.who.unwrap_or(Who::CAMERA)
    }

    /// An actor whose position is needed.
    pub fn located(&mut self, node: &Node) -> Option<Who> {
        self.actor(node).inspect(|&who| self.needs.push(Channel::Position(who)))
    }

    /// An actor whose final pose is needed.
    pub fn posed(&mut self, node: &Node) -> Option<Who> {
        self.actor(node).inspect(|&who| self.needs.push(Channel::Pose(who)))
    }

    /// Notes that an actor's size is needed, which only preparing can confirm.
    pub fn needs_size(&mut self, who: Who, place: Place) {
        self.plan.measured.push((who, self.scope.shot, place));
    }
}
