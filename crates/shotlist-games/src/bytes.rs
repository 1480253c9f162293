//! Bounds-checked reading, and writing, in either byte order.

use std::ops::Range;

use crate::error::{Error, Result};

/// The order of the bytes in a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Most significant byte first, as on GameCube.
    Big,
    /// Least significant byte first, as on PS2, Xbox and PC.
    Little,
}

impl ByteOrder {
    /// `"big"` or `"little"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Big => "big",
            Self::Little => "little",
        }
    }

    /// Turns big-endian bytes into this order, or back.
    pub(crate) fn arrange<const N: usize>(self, mut bytes: [u8; N]) -> [u8; N] {
        if self == Self::Little {
            bytes.reverse();
        }
        bytes
    }
}

/// A cursor over part of a file. Its positions, and so its errors, count from the start of the whole file.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    order: ByteOrder,
    what: &'static str,
}

impl<'a> Reader<'a> {
    /// `what` is the subject of "... ends too soon".
    pub fn new(bytes: &'a [u8], order: ByteOrder, what: &'static str) -> Self {
        Self { bytes, position: 0, order, what }
    }

    /// A reader at the start of `range` that stops at its end.
    pub fn part(self, range: Range<usize>, what: &'static str) -> Self {
        Self { bytes: &self.bytes[..range.end.min(self.bytes.len())], position: range.start, what, ..self }
    }

    pub fn at(self, position: usize) -> Self {
        Self { position, ..self }
    }

    pub fn skip(self, count: usize) -> Self {
        self.at(self.position.saturating_add(count))
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let rest = self.rest();
        let Some(taken) = rest.get(..count) else {
            let cause = format!("{} ends too soon: expected {count} bytes here, found {}", self.what, rest.len());
            return Err(Error::at(self.position, cause));
        };
        self.position += count;
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn u16(&mut self) -> Result<u16> {
        Ok(u16::from_be_bytes(self.order.arrange(self.array()?)))
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.u16().map(u16::cast_signed)
    }

    pub fn u32(&mut self) -> Result<u32> {
        Ok(u32::from_be_bytes(self.order.arrange(self.array()?)))
    }

    /// A `u32` that is a size, a count or an offset.
    pub fn size(&mut self) -> Result<usize> {
        self.u32().map(|size| size as usize)
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.u32().map(f32::from_bits)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.u32()?;
        }
        Ok(words)
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        Ok(self.words()?.map(f32::from_bits))
    }

    /// The bytes before the next NUL, which is consumed too.
    pub fn until_nul(&mut self) -> Result<&'a [u8]> {
        let Some(length) = self.rest().iter().position(|&byte| byte == 0) else {
            return Err(Error::at(self.position, format!("{} ends in the middle of a name", self.what)));
        };
        Ok(&self.take(length + 1)?[..length])
    }
}

pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    order: ByteOrder,
}

impl Writer {
    pub fn new(order: ByteOrder) -> Self {
        Self { bytes: Vec::new(), order }
    }

    pub fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub fn u16(&mut self, value: u16) {
        self.raw(&self.order.arrange(value.to_be_bytes()));
    }

    pub fn words(&mut self, words: &[u32]) {
        for word in words {
            self.raw(&self.order.arrange(word.to_be_bytes()));
        }
    }

    pub fn floats(&mut self, floats: &[f32]) {
        for float in floats {
            self.words(&[float.to_bits()]);
        }
    }
}

/// Text from a game file, taken as Latin-1. Control characters are replaced, so a name is safe in a terminal or a comment.
pub(crate) fn printable(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).map(|c| if c.is_control() { '\u{FFFD}' } else { c }).collect()
}
