//! Sunlight that a planet throws back on the small things near it.

use crate::body_cache::BodyCache;
use crate::draw::{Draw, Form};
use crate::view::{ViewSpace, rgb};
use glam::{DVec3, Vec3};
use shotlist::{Frame, LightKind};
use shotlist_scene::lanes::*;

/// How many of the largest spheres are tried.
const PLANETS: usize = 4;

/// A planet as an evenly bright disc in one draw's sky.
#[derive(Clone, Copy)]
pub struct Bounce {
    towards: Vec3,
    pub color: Vec3,
    /// The sine of its angular radius.
    sine: f32,
    cosine: f32,
}

impl Bounce {
    /// For each draw, the planet that lights it most, if any does so visibly.
    pub fn list(frame: &Frame, cache: &BodyCache, draws: &[Draw], view: &ViewSpace) -> Vec<Option<Self>> {
        let is_planet = |draw: &&Draw| matches!(draw.form, Form::Ball(_)) && !draw.material.translucent();
        let mut planets: Vec<_> = draws.iter().filter(is_planet).collect();
        planets.sort_by(|a, b| b.extent().1.total_cmp(&a.extent().1));
        let planets: Vec<_> =
            planets.iter().take(PLANETS).map(|&draw| (draw.extent(), albedo(frame, cache, draw))).collect();
        let brightest = |draw: &Draw| {
            let (place, size) = draw.area.map(|_| draw.extent())?;
            let bounce = |&((centre, radius), albedo): &((DVec3, f64), Vec3)| {
                let (towards, sine) = ((centre - place).try_normalize()?, radius / centre.distance(place));
                if radius < 50.0 * size || !(0.03..1.001).contains(&sine) {
                    return None;
                }
                let (sine, cosine) = (sine.min(1.0), (1.0 - sine * sine).max(0.0).sqrt());
                let daylight = |light: &shotlist::Light| match light.kind {
                    LightKind::Sun { towards: sun, .. } if !light.rig_only => {
                        // From higher up, more of the day side shows round the terminator.
                        let day = ((cosine - (view.turn * DVec3::from(sun)).dot(towards)) / (1.0 + cosine)).max(0.0);
                        rgb(light.color) * (light.intensity * day.powf(1.0 + cosine) * (1.0 - cosine / 3.0)) as f32
                    }
                    _ => Vec3::ZERO,
                };
                let color = albedo * frame.lights.iter().map(daylight).sum::<Vec3>();
                Some(Self { towards: towards.as_vec3(), color, sine: sine as f32, cosine: cosine as f32 })
            };
            let power = |bounce: &Self| bounce.color.element_sum() * bounce.sine * bounce.sine;
            planets.iter().filter_map(bounce).max_by(|a, b| power(a).total_cmp(&power(b)))
        };
        draws.iter().map(brightest).collect()
    }

    /// The share of a surface's sky that it fills, weighted by slant.
    #[inline(always)]
    pub fn ambient_terms<S: Simd>(&self, normal: V<S>) -> F<S> {
        let wrap = self.sine * self.sine;
        ((normal.along(self.towards) + wrap) * (wrap / (1.0 + wrap))).max(0.0)
    }

    /// How much of it a rough mirror shows in a direction.
    #[inline(always)]
    pub fn image<S: Simd>(&self, direction: V<S>, roughness: F<S>) -> F<S> {
        let sharp = ((direction.along(self.towards) - self.cosine) / (roughness * self.sine) + 0.5).smooth();
        sharp.mix(self.ambient_terms(direction), roughness)
    }
}

/// A planet's average colour.
fn albedo(frame: &Frame, cache: &BodyCache, draw: &Draw) -> Vec3 {
    let finish = frame.actors[draw.actor].surface.finish.and_then(|finish| cache.finishes.get(finish));
    let patterns = finish.iter().flat_map(|finish| &finish.patterns);
    let ground =
        patterns.fold(draw.material.color, |color, pattern| color.lerp(rgb(pattern.color), 0.8 * pattern.cover as f32));
    ground + finish.and_then(|finish| finish.atmosphere).map_or(Vec3::ZERO, |air| 0.2 * rgb(air.color))
}
