//! Where a mission image keeps its tables.

use std::ops::Range;

use crate::bytes::{ByteOrder, Reader};
use crate::error::{Error, Result};

const SLOTS: usize = 27;
const SLOT_SIZE: usize = 8;
const ABSENT: usize = 0xFFFF;
/// Eight times the room that the largest table has in a shipped mission.
const MAX_RECORDS: usize = 8192;

#[derive(Clone, Copy)]
pub(super) struct Section {
    slot: usize,
    pub stride: usize,
    pub name: &'static str,
}

pub(super) const STRINGS: Section = Section { slot: 0, stride: 1, name: "string table" };
pub(super) const GLOBALS: Section = Section { slot: 2, stride: 0x0C, name: "global table" };
pub(super) const SHIPS: Section = Section { slot: 3, stride: 0x4C, name: "ship table" };
pub(super) const GROUPS: Section = Section { slot: 4, stride: 0x14, name: "flight group table" };
pub(super) const TRIGGERS: Section = Section { slot: 5, stride: 0x30, name: "trigger table" };
pub(super) const SCRIPT: Section = Section { slot: 6, stride: 2, name: "script" };
pub(super) const OBJECTS: Section = Section { slot: 7, stride: 8, name: "object table" };
pub(super) const PARTS: Section = Section { slot: 8, stride: 0x1C, name: "part table" };
pub(super) const SQUADS: Section = Section { slot: 12, stride: 0x0C, name: "squad table" };
pub(super) const MEMBERS: Section = Section { slot: 13, stride: 0x0C, name: "squad member table" };
pub(super) const CURVES: Section = Section { slot: 16, stride: 0x44, name: "curve table" };

const KNOWN: [Section; 11] =
    [STRINGS, GLOBALS, SHIPS, GROUPS, TRIGGERS, SCRIPT, OBJECTS, PARTS, SQUADS, MEMBERS, CURVES];

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    count: usize,
    offset: Option<usize>,
}

/// A directory whose tables all lie inside the image.
#[derive(Clone, Debug)]
pub(super) struct Directory {
    slots: [Slot; SLOTS],
    image_size: usize,
}

impl Directory {
    pub fn read(image: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(image, ByteOrder::Little, "the mission's directory");
        let mut slots = [Slot::default(); SLOTS];
        for slot in &mut slots {
            let (count, _flags, offset) = (reader.u16()?, reader.u16()?, reader.size()?);
            if offset != ABSENT {
                *slot = Slot { count: count.into(), offset: Some(offset) };
            }
        }
        let directory = Self { slots, image_size: image.len() };
        for slot in 0..SLOTS {
            let unknown = Section { slot, stride: 1, name: "table" };
            directory.check(KNOWN.into_iter().find(|known| known.slot == slot).unwrap_or(unknown))?;
        }
        Ok(directory)
    }

    fn check(&self, section: Section) -> Result<()> {
        let Section { slot, stride, name } = section;
        let (count, Range { start, end }) = (self.count(section), self.range(section));
        let problem = if count == 0 {
            return Ok(());
        } else if start < SLOTS * SLOT_SIZE {
            format!("starts at {start}, inside the directory; is this a mission file?")
        } else if end > self.image_size {
            format!(
                "runs from {start} to {end}, but the mission ends at {}; it is cut short or damaged",
                self.image_size
            )
        } else if stride > 2 && count > MAX_RECORDS {
            format!("has {count} records, and the limit is {MAX_RECORDS}")
        } else {
            return Ok(());
        };
        Err(Error::at(slot * SLOT_SIZE, format!("the {name} (section {slot}) {problem}")))
    }

    pub fn count(&self, section: Section) -> usize {
        self.slots[section.slot].count
    }

    /// The bytes in use.
    pub fn range(&self, section: Section) -> Range<usize> {
        let start = self.slots[section.slot].offset.unwrap_or(0);
        start..start.saturating_add(self.count(section) * section.stride)
    }

    pub fn record(&self, section: Section, index: usize) -> usize {
        self.range(section).start + index * section.stride
    }

    /// Counts one more record, if it fits before the next table, and gives its bytes.
    pub fn append<'a>(&mut self, image: &'a mut [u8], section: Section) -> Result<&'a mut [u8]> {
        let (count, end) = (self.count(section), self.range(section).end);
        let others = self.slots.iter().enumerate().filter(|(slot, _)| *slot != section.slot);
        let next = others.filter_map(|(_, slot)| slot.offset).filter(|&offset| offset >= end).min();
        let limit = next.unwrap_or(usize::MAX).min(self.image_size);
        if end < SLOTS * SLOT_SIZE || limit.saturating_sub(end) < section.stride || count == MAX_RECORDS {
            return Err(Error::new(format!("the mission's {} has no room after its {count} records", section.name)));
        }
        self.slots[section.slot].count += 1;
        image[section.slot * SLOT_SIZE..][..2].copy_from_slice(&(count as u16 + 1).to_le_bytes());
        Ok(&mut image[end..end + section.stride])
    }
}
