//! Plain data: what hosts and tools see of a film, and the working memory that a frame carries.

mod anatomy;
mod choice;
mod clip_mix;
mod coarse_solid;
mod description;
mod display;
mod event;
mod facts;
mod frame;
mod framing;
mod line;
mod look;
mod measurements;
mod role_id;
mod scratch;
mod solved;
mod value;
mod view;
mod world;

pub(crate) use {anatomy::*, coarse_solid::*, framing::*, measurements::*, role_id::*, scratch::*, solved::*};
pub use {
    choice::*, clip_mix::*, description::*, display::*, event::*, facts::*, frame::*, line::*, look::*, value::*,
    view::*, world::*,
};
