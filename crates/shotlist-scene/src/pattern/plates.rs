//! Panels and checks: square patterns, projected along whichever axis the surface most nearly faces.

use super::noise::{chance, resolved, stir};
use super::{Coat, Layer, Spot};
use crate::lanes::*;
use shotlist::Shape;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// Rows of the larger plates, for each feature.
const ROWS: f32 = 1.6;

/// How plating follows a shape. Lengths are metres.
#[derive(Clone, Copy, Debug)]
pub(super) enum Wrap {
    Flat,
    /// In staves round the Y axis, with flat ends.
    Barrel {
        radius: f32,
    },
    /// In gores round the Y axis, which run round a curve of radius `bend`.
    Rounded {
        radius: f32,
        bend: f32,
    },
}

impl Wrap {
    pub fn of(shape: &Shape) -> Self {
        match *shape {
            Shape::Cylinder { radius, .. } | Shape::Capsule { radius, .. } => Self::Barrel { radius: radius as f32 },
            Shape::Cone { radius, top, .. } => Self::Barrel { radius: radius.max(top) as f32 },
            Shape::Sphere { radius } => Self::Rounded { radius: radius as f32, bend: radius as f32 },
            Shape::Torus { radius, tube } => Self::Rounded { radius: radius as f32, bend: tube as f32 },
            _ => Self::Flat,
        }
    }

    #[inline(always)]
    fn sheet<S: Simd>(self, spot: &Spot<S>, frequency: f32) -> Sheet<S> {
        let (flat, at, normal) = (sheet(spot), spot.position, spot.normal);
        let from_axis = at.x.mul_add(at.x, at.z * at.z).max(1e-12).sqrt();
        let (radius, u, steepest) = match self {
            Self::Flat => return flat,
            Self::Barrel { radius } => (radius, at.y, 0.93),
            Self::Rounded { radius, bend } => {
                let outward = normal.x.mul_add(at.x, normal.z * at.z) / from_axis;
                (radius, angle(normal.y, outward) * (bend * frequency), 2.0)
            }
        };
        // A whole number of rows goes round, starting on a seam.
        let per_radian = (TAU * radius * frequency * ROWS).round().max(3.0) / (ROWS * TAU);
        let v = (angle(at.z, at.x) + PI).mul_add(per_radian, -0.5 / ROWS);
        let (blur, wrapped) = (spot.reach.peak().max(1e-4), normal.y.abs().simd_lt(steepest));
        Sheet {
            u: wrapped.select(u, flat.u),
            v: wrapped.select(v, flat.v),
            blur_u: wrapped.select(blur, flat.blur_u),
            blur_v: wrapped.select(blur * per_radian / from_axis, flat.blur_v),
        }
    }
}

/// `atan2`, to a tenth of a degree.
#[inline(always)]
fn angle<S: Simd>(y: F<S>, x: F<S>) -> F<S> {
    let ratio = (y.abs() - x.abs()) / (y.abs() + x.abs()).max(1e-20);
    let square = ratio * ratio;
    let first_quadrant = square.mul_add(0.077_6, -0.287_4).mul_add(square, 0.995_2).mul_add(ratio, 0.5 * FRAC_PI_2);
    x.simd_lt(0.0).select(PI - first_quadrant, first_quadrant).copysign(y)
}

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
pub(super) fn panels<S: Simd>(layer: &Layer, wrap: Wrap, spot: &Spot<S>, coat: &mut Coat<S>) {
    let Sheet { u, v, blur_u, blur_v } = wrap.sheet(spot, layer.frequency);
    let simd = u.simd;
    // Plates lie in rows, each row with a length and a stagger of its own. Smaller plates lie over them.
    for (tier, (rows, weight)) in [(ROWS, 1.0), (3.0 * ROWS, 0.45)].into_iter().enumerate() {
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
