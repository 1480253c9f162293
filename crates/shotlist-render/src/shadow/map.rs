//! A shadow map: how high towards the sun its casters reach, in texels.

use super::plan::{Footprint, Plan};
use crate::draw::Draw;
use crate::raster::{SampleBuffer, Triangle};
use crate::shade::Surface;
use crate::view::Rect;
use glam::{DAffine3, DMat3, DVec3, Mat3, Vec2, Vec3};
use rayon::prelude::*;
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

/// Empty texels all round, so that a look-up clamped to the edge finds light.
const BORDER: f64 = 5.0;

pub struct Map<'a> {
    heights: &'a [f32],
    size: [usize; 2],
    /// From view space to light space.
    turn: Mat3,
    /// The map's corner, in view space.
    corner: Vec3,
    per_texel: f32,
}

/// A map's corner in light space, and its size in texels.
fn lay_out(plan: &Plan) -> (DVec3, [usize; 2]) {
    let least = plan.anchor + (((plan.footprint.least - plan.anchor) / plan.texel).floor() - BORDER) * plan.texel;
    let extent = (plan.footprint.greatest - least) / plan.texel + BORDER + 1.0;
    (least, [extent.x, extent.y].map(|side| (side as usize).clamp(8, 4096).next_multiple_of(8)))
}

impl<'a> Map<'a> {
    /// The number of cells of memory that a map with this plan needs.
    pub fn cells(plan: &Plan) -> usize {
        lay_out(plan).1.iter().product::<usize>() / 8
    }

    pub fn draw(
        plan: &Plan,
        draws: &[Draw],
        footprints: &[Footprint],
        to_light: DMat3,
        page: &'a mut [[f32; 8]],
    ) -> Self {
        let (least, size) = lay_out(plan);
        let to_map =
            DAffine3::from_scale(DVec3::splat(1.0 / plan.texel)) * DAffine3::from_mat3_translation(to_light, -least);
        let stride = size[0] / 8;
        let rows = size[1].div_ceil(rayon::current_num_threads()).max(64);
        page.par_chunks_mut(stride * rows).enumerate().for_each(|(band, nearness)| {
            nearness.fill([0.0; 8]);
            let area =
                Rect { left: 0, top: band * rows, right: size[0], bottom: band * rows + nearness.len() / stride };
            let mut target = SampleBuffer { area, antialias: false, stride, nearness, ids: &mut [] };
            let mut vertices = Vec::new();
            for &caster in &plan.casters {
                let in_texels = |point: DVec3| ((point - least) / plan.texel).truncate().as_vec2();
                let Footprint { least, greatest } = footprints[caster];
                if area.touched(in_texels(least) - 1.0, in_texels(greatest) + 1.0).is_some() {
                    wide!(simd => fill(simd, &draws[caster], to_map, &mut vertices, &mut target));
                }
            }
        });
        let corner = (to_light.transpose() * least).as_vec3();
        Self {
            heights: page.as_flattened(),
            size,
            turn: to_light.as_mat3(),
            corner,
            per_texel: (1.0 / plan.texel) as f32,
        }
    }

    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, surface: &Surface<S>) -> F<S> {
        let [width, height] = [self.size[0] as f32, self.size[1] as f32];
        // Looking from just off the surface keeps it from shading itself.
        let at = ((surface.position - self.corner) * self.per_texel + surface.smooth).turn(&self.turn);
        let inside = at.x.min(at.y).simd_gt(1.5) & at.x.simd_lt(width - 2.5) & at.y.simd_lt(height - 2.5);
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        if !inside.any_true() {
            return one;
        }
        // The four by four texels around the point, from their top left.
        let (x, y) = (inside.select(at.x - 1.5, zero), inside.select(at.y - 1.5, zero));
        let (column, row, stride) = (x.floor(), y.floor(), self.size[0]);
        let starts = (row.whole() * stride as i32 + column.whole()).to_array();
        let mut lines = [[f32x4::splat(simd, 0.0); LANES]; 4];
        let mut highest = lines[0];
        for (lane, start) in starts.into_iter().enumerate() {
            let block = &self.heights[start as usize..][..3 * stride + 4];
            for (line, texels) in lines.iter_mut().enumerate() {
                texels[lane] = f32x4::from_slice(simd, &block[line * stride..][..4]);
            }
            highest[lane] = lines[0][lane].max(lines[1][lane]).max(lines[2][lane].max(lines[3][lane]));
        }
        // An empty texel holds 0, and must shade nothing however far behind.
        let (level, [a, b, c, d]) = ((at.z + 0.8).max(0.5), transpose(&highest));
        if a.max(b).max(c.max(d)).simd_le(level).all_true() {
            return one;
        }

        // Each texel is compared with the height that the surface's own plane has there.
        let flat = surface.flat.turn(&self.turn);
        let per_rise = -1.0 / flat.z.max(0.15);
        let (slope_x, slope_y, right, down) = (flat.x * per_rise, flat.y * per_rise, x - column, y - row);
        let (weights_x, weights_y) = (weights(right), weights(down));
        let mut start = level - slope_x * (right + 1.0) - slope_y * (down + 1.0);
        let mut light = zero;
        for line in 0..4 {
            let (held, mut own, mut open) = (transpose(&lines[line]), start, zero);
            for step in 0..4 {
                open += held[step].simd_le(own.max(level)).select(weights_x[step], zero);
                own += slope_x;
            }
            light = open.mul_add(weights_y[line], light);
            start += slope_y;
        }
        light
    }
}

/// A cubic B-spline over four texels, `t` of the way from the second's centre to the third's.
#[inline(always)]
fn weights<S: Simd>(t: F<S>) -> [F<S>; 4] {
    let rest = 1.0 - t;
    let (first, last) = (rest * rest * rest * (1.0 / 6.0), t * t * t * (1.0 / 6.0));
    let second = (t * t).mul_add(t.mul_add(0.5, -1.0), 2.0 / 3.0);
    [first, second, 1.0 - first - second - last, last]
}

#[inline(always)]
fn fill<S: Simd>(simd: S, draw: &Draw, to_map: DAffine3, vertices: &mut Vec<Vec3>, target: &mut SampleBuffer) {
    let (geometry, transform) = (&draw.geometry, to_map * draw.placement.lit);
    let (matrix, shift) =
        (glam::Mat3A::from(transform.matrix3.as_mat3()), glam::Vec3A::from(transform.translation.as_vec3()));
    vertices.clear();
    vertices
        .extend(geometry.positions.iter().map(|&position| Vec3::from(matrix * glam::Vec3A::from(position) + shift)));
    // A map's Y runs up where the screen's runs down, which turns every triangle over.
    let mirrored = transform.matrix3.determinant() > 0.0;
    let material = &draw.material;
    let cut_out =
        material.cutoff.or(material.blended.then_some(0.5)).zip(material.texture).filter(|_| !geometry.uvs.is_empty());
    for &[a, b, c] in geometry.triangles.iter() {
        let corners = [vertices[a as usize], vertices[b as usize], vertices[c as usize]];
        let Some(triangle) = Triangle::facing(corners, 0, mirrored, geometry.double_sided) else { continue };
        if let Some((cutoff, texture)) = cut_out {
            let span = |[a, b, c]: [Vec2; 3]| glam::Affine2::from_cols(b - a, c - a, a);
            let to_uv =
                span([a, b, c].map(|i| geometry.uvs[i as usize].into())) * span(corners.map(Vec3::truncate)).inverse();
            let footprint = to_uv.matrix2.determinant().abs().sqrt();
            let holes = |at| texture.sample(to_uv.transform_point2(at).into(), footprint)[3] < cutoff;
            triangle.fill(simd, target, 0, Some(&holes));
        } else {
            triangle.fill(simd, target, 0, None);
        }
    }
}
