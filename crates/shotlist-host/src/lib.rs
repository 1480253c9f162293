//! Turns a player's frames into what an engine must do, so that a plugin is only a translation. It opens no files.
//!
//! The Bevy plugin, the C library, the Godot add-on and the web package are built on it. Only [`Mesh`] is part of the
//! stable API.

mod cast;
mod mesh;
mod mixer;
mod obstacles;
mod playback;
mod reload;
mod shapes;
mod shown;
mod versions;

pub use mesh::Mesh;
#[doc(hidden)]
pub use {
    cast::{ActorChange, Binding, Cast},
    mixer::{Clock, Mixer, SoundChange},
    obstacles::{Obstacles, RigidModel, keep_in_view},
    playback::{Playback, Update},
    reload::carry_on,
    shown::{LightId, Shown, caption, effect_color, nearest_language},
    versions::{Version, every_version},
};
