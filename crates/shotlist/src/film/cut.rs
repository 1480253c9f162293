//! The director's shots, as the film that they go into sees them.

use crate::data::Cover;
use crate::dialogue::{LiveShot, Route};
use crate::kit::Outline;
use crate::timing::arrangement::{Slot, landmarks, stretched};
use shotlist_math::Time;
use shotlist_text::{Data, Errors, Node, Place, TextFile};
use std::sync::Arc;

/// One of the director's shots: its keys, with their values as TOML, and the table that those make.
pub(crate) struct DirectedShot {
    pub keys: Vec<(&'static str, String)>,
    pub table: Node,
    /// When it started in the film that it was cut for.
    pub start: Time,
}

impl DirectedShot {
    /// `place` is what it answers to in messages.
    pub fn new(keys: Vec<(&'static str, String)>, start: Time, place: Place) -> Result<Self, Errors> {
        let text = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        let mut table =
            Node::parse(&TextFile::new("<director>".into(), text), 0).map_err(|mut errors| errors.swap_remove(0))?;
        table.move_to(place);
        Ok(Self { keys, table, start })
    }
}

/// The director's shots for one passage, and the [`landmarks`] of the film that they were cut for.
pub(crate) struct PassageCut {
    pub shots: Vec<DirectedShot>,
    pub landmarks: Vec<Time>,
}

/// A shot that plays: its table, its index in its cut if it is the director's, and its span. One with no table has yet
/// to be cut.
pub(super) type Playing<'a> = (Option<&'a Node>, Option<usize>, [Time; 2]);

/// Fills the gaps between written shots from the cuts that are there.
pub(super) fn fill_gaps<'a>(
    outline: &Outline,
    slots: &[Slot],
    written: &[&'a Node],
    cuts: &'a [Arc<PassageCut>],
) -> Vec<Playing<'a>> {
    let mut all = Vec::new();
    for &(index, span @ [from, to]) in slots {
        let passage = outline.passage_at(from);
        let Some(cut) = cuts.get(passage).filter(|cut| index.is_none() && !cut.shots.is_empty()) else {
            all.push((index.map(|index| written[index]), None, span));
            continue;
        };
        let (own, flash) = (landmarks(outline, passage), Time::from_seconds(0.2));
        let start = |shot: &DirectedShot| stretched(shot.start, &cut.landmarks, &own);
        let last = outline.passages[passage].wait.map_or(to, |wait| wait.min(to));
        let first = cut.shots.partition_point(|shot| start(shot) <= from + flash).saturating_sub(1);
        let after = cut.shots.partition_point(|shot| start(shot) < last - flash).max(first + 1);
        let edge = |shot: usize| {
            if shot == first {
                from
            } else if shot == after {
                to
            } else {
                start(&cut.shots[shot])
            }
        };
        all.extend((first..after).map(|shot| (Some(&cut.shots[shot].table), Some(shot), [edge(shot), edge(shot + 1)])));
    }
    all
}

/// The shots of a live scene, each with the index of the turn that cuts to it, and when that is.
pub(super) fn live_shots(route: &Route) -> impl Iterator<Item = (usize, Time, &LiveShot)> {
    route.turns.iter().enumerate().filter_map(|(index, turn)| Some((index, turn.at, turn.shot.as_ref()?)))
}

/// A shot of some people: whom it is on, whom that one is with, and the rest of a wide.
pub(super) fn shot_of(cover: Cover, people: &[String], is_left: bool) -> Node {
    let (place, table) = (Place::default(), || Node::table(Place::default(), Vec::new()));
    let text = |text: &str| Node::new(place, Data::Text(text.to_owned()));
    let position = table().with("cover", text(cover.name())).with("side", text(if is_left { "left" } else { "right" }));
    let (name, position) = match people {
        [] => return table().with("name", text("scene")),
        [on] => (format!("{on}-{}", cover.name()), position.with("on", text(on))),
        [on, with] => (format!("{on}-{}", cover.name()), position.with("on", text(on)).with("with", text(with))),
        _ => (
            "everyone".to_owned(),
            position.with("on", Node::new(place, Data::List(people.iter().map(|name| text(name)).collect()))),
        ),
    };
    let camera = table().with("position", position).with("aim", Node::new(place, Data::Flag(false)));
    table().with("name", text(&name)).with("camera", camera)
}
