//! Bevy's standard material, plus what it lacks: lights for the camera's rig alone, a graded ambient light, and a
//! planet's rings.

use crate::scene::{Scene, narrow};
use bevy::math::DVec3;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::shader::{ShaderRef, load_shader_library};
use shotlist::{ActorState, LightKind, Pose, Sky};

/// The most rig lights that shine at once. The shader has the same number.
const RIG_LIGHTS: usize = 8;

pub(crate) type SurfaceMaterial = ExtendedMaterial<StandardMaterial, Extension>;

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/surface.wgsl");
    app.add_plugins(MaterialPlugin::<SurfaceMaterial>::default());
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub(crate) struct Extension {
    #[uniform(100)]
    lighting: Lighting,
}

impl From<Lighting> for Extension {
    fn from(lighting: Lighting) -> Self {
        Self { lighting }
    }
}

impl MaterialExtension for Extension {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_shotlist/shaders/surface.wgsl".into()
    }
}

/// The sky's light on a surface, as a quadratic in the upward part of its normal.
#[derive(Default)]
pub(crate) struct SkyLight {
    pub level: Vec3,
    slope: Vec3,
    curve: Vec3,
}

impl SkyLight {
    pub fn of(sky: &Sky) -> Self {
        let [zenith, horizon, ground] =
            [sky.zenith, sky.horizon, sky.ground].map(|color| narrow(color) * sky.ambient as f32);
        let (above, below) = (zenith.lerp(horizon, 0.25), ground.lerp(horizon, 0.05));
        let level = 0.29 * (zenith + horizon) + 0.42 * ground;
        Self { level, slope: 0.5 * (above - below), curve: 0.5 * (above + below) - level }
    }
}

#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
pub(crate) struct Lighting {
    /// In the camera's axes: a position with `w` 1, or the way to a sun with `w` 0.
    places: [Vec4; RIG_LIGHTS],
    colors: [Vec4; RIG_LIGHTS],
    /// The `slope` and `curve` of the sky's light. Its `level` is supplied by the camera's ambient light.
    slope: Vec3,
    curve: Vec3,
    up: Vec3,
    count: u32,
    /// For rings: from the eye to their planet's centre, and its radius.
    planet: Vec4,
    rings: u32,
}

impl Lighting {
    pub fn of(scene: &Scene) -> Self {
        let (sky_light, gain) = (scene.sky().map(SkyLight::of).unwrap_or_default(), scene.unit * scene.share as f32);
        let up = scene.placement.direction([0.0, 1.0, 0.0]);
        let mut lighting = Self { slope: sky_light.slope * gain, curve: sky_light.curve * gain, up, ..default() };
        let camera = scene.view.camera;
        for (slot, light) in scene.frame.lights.iter().filter(|light| light.rig_only).take(RIG_LIGHTS).enumerate() {
            lighting.places[slot] = match light.kind {
                LightKind::Sun { towards, .. } => {
                    narrow(Pose::new([0.0; 3], camera.rotation).to_local(towards)).extend(0.0)
                }
                LightKind::Point { position } => narrow(camera.to_local(position)).extend(1.0),
                _ => Vec4::W,
            };
            lighting.colors[slot] = (narrow(light.color) * light.intensity as f32 * scene.unit).extend(0.0);
            lighting.count += 1;
        }
        lighting
    }

    /// The part of this lighting that reaches an actor. Rig lights reach only what rides the camera.
    pub fn on(&self, actor: &ActorState) -> Self {
        if actor.rig { *self } else { Self { slope: self.slope, curve: self.curve, up: self.up, ..default() } }
    }

    /// Rings lie beyond the reach of shadow maps, so the shader works out the shadow of the sphere that looms largest.
    pub fn on_rings(self, scene: &Scene, rings: &ActorState) -> Self {
        let eye = DVec3::from(scene.view.camera.position);
        let centre = scene.placement.turn() * (DVec3::from(rings.pose.position) - eye);
        let spheres = (0..scene.frame.actors.len()).filter_map(|actor| scene.sphere(actor));
        let clearance = |&(offset, radius): &(DVec3, f64)| offset.distance(centre / radius);
        let planet = spheres.min_by(|a, b| clearance(a).total_cmp(&clearance(b)));
        let planet = planet.map_or(Vec4::ZERO, |(offset, radius)| (offset.extend(1.0) * radius).as_vec4());
        Self { planet, rings: 1, ..self }
    }
}
