//! Plays Shotlist films in Godot 4. `ShotlistFilm` is an imported film, and `ShotlistPlayer` is the node that plays one.

mod actors;
mod camera;
mod convert;
mod editor;
mod figure;
mod film;
mod lights;
mod overlay;
mod performance;
mod player;
mod sounds;

use godot::prelude::*;

struct Shotlist;

#[gdextension]
unsafe impl ExtensionLibrary for Shotlist {}
