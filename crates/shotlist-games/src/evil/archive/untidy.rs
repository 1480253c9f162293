//! What editors leave behind in an archive, none of which stops it from being read.

use super::index::{Entry, totals};
use super::{Archive, AssetType, checksum};
use crate::error::Warning;
use crate::evil::Readable;

impl Archive {
    /// What is untidy about the archive and its cameras, with one warning of each kind. It reads every asset once.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut kinds: Vec<(Warning, usize)> = Vec::new();
        let of_assets = self.index.entries.iter().flat_map(|entry| self.asset_warnings(entry));
        for warning in self.layout_warnings().into_iter().chain(of_assets) {
            match kinds.iter_mut().find(|(first, _)| first.code == warning.code) {
                Some((_, others)) => *others += 1,
                None => kinds.push((warning, 0)),
            }
        }
        let summary = |(first, others): (Warning, usize)| match others {
            0 => first,
            _ => Warning::new(first.code, format!("{} (and {others} more like it)", first.message)),
        };
        kinds.into_iter().map(summary).collect()
    }

    fn layout_warnings(&self) -> Vec<Warning> {
        let index = &self.index;
        let mut warnings = Vec::new();
        if let Some((_, stored)) = index.totals {
            let wrong =
                stored.iter().zip(totals(&index.entries, &index.layers)).filter(|&(&is, due)| is as usize != due);
            match wrong.map(|(is, _)| *is).max() {
                Some(0) => warnings.push(Warning::new("zero-totals", "block PCNT has zeros for its largest sizes")),
                Some(_) => warnings.push(Warning::new("wrong-totals", "block PCNT does not match the directory")),
                None => {}
            }
        }
        let data = index.data.body();
        let stored_fill = index.data.fields(&self.bytes, "").size().ok();
        match (stored_fill, index.layer_starts().next().and_then(|start| start.checked_sub(data.start + 4))) {
            (Some(stored), Some(due)) if stored != due => {
                let message = format!("block DPAK says that {stored} fill bytes come before the data, but {due} do");
                warnings.push(Warning::new("fill-length", message));
            }
            (stored, None) if stored.is_none_or(|stored| stored > data.len() - 4) => {
                warnings.push(Warning::new("fill-length", "block DPAK has no usable count of fill bytes"));
            }
            _ => {}
        }
        let alignment = index.layer_alignment();
        for start in index.layer_starts().filter(|start| !start.is_multiple_of(alignment)) {
            let message = format!("a layer starts at {start}, which is not a multiple of {alignment}");
            warnings.push(Warning::new("layer-alignment", message));
        }
        if !index.entries.is_sorted_by_key(|entry| entry.id) {
            warnings.push(Warning::new("unsorted", "the directory is not sorted by id"));
        }
        warnings
    }

    fn asset_warnings(&self, entry: &Entry) -> Vec<Warning> {
        let asset = self.asset(entry);
        let is_stale = entry.label.as_ref().is_some_and(|label| label.checksum != checksum(asset.bytes()));
        let is_last = entry.place.is_some_and(|(layer, place)| place + 1 == self.index.layers[layer].assets.len());
        let is_repeat = self.entry(entry.id).is_ok_and(|first| first.block.start != entry.block.start);
        let findings = [
            (is_stale, "stale-checksum", "does not match its checksum"),
            (is_last && entry.pad != 0, "last-pad", "is padded although it ends its layer"),
            (is_repeat, "repeated-id", "has the id of an earlier asset, which hides it"),
            (entry.place.is_none() && !is_repeat, "no-layer", "is in no layer, so the game never loads it"),
        ];
        let found = findings.into_iter().filter(|finding| finding.0);
        let mut warnings: Vec<_> = found.map(|(_, code, what)| Warning::new(code, format!("{asset} {what}"))).collect();
        if entry.kind == AssetType::CAM && !is_repeat {
            match self.decode(entry.id) {
                Ok(Readable::Cam(cam)) => warnings.extend(cam.warnings(asset.name())),
                Ok(_) => {}
                Err(error) => warnings.push(Warning::new("unreadable", error.to_string())),
            }
        }
        warnings
    }
}
