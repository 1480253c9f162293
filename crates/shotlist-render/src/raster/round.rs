//! Spheres and rings, which are met by rays and not cut into triangles, so that they are round from any distance.

use super::{Cover, SampleBuffer};
use crate::draw::Placement;
use crate::view::{Rays, Rect};
use glam::{DMat3, DVec3, Mat3, Vec2};
use shotlist_scene::lanes::*;

/// A sphere, in axes whose Z points from the eye to its centre. There the sums for a hit have no large terms to cancel.
#[derive(Clone, Copy)]
pub struct Ball {
    /// Of length about 1.
    pub rays: Rays,
    /// From these axes to the body's.
    pub axes: Mat3,
    /// The distance to its centre, in radii.
    pub stand_off: f32,
    /// `stand_off² − 1`, negative inside.
    clearance: f32,
    /// How many radii one metre of depth is, along a ray of length 1.
    pub scale: f32,
    pub radius: f32,
}

impl Ball {
    /// `None` if it is too small for any pixel to find.
    pub fn new(placement: &Placement, radius: f64) -> Option<Self> {
        let stand_off = placement.eye.length() / radius;
        let ahead = (-placement.eye).normalize_or(DVec3::Z);
        let (across, up) = ahead.any_orthonormal_pair();
        let axes = DMat3::from_cols(across, up, ahead);
        let stretch = placement.stretch();
        let clearance = stand_off * stand_off - 1.0;
        (stand_off < 1e12).then(|| Self {
            rays: placement.rays.turned(axes.transpose() * stretch),
            axes: axes.as_mat3(),
            stand_off: stand_off as f32,
            clearance: clearance.abs().max(1e-15).copysign(clearance) as f32,
            scale: (1.0 / (radius * stretch)) as f32,
            radius: radius as f32,
        })
    }

    pub fn surrounds_eye(&self) -> bool {
        self.clearance < 0.0
    }

    /// Whether it may cover any of a tile, if it were `swell` times as large.
    pub fn touches(&self, tile: &Rect, swell: f32) -> bool {
        let clearance = f64::from(self.stand_off / swell).powi(2) - 1.0;
        let slant = clearance.max(0.0).sqrt();
        let ray = self.rays.at(tile.centre().as_dvec2());
        let step = self.rays.per_x.length().max(self.rays.per_y.length()) * 1.5 * f64::from(tile.radius());
        clearance <= 0.0 || slant * (ray.truncate().length() - step) <= ray.z + step
    }

    pub fn cover(&self, tile: &Rect) -> Cover {
        let hits = |corner: &Vec2| {
            let ray = self.rays.at(corner.as_dvec2());
            self.surrounds_eye()
                || (ray.z > 0.0 && ray.z * ray.z > f64::from(self.clearance) * ray.truncate().length_squared())
        };
        match (self.touches(tile, 1.0), tile.corners().iter().all(hits)) {
            (false, _) => Cover::None,
            (true, false) => Cover::Part,
            (true, true) => Cover::Whole,
        }
    }

    /// Which rays hit, how near, and the root from which [`normal`](Self::normal) follows.
    #[inline(always)]
    pub fn hit<S: Simd>(&self, ray: V<S>) -> (mask32x16<S>, F<S>, F<S>) {
        let square = ray.x.mul_add(ray.x, ray.y * ray.y).mul_add(-self.clearance, ray.z * ray.z);
        let root = square.max(0.0).sqrt() * self.clearance.signum();
        (square.simd_ge(0.0), ray.z.mul_add(self.stand_off, root) * (self.scale / self.clearance), root)
    }

    /// The outward normal at a hit, in the body's axes.
    #[inline(always)]
    pub fn normal<S: Simd>(&self, ray: V<S>, depth: F<S>, root: F<S>) -> V<S> {
        let off_axis = ray.x.mul_add(ray.x, ray.y * ray.y);
        let back = off_axis.mul_add(self.stand_off, ray.z * root) / ray.dot(ray);
        let travel = depth * self.scale;
        V::new(ray.x * travel, ray.y * travel, -back).turn(&self.axes)
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, target: &mut SampleBuffer, area: &Rect, near: f32, id: u32) {
        sweep(
            simd,
            target,
            (area, near, id),
            &self.rays,
            #[inline(always)]
            |ray| {
                let (hit, nearness, _) = self.hit(ray);
                (hit, nearness)
            },
        );
    }
}

/// A flat ring. Its rays give the hit's X and Z in outer radii, both times its nearness, and then that nearness.
pub struct Annulus {
    pub rays: Rays,
    pub inner: f32,
    pub outer: f32,
    /// Brings nearness to about 1, so that its square does not vanish.
    pub scale: f32,
}

impl Annulus {
    pub fn new(placement: &Placement, inner: f64, outer: f64) -> Self {
        let eye = placement.eye;
        let scale = (eye.length() + outer) * placement.stretch();
        let nearness = DVec3::Y * (-1.0 / eye.y.abs().max(1e-9 * outer).copysign(eye.y));
        let rows = [(nearness * eye.x + DVec3::X) / outer, (nearness * eye.z + DVec3::Z) / outer, nearness];
        let matrix = DMat3::from_cols(rows[0], rows[1], rows[2]).transpose() * scale;
        Self { rays: placement.rays.turned(matrix), inner: inner as f32, outer: outer as f32, scale: scale as f32 }
    }

    pub fn cover(&self, tile: &Rect) -> Cover {
        let rays = tile.corners().map(|corner| self.rays.at(corner.as_dvec2()));
        if rays.iter().any(|ray| ray.z <= 0.0) {
            return if rays.iter().all(|ray| ray.z <= 0.0) { Cover::None } else { Cover::Part };
        }
        // The tile falls on the ring's plane as a convex figure, which comes no nearer the centre than this.
        let points = rays.map(|ray| ray.truncate() / ray.z);
        let outward = points.iter().sum::<glam::DVec2>().normalize_or_zero();
        let nearest = points.iter().map(|point| point.dot(outward)).fold(f64::MAX, f64::min);
        let farthest = points.iter().map(|point| point.length()).fold(0.0, f64::max);
        let hole = f64::from(self.inner / self.outer);
        if nearest > 1.0 || farthest < hole {
            Cover::None
        } else if nearest > hole && farthest < 1.0 {
            Cover::Whole
        } else {
            Cover::Part
        }
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, target: &mut SampleBuffer, area: &Rect, near: f32, id: u32) {
        let (hole, per_scale) = ((self.inner / self.outer).powi(2), 1.0 / self.scale);
        sweep(
            simd,
            target,
            (area, near, id),
            &self.rays,
            #[inline(always)]
            |ray| {
                let (spread, edge) = (ray.x.mul_add(ray.x, ray.y * ray.y), ray.z * ray.z);
                (spread.simd_le(edge) & spread.simd_ge(edge * hole), ray.z * per_scale)
            },
        );
    }
}

/// Offers the target whatever `hit` finds along the rays of an area, beyond the near plane.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    target: &mut SampleBuffer,
    (area, near, id): (&Rect, f32, u32),
    rays: &Rays,
    hit: impl Fn(V<S>) -> (mask32x16<S>, F<S>),
) {
    let (tile, shift) = (target.area, target.shift());
    let rays = rays.near(&tile);
    let (offset_x, offset_y) = target.offsets(simd);
    let (offset_x, offset_y) = (offset_x.combine(offset_x + (1 << shift) as f32), offset_y.combine(offset_y));
    // Cells go in pairs, to fill the lanes.
    let width = 2 << shift;
    let pairs = area.left.saturating_sub(tile.left) / width..(area.right.min(tile.right) - tile.left).div_ceil(width);
    for row in area.top.saturating_sub(tile.top)..area.bottom.min(tile.bottom) - tile.top {
        let y = offset_y + row as f32;
        let mut x = offset_x + (pairs.start * width) as f32;
        for pair in pairs.clone() {
            let (inside, nearness) = hit(rays.at(x, y));
            let (first, second) = (inside & nearness.simd_le(1.0 / near)).select(nearness, splat(simd, 0.0)).split();
            let (cell, all) = (row * target.stride + 2 * pair, mask32x8::splat(simd, true));
            target.offer(cell, all, first, id);
            target.offer(cell + 1, all, second, id);
            x += width as f32;
        }
    }
}
