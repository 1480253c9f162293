//! Times that are given to a compiled film: on the command line, or by a game.

use super::Film;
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
    Some(match split_name(name, cue, |name| film.shot(name))? {
        Named::Entry { cue, count } => {
            let times = &film.plan.outline.cue_lists[cue].written;
            times.get(count.wrapping_sub(1)).copied().ok_or_else(|| no_such_entry(name, times.len()))
        }
        Named::Edge { shot, end } => Ok(if end { film.shots()[shot].end } else { film.shots()[shot].start }),
    })
}

fn unknown(film: &Film, name: &str) -> String {
    let edges = film.shots().iter().flat_map(|shot| [format!("{}.start", shot.name), format!("{}.end", shot.name)]);
    let known: Vec<String> = film.cues().iter().map(|cue| cue.name.clone()).chain(edges).collect();
    format!("`{name}` is not seconds, frames, a timecode, a cue or a shot's edge; {}", moment_hint(name, &known))
}
