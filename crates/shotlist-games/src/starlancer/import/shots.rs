//! A rehearsal's takes as a film's shots. A take is one shot, unless something in it jumps.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec3;
use shotlist::build::{self, Table, Value};

use super::set::Set;
use super::take::{Motion, Pass, Take, during};
use crate::convert::{Names, decimal, linear, rounded};
use crate::error::{Error, Result};
use crate::starlancer::naming::{path_name, to_film};
use crate::starlancer::{Angles, Route, TICKS_PER_SECOND};

/// Shots times the ships that each one moves.
const MAX_ENTRIES: usize = 200_000;
const FULL_BARS: f64 = 0.1;

pub(super) fn write(set: &mut Set, takes: &[Take]) -> Result<Vec<Table>> {
    let (mut shots, mut names, mut entries) = (Vec::new(), Names::default(), 0);
    for take in takes {
        let cuts: Vec<u32> = cuts(set, take).into_iter().collect();
        entries += cuts.len() * (1 + take.ships.len() + set.followers.len());
        if entries > MAX_ENTRIES {
            return Err(Error::new(format!("the film would have more than {MAX_ENTRIES} shots and moves of ships")));
        }
        for (index, pair) in cuts.windows(2).enumerate() {
            let name = if index == 0 { take.order.name.clone() } else { format!("{}-cut-{index}", take.order.name) };
            shots.push(Piece { set, take, ticks: pair[0]..pair[1] }.write(&names.claim(&name, "again")));
        }
    }
    Ok(shots)
}

/// The take's two ends, and every tick between at which the camera or a ship jumps.
fn cuts(set: &Set, take: &Take) -> BTreeSet<u32> {
    let is_aimed = take.order.shot.target.is_some_and(|ship| ship < set.mission.ships().len());
    let camera = take.camera.windows(2).filter(|pair| {
        let [(before, [_, ended]), (after, [begun, _])] = [pair[0].what, pair[1].what];
        let is_same = |a: f32, b: f32| (a - b) % 360.0 == 0.0;
        let turns_on = is_aimed || (is_same(ended.yaw, begun.yaw) && is_same(ended.pitch, begun.pitch));
        !(turns_on && set.joins.holds(before.curve, after.curve))
    });
    let ships = take.ships.values().flat_map(|runs| runs.windows(2));
    let ships = ships.filter(|pair| !flows_into(set, pair[0].what, pair[1].what, pair[1].start));
    camera.map(|pair| pair[1].start).chain(ships.map(|pair| pair[1].start)).chain([0, take.ticks]).collect()
}

fn flows_into(set: &Set, before: Motion, after: Motion, tick: u32) -> bool {
    let Motion::Along { pass, offset } = before else { return false };
    pass.share(tick) == 1.0
        && match after {
            Motion::At(position) => pass.curve.is_some_and(|curve| {
                Vec3::from(set.mission.curves()[curve].eval(pass.t(tick) as f32)) + Vec3::from(offset)
                    == position.into()
            }),
            Motion::Along { pass: next, offset: next_offset } => {
                let (first, second) = if pass.backwards { (next, pass) } else { (pass, next) };
                let is_same_order = (pass.backwards, offset) == (next.backwards, next_offset);
                is_same_order && next.share(tick) == 0.0 && set.joins.holds(first.curve, second.curve)
            }
        }
}

/// The part of a take between two cuts.
struct Piece<'a, 'm> {
    set: &'a mut Set<'m>,
    take: &'a Take,
    ticks: Range<u32>,
}

impl Piece<'_, '_> {
    fn write(mut self, name: &str) -> Table {
        let order = &self.take.order;
        let mut shot = build::shot(name, self.seconds(self.ticks.end));
        if let (0, Some(offset)) = (self.ticks.start, order.offset) {
            shot =
                shot.comment(&format!("The script asks for {} seconds, at offset 0x{offset:X}.", order.shot.seconds));
        }
        if let Some(held) = order.shot.held.and_then(|ships| self.set.actor_or_group(ships)) {
            shot = shot.set("hold", held);
        }
        shot = shot.set("camera.position", self.position()).set("camera.aim", self.aim());
        self.ships(shot).set("effects.letterbox", self.letterbox())
    }

    fn seconds(&self, tick: u32) -> f64 {
        f64::from(tick - self.ticks.start) / f64::from(TICKS_PER_SECOND)
    }

    fn position(&mut self) -> Value {
        let shot = self.take.order.shot;
        let passes: Vec<_> =
            during(&self.take.camera, &self.ticks).into_iter().map(|(ticks, run)| (ticks, run.0)).collect();
        let position = match (self.travel(&passes), shot.route) {
            (Some(travel), _) => travel,
            (None, Route::Ship(ship)) if let Some(actor) = self.set.actor(ship) => Table::new().set("follow", actor),
            _ => return to_film(self.take.eye).into(),
        };
        match shot.carrier.and_then(|ship| Some((self.set.actor(ship)?, self.set.mission.ships()[ship].position))) {
            Some((carrier, authored)) => position.set("ride", carrier).set("ride_from", to_film(authored)).into(),
            None => position.into(),
        }
    }

    /// A position along passes that follow one another in a chain.
    fn travel(&self, passes: &[(Range<u32>, Pass)]) -> Option<Table> {
        let (first, last) = (passes.first()?.1, passes.last()?.1);
        let head = if first.backwards { last.curve } else { first.curve }?;
        let count = self.set.joins.length(head);
        let skipped = if first.backwards { count - passes.len() } else { 0 };
        let mut keys = Vec::new();
        for (index, (ticks, pass)) in passes.iter().enumerate() {
            let arrival = (pass.began + i64::from(pass.ticks)).clamp(ticks.start.into(), ticks.end.into()) as u32;
            let progress = |tick| rounded(((skipped + index) as f64 + pass.share(tick)) / count as f64, 9);
            keys.extend([ticks.start, arrival].map(|tick| (self.seconds(tick), progress(tick))));
        }
        keys.dedup_by_key(|key| key.0);
        let mut travel =
            Table::new().set("path", path_name(head)).set("timing", if count == 1 { "parameter" } else { "segments" });
        if first.backwards {
            travel = travel.set("reverse", true);
        }
        let is_even = keys == [(0.0, 0.0), (self.seconds(self.ticks.end), 1.0)];
        Some(if is_even { travel } else { travel.set("progress", linear(&keys)) })
    }

    fn aim(&mut self) -> Table {
        if let Some(target) = self.take.order.shot.target.and_then(|ship| self.set.actor(ship)) {
            return build::look_at(target);
        }
        let runs = during(&self.take.camera, &self.ticks);
        let track = |angle: fn(Angles) -> f32| {
            let mut keys: Vec<(f64, f64)> = Vec::new();
            for (ticks, (pass, sweep)) in &runs {
                let [from, to] = sweep.map(|angles| decimal(angle(angles)));
                // A sweep may end a whole turn above where the next begins.
                let turns = keys.pop().map_or(0.0, |(_, ended)| ended - from);
                let key = |tick| (self.seconds(tick), rounded(turns + from + (to - from) * pass.share(tick), 6));
                keys.extend([ticks.start, ticks.end].map(key));
            }
            linear(&keys)
        };
        Table::new().set("yaw", track(|angles| -angles.yaw)).set("pitch", track(|angles| angles.pitch))
    }

    fn ships(&mut self, mut shot: Table) -> Table {
        let ridden = if let Route::Ship(ship) = self.take.order.shot.route { Some(ship) } else { None };
        let ships = self.take.ships.keys().chain(&self.set.followers).copied().chain(ridden);
        for ship in ships.collect::<BTreeSet<_>>() {
            let Some(name) = self.set.actor(ship) else { continue };
            let mut actor = self.ship(ship);
            if ridden == Some(ship) && !self.set.mission.ships()[ship].is_point() {
                actor = actor.set("visible", false);
            }
            if actor != Table::new() {
                shot = shot.entry("actors", &name, actor);
            }
        }
        shot
    }

    fn ship(&mut self, ship: usize) -> Table {
        let runs = self.take.ships.get(&ship).map_or(Vec::new(), |runs| during(runs, &self.ticks));
        let along = |(ticks, motion): &(Range<u32>, Motion)| match *motion {
            Motion::Along { pass, .. } => Some((ticks.clone(), pass)),
            Motion::At(_) => None,
        };
        let actor = Table::new();
        let actor =
            match (runs.first().map(|run| run.1), self.travel(&runs.iter().filter_map(along).collect::<Vec<_>>())) {
                (Some(Motion::Along { offset, .. }), Some(travel)) => {
                    let actor = actor.set("position", travel);
                    return if offset == [0.0; 3] { actor } else { actor.set("parent", self.set.offset_point(offset)) };
                }
                (Some(Motion::At(at)), _) if at != self.set.mission.ships()[ship].position => {
                    actor.set("position", to_film(at))
                }
                _ => actor,
            };
        match self.set.aim(ship).filter(|_| self.set.followers.contains(&ship)) {
            Some(aim) => actor.set("aim", aim),
            None => actor,
        }
    }

    /// The bars grow by their full height in a second.
    fn letterbox(&self) -> Value {
        let grown = FULL_BARS * f64::from(self.ticks.start) / f64::from(TICKS_PER_SECOND);
        let bars = rounded(f64::from(self.take.bars) + grown, 3).min(FULL_BARS);
        let ticks_left = ((1.0 - bars / FULL_BARS) * f64::from(TICKS_PER_SECOND)).round() as u32;
        let seconds = self.seconds(self.ticks.end.min(self.ticks.start + ticks_left));
        linear(&[(0.0, bars), (seconds, rounded(bars + FULL_BARS * seconds, 3))])
    }
}
