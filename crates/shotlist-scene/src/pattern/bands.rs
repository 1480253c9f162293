//! Stripes: the belts of a gas giant, and the ringlets around it.

use super::noise::{STEP, resolved, stripes};
use super::{Coat, Layer, Spot};
use crate::lanes::*;
use glam::Vec3;

#[inline(always)]
pub(super) fn belts<S: Simd>(layer: &Layer, spot: &Spot<S>, coat: &mut Coat<S>) {
    let (blur, seed) = (spot.blur, layer.octaves.seed);
    // Eddies, longer than they are tall, push the stripes north and south.
    let eddies = spot.position * Vec3::new(0.45, 1.0, 0.45);
    let mut push = splat(blur.simd, 0.0);
    let (mut frequency, mut strength) = (1.6, 0.05);
    for octave in 0..5 {
        let shown = resolved(blur * (1.5 * frequency));
        if !shown.simd_gt(0.0).any_true() {
            break;
        }
        push = (layer.octaves.at(octave, eddies + push * 2.0, frequency) * shown).mul_add(strength, push);
        (frequency, strength) = (frequency * STEP, strength * 0.55);
    }
    let stormy = stripes(seed ^ 0x5bd1, spot.position.y * 1.3, blur * 1.3, 0.1).mul_add(0.4, 0.7).max(0.15);
    let latitude = push.mul_add(stormy, spot.position.y) * 1.6;
    let blur = (spot.reach.y + blur * 0.3) * 1.6;
    let share = (stripes(seed, latitude, blur, 0.5) - layer.level).mul_add(0.42, 0.5).smooth();
    let grain = stripes(seed ^ 0x7a31, latitude * 3.0, blur * 3.0, 0.7).mul_add(0.06, 1.0);
    coat.color = coat.color.mix(V::splat(blur.simd, layer.color), share) * grain;
}

#[inline(always)]
pub(super) fn ringlets<S: Simd>(layer: &Layer, spot: &Spot<S>, coat: &mut Coat<S>) {
    let (at, seed) = (spot.position, layer.octaves.seed);
    let radius = at.x.mul_add(at.x, at.z * at.z).max(1e-12).sqrt();
    let blur = at.abs().dot(spot.reach) / radius;
    // The annulus is a small part of the width that `count` is measured across.
    let (radius, blur) = (radius * 3.0, blur * 3.0);
    let share = (stripes(seed, radius, blur, 0.55) - layer.level).mul_add(0.45, 0.5).smooth();
    let grain = stripes(seed ^ 0x7a31, radius * 4.0, blur * 4.0, 0.8);
    coat.color = coat.color.mix(V::splat(blur.simd, layer.color), share) * grain.mul_add(0.1, 1.0);
    let density = stripes(seed ^ 0x5bd1, radius * 1.3, blur * 1.3, 0.55);
    let solid = ((density + 1.15) / blur.mul_add(4.0, 0.25) + 0.5).smooth();
    coat.opacity *= solid.mul_add(0.94, 0.06) * density.mul_add(0.12, grain.mul_add(0.05, 0.8)).unit();
}
