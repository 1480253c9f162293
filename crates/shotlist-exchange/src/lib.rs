//! Films in and out of other tools: [glTF](gltf), [OpenTimelineIO](otio), [CMX 3600](edl) and [Nuke's `.chan`](chan).
//!
//! An export is bytes for the caller to write, and an import is the text of a film.
//!
//! ```
//! use shotlist::{Document, Film};
//! use shotlist_exchange::{Export, edl};
//!
//! let text = "format = 1\n[[shots]]\nname = 'wide'\nlength = 2";
//! let film = Film::compile(&Document::parse("film.toml", text)?)?;
//! let list = String::from_utf8(edl::export(&film, &Export::default())?.bytes)?;
//! assert!(list.contains("00:00:00:00 00:00:02:00"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baked;
pub mod chan;
mod cut;
pub mod edl;
mod error;
mod euler;
pub mod gltf;
mod options;
pub mod otio;
#[doc(hidden)]
pub mod subtitles;
mod thin;
mod url;

pub use error::Error;
pub use euler::RotationOrder;
pub use options::{Export, Exported, Import, Imported};
