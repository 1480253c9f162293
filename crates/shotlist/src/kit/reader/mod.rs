//! Reading a film's tables: values with units, names, times and tracks, with an error at its place for each slip.
//!
//! A function that reads returns `None` only after it has reported why, so its caller can carry on and find more.

mod definitions;
mod fields;
mod keys;
mod moment;
mod needs;
mod order;
mod quantity;

pub use quantity::parse_length;
pub(crate) use {definitions::*, fields::*, keys::*, moment::*, needs::*, quantity::*};

use super::{Clock, Filter, Outline, Tables};
use crate::data::{IndexedModel, Measurements, Params, RoleId, Warning, WarningKind};
use shotlist_math::Time;
use shotlist_text::{Diagnostic, Document, Errors, Node, Place};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// What the text being read belongs to.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// The start and end of its shot, or of the film. Plain times count from the start, and defaults run to the end.
    pub span: [Time; 2],
    /// It is `None` at top level.
    pub shot: Option<usize>,
    /// The actor or camera being described.
    pub role: Option<RoleId>,
    /// Whether this is that role's motion or clips, which stop while it is held.
    pub stops_when_held: bool,
    /// Whether it keeps to the time on screen whatever the speed of the action, as titles and cues do.
    pub is_on_screen: bool,
    /// The actor whose part tree this is.
    pub owner: Option<usize>,
    /// Which copy of an array this is, from 0.
    pub copy: usize,
    /// A reused pass is flown this much later than it is written.
    pub shift: Time,
    /// Whether a reused pass is flown with left and right swapped.
    pub mirror: bool,
    /// The name of the table entry being read.
    pub name: String,
}

pub(crate) struct Reader<'d> {
    pub document: &'d Document,
    /// They are there only when preparing compiles a film again, because they change what it says.
    pub measurements: Option<Arc<Measurements>>,
    /// The character that is to play an actor in place of the one written, by their names.
    pub cast: BTreeMap<String, String>,
    /// The values of the film's parameters.
    pub params: Params,
    /// How long each shot that plays another film is, by its place.
    pub sequence_lengths: BTreeMap<Place, Time>,
    /// The table of actors as it is written, while a route has dropped or repeated parts of what is being read.
    pub written_actors: Option<&'d Node>,
    pub outline: Outline,
    pub tables: Tables,
    pub scope: Scope,
    /// The keys that lead to the value being read.
    pub trail: Vec<&'static str>,
    /// The channels and signals that the thing being read depends on, so far.
    pub needs: Vec<Channel>,
    pub reads: Vec<usize>,
    /// How many filters are in use. The film's are numbered first, and each shot numbers its own after those.
    pub filters: usize,
    pub moments: Moments,
    /// The length of the film as written, even if only one shot is being compiled.
    pub length: Time,
    definitions: Vec<Definitions<'d>>,
    errors: Vec<Diagnostic>,
    /// It counts repeats too, which `errors` leaves out.
    error_count: usize,
    items: usize,
}

impl<'d> Reader<'d> {
    pub fn new(document: &'d Document, read_cue: CueReader) -> Self {
        Self {
            document,
            measurements: None,
            cast: BTreeMap::new(),
            params: Params::default(),
            sequence_lengths: BTreeMap::new(),
            written_actors: None,
            outline: Outline::default(),
            tables: Tables::default(),
            scope: Scope::default(),
            trail: Vec::new(),
            needs: Vec::new(),
            reads: Vec::new(),
            filters: 0,
            moments: Moments::new(read_cue),
            length: Time::ZERO,
            definitions: Vec::new(),
            errors: Vec::new(),
            error_count: 0,
            items: 0,
        }
    }

    /// A model, if it has been measured.
    pub fn measured(&self, file: &Path) -> Option<Arc<IndexedModel>> {
        self.measurements.as_ref()?.model(file).ok()?
    }

    /// Notes something that preparing is to warn of.
    pub fn warn(&mut self, kind: WarningKind, (time, place): (Time, Place), message: String, hint: impl Into<String>) {
        self.outline.warnings.push((Warning { kind, time, place }, message, hint.into()));
    }

    /// Reports the errors of a film that this one uses.
    pub fn pass_on(&mut self, errors: &Errors) {
        for error in errors.list() {
            if !self.has_enough_errors() && !self.errors.contains(error) {
                self.errors.push(error.clone());
            }
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// `Ok` if nothing has been reported.
    pub fn finish(self) -> Result<(), Errors> {
        Errors::check(self.errors)
    }

    pub fn film_scope(&self) -> Scope {
        Scope { span: [Time::ZERO, self.length], ..Scope::default() }
    }

    pub fn shot_scope(&self, index: usize) -> Scope {
        let shot = &self.outline.shots[index];
        // A shot that holds through a wait does not take its pace from how long the player was.
        let wait = self.outline.passages.get(self.outline.passage_at(shot.start)).and_then(|passage| passage.wait);
        let end = wait.filter(|&wait| shot.start < wait).map_or(shot.end, |wait| shot.end.min(wait));
        Scope { span: [shot.start, end], shot: Some(index), ..Scope::default() }
    }

    pub fn within<T>(&mut self, scope: Scope, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let value = read(self);
        self.scope = outer;
        value
    }

    /// Reads the entry `name` of a table of things by name.
    pub fn in_entry<T>(&mut self, table: &'static str, name: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.trail.push(table);
        let value = self.within(Scope { name: name.to_owned(), ..self.scope.clone() }, read);
        self.trail.pop();
        value
    }

    /// Reads the current role's motion or clips. Every track in them then stops while that role is held.
    pub fn in_motion<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.stops_when_held, true);
        let value = read(self);
        self.scope.stops_when_held = outer;
        value
    }

    /// The actor or camera being described.
    pub fn role(&self) -> RoleId {
        self.scope.role.unwrap_or(RoleId::CAMERA)
    }

    /// Reads something that keeps to the time on screen.
    pub fn on_screen<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.is_on_screen, true);
        let value = read(self);
        self.scope.is_on_screen = outer;
        value
    }

    /// Whether the times in the text being read are the action's, and differ from those on screen.
    pub fn follows_speed(&self) -> bool {
        self.outline.speeds.is_used
            && !self.scope.is_on_screen
            && (self.scope.shot.is_none() || self.role() != RoleId::CAMERA)
    }

    /// A time on screen, as the text being read counts it.
    pub fn own_time(&self, time: Time) -> Time {
        if self.follows_speed() { self.outline.speeds.take_up(time) } else { time }
    }

    /// The scope's span, as the text being read counts it.
    pub fn span(&self) -> [Time; 2] {
        self.scope.span.map(|time| if self.follows_speed() { self.outline.speeds.action(time) } else { time })
    }

    /// The clock that the text being read goes by.
    pub fn clock(&self) -> Clock {
        match (self.scope.shot, self.scope.role.filter(|_| self.scope.stops_when_held)) {
            (Some(shot), Some(id)) if self.outline.hold(shot, id).is_some() => Clock::Stopped(self.span()[0]),
            (None, Some(id)) if self.outline.holds.is_ever_held(id) => Clock::ActionLessHolds(id),
            _ if self.follows_speed() => Clock::Action,
            _ => Clock::Screen,
        }
    }

    /// A new filter, for something that depends on the past.
    pub fn filter(&mut self) -> Filter {
        self.filters += 1;
        Filter(self.filters - 1)
    }

    /// A filter and its duration, if the key gives more than zero.
    pub fn filter_for(&mut self, fields: Fields, key: &'static str) -> Option<(Filter, f64)> {
        let seconds = self.scalar_or(fields, key, Quantity::SECONDS, 0.0);
        (seconds > 0.0).then(|| (self.filter(), seconds.max(1e-9)))
    }
}
