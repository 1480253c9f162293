//! Craters: balls scattered through space in many sizes, which leave pits where the surface cuts them.

use super::noise::{OCTAVES, chance, resolved, stir};
use super::{Coat, Layer, Spot};
use crate::lanes::*;

/// Where the rim is, as a share of the radius that the crater's apron reaches.
const RIM: f32 = 0.7;

#[inline(always)]
pub(super) fn craters<S: Simd>(layer: &Layer, spot: &Spot<S>, coat: &mut Coat<S>) {
    let blur = spot.blur;
    let (mut frequency, mut odds) = (0.6, 2.2 * layer.cover);
    for octave in 0..OCTAVES {
        let shown = resolved(blur * (5.0 * frequency));
        if !shown.simd_gt(0.0).any_true() {
            break;
        }
        let point = layer.octaves.place(octave, spot.position, frequency);
        let cell = V::new(point.x.floor(), point.y.floor(), point.z.floor());
        let key = stir(stir(stir(cell.x.whole() + layer.octaves.seed) + cell.y.whole()) + cell.z.whole());
        // A ball never leaves its cell, so no neighbour needs looking at.
        let size = chance(key << 5).mul_add(0.24, 0.25);
        let shift = V::new(chance(key << 10), chance(key << 15), chance(key << 20)) - 0.5;
        let offset = point - cell - 0.5 - shift * size.mul_add(-2.0, 1.0);
        let inside = offset.dot(offset).simd_lt(size * size) & chance(key).simd_lt(odds);
        if inside.any_true() {
            let offset = offset.turn(&layer.octaves.turns[octave].transpose());
            let height = offset.dot(spot.normal);
            let outward = spot.normal.mul_add(-height, offset);
            let per_radius = 1.0 / (size * size - height * height).max(1e-6).sqrt();
            let out = outward.dot(outward).sqrt() * per_radius;
            let pixel = blur * frequency * per_radius;
            let strength = inside.select(shown * resolved(pixel * 1.5), splat(blur.simd, 0.0));
            let bowl = ((RIM - out) / pixel.mul_add(1.5, 0.1) + 0.5).smooth();
            let apron = ((1.0 - out) * (1.0 / (1.0 - RIM))).unit();
            let steepness = (apron * apron * -0.45).mix(out * out * 1.5, bowl);
            // Most craters are old and worn nearly flat.
            let age = chance(key << 24);
            let age = (age * age).mul_add(0.8, 0.2);
            coat.slope = outward.mul_add(per_radius * steepness * strength * age, coat.slope);
            let rim = (apron * (1.0 - bowl) * strength * age).mul_add(0.22, 1.0);
            coat.color = coat.color.mix(V::splat(blur.simd, layer.color), bowl * strength * age * 0.8) * rim;
        }
        (frequency, odds) = (frequency * 1.7, (odds * 0.85).max(0.8 * layer.cover));
    }
}
