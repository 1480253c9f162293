//! A corona: a bright rim with streamers, around a sphere's limb or around a mark.

use super::{Effects, light, mark};
use crate::draw::{Draw, Form};
use crate::tile::{self, Colors, RUNS};
use crate::view::{Rays, Rect, ViewSpace};
use glam::{DMat3, DVec3, Vec2, Vec3};
use shotlist::{Frame, LightKind};
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

pub struct Halo {
    /// In axes whose Z points at its centre.
    rays: Rays,
    /// The cosine and sine of the rim's angular radius.
    rim: Vec2,
    /// The angle over which it fades.
    width: f32,
    /// Towards the side that is brighter, and the longer the more so.
    bias: Vec2,
    light: Vec3,
}

fn sphere<'a>(effects: &Effects, draws: &'a [Draw<'a>]) -> Option<(&'a Draw<'a>, f32)> {
    draws.iter().find_map(|draw| match draw.form {
        Form::Ball(ball) if Some(draw.actor) == effects.halo.actor => Some((draw, ball.stand_off)),
        _ => None,
    })
}

/// Axes about a direction that keep the world's up, so that streamers do not spin.
fn axes(ahead: DVec3, view: &ViewSpace) -> DMat3 {
    let across = view.turn.y_axis.cross(ahead).normalize_or(ahead.any_orthonormal_vector());
    DMat3::from_cols(across, ahead.cross(across), ahead).transpose()
}

impl Halo {
    /// The halo, if it is tied to a sphere. It belongs behind the scene.
    pub fn around_limb(frame: &Frame, effects: &Effects, draws: &[Draw], view: &ViewSpace) -> Option<Self> {
        let light = light(&effects.halo, "halo")?;
        let (draw, stand_off) = sphere(effects, draws).filter(|&(_, stand_off)| stand_off > 1.0)?;
        let axes = axes(draw.placement.seen.translation.try_normalize()?, view);
        let radius = (1.0 / stand_off).asin();
        let sun = frame.lights.iter().find_map(|light| match light.kind {
            LightKind::Sun { towards, .. } => Some((axes * view.turn * DVec3::from(towards)).as_vec3()),
            _ => None,
        });
        let bias = sun.map_or(Vec2::ZERO, |sun| (sun.truncate() * stand_off).clamp_length_max(1.0) * 0.8);
        let width = (0.13 * radius).min(0.05 * view.height() / view.focal as f32);
        Some(Self { rays: view.rays().turned(axes), rim: Vec2::from_angle(radius), width, bias, light })
    }

    /// The halo, if it is not.
    pub fn at_mark(effects: &Effects, draws: &[Draw], view: &ViewSpace) -> Option<Self> {
        let light = light(&effects.halo, "halo").filter(|_| sphere(effects, draws).is_none())?;
        let ahead = view.rays().at(view.pixel(mark(&effects.halo)?).as_dvec2()).try_normalize()?;
        let radius = (0.1 * view.height() / view.focal as f32).atan();
        let rays = view.rays().turned(axes(ahead, view));
        Some(Self { rays, rim: Vec2::from_angle(radius), width: 0.16 * radius, bias: Vec2::ZERO, light: 0.6 * light })
    }

    pub fn paint(&self, area: &Rect, colors: &mut Colors) {
        let rays = self.rays.near(area);
        wide!(simd => for run in 0..RUNS {
            let (x, y) = tile::centres(simd, run);
            let ray = rays.at(x, y).normalize();
            let sine = ray.x.mul_add(ray.x, ray.y * ray.y).max(1e-20).sqrt();
            let (x, y) = (sine - self.rim.y, ray.z - self.rim.x);
            let out = x.mul_add(x, y * y).sqrt() * (1.0 / self.width);
            if out.simd_gt(24.0).all_true() {
                continue;
            }
            let (x, y) = (ray.x / sine, ray.y / sine);
            let side = x.mul_add(self.bias.x, y.mul_add(self.bias.y, 1.0));
            let outside = ray.z.mul_add(-self.rim.y, sine * self.rim.x).simd_gt(0.0);
            let reach = outside.select(streamers(x, y), splat(simd, 0.4));
            let corona = (out / reach).decay() * 0.75 + (out * 0.33 / reach.sqrt()).decay() * 0.06;
            let rim = (out * 6.0).decay() * 2.2 * side;
            colors.add(run, V::scaled(self.light, (corona + rim) * side));
        });
    }
}

/// How far the corona reaches in a direction, about 1: a few harmonics of the angle, found by complex multiplication.
#[inline(always)]
fn streamers<S: Simd>(x: F<S>, y: F<S>) -> F<S> {
    let (mut last, mut now) = ((x, y), (x, y));
    let mut sum = splat(x.simd, 1.0);
    // Each product is of the two before it, so the harmonics are the Fibonacci numbers from 2 to 55.
    for (cosine, sine) in [
        (0.16, 0.05),
        (-0.05, 0.1),
        (0.09, -0.06),
        (-0.02, 0.08),
        (0.06, 0.04),
        (-0.05, 0.02),
        (0.01, -0.04),
        (0.02, 0.02),
    ] {
        (last, now) = (now, (now.0 * last.0 - now.1 * last.1, now.0 * last.1 + now.1 * last.0));
        sum = now.0.mul_add(cosine, now.1.mul_add(sine, sum));
    }
    sum
}
