//! PNG files.

use super::{Sink, cause};
use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use std::path::PathBuf;

/// The name of a frame's file in a folder of frames.
#[doc(hidden)]
pub fn frame_name(frame: i64) -> String {
    format!("{frame:05}.png")
}

pub(super) struct Stills {
    /// The file, or the folder of numbered ones.
    pub path: PathBuf,
    pub size: [u32; 2],
    /// The next number.
    pub next: Option<i64>,
}

impl Sink for Stills {
    fn write(&mut self, rgb: &[u8]) -> Result<(), String> {
        // One picture is worth squeezing; thousands are better written quickly.
        let (path, effort) = match &mut self.next {
            Some(next) => (self.path.join(frame_name(std::mem::replace(next, *next + 1))), CompressionType::Fast),
            None => (self.path.clone(), CompressionType::Default),
        };
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, effort, FilterType::Adaptive);
        encoder.write_image(rgb, self.size[0], self.size[1], image::ExtendedColorType::Rgb8).map_err(cause)?;
        std::fs::write(path, bytes).map_err(cause)
    }

    fn finish(self: Box<Self>) -> Result<(), String> {
        Ok(())
    }
}
