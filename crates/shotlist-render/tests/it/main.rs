//! Integration tests.

mod encoding;
mod pictures;
