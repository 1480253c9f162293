//! The cameras of two EvilEngine games, here called Scooby and BFBB, and the HIP and HOP archives that hold them.
//!
//! An [`Archive`] holds assets. A [`Cam`] is a camera, a [`Fly`] a baked flight and a [`Marker`] a point. A [`Level`]
//! gathers them, and [`Bfbb`] or [`Scooby`] plays them as that game does.
//!
//! Space is right-handed with +Y up, and an unturned camera faces +Z. Fields of view are horizontal, for a 4:3 picture.
//!
//! ```
//! use shotlist_games::evil::{AssetId, Bfbb, Cam, Event, Level, View};
//!
//! let mut door = Cam::new(AssetId::of("DOOR_CAM"));
//! (door.position, door.transition_time) = ([8.0, 0.0, 0.0], 2.0);
//! let mut level = Level::new();
//! level.add_camera(door.clone())?;
//!
//! let mut game = Bfbb::new(level, View::default());
//! game.send(Event::new(Event::START_CONVERSATION, door.header.id));
//! game.send(Event::new(Event::SWITCH, door.header.id));
//! assert_eq!(game.step(1.0).position(), [4.5, 0.0, 0.0]);
//! # Ok::<(), shotlist_games::Error>(())
//! ```

mod archive;
mod bfbb;
mod cam;
mod events;
mod export;
mod fly;
mod flythrough;
mod header;
mod id;
mod import;
mod level;
mod marker;
mod readable;
mod rig;
mod scooby;
mod transition;
mod view;

pub use archive::{Archive, Asset, AssetType, checksum};
pub use bfbb::Bfbb;
pub use cam::Cam;
pub use events::Event;
pub use export::{export_cam, export_fly};
pub use fly::{Fly, FlyKey};
pub use flythrough::Flythrough;
pub use header::{Header, Link};
pub use id::AssetId;
pub use import::{import_archive, import_cam, import_fly};
pub use level::Level;
pub use marker::Marker;
pub use readable::Readable;
pub use rig::{FollowRig, Rig, ShoulderRig};
pub use scooby::{Player, Scooby};
pub use transition::Transition;
pub use view::View;

/// Which game's reading of a camera is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Game {
    /// Runs its whole gameplay camera from CAMs.
    Scooby,
    /// Takes a CAM as a fixed pose to glide to.
    Bfbb,
}
