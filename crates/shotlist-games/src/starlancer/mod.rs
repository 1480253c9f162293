//! StarLancer's missions and its director's camera.
//!
//! A [`Mission`] holds ships and curves, and a [`Script`] lists the commands that ask for shots. A [`Director`] flies
//! those shots tick by tick among the ships of a [`Fleet`]. [`import()`] makes a film of all that, and [`export()`]
//! takes its edited paths back.
//!
//! Everything here is in the game's terms: `f32`, +X right, +Y down, +Z forward, degrees, and ticks of 1/100 s.
//!
//! ```
//! use shotlist_games::starlancer::{Director, Fleet, Mission, Route, Shot};
//!
//! fn print_flight(file: &[u8]) -> Result<(), shotlist_games::Error> {
//!     let mission = Mission::read(file)?;
//!     let mut fleet = Fleet::new(&mission);
//!     let mut director = Director::new(&mission);
//!     director.start(Shot::new(Route::Curve(0), 5), &mut fleet);
//!     while let Some(frame) = director.step(1, &mut fleet) {
//!         println!("{:?} {:?}", frame.pose.position, frame.reached);
//!     }
//!     Ok(())
//! }
//! ```

mod angles;
mod curve;
mod director;
mod directory;
mod edit;
mod export;
mod fleet;
mod follower;
mod hog;
mod import;
mod leg;
mod lens;
mod mission;
mod naming;
mod path;
mod records;
pub mod refpack;
mod script;
mod shot;

pub use angles::Angles;
pub use curve::Curve;
pub use director::{Director, Frame, Pose, QUEUE_SLOTS, View};
pub use export::export;
pub use fleet::Fleet;
pub use follower::{Approach, FollowOrder, Follower, FollowerFrame};
pub use hog::Hog;
pub use import::import;
pub use lens::Screen;
pub use mission::{LOOSE_FILE_LIMIT, Mission};
pub use path::Path;
pub use records::{FlightGroup, Global, Marker, Part, Ship, Squad, Subject, Trigger};
pub use script::{Command, Entry, Instruction, Routine, Script};
pub use shot::{Route, Shot};

/// Ticks in one second of game time.
pub const TICKS_PER_SECOND: u32 = 100;
