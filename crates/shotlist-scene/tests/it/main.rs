//! Integration tests.

mod animation;
mod draft;
mod models;
mod sounds;
