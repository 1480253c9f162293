//! Tells when an edit has moved the shots or lines out from under what is timed from the film's start.

use super::shots::is_moment;
use crate::address::Address;
use crate::spelling;
use crate::version::Version;
use shotlist::{Film, Time};
use shotlist_text::Step;
use std::collections::HashMap;

/// Plain times in these tables count from a shot's start.
const RELATIVE: [&str; 4] = ["shots", "setups", "passes", "paths"];

/// The names and starts of what a film is made of, in order: its lines, or else its shots.
fn starts(film: &Film) -> Vec<(&str, Time)> {
    let lines = film.lines().iter().map(|line| (&*line.id, line.start));
    lines.chain(film.shots().iter().filter(|_| film.lines().is_empty()).map(|shot| (&*shot.name, shot.start))).collect()
}

pub fn remark(before: &Version, after: &Version) -> Option<String> {
    let (film, old) = (before.film(), starts(before.film()));
    let new: HashMap<&str, Time> = starts(after.film()).into_iter().rev().collect();
    let has_moved =
        |&(name, start): &(&str, Time)| new.get(name).is_none_or(|&now| (now - start).seconds().abs() > 0.002);
    let drifts =
        |time: Time| time > Time::ZERO && old[..old.partition_point(|own| own.1 <= time)].last().is_some_and(has_moved);
    old.iter().find(|own| has_moved(own))?;

    let mut parts = Vec::new();
    for entry in film.document().root().section("subtitles") {
        let Some(file) = entry.node.get("file").and_then(|file| file.text()) else { continue };
        let own = film.subtitles().iter().filter(|subtitle| film.languages()[subtitle.language] == entry.key);
        let count = own.filter(|subtitle| drifts(subtitle.start)).count();
        parts.extend((count > 0).then(|| format!("{count} of the subtitles in {file}")));
    }
    let (mut first, mut count) = (None, 0);
    for (file, toml) in before.parsed_files() {
        toml.root().walk(&mut Vec::new(), &mut |path, node| {
            let is_fixed = is_moment(path)
                && spelling::is_plain(node)
                && !matches!(&path[0], Step::Key(table) if RELATIVE.contains(&&**table));
            if is_fixed && spelling::time(film, node).is_some_and(drifts) {
                count += 1;
                first.get_or_insert_with(|| {
                    let thing = Address { file, path: path.iter().take(2).cloned().collect() }.describe(toml.root());
                    format!("{thing}, {}:{}", before.file_name(before.path(file)), toml.line(node.span().start))
                });
            }
        });
    }
    parts.extend(first.map(|first| format!("{count} of the fixed times (first in {first})")));
    let what = if film.lines().is_empty() { "shots" } else { "lines" };
    (!parts.is_empty()).then(|| format!("the {what} have moved, and these have not: {}", parts.join(", and ")))
}
