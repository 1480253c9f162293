//! Integration tests.

mod draft;
mod models;
mod sounds;
