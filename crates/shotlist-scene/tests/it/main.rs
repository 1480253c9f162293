//! Integration tests.

mod animation;
mod draft;
mod models;
mod posed;
mod shapes;
mod sounds;
