//! Why the player refuses a request.

use super::Player;
use std::fmt;

/// Why the player refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PlayError {
    /// The queue already holds [`Player::CAPACITY`] reels.
    QueueFull,
    /// No reel is registered under this name.
    UnknownReel(String),
    /// A rate or pose is not finite, or is out of range.
    BadNumber,
    /// No choice is being waited at.
    NoChoice,
    /// No option with this id is on offer.
    UnknownOption(String),
    /// The film has an error on the route that an option leads to. This is its message.
    BadRoute(String),
    /// What is playing is not a film with `live = true`.
    NotLive,
    /// A live line names nobody in the film, or is too long. This says which.
    BadLine(String),
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::QueueFull => write!(f, "the queue is full: it holds {} reels", Player::CAPACITY),
            Self::UnknownReel(name) => write!(f, "no reel is registered as `{name}`"),
            Self::BadNumber => f.write_str("a rate or pose is not finite, or is out of range"),
            Self::NoChoice => f.write_str("no choice is being waited at"),
            Self::UnknownOption(id) => write!(f, "`{id}` is not on offer"),
            Self::NotLive => f.write_str("only a film with `live = true` takes lines, and only while it plays"),
            Self::BadRoute(cause) | Self::BadLine(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for PlayError {}
