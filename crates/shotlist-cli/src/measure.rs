//! What `track`, `compare` and `fit` share: the sources that can be measured, the options for it, and a track's text.

pub mod options;
pub mod source;

use crate::files;
use shotlist_match::{Fault, Track};
use std::path::Path;

/// A track's text, as JSON or as CSV according to the extension of the file that it is for.
pub fn track_text(track: &Track, file: &Path) -> String {
    if files::extension(file) == "json" { track.to_json() } else { track.to_csv() }
}

/// Counts each kind of fault, as in "9 transient, 22 saturated".
pub fn count_faults(faults: &[Option<Fault>]) -> Vec<String> {
    let counts =
        Fault::ALL.iter().map(|&fault| (faults.iter().filter(|own| **own == Some(fault)).count(), fault.name()));
    counts.filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}")).collect()
}
