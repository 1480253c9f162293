//! The facts about a film that all features share. Reading fills them in, and sampling looks them up.

use super::Speeds;
use super::{CueList, Holds, Names, ShotIndex, Signal};
use crate::data::{
    ActionInfo, Actor, Body, Character, Counter, Cue, Finish, Fit, Forearm, KeyedTrack, Line, Pacing, RoleId, Shape,
    Shot, SignalInfo, Subtitle, Title, Warning,
};
use crate::data::{Choice, Event, PassageSpan};
use shotlist_math::{Rate, Time};
use shotlist_pose::Bone;
use shotlist_text::{Diagnostic, Place};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Outline {
    pub title: String,
    pub rate: Rate,
    pub aspect: f64,
    pub fit: Fit,

    pub shots: Vec<Shot>,
    pub shot_index: ShotIndex,
    pub holds: Holds,
    pub speeds: Speeds,

    pub actors: Vec<Actor>,
    pub actor_names: Names,
    pub bodies: Vec<Body>,
    /// The bodies that are characters, by their indices.
    pub characters: BTreeMap<usize, Arc<Character>>,
    /// The actors that play one all through the film.
    pub character_actors: BTreeSet<RoleId>,
    /// They are in order of their starts.
    pub actions: Vec<ActionInfo>,
    /// They are in the order that they are said.
    pub lines: Vec<Line>,
    /// Every file that might be the recording of a line.
    pub voices: Vec<PathBuf>,
    pub pacing: Pacing,
    /// The choices on its route.
    pub choices: Vec<Choice>,
    /// The stretches of that route from each choice to the next. A film with none has at most one.
    pub passages: Vec<PassageSpan>,
    /// Whether its length depends on a player: it has choices, or its lines are live.
    pub is_interactive: bool,
    /// For each shot of such a film that the director made, its index in its passage's cut.
    pub cut_shots: Vec<Option<usize>>,
    /// For each shot of a film with lines, its index among those that are written, if it is one of them.
    pub written_shots: Vec<Option<usize>>,
    /// The shots that only stand in for what the director has yet to cut.
    pub open_shots: Vec<usize>,
    /// Other casts that the film is to be checked with: actors, and the characters that play them.
    pub castings: Vec<Vec<(String, String)>>,
    pub finishes: Vec<Finish>,
    /// In a film with characters, the standard names come first, so a `StandardClip` is its own index.
    pub clip_names: Names,

    pub cues: Vec<Cue>,
    pub cue_lists: Vec<CueList>,
    /// The same, with their times on the action's clock.
    pub action_cue_lists: Vec<CueList>,
    /// Events that are listed elsewhere: a Yarn script's commands, and the cues and markers of films that are its shots.
    pub commands: Vec<Event>,
    pub signals: Vec<Signal>,
    pub signal_names: Names,

    pub effect_names: Names,
    pub titles: Vec<Title>,
    pub title_names: Names,
    pub subtitles: Vec<Subtitle>,
    pub languages: Names,
    /// The index of the one that was chosen.
    pub language: usize,
    /// The font of each language that names one, by its index.
    pub subtitle_fonts: BTreeMap<usize, PathBuf>,

    // Only the measurements of the assets can confirm these.
    pub needed_sizes: Vec<Mention>,
    pub needed_bones: Vec<(Mention, String)>,
    /// The standard bones that an actor turns, and so must have nodes for.
    pub needed_joints: Vec<(Mention, Bone)>,
    /// The clips that actions play, as indices of names.
    pub needed_clips: Vec<(Mention, usize)>,
    /// Each entry of a model's `hide`, with the index of its body.
    pub needed_nodes: Vec<(usize, String, Place)>,
    /// The models that leave `forward` to their format, as indices of bodies.
    pub default_forwards: BTreeSet<usize>,

    /// Whether any of its times depend on its bodies and its set, which preparing must then survey.
    pub needs_rehearsal: bool,
    /// The markers that something is timed from, and that no walk passes, with the times that they were taken to have.
    pub travelled_markers: Vec<(String, Option<Time>, Place)>,
    /// Faults that depend on such times. They count only if they are still there once the times are settled.
    pub deferred_errors: Vec<Diagnostic>,

    /// What is amiss but does not stop the film, each with its message and its hint.
    pub warnings: Vec<(Warning, String, String)>,

    // These are kept for tools, and sampling never reads them.
    pub tracks: Vec<KeyedTrack>,
    pub signal_info: Vec<SignalInfo>,
    pub unused: Vec<(String, Place)>,
    pub counters: Vec<Counter>,
    pub forearms: Vec<Forearm>,
}

/// A place where the film names an actor.
#[derive(Clone, Copy)]
pub(crate) struct Mention {
    pub id: RoleId,
    /// It is `None` at top level.
    pub shot: Option<usize>,
    pub place: Place,
}

impl Outline {
    pub fn length(&self) -> Time {
        self.shots.last().map_or(Time::ZERO, |shot| shot.end)
    }

    #[inline]
    pub fn shot_at(&self, time: Time) -> usize {
        self.shot_index.shot_at(time)
    }

    /// The index of the passage that a time is in.
    pub fn passage_at(&self, time: Time) -> usize {
        self.passages.partition_point(|passage| passage.start <= time).saturating_sub(1)
    }

    /// The first instant that anything timed from a moment may have. Nothing may reach back to before the choice that
    /// led there, since that has been shown already.
    pub fn earliest_for(&self, moment: Time) -> Option<Time> {
        Some(self.passage_at(moment)).filter(|&passage| passage > 0).map(|passage| self.passages[passage].earliest)
    }

    /// A fade that ends with the film, shortened for the same reason. A film that is still waiting has no end yet.
    pub fn fade_before(&self, end: Time, fade: Time) -> Time {
        match self.passages.last().filter(|_| self.is_interactive && end >= self.length()) {
            Some(last) if last.wait.is_some() => Time::ZERO,
            Some(last) => fade.min(end - last.start),
            None => fade,
        }
    }

    /// If a shot holds an actor, that actor's index among those that it holds.
    #[inline]
    pub fn hold(&self, shot: usize, id: RoleId) -> Option<usize> {
        self.shots[shot].held.binary_search(&id.index()?).ok()
    }

    #[inline]
    pub fn is_model(&self, body: Option<usize>) -> bool {
        body.is_some_and(|body| matches!(self.bodies[body].shape, Shape::Model { .. }))
    }
}
