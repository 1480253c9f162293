//! Where everything in an archive is.

use std::collections::HashMap;
use std::ops::Range;

use super::AssetType;
use super::block::{self, Block};
use crate::bytes::{ByteOrder, printable};
use crate::error::{Error, Result};
use crate::evil::AssetId;

/// Offsets within an asset's directory block, from its tag.
pub(super) mod field {
    pub const ID: usize = 8;
    pub const OFFSET: usize = 16;
    pub const SIZE: usize = 20;
    pub const PAD: usize = 24;
}

const TRANSFORMED_ON_LOAD: u32 = 4;

#[derive(Clone, Debug)]
pub(super) struct Index {
    pub dictionary: Block,
    pub asset_table: Block,
    pub layer_table: Block,
    pub stream: Block,
    pub data: Block,
    pub entries: Vec<Entry>,
    pub by_id: HashMap<AssetId, usize>,
    pub layers: Vec<Layer>,
    /// Where the counts and maxima are, and what they say.
    pub totals: Option<(usize, [u32; 5])>,
    pub client_version: u32,
    pub order: Option<ByteOrder>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub block: Block,
    pub id: AssetId,
    pub kind: AssetType,
    pub offset: usize,
    pub size: usize,
    pub pad: usize,
    pub flags: u32,
    /// What its end is padded to.
    pub alignment: usize,
    pub name: String,
    pub label: Option<Label>,
    /// Its layer's index and its place in that layer.
    pub place: Option<(usize, usize)>,
}

/// The block with an asset's name and checksum.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub block: Block,
    pub name: Range<usize>,
    pub checksum_offset: usize,
    pub checksum: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub block: Block,
    pub kind: u32,
    /// Indices of entries, in data order.
    pub assets: Vec<usize>,
    /// Where its child blocks start.
    pub tail: usize,
}

impl Entry {
    pub fn end(&self) -> usize {
        self.offset + self.size
    }

    fn read(bytes: &[u8], block: Block) -> Result<Self> {
        let mut fields = block.fields(bytes, "an asset's directory entry");
        let (id, kind) = (AssetId::new(fields.u32()?), AssetType(fields.array()?));
        let (offset, size, pad, flags) = (fields.size()?, fields.size()?, fields.size()?, fields.u32()?);
        if offset.checked_add(size).is_none_or(|end| end > bytes.len()) {
            let cause = format!("asset {id} has {size} bytes from {offset}, but the file ends at {}", bytes.len());
            return Err(Error::at(block.start + field::OFFSET, cause));
        }
        let name = String::new();
        let mut entry =
            Self { block, id, kind, offset, size, pad, flags, alignment: 16, name, label: None, place: None };
        if let Some(block) = block::find(&Block::list(bytes, fields.position()..block.end)?, b"ADBG") {
            let mut fields = block.fields(bytes, "an asset's name block");
            if let alignment @ 1.. = fields.u32()?.cast_signed() {
                entry.alignment = alignment as usize;
            }
            let name_start = fields.position();
            entry.name = printable(block::string(&mut fields)?);
            let name = name_start..fields.position();
            block::string(&mut fields)?;
            entry.label = Some(Label { block, name, checksum_offset: fields.position(), checksum: fields.u32()? });
        }
        Ok(entry)
    }

    /// The byte order in which the asset begins with its own id, if only one does.
    fn order(&self, bytes: &[u8]) -> Option<ByteOrder> {
        let matches = |order: &ByteOrder| {
            bytes[self.offset..self.end()].starts_with(&order.arrange(self.id.number().to_be_bytes()))
        };
        let mut orders = [ByteOrder::Big, ByteOrder::Little].into_iter().filter(matches);
        orders.next().filter(|_| orders.next().is_none())
    }
}

impl Index {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let [pack, dictionary, stream] = top_blocks(bytes)?;
        let (asset_table, layer_table) = (dictionary.child(bytes, b"ATOC")?, dictionary.child(bytes, b"LTOC")?);
        let headers = asset_table.children(bytes)?.into_iter().filter(|block| &block.tag == b"AHDR");
        let mut entries = headers.map(|block| Entry::read(bytes, block)).collect::<Result<Vec<_>>>()?;
        // Assets that all overlapped would take quadratic time to check.
        if entries.iter().map(|entry| entry.size as u64).sum::<u64>() > 4 * bytes.len() as u64 {
            return Err(Error::at(asset_table.start, "the assets' sizes add up to far more than the file holds"));
        }
        let by_id = entries.iter().enumerate().rev().map(|(index, entry)| (entry.id, index)).collect();
        let layers = read_layers(bytes, layer_table, &mut entries, &by_id)?;
        let pack = pack.children(bytes)?;
        let fields = |tag, what| block::find(&pack, tag).map(|block| block.fields(bytes, what));
        let totals = fields(b"PCNT", "block PCNT").map(|mut fields| Ok((fields.position(), fields.words()?)));
        let client_version = fields(b"PVER", "block PVER").map(|fields| fields.skip(4).u32());
        let by_platform = match fields(b"PLAT", "").and_then(|mut fields| fields.until_nul().ok()) {
            Some(b"GC") => Some(ByteOrder::Big),
            Some(b"XB" | b"BX" | b"P2" | b"PS2") => Some(ByteOrder::Little),
            _ => None,
        };
        let cameras = entries.iter().filter(|entry| entry.kind == AssetType::CAM);
        Ok(Self {
            order: by_platform.or_else(|| cameras.chain(&entries).find_map(|entry| entry.order(bytes))),
            totals: totals.transpose()?,
            client_version: client_version.transpose()?.unwrap_or(0),
            data: stream.child(bytes, b"DPAK")?,
            dictionary,
            asset_table,
            layer_table,
            stream,
            entries,
            by_id,
            layers,
        })
    }

    /// Where each layer that has assets starts.
    pub fn layer_starts(&self) -> impl Iterator<Item = usize> {
        self.layers.iter().filter_map(|layer| Some(self.entries[*layer.assets.first()?].offset))
    }

    /// What layers start at a multiple of: 32 on GameCube and 2048 elsewhere.
    pub fn layer_alignment(&self) -> usize {
        match self.order {
            Some(ByteOrder::Big) => 32,
            None if self.layer_starts().any(|start| !start.is_multiple_of(2048)) => 32,
            _ => 2048,
        }
    }
}

/// What block PCNT should hold: two counts, then the largest asset, layer, and asset that is transformed on load.
pub(super) fn totals(entries: &[Entry], layers: &[Layer]) -> [usize; 5] {
    let layer_size = |layer: &Layer| layer.assets.iter().map(|&index| entries[index].size + entries[index].pad).sum();
    let largest = |flags| entries.iter().filter(|entry| entry.flags & flags == flags).map(|entry| entry.size).max();
    let maxima = [largest(0), layers.iter().map(layer_size).max(), largest(TRANSFORMED_ON_LOAD)];
    let [asset, layer, transformed] = maxima.map(Option::unwrap_or_default);
    [entries.len(), layers.len(), asset, layer, transformed]
}

/// PACK, DICT and STRM. Whatever follows STRM is left alone.
fn top_blocks(bytes: &[u8]) -> Result<[Block; 3]> {
    if !bytes.starts_with(b"HIPA") {
        return Err(Error::at(0, "this is not a HIP or HOP archive, which begins \"HIPA\""));
    }
    let mut blocks = Vec::new();
    let stream = loop {
        let block = Block::read(bytes, blocks.last().map_or(0, |last: &Block| last.end), bytes.len())?;
        if &block.tag == b"STRM" {
            break block;
        }
        blocks.push(block);
    };
    let before = |tag: &block::Tag| {
        let missing =
            || Error::at(stream.start, format!("the data begins here, with no block {} before it", printable(tag)));
        block::find(&blocks, tag).ok_or_else(missing)
    };
    Ok([before(b"PACK")?, before(b"DICT")?, stream])
}

fn read_layers(
    bytes: &[u8],
    table: Block,
    entries: &mut [Entry],
    by_id: &HashMap<AssetId, usize>,
) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    for block in table.children(bytes)?.into_iter().filter(|block| &block.tag == b"LHDR") {
        let mut fields = block.fields(bytes, "a layer's list of assets");
        let (kind, count) = (fields.u32()?, fields.u32()?);
        let mut assets = Vec::new();
        for _ in 0..count {
            // An id that is unknown, or already in a layer, has no data to place.
            if let Some(&index) = by_id.get(&AssetId::new(fields.u32()?))
                && entries[index].place.is_none()
            {
                entries[index].place = Some((layers.len(), assets.len()));
                assets.push(index);
            }
        }
        layers.push(Layer { block, kind, assets, tail: fields.position() });
    }
    Ok(layers)
}
