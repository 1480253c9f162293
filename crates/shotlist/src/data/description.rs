//! The parts of a film that never change, for hosts and tools to read.

use super::{Color, Expectation};
use shotlist_math::Time;
use shotlist_text::Place;
use std::path::PathBuf;

/// A shot. It plays over `start..end`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Its name.
    pub name: String,
    /// The film time at which it starts.
    pub start: Time,
    /// The film time at which the next shot starts.
    pub end: Time,
    /// Whether `cut = "hard"` says that a jump into it is meant.
    pub hard_cut: bool,
    /// How long the camera takes to blend into it; zero for a cut.
    pub blend: Time,
    /// How long the previous picture takes to dissolve into it; zero for a cut.
    pub dissolve: Time,
    /// The actors that it holds still, groups expanded, in rising order.
    pub held: Vec<usize>,
    /// What its author says must be true of it.
    #[doc(hidden)]
    pub expectations: Vec<Expectation>,
    /// The check codes that it allows.
    pub allow: Vec<String>,
    /// Where it is written.
    pub place: Place,
}

/// An actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// Its name. A part is named `owner/part`.
    pub name: String,
    /// Whether the game moves it, so that the film's own motion is only a stand-in.
    pub live: bool,
    /// The name by which it takes its place from the host's [`World`](crate::World).
    pub world: Option<String>,
    /// The actor that it is a part of.
    pub owner: Option<usize>,
    /// Whether it is the model of the place that the film is playing in. A game has that already, and should not draw it.
    pub is_place: bool,
    /// Where it is written.
    pub place: Place,
}

/// A named list of moments.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// Its name.
    pub name: String,
    /// Its entries' film times, in rising order. Entries silenced by a hold are left out.
    pub times: Vec<Time>,
    /// Each entry's strength.
    pub strengths: Vec<f64>,
    /// Each entry's `data`.
    pub data: Vec<super::CueData>,
    /// Whether it still fires when the film is skipped.
    pub story: bool,
    /// Where it is written.
    pub place: Place,
}

/// Text over the picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Title {
    /// Its name.
    pub name: String,
    /// Plain text, never markup. It may have several lines.
    pub text: String,
    /// A small line above the text, flush with the left edge of its first line.
    pub label: Option<String>,
    /// A name for hosts to style it by.
    pub role: Option<String>,
    /// A TrueType or OpenType file; `None` for the built-in font.
    pub font: Option<PathBuf>,
    /// The height of its capitals, as a share of the frame's height.
    pub size: f64,
    /// The height of the label's capitals, likewise.
    pub label_size: f64,
    /// From the middle of the first line's capitals up to the middle of the label's, likewise.
    pub label_rise: f64,
    /// Extra space between letters, in ems.
    pub tracking: f64,
    /// Which part of the text sits on the mark.
    pub align: Align,
    /// Its colour.
    pub color: Color,
    /// The film times at which it first shows, is full, starts to fade, and is gone.
    pub window: [Time; 4],
    /// Where it is written.
    pub place: Place,
}

/// Horizontal alignment of a [`Title`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// Its left end is on the mark.
    Left,
    /// Its middle is on the mark.
    #[default]
    Center,
    /// Its right end is on the mark.
    Right,
}

/// One subtitle, shown over `start..end`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subtitle {
    /// An index into [`Film::languages`](crate::Film::languages).
    pub language: usize,
    /// The film time at which it appears.
    pub start: Time,
    /// The film time at which it is gone.
    pub end: Time,
    /// Plain text, never markup. It may have several lines.
    pub text: String,
    /// Who speaks.
    pub speaker: Option<String>,
}

/// One playing of a sound file, over `start..end`. A sound on a cue list plays once for each entry.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// Its name in the film.
    pub name: String,
    /// A WAV, FLAC, Ogg Vorbis or MP3 file.
    pub file: PathBuf,
    /// What it is, for a host's mixer.
    pub bus: Bus,
    /// The film time at which it starts.
    pub start: Time,
    /// The film time at which it stops: the film's end, if nothing else is known to stop it.
    pub end: Time,
    /// Seconds of the file that are skipped at `start`.
    pub offset: f64,
    /// Whether the file repeats from its beginning.
    pub looped: bool,
    /// Where it is written.
    pub place: Place,
}

/// Kinds of [`Sound`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bus {
    /// Music.
    Music,
    /// Speech.
    Voice,
    /// Everything else.
    #[default]
    Effect,
}
