//! Times that are given to a compiled film: on the command line, or by a game.

use crate::compile::{parse_duration, split_name, split_offset};
use crate::diagnostic::suggest;
use crate::{Film, Time};

pub(crate) fn resolve(film: &Film, text: &str) -> Result<Time, String> {
    if let Some(time) = parse_duration(text, film.rate()) {
        return time;
    }
    let (name, offset) = split_offset(text, film.rate()).unwrap_or((text, Time::ZERO));
    find(film, text).or_else(|| Some(find(film, name)? + offset)).ok_or_else(|| {
        let edges = film.shots().iter().flat_map(|shot| [format!("{}.start", shot.name), format!("{}.end", shot.name)]);
        let known: Vec<String> = film.cues().iter().map(|cue| cue.name.clone()).chain(edges).collect();
        let hint = suggest(name, known.iter().map(String::as_str), "moment");
        format!("`{text}` is not seconds, frames (36f), a timecode, a cue's entry or a shot's edge; {hint}")
    })
}

fn find(film: &Film, name: &str) -> Option<Time> {
    let cue = |name: &str| film.cues().iter().position(|cue| cue.name == name);
    match split_name(name, cue, |name| film.shot(name))? {
        crate::compile::Named::Entry { cue, count } => film.cues()[cue].times.get(count.checked_sub(1)?).copied(),
        crate::compile::Named::Edge { shot, end } => {
            Some(if end { film.shots()[shot].end } else { film.shots()[shot].start })
        }
    }
}
