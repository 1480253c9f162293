//! What an imported mission's shots share: stand-in ships, groups and paths.

use std::collections::{BTreeMap, BTreeSet};

use shotlist::build::Table;

use super::paths::Joins;
use super::take::{Motion, Take};
use crate::convert::decimal;
use crate::starlancer::naming::{Naming, path_name, to_film};
use crate::starlancer::{Mission, Subject};

const STAND_IN: &str = "stand-in";
const PLAYER_COLOR: &str = "#e0a040";
const SHIP_COLOR: &str = "#9fb0c4";

pub(super) struct Set<'m> {
    pub mission: &'m Mission,
    pub joins: Joins,
    naming: Naming,
    /// The ships that the film needs: every real one, and the points that a shot names.
    cast: BTreeSet<usize>,
    /// The ships that fly a path somewhere, and so have no aim of their own outside the shots.
    pub followers: BTreeSet<usize>,
    groups: BTreeMap<String, Vec<String>>,
    /// Points that carry a shifted path.
    offset_points: Vec<(String, [f32; 3])>,
}

impl<'m> Set<'m> {
    pub fn new(mission: &'m Mission, takes: &[Take]) -> Self {
        let ships = takes.iter().flat_map(|take| &take.ships);
        let followers = ships.filter(|(_, runs)| runs.iter().any(|run| matches!(run.what, Motion::Along { .. })));
        Self {
            mission,
            joins: Joins::new(mission),
            naming: Naming::new(mission),
            cast: (0..mission.ships().len()).filter(|&ship| !mission.ships()[ship].is_point()).collect(),
            followers: followers.map(|(&ship, _)| ship).collect(),
            groups: BTreeMap::new(),
            offset_points: Vec::new(),
        }
    }

    /// The actor for a ship, if there is such a ship.
    pub fn actor(&mut self, ship: usize) -> Option<String> {
        let name = self.naming.ships.get(ship)?;
        self.cast.insert(ship);
        Some(name.clone())
    }

    /// The actor or group that stands for `subject`, if it has any ships.
    pub fn actor_or_group(&mut self, subject: Subject) -> Option<String> {
        let name = self.naming.of(subject)?.to_owned();
        let members: Vec<String> =
            self.mission.members(subject).into_iter().filter_map(|ship| self.actor(ship)).collect();
        if members.is_empty() {
            return None;
        }
        if !matches!(subject, Subject::Ship(_)) {
            self.groups.insert(name.clone(), members);
        }
        Some(name)
    }

    pub fn offset_point(&mut self, offset: [f32; 3]) -> String {
        if let Some((name, _)) = self.offset_points.iter().find(|point| point.1 == offset) {
            return name.clone();
        }
        let name = self.naming.taken.claim(&format!("path-offset-{}", self.offset_points.len() + 1), "point");
        self.offset_points.push((name.clone(), offset));
        name
    }

    /// A ship's authored angles, unless it is unturned or never drawn.
    pub fn aim(&self, ship: usize) -> Option<Table> {
        let ship = &self.mission.ships()[ship];
        let angles = [("yaw", -ship.angles.yaw), ("pitch", ship.angles.pitch), ("roll", -ship.roll)];
        let turned = angles.into_iter().filter(|(_, degrees)| *degrees != 0.0 && !ship.is_point());
        Some(turned.fold(Table::new(), |aim, (key, degrees)| aim.set(key, decimal(degrees))))
            .filter(|aim| *aim != Table::new())
    }

    pub fn write(&self, mut film: Table) -> Table {
        if self.cast.iter().any(|&ship| !self.mission.ships()[ship].is_point()) {
            film = film.entry("shapes", STAND_IN, self.stand_in());
        }
        for &index in &self.cast {
            let ship = &self.mission.ships()[index];
            let mut actor = Table::new().set("position", to_film(ship.position));
            if let Some(aim) = self.aim(index).filter(|_| !self.followers.contains(&index)) {
                actor = actor.set("aim", aim);
            }
            if !ship.is_point() {
                actor = actor.set("shape", STAND_IN).set("color", if index == 0 { PLAYER_COLOR } else { SHIP_COLOR });
            }
            film = film.entry("actors", &self.naming.ships[index], actor);
        }
        for (name, offset) in &self.offset_points {
            film = film.entry("actors", name, Table::new().set("position", to_film(*offset)));
        }
        for (name, members) in &self.groups {
            film = film.entry("groups", name, members.clone());
        }
        let curves = 0..self.mission.curves().len();
        curves.fold(film, |film, curve| {
            film.entry("paths", &path_name(curve), self.joins.path(self.mission, &self.naming, curve))
        })
    }

    /// A dart that shows which way it faces. Missions do not say how large ships are, so it goes by the curves.
    fn stand_in(&self) -> Table {
        let mut lengths: Vec<f32> =
            self.mission.curves().iter().map(|curve| curve.length()).filter(|&l| l >= 1.0).collect();
        lengths.sort_by(f32::total_cmp);
        let unit = lengths.get(lengths.len() / 2).map_or(20.0, |length| f64::from(length / 100.0).ceil());
        let section = |z: f64, size: [f64; 2]| {
            Table::new().set("z", z * unit).set("size", size.map(|side| side * unit)).set("round", 0)
        };
        let shape = Table::new().set("loft", [section(-5.0, [0.0, 0.0]), section(5.0, [6.0, 2.0])]);
        shape.comment("Every ship's size is a guess.")
    }
}
