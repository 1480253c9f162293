//! What lies behind everything: the gradient, the stars, suns' discs and a halo around a planet.

mod stars;

pub use stars::Stars;

use crate::draw::Draw;
use crate::effects::{Effects, Halo};
use crate::scene::Scene;
use crate::tile::{self, Colors, Grid, RUNS};
use crate::view::{Rays, ViewSpace, rgb};
use glam::{DMat3, DVec3, Vec3};
use shotlist::{Frame, LightKind, Sky};
use shotlist_scene::lanes::*;
use shotlist_scene::wide;
use stars::Strokes;

/// The sky's colour by elevation. `rise` is the sine of that angle.
pub struct Gradient {
    /// In view space.
    pub up: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    ground: Vec3,
    /// The sky's light on a surface, as the coefficients of a quadratic in `rise`.
    ambient_terms: [Vec3; 3],
}

impl Gradient {
    pub fn new(sky: &Sky, strength: f64, view: &ViewSpace) -> Self {
        let [zenith, horizon, ground] = [sky.zenith, sky.horizon, sky.ground].map(|color| rgb(color) * strength as f32);
        let (above, below) = (zenith.lerp(horizon, 0.25), ground.lerp(horizon, 0.05));
        let aside = 0.29 * zenith + 0.29 * horizon + 0.42 * ground;
        let ambient_terms = [aside, 0.5 * (above - below), 0.5 * (above + below) - aside];
        Self { up: view.turn.y_axis.as_vec3(), zenith, horizon, ground, ambient_terms }
    }

    pub fn is_black(&self) -> bool {
        [self.zenith, self.horizon, self.ground] == [Vec3::ZERO; 3]
    }

    /// Whether it is one colour all over.
    fn is_even(&self) -> bool {
        self.zenith == self.horizon && self.ground == self.horizon
    }

    #[inline(always)]
    pub fn color<S: Simd>(&self, rise: F<S>) -> V<S> {
        const ABOVE: f32 = 0.09;
        const BELOW: f32 = 0.012;
        let (above, square) = (rise.simd_gt(0.0), rise * rise);
        let (zero, width) = (splat(rise.simd, 0.0), above.select(splat(rise.simd, ABOVE), splat(rise.simd, BELOW)));
        let away = square.mul_add(width, square) / (square + width);
        let sky = V::scaled(self.zenith - self.horizon, above.select(away, zero)) + self.horizon;
        V::splat(rise.simd, self.ground - self.horizon).mul_add(above.select(zero, away), sky)
    }

    /// The average over the half of the sky that a surface faces.
    #[inline(always)]
    pub fn ambient_terms<S: Simd>(&self, rise: F<S>) -> V<S> {
        let (simd, [constant, linear, square]) = (rise.simd, self.ambient_terms);
        V::splat(simd, square).mul_add(rise, V::splat(simd, linear)).mul_add(rise, V::splat(simd, constant))
    }
}

/// A sun's disc, with rays in axes whose Z points at it.
struct Disc {
    rays: Rays,
    radius: f32,
    color: Vec3,
}

pub struct Background {
    gradient: Gradient,
    discs: Vec<Disc>,
    halo: Option<Halo>,
    strokes: Strokes,
}

impl Background {
    pub fn new(
        frame: &Frame,
        effects: &Effects,
        draws: &[Draw],
        view: &ViewSpace,
        grid: Grid,
        stars: &mut Stars,
    ) -> Self {
        let disc = |light: &shotlist::Light| match light.kind {
            LightKind::Sun { towards, disc } if disc > 0.0 && light.intensity > 0.0 => {
                let towards = (view.turn * DVec3::from(towards)).try_normalize()?;
                let (across, up) = towards.any_orthonormal_pair();
                let rays = view.rays().turned(DMat3::from_cols(across, up, towards).transpose());
                let radius = 2.0 * (0.5 * disc.min(90.0).to_radians()).sin() as f32;
                Some(Disc { rays, radius, color: rgb(light.color) * light.intensity as f32 })
            }
            _ => None,
        };
        Self {
            gradient: Gradient::new(&frame.sky, 1.0, view),
            discs: frame.lights.iter().filter_map(disc).collect(),
            halo: Halo::around_limb(frame, effects, draws, view),
            strokes: stars.strokes(frame, effects, view, grid),
        }
    }

    pub fn paint(&self, scene: &Scene, tile: usize, colors: &mut Colors) {
        let area = scene.grid.area(tile);
        let (rays, pixel) = (scene.view.rays().near(&area), 1.0 / scene.view.focal as f32);
        wide!(simd => for run in 0..RUNS {
            if self.gradient.is_even() {
                colors.set(run, V::splat(simd, self.gradient.horizon));
                continue;
            }
            let (x, y) = tile::centres(simd, run);
            let ray = rays.at(x, y);
            colors.set(run, self.gradient.color(ray.along(self.gradient.up) / ray.dot(ray).sqrt()));
        });
        self.strokes.paint(tile, &area, colors);
        for disc in &self.discs {
            let middle = disc.rays.at(area.centre().as_dvec2()).normalize();
            if middle.distance(DVec3::Z) as f32 > Disc::REACH * disc.radius.max(pixel) + area.radius() * pixel {
                continue;
            }
            let rays = disc.rays.near(&area);
            wide!(simd => for run in 0..RUNS {
                let (x, y) = tile::centres(simd, run);
                colors.add(run, disc.light(rays.at(x, y), pixel));
            });
        }
        if let Some(halo) = &self.halo {
            halo.paint(&area, colors);
        }
        for air in scene.airs.iter().filter_map(|air| air.over(&area)) {
            wide!(simd => for run in 0..RUNS {
                let (x, y) = tile::centres(simd, run);
                colors.set(run, air.seen_through(simd, x, y, splat(simd, 1e30), colors.get(simd, run)));
            });
        }
    }
}

impl Disc {
    /// How many radii its glow reaches.
    const REACH: f32 = 30.0;

    #[inline(always)]
    fn light<S: Simd>(&self, ray: V<S>, pixel: f32) -> V<S> {
        let chord = ray.normalize() - Vec3::Z;
        let radius = self.radius.max(pixel);
        let radii = chord.dot(chord).sqrt() * (1.0 / radius);
        let face = ((1.0 - radii) * (radius / pixel) + 0.5).unit();
        let fade = (1.0 - radii * (1.0 / Self::REACH)).max(0.0);
        let glow = fade * fade / radii.max(1.0).mul_add(radii, 0.2);
        // A disc smaller than a pixel is drawn wider and dimmer.
        V::scaled(self.color * (self.radius / radius).powi(2), face.mul_add(24.0, glow * 0.9))
    }
}
