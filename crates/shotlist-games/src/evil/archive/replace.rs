//! Replacing one asset's bytes while disturbing as little as possible.

use super::block::put;
use super::index::{Entry, field};
use super::{Archive, AssetType, FILL, checksum};
use crate::error::{Error, Result, Warning};
use crate::evil::{AssetId, Cam, Readable};

impl Archive {
    /// Replaces an asset's bytes, keeping its id and name. Identical bytes change nothing, not even a stale checksum.
    ///
    /// A CAM, FLY, MRKR or flythrough must still be one; the warnings say what is odd about it.
    pub fn replace(&mut self, id: AssetId, bytes: &[u8]) -> Result<Vec<Warning>, Error> {
        let entry = self.entry(id)?;
        let asset = self.asset(entry);
        if asset.bytes() == bytes {
            return Ok(Vec::new());
        }
        let mut warnings = Vec::new();
        if let (true, Ok(order)) = (self.is_readable(id), self.order_for(entry.kind)) {
            let new =
                Readable::read(entry.kind, bytes, order).map_err(|error| error.within(format!("the new {asset}")))?;
            if let Readable::Cam(cam) = &new {
                if Cam::detect_order(bytes, Some(id))?.is_some_and(|found| found != order) {
                    let cause = format!(
                        "the new {asset} is not {}-endian as the archive is; its TOML form converts",
                        order.name()
                    );
                    return Err(Error::new(cause));
                }
                warnings = cam.warnings(asset.name());
            }
            if let Some(inner) = new.id().filter(|&inner| inner != id) {
                warnings
                    .push(Warning::new("wrong-id", format!("the new {asset} has the id {inner} inside it, not {id}")));
            }
        }
        self.store(id, bytes)?;
        Ok(warnings)
    }

    /// Replaces an asset by one of its type, in the archive's byte order and with the old one's id.
    pub fn replace_with(&mut self, id: AssetId, mut new: Readable) -> Result<Vec<Warning>, Error> {
        let asset = self.asset(self.entry(id)?);
        if new.kind() != asset.kind() || (asset.kind() == AssetType::DYNA && !self.is_readable(id)) {
            return Err(Error::new(format!("{asset} cannot be replaced by a {}", new.description())));
        }
        let order = self.order_for(asset.kind())?;
        // An id that was already wrong is kept, so that an unedited asset goes back unchanged.
        let old_id = self.decode(id).ok().and_then(|old| old.id());
        if let Some(header) = new.header_mut().filter(|header| Some(header.id) != old_id) {
            header.id = id;
        }
        self.replace(id, &new.to_bytes(order)?)
    }

    fn store(&mut self, id: AssetId, new: &[u8]) -> Result<()> {
        let entry = self.entry(id)?;
        self.check_unshared(entry)?;
        let change = new.len().abs_diff(entry.size);
        let mut bytes = self.bytes.clone();
        if let Some(label) = &entry.label {
            put(&mut bytes, label.checksum_offset, checksum(new) as usize);
        }
        if change == 0 {
            bytes[entry.offset..entry.end()].copy_from_slice(new);
            *self = Self { index: super::Index { order: self.index.order, ..super::Index::read(&bytes)? }, bytes };
            Ok(())
        } else if change.is_multiple_of(32) && change.is_multiple_of(entry.alignment) {
            self.splice(&mut bytes, entry, new);
            self.commit(bytes)
        } else {
            self.lay_out_with(id, new)
        }
    }

    /// For a change of size that keeps every pad valid.
    fn splice(&self, bytes: &mut Vec<u8>, entry: &Entry, new: &[u8]) {
        let index = &self.index;
        let change = new.len().cast_signed() - entry.size.cast_signed();
        let fill = (-change).rem_euclid(index.layer_alignment().cast_signed());
        // The place in the layer settles ties between assets of no size.
        let rank = |entry: &Entry| (entry.offset, entry.size.min(1), entry.place);
        let layer = entry.place.map_or(&[][..], |(layer, _)| &index.layers[layer].assets);
        let last = layer.iter().map(|&asset| &index.entries[asset]).max_by_key(|&asset| rank(asset)).unwrap_or(entry);
        for later in index.entries.iter().filter(|&other| rank(other) > rank(entry)) {
            let shift = if rank(later) > rank(last) { change + fill } else { change };
            put(bytes, later.block.start + field::OFFSET, later.offset.max(entry.end()).wrapping_add_signed(shift));
        }
        put(bytes, entry.block.start + field::SIZE, new.len());
        index.stream.grow(bytes, change + fill);
        index.data.grow(bytes, change + fill);
        let layer_end = last.end().max(entry.end());
        bytes.splice(layer_end..layer_end, std::iter::repeat_n(FILL, fill.unsigned_abs()));
        bytes.splice(entry.offset..entry.end(), new.iter().copied());
    }

    /// Refuses to write where that would damage the directory or another asset.
    fn check_unshared(&self, entry: &Entry) -> Result<()> {
        let data = self.index.data.body();
        let is_outside = |entry: &Entry| entry.offset < data.start || entry.end() > data.end;
        let overlaps = |other: &Entry| other.offset < entry.end() && entry.offset < other.end() && other.size > 0;
        let is_stray = |other: &&Entry| is_outside(other) && (other.size > 0 || other.offset >= entry.offset);
        let mut others = self.index.entries.iter().filter(|other| other.block.start != entry.block.start);
        let (entry, problem) = match (self.index.entries.iter().find(is_stray), others.find(|other| overlaps(other))) {
            (Some(stray), _) => (stray, "lies outside the archive's data".to_owned()),
            (None, Some(other)) => (entry, format!("shares bytes with {}", self.asset(other))),
            (None, None) => return Ok(()),
        };
        Err(Error::at(entry.block.start + field::OFFSET, format!("{} {problem}", self.asset(entry))))
    }
}
