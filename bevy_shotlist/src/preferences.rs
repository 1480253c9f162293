//! The settings that a game offers its players.

use bevy::prelude::*;

/// What a player may choose in an options menu.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    /// Whether to draw subtitles. Default true.
    pub subtitles: bool,
    /// The language of the subtitles, and of the voices of films that start from now on. A film that lacks it uses its
    /// first.
    pub language: Option<String>,
    /// Whether to list the options of a choice under the subtitles. Default true.
    pub options: bool,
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
        Self { subtitles: true, language: None, options: true, titles: true, music: 1.0, voice: 1.0, effects: 1.0 }
    }
}
