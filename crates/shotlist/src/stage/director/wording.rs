//! Writes the director's shots as an author would.

use super::Piece;
use super::beats::Script;
use crate::film::DirectedShot;
use shotlist_text::{Errors, Place, quote};
use std::collections::{HashMap, HashSet};

pub(super) fn shots(script: &Script, cut: &[Piece]) -> Result<Vec<DirectedShot>, Errors> {
    let (film, mut counts) = (script.stage.film(), HashMap::new());
    let outline = &film.plan.outline;
    let spans = outline.lines.iter().map(|line| &line.id).chain(outline.actions.iter().flat_map(|action| &action.name));
    let taken: HashSet<&String> = spans.chain(outline.shots.iter().map(|shot| &shot.name)).collect();
    let (name_of, has_aim) = (
        |actor: usize| &outline.actors[actor].name,
        film.document().root().get("camera").is_some_and(|camera| camera.get("aim").is_some()),
    );
    let word = |piece: &Piece| {
        let &Piece::Directed(setup, [start, end]) = piece else { return None };
        let stem = if setup.is_of_all {
            "everyone".to_owned()
        } else {
            format!("{}-{}", name_of(setup.on), setup.cover.name())
        };
        let count = counts.entry(stem.clone()).or_insert(0);
        let numbered = std::iter::repeat_with(|| {
            *count += 1;
            if *count == 1 { stem.clone() } else { format!("{stem}-{count}") }
        });
        let mut keys = vec![("name", quote::text(&{ numbered }.find(|name| !taken.contains(name))?))];
        let is_first = script.runs.binary_search_by_key(&start, |run| run.1.start).is_ok();
        keys.extend(is_first.then(|| ("from", quote::text(&script.points[start].words))));
        keys.push(("until", quote::text(&script.points[end].words)));

        let people: Vec<String> = [setup.on]
            .into_iter()
            .chain(setup.with)
            .chain(setup.others(script))
            .map(|actor| quote::text(name_of(actor)))
            .collect();
        let mut position = vec![
            ("cover", quote::text(setup.cover.name())),
            ("on", if setup.is_of_all { format!("[{}]", people.join(", ")) } else { people[0].clone() }),
        ];
        position.extend(people.get(1).filter(|_| !setup.is_of_all).map(|with| ("with", with.clone())));
        position.extend(setup.is_left.then(|| ("side", quote::text("left"))));
        keys.push(("camera.position", quote::table(&position)));
        keys.extend(has_aim.then(|| ("camera.aim", "false".to_owned())));
        // A finding in it points at the start of the line that it shows.
        let line = outline.lines
            [outline.lines.partition_point(|line| line.start <= script.points[start].time).max(1) - 1]
            .place;
        Some(DirectedShot::new(
            keys,
            script.points[start].time,
            Place::new(line.file(), line.bytes().start..line.bytes().start),
        ))
    };
    cut.iter().filter_map(word).collect()
}
