//! What a film or a shot sets around its actors: light, sky, effects, text, sound, and what is expected of it.

pub mod effect;
pub mod expect;
pub mod lighting;
pub mod sky;
pub mod sound;
pub mod subtitle;
mod subtitle_file;
pub mod title;
pub mod visor;
