//! What the numbered commands mean, given the values pushed before them.

use super::Command;
use super::opcodes::Value;
use crate::starlancer::{FollowOrder, Route, Shot, Subject};

/// How many values each command pops, a digit each.
const ARGUMENT_COUNTS: [&[u8]; 6] = [
    b"2411111030141223",
    b"5233111033242201",
    b"1222023133322012",
    b"2202222001121220",
    b"1122312022241024",
    b"005122102112222",
];

pub(super) const START: u8 = 0x10;
pub(super) const STACK: u8 = 0x52;
const FOLLOW: u8 = 0x12;
const CARRIED_FOLLOW: u8 = 0x1B;
const CARRIED_BACKUP: u8 = 0x4B;

pub(super) fn argument_count(command: u8) -> Option<usize> {
    let digit = ARGUMENT_COUNTS.get(usize::from(command / 16))?.get(usize::from(command % 16))?;
    Some(usize::from(digit - b'0'))
}

/// Reads a command's arguments in order, and notes which are not known.
pub(super) struct Arguments<'a> {
    values: std::slice::Iter<'a, Value>,
    pub unknown: Vec<&'static str>,
}

impl<'a> Arguments<'a> {
    pub fn new(values: &'a [Value]) -> Self {
        Self { values: values.iter(), unknown: Vec::new() }
    }

    pub fn command(&mut self, number: u8) -> Command {
        self.known_command(number).unwrap_or(Command::Other(number))
    }

    fn known_command(&mut self, number: u8) -> Option<Command> {
        Some(match number {
            START => Command::Start(self.shot()),
            STACK => Command::Stack(self.shot()),
            0x24 => Command::Stop,
            0x50 => Command::WaitForDirector,
            0x1F | 0x20 => Command::ForceView,
            0x05 => Command::Wait(self.number("seconds").unwrap_or(0)),
            0x17 => Command::WaitForTrigger,
            0x01 => {
                self.values.next();
                let part = self.number("part").map(|part| part as usize);
                let (seconds, repeats) = (self.number("seconds").unwrap_or(0), self.number("repeats").unwrap_or(0));
                Command::CreateTimer { part, seconds, repeats }
            }
            0x03 => Command::Create(self.subject("ships")?),
            0x1D => Command::PositionRelative(self.subject("ships")?, self.ship("reference")?),
            0x3E => Command::SnapToPoint(self.subject("ships")?, self.ship("point")?),
            FOLLOW | CARRIED_FOLLOW | CARRIED_BACKUP => {
                let ships = self.subject("ships")?;
                let Route::Curve(curve) = self.route() else { return None };
                let seconds = self.number("seconds")?;
                let carrier = if number == FOLLOW { None } else { self.ship("carrier") };
                Command::Follow(ships, FollowOrder { curve, seconds, carrier, backwards: number == CARRIED_BACKUP })
            }
            _ => return None,
        })
    }

    fn shot(&mut self) -> Shot {
        Shot {
            route: self.route(),
            target: self.ship("target"),
            seconds: self.number("seconds").unwrap_or(0),
            carrier: self.ship("carrier"),
            held: self.subject("held"),
        }
    }

    fn route(&mut self) -> Route {
        let route = self.record("path", |value| match value {
            Value::Curve(curve) => Some(Route::Curve(curve)),
            Value::Ships(Subject::Ship(ship)) => Some(Route::Ship(ship)),
            _ => None,
        });
        route.unwrap_or(Route::Stay)
    }

    fn ship(&mut self, name: &'static str) -> Option<usize> {
        self.record(name, |value| if let Value::Ships(Subject::Ship(ship)) = value { Some(ship) } else { None })
    }

    fn subject(&mut self, name: &'static str) -> Option<Subject> {
        self.record(name, |value| if let Value::Ships(subject) = value { Some(subject) } else { None })
    }

    fn number(&mut self, name: &'static str) -> Option<u32> {
        self.next(name, |value| if let Value::Number(number) = value { Some(number) } else { None })
    }

    /// An argument that names a record, where three different numbers all mean none.
    fn record<T>(&mut self, name: &'static str, read: impl Fn(Value) -> Option<T>) -> Option<T> {
        self.next(name, |value| match value {
            Value::Number(0 | 0xFFFF | u32::MAX) => Some(None),
            value => read(value).map(Some),
        })?
    }

    fn next<T>(&mut self, name: &'static str, read: impl Fn(Value) -> Option<T>) -> Option<T> {
        let value = self.values.next().copied().and_then(read);
        if value.is_none() {
            self.unknown.push(name);
        }
        value
    }
}
