//! The Shotlist preview renderer, sound mixer and encoders.

mod encode;
mod mix;
mod output;

#[doc(hidden)]
pub use encode::frame_name;
pub use encode::{Encoder, Encoding, Ffmpeg, Format};
pub use mix::{MixReport, mix_to_wav};
#[doc(hidden)]
pub use output::real_path;
pub use output::{Draft, OutputError, abandon_drafts, write_whole};

mod accumulator;
mod bloom;
mod body_cache;
mod draw;
mod effects;
mod options;
mod overlay;
mod picture;
mod raster;
mod renderer;
mod scene;
mod shade;
mod shadow;
mod sheet;
mod shutter;
mod sky;
mod tile;
mod tile_painter;
mod tone_map;
mod view;

pub use options::{Options, RenderError};
pub use picture::Picture;
pub use renderer::Renderer;
pub use sheet::{SheetOptions, contact_sheet};
