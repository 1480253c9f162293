//! From pictures, or from a film's geometry, to a track.

mod cadence;
mod detector;
mod film;
mod folder;
mod patch;
mod silhouette;
mod video;

pub use detector::{Detector, Spot};
pub use folder::frames_in;

/// Told how many frames are done, and how many there are if that is known. It may be called from any thread.
pub type Progress<'a> = &'a (dyn Fn(u64, Option<u64>) + Sync);

/// A source as a track names it: without its folder, which says more about the machine than about the picture.
fn name_of(source: &std::path::Path) -> String {
    source.file_name().unwrap_or(source.as_os_str()).to_string_lossy().into_owned()
}
