//! Land and clouds: noise cut off at a level.

use super::noise::{OCTAVES, STEP, resolved, sloped};
use super::{Coat, Layer, Spot};
use crate::lanes::*;
use glam::Vec3;

/// Summed octaves, measured from the layer's level in standard deviations.
struct Field<S: Simd> {
    /// Raised by half of `soft`, so that a softened edge starts where a sharp one would.
    height: F<S>,
    /// The finer octaves alone, for mottling.
    detail: F<S>,
    slope: V<S>,
    /// How much wider edges must be, to keep the average of the octaves that were too fine to show.
    soft: F<S>,
}

/// How far finer octaves may raise a point, in their own standard deviations. Holding them to this lets open sea and
/// clear sky stop early with no seam.
const HEADROOM: f32 = 2.0;

/// `None` once all the points are known to lie more than `margin` below the level.
#[inline(always)]
fn field<S: Simd>(layer: &Layer, point: V<S>, blur: F<S>, gain: f32, margin: f32) -> Option<Field<S>> {
    let zero = splat(blur.simd, 0.0);
    let mut field = Field { height: zero - layer.level, detail: zero, slope: V::grey(zero), soft: zero };
    let share = (1.0 - gain * gain).sqrt();
    let (mut frequency, mut rest, mut mottle, mut ceiling) = (1.0, 1.0, 1.0, zero + f32::MAX);
    for octave in 0..OCTAVES {
        let shown = resolved(blur * frequency);
        field.soft = field.soft.max((1.0 - shown) * (2.4 * rest));
        if octave > 0 {
            ceiling = ceiling.min(field.soft.mul_add(0.5, field.height + HEADROOM * rest));
        }
        if ceiling.simd_lt(-margin).all_true() {
            return None;
        } else if !shown.simd_gt(0.0).any_true() {
            break;
        }
        let (value, slope) = sloped(layer.octaves.place(octave, point, frequency));
        field.height = (value * shown).mul_add(share * rest, field.height);
        if octave > 0 {
            field.detail = (value * shown).mul_add(mottle, field.detail);
            field.slope = slope.turn(&layer.octaves.turns[octave].transpose()).mul_add(shown, field.slope);
        }
        (frequency, rest, mottle) = (frequency * STEP, rest * gain, mottle * 0.78);
    }
    field.height = field.soft.mul_add(0.5, field.height).min(ceiling);
    Some(field)
}

#[inline(always)]
pub(super) fn land<S: Simd>(layer: &Layer, spot: &Spot<S>, coat: &mut Coat<S>) {
    const SHELF: f32 = 0.2;
    let blur = spot.blur * 1.1;
    let Some(field) = field(layer, spot.position, blur, 0.52, SHELF) else { return };
    let share = (field.height / (field.soft + 1e-4)).smooth();
    // Shallows are paler than the deep, and uplands drier than the coast.
    let shallows = field.height.mul_add(1.0 / SHELF, 1.0).unit() * field.soft.mul_add(-0.5, 1.0).max(0.0);
    let shore = coat.color.mix(coat.color * 1.5 + layer.color * 0.1, shallows * shallows);
    let upland = field.detail.mul_add(0.16, field.soft.mul_add(-0.5, field.height) * 0.42).smooth();
    let dry = layer.color.lerp(Vec3::splat(layer.color.max_element()), 0.5) * Vec3::new(1.5, 1.2, 0.85);
    let ground = V::splat(blur.simd, layer.color * 0.85).mix(V::splat(blur.simd, dry.min(Vec3::ONE)), upland * 0.7);
    coat.color = shore.mix(ground * field.detail.mul_add(0.12, 1.0).max(0.4), share);
    coat.roughness = coat.roughness.mix(splat(blur.simd, 0.95), share);
    coat.slope = field.slope.mul_add(share * upland.mul_add(0.022, 0.008), coat.slope);
}

#[inline(always)]
pub(super) fn clouds<S: Simd>(layer: &Layer, spot: &Spot<S>, coat: &mut Coat<S>) {
    const EDGE: f32 = 0.36;
    let blur = spot.blur;
    // Winds run east and west, so weather is drawn out that way.
    let drawn = spot.position * Vec3::new(0.9, 1.25, 0.9);
    let point = layer.octaves.swirl(OCTAVES - 1, drawn, 0.9) * 0.15 + drawn;
    let Some(field) = field(layer, point, blur, 0.7, EDGE) else { return };
    let depth = (field.height + EDGE) / (field.soft + 1.7 * EDGE);
    let share = depth.smooth() * depth.mul_add(0.1, 0.72).min(1.0);
    let billow = field.detail.mul_add(0.04, 0.96).min(1.04);
    coat.color = coat.color.mix(V::scaled(layer.color, billow), share);
    coat.roughness = coat.roughness.mix(splat(blur.simd, 1.0), (share * 1.5).unit());
    coat.slope = coat.slope * (1.0 - share);
}
