//! Walk to the ring with WASD. A cutscene blends in around you; watch it, or skip it with Space.
//!
//! While it plays, edit `assets/gate.film.toml` and save: the change shows at once.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_shotlist::{Cutscene, CutsceneEvent, Director, FilmAsset, Held, ShotlistPlugin, accepts_input, in_cutscene};

const WALKING_SPEED: f32 = 4.0;
const TRIGGER_RADIUS: f32 = 1.5;

#[derive(Component)]
struct Walker {
    velocity: Vec3,
}

#[derive(Component)]
struct Trigger {
    film: Handle<FilmAsset>,
    occupied: bool,
}

fn main() -> AppExit {
    let assets = AssetPlugin { watch_for_changes_override: Some(true), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), ShotlistPlugin))
        .insert_resource(ClearColor(Color::srgb(0.45, 0.58, 0.75)))
        .add_systems(Startup, build_level)
        .add_systems(Update, (steer.run_if(accepts_input), walk, follow, trip, skip.run_if(in_cutscene)).chain())
        .add_observer(|event: On<CutsceneEvent>| info!("{:.2} s: {:?} {}", event.time, event.kind, event.name))
        .run()
}

fn build_level(mut commands: Commands, assets: Res<AssetServer>) {
    let prop = |mesh: Mesh, [red, green, blue]: [f32; 3], [x, y, z]: [f32; 3]| {
        let material = StandardMaterial { perceptual_roughness: 0.8, ..Color::srgb(red, green, blue).into() };
        (
            Mesh3d(assets.add(mesh)),
            MeshMaterial3d::<StandardMaterial>(assets.add(material)),
            Transform::from_xyz(x, y, z),
        )
    };
    commands.spawn(prop(Plane3d::new(Vec3::Y, Vec2::splat(80.0)).into(), [0.36, 0.42, 0.3], [0.0; 3]));
    for x in [-12.0, 12.0] {
        commands.spawn(prop(Cuboid::new(20.0, 6.0, 1.5).into(), [0.62, 0.58, 0.52], [x, 3.0, -13.0]));
    }
    commands.spawn(prop(Cuboid::new(4.0, 2.0, 1.5).into(), [0.62, 0.58, 0.52], [0.0, 5.0, -13.0]));

    // The film finds these two by name.
    commands.spawn((Name::new("gate"), prop(Cuboid::new(4.0, 4.0, 0.3).into(), [0.4, 0.24, 0.12], [0.0, 2.0, -13.0])));
    let body = prop(Capsule3d::new(0.35, 1.1).into(), [0.9, 0.45, 0.15], [0.0, 0.9, 0.0]);
    commands.spawn((Name::new("player"), body, Walker { velocity: Vec3::ZERO }));

    let ring = prop(Torus::new(TRIGGER_RADIUS - 0.1, TRIGGER_RADIUS).into(), [1.0, 0.85, 0.3], [0.0, 0.0, -8.0]);
    commands.spawn((ring, Trigger { film: assets.load("gate.film.toml"), occupied: false }));

    let sun = DirectionalLight { illuminance: 3500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::IDENTITY.looking_to(Vec3::new(-0.6, -0.8, -0.5), Vec3::Y)));
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, AmbientLight { brightness: 300.0, ..default() }));
    info!("walk to the ring with WASD; Space skips the cutscene");
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut walker: Single<&mut Walker>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    if way != Vec3::ZERO {
        walker.velocity = way.normalize() * WALKING_SPEED;
    }
}

/// The player coasts to a stop under the cutscene's opening, and the film's camera keeps them framed.
fn walk(time: Res<Time>, mut walkers: Query<(&mut Transform, &mut Walker), Without<Held>>) {
    for (mut transform, mut walker) in &mut walkers {
        transform.translation += walker.velocity * time.delta_secs();
        walker.velocity.smooth_nudge(&Vec3::ZERO, 5.0, time.delta_secs());
    }
}

/// This knows nothing of cutscenes. It goes on moving the game's camera, which is what a film blends back to.
fn follow(
    walker: Single<&Transform, With<Walker>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Walker>)>,
) {
    let eye = walker.translation + Vec3::new(0.0, 2.5, 7.0);
    **camera = Transform::from_translation(eye).looking_at(walker.translation + Vec3::Y, Vec3::Y);
}

fn trip(
    walker: Single<&Transform, With<Walker>>,
    mut triggers: Query<(Entity, &Transform, &mut Trigger)>,
    mut director: ResMut<Director>,
) {
    for (entity, place, mut trigger) in &mut triggers {
        let inside = place.translation.xz().distance(walker.translation.xz()) < TRIGGER_RADIUS;
        if inside && !trigger.occupied && !director.is_playing() {
            director.play(Cutscene::new(trigger.film.clone()).anchor(entity));
        }
        trigger.occupied = inside;
    }
}

fn skip(keys: Res<ButtonInput<KeyCode>>, mut director: ResMut<Director>) {
    if keys.just_pressed(KeyCode::Space) {
        director.skip();
    }
}
