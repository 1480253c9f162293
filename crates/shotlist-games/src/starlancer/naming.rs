//! How a mission's ships, curves and axes appear in a film.

use super::{Mission, Subject};
use crate::convert::{Names, decimal};

/// The film's name for each ship, flight group and squad.
pub(super) struct Naming {
    pub ships: Vec<String>,
    groups: Vec<String>,
    squads: Vec<String>,
    pub taken: Names,
}

impl Naming {
    pub fn new(mission: &Mission) -> Self {
        let mut taken = Names::default();
        let mut claim = |kind: &str, names: Vec<&String>| -> Vec<String> {
            names.into_iter().enumerate().map(|(index, name)| taken.claim(name, &format!("{kind}-{index}"))).collect()
        };
        let ships = claim("ship", mission.ships().iter().map(|ship| &ship.name).collect());
        let groups = claim("group", mission.groups().iter().map(|group| &group.name).collect());
        let squads = claim("squad", mission.squads().iter().map(|squad| &squad.name).collect());
        Self { ships, groups, squads, taken }
    }

    pub fn of(&self, subject: Subject) -> Option<&str> {
        let (names, index) = match subject {
            Subject::Ship(index) => (&self.ships, index),
            Subject::Group(index) => (&self.groups, index),
            Subject::Squad(index) => (&self.squads, index),
        };
        names.get(index).map(String::as_str)
    }
}

pub(super) fn path_name(curve: usize) -> String {
    format!("curve-{curve}")
}

pub(super) fn curve_of(path_name: &str) -> Option<usize> {
    path_name.strip_prefix("curve-")?.parse().ok().filter(|&curve| self::path_name(curve) == path_name)
}

/// The game's Y points down and its Z forward; a film's point up and back.
pub(super) fn to_film([x, y, z]: [f32; 3]) -> [f64; 3] {
    [x, -y, -z].map(decimal)
}

pub(super) fn to_game([x, y, z]: [f64; 3]) -> [f32; 3] {
    [x, -y, -z].map(|number| number as f32 + 0.0)
}
