//! What a film tells the game.

use crate::asset::FilmAsset;
use bevy::prelude::*;
use shotlist::{CueData, EventKind, Outcome};
use std::sync::Arc;

/// A cut, cue, marker, line, choice, hold or ending. Each is both triggered for observers and written as a message, once.
///
/// Every film that is played ends with one [`EventKind::Finished`]. A film that cannot be played logs why, and
/// finishes as [`Outcome::Abandoned`].
#[derive(Event, Message, Clone, Debug)]
#[non_exhaustive]
pub struct CutsceneEvent {
    /// The film that it belongs to.
    pub film: AssetId<FilmAsset>,
    /// What happened.
    pub kind: EventKind,
    /// The shot's, cue's, marker's or actor's name; for an ending, the film's title.
    pub name: Arc<str>,
    /// The film time at which it was due, in seconds.
    pub time: f64,
    /// A cue entry's strength; otherwise 1.
    pub strength: f64,
    /// A cue entry's `data`, by name; otherwise nothing.
    pub data: CueData,
    /// The entity that passed a marker, or is held, released or missing.
    pub actor: Option<Entity>,
}

impl CutsceneEvent {
    /// Whether it is an entry of this cue.
    pub fn is_cue(&self, name: &str) -> bool {
        self.kind == EventKind::Cue && &*self.name == name
    }

    /// The end of a film that never began.
    pub(crate) fn unplayed(film: AssetId<FilmAsset>, outcome: Outcome) -> Self {
        Self {
            film,
            kind: EventKind::Finished(outcome),
            name: "".into(),
            time: 0.0,
            strength: 1.0,
            data: default(),
            actor: None,
        }
    }
}
