//! Which passages of a route each named moment comes up in: none, one, or several.

use crate::dialogue::{Passage, Plot, span_name};
use crate::kit::split_offset;
use shotlist_math::Rate;
use shotlist_text::Node;
use std::collections::HashMap;

/// The longest chain of moments that are timed from one another against the order that they are written in.
const MOST_ROUNDS: usize = 64;

/// Each passage that a moment comes up in, in order, with the way to name it there.
pub(super) type Times = Vec<(usize, String)>;

/// One playing of a written shot, or the part of one that lies in one passage.
pub(super) struct Piece {
    pub passage: usize,
    pub from: Option<String>,
    pub until: Option<String>,
    /// Whether it goes on from the passage before, and whether the shot ends with it.
    pub is_continued: bool,
    pub is_last: bool,
}

pub(super) struct Occurrences<'a> {
    plot: &'a Plot,
    rate: Rate,
    /// The index of the last passage, and whether the route waits there, so that more may yet be said.
    pub last: usize,
    pub is_open: bool,
    said: HashMap<usize, Vec<usize>>,
    /// The moments of actions, shots, cues and markers that depend on the route.
    known: HashMap<String, Times>,
}

fn text_of<'n>(table: &'n Node, key: &str) -> Option<&'n str> {
    table.get(key)?.text()
}

fn items_of<'n>(table: &'n Node, key: &str) -> &'n [Node] {
    table.get(key).map_or(&[], Node::items)
}

impl<'a> Occurrences<'a> {
    pub fn new(film: &Node, plot: &'a Plot, passages: &[Passage], rate: Rate) -> Self {
        let mut said: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, passage) in passages.iter().enumerate() {
            passage.said.iter().for_each(|one| said.entry(one.line).or_default().push(index));
        }
        said.values_mut().for_each(Vec::dedup);
        let (last, is_open) = (passages.len() - 1, passages.last().is_some_and(|last| last.fork.is_some()));
        let mut all = Self { plot, rate, last, is_open, said, known: HashMap::new() };
        for _ in 0..MOST_ROUNDS {
            let before = all.known.clone();
            film.section("actors").iter().for_each(|actor| all.learn_actions(film, items_of(&actor.node, "do")));
            all.learn_shots(items_of(film, "shots"));
            film.section("cues").iter().for_each(|cue| all.learn_cue(&cue.key, items_of(&cue.node, "at")));
            if all.known == before {
                break;
            }
        }
        all
    }

    /// It is `None` for a time that is the same on every route.
    pub fn of(&self, moment: Option<&Node>) -> Option<Times> {
        let text = moment?.text()?;
        self.of_name(text).or_else(|| {
            let name = split_offset(text, self.rate)?.0;
            Some(self.of_name(name)?.into_iter().map(|(passage, own)| (passage, own + &text[name.len()..])).collect())
        })
    }

    fn of_name(&self, name: &str) -> Option<Times> {
        self.known.get(name).cloned().or_else(|| {
            let (id, edge) = name.rsplit_once('.').filter(|name| ["start", "end"].contains(&name.1))?;
            Some(edges(id, edge, self.said.get(&self.plot.find(id)?).into_iter().flatten().copied()))
        })
    }

    /// The passages that each action is done in, with its `at` there if that must be rewritten.
    ///
    /// One that names no line goes with the one before it. If that never happens, it waits until that is certain.
    pub fn actions(&self, actions: &[Node]) -> Vec<Vec<(usize, Option<String>)>> {
        let mut all: Vec<Vec<(usize, Option<String>)>> = Vec::new();
        for action in actions {
            all.push(match (self.of(action.get("at")), all.last()) {
                (Some(times), _) => times.into_iter().map(|(passage, at)| (passage, Some(at))).collect(),
                (None, None) => vec![(0, None)],
                (None, Some(before)) if !before.is_empty() || self.is_open => {
                    before.iter().map(|before| (before.0, None)).collect()
                }
                (None, Some(_)) => vec![(self.last, (self.last > 0).then(|| format!("#{}.start", self.last)))],
            });
        }
        all
    }

    /// The pieces of each shot. Every choice is a cut, so a shot that runs on through one is taken up again after it.
    pub fn shots(&self, shots: &[Node]) -> Vec<Vec<Piece>> {
        let mut all: Vec<Vec<Piece>> = Vec::new();
        for shot in shots {
            let starts: Vec<(usize, Option<String>)> = match (self.of(shot.get("from")), all.last()) {
                (Some(times), _) => times.into_iter().map(|(passage, from)| (passage, Some(from))).collect(),
                (None, Some(before)) if shot.get("from").is_none() => {
                    before.iter().filter(|piece| piece.is_last).map(|piece| (piece.passage, None)).collect()
                }
                (None, _) => vec![(0, None)],
            };
            let (ends, mut pieces) = (self.of(shot.get("until")), Vec::<Piece>::new());
            for (first, from) in starts {
                if pieces.last().is_some_and(|before| before.passage >= first) {
                    continue;
                }
                let end = ends.as_ref().map(|ends| ends.iter().find(|end| end.0 >= first));
                let after = match end {
                    None => first + 1,
                    Some(Some(end)) => end.0 + 1,
                    Some(None) => self.last + usize::from(self.is_open),
                };
                pieces.extend((first..after).map(|passage| {
                    let until = end.map(|end| {
                        end.filter(|end| end.0 == passage).map_or(format!("#{passage}.end"), |end| end.1.clone())
                    });
                    let from = if passage == first { from.clone() } else { Some(format!("#{passage}.start")) };
                    Piece {
                        passage,
                        from,
                        until,
                        is_continued: passage > first,
                        is_last: passage + 1 == after && !matches!(end, Some(None)),
                    }
                }));
            }
            all.push(pieces);
        }
        all
    }

    /// The entries of a cue in the order that they fire: each with its passage, its index as written, and any new time.
    pub fn cue_entries(&self, entries: &[Node]) -> Vec<(usize, usize, Option<String>)> {
        let mut all = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            match self.of(entry.get("at").or(Some(entry))) {
                Some(times) => all.extend(times.into_iter().map(|(passage, at)| (passage, index, Some(at)))),
                None => all.push((all.last().map_or(0, |before: &(usize, _, _)| before.0), index, None)),
            }
        }
        all.sort_by_key(|entry| entry.0);
        all
    }

    fn learn_actions(&mut self, film: &Node, actions: &[Node]) {
        for (action, times) in actions.iter().zip(self.actions(actions)) {
            let passages = times.iter().map(|time| time.0);
            for (name, edge) in text_of(action, "name").into_iter().flat_map(|name| [(name, "start"), (name, "end")]) {
                self.known.insert(format!("{name}.{edge}"), edges(name, edge, passages.clone()));
            }
            let path = text_of(action, "walk").or(text_of(action, "run")).and_then(|path| film.get("paths")?.get(path));
            for marker in
                path.into_iter().flat_map(|path| [items_of(path, "markers"), items_of(path, "knots")]).flatten()
            {
                let first = text_of(marker, "name").map(|name| {
                    (name.to_owned(), passages.clone().take(1).map(|passage| (passage, name.to_owned())).collect())
                });
                self.known.extend(first);
            }
        }
    }

    fn learn_shots(&mut self, shots: &[Node]) {
        for (shot, pieces) in shots.iter().zip(self.shots(shots)) {
            let Some(name) = text_of(shot, "name") else { continue };
            let named = |edge: &str, counts: fn(&Piece) -> bool| {
                let all = edges(name, edge, pieces.iter().map(|piece| piece.passage)).into_iter().zip(&pieces);
                (format!("{name}.{edge}"), all.filter(|(_, piece)| counts(piece)).map(|(time, _)| time).collect())
            };
            self.known.extend([named("start", |piece| !piece.is_continued), named("end", |piece| piece.is_last)]);
        }
    }

    fn learn_cue(&mut self, name: &str, entries: &[Node]) {
        if entries.iter().all(|entry| self.of(entry.get("at").or(Some(entry))).is_none()) {
            return;
        }
        let mut times = vec![Times::new(); entries.len()];
        for (number, (passage, written, _)) in (1..).zip(self.cue_entries(entries)) {
            times[written].push((passage, format!("{name}.{number}")));
        }
        self.known.insert(name.to_owned(), times[0].clone());
        self.known.extend((1..).zip(times).map(|(number, times)| (format!("{name}.{number}"), times)));
    }
}

fn edges(name: &str, edge: &str, passages: impl Iterator<Item = usize>) -> Times {
    passages
        .enumerate()
        .map(|(count, passage)| (passage, format!("{}.{edge}", span_name(name, count == 0, passage))))
        .collect()
}
