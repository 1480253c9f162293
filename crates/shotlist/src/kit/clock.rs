//! Which time a value goes by.
//!
//! A feature is never told the time. It asks for the time on a [`Clock`], so one function decides what holds and
//! slow motion do.

use super::{Outline, Speeds};
use crate::data::{RoleId, Shot};
use shotlist_math::Time;
use std::collections::HashMap;

/// The reader gives one to everything that changes, from where in the film it is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    /// Time as the audience lives it. Cuts, cues, lines and a shot's own camera go by it, and in a film with no
    /// `speed`, so does all that is not held.
    Screen,
    /// The time of the action, which a shot's `speed` slows down. What is written at top level goes by it, and so do
    /// the actors of a shot.
    Action,
    /// The same for the motion and clips of an actor that some shot holds. They run late by the time that it was held.
    ActionLessHolds(RoleId),
    /// A shot's own motion for an actor that the same shot holds. It stays at the shot's start.
    Stopped(Time),
}

impl Clock {
    /// Its reading at a time on screen.
    #[inline(always)]
    pub fn at(self, time: Time, outline: &Outline) -> Time {
        match self {
            Self::Screen => time,
            Self::Action => outline.speeds.action(time),
            Self::ActionLessHolds(id) => outline.holds.clock(id, outline.speeds.action(time)),
            Self::Stopped(start) => start,
        }
    }

    /// Whether it always reads the time on screen, so that a shortcut may use that instead.
    pub fn keeps_screen_time(self) -> bool {
        self == Self::Screen
    }
}

/// When each actor is held still.
#[derive(Default)]
pub(crate) struct Holds(HashMap<RoleId, Vec<Hold>>);

struct Hold {
    start: Time,
    end: Time,
    /// How long the actor had been held before this.
    lost: Time,
}

impl Holds {
    pub fn new(shots: &[Shot], speeds: &Speeds) -> Self {
        let mut holds: HashMap<RoleId, Vec<Hold>> = HashMap::new();
        for shot in shots {
            for &actor in &shot.held {
                let earlier = holds.entry(RoleId::actor(actor)).or_default();
                let lost = earlier.last().map_or(Time::ZERO, |hold| hold.lost + (hold.end - hold.start));
                earlier.push(Hold { start: speeds.action(shot.start), end: speeds.action(shot.end), lost });
            }
        }
        Self(holds)
    }

    pub fn is_ever_held(&self, id: RoleId) -> bool {
        !self.0.is_empty() && self.0.contains_key(&id)
    }

    /// A time of the action, less the time that an actor has spent held by then.
    #[inline(never)]
    pub fn clock(&self, id: RoleId, time: Time) -> Time {
        let holds = self.0.get(&id).map_or(&[][..], Vec::as_slice);
        let latest = holds[..holds.partition_point(|hold| hold.start <= time)].last();
        latest.map_or(time, |hold| time - hold.lost - (time.min(hold.end) - hold.start))
    }
}
