//! The tagged, nested blocks that an archive is made of.

use std::ops::Range;

use crate::bytes::{ByteOrder, Reader, printable};
use crate::error::{Error, Result};

pub(super) type Tag = [u8; 4];

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub tag: Tag,
    /// Where its tag is.
    pub start: usize,
    pub end: usize,
}

impl Block {
    /// The block at `start`, which must end by `limit`.
    pub fn read(bytes: &[u8], start: usize, limit: usize) -> Result<Self> {
        let mut header = Reader::new(bytes, ByteOrder::Big, "").part(start..limit, "a block's header");
        let (tag, length) = (header.array()?, header.size()?);
        let room = header.rest().len();
        if length > room {
            let parent = if limit == bytes.len() { "the file, which may be cut short" } else { "the block around it" };
            let cause = format!("block {} claims {length} bytes, but only {room} remain in {parent}", printable(&tag));
            return Err(Error::at(start, cause));
        }
        Ok(Self { tag, start, end: header.position() + length })
    }

    /// The blocks that fill `range`.
    pub fn list(bytes: &[u8], range: Range<usize>) -> Result<Vec<Self>> {
        let mut blocks: Vec<Self> = Vec::new();
        while let Some(start) = Some(blocks.last().map_or(range.start, |last| last.end)).filter(|&at| at < range.end) {
            blocks.push(Self::read(bytes, start, range.end)?);
        }
        Ok(blocks)
    }

    pub fn body(&self) -> Range<usize> {
        self.start + 8..self.end
    }

    /// The children of a block that has no fields of its own.
    pub fn children(&self, bytes: &[u8]) -> Result<Vec<Self>> {
        Self::list(bytes, self.body())
    }

    pub fn child(&self, bytes: &[u8], tag: &Tag) -> Result<Self> {
        let missing = || Error::at(self.start, format!("block {} has no {}", printable(&self.tag), printable(tag)));
        find(&self.children(bytes)?, tag).ok_or_else(missing)
    }

    pub fn fields<'a>(&self, bytes: &'a [u8], what: &'static str) -> Reader<'a> {
        Reader::new(bytes, ByteOrder::Big, what).part(self.body(), what)
    }

    /// Corrects its stored length, in a file where its body has grown by `change`.
    pub fn grow(&self, bytes: &mut [u8], change: isize) {
        put(bytes, self.start + 4, self.body().len().wrapping_add_signed(change));
    }
}

pub(super) fn find(blocks: &[Block], tag: &Tag) -> Option<Block> {
    blocks.iter().find(|block| block.tag == *tag).copied()
}

pub(super) fn encode(tag: &Tag, body: &[u8]) -> Vec<u8> {
    [tag, &word(body.len()), body].concat()
}

pub(super) fn word(value: usize) -> [u8; 4] {
    (value as u32).to_be_bytes()
}

pub(super) fn put(bytes: &mut [u8], offset: usize, value: usize) {
    bytes[offset..offset + 4].copy_from_slice(&word(value));
}

/// Reads a string, which is padded with a second NUL to an even length.
pub(super) fn string<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8]> {
    let text = reader.until_nul()?;
    *reader = reader.skip(1 - text.len() % 2);
    Ok(text)
}

pub(super) fn encode_string(text: &[u8]) -> Vec<u8> {
    [text, &[0, 0][text.len() % 2..]].concat()
}
