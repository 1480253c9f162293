//! Integration tests.

mod animation;
mod draft;
mod models;
mod shapes;
mod sounds;
