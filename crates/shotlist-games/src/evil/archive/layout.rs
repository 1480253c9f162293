//! Edits that move everything: the directory is rewritten and the data laid out afresh. Unknown blocks are kept.

use super::block::{self, Block, put, word};
use super::index::{Entry, field};
use super::{Archive, AssetType, FILL, checksum};
use crate::error::{Error, Result};
use crate::evil::AssetId;
use crate::evil::id::latin1;

const MAX_NAME: usize = 31;
/// Well above a disc sector, the most that any asset has a reason to ask for.
const MAX_ALIGNMENT: usize = 1 << 16;
const BUILT_FROM_FILE: usize = 1;
const VIRTUAL: usize = 2;

/// An asset on its way into the new file.
struct Item<'a> {
    id: AssetId,
    /// Its whole directory block. The id, offset, size and pad in it are filled in last.
    header: Vec<u8>,
    data: &'a [u8],
    alignment: usize,
    place: (usize, usize),
}

impl Archive {
    /// Adds an asset at the end of the first default layer, which is made if there is none, and gives its id.
    pub fn add(&mut self, name: &str, kind: AssetType, bytes: &[u8]) -> Result<AssetId, Error> {
        let id = self.unused_id(name)?;
        let layers = &self.index.layers;
        let layer = layers.iter().position(|layer| layer.kind == 0).unwrap_or(layers.len());
        let label = [&word(0)[..], &encode_name(name), &block::encode_string(b""), &checksum(bytes).to_be_bytes()];
        let flags = word(if kind == AssetType::FLY { BUILT_FROM_FILE } else { VIRTUAL });
        let fields = [&word(0)[..], &kind.0, &[0; 12], &flags, &block::encode(b"ADBG", &label.concat())];
        let header = block::encode(b"AHDR", &fields.concat());
        let mut items = self.items()?;
        insert_by_id(&mut items, Item { id, header, data: bytes, alignment: 16, place: (layer, usize::MAX) });
        self.commit(self.assemble(items)?)?;
        Ok(id)
    }

    /// Removes an asset.
    pub fn remove(&mut self, id: AssetId) -> Result<(), Error> {
        self.entry(id)?;
        let mut items = self.items()?;
        items.retain(|item| item.id != id);
        self.commit(self.assemble(items)?)
    }

    /// Renames an asset and gives its new id, which also replaces the old one at the start of its bytes.
    ///
    /// Links and other references to the old id are not updated.
    pub fn rename(&mut self, id: AssetId, name: &str) -> Result<AssetId, Error> {
        let new_id = if AssetId::of(name) == id { id } else { self.unused_id(name)? };
        let entry = self.entry(id)?;
        let mut data = self.asset(entry).bytes().to_vec();
        if let Some(order) = self.byte_order()
            && data.starts_with(&order.arrange(id.number().to_be_bytes()))
        {
            data[..4].copy_from_slice(&order.arrange(new_id.number().to_be_bytes()));
        }
        let mut items = self.items()?;
        let mut item = items.remove(self.index.by_id[&id]);
        item.refill(entry, &data);
        if let Some(label) = &entry.label {
            let (name, base) = (encode_name(name), entry.block.start);
            let change = name.len().cast_signed() - label.name.len().cast_signed();
            for block in [entry.block, label.block] {
                Block { start: block.start - base, end: block.end - base, ..block }.grow(&mut item.header, change);
            }
            item.header.splice(label.name.start - base..label.name.end - base, name);
        }
        insert_by_id(&mut items, Item { id: new_id, ..item });
        self.commit(self.assemble(items)?)?;
        Ok(new_id)
    }

    pub(super) fn lay_out_with(&mut self, id: AssetId, bytes: &[u8]) -> Result<()> {
        let mut items = self.items()?;
        items[self.index.by_id[&id]].refill(self.entry(id)?, bytes);
        self.commit(self.assemble(items)?)
    }

    fn unused_id(&self, name: &str) -> Result<AssetId> {
        let id = AssetId::of(name);
        match self.get(id) {
            Some(other) => Err(Error::new(format!("the name {name:?} gives the id {id}, which {other} already has"))),
            None if id == AssetId::NONE || name.chars().any(|letter| letter.is_control() || letter > '\u{FF}') => {
                Err(Error::new(format!("{name:?} cannot be an asset's name, which needs printable Latin-1 letters")))
            }
            None => Ok(id),
        }
    }

    fn items(&self) -> Result<Vec<Item<'_>>> {
        let item = |entry: &Entry| {
            let refuse = |problem| Error::at(entry.block.start, format!("{} {problem}", self.asset(entry)));
            if entry.alignment > MAX_ALIGNMENT {
                return Err(refuse("asks for an alignment above 65536, so the data cannot be laid out"));
            }
            let place = entry.place.ok_or_else(|| refuse("is in no layer, so the data cannot be laid out"))?;
            let header = self.bytes[entry.block.start..entry.block.end].to_vec();
            Ok(Item {
                id: entry.id,
                header,
                data: &self.bytes[entry.offset..entry.end()],
                alignment: entry.alignment,
                place,
            })
        };
        self.index.entries.iter().map(item).collect()
    }

    fn assemble(&self, mut items: Vec<Item>) -> Result<Vec<u8>> {
        let (old, index) = (&self.bytes, &self.index);
        let mut order: Vec<usize> = (0..items.len()).collect();
        order.sort_by_key(|&item| items[item].place);
        let layers: Vec<&[usize]> = order.chunk_by(|&a, &b| items[a].place.0 == items[b].place.0).collect();
        // The directory's length does not depend on the offsets in it, so a first draft tells where the data starts.
        let directory_size = self.directory(&items, &layers)?.len();
        let start = index.data.body().start + directory_size - (index.dictionary.end - index.dictionary.start);
        let data = pack(&mut items, &layers, start, index.layer_alignment())?;
        let mut bytes = [&old[..index.data.body().start], &data, &old[index.data.end..]].concat();
        let change = data.len().cast_signed() - index.data.body().len().cast_signed();
        index.stream.grow(&mut bytes, change);
        index.data.grow(&mut bytes, change);
        bytes.splice(index.dictionary.start..index.dictionary.end, self.directory(&items, &layers)?);
        Ok(bytes)
    }

    /// The whole DICT block.
    fn directory(&self, items: &[Item], layers: &[&[usize]]) -> Result<Vec<u8>> {
        let (old, index) = (&self.bytes, &self.index);
        let default_tail = block::encode(b"LDBG", &[0xFF; 4]);
        let old_layers = index.layers.iter().map(|layer| (layer.kind, &old[layer.tail..layer.block.end]));
        let is_new = items.iter().any(|item| item.place.0 == index.layers.len());
        let mut filled = layers.iter().peekable();
        let layer_blocks =
            old_layers.chain(is_new.then_some((0, &default_tail[..]))).enumerate().map(|(number, (kind, tail))| {
                let members = filled.next_if(|layer| items[layer[0]].place.0 == number).copied().unwrap_or_default();
                let ids: Vec<u8> = members.iter().flat_map(|&item| items[item].id.number().to_be_bytes()).collect();
                block::encode(b"LHDR", &[&kind.to_be_bytes()[..], &word(members.len()), &ids, tail].concat())
            });
        let layer_table = self.with_children(index.layer_table, b"LHDR", layer_blocks.flatten().collect())?;
        let headers = items.iter().flat_map(|item| &item.header).copied().collect();
        let asset_table = self.with_children(index.asset_table, b"AHDR", headers)?;
        let children = index.dictionary.children(old)?;
        let parts = children.iter().map(|child| match child.start {
            start if start == index.asset_table.start => &asset_table[..],
            start if start == index.layer_table.start => &layer_table[..],
            start => &old[start..child.end],
        });
        Ok(block::encode(b"DICT", &parts.collect::<Vec<_>>().concat()))
    }

    /// `parent`, with `new` in place of all its children that have `tag`.
    fn with_children(&self, parent: Block, tag: &block::Tag, mut new: Vec<u8>) -> Result<Vec<u8>> {
        let mut body = Vec::new();
        for child in parent.children(&self.bytes)? {
            if child.tag == *tag { body.append(&mut new) } else { body.extend(&self.bytes[child.start..child.end]) }
        }
        body.append(&mut new);
        Ok(block::encode(&parent.tag, &body))
    }
}

impl<'a> Item<'a> {
    fn refill(&mut self, entry: &Entry, data: &'a [u8]) {
        self.data = data;
        if let Some(label) = &entry.label {
            put(&mut self.header, label.checksum_offset - entry.block.start, checksum(data) as usize);
        }
    }
}

/// The body of DPAK, for a file in which it begins at `start`. Fills in the items' headers.
fn pack(items: &mut [Item], layers: &[&[usize]], start: usize, layer_alignment: usize) -> Result<Vec<u8>> {
    let mut data = vec![0; 4];
    let fill_to = |data: &mut Vec<u8>, alignment: usize| {
        let fill = (start + data.len()).next_multiple_of(alignment) - start - data.len();
        data.resize(data.len() + fill, FILL);
        fill
    };
    let lead = fill_to(&mut data, layer_alignment);
    put(&mut data, 0, lead);
    for layer in layers {
        for index in *layer {
            let item = &mut items[*index];
            put(&mut item.header, field::ID, item.id.number() as usize);
            put(&mut item.header, field::OFFSET, start + data.len());
            put(&mut item.header, field::SIZE, item.data.len());
            data.extend_from_slice(item.data);
            let pad = if layer.last() == Some(index) { 0 } else { fill_to(&mut data, item.alignment) };
            put(&mut item.header, field::PAD, pad);
            if u32::try_from(start + data.len()).is_err() {
                return Err(Error::new("an archive cannot be larger than 4 GiB"));
            }
        }
        fill_to(&mut data, layer_alignment);
    }
    Ok(data)
}

/// Keeps a sorted directory sorted, and an unsorted one in the order found.
fn insert_by_id<'a>(items: &mut Vec<Item<'a>>, item: Item<'a>) {
    items.insert(items.iter().position(|other| other.id > item.id).unwrap_or(items.len()), item);
}

fn encode_name(name: &str) -> Vec<u8> {
    block::encode_string(&latin1(name).take(MAX_NAME).collect::<Vec<_>>())
}
