//! A cutscene director for games: a film is a text file and a pure function of time.
//!
//! A [`Document`] is the text. [`Film::compile`] checks it, [`Film::prepare`] reads the game's [`World`] once and
//! gives a [`Stage`], and [`Stage::sample`] writes any instant into a [`Frame`] that you own and reuse.
//! A [`Player`] does that by a game's clock, with a queue, events, live actors and blends.
//!
//! ```
//! use shotlist::{Film, Time};
//!
//! let film = Film::parse(r#"
//!     format = 1
//!     actors.ship.shape = { box = [20, 6, 60] }
//!
//!     [[shots]]
//!     name = "approach"
//!     length = 4
//!     actors.ship.position.screen = [
//!       { at = 0, x = 0.2, y = 0.3, range = "40km" },
//!       { at = 4, x = 0.6, y = 0.5, range = 400 },
//!     ]
//! "#)?;
//! let stage = film.prepare(&())?;
//! let mut frame = stage.frame();
//! stage.sample(Time::from_seconds(2.0), &mut frame);
//!
//! // Range closes at a constant fractional rate: half way in time is the geometric mean.
//! assert!((frame.range(film.actor("ship").unwrap()) - 4000.0).abs() < 1e-6);
//! # Ok::<(), shotlist::Errors>(())
//! ```
//!
//! Axes are right-handed with +Y up, and cameras and actors face −Z. Lengths are metres, angles are degrees,
//! quaternions are `[x, y, z, w]`, and a *mark* is `[x, y]` as shares of the frame from its top left.

// The modules are layers, listed from the bottom up. Each imports only from those before it: see `tests/it/layers.rs`.
pub mod limits;

mod data;
mod kit;

mod timing;

mod motion;

mod camera;

mod dialogue;

mod acting;

mod actors;

mod staging;

mod film;

pub mod build;

mod take;

mod stage;

#[doc(hidden)]
pub mod inspect;

mod player;

pub use data::{
    Actor, ActorState, Align, Atmosphere, Blend, Body, Bus, Choice, ChoiceOption, ClipState, Color, Cone, Cue, CueData,
    EffectState, Event, EventKind, Finish, Fit, Frame, Landmark, Lens, Light, LightKind, Line, Model, Outcome, Pattern,
    PatternKind, Recoil, Section, Shape, Shot, Sightline, Sky, Sound, SoundState, Subtitle, Surface, Title, TitleState,
    Value, View, Viewport, VisorMark, VisorShape, World,
};
pub use dialogue::LiveLine;
pub use film::{Film, Options, json_schema, reference};
pub use motion::participant::{Moment, Nudge, Participant};
pub use player::{AtEnd, PlayError, Player, Reel, Showing, Stand};
pub use shotlist_math::sphere::Illumination;
pub use shotlist_math::{Ease, Pose, Projection, Rate, Time, Timecode, TimecodeError};
pub use shotlist_text::{
    Diagnostic, Disk, Document, Errors, InputError, Location, Place, Severity, Source, TextFile, decode_text,
};
pub use stage::{Reading, SphereReading, Stage};
pub use take::Take;

/// The version of the film format that this release reads and writes.
pub const FORMAT: u32 = shotlist_text::FORMAT;
