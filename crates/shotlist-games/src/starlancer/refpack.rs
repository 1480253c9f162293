//! RefPack, the compression of missions inside an archive.

use crate::bytes::{ByteOrder, Reader};
use crate::error::{Error, Result};

const SIGNATURE: [u8; 2] = [0x10, 0xFB];

/// Whether `bytes` begin as RefPack data does.
pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(&SIGNATURE)
}

/// Expands RefPack data, to less than 16 MiB. Bytes after the stop code are ignored.
pub fn expand(packed: &[u8]) -> Result<Vec<u8>, Error> {
    let mut input = Reader::new(packed, ByteOrder::Big, "the RefPack data");
    if input.array()? != SIGNATURE {
        return Err(Error::at(0, "this is not RefPack data, which begins 10 FB"));
    }
    let size = usize::from(input.u8()?) << 16 | usize::from(input.u16()?);
    let mut output = Vec::new();
    loop {
        let offset = input.position();
        let code = Code::read(&mut input)?;
        output.extend_from_slice(input.take(code.literals)?);
        let Some(source) = output.len().checked_sub(code.distance) else {
            let (distance, written) = (code.distance, output.len());
            return Err(Error::at(
                offset,
                format!("a RefPack code copies from {distance} bytes back, of only {written}"),
            ));
        };
        // Byte by byte, because a copy may read what it has just written.
        for index in source..source + code.length {
            output.push(output[index]);
        }
        if output.len() > size || (code.is_last && output.len() < size) {
            let cause = format!("the RefPack data expands to {} bytes here, but its header says {size}", output.len());
            return Err(Error::at(offset, cause));
        }
        if code.is_last {
            return Ok(output);
        }
    }
}

struct Code {
    literals: usize,
    length: usize,
    distance: usize,
    is_last: bool,
}

impl Code {
    fn read(input: &mut Reader) -> Result<Self> {
        let mut next = || input.u8().map(usize::from);
        let a = next()?;
        let (literals, length, distance) = match a {
            0x00..=0x7F => (a & 3, ((a >> 2) & 7) + 3, ((a & 0x60) << 3) + next()? + 1),
            0x80..=0xBF => {
                let (b, c) = (next()?, next()?);
                (b >> 6, (a & 0x3F) + 4, ((b & 0x3F) << 8) + c + 1)
            }
            0xC0..=0xDF => {
                let (b, c, d) = (next()?, next()?, next()?);
                (a & 3, ((a & 0x0C) << 6) + d + 5, ((a & 0x10) << 12) + (b << 8) + c + 1)
            }
            0xE0..=0xFB => (((a & 0x1F) << 2) + 4, 0, 0),
            _ => (a & 3, 0, 0),
        };
        Ok(Self { literals, length, distance, is_last: a >= 0xFC })
    }
}
