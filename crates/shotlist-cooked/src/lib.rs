//! Cooked films: a film's text with the measurements of its models and sounds, in every language, route, listed casting
//! and place. One gives the same frames as its source, bit for bit, and a game that plays it links no decoder.
//!
//! ```no_run
//! let cooked = shotlist_cooked::Cooked::open("intro.shotlist")?;
//! let stage = shotlist::Film::compile(cooked.document())?.prepare(&cooked)?;
//! # Ok::<(), shotlist::Errors>(())
//! ```

mod contents;
mod cook;
mod envelope;
mod film;
mod model;

pub use film::Cooked;
#[doc(hidden)]
pub use {
    cook::{Cooking, cook},
    envelope::{Kind, seal, unseal},
    film::is_cooked,
};

/// The version of the format of cooked files that this release writes.
pub const FORMAT: u32 = 1;
