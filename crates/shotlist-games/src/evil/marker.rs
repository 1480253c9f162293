//! The MRKR asset.

use crate::bytes::{ByteOrder, Reader, Writer};
use crate::error::Error;

/// A point in a level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// Where it is.
    pub position: [f32; 3],
}

impl Marker {
    /// A marker at `position`.
    pub fn new(position: [f32; 3]) -> Self {
        Self { position }
    }

    /// Reads its twelve bytes.
    pub fn read(bytes: &[u8], order: ByteOrder) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes, order, "the MRKR");
        let position = reader.floats()?;
        match reader.rest().len() {
            0 => Ok(Self { position }),
            extra => Err(Error::at(reader.position(), format!("a MRKR ends here, but {extra} more bytes follow"))),
        }
    }

    /// The asset's bytes.
    pub fn to_bytes(&self, order: ByteOrder) -> Vec<u8> {
        let mut out = Writer::new(order);
        out.floats(&self.position);
        out.bytes
    }
}
