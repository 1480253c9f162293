//! The records of a mission's tables, and how each is stored.

use super::directory::{self, Directory, Section};
use super::{Angles, Curve};
use crate::bytes::{ByteOrder, Reader, printable};
use crate::error::{Error, Result};

/// Far beyond the 1e7 that missions reach, and small enough that no sum or square overflows an `f32`.
pub(super) const MAX_COORDINATE: f32 = 1e12;
const MAX_NAME: usize = 255;

pub(super) const MARKER_KIND: u16 = 0x3E3;
pub(super) const CURVE_POINT_KIND: u16 = 0x3E4;

/// Offsets within a ship record.
pub(super) mod ship_field {
    pub const NAME: usize = 0x04;
    pub const RUNTIME_POSITION: usize = 0x08;
    pub const GROUP: usize = 0x14;
    pub const KIND: usize = 0x18;
    pub const POSITION: usize = 0x1C;
    pub const YAW: usize = 0x2E;
    pub const PITCH: usize = 0x3A;
    pub const MARKED_CURVE: usize = 0x40;
    pub const MARKED_AT: usize = 0x44;
    pub const ROLL: usize = 0x4A;
}

/// Offsets within a curve record.
pub(super) mod curve_field {
    /// Start, end and the two handles.
    pub const SHIPS: [usize; 4] = [0x00, 0x04, 0x20, 0x24];
    /// From, to, leaving and arriving.
    pub const VECTORS: [usize; 4] = [0x08, 0x14, 0x28, 0x34];
}

/// Anything placed in a mission, invisible points included.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ship {
    /// Its object ID, which triggers and squads know it by.
    pub id: u32,
    /// Its name, which may be empty or shared.
    pub name: String,
    /// Its type: `0x3E3` a point or marker, `0x3E4` a curve's end or handle, `0x3E5` a waypoint, `0x3E7` a nav point.
    pub kind: u16,
    /// The index of its flight group.
    pub group: Option<usize>,
    /// Its authored position.
    pub position: [f32; 3],
    /// Its authored yaw and pitch.
    pub angles: Angles,
    /// Its authored roll in degrees.
    pub roll: f32,
    /// The place on a curve that it marks.
    pub marker: Option<Marker>,
}

impl Ship {
    /// Whether it is one of the kinds that the game never draws.
    pub fn is_point(&self) -> bool {
        matches!(self.kind, MARKER_KIND | CURVE_POINT_KIND | 0x3E5 | 0x3E7)
    }
}

/// A place on a curve where passing raises an event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The curve's index.
    pub curve: usize,
    /// The curve's parameter there.
    pub at: f32,
}

/// Ships that are created and ordered about together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlightGroup {
    /// Its object ID.
    pub id: u16,
    /// Its name.
    pub name: String,
    /// Its wing; 0 is the player's.
    pub wing: Option<u8>,
}

/// A named set of ships, flight groups and other squads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Squad {
    /// Its object ID.
    pub id: u16,
    /// Its name.
    pub name: String,
    /// Its direct members. Squads may contain each other.
    pub members: Vec<Subject>,
}

/// One or more ships, by an index into the mission's table of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// One ship.
    Ship(usize),
    /// The ships of a flight group.
    Group(usize),
    /// The ships of a squad, at any depth.
    Squad(usize),
}

/// A variable of the script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Global {
    /// Its name.
    pub name: String,
    /// Its value when the mission starts.
    pub initial: u32,
}

/// A named routine of the script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Its name.
    pub name: String,
    /// Where its code is, in bytes from the start of the script.
    pub block: Option<usize>,
    /// Whether it runs when the mission starts.
    pub runs_at_start: bool,
    /// How many arguments it takes.
    pub arguments: u8,
}

/// Code that runs when something happens to an object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// What must happen, such as [`Trigger::CAMERA_REACHED`].
    pub condition: u8,
    /// How often it may fire; `None` is without limit.
    pub times: Option<u8>,
    /// Where its code is, in bytes from the start of the script.
    pub block: Option<usize>,
    /// Whom it must happen to.
    pub subject: Option<Subject>,
    /// Whether an object lists it. The game never runs the others, and their positions are often junk.
    pub is_owned: bool,
}

impl Trigger {
    /// The director's camera passed a marker or the end of a curve.
    pub const CAMERA_REACHED: u8 = 3;
    /// A ship that follows a path did.
    pub const SHIP_REACHED: u8 = 4;
}

/// Reads the tables of one image.
pub(super) struct Tables<'a> {
    image: Reader<'a>,
    directory: &'a Directory,
}

impl<'a> Tables<'a> {
    pub fn new(image: &'a [u8], directory: &'a Directory) -> Self {
        Self { image: Reader::new(image, ByteOrder::Little, "the mission"), directory }
    }

    pub fn each<T>(&self, section: Section, read: impl Fn(Reader<'a>) -> Result<T>) -> Result<Vec<T>> {
        let records = 0..self.directory.count(section);
        records.map(|index| read(self.image.at(self.directory.record(section, index)))).collect()
    }

    /// A name that points outside the string table is empty: nothing depends on names.
    pub fn name(&self, mut field: Reader) -> Result<String> {
        let strings = self.image.part(self.directory.range(directory::STRINGS), "the string table");
        let text = strings.skip(field.u16()?.into()).rest();
        let length = text.iter().take(MAX_NAME).take_while(|&&byte| byte != 0).count();
        Ok(printable(&text[..length]))
    }

    pub fn ship(&self, record: Reader) -> Result<Ship> {
        let angle = |field| record.skip(field).i16().map(f32::from);
        let kind = record.skip(ship_field::KIND).u16()?;
        let marker = match usize::try_from(record.skip(ship_field::MARKED_CURVE).i16()?) {
            Ok(curve) if kind == MARKER_KIND => {
                Some(Marker { curve, at: number(&mut record.skip(ship_field::MARKED_AT), "a marker's place")? })
            }
            _ => None,
        };
        Ok(Ship {
            id: record.skip(0).u32()?,
            name: self.name(record.skip(ship_field::NAME))?,
            kind,
            group: short_index(record.skip(ship_field::GROUP))?.map(usize::from),
            position: vector(record.skip(ship_field::POSITION), "a ship's position")?,
            angles: Angles::new(angle(ship_field::YAW)?, angle(ship_field::PITCH)?),
            roll: angle(ship_field::ROLL)?,
            marker,
        })
    }

    pub fn group(&self, record: Reader) -> Result<FlightGroup> {
        Ok(FlightGroup {
            id: record.skip(0).u16()?,
            name: self.name(record.skip(4))?,
            wing: short_index(record.skip(8))?,
        })
    }

    pub fn global(&self, record: Reader) -> Result<Global> {
        Ok(Global { name: self.name(record)?, initial: record.skip(4).u32()? })
    }

    pub fn part(&self, record: Reader) -> Result<Part> {
        Ok(Part {
            name: self.name(record)?,
            block: block(record.skip(0x0A))?,
            runs_at_start: record.skip(0x0C).u8()? & 1 != 0,
            arguments: record.skip(0x0D).u8()?,
        })
    }
}

pub(super) fn curve(record: Reader) -> Result<Curve> {
    let [start, end, first, second] = curve_field::SHIPS.map(|field| index(record.skip(field)));
    let [from, to, leaving, arriving] =
        curve_field::VECTORS.map(|field| vector(record.skip(field), "a curve's vector"));
    let handles = [first?, second?];
    Ok(Curve { start: start?, end: end?, handles, from: from?, to: to?, leaving: leaving?, arriving: arriving? })
}

/// A trigger whose owner is not known yet.
pub(super) fn trigger(record: Reader) -> Result<Trigger> {
    let times = match record.skip(1).u8()? {
        0 => Some(1),
        2 => Some(record.skip(0x19).u8()?),
        _ => None,
    };
    Ok(Trigger {
        condition: record.skip(0).u8()?,
        times,
        block: block(record.skip(2))?,
        subject: None,
        is_owned: false,
    })
}

pub(super) fn index(mut field: Reader) -> Result<Option<usize>> {
    Ok(Some(field.u16()?).filter(|&index| index != u16::MAX).map(usize::from))
}

fn short_index(mut field: Reader) -> Result<Option<u8>> {
    Ok(Some(field.u8()?).filter(|&index| index != u8::MAX))
}

fn block(field: Reader) -> Result<Option<usize>> {
    Ok(index(field)?.map(|half| half * 2))
}

fn vector(mut field: Reader, what: &str) -> Result<[f32; 3]> {
    Ok([number(&mut field, what)?, number(&mut field, what)?, number(&mut field, what)?])
}

fn number(field: &mut Reader, what: &str) -> Result<f32> {
    let (offset, value) = (field.position(), field.f32()?);
    if value.abs() <= MAX_COORDINATE {
        Ok(value)
    } else {
        Err(Error::at(offset, format!("{what} holds {value:e}; expected a number within ±{MAX_COORDINATE:e}")))
    }
}
