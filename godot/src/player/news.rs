//! What a player has to tell the game, as signals.

use crate::convert;
use godot::prelude::*;
use shotlist::{Event, EventKind, Outcome};
use shotlist_host::{ActorChange, Playback, SoundChange, Update};

/// A signal's name and its arguments.
pub type Signal = (&'static str, Vec<Variant>);

macro_rules! signal {
    ($name:literal $(, $argument:expr)*) => { ($name, vec![$($argument.to_variant()),*]) };
}
pub(super) use signal;

pub fn outcome_number(outcome: Outcome) -> i32 {
    [Outcome::Ended, Outcome::Skipped].iter().position(|&known| known == outcome).unwrap_or(2) as i32
}

/// The signals of one update.
pub fn of_update(host: &Playback, update: &Update) -> Vec<Signal> {
    let actor = |actor: usize| host.stage().film().actors()[actor].name.as_str();
    let holds = update.actors.iter().filter_map(|&(index, change)| match change {
        ActorChange::Hold(is_held) => Some(signal!("actor_held", actor(index), is_held)),
        _ => None,
    });
    let sounds = update.sounds.iter().filter_map(|&(id, change)| match change {
        SoundChange::Start { sound, from, .. } => {
            Some(signal!("sound_started", id, (&*host.stage().sounds()[sound].file.to_string_lossy()), from))
        }
        SoundChange::Stop => Some(signal!("sound_stopped", id)),
        _ => None,
    });
    holds.chain(sounds).chain(update.events.iter().filter_map(|event| of_event(host, event))).collect()
}

fn of_event(host: &Playback, event: &Event) -> Option<Signal> {
    let (film, name) = (host.stage().film(), &*event.name);
    let actor = event.actor.map_or("", |actor| &film.actors()[actor].name);
    Some(match event.kind {
        EventKind::Cut => signal!("shot_started", name),
        EventKind::Cue => {
            let mut data = VarDictionary::new();
            event.data.iter().for_each(|(key, value)| data.set(key.as_str(), &convert::variant(value)));
            signal!("cue", name, event.strength, data)
        }
        EventKind::Marker => signal!("marker_passed", name, actor),
        EventKind::Line => {
            let line = film.lines().iter().rfind(|line| line.id == name && line.start <= event.time)?;
            signal!("line_started", name, line.who.as_str(), line.text.as_str())
        }
        EventKind::Offer => {
            let options = || film.choice_at(event.time).into_iter().flat_map(|choice| &choice.options);
            let ids: PackedStringArray = options().map(|option| GString::from(&option.id)).collect();
            let texts: PackedStringArray = options().map(|option| GString::from(&option.text)).collect();
            signal!("options_offered", ids, texts)
        }
        EventKind::Choice => signal!("option_chosen", name),
        EventKind::Finished(outcome) => signal!("finished", outcome_number(outcome)),
        _ => return None,
    })
}
