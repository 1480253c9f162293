//! Lines that a game feeds in one at a time, as its own dialogue system comes to them.

use super::Route;
use super::voice::seconds_to_say;
use crate::data::{Cover, Delivery, Line, LiveDelivery, World};
use crate::kit::{Outline, Reader};
use crate::limits;
use shotlist_math::Time;
use shotlist_pose::Mouth;
use shotlist_text::InputError;
use shotlist_text::script::name_key;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A line starts this many seconds after it is given, so that lips can lead the voice.
const LEAD: f64 = 0.1;
/// The least that a live scene lasts after it was last given anything.
const HOLD: f64 = 2.0;

/// One line for [`Player::say`](crate::Player::say). By default it lasts as long as its words would take to say.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveLine {
    pub(crate) id: Option<String>,
    pub(crate) who: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) text: String,
    pub(crate) voice: Option<PathBuf>,
    pub(crate) length: Time,
    pub(crate) mouth: Option<Arc<Mouth>>,
    pub(crate) is_held: bool,
}

impl LiveLine {
    /// A line for an actor, whose name may be in any letter case.
    pub fn new(who: &str, text: &str) -> Self {
        Self { who: Some(who.to_owned()), ..Self::off_screen(text) }
    }

    /// A line for a voice with no body, such as a narrator's.
    pub fn off_screen(text: &str) -> Self {
        let (id, who, to, voice, mouth, length) = Default::default();
        Self { id, who, to, text: text.to_owned(), voice, length, mouth, is_held: false }.lasting(seconds_to_say(text))
    }

    /// The actor that it is said to. By default that is whoever spoke last, or else the nearest character.
    pub fn to(self, actor: &str) -> Self {
        Self { to: Some(actor.to_owned()), ..self }
    }

    /// The name of its event and of its sound. By default that is `line-1`, `line-2` and so on.
    pub fn id(self, id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..self }
    }

    /// How many seconds it lasts, up to 600.
    pub fn lasting(self, seconds: f64) -> Self {
        Self { length: Time::from_seconds(seconds.clamp(0.0, 600.0)).max(Time::TICK), ..self }
    }

    /// Its sound: a file or an id of the game's, and how many seconds that lasts. Lips follow the words.
    pub fn voice(self, sound: impl AsRef<Path>, seconds: f64) -> Self {
        Self { voice: Some(sound.as_ref().to_owned()), mouth: None, ..self.lasting(seconds) }
    }

    /// Its recording, whose length and lips the world measures now. That reads the file, so do it ahead of time.
    pub fn recording(self, file: impl AsRef<Path>, world: &dyn World) -> Result<Self, InputError> {
        let file = file.as_ref();
        let refuse = |cause: String| InputError::new(format!("cannot use the voice {}: {cause}", file.display()));
        let seconds = world.sound_length(file).map_err(refuse)?.unwrap_or(self.length.seconds());
        Ok(Self { mouth: world.mouth(file).map_err(refuse)?, ..self.voice(file, seconds) })
    }

    /// Keeps it going after its words, with its subtitle up, until the next line or [`hush`](crate::Player::hush).
    pub fn until_told(self) -> Self {
        Self { is_held: true, ..self }
    }

    /// The same with its actors' own names, and with lips. The error says what is wrong with it.
    pub(crate) fn checked(self, outline: &Outline) -> Result<Self, String> {
        if self.text.len() > limits::TEXT_BYTES {
            return Err(format!("the line is longer than the limit of {} KiB", limits::TEXT_BYTES >> 10));
        }
        let own_name = |name: String| {
            let (actors, key) = (&outline.actor_names, name_key(&name));
            let found = actors.find(&name).or_else(|| actors.iter().position(|known| name_key(known) == key));
            let hint = || shotlist_text::suggest(&name, actors.iter(), "actor");
            found
                .map(|actor| actors.list[actor].clone())
                .ok_or_else(|| format!("the film has no actor `{name}`; {}", hint()))
        };
        let (who, to) = (self.who.map(own_name).transpose()?, self.to.map(own_name).transpose()?);
        let mouth = self.mouth.unwrap_or_else(|| Arc::new(Mouth::of_text(&self.text, self.length.seconds())));
        Ok(Self { to: to.filter(|to| Some(to) != who.as_ref()), who, mouth: Some(mouth), ..self })
    }
}

/// What a live scene was given at one instant, and what its director made of that. Any line before stops there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Turn {
    pub at: Time,
    pub line: Option<LiveLine>,
    /// Where its speaker and its listener stood.
    pub places: [[f64; 3]; 2],
    /// The shot that it cuts to, if it does.
    pub shot: Option<LiveShot>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LiveShot {
    pub cover: Cover,
    /// Whom it is on, whom that one is with, and the rest of a wide.
    pub people: Vec<String>,
    pub is_left: bool,
    /// The view that was found, as [`Framing::numbers`](crate::data::Framing::numbers), so that a replay needs no rays.
    pub view: Option<[f64; 15]>,
}

/// Puts the lines of a live scene into the outline, and gives it its one passage.
pub(super) fn lay_out(c: &mut Reader, route: &Route) {
    let settled = route
        .turns
        .last()
        .map_or(Time::ZERO, |turn| turn.at + turn.line.as_ref().map_or(Time::ZERO, |line| line.length));
    let end = (settled + Time::from_seconds(HOLD)).max(route.waits_until.unwrap_or_default());
    (c.outline.passages[0].wait, c.outline.passages[0].end) = (Some(Time::ZERO), end);
    for (index, turn) in route.turns.iter().enumerate() {
        let (start, stopped) = (turn.at + Time::from_seconds(LEAD), route.turns.get(index + 1).map(|next| next.at));
        let Some(given) = &turn.line else { continue };
        let (said, last) = (start + given.length, stopped.unwrap_or(end).max(start));
        let [actor, to] = [&given.who, &given.to].map(|name| c.outline.actor_names.find(name.as_ref()?));
        let who = given.who.clone().unwrap_or_default();
        let delivery = Delivery {
            speaker: who.clone(),
            texts: vec![Some(given.text.clone())],
            voice: given.voice.clone(),
            mouth: given.mouth.clone().unwrap_or_default(),
            live: Some(LiveDelivery { given: turn.at, said, stopped, places: turn.places }),
            ..Delivery::default()
        };
        let id = given.id.clone().unwrap_or_else(|| format!("line-{}", c.outline.lines.len() + 1));
        let (text, end) = (given.text.clone(), if given.is_held { last } else { said.min(last) });
        c.outline.lines.push(Line { id, who, actor, to, text, start, end, delivery, ..Line::default() });
    }
}
