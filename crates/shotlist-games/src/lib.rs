//! StarLancer and EvilEngine camera files and their playback.
//!
//! Each game has a module that reads and writes its files, plays its cameras with all their quirks, and converts them
//! to and from films. Everything works on bytes in memory. None of it has been tried against a running game.

mod bytes;
mod convert;
mod error;
pub mod evil;
pub mod starlancer;

pub use bytes::ByteOrder;
pub use convert::{Exported, Imported};
pub use error::{Error, Warning};
