//! The facts about a film that all features share. Reading fills them in, and sampling looks them up.

use super::{CueList, Holds, Names, ShotIndex, Signal};
use crate::data::{
    Actor, Body, Counter, Cue, Finish, Fit, Forearm, KeyedTrack, RoleId, Shape, Shot, SignalInfo, Subtitle, Title,
};
use shotlist_math::{Rate, Time};
use shotlist_text::Place;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Default)]
pub(crate) struct Outline {
    pub title: String,
    pub rate: Rate,
    pub aspect: f64,
    pub fit: Fit,

    pub shots: Vec<Shot>,
    pub shot_index: ShotIndex,
    pub holds: Holds,

    pub actors: Vec<Actor>,
    pub actor_names: Names,
    pub bodies: Vec<Body>,
    pub finishes: Vec<Finish>,
    pub clip_names: Names,

    pub cues: Vec<Cue>,
    pub cue_lists: Vec<CueList>,
    pub signals: Vec<Signal>,
    pub signal_names: Names,

    pub effect_names: Names,
    pub titles: Vec<Title>,
    pub title_names: Names,
    pub subtitles: Vec<Subtitle>,
    pub languages: Names,
    /// The font of each language that names one, by its index.
    pub subtitle_fonts: BTreeMap<usize, PathBuf>,

    // Only the measurements of the assets can confirm these.
    pub needed_sizes: Vec<Mention>,
    pub needed_bones: Vec<(Mention, String)>,
    /// Each entry of a model's `hide`, with the index of its body.
    pub needed_nodes: Vec<(usize, String, Place)>,
    /// The models that leave `forward` to their format, as indices of bodies.
    pub default_forwards: BTreeSet<usize>,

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
