//! The archive that the game's missions ship in.

use crate::bytes::{ByteOrder, Reader, printable};
use crate::error::{Error, Result, suggestion};

/// The directory of a `.hog` archive, borrowing its bytes.
#[derive(Clone, Debug)]
pub struct Hog<'a> {
    members: Vec<(String, &'a [u8])>,
}

impl<'a> Hog<'a> {
    /// Reads the directory. Shipped archives may count one member too many, so it ends at the first entry that makes no sense.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut header = Reader::new(bytes, ByteOrder::Big, "the archive's header");
        if &header.array()? != b"BIGF" {
            return Err(Error::at(0, "this is not a HOG archive, which begins \"BIGF\""));
        }
        let (size, count, data_start) = (header.size()?, header.size()?, header.size()?);
        if size > bytes.len() {
            return Err(Error::at(
                4,
                format!("the archive is cut short: it should have {size} bytes, not {}", bytes.len()),
            ));
        }
        let mut directory = header.part(header.position()..data_start, "the archive's directory");
        let members: Vec<_> = (0..count).map_while(|_| read_member(&mut directory, bytes)).collect();
        if members.is_empty() && count > 1 {
            return Err(Error::at(header.position(), "the first directory entry does not describe a member"));
        }
        Ok(Self { members })
    }

    /// The members' names, in stored order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|(name, _)| name.as_str())
    }

    /// A member's bytes as stored, which may be compressed. Letter case is ignored, and the name's folders are optional.
    pub fn member(&self, name: &str) -> Result<&'a [u8], Error> {
        let exact = self.members.iter().find(|(stored, _)| stored.eq_ignore_ascii_case(name));
        let by_file =
            || self.members.iter().find(|(stored, _)| file_name(stored).eq_ignore_ascii_case(file_name(name)));
        match exact.or_else(by_file) {
            Some((_, bytes)) => Ok(bytes),
            None => Err(Error::new(format!("the archive has no member {name:?}{}", suggestion(name, self.names())))),
        }
    }
}

fn read_member<'a>(directory: &mut Reader, archive: &'a [u8]) -> Option<(String, &'a [u8])> {
    let (offset, size) = (directory.size().ok()?, directory.size().ok()?);
    let name = directory.until_nul().ok()?;
    let bytes = archive.get(offset..offset.checked_add(size)?)?;
    (!name.is_empty() && offset >= directory.position()).then(|| (printable(name), bytes))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
