//! Metallic-roughness shading under suns, point and spot lights and the sky.

use super::Surface;
use super::bounce::Bounce;
use crate::body_cache::BodyCache;
use crate::draw::Draw;
use crate::shadow::{ShadowCache, Shadows};
use crate::sky::Gradient;
use crate::view::{ViewSpace, rgb};
use glam::{DVec3, Vec3};
use shotlist::{Frame, LightKind};
use shotlist_scene::lanes::*;
use shotlist_scene::{Map, Paint};

/// The share of its colour that metal scatters. Real metal scatters none, but is never seen with so little to reflect.
const METAL_SCATTER: f32 = 0.2;

pub struct Lighting<'a> {
    draws: &'a [Draw<'a>],
    lamps: Vec<Lamp<'a>>,
    /// For each draw, the lamps that reach it.
    reach: Vec<Vec<u32>>,
    /// For each draw, the light that a planet reflects onto it.
    bounces: Vec<Option<Bounce>>,
    /// The sky's gradient, or `None` if the sky is black.
    sky: Option<Gradient>,
}

struct Lamp<'a> {
    source: Source,
    color: Vec3,
    rig_only: bool,
    shadows: Option<Shadows<'a>>,
}

enum Source {
    Sun { towards: Vec3 },
    Point { position: Vec3, beam: Option<Beam> },
}

/// A spot light's direction, and the cosines at which it starts to show and is full.
#[derive(Clone, Copy)]
struct Beam {
    direction: Vec3,
    cosines: [f32; 2],
}

impl<'a> Lighting<'a> {
    pub fn new(
        frame: &Frame,
        cache: &BodyCache,
        draws: &'a [Draw<'a>],
        view: &ViewSpace,
        shadows: &'a mut ShadowCache,
    ) -> Self {
        let mut lamps = Vec::new();
        for (light, shadows) in
            frame.lights.iter().zip(shadows.cast(frame, draws, view)).filter(|(light, _)| light.intensity > 0.0)
        {
            let source = match light.kind {
                LightKind::Sun { towards, .. } => {
                    let Some(towards) = DVec3::from(towards).try_normalize() else { continue };
                    Source::Sun { towards: (view.turn * towards).as_vec3() }
                }
                LightKind::Point { position } => {
                    let beam = light.cone.map(|cone| Beam {
                        direction: (view.turn * DVec3::from(cone.direction)).as_vec3(),
                        cosines: [cone.outer, cone.inner.min(0.99 * cone.outer)]
                            .map(|angle| angle.to_radians().cos() as f32),
                    });
                    Source::Point { position: view.place_light(frame, light, position).as_vec3(), beam }
                }
                _ => continue,
            };
            let color = rgb(light.color) * light.intensity as f32;
            lamps.push(Lamp { source, color, rig_only: light.rig_only, shadows });
        }
        let reach = |draw: &Draw| {
            let reached = |&lamp: &u32| draw.area.is_some() && lamps[lamp as usize].reaches(draw);
            (0..lamps.len() as u32).filter(reached).collect()
        };
        let reach = draws.iter().map(reach).collect();
        let sky = Some(Gradient::new(&frame.sky, frame.sky.ambient, view)).filter(|sky| !sky.is_black());
        Self { draws, lamps, reach, bounces: Bounce::list(frame, cache, draws, view), sky }
    }

    /// The light that leaves a surface for the eye.
    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, draw: usize, surface: &Surface<S>) -> V<S> {
        let material = &self.draws[draw].material;
        if material.unlit {
            return surface.color + surface.emission;
        }
        // A ring with gaps is a cloud of grit: it is lit from either side, and has no shine.
        let grit = material.paint.is_some_and(Paint::has_gaps);
        let has_relief = material.paint.is_some() || material.map(Map::Normal).is_some();
        let (normal, metallic) = (surface.normal, surface.metallic);
        let to_eye = (surface.position * (-1.0 / surface.depth)).normalize();
        let to_eye_rise = normal.dot(to_eye);
        let facing = to_eye_rise.max(0.02);
        let roughness = surface.roughness.max(0.09).min(1.0);
        let spread = roughness * roughness;
        let scattered = surface.color * (1.0 - metallic * (1.0 - METAL_SCATTER));
        let mirror = surface.color * (metallic * (1.0 - 0.5 * METAL_SCATTER)) + 0.04 * (1.0 - metallic);

        // Rough surfaces lose most of their shine at grazing angles.
        let sheen_left = (1.0 - roughness) * (1.0 - roughness);
        let sheen = fifth(1.0 - facing) * sheen_left;
        let white = V::splat(simd, Vec3::ONE);
        let (gloss, reflection) = (mirror.mix(white, sheen), normal.mul_add(facing * 2.0, -to_eye));
        let mut light = surface.emission;
        if let Some(sky) = &self.sky {
            let rise = reflection.along(sky.up);
            let image = sky.color(rise).mix(sky.ambient_terms(rise), (roughness * 1.4).smooth());
            light =
                (scattered * sky.ambient_terms(normal.along(sky.up)) + gloss * image).mul_add(surface.openness, light);
        }
        if let Some(bounce) = &self.bounces[draw] {
            light = light
                + gloss.mul_add(bounce.image(reflection, roughness), scattered * bounce.ambient_terms(normal))
                    * bounce.color
                    * surface.openness;
        }

        for &lamp in &self.reach[draw] {
            let lamp = &self.lamps[lamp as usize];
            let (towards, mut strength) = match lamp.source {
                Source::Sun { towards } => (V::splat(simd, towards), splat(simd, 1.0)),
                Source::Point { position, beam } => {
                    let offset = -(surface.position - position);
                    let mut falloff = 1.0 / (offset.dot(offset) + 1e-4);
                    let towards = offset * falloff.sqrt();
                    if let Some(Beam { direction, cosines: [outer, inner] }) = beam {
                        falloff *= ((-towards.along(direction) - outer) * (1.0 / (inner - outer).max(1e-6))).smooth();
                    }
                    (towards, falloff)
                }
            };
            let rise = normal.dot(towards);
            let slant = if grit {
                rise.abs().sqrt().mul_add(0.75, 0.2) * rise.mul_add(8.0, 0.5).unit().mul_add(0.55, 0.45)
            } else if has_relief {
                // Relief catches no light beyond the terminator.
                rise.min(surface.smooth.dot(towards) * 4.0).max(0.0)
            } else {
                rise.max(0.0)
            };
            if !(slant * strength).simd_gt(0.0).any_true() {
                continue;
            }
            if let Some(shadows) = &lamp.shadows {
                strength *= shadows.light(simd, draw, surface);
                if !strength.simd_gt(0.0).any_true() {
                    continue;
                }
            }
            let mut returned = scattered;
            if !grit {
                // GGX, with the height-correlated visibility term in its linear form. The half vector is never made:
                // its length and its angles follow from those of the two that it halves.
                let (sum, half_squared) =
                    ((rise + to_eye_rise).max(0.0), towards.dot(to_eye).mul_add(2.0, 2.0).max(1e-12));
                let (aligned_squared, spread_squared) = ((sum * sum / half_squared).min(1.0), spread * spread);
                let lobe = aligned_squared.mul_add(spread_squared - 1.0, 1.0);
                let masking = (slant * facing * 2.0).mix(slant + facing, spread) + 0.08;
                let shine = (spread_squared * 0.5 / (lobe * lobe * masking).max(1e-12)).min(30.0);
                let grazing = fifth(half_squared.sqrt().mul_add(-0.5, 1.0).max(0.0)) * (sheen_left * 0.6);
                returned = if material.metallic > 0.0 {
                    // A broad second lobe gives flat metal a sheen where the sharp one misses the eye.
                    let broad = fifth(aligned_squared) * metallic * 0.3;
                    mirror.mix(white, grazing).mul_add(shine + broad, scattered)
                } else {
                    scattered + grazing.mul_add(0.96, 0.04) * shine
                };
            }
            light = (returned * lamp.color).mul_add(slant * strength, light);
        }
        light
    }
}

impl Lamp<'_> {
    fn reaches(&self, draw: &Draw) -> bool {
        let bright_enough = match self.source {
            Source::Sun { .. } => true,
            Source::Point { position, .. } => {
                let (centre, radius) = draw.extent();
                let gap = (centre.distance(position.as_dvec3()) - radius).max(0.0);
                f64::from(self.color.max_element()) > 1e-4 * gap * gap
            }
        };
        bright_enough && (draw.rig || !self.rig_only)
    }
}

#[inline(always)]
fn fifth<S: Simd>(x: F<S>) -> F<S> {
    let square = x * x;
    square * square * x
}
