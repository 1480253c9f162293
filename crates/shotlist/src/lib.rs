//! A cutscene director for games: a film is a text file and a pure function of time.

mod describe;
mod display;
mod frame;
mod look;
mod world;

pub use describe::{Actor, Align, Bus, Cue, Shot, Sound, Subtitle, Title};
pub use display::{Fit, Viewport};
pub use frame::{
    ActorState, ClipState, EffectState, Frame, Lens, Light, LightKind, SoundState, TitleState, VisorMark, VisorShape,
};
pub use look::{Atmosphere, Body, Color, Finish, Pattern, PatternKind, Section, Shape, Sky, Surface};
pub use shotlist_math::{Ease, Pose, Projection, Rate, Time, Timecode};
pub use world::{Landmark, Model, World};

/// A place in a film's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place;

mod sample {
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Scratch;
}
