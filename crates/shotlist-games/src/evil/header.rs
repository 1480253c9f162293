//! What every object's asset begins and ends with.

use super::AssetId;
use crate::bytes::{Reader, Writer};
use crate::error::{Error, Result};

const LINK_SIZE: usize = 32;

/// An object's identity, flags and links.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The same id as in the archive's directory.
    pub id: AssetId,
    /// 7 for a CAM, though edited files also have 0.
    pub base_type: u8,
    /// 0x01 enabled, 0x02 state is saved, 0x04 valid, 0x08 visible in cutscenes, 0x10 receives shadows.
    pub flags: u16,
    /// What the object sends on when it gets an event. A file holds at most 255.
    pub links: Vec<Link>,
}

impl Header {
    /// The flag without which an object ignores events.
    pub const ENABLED: u16 = 0x01;

    /// An enabled object with the usual flags and no links.
    pub fn new(id: AssetId, base_type: u8) -> Self {
        Self { id, base_type, flags: 0x1D, links: Vec::new() }
    }

    /// Reads the first eight bytes, and the links that follow `body_size` bytes later. Gives a reader at what follows those.
    pub(super) fn read<'a>(reader: &mut Reader<'a>, body_size: usize) -> Result<(Self, Reader<'a>)> {
        let (id, base_type, count, flags) = (AssetId::new(reader.u32()?), reader.u8()?, reader.u8()?, reader.u16()?);
        let mut tail = *reader;
        tail.take(body_size)?;
        if tail.rest().len() < usize::from(count) * LINK_SIZE {
            let cause =
                format!("there should be {count} links of 32 bytes here, but {} bytes remain", tail.rest().len());
            return Err(Error::at(tail.position(), cause));
        }
        let links = (0..count).map(|_| Link::read(&mut tail)).collect::<Result<_>>()?;
        Ok((Self { id, base_type, flags, links }, tail))
    }

    pub(super) fn write(&self, out: &mut Writer, body: impl FnOnce(&mut Writer)) -> Result<()> {
        let Ok(count) = u8::try_from(self.links.len()) else {
            return Err(Error::new(format!("an asset holds at most 255 links, not {}", self.links.len())));
        };
        out.words(&[self.id.number()]);
        out.raw(&[self.base_type, count]);
        out.u16(self.flags);
        body(out);
        self.links.iter().for_each(|link| link.write(out));
        Ok(())
    }
}

/// "When I get this event, send that one to that object."
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The event that fires it.
    pub trigger: u16,
    /// The event that it sends.
    pub send: u16,
    /// The object that it sends to.
    pub target: AssetId,
    /// The bits of four `f32` parameters; some events keep ids there.
    pub parameters: [u32; 4],
    /// An asset passed along with the event.
    pub argument: AssetId,
    /// The only sender whose event fires it, or none for anyone.
    pub sender: AssetId,
}

impl Link {
    /// A link with zero parameters that anyone may fire.
    pub fn new(trigger: u16, send: u16, target: AssetId) -> Self {
        Self { trigger, send, target, parameters: [0; 4], argument: AssetId::NONE, sender: AssetId::NONE }
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let (trigger, send, target, parameters) = (reader.u16()?, reader.u16()?, reader.u32()?, reader.words()?);
        let [argument, sender] = reader.words()?.map(AssetId::new);
        Ok(Self { trigger, send, target: AssetId::new(target), parameters, argument, sender })
    }

    fn write(&self, out: &mut Writer) {
        out.u16(self.trigger);
        out.u16(self.send);
        out.words(&[self.target.number()]);
        out.words(&self.parameters);
        out.words(&[self.argument.number(), self.sender.number()]);
    }
}

/// Turns bytes of unknown meaning from big-endian into `order`, or back, as 32-bit words.
pub(super) fn arrange_words(bytes: &[u8], order: crate::ByteOrder) -> Vec<u8> {
    let (words, rest) = bytes.as_chunks::<4>();
    words.iter().flat_map(|&word| order.arrange(word)).chain(rest.iter().copied()).collect()
}
