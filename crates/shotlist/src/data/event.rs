//! Things that happen at an instant.

use shotlist_math::Time;
use std::sync::Arc;

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What kind of thing.
    pub kind: EventKind,
    /// The shot's, cue's, marker's or actor's name, or the line's id; for the film's end, its title.
    pub name: Arc<str>,
    /// The film time at which it was due, which may be earlier than when it was noticed.
    pub time: Time,
    /// The shot that it belongs to.
    pub shot: usize,
    /// The actor that passed a marker (`None` for the camera), that speaks, or that is held, released or missing.
    pub actor: Option<usize>,
    /// A cue entry's strength; otherwise 1.
    pub strength: f64,
    /// Whether it is a cue that fires even when the film is skipped.
    pub story: bool,
    /// A cue entry's `data`, by name; otherwise nothing.
    pub data: super::CueData,
}

/// Kinds of [`Event`]. The first four are in the film, and ties among them fire in this order, then by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A shot starts.
    Cut,
    /// An entry of a cue.
    Cue,
    /// A marker, or the end of a segment, is passed on a path.
    Marker,
    /// The film's end is reached: on every lap, if it loops.
    End,
    /// The game must now hold this actor still.
    Hold,
    /// The game may move this actor again.
    Release,
    /// A warning: a live actor has not been reported, so its stand-in plays; or it has vanished, and stays where it was.
    Missing,
    /// The player is done with a reel.
    Finished(Outcome),
    /// A line starts. It is in the film, and fires after the others that are due with it.
    Line,
    /// A choice's options are on offer, and the player waits for one. It is named by the line that asks.
    Offer,
    /// A choice is made. It is named by the option that is taken.
    Choice,
}

/// How a reel ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It played to its end, or backwards to its start.
    Ended,
    /// It was skipped.
    Skipped,
    /// It was stopped, or another was started.
    Stopped,
    /// The game's world was replaced, so there was no camera to give back.
    Abandoned,
}

impl EventKind {
    /// Its name in lower case: `cut`, `cue`, `marker`, `line`, `offer`, `choice`, `end`, `hold`, `release`, `missing` or `finished`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cut => "cut",
            Self::Cue => "cue",
            Self::Marker => "marker",
            Self::End => "end",
            Self::Hold => "hold",
            Self::Release => "release",
            Self::Missing => "missing",
            Self::Finished(_) => "finished",
            Self::Line => "line",
            Self::Offer => "offer",
            Self::Choice => "choice",
        }
    }
}

impl Event {
    pub(crate) fn new(kind: EventKind, name: impl Into<Arc<str>>, time: Time, shot: usize) -> Self {
        Self { kind, name: name.into(), time, shot, actor: None, strength: 1.0, story: false, data: Arc::default() }
    }
}
