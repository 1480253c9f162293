//! Finding the director's commands in a mission's bytecode, without running it.

mod commands;
mod opcodes;
mod scan;

use super::mission::EXPANDED;
use super::{FollowOrder, Mission, Shot, Subject};
use crate::error::{Error, Warning};

/// What a mission's script says about cameras and time.
#[derive(Clone, Debug, Default)]
pub struct Script {
    routines: Vec<Routine>,
    errors: Vec<Error>,
    warnings: Vec<Warning>,
}

/// Where a routine is entered from, as an index into the mission's table of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Entry {
    /// A named part.
    Part(usize),
    /// A trigger.
    Trigger(usize),
}

/// The reachable commands of one part or trigger, in the order of their addresses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Routine {
    /// What runs it.
    pub entry: Entry,
    /// What it does.
    pub instructions: Vec<Instruction>,
}

/// A command and its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instruction {
    /// Its offset in the mission's image.
    pub offset: usize,
    /// What it does.
    pub command: Command,
    /// The arguments that are only known at run time, by name. Each is taken as none, and `seconds` as 0.
    pub unknown: Vec<&'static str>,
    /// Whether it opens another arm of a choice, so that it never runs after the instruction listed before it.
    pub is_alternative: bool,
}

/// A step of a routine that matters to a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// StartDirectorCam.
    Start(Shot),
    /// StackDirectorCam.
    Stack(Shot),
    /// StopDirectorCam.
    Stop,
    /// WaitForDirectorCam.
    WaitForDirector,
    /// A command that forces some other view, which strands a running shot as `Stop` does.
    ForceView,
    /// Waits this many seconds, give or take one.
    Wait(u32),
    /// Pauses until the routine's trigger fires again.
    WaitForTrigger,
    /// Runs a part after a delay.
    #[non_exhaustive]
    CreateTimer {
        /// The part's index, when known.
        part: Option<usize>,
        /// The delay.
        seconds: u32,
        /// How often; 0 is without end.
        repeats: u32,
    },
    /// Creates these ships.
    Create(Subject),
    /// Sends ships along a path.
    Follow(Subject, FollowOrder),
    /// Shifts ships by another ship's displacement from its authored position.
    PositionRelative(Subject, usize),
    /// Moves ships to another ship.
    SnapToPoint(Subject, usize),
    /// Runs a part and waits for it.
    Call(usize),
    /// Runs a part on a thread of its own.
    Spawn(usize),
    /// Returns, with the value if it is a known number.
    Return(Option<u32>),
    /// Any other command, or one of the above whose ships are not known, by number.
    Other(u8),
}

impl Script {
    /// Scans every part, and every trigger that has an owner, following branches.
    ///
    /// A fault ends only the branch it is in, and is listed in [`errors`](Self::errors).
    pub fn scan(mission: &Mission) -> Self {
        let parts = mission.parts().iter().enumerate().map(|(index, part)| (Entry::Part(index), part.block));
        let owned = mission.triggers().iter().enumerate().filter(|(_, trigger)| trigger.is_owned);
        let triggers = owned.map(|(index, trigger)| (Entry::Trigger(index), trigger.block));
        let mut scanner = scan::Scanner::new(mission);
        let routines = parts.chain(triggers).filter_map(|(entry, block)| Some((entry, block?)));
        let routines = routines.map(|(entry, block)| Routine { entry, instructions: scanner.block(block) }).collect();
        let placed = |error: Error| if mission.was_packed { error.within(EXPANDED) } else { error };
        Self { routines, errors: scanner.errors.into_iter().map(placed).collect(), warnings: scanner.warnings }
    }

    /// The parts in order, then the triggers.
    pub fn routines(&self) -> &[Routine] {
        &self.routines
    }

    /// Invalid code, and director commands whose path is a flight group or a squad.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// Director commands with too few arguments, or with arguments that are computed at run time.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
