//! The points at which a film waits for the player.

use shotlist_math::Time;

/// A choice, as it comes up on one route.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The id of the line that asks.
    pub line: String,
    /// Those of its options that are on offer. There is at least one.
    pub options: Vec<ChoiceOption>,
    /// The film time from which they are.
    pub start: Time,
    /// The film time at which it makes itself, and the index of the option that it then takes.
    pub timeout: Option<(Time, usize)>,
    /// The index of the option that was taken, and the film time at which the scene went on; `None` while it waits.
    pub made: Option<(usize, Time)>,
}

/// One option of a [`Choice`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChoiceOption {
    /// What [`Player::choose`](crate::Player::choose) knows it by.
    pub id: String,
    /// Plain text in the chosen language, never markup.
    pub text: String,
}

/// A stretch of a route: from the film's start or a choice, to the next choice or the film's end.
#[derive(Clone, Copy, Default)]
pub(crate) struct PassageSpan {
    pub start: Time,
    /// When its first line or action may start. Bodies get ready for those a little ahead of time.
    pub earliest: Time,
    /// When it starts to wait, unless it ends the film.
    pub wait: Option<Time>,
    pub end: Time,
}
