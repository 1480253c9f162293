//! Events, and how links pass them on.

use std::collections::HashMap;

use super::{AssetId, Game, Header};

/// The games have no guard against links that go round in circles, so these stand in for one.
const MAX_DEPTH: usize = 64;
const MAX_SENT: usize = 4096;

/// A message to one object of a level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What it says, such as [`Event::ON`].
    pub kind: u16,
    /// Whom it is for.
    pub target: AssetId,
    /// Whom it is from, if anyone.
    pub sender: AssetId,
    /// Its parameters. In BFBB, a first one above 0 replaces a camera's transition time.
    pub parameters: [f32; 4],
}

impl Event {
    /// Lets an object handle events.
    pub const ENABLE: u16 = 1;
    /// Makes it ignore them.
    pub const DISABLE: u16 = 2;
    /// Restores a camera's stored flags, in Scooby.
    pub const RESET: u16 = 10;
    /// Starts a flythrough.
    pub const RUN: u16 = 18;
    /// What a flythrough gets when it ends.
    pub const STOP: u16 = 19;
    /// Goes to a camera.
    pub const ON: u16 = 38;
    /// Takes the view from gameplay, in BFBB.
    pub const START_CONVERSATION: u16 = 335;
    /// Gives it back.
    pub const END_CONVERSATION: u16 = 336;
    /// Goes to a camera, in BFBB.
    pub const SWITCH: u16 = 337;

    /// An event from nobody, with zero parameters.
    pub fn new(kind: u16, target: AssetId) -> Self {
        Self { kind, target, sender: AssetId::NONE, parameters: [0.0; 4] }
    }
}

pub(super) const EVENT_NAMES: [(u16, &str); 10] = [
    (Event::ENABLE, "enable"),
    (Event::DISABLE, "disable"),
    (Event::RESET, "reset"),
    (Event::RUN, "run"),
    (Event::STOP, "stop"),
    (24, "play"),
    (Event::ON, "on"),
    (Event::START_CONVERSATION, "start-conversation"),
    (Event::END_CONVERSATION, "end-conversation"),
    (Event::SWITCH, "switch"),
];

/// The objects that can get events, each with its flags as they are now.
#[derive(Clone, Debug, Default)]
pub(super) struct Switchboard(HashMap<AssetId, (Header, u16)>);

impl Switchboard {
    pub fn add(&mut self, header: &Header) {
        self.0.insert(header.id, (header.clone(), header.flags));
    }

    /// Delivers `event` and all that it sets off, depth first, and lists those that reached an enabled object.
    pub fn deliver(&mut self, event: Event, game: Game) -> Vec<Event> {
        let mut handled = Vec::new();
        let mut waiting = vec![(event, 0)];
        for _ in 0..MAX_SENT {
            let Some((event, depth)) = waiting.pop() else { break };
            let Some((header, flags)) = self.0.get_mut(&event.target) else { continue };
            match event.kind {
                Event::ENABLE => *flags |= Header::ENABLED,
                Event::DISABLE => *flags &= !Header::ENABLED,
                _ => {}
            }
            if *flags & Header::ENABLED == 0 {
                continue;
            }
            if event.kind == Event::RESET && game == Game::Scooby {
                *flags = header.flags;
            }
            handled.push(event);
            for link in header.links.iter().rev() {
                if depth < MAX_DEPTH
                    && link.trigger == event.kind
                    && [AssetId::NONE, event.sender].contains(&link.sender)
                {
                    let parameters = link.parameters.map(f32::from_bits);
                    waiting.push((
                        Event { kind: link.send, target: link.target, sender: header.id, parameters },
                        depth + 1,
                    ));
                }
            }
        }
        handled
    }
}
