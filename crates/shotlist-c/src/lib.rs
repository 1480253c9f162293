//! Shotlist as a C library. `include/shotlist.h` is its reference, and is generated from this crate.
//!
//! # Safety
//!
//! Every function has the same contract: a pointer is either null or valid for its type, text ends in NUL, and a
//! struct is as long as its `size` says. Null pointers, stale handles and indices out of range are errors.

#![allow(unsafe_code, reason = "this crate is the boundary with C")]
#![allow(clippy::missing_safety_doc, reason = "every function has the contract above")]
#![allow(missing_docs, reason = "`size`, and fields named as in the `shotlist` crate, would only clutter the header")]

mod axes;
mod body;
mod call;
mod dialogue;
mod files;
mod film;
mod frame;
mod handle;
mod host;
mod measure;
mod overlay;
mod player;
mod queue;
mod stage;
mod view;

pub use axes::*;
pub use body::*;
pub use call::{ShotlistStatus, shotlist_error, shotlist_version};
pub use dialogue::*;
pub use files::*;
pub use film::*;
pub use frame::*;
pub use handle::{ShotlistHandle, shotlist_free};
pub use host::*;
pub use measure::*;
pub use overlay::*;
pub use player::*;
pub use queue::*;
pub use stage::*;
pub use view::*;
