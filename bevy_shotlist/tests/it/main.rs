//! The plugin in a whole Bevy app that has no window and no GPU.

mod actors;
mod camera;
mod dialogue;
mod events;
mod framing;
mod reload;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::settings::WgpuSettings;
use bevy::render::sync_world::SyncWorldPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_shotlist::*;
use std::time::Duration;

const STEP: Duration = Duration::from_millis(125);
const DISPLAY: Vec2 = Vec2::new(800.0, 600.0);

/// A film with this comment is played by a game that has Bevy turn its models round.
const ROTATED: &str = "# rotate_scene_entity";

#[derive(Resource, Default)]
struct Observed(Vec<CutsceneEvent>);

struct Game {
    app: App,
    camera: Entity,
    film: Handle<FilmAsset>,
    folder: tempfile::TempDir,
}

impl Game {
    fn new(film: &str) -> Self {
        Self::with_files(film, &[])
    }

    /// Returns once the film has loaded, or failed to.
    fn with_files(film: &str, files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("film.toml"), format!("format = 1\n{film}")).unwrap();
        for (name, bytes) in files {
            std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let file_path = folder.path().to_string_lossy().into();
        let plugins = DefaultPlugins
            .set(AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() })
            .set(bevy::gltf::GltfPlugin {
                convert_coordinates: bevy::gltf::convert_coordinates::GltfConvertCoordinates {
                    rotate_scene_entity: film.contains(ROTATED),
                    ..default()
                },
                ..default()
            })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>();
        let mut app = App::new();
        // Without a GPU Bevy leaves this plugin out, though removing a light or a camera still needs it.
        app.add_plugins((plugins, SyncWorldPlugin, ShotlistPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .init_resource::<Observed>()
            .add_observer(|event: On<CutsceneEvent>, mut seen: ResMut<Observed>| seen.0.push(event.clone()));
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let picture =
            Image::new_target_texture(DISPLAY.x as u32, DISPLAY.y as u32, TextureFormat::Rgba8UnormSrgb, None);
        let target = RenderTarget::Image(world.add_asset::<Image>(picture).into());
        let camera = world.spawn((Camera3d::default(), target, Transform::from_xyz(0.0, 2.0, 9.0))).id();
        let film = world.load_asset(
            files.iter().map(|file| file.0).find(|name| name.ends_with(".shotlist")).unwrap_or("film.toml").to_owned(),
        );
        let mut game = Self { app, camera, film, folder };
        game.wait_for(|game| {
            let state = game.app.world().resource::<AssetServer>().recursive_dependency_load_state(&game.film);
            state.is_loaded() || state.is_failed()
        });
        game
    }

    fn wait_for(&mut self, done: impl Fn(&mut Self) -> bool) {
        for _ in 0..6000 {
            self.app.update();
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never happened");
    }

    fn director(&mut self) -> Mut<'_, Director> {
        self.app.world_mut().resource_mut()
    }

    /// Starts the film, and shows its first instant.
    fn play(&mut self, how: impl FnOnce(Cutscene) -> Cutscene) {
        let cutscene = how(self.film.clone().into());
        self.director().play(cutscene);
        self.app.update();
    }

    fn run(&mut self, seconds: f64) {
        (0..(seconds / STEP.as_secs_f64()) as usize).for_each(|_| self.app.update());
    }

    fn spawn(&mut self, parts: impl Bundle) -> Entity {
        self.app.world_mut().spawn(parts).id()
    }

    fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.app.world().get(entity)
    }

    fn all<C: Component + Clone>(&mut self) -> Vec<C> {
        self.app.world_mut().query::<&C>().iter(self.app.world()).cloned().collect()
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).unwrap().translation()
    }

    /// The pixel that Bevy's own camera puts a point on.
    fn pixel(&self, point: Vec3) -> Vec2 {
        self.get::<Camera>(self.camera).unwrap().world_to_viewport(self.get(self.camera).unwrap(), point).unwrap()
    }

    fn heard(&self) -> Vec<String> {
        self.app.world().resource::<Observed>().0.iter().map(describe).collect()
    }
}

fn describe(event: &CutsceneEvent) -> String {
    format!("{} {:?} {}", event.time, event.kind, event.name).trim_end().to_owned()
}

#[track_caller]
fn near(found: Vec3, expected: [f32; 3]) {
    assert!(found.distance(expected.into()) < 1e-3, "expected {expected:?}, found {found}");
}
