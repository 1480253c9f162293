//! What lies behind everything, and the air around planets. Each is one triangle that covers the screen.

use crate::scene::{Scene, narrow, set};
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::math::DVec2;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::shader::{ShaderRef, load_shader_library};
use shotlist::LightKind;
use std::collections::HashMap;

/// The most suns that show in the sky or light the air. The shaders have the same number.
const SUNS: usize = 4;

pub(crate) fn plugin(app: &mut App) {
    // A shader that is only embedded loads on first use, and so misses its first frames.
    load_shader_library!(app, "shaders/sky.wgsl");
    load_shader_library!(app, "shaders/air.wgsl");
    app.add_plugins((MaterialPlugin::<SkyMaterial>::default(), MaterialPlugin::<AirMaterial>::default()));
}

/// Declares a see-through material that covers the screen, and is sorted as if `bias` metres nearer than it is.
macro_rules! screen_material {
    ($name:ident, $uniform:ty, $shader:literal) => {
        #[derive(Asset, AsBindGroup, TypePath, Clone)]
        struct $name {
            #[uniform(0)]
            uniform: $uniform,
            bias: f32,
        }

        impl Material for $name {
            fn vertex_shader() -> ShaderRef {
                $shader.into()
            }
            fn fragment_shader() -> ShaderRef {
                $shader.into()
            }
            fn alpha_mode(&self) -> AlphaMode {
                AlphaMode::Premultiplied
            }
            fn depth_bias(&self) -> f32 {
                self.bias
            }
            fn enable_prepass() -> bool {
                false
            }
            fn enable_shadows() -> bool {
                false
            }
        }
    };
}

screen_material!(SkyMaterial, Sky, "embedded://bevy_shotlist/shaders/sky.wgsl");
screen_material!(AirMaterial, Air, "embedded://bevy_shotlist/shaders/air.wgsl");

/// Directions are in the game's axes.
#[derive(ShaderType, Clone, Default)]
struct Suns {
    /// `w` is the disc's angular radius.
    towards: [Vec4; SUNS],
    colors: [Vec4; SUNS],
}

#[derive(ShaderType, Clone, Default)]
struct Sky {
    suns: Suns,
    film_from_world: Mat3,
    /// Turns the game's axes into axes whose Z points at the sphere that has the halo.
    halo_from_world: Mat3,
    /// Its angular radius, the angle over which the halo fades, and the side that is brighter.
    halo_shape: Vec4,
    halo_light: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    ground: Vec3,
    streak_color: Vec3,
    streak: f32,
    /// In pixels.
    streak_origin: Vec2,
    frame_height: f32,
    time: f32,
    stars: f32,
    seed: u32,
    opacity: f32,
    gain: f32,
}

#[derive(ShaderType, Clone)]
struct Air {
    suns: Suns,
    towards: Vec3,
    /// From the eye to the centre, in radii.
    stand_off: f32,
    color: Vec3,
    height: f32,
    ambient: Vec3,
    radius: f32,
    opacity: f32,
    gain: f32,
}

#[derive(Default)]
pub(crate) struct SkyEntities {
    sky: Option<Entity>,
    /// The entity that draws each actor's atmosphere.
    airs: HashMap<usize, Entity>,
}

impl SkyEntities {
    pub fn show(&mut self, world: &mut World, scene: &Scene) {
        let mut suns = Suns::default();
        let distant = scene.frame.lights.iter().filter_map(|light| match light.kind {
            LightKind::Sun { towards, disc } if !light.rig_only => Some((light, towards, disc)),
            _ => None,
        });
        for (slot, (light, towards, disc)) in distant.take(SUNS).enumerate() {
            suns.towards[slot] = scene.placement.direction(towards).extend(disc.to_radians() as f32);
            suns.colors[slot] = (narrow(light.color) * light.intensity as f32).extend(0.0);
        }

        let mut gone = std::mem::take(&mut self.airs);
        for actor in 0..scene.frame.actors.len() {
            let Some(air) = air(scene, actor, &suns) else { continue };
            // It is drawn before the planet's rings, which share its centre.
            let material = AirMaterial { bias: -air.radius, uniform: air };
            let entity = show_material(world, scene, gone.remove(&actor), material);
            set(
                world,
                entity,
                Transform::from_translation(scene.placement.point(scene.frame.actors[actor].pose.position)),
            );
            self.airs.insert(actor, entity);
        }
        gone.into_values().for_each(|entity| _ = world.try_despawn(entity));
        self.sky = Some(show_material(world, scene, self.sky, SkyMaterial { uniform: sky(scene, suns), bias: -1e30 }));
    }
}

/// Replaces the material of an entity that covers the screen, or spawns one if there is none. Returns the entity.
fn show_material<M: Material>(world: &mut World, scene: &Scene, existing: Option<Entity>, material: M) -> Entity {
    if let Some((entity, handle)) =
        existing.and_then(|entity| Some((entity, world.get::<MeshMaterial3d<M>>(entity)?.id())))
    {
        world.resource_mut::<Assets<M>>().insert(handle, material).ok();
        return entity;
    }
    let corners = vec![[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0f32, 3.0, 0.0]];
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    let mesh = Mesh3d(world.add_asset(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)));
    let material = MeshMaterial3d::<M>(world.add_asset(material));
    scene.spawn(world, (mesh, material, NoFrustumCulling, NotShadowCaster))
}

fn sky(scene: &Scene, suns: Suns) -> Sky {
    let (streak, viewport) = (scene.effect("streak"), scene.display.viewport);
    let mut uniform = Sky {
        film_from_world: Mat3::from_quat(scene.placement.turn().inverse().as_quat()),
        streak_color: narrow(streak.color.unwrap_or_default()),
        streak: streak.value.clamp(0.0, 2.0) as f32,
        streak_origin: DVec2::from(viewport.pixel(streak.screen.unwrap_or([0.5; 2]))).as_vec2(),
        frame_height: viewport.frame[3] as f32,
        time: scene.frame.time.seconds() as f32,
        gain: scene.gain(),
        suns,
        ..default()
    };
    if let Some(sky) = scene.sky() {
        [uniform.zenith, uniform.horizon, uniform.ground] = [sky.zenith, sky.horizon, sky.ground].map(narrow);
        (uniform.stars, uniform.seed, uniform.opacity) = (sky.stars as f32, sky.seed as u32, scene.share as f32);
    }
    let halo = scene.effect("halo");
    if let Some((centre, _)) =
        halo.actor.and_then(|actor| scene.sphere(actor)).filter(|(centre, _)| centre.length() > 1.0)
    {
        let (ahead, stand_off) = (centre.normalize().as_vec3(), centre.length() as f32);
        uniform.halo_from_world = halo_axes(ahead, scene.placement.direction([0.0, 1.0, 0.0]));
        let sun = (uniform.halo_from_world * uniform.suns.towards[0].truncate()).truncate();
        let (radius, side) = (stand_off.recip().asin(), (sun * stand_off).clamp_length_max(1.0) * 0.8);
        let width = (0.13 * radius).min(0.1 * (0.5 * scene.view.lens.fov.to_radians()).tan() as f32);
        uniform.halo_shape = Vec4::new(radius, width, side.x, side.y);
        uniform.halo_light = narrow(halo.color.unwrap_or_default()) * halo.value.clamp(0.0, 100.0) as f32;
    }
    uniform
}

/// A rotation into axes whose Z is `ahead`. They keep the world's up, so that the halo's streamers do not spin.
pub(crate) fn halo_axes(ahead: Vec3, up: Vec3) -> Mat3 {
    let across = up.cross(ahead).normalize_or(ahead.any_orthonormal_vector());
    Mat3::from_cols(across, ahead.cross(across), ahead).transpose()
}

fn air(scene: &Scene, actor: usize, suns: &Suns) -> Option<Air> {
    let (surface, sky) = (&scene.frame.actors[actor].surface, &scene.frame.sky);
    let atmosphere = scene.stage.film().finishes()[surface.finish?].atmosphere?;
    let (centre, radius) = scene.sphere(actor)?;
    (atmosphere.height > 0.0 && atmosphere.color != [0.0; 3]).then(|| Air {
        suns: suns.clone(),
        towards: centre.normalize_or_zero().as_vec3(),
        stand_off: centre.length() as f32,
        color: narrow(atmosphere.color),
        height: atmosphere.height.max(1e-4) as f32,
        ambient: narrow(sky.horizon) * sky.ambient as f32,
        radius: radius as f32,
        opacity: (surface.opacity * scene.share) as f32,
        gain: scene.gain(),
    })
}
