//! What `track`, `compare` and `fit` share: the sources that can be measured, the options for it, and saving a track.

pub mod options;
pub mod source;

use crate::files;
use anyhow::Result;
use shotlist_match::{Fault, Track};
use std::path::Path;

pub fn save(track: &Track, file: &Path) -> Result<()> {
    let text = if files::extension(file) == "json" { track.to_json() } else { track.to_csv() };
    Ok(shotlist_render::write_whole(file, text.as_bytes())?)
}

/// Counts each kind of fault, as in "9 transient, 22 saturated".
pub fn count_faults(faults: &[Option<Fault>]) -> Vec<String> {
    let counts =
        Fault::ALL.iter().map(|&fault| (faults.iter().filter(|own| **own == Some(fault)).count(), fault.name()));
    counts.filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}")).collect()
}
