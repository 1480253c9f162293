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

mod aim;
mod blend;
mod body;
pub mod build;
mod clip;
mod compensation;
mod compile;
mod cue;
mod describe;
mod display;
mod effect;
mod event;
mod expect;
mod film;
mod fitting;
mod frame;
#[doc(hidden)]
pub mod inspect;
mod intervals;
mod kick;
mod lens;
mod lighting;
pub mod limits;
mod look;
mod material;
mod moment;
mod overlay;
mod participant;
mod parts;
mod path;
mod player;
mod position;
mod probe;
mod role;
mod roster;
mod route;
mod schema;
mod sightline;
mod signal;
mod sky;
mod sound;
mod stage;
mod starts;
mod subtitle;
mod subtitle_file;
mod take;
mod target;
mod title;
mod track;
mod visor;
mod world;

pub use blend::{Blend, View};
pub use describe::{Actor, Align, Bus, Cue, Shot, Sound, Subtitle, Title};
pub use display::{Fit, Viewport};
pub use event::{Event, EventKind, Outcome};
pub use film::Film;
pub use frame::{
    ActorState, ClipState, EffectState, Frame, Lens, Light, LightKind, SoundState, TitleState, VisorMark, VisorShape,
};
pub use kick::Recoil;
pub use look::{Atmosphere, Body, Color, Finish, Pattern, PatternKind, Section, Shape, Sky, Surface};
pub use participant::{Moment, Nudge, Participant};
pub use player::{AtEnd, PlayError, Player, Reel, Showing, Stand};
pub use probe::{Reading, SphereReading};
pub use schema::{json_schema, reference};
pub use shotlist_math::sphere::Illumination;
pub use shotlist_math::{Ease, Pose, Projection, Rate, Time, Timecode, TimecodeError};
pub use shotlist_text::{
    Diagnostic, Disk, Document, Errors, InputError, Location, Place, Severity, Source, TextFile, decode_text,
};
pub use sightline::Sightline;
pub use stage::Stage;
pub use take::Take;
pub use world::{Landmark, Model, World};

/// The version of the film format that this release reads and writes.
pub const FORMAT: u32 = shotlist_text::FORMAT;
