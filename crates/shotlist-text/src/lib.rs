//! The text of a Shotlist film: documents that know where each value is written, diagnostics, the schema, and edits
//! that leave the rest of a file alone.
//!
//! Games should use these items through the `shotlist` crate, which re-exports the stable ones. The hidden items are
//! for Shotlist's own crates, and may change.

// Each module imports only from those before it in this order: limits, quote, place, diagnostic, file, encoding,
// source, node, script, document, edit, schema.
mod diagnostic;
mod document;
#[doc(hidden)]
pub mod edit;
mod encoding;
mod file;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
mod node;
mod place;
#[doc(hidden)]
pub mod quote;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub mod script;
mod source;

pub use diagnostic::{Diagnostic, Errors, InputError, Severity};
pub use document::Document;
pub use encoding::decode_text;
pub use file::TextFile;
pub use place::{Location, Place};
pub use source::{Disk, Source};

#[doc(hidden)]
pub use {
    diagnostic::{backticked, suggest},
    document::FORMAT,
    encoding::encode_like,
    node::{Data, Entry, Layout, Node, Step},
    source::{in_another_case, is_host_id, path_hint, read_text, resolve},
};
