//! Integration tests.

mod animation;
mod draft;
mod extensions;
mod formats;
mod models;
mod nodes;
mod pictures;
mod posed;
mod shapes;
mod sounds;
