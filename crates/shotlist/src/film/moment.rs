//! Times that are given to a compiled film: on the command line, or by a game.

use super::Film;
use crate::data::{Event, EventKind};
use crate::kit::{Named, moment_hint, no_such_entry, parse_duration, split_name, split_offset};
use crate::limits;
use shotlist_math::Time;

pub(crate) fn resolve(film: &Film, text: &str) -> Result<Time, String> {
    let time = parse_duration(text, film.rate()).or_else(|| find(film, text)).unwrap_or_else(|| {
        let (name, offset) = split_offset(text, film.rate()).unwrap_or((text, Time::ZERO));
        Ok(find(film, name).ok_or_else(|| unknown(film, name))?? + offset)
    })?;
    if time.seconds().abs() > limits::SECONDS {
        return Err(format!("`{text}` is past the limit of 24 hours"));
    }
    Ok(time)
}

/// `None` if no moment has this name.
fn find(film: &Film, name: &str) -> Option<Result<Time, String>> {
    let cue = |name: &str| film.cues().iter().position(|cue| cue.name == name);
    let Some(named) = split_name(name, cue, |name| spans(film).position(|span| span.0 == name)) else {
        return markers(film).find(|marker| *marker.name == *name).map(|marker| Ok(marker.time));
    };
    Some(match named {
        Named::Entry { cue, count } => {
            let times = &film.plan.outline.cue_lists[cue].written;
            times.get(count.wrapping_sub(1)).copied().ok_or_else(|| no_such_entry(name, times.len()))
        }
        Named::Edge { span, end } => Ok(spans(film).nth(span)?.1[usize::from(end)]),
    })
}

/// The shots, the lines, and the actions that have names.
fn spans(film: &Film) -> impl Iterator<Item = (&str, [Time; 2])> {
    let lines = film.lines().iter().map(|line| (line.id.as_str(), [line.start, line.end]));
    let actions = film.plan.outline.actions.iter().filter_map(|action| Some((action.name.as_deref()?, action.span)));
    film.shots().iter().map(|shot| (shot.name.as_str(), [shot.start, shot.end])).chain(lines).chain(actions)
}

fn markers(film: &Film) -> impl Iterator<Item = &Event> {
    film.events.iter().filter(|event| event.kind == EventKind::Marker)
}

fn unknown(film: &Film, name: &str) -> String {
    let edges = spans(film).flat_map(|(name, _)| [format!("{name}.start"), format!("{name}.end")]);
    let edges =
        edges.chain(markers(film).map(|marker| marker.name.to_string()).collect::<std::collections::BTreeSet<_>>());
    let known: Vec<String> = film.cues().iter().map(|cue| cue.name.clone()).chain(edges).collect();
    format!("`{name}` is not seconds, frames, a timecode, a cue or a shot's edge; {}", moment_hint(name, &known))
}
