//! A planet's atmosphere, laid over whatever is seen through it.
//!
//! Density falls exponentially with height. The air along a ray comes in closed form, from an approximation of the
//! Chapman function, and is lit as it is at the ray's densest point. Lengths are in radii.

use crate::body_cache::BodyCache;
use crate::draw::{Draw, Form};
use crate::raster::Ball;
use crate::view::{Rect, TileRays, rgb};
use glam::{DMat3, DQuat, DVec3, Vec3};
use shotlist::{Frame, LightKind};
use shotlist_scene::lanes::*;

/// The optical depth straight down, in the colour that is scattered most.
const THICKNESS: f32 = 0.085;
/// What is left of sunlight at the terminator.
const DUSK: Vec3 = Vec3::new(0.9, 0.36, 0.12);

pub struct Air {
    ball: Ball,
    top: f32,
    /// The rise over which density falls by e.
    scale_height: f32,
    /// How many times more air there is towards the horizon than straight up.
    slant: f32,
    /// Optical depth straight down.
    depth: Vec3,
    brightness: f32,

    /// The direction, in the ball's axes, and the colour of each sun.
    suns: Vec<(Vec3, Vec3)>,
    ambient: Vec3,
}

/// An [`Air`] over one tile.
pub struct TileAir<'a> {
    air: &'a Air,
    rays: TileRays,
}

impl Air {
    /// Lists the atmospheres in a frame, from far to near.
    pub fn list(frame: &Frame, cache: &BodyCache, draws: &[Draw]) -> Vec<Self> {
        let from_world = DMat3::from_quat(DQuat::from_array(frame.camera.rotation)).transpose();
        let air = |draw: &Draw| {
            let Form::Ball(ball) = draw.form else { return None };
            let atmosphere = cache.finishes.get(frame.actors[draw.actor].surface.finish?)?.atmosphere?;
            let (color, height) = (rgb(atmosphere.color), atmosphere.height as f32);
            if color.max_element() <= 0.0 || height <= 0.0 {
                return None;
            }
            let to_ball = ball.axes.as_dmat3().transpose() * draw.placement.lit.matrix3.inverse() * from_world;
            let sun = |light: &shotlist::Light| match light.kind {
                LightKind::Sun { towards, .. } if !light.rig_only => Some((
                    (to_ball * DVec3::from(towards)).try_normalize()?.as_vec3(),
                    rgb(light.color) * light.intensity as f32,
                )),
                _ => None,
            };
            let scale_height = height.max(1e-4) / 4.0;
            Some(Self {
                ball,
                top: 1.0 + 1.5 * height,
                scale_height,
                slant: (std::f32::consts::FRAC_PI_2 / scale_height).sqrt().max(1.0),
                depth: color / color.max_element() * THICKNESS * draw.material.opacity,
                brightness: color.max_element(),

                suns: frame.lights.iter().filter_map(sun).collect(),
                ambient: rgb(frame.sky.horizon) * frame.sky.ambient as f32,
            })
        };
        let mut airs: Vec<_> = draws.iter().filter_map(air).collect();
        let range = |air: &Self| air.ball.stand_off / air.ball.scale;
        airs.sort_by(|a, b| range(b).total_cmp(&range(a)));
        airs
    }

    pub fn over(&self, tile: &Rect) -> Option<TileAir<'_>> {
        self.ball.touches(tile, self.top).then(|| TileAir { air: self, rays: self.ball.rays.near(tile) })
    }

    /// The air from a point of a ray onwards, away from the ray's lowest point, as a multiple of the air straight up.
    #[inline(always)]
    fn beyond<S: Simd>(&self, lowest_squared: F<S>, along: F<S>) -> F<S> {
        let radius = along.mul_add(along, lowest_squared).sqrt();
        let density = ((radius - 1.0) * (1.0 / self.scale_height)).decay();
        density * radius * self.slant / along.abs().mul_add(self.slant - 1.0, radius).max(1e-9)
    }
}

impl TileAir<'_> {
    /// What is seen of a colour at some depth, at places in the tile.
    #[inline(always)]
    pub fn seen_through<S: Simd>(&self, simd: S, x: F<S>, y: F<S>, depth: F<S>, color: V<S>) -> V<S> {
        let (air, ball) = (self.air, &self.air.ball);
        let ray = self.rays.at(x, y);
        let length = ray.dot(ray).sqrt();
        let ray = ray * (1.0 / length);
        let off_axis = ray.x.mul_add(ray.x, ray.y * ray.y);
        let lowest_squared = off_axis * (ball.stand_off * ball.stand_off);
        // Places along the ray are measured from its lowest point.
        let start = ray.z * -ball.stand_off;
        let end = (depth * ball.scale).mul_add(length, start).min(air.top).max(start);
        let densest = end.min(0.0).max(start);
        let radius_squared = densest.mul_add(densest, lowest_squared);
        if !radius_squared.simd_lt(air.top * air.top).any_true() {
            return color;
        }
        let radius = radius_squared.sqrt();
        let mut amount = air.beyond(lowest_squared, densest);
        if end.simd_gt(densest).any_true() {
            amount += amount - air.beyond(lowest_squared, end);
        }
        if ball.stand_off < 1.0 + 20.0 * air.scale_height {
            amount -= air.beyond(lowest_squared, start);
        }
        let fade = ((air.top - radius) * (0.5 / air.scale_height)).unit();
        let amount = amount.max(0.0) * fade;
        let through =
            V::new((amount * air.depth.x).decay(), (amount * air.depth.y).decay(), (amount * air.depth.z).decay());

        let aside = densest - start;
        let up =
            V::new(ray.x * aside, ray.y * aside, ray.z.mul_add(densest, off_axis * -ball.stand_off)) * (1.0 / radius);
        let altitude = (radius - 1.0) * (1.0 / air.scale_height);
        // High air sees the sun from farther round the night side.
        let twilight = altitude.max(0.0).mul_add(2.0 * air.scale_height, 6.0 * air.scale_height + 0.01).sqrt();
        let mut light = V::splat(simd, air.ambient);
        for &(towards, sun) in &air.suns {
            let day = (up.along(towards) / twilight).mul_add(0.36, 0.36).unit();
            let ahead = ray.along(towards).max(0.0);
            let ahead = ahead * ahead * ahead * ahead;
            // Low sunlight has reddened on its way in.
            let path = (1.0 - day) * (1.0 - day) * (1.7 - altitude * 0.55).max(0.0);
            let left = V::scaled(DUSK - 1.0, path.min(1.0)) + 1.0;
            light = (left * sun).mul_add(day.smooth() * (ahead * ahead).mul_add(3.0, ahead + 0.75), light);
        }
        (light * air.brightness) * (-through + 1.0) + color * through
    }
}
