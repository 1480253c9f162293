//! How BFBB plays its cameras.

use super::transition::{BFBB_CUBIC, eval_cubic};
use super::view::GAMEPLAY_FOV;
use super::{AssetId, Event, Fly, Game, Level, View};

/// BFBB's view. A cutscene has it first, then a conversation, then a flight, then gameplay.
#[derive(Clone, Debug)]
pub struct Bfbb {
    level: Level,
    view: View,
    cutscene: Option<View>,
    /// The view that the conversation took over from.
    conversation: Option<View>,
    glide: Option<Glide>,
    flight: Option<Flight>,
}

#[derive(Clone, Copy, Debug)]
struct Glide {
    from: View,
    to: View,
    elapsed: f32,
    duration: f32,
}

#[derive(Clone, Copy, Debug)]
struct Flight {
    object: AssetId,
    fly: AssetId,
    time: f32,
    saved: View,
}

impl Bfbb {
    /// The near and far clip distances.
    pub const CLIP: [f32; 2] = [0.05, 400.0];

    /// A game in play, seen through `view`.
    pub fn new(level: Level, view: View) -> Self {
        Self { level, view, cutscene: None, conversation: None, glide: None, flight: None }
    }

    /// The weight of the incoming camera after a share `u` of a move's time.
    pub fn weight(u: f32) -> f32 {
        eval_cubic(BFBB_CUBIC, u.into()) as f32
    }

    /// Moves the gameplay camera. It has no effect during a conversation or a flight.
    pub fn set_gameplay_view(&mut self, view: View) {
        if self.conversation.is_none() && self.flight.is_none() {
            self.view = view;
        }
    }

    /// Shows a pre-animated cutscene's view, which pauses everything else, or ends it with `None`.
    pub fn set_cutscene_view(&mut self, view: Option<View>) {
        self.cutscene = view;
    }

    /// Delivers an event and all that its links set off, up to 64 deep and 4096 in all. Lists those that were handled.
    pub fn send(&mut self, event: Event) -> Vec<Event> {
        let handled = self.level.switchboard.deliver(event, Game::Bfbb);
        handled.iter().for_each(|event| self.handle(event));
        handled
    }

    /// Runs one frame of `dt` seconds and gives what it shows.
    pub fn step(&mut self, dt: f32) -> View {
        if let Some(cutscene) = self.cutscene {
            return cutscene;
        }
        if self.conversation.is_some() {
            self.advance_glide(dt)
        } else {
            self.advance_flight(dt)
        }
        self.view
    }

    /// Whether a flight is under way, with the letterbox on and the player's controls off.
    pub fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    /// Ends the flight, as a button press does. Its object gets Stop; lists the events that were handled.
    pub fn skip_flight(&mut self) -> Vec<Event> {
        let Some(flight) = self.flight.take() else { return Vec::new() };
        *self.conversation.as_mut().unwrap_or(&mut self.view) = flight.saved;
        self.send(Event { sender: flight.object, ..Event::new(Event::STOP, flight.object) })
    }

    fn handle(&mut self, event: &Event) {
        if let (Event::RUN, Some(&fly)) = (event.kind, self.level.flythroughs.get(&event.target)) {
            let saved = self.flight.map(|flight| flight.saved).or(self.conversation).unwrap_or(self.view);
            self.flight = Some(Flight { object: event.target, fly, time: 1.0 / Fly::RATE as f32, saved });
        }
        let Some(cam) = self.level.cameras.get(&event.target) else { return };
        match event.kind {
            Event::START_CONVERSATION => {
                self.conversation.get_or_insert(self.view);
                self.glide = None;
            }
            Event::END_CONVERSATION => {
                self.view = View { fov: GAMEPLAY_FOV, ..self.conversation.take().unwrap_or(self.view) };
            }
            Event::ON | Event::SWITCH => {
                let duration = if event.parameters[0] > 0.0 { event.parameters[0] } else { cam.transition_time };
                self.glide =
                    (duration > 0.0).then(|| Glide { from: self.view, to: cam.view(), elapsed: 0.0, duration });
                if self.glide.is_none() {
                    self.view = cam.view();
                }
            }
            _ => {}
        }
    }

    fn advance_glide(&mut self, dt: f32) {
        if let Some(glide) = &mut self.glide {
            glide.elapsed += dt;
            self.view = glide.from.mix(glide.to, Self::weight((glide.elapsed / glide.duration).min(1.0)));
        }
    }

    fn advance_flight(&mut self, dt: f32) {
        let Some(flight) = &mut self.flight else { return };
        match self.level.flights.get(&flight.fly).and_then(|fly| fly.sample(flight.time)) {
            Some(view) => {
                self.view = View { fov: self.view.fov, ..view };
                flight.time += dt;
            }
            None => drop(self.skip_flight()),
        }
    }
}
