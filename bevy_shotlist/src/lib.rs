//! Plays [Shotlist](shotlist) films in Bevy.
//!
//! Add [`ShotlistPlugin`] after `DefaultPlugins`, and hand a film to the [`Director`]:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_shotlist::{Director, ShotlistPlugin};
//!
//! fn start(mut commands: Commands, assets: Res<AssetServer>, mut director: ResMut<Director>) {
//!     commands.spawn(Camera3d::default());
//!     director.play(assets.load("intro.toml"));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, ShotlistPlugin)).add_systems(Startup, start).run();
//! ```
//!
//! An actor is played by the entity with its `Name`, or else is spawned from the film. A [`Cutscene`] says where and
//! how a film plays, and [`CutsceneEvent`]s say what happens in it.

// Modules import one way. From the bottom: preferences, asset, cutscene, event, placement, scene, surface, sky, lights,
// sound, overlay, clips, body, cast, camera, playback, director.
mod asset;
mod body;
mod camera;
mod cast;
mod clips;
mod cutscene;
mod director;
mod event;
mod lights;
mod overlay;
mod placement;
mod playback;
mod preferences;
mod scene;
mod sky;
mod sound;
mod surface;

pub use asset::FilmAsset;
pub use cast::Held;
pub use clips::Clips;
pub use cutscene::Cutscene;
pub use director::{Director, accepts_input, in_cutscene};
pub use event::CutsceneEvent;
pub use preferences::Preferences;
pub use shotlist;
pub use shotlist::{AtEnd, Blend, EventKind, Outcome};

use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

/// Loads and plays films. Add it after `DefaultPlugins`.
pub struct ShotlistPlugin;

/// Where films are played: in `PostUpdate`, before animation and transform propagation. Order a `PostUpdate` system
/// that moves the game's camera or a live actor before it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShotlistSystems;

impl Plugin for ShotlistPlugin {
    fn build(&self, app: &mut App) {
        bevy::shader::load_shader_library!(app, "shaders/common.wgsl");
        let directing = ShotlistSystems
            .before(AnimationSystems)
            .before(AssetEventSystems)
            .before(CameraUpdateSystems)
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::CalculateBounds)
            .before(VisibilitySystems::VisibilityPropagate);
        let posing = director::pose_models.after(AnimationSystems).before(TransformSystems::Propagate);
        app.add_plugins((asset::FilmAssetPlugin, surface::plugin, sky::plugin, overlay::plugin, sound::plugin))
            .init_resource::<Director>()
            .init_resource::<Preferences>()
            .add_message::<CutsceneEvent>()
            .configure_sets(PostUpdate, directing)
            .add_systems(First, director::return_camera)
            .add_systems(PostUpdate, (director::notice_models, director::direct).chain().in_set(ShotlistSystems))
            .add_systems(PostUpdate, posing);
    }
}
