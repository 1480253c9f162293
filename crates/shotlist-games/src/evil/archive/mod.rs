//! HIP and HOP archives.

mod block;
mod index;
mod layout;
mod replace;
mod untidy;

use std::fmt;

use self::index::{Entry, Index};
use super::{AssetId, Flythrough, Game, Readable};
use crate::bytes::{ByteOrder, printable};
use crate::error::{Error, Result, suggestion};

/// The byte that pads assets and layers.
const FILL: u8 = 0x33;

/// The checksum that an archive keeps of each asset: CRC-32/MPEG-2.
pub fn checksum(bytes: &[u8]) -> u32 {
    static CRC: crc::Crc<u32, crc::Table<16>> = crc::Crc::<u32, crc::Table<16>>::new(&crc::CRC_32_MPEG_2);
    CRC.checksum(bytes)
}

/// An asset's four-letter type. It prints without the spaces that pad it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssetType([u8; 4]);

impl AssetType {
    /// A camera.
    pub const CAM: Self = Self(*b"CAM ");
    /// A flight.
    pub const FLY: Self = Self(*b"FLY ");
    /// A marker.
    pub const MRKR: Self = Self(*b"MRKR");
    /// One of many kinds of object, flythroughs among them.
    pub const DYNA: Self = Self(*b"DYNA");

    /// The type with these letters, padded with spaces.
    pub const fn new(letters: [u8; 4]) -> Self {
        Self(letters)
    }
}

impl fmt::Display for AssetType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(printable(&self.0).trim_end())
    }
}

/// An archive, kept as its bytes, so that whatever is not edited stays exactly as it was.
#[derive(Clone, Debug)]
pub struct Archive {
    bytes: Vec<u8>,
    index: Index,
}

/// One asset of an archive. It prints as its type and name.
#[derive(Clone, Copy, Debug)]
pub struct Asset<'a> {
    entry: &'a Entry,
    bytes: &'a [u8],
}

impl<'a> Asset<'a> {
    /// Its id.
    pub fn id(&self) -> AssetId {
        self.entry.id
    }

    /// Its type.
    pub fn kind(&self) -> AssetType {
        self.entry.kind
    }

    /// Its name, cut to 31 letters, so a long one may not hash to its id.
    pub fn name(&self) -> &'a str {
        &self.entry.name
    }

    /// Where its bytes start in the archive.
    pub fn offset(&self) -> usize {
        self.entry.offset
    }

    /// Its bytes.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }
}

impl fmt::Display for Asset<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            "" => write!(f, "{} {}", self.kind(), self.id()),
            name => write!(f, "{} {name}", self.kind()),
        }
    }
}

impl Archive {
    /// Reads the directory and checks that every asset lies inside the file. For the rest, see [`warnings`](Self::warnings).
    pub fn read(bytes: Vec<u8>) -> Result<Self, Error> {
        Ok(Self { index: Index::read(&bytes)?, bytes })
    }

    /// The file, with all edits.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The assets in directory order.
    pub fn assets(&self) -> impl ExactSizeIterator<Item = Asset<'_>> {
        self.index.entries.iter().map(|entry| self.asset(entry))
    }

    /// The asset with this id.
    pub fn get(&self, id: AssetId) -> Option<Asset<'_>> {
        self.entry(id).ok().map(|entry| self.asset(entry))
    }

    /// The asset that `text` names: by `0x` id, by the name that hashes to its id, or by its stored name in any letter case.
    pub fn find(&self, text: &str) -> Result<Asset<'_>, Error> {
        if let Some(asset) = AssetId::from_hex(text).and_then(|id| self.get(id)) {
            return Ok(asset);
        }
        let named: Vec<_> = self.assets().filter(|asset| asset.name().eq_ignore_ascii_case(text)).collect();
        match (named.as_slice(), self.get(AssetId::of(text))) {
            (&[asset], _) | (_, Some(asset)) => Ok(asset),
            ([], None) => {
                let hint = suggestion(text, self.assets().map(|asset| asset.name()));
                Err(Error::new(format!("the archive has no asset {text:?}{hint}")))
            }
            (_, None) => {
                let ids: Vec<_> = named.iter().map(|asset| asset.id().to_string()).collect();
                Err(Error::new(format!(
                    "several assets are called {text:?}; give one of their ids: {}",
                    ids.join(", ")
                )))
            }
        }
    }

    /// The byte order of the assets, by the platform's name or else by the ids that assets begin with.
    pub fn byte_order(&self) -> Option<ByteOrder> {
        self.index.order
    }

    /// Says what the byte order is, for an archive that gives no clue. It lasts through edits.
    pub fn set_byte_order(&mut self, order: ByteOrder) {
        self.index.order = Some(order);
    }

    /// The game that it is for. Later games count as BFBB, whose layout they keep.
    pub fn game(&self) -> Game {
        if self.index.client_version == 0x0004_0006 { Game::Scooby } else { Game::Bfbb }
    }

    /// Whether [`decode`](Self::decode) knows this asset's type.
    pub fn is_readable(&self, id: AssetId) -> bool {
        self.get(id).is_some_and(|asset| match asset.kind() {
            AssetType::DYNA => self.byte_order().is_some_and(|order| Flythrough::is_one(asset.bytes(), order)),
            kind => [AssetType::CAM, AssetType::FLY, AssetType::MRKR].contains(&kind),
        })
    }

    /// Reads a CAM, FLY, MRKR or flythrough.
    pub fn decode(&self, id: AssetId) -> Result<Readable, Error> {
        let asset = self.asset(self.entry(id)?);
        let order = self.order_for(asset.kind())?;
        let part = || format!("{asset}, which starts at {}", asset.offset());
        Readable::read(asset.kind(), asset.bytes(), order).map_err(|error| error.within(part()))
    }

    fn order_for(&self, kind: AssetType) -> Result<ByteOrder> {
        let fixed = (kind == AssetType::FLY).then_some(ByteOrder::Little);
        fixed
            .or(self.byte_order())
            .ok_or_else(|| Error::new("nothing in the archive shows its byte order; say which it is"))
    }

    fn entry(&self, id: AssetId) -> Result<&Entry> {
        let found = self.index.by_id.get(&id).map(|&index| &self.index.entries[index]);
        found.ok_or_else(|| Error::new(format!("the archive has no asset {id}")))
    }

    fn asset<'a>(&'a self, entry: &'a Entry) -> Asset<'a> {
        Asset { entry, bytes: &self.bytes[entry.offset..entry.end()] }
    }

    /// Takes edited bytes as the archive's, with its totals brought up to date. Totals that were zero stay so.
    fn commit(&mut self, mut bytes: Vec<u8>) -> Result<()> {
        if u32::try_from(bytes.len()).is_err() {
            return Err(Error::new("an archive cannot be larger than 4 GiB"));
        }
        let mut index = Index::read(&bytes)?;
        if let Some((offset, stored)) = &mut index.totals {
            for (field, total) in index::totals(&index.entries, &index.layers).into_iter().enumerate() {
                if field < 2 || stored[field] != 0 {
                    stored[field] = total as u32;
                    block::put(&mut bytes, *offset + 4 * field, total);
                }
            }
        }
        index.order = self.index.order.or(index.order);
        *self = Self { bytes, index };
        Ok(())
    }
}
