//! StarLancer missions, scripts and archives.

use super::{floats, put};

pub const NO_SHIP: u16 = 0xFFFF;
pub const SHIPS: usize = 3;
pub const SCRIPT: usize = 6;
pub const CURVES: usize = 16;
const STRIDES: [(usize, usize); 11] =
    [(0, 1), (2, 12), (3, 0x4C), (4, 0x14), (5, 0x30), (6, 2), (7, 8), (8, 0x1C), (12, 12), (13, 12), (16, 0x44)];
/// What fills spare room and unknown fields.
const JUNK: u8 = 0xA5;

#[derive(Clone, Default)]
pub struct Dte {
    sections: [Vec<u8>; 27],
}

/// An object ID.
#[derive(Clone, Copy)]
pub struct Id(pub u16);

impl Dte {
    /// Ships 0 to `count - 1`: the player, then curve points, all at the origin.
    pub fn with_ships(count: usize) -> Self {
        let mut dte = Self::default();
        dte.ship("Player", 1, [0.0; 3]);
        (1..count).for_each(|index| _ = dte.ship(&format!("Point {index}"), 0x3E4, [0.0; 3]));
        dte
    }

    pub fn ship(&mut self, name: &str, kind: u16, position: [f32; 3]) -> u16 {
        let index = (self.sections[SHIPS].len() / 0x4C) as u16;
        let mut record = vec![JUNK; 0x4C];
        put(&mut record, 0, &u32::from(self.object(0).0).to_le_bytes());
        put(&mut record, 4, &self.name(name));
        record[0x14] = 0xFF;
        put(&mut record, 0x18, &kind.to_le_bytes());
        put(&mut record, 0x40, &[0xFF; 2]);
        put(&mut record, 0x48, &[0; 4]);
        self.sections[SHIPS].extend(record);
        self.place(index, position).turn(index, 0, 0);
        index
    }

    pub fn set(&mut self, ship: u16, field: usize, bytes: &[u8]) -> &mut Self {
        put(&mut self.sections[SHIPS], usize::from(ship) * 0x4C + field, bytes);
        self
    }

    pub fn place(&mut self, ship: u16, position: [f32; 3]) -> &mut Self {
        self.set(ship, 0x08, &floats(&position)).set(ship, 0x1C, &floats(&position))
    }

    pub fn turn(&mut self, ship: u16, yaw: i16, pitch: i16) -> &mut Self {
        self.set(ship, 0x2C, &yaw.to_le_bytes().repeat(2)).set(ship, 0x38, &pitch.to_le_bytes().repeat(2))
    }

    pub fn mark(&mut self, ship: u16, curve: i16, at: f32) -> &mut Self {
        self.set(ship, 0x18, &0x3E3_u16.to_le_bytes()).set(ship, 0x40, &curve.to_le_bytes()).set(
            ship,
            0x44,
            &floats(&[at]),
        )
    }

    pub fn id(&self, ship: u16) -> Id {
        let record = &self.sections[SHIPS][usize::from(ship) * 0x4C..];
        Id(u16::from_le_bytes([record[0], record[1]]))
    }

    /// `ships` are start, end and the two handles; `vectors` are from, to, leaving and arriving.
    pub fn curve(&mut self, ships: [u16; 4], vectors: [[f32; 3]; 4]) -> &mut Self {
        let references = ships.map(|ship| (0xEE00_0000 | u32::from(ship)).to_le_bytes());
        let halves =
            [0, 2].map(|at| [references[at..at + 2].concat(), floats(vectors[at..at + 2].as_flattened())].concat());
        self.sections[CURVES].extend([halves.concat(), vec![JUNK; 4]].concat());
        self
    }

    /// A curve along Z with zero tangents.
    pub fn straight(&mut self, start: u16, end: u16, from: f32, to: f32) -> &mut Self {
        self.curve([start, end, NO_SHIP, NO_SHIP], [[0.0, 0.0, from], [0.0, 0.0, to], [0.0; 3], [0.0; 3]])
    }

    pub fn group(&mut self, name: &str, ships: &[u16]) -> Id {
        let (index, id) = (self.sections[4].len() / 0x14, self.object(1));
        ships.iter().for_each(|&ship| _ = self.set(ship, 0x14, &[index as u8]));
        let record = [&id.0.to_le_bytes()[..], &[JUNK; 2], &self.name(name), &[JUNK; 2], &[0xFF], &[JUNK; 11]].concat();
        self.sections[4].extend(record);
        id
    }

    pub fn squad(&mut self, name: &str, members: &[Id]) -> Id {
        let (index, first, id) = (self.sections[12].len() / 12, self.sections[13].len() / 12, self.object(2));
        let record = |a: u16, b: [u8; 2], c: u16| {
            [a.to_le_bytes(), [JUNK; 2], b, [JUNK; 2], c.to_le_bytes(), [JUNK; 2]].concat()
        };
        let name = self.name(name);
        self.sections[12].extend(record(id.0, name, first as u16));
        self.sections[13]
            .extend(members.iter().flat_map(|member| record(member.0, (index as u16).to_le_bytes(), 0xFF)));
        id
    }

    pub fn global(&mut self, name: &str, value: u32) {
        let record = [&self.name(name)[..], &[JUNK; 2], &value.to_le_bytes(), &[JUNK; 4]].concat();
        self.sections[2].extend(record);
    }

    /// A part that runs `code` and returns. The first part runs when the mission starts.
    pub fn part(&mut self, name: &str, code: &[&[u8]]) -> &mut Self {
        self.raw_part(name, &block(code))
    }

    pub fn raw_part(&mut self, name: &str, block: &[u8]) -> &mut Self {
        let mut record = vec![0; 0x1C];
        put(&mut record, 0, &self.name(name));
        put(&mut record, 0x0A, &self.code(block));
        record[0x0C] = self.sections[8].is_empty().into();
        self.sections[8].extend(record);
        self
    }

    /// A trigger that fires once.
    pub fn trigger(&mut self, owner: Option<Id>, condition: u8, code: &[&[u8]]) -> &mut Self {
        if let Some(owner) = owner {
            let index = (self.sections[5].len() / 0x30) as u8;
            put(&mut self.sections[7], usize::from(owner.0) * 8 + 1, &[1, index, 0]);
        }
        let record = [&[condition, 0][..], &self.code(&block(code)), &[JUNK; 0x2C]].concat();
        self.sections[5].extend(record);
        self
    }

    /// The image, with junk-filled room for `spare` more records in each table.
    pub fn with_room(&self, spare: usize) -> Vec<u8> {
        let mut image = [0, 0, 0, 15, 0xFF, 0xFF, 0, 0].repeat(27);
        for (slot, stride) in STRIDES {
            let (count, offset) = ((self.sections[slot].len() / stride) as u16, image.len() as u32);
            put(&mut image, slot * 8, &count.to_le_bytes());
            put(&mut image, slot * 8 + 4, &offset.to_le_bytes());
            image.extend([self.sections[slot].clone(), vec![JUNK; spare * stride]].concat());
        }
        image
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.with_room(4)
    }

    fn object(&mut self, kind: u8) -> Id {
        self.sections[7].extend([kind, 0, 0, 0, JUNK, JUNK, JUNK, JUNK]);
        Id((self.sections[7].len() / 8 - 1) as u16)
    }

    fn name(&mut self, name: &str) -> [u8; 2] {
        let offset = self.sections[0].len() as u16;
        self.sections[0].extend(name.chars().map(|letter| letter as u8).chain([0]));
        offset.to_le_bytes()
    }

    fn code(&mut self, block: &[u8]) -> [u8; 2] {
        let position = self.sections[SCRIPT].len() / 2;
        self.sections[SCRIPT].extend(block);
        (position as u16).to_le_bytes()
    }
}

/// Where a section starts in an image.
pub fn section(image: &[u8], slot: usize) -> usize {
    u32::from_le_bytes(image[slot * 8 + 4..][..4].try_into().unwrap()) as usize
}

fn block(code: &[&[u8]]) -> Vec<u8> {
    let mut block = [&[0, 0][..], &code.concat(), &[0x43]].concat();
    block.resize(block.len().next_multiple_of(4), 0);
    let length = block.len() as u16;
    put(&mut block, 0, &length.to_le_bytes());
    block
}

/// Pieces of bytecode.
pub mod code {
    pub const NONE: &[u8] = &[0x48];
    pub const START: &[u8] = &[0x21, 0x10];
    pub const STACK: &[u8] = &[0x21, 0x52];
    pub const STOP: &[u8] = &[0x21, 0x24];
    pub const WAIT_FOR_CAMERA: &[u8] = &[0x21, 0x50];

    /// The arguments of a shot along a curve, with no target, carrier or held ships.
    pub fn along(curve: u8, seconds: u8) -> [u8; 7] {
        [0x49, curve, 0x48, 0x32, seconds, 0x48, 0x48]
    }

    pub fn wait(seconds: u8) -> [u8; 4] {
        [0x32, seconds, 0x21, 0x05]
    }
}

/// RefPack that stores `data` as literals.
pub fn refpack(data: &[u8]) -> Vec<u8> {
    let mut packed = [&[0x10, 0xFB], &(data.len() as u32).to_be_bytes()[1..]].concat();
    let (words, rest) = data.split_at(data.len() / 4 * 4);
    for run in words.chunks(112) {
        packed.extend([&[0xE0 + (run.len() / 4 - 1) as u8], run].concat());
    }
    [&packed, &[0xFC + rest.len() as u8][..], rest].concat()
}

/// An archive that counts one member too many, as shipped ones do.
pub fn hog(members: &[(&str, &[u8])]) -> Vec<u8> {
    let filler = [0xCD; 13];
    let start = 16 + members.iter().map(|(name, _)| 9 + name.len()).sum::<usize>() + filler.len();
    let word = |value: usize| (value as u32).to_be_bytes();
    let (mut directory, mut data) = (Vec::new(), Vec::<u8>::new());
    for (name, bytes) in members {
        directory.extend([&word(start + data.len())[..], &word(bytes.len()), name.as_bytes(), &[0]].concat());
        data.extend(*bytes);
    }
    [&b"BIGF"[..], &word(start + data.len()), &word(members.len() + 1), &word(start), &directory, &filler, &data]
        .concat()
}
