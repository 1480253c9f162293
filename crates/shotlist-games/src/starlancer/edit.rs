//! Changing a mission's curves in place. An edit that fails leaves the mission as it was.

use super::directory::{CURVES, Directory, OBJECTS, SHIPS};
use super::records::{CURVE_POINT_KIND, MAX_COORDINATE, curve_field, ship_field};
use super::{Angles, Curve, Mission};
use crate::error::{Error, Result};

/// A script names a curve in one byte.
const MAX_CURVES: usize = 256;

impl Mission {
    /// Rewrites a curve, and moves those of its four ships whose vectors changed. Other curves keep their shapes.
    pub fn set_curve(&mut self, index: usize, curve: Curve) -> Result<(), Error> {
        let Some(&old) = self.curves().get(index) else {
            return Err(Error::new(format!("there is no curve {index}: the mission has {}", self.curves().len())));
        };
        self.edit(|draft| draft.write_curve(index, &curve, Some(&old)))
    }

    /// Appends a curve, moves its ships to match it and gives its index. It needs an end ship.
    pub fn add_curve(&mut self, curve: Curve) -> Result<usize, Error> {
        let index = self.curves().len();
        if index >= MAX_CURVES {
            return Err(Error::new(format!("the mission has {index} curves, and a script can name only {MAX_CURVES}")));
        }
        if curve.end.is_none() {
            return Err(Error::new("a new curve needs an end ship"));
        }
        self.edit(|draft| {
            draft.directory.append(&mut draft.image, CURVES)?.fill(0);
            draft.write_curve(index, &curve, None)
        })?;
        Ok(index)
    }

    /// Appends an invisible ship to serve as a curve's end or handle, and gives its index. Angles round to whole degrees.
    pub fn add_point(&mut self, position: [f32; 3], angles: Angles) -> Result<usize, Error> {
        let index = self.ships().len();
        let template = self.ships().iter().position(|ship| ship.kind == CURVE_POINT_KIND);
        let ship_ids = self.ships().iter().map(|ship| ship.id as u16);
        let ids = ship_ids.chain(self.groups().iter().map(|g| g.id)).chain(self.squads().iter().map(|s| s.id));
        let taken: Vec<usize> = ids.map(usize::from).collect();
        self.edit(|draft| {
            let id = loop {
                let id = draft.directory.count(OBJECTS);
                draft.directory.append(&mut draft.image, OBJECTS)?.fill(0);
                if !taken.contains(&id) {
                    break id as u32;
                }
            };
            draft.append_point(template)?;
            draft.put_ship(index, 0, &id.to_le_bytes());
            draft.turn_ship(index, angles)?;
            draft.move_ship(index, position)
        })?;
        Ok(index)
    }

    /// Moves the marker `ship` to the parameter `at` of `curve`.
    pub fn set_marker(&mut self, ship: usize, curve: usize, at: f32) -> Result<(), Error> {
        if curve >= self.curves().len() {
            return Err(Error::new(format!("there is no curve {curve} for a marker to be on")));
        }
        if self.ships().get(ship).is_none_or(|ship| ship.marker.is_none()) {
            return Err(Error::new(format!("ship {ship} is not a marker")));
        }
        self.edit(|draft| {
            draft.put_ship(ship, ship_field::MARKED_CURVE, &(curve as u16).to_le_bytes());
            draft.put_ship(ship, ship_field::MARKED_AT, &encode(&[at])?);
            Ok(())
        })
    }

    fn edit(&mut self, change: impl FnOnce(&mut Draft) -> Result<()>) -> Result<()> {
        let mut draft = Draft { image: self.image.clone(), directory: self.directory.clone() };
        change(&mut draft)?;
        *self = Self::from_image(draft.image)?;
        Ok(())
    }
}

struct Draft {
    image: Vec<u8>,
    directory: Directory,
}

impl Draft {
    fn put(&mut self, offset: usize, bytes: &[u8]) {
        self.image[offset..offset + bytes.len()].copy_from_slice(bytes);
    }

    fn put_ship(&mut self, ship: usize, field: usize, bytes: &[u8]) {
        self.put(self.directory.record(SHIPS, ship) + field, bytes);
    }

    fn write_curve(&mut self, index: usize, curve: &Curve, old: Option<&Curve>) -> Result<()> {
        let record = self.directory.record(CURVES, index);
        let ship_count = self.directory.count(SHIPS);
        for slot in 0..4 {
            let (ship, vector, place) = corner(curve, slot);
            let before = old.map(|old| corner(old, slot));
            let is_new_ship = before.is_none_or(|before| before.0 != ship);
            if is_new_ship {
                if let Some(ship) = ship.filter(|&ship| ship >= ship_count) {
                    return Err(Error::new(format!("curve {index} names ship {ship}, but there are {ship_count}")));
                }
                let reference = 0xFF00_0000 | ship.map_or(0xFFFF, |ship| ship as u32);
                self.put(record + curve_field::SHIPS[slot], &reference.to_le_bytes());
            }
            if before.is_none_or(|before| before.1 != vector) {
                self.put(record + curve_field::VECTORS[slot], &encode(&vector)?);
            }
            let has_moved = is_new_ship || before.is_some_and(|before| before.2 != place);
            if let Some(ship) = ship.filter(|&ship| has_moved && ship < ship_count) {
                self.move_ship(ship, place)?;
            }
        }
        Ok(())
    }

    /// A copy of an existing point keeps the fields whose meaning is not known.
    fn append_point(&mut self, template: Option<usize>) -> Result<()> {
        let mut record = vec![0; SHIPS.stride];
        if let Some(ship) = template {
            record.copy_from_slice(&self.image[self.directory.record(SHIPS, ship)..][..SHIPS.stride]);
        } else {
            record[ship_field::GROUP] = u8::MAX;
            record[ship_field::KIND..][..2].copy_from_slice(&CURVE_POINT_KIND.to_le_bytes());
            record[ship_field::MARKED_CURVE..][..2].fill(u8::MAX);
        }
        self.directory.append(&mut self.image, SHIPS)?.copy_from_slice(&record);
        Ok(())
    }

    fn move_ship(&mut self, ship: usize, position: [f32; 3]) -> Result<()> {
        let bytes = encode(&position)?;
        self.put_ship(ship, ship_field::RUNTIME_POSITION, &bytes);
        self.put_ship(ship, ship_field::POSITION, &bytes);
        Ok(())
    }

    fn turn_ship(&mut self, ship: usize, angles: Angles) -> Result<()> {
        for (field, degrees) in
            [(ship_field::YAW, angles.yaw), (ship_field::PITCH, angles.pitch), (ship_field::ROLL, 0.0)]
        {
            if !(-360.0..=360.0).contains(&degrees) {
                return Err(Error::new(format!("a ship's angles lie within ±360 degrees, and {degrees} does not")));
            }
            // The runtime copy comes just before the authored one.
            self.put_ship(ship, field - 2, &(degrees.round() as i16).to_le_bytes().repeat(2));
        }
        Ok(())
    }
}

/// One of a curve's four ships, the vector that goes with it, and where that vector puts the ship.
fn corner(curve: &Curve, slot: usize) -> (Option<usize>, [f32; 3], [f32; 3]) {
    let handles = curve.handle_positions();
    match slot {
        0 => (curve.start, curve.from, curve.from),
        1 => (curve.end, curve.to, curve.to),
        2 => (curve.handles[0], curve.leaving, handles[0]),
        _ => (curve.handles[1], curve.arriving, handles[1]),
    }
}

fn encode(numbers: &[f32]) -> Result<Vec<u8>> {
    match numbers.iter().find(|number| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(*number)) {
        Some(number) => Err(Error::new(format!("a mission holds numbers within ±{MAX_COORDINATE:e}, not {number:e}"))),
        None => Ok(numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
    }
}
