//! Rewrites a film's tables for one route. What is timed from an unsaid line is dropped, and what is timed from a
//! repeated one is repeated. The readers then see a film with no branches.

use super::occurrences::Occurrences;
use crate::dialogue::{Passage, Plot, span_name};
use crate::limits;
use shotlist_math::Rate;
use shotlist_text::{Data, Entry, Node};

/// The lists whose items each stand alone. Any other list of timed tables holds keys.
const EVENT_LISTS: [&str; 6] = ["gaze", "clips", "layers", "reach", "expect", "lines"];

/// The playing of a shot that some text is in.
#[derive(Clone, Copy)]
struct Within {
    passage: usize,
    is_first: bool,
    is_continued: bool,
}

struct Unroller<'a>(Occurrences<'a>);

pub(in crate::film) fn unroll(film: &Node, plot: &Plot, passages: &[Passage], rate: Rate) -> Node {
    let unroller = Unroller(Occurrences::new(film, plot, passages, rate));
    // The lines are in the plot already, and may be most of the film.
    let copy = |entry: &Entry| match &*entry.key {
        "lines" => {
            Entry { key: "script".to_owned(), place: entry.place, node: Node::new(entry.place, Data::List(Vec::new())) }
        }
        _ => entry.clone(),
    };
    let mut entries: Vec<Entry> = film.entries().iter().map(copy).collect();
    for Entry { key, node, .. } in &mut entries {
        match &**key {
            "shots" if node.list().is_some() => node.data = Data::List(unroller.shots(node.items())),
            "cues" => node.entries_mut().iter_mut().for_each(|cue| unroller.cue(&mut cue.node)),
            _ => unroller.visit(node, [key, ""], None),
        }
    }
    Node::table(film.place, entries)
}

/// A copy of a table with some texts replaced, where new ones are given.
fn retimed<const N: usize>(table: &Node, changes: [(&str, Option<String>); N]) -> Node {
    changes.into_iter().fold(table.clone(), |table, (key, text)| {
        let place = table.get(key).map_or(table.place, |old| old.place);
        text.into_iter().fold(table, |table, text| table.with(key, Node::new(place, Data::Text(text))))
    })
}

fn new_name(table: &Node, count: usize, passage: usize) -> Option<String> {
    Some(span_name(table.get("name")?.text()?, count == 0, passage))
}

fn in_order(mut items: Vec<(usize, Node)>) -> Vec<Node> {
    items.sort_by_key(|item| item.0);
    items.into_iter().map(|item| item.1).collect()
}

impl Unroller<'_> {
    fn shots(&self, shots: &[Node]) -> Vec<Node> {
        let mut all = Vec::new();
        for (written, pieces) in shots.iter().zip(self.0.shots(shots)) {
            for (count, piece) in pieces.into_iter().enumerate() {
                let mut shot = retimed(
                    written,
                    [("name", new_name(written, count, piece.passage)), ("from", piece.from), ("until", piece.until)],
                );
                if let Data::Table(entries) = &mut shot.data {
                    entries.retain(|entry| {
                        !(piece.is_continued && ["blend", "dissolve", "fade_up"].contains(&&*entry.key))
                    });
                }
                let within = Within { passage: piece.passage, is_first: count == 0, is_continued: piece.is_continued };
                self.visit(&mut shot, ["", ""], Some(within));
                all.push((piece.passage, shot));
            }
        }
        in_order(all)
    }

    fn actions(&self, actions: &[Node]) -> Vec<Node> {
        let mut all = Vec::new();
        for (action, times) in actions.iter().zip(self.0.actions(actions)) {
            let copy = |(count, (passage, at))| {
                (passage, retimed(action, [("name", new_name(action, count, passage)), ("at", at)]))
            };
            all.extend(times.into_iter().enumerate().map(copy));
        }
        in_order(all)
    }

    fn cue(&self, cue: &mut Node) {
        let Some(at) = cue.entries_mut().iter_mut().find(|entry| entry.key == "at").map(|entry| &mut entry.node) else {
            return;
        };
        let copy = |(_, index, time): (usize, usize, Option<String>)| match (&at.items()[index], time) {
            (entry, Some(time)) if !entry.is_table() => Node::new(entry.place, Data::Text(time)),
            (entry, time) => retimed(entry, [("at", time)]),
        };
        at.data = Data::List(self.0.cue_entries(at.items()).into_iter().map(copy).collect());
    }

    /// Each playing of a table with an `at` or an `until`, with its passage. It is `None` if the route has no say.
    fn playings(&self, table: &Node, within: Option<Within>) -> Option<Vec<(usize, Node)>> {
        let (starts, ends) = (self.0.of(table.get("at")), self.0.of(table.get("until")));
        starts.as_ref().or(ends.as_ref())?;
        let mut starts: Vec<(usize, Option<String>)> = starts.map_or_else(
            || vec![(within.map_or(0, |within| within.passage), None)],
            |starts| starts.into_iter().map(|(passage, at)| (passage, Some(at))).collect(),
        );
        if let Some(within) = within {
            starts = starts.into_iter().rfind(|start| start.0 <= within.passage).into_iter().collect();
        }
        let play = |(passage, at): (usize, Option<String>)| {
            // What has begun cannot be taken back, so it lasts until it is certain that its end will never come.
            let until = match ends.as_ref().map(|ends| ends.iter().find(|end| end.0 >= passage)) {
                None => None,
                Some(Some(end)) => Some(end.1.clone()),
                Some(None) if self.0.is_open => Some(limits::SECONDS.to_string()),
                Some(None) => Some((passage < self.0.last).then(|| format!("#{}.start", self.0.last))?),
            };
            Some((passage, retimed(table, [("at", at), ("until", until)])))
        };
        Some(starts.into_iter().filter_map(play).collect())
    }

    fn list(&self, items: &[Node], are_keys: bool, within: Option<Within>) -> Option<Vec<Node>> {
        let playings: Vec<_> = items.iter().map(|item| self.playings(item, within)).collect();
        playings.iter().flatten().next()?;
        let mut all: Vec<(usize, Node)> = Vec::new();
        for (item, playings) in items.iter().zip(playings) {
            all.extend(playings.unwrap_or_else(|| vec![(all.last().map_or(0, |before| before.0), item.clone())]));
        }
        // A track needs a value before any choice has decided which of its keys comes first.
        if are_keys && all.iter().all(|key| key.0 > within.map_or(0, |within| within.passage)) {
            all.insert(0, (0, retimed(&items[0], [("at", Some("0".to_owned()))])));
        }
        Some(in_order(all))
    }

    fn named(&self, entries: &[Entry], within: Option<Within>) -> Vec<Entry> {
        let mut all = Vec::new();
        for entry in entries {
            let own = within.map_or(Some(0), |within| (!within.is_continued).then_some(within.passage));
            let playings = self
                .playings(&entry.node, within)
                .unwrap_or_else(|| Vec::from_iter(own.map(|own| (own, entry.node.clone()))));
            all.extend(playings.into_iter().enumerate().map(|(count, (passage, node))| {
                let (is_first, passage) =
                    within.map_or((count == 0, passage), |within| (within.is_first, within.passage));
                Entry { key: span_name(&entry.key, is_first, passage), place: entry.place, node }
            }));
        }
        all
    }

    /// `keys` are the one that a value is under, and the one that its table is under.
    fn visit(&self, node: &mut Node, [key, outer]: [&str; 2], within: Option<Within>) {
        let is_events =
            EVENT_LISTS.contains(&key) || outer == "effects" || outer == "subtitles" && node.list().is_some();
        let is_name = ["actors", "parts", "overlays", "signals"].contains(&outer);
        let rewritten = match &node.data {
            _ if is_name => None,
            Data::List(_) | Data::Table(_) if key == "do" => Some(Data::List(self.actions(node.items()))),
            Data::Table(entries) if ["titles", "sounds"].contains(&key) => {
                Some(Data::Table(self.named(entries, within)))
            }
            Data::Table(_) if !is_events => None,
            _ => self.list(node.items(), !is_events, within).map(Data::List),
        };
        if let Some(data) = rewritten {
            node.data = data;
        }
        match &mut node.data {
            Data::List(items) => {
                items.iter_mut().filter(|item| item.is_table()).for_each(|item| self.visit(item, ["", ""], within))
            }
            Data::Table(entries) => {
                entries.iter_mut().for_each(|entry| self.visit(&mut entry.node, [&entry.key, key], within))
            }
            _ => {}
        }
    }
}
