//! Integration tests.

mod animation;
mod draft;
mod extensions;
mod models;
mod posed;
mod shapes;
mod sounds;
