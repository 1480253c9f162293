//! The film's key, fill and carried lights, as Bevy's.

use crate::scene::{Scene, insert, linear, narrow};
use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::math::DVec3;
use bevy::prelude::*;
use shotlist::LightKind;
use shotlist_host::LightId;
use std::collections::HashMap;
use std::f32::consts::PI;

/// A point light's range ends where it lights white paper to this level.
const FAINTEST: f32 = 2e-4;
/// How far shadows reach, at the least, in a game's world.
const GAME_SHADOWS: f64 = 150.0;

#[derive(Default)]
pub(crate) struct Lights(HashMap<LightId, Entity>);

impl Lights {
    pub fn show(&mut self, world: &mut World, scene: &Scene) {
        let mut unlit = std::mem::take(&mut self.0);
        for (identity, light) in scene.lights() {
            let entity = unlit.remove(&identity).unwrap_or_else(|| scene.spawn(world, ()));
            self.0.insert(identity, entity);

            let (color, level) = (linear(narrow(light.color)).into(), light.intensity as f32);
            let lux = PI * level * scene.unit;
            match light.kind {
                LightKind::Sun { towards, .. } => {
                    let sun =
                        DirectionalLight { color, illuminance: lux, shadow_maps_enabled: light.shadows, ..default() };
                    let aim = Transform::IDENTITY.looking_to(-scene.placement.direction(towards), Vec3::Y);
                    insert(world, entity, (sun, aim));
                    if light.shadows {
                        insert(world, entity, cascades(scene));
                    }
                }
                LightKind::Point { position } => {
                    let (intensity, range, shadow_maps_enabled) =
                        (4.0 * PI * lux, (level / FAINTEST).sqrt().max(1e-3), light.shadows);
                    let place = Transform::from_translation(scene.placement.point(position));
                    if let Some(cone) = light.cone {
                        let [inner_angle, outer_angle] =
                            [cone.inner, cone.outer].map(|angle| angle.to_radians() as f32);
                        let spot = SpotLight {
                            color,
                            intensity,
                            range,
                            shadow_maps_enabled,
                            inner_angle,
                            outer_angle,
                            ..default()
                        };
                        insert(
                            world,
                            entity,
                            (spot, place.looking_to(scene.placement.direction(cone.direction), Vec3::Y)),
                        );
                    } else {
                        insert(
                            world,
                            entity,
                            (PointLight { color, intensity, range, shadow_maps_enabled, ..default() }, place),
                        );
                    }
                }
                _ => {}
            }
        }
        unlit.into_values().for_each(|entity| _ = world.try_despawn(entity));
    }
}

/// Fits the shadow cascades to the depths at which this frame has something to see, whether a hand or a distant ship.
fn cascades(scene: &Scene) -> CascadeShadowConfig {
    /// Sharp shadows cannot be had over a greater ratio of depths than this.
    const SPAN: f64 = 2000.0;
    let depths = |actor: &shotlist::ActorState| {
        let [low, high] = scene.stage.bounds(actor.body?)?.map(|corner| DVec3::from(corner).abs());
        let radius = (low.max(high) * DVec3::from(actor.scale)).length();
        let depth = -scene.view.camera.to_local(actor.pose.position)[2];
        // A planet's own night side needs no shadow map.
        (radius < 1e5 && depth + radius > 0.0).then_some([(depth - radius).max(0.1 * radius.min(10.0)), depth + radius])
    };
    let game = (!scene.standalone).then_some([2.0, GAME_SHADOWS]);
    let spans = scene.frame.actors.iter().filter(|actor| actor.visible).filter_map(depths).chain(game);
    let [near, far] = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([1.0, 100.0]);
    // Whole powers of two change seldom, so shadows do not crawl as things move.
    let near = near.clamp(0.25, 1e9).log2().floor().exp2();
    let far = far.clamp(4.0 * near, SPAN * near).log2().ceil().exp2();
    let first = near * (far / near).powf(0.25);
    CascadeShadowConfigBuilder {
        minimum_distance: 0.0,
        first_cascade_far_bound: first as f32,
        maximum_distance: far as f32,
        ..default()
    }
    .build()
}
