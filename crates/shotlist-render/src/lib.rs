//! The Shotlist preview renderer, sound mixer and encoders.

mod encode;
mod output;

pub use encode::{Encoder, Encoding, Ffmpeg, Format};
pub use output::{Draft, OutputError, abandon_drafts, write_whole};
