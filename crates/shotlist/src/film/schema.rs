//! The film format as data, for editors and for the manual.

use super::compile::FILM;
use crate::kit::TRACK;
use shotlist_text::schema::{self, Schema};

static FORMAT: Schema = Schema { root: &FILM, track: &TRACK };

/// The film format as a JSON Schema (draft 7) with a description of every key, for editors to complete and check by.
pub fn json_schema() -> String {
    schema::json(&FORMAT)
}

/// Every table and key of the film format, as Markdown.
pub fn reference() -> String {
    schema::markdown(&FORMAT)
}
