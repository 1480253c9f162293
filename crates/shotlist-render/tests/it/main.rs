//! Integration tests.

mod encoding;
