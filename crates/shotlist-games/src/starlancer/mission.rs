//! A `.dte` mission file.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::directory::{self, Directory};
use super::path::Chains;
use super::records::{self, Tables};
use super::{Curve, FlightGroup, Global, Hog, Part, Path, Ship, Squad, Subject, Trigger, refpack};
use crate::error::{Error, Result};

/// The most bytes that the game reads of a mission outside its archive.
pub const LOOSE_FILE_LIMIT: usize = 1_024_000;

/// A mission's tables, with the image they came from, so that an edit keeps every other byte.
#[derive(Clone, Debug)]
pub struct Mission {
    pub(super) image: Vec<u8>,
    pub(super) directory: Directory,
    pub(super) was_packed: bool,
    ships: Vec<Ship>,
    groups: Vec<FlightGroup>,
    squads: Vec<Squad>,
    curves: Vec<Curve>,
    globals: Vec<Global>,
    parts: Vec<Part>,
    triggers: Vec<Trigger>,
    chains: Chains,
    markers: HashMap<usize, Vec<(f32, usize)>>,
}

impl Mission {
    /// Reads a mission, plain or RefPack-compressed. A table may hold up to 8192 records.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if refpack::is_packed(bytes) {
            let mission = Self::from_image(refpack::expand(bytes)?).map_err(|error| error.within(EXPANDED))?;
            Ok(Self { was_packed: true, ..mission })
        } else {
            Self::from_image(bytes.to_vec())
        }
    }

    /// Reads the mission called `name` from an archive.
    pub fn from_hog(archive: &Hog, name: &str) -> Result<Self, Error> {
        Self::read(archive.member(name)?).map_err(|error| error.within(format!("member {name:?}")))
    }

    pub(super) fn from_image(image: Vec<u8>) -> Result<Self> {
        let directory = Directory::read(&image)?;
        let tables = Tables::new(&image, &directory);
        let ships = tables.each(directory::SHIPS, |record| tables.ship(record))?;
        let groups = tables.each(directory::GROUPS, |record| tables.group(record))?;
        let curves = tables.each(directory::CURVES, records::curve)?;
        let objects = read_objects(&tables, &ships, &groups)?;
        Ok(Self {
            squads: read_squads(&tables, &objects)?,
            triggers: read_triggers(&tables, &objects)?,
            globals: tables.each(directory::GLOBALS, |record| tables.global(record))?,
            parts: tables.each(directory::PARTS, |record| tables.part(record))?,
            chains: Chains::new(&curves),
            markers: markers_by_curve(&ships),
            was_packed: false,
            ships,
            groups,
            curves,
            directory,
            image,
        })
    }

    /// The uncompressed image with all edits, which is how the game wants a loose file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.image
    }

    /// Every placed record. The first is normally the player.
    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// The flight groups.
    pub fn groups(&self) -> &[FlightGroup] {
        &self.groups
    }

    /// The squads.
    pub fn squads(&self) -> &[Squad] {
        &self.squads
    }

    /// The curves.
    pub fn curves(&self) -> &[Curve] {
        &self.curves
    }

    /// The script's variables.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// The script's named routines.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The triggers.
    pub fn triggers(&self) -> &[Trigger] {
        &self.triggers
    }

    /// The curve flown after `curve`: the lowest-numbered other one that starts or ends at its end ship.
    pub fn successor(&self, curve: usize) -> Option<usize> {
        self.chains.successor(curve)
    }

    /// The path that begins with `curve`, if there is such a curve.
    pub fn path(&self, curve: usize) -> Option<Path> {
        self.chains.path(curve)
    }

    /// The markers on `curve` as (place, ship index), sorted by both.
    pub fn markers(&self, curve: usize) -> &[(f32, usize)] {
        self.markers.get(&curve).map_or(&[], Vec::as_slice)
    }

    /// The indices of the ships that `subject` stands for, in rising order.
    pub fn members(&self, subject: Subject) -> Vec<usize> {
        let mut found = HashSet::from([subject]);
        let mut unopened = vec![subject];
        while let Some(next) = unopened.pop() {
            if let Subject::Squad(squad) = next {
                let members = self.squads.get(squad).into_iter().flat_map(|squad| &squad.members);
                unopened.extend(members.filter(|&&member| found.insert(member)));
            }
        }
        let in_group = |ship: &Ship| ship.group.is_some_and(|group| found.contains(&Subject::Group(group)));
        let ships = self.ships.iter().enumerate();
        ships.filter(|(index, ship)| found.contains(&Subject::Ship(*index)) || in_group(ship)).map(|(i, _)| i).collect()
    }

    /// The ships that the game creates for its curves when the mission starts, in order.
    ///
    /// Of several curves that start at one ship, only the first is served.
    pub fn curve_ships(&self) -> Vec<usize> {
        let mut first_curves = vec![None; self.ships.len()];
        for curve in self.curves.iter().rev() {
            if let Some(first) = curve.start.and_then(|ship| first_curves.get_mut(ship)) {
                *first = Some(curve);
            }
        }
        let mut created = BTreeSet::new();
        let named = first_curves.into_iter().flatten().flat_map(|c| [c.start, c.handles[0], c.handles[1], c.end]);
        named.flatten().filter(|&ship| ship < self.ships.len() && created.insert(ship)).collect()
    }
}

/// What an offset counts from when the file was compressed.
pub(super) const EXPANDED: &str = "the mission, once expanded";

struct Object {
    subject: Option<Subject>,
    triggers: std::ops::Range<usize>,
}

fn read_objects(tables: &Tables, ships: &[Ship], groups: &[FlightGroup]) -> Result<Vec<Object>> {
    let squad_ids = tables.each(directory::SQUADS, |mut record| record.u16())?;
    let ships = ships.iter().enumerate().map(|(index, ship)| ((0, ship.id as u16), Subject::Ship(index)));
    let groups = groups.iter().enumerate().map(|(index, group)| ((1, group.id), Subject::Group(index)));
    let squads = squad_ids.iter().enumerate().map(|(index, &id)| ((2, id), Subject::Squad(index)));
    // Reversed, so that the first record with an ID wins.
    let subjects: HashMap<(u8, u16), Subject> = ships.chain(groups).chain(squads).rev().collect();
    let stored = tables.each(directory::OBJECTS, |mut record| Ok((record.u8()?, record.u8()?, record.u16()?)))?;
    let object = |((kind, count, first), id)| Object {
        subject: subjects.get(&(kind, id)).copied(),
        triggers: usize::from(first)..usize::from(first) + usize::from(count),
    };
    Ok(stored.into_iter().zip(0..).map(object).collect())
}

fn read_squads(tables: &Tables, objects: &[Object]) -> Result<Vec<Squad>> {
    let members = tables.each(directory::MEMBERS, |record| Ok((record.skip(0).u16()?, record.skip(4).u16()?)))?;
    let stored = tables.each(directory::SQUADS, |record| {
        Ok((record.skip(0).u16()?, tables.name(record.skip(4))?, records::index(record.skip(8))?))
    })?;
    let squad = |((id, name, first), index): ((_, _, Option<usize>), u16)| {
        let run = members.iter().skip(first.unwrap_or(usize::MAX)).take_while(|(_, owner)| *owner == index);
        Squad { id, name, members: run.filter_map(|(id, _)| objects.get(usize::from(*id))?.subject).collect() }
    };
    Ok(stored.into_iter().zip(0..).map(squad).collect())
}

fn read_triggers(tables: &Tables, objects: &[Object]) -> Result<Vec<Trigger>> {
    let mut triggers = tables.each(directory::TRIGGERS, records::trigger)?;
    for object in objects.iter().rev() {
        for trigger in triggers.iter_mut().take(object.triggers.end).skip(object.triggers.start) {
            (trigger.subject, trigger.is_owned) = (object.subject, true);
        }
    }
    Ok(triggers)
}

fn markers_by_curve(ships: &[Ship]) -> HashMap<usize, Vec<(f32, usize)>> {
    let mut markers = HashMap::<_, Vec<_>>::new();
    for (index, ship) in ships.iter().enumerate() {
        if let Some(marker) = ship.marker {
            markers.entry(marker.curve).or_default().push((marker.at, index));
        }
    }
    markers.values_mut().for_each(|list| list.sort_by(|a: &(f32, usize), b| a.0.total_cmp(&b.0)));
    markers
}
