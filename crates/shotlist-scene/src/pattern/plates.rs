//! Panels and checks: square patterns, projected along whichever axis the surface most nearly faces.

use super::noise::{chance, resolved, stir};
use super::{Coat, Layer, Spot};
use crate::lanes::*;

/// A place on the projected sheet, and a pixel's reach there. `u` runs along Z wherever it can.
struct Sheet<S: Simd> {
    u: F<S>,
    v: F<S>,
    blur_u: F<S>,
    blur_v: F<S>,
}

#[inline(always)]
fn sheet<S: Simd>(spot: &Spot<S>) -> Sheet<S> {
    // The weights break the tie on faces at exactly 45°, where rounding would otherwise pick an axis for each pixel.
    let facing = spot.normal.abs() * glam::Vec3::new(0.98, 1.0, 0.96);
    let (end, top) = (facing.z.simd_ge(facing.peak()), facing.y.simd_ge(facing.peak()));
    let (at, reach) = (spot.position, spot.reach);
    Sheet {
        u: end.select(at.x, at.z),
        v: top.select(at.x, at.y),
        blur_u: end.select(reach.x, reach.z).max(1e-4),
        blur_v: top.select(reach.x, reach.y).max(1e-4),
    }
}

/// A square wave of ±1 with period 2, averaged over `width`.
#[inline(always)]
fn square_wave<S: Simd>(at: F<S>, width: F<S>) -> F<S> {
    let [before, after] = [width.mul_add(-0.25, at * 0.5), width.mul_add(0.25, at * 0.5)];
    ((before - before.floor() - 0.5).abs() - (after - after.floor() - 0.5).abs()) * 2.0 / width
}

#[inline(always)]
pub(super) fn checker<S: Simd>(layer: &Layer, spot: &Spot<S>, coat: &mut Coat<S>) {
    let Sheet { u, v, blur_u, blur_v } = sheet(spot);
    let share = (square_wave(u, blur_u) * square_wave(v, blur_v)).mul_add(0.5, 0.5).unit();
    coat.color = coat.color.mix(V::splat(u.simd, layer.color), share);
}

/// How much of a pixel is covered by lines of the given width at whole numbers, and how far it is clear of them.
#[inline(always)]
fn seam<S: Simd>(at: F<S>, blur: F<S>, width: F<S>) -> (F<S>, F<S>) {
    let gap = (at - at.round_ties_even()).abs();
    let sharp = ((width + blur).mul_add(0.5, -gap) / blur).unit().min(width / blur);
    let shown = resolved(blur);
    (width.mix(sharp, shown), (gap * 2.0 / blur).unit() * shown)
}

#[inline(always)]
pub(super) fn panels<S: Simd>(layer: &Layer, spot: &Spot<S>, coat: &mut Coat<S>) {
    let Sheet { u, v, blur_u, blur_v } = sheet(spot);
    let simd = u.simd;
    // Plates lie in rows, each row with a length and a stagger of its own. Smaller plates lie over them.
    for (tier, (rows, weight)) in [(1.6f32, 1.0), (4.8, 0.45)].into_iter().enumerate() {
        let across = v.mul_add(rows, 0.5);
        let row = stir(across.floor().whole() + layer.octaves.seed.wrapping_add((tier as i32) << 20));
        let per_length = chance(row).mul_add(0.5 * rows, 0.35 * rows);
        let along = u.mul_add(per_length, chance(row << 8));
        let plate = stir(along.floor().whole() + row);
        let (line_u, clear_u) = seam(along, blur_u * per_length, per_length * (0.03 / rows));
        let (line_v, clear_v) = seam(across, blur_v * rows, splat(simd, 0.03));
        // Near its edge, or far away, a plate fades to the average plate.
        let own = clear_u * clear_v;
        if tier == 0 {
            let painted = chance(plate).simd_lt(layer.cover).select(splat(simd, 1.0), splat(simd, 0.0));
            coat.color = coat.color.mix(V::splat(simd, layer.color), splat(simd, layer.cover).mix(painted, own));
        }
        let shade = ((chance(plate << 9) - 0.5) * own).mul_add(0.3 * weight, 1.0);
        coat.color = coat.color * (shade * line_u.max(line_v).mul_add(-0.7 * weight, 1.0));
        coat.roughness = ((chance(plate << 17) - 0.5) * own).mul_add(0.16 * weight, coat.roughness);
    }
}
