//! Writing the director's shots into the film, and offering others in their place.

use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::spelling::{self, Rounding};
use shotlist::inspect::PositionKind;
use shotlist::{Film, Time};
use shotlist_text::quote;

pub struct Alternative {
    pub label: String,
    name: String,
    /// The keys of its `camera.position`.
    position: Vec<(&'static str, String)>,
}

/// The standard shots of the people in a shot, but for the one that it is. It has none unless it is a `cover`.
pub fn alternatives(film: &Film, shot: usize) -> Vec<Alternative> {
    let PositionKind::Coverage { cover, on: Some(on), with, faces } = film.blocking(shot, None).position else {
        return Vec::new();
    };
    let span = &film.shots()[shot];
    let said = film.lines().iter().find(|line| line.end > span.start && line.start < span.end && line.actor.is_some());
    let [on, with] = match said.map(|line| [line.actor, line.to]) {
        Some(pair) if faces.len() > 2 || with.is_none() && pair[0] == Some(on) => pair,
        _ => [Some(on), with],
    };
    let (name, mut all) = (|actor: usize| &film.actors()[actor].name, Vec::new());
    for (kind, subject, other) in ["close-up", "medium", "over-shoulder"]
        .into_iter()
        .flat_map(|kind| [(kind, on, with), (kind, with, on)])
        .chain(["two-shot", "profile", "wide"].map(|kind| (kind, on, with)))
    {
        let is_same = kind == cover.name() && subject == on && faces.len() <= 2;
        let Some(subject) =
            subject.filter(|_| !is_same && (other.is_some() || !["over-shoulder", "two-shot"].contains(&kind)))
        else {
            continue;
        };
        let mut position = vec![("cover", quote::text(kind)), ("on", quote::text(name(subject)))];
        position.extend(other.map(|other| ("with", quote::text(name(other)))));
        all.push(Alternative {
            label: format!("{kind} of {}", name(subject)),
            name: format!("{}-{kind}", name(subject)),
            position,
        });
    }
    all
}

impl Rewrite<'_> {
    /// Where a shot is written. One of the director's is written first.
    fn pinned(&mut self, shot: usize) -> Result<Address, String> {
        let Some(keys) = self.film.directed_shot(shot) else { return self.shot(shot) };
        // It goes last, since a shot with no `from` follows on from the one above it.
        let last =
            (0..self.film.shots().len()).filter_map(|shot| self.version.shot(shot)).max_by_key(|shot| shot.file == 0);
        self.append(&last.map_or(Address::default().join("shots"), |last| last.parent()), &keys)
    }

    pub(super) fn pin_shot(&mut self, shot: usize, alternative: Option<usize>) -> Done {
        let target = self.pinned(shot)?;
        self.made = Some(target.clone());
        let Some(index) = alternative else { return Ok(()) };
        let Alternative { name, mut position, .. } =
            alternatives(self.film, shot).into_iter().nth(index).ok_or(GONE)?;
        let own = target.join("camera").join("position");
        position.extend(self.read(&own.join("side")).ok().map(|(toml, side)| ("side", toml.source(side).to_owned())));
        self.set(&own, &quote::table(&position))?;
        if self.film.directed_shot(shot).is_some() {
            let is_written = |shot| self.version.shot(shot).is_some();
            let name = if self.film.shot(&name).is_some_and(is_written) { self.free_name(&name) } else { name };
            self.set(&target.join("name"), &quote::text(&name))?;
        }
        Ok(())
    }

    pub(super) fn move_cut(&mut self, shot: usize, by: Time) -> Done {
        let (own, next) = (self.film.shots().get(shot).ok_or(GONE)?, self.version.shot(shot + 1));

        // The director fills whatever a written shot leaves, so only that one's edge need move.
        if self.version.shot(shot).is_some() || next.is_none() {
            let target = self.pinned(shot)?;
            let end = Some(target.join("until")).filter(|until| self.has(until)).unwrap_or(target.join("length"));
            // A shot may be playing on past its written end, to fill a short gap.
            let written = self.read(&end).ok().and_then(|(_, end)| spelling::time(self.film, end)).ok_or(GONE)?;
            let written = if end.key() == Some("length") { own.start + written } else { written };
            self.retime(&end, own.end + by - written, Rounding::Tidy)?;
        }
        let Some(next) = next else { return Ok(()) };
        for (key, by) in [("from", by), ("length", Time::ZERO - by)] {
            if self.has(&next.join(key)) {
                self.retime(&next.join(key), by, Rounding::Tidy)?;
            }
        }
        Ok(())
    }
}
