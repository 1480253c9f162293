//! The DYNA asset that starts a FLY.

use super::header::arrange_words;
use super::{AssetId, Header};
use crate::bytes::{ByteOrder, Reader, Writer};
use crate::error::Error;

/// The id of the name `game_object:Flythrough`.
const DYNA_TYPE: u32 = 0x85BF_DF34;
const TYPE_OFFSET: usize = 8;
const BODY_SIZE: usize = 12;

/// The object that plays a FLY when it gets Run, and gets Stop when the flight ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flythrough {
    /// Its id, flags and links.
    pub header: Header,
    /// The FLY that it plays.
    pub fly: AssetId,
    pub(super) version: u16,
    pub(super) spare: u16,
    pub(super) trailing: Vec<u8>,
}

impl Flythrough {
    /// An enabled object that plays `fly`.
    pub fn new(id: AssetId, fly: AssetId) -> Self {
        Self { header: Header::new(id, 0), fly, version: 1, spare: 0, trailing: Vec::new() }
    }

    /// Whether a DYNA asset is a flythrough, and not one of the many other kinds.
    pub fn is_one(bytes: &[u8], order: ByteOrder) -> bool {
        Reader::new(bytes, order, "").at(TYPE_OFFSET).u32() == Ok(DYNA_TYPE)
    }

    /// Reads a DYNA asset that is a flythrough.
    pub fn read(bytes: &[u8], order: ByteOrder) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes, order, "the DYNA");
        let (header, tail) = Header::read(&mut reader, BODY_SIZE)?;
        if reader.u32()? != DYNA_TYPE {
            return Err(Error::at(TYPE_OFFSET, "this DYNA is not a flythrough"));
        }
        let (version, spare, fly) = (reader.u16()?, reader.u16()?, AssetId::new(reader.u32()?));
        Ok(Self { header, fly, version, spare, trailing: arrange_words(tail.rest(), order) })
    }

    /// The asset's bytes. Fails only with more than 255 links.
    pub fn to_bytes(&self, order: ByteOrder) -> Result<Vec<u8>, Error> {
        let mut out = Writer::new(order);
        self.header.write(&mut out, |out| {
            out.words(&[DYNA_TYPE]);
            out.u16(self.version);
            out.u16(self.spare);
            out.words(&[self.fly.number()]);
        })?;
        out.raw(&arrange_words(&self.trailing, order));
        Ok(out.bytes)
    }
}
