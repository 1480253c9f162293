//! The settings that a game offers its players.

use bevy::prelude::*;

/// What a player may choose in an options menu.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    /// Whether to draw subtitles. Default true.
    pub subtitles: bool,
    /// Their language. A film that lacks it uses its first.
    pub language: Option<String>,
    /// Whether to draw titles. Default true.
    pub titles: bool,
    /// The linear gain of music. Default 1.
    pub music: f32,
    /// The linear gain of speech. Default 1.
    pub voice: f32,
    /// The linear gain of other sounds. Default 1.
    pub effects: f32,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { subtitles: true, language: None, titles: true, music: 1.0, voice: 1.0, effects: 1.0 }
    }
}
