//! One of a sun's shadow maps: how high towards the sun its casters reach, in texels.

use super::canvas::{Canvas, Caster};
use super::filter::Neighbourhood;
use super::plan::{Footprint, Plan};
use crate::draw::Draw;
use crate::raster::{SampleBuffer, Triangle};
use crate::shade::Surface;
use crate::view::{Rect, ViewSpace};
use glam::{DAffine3, DMat3, DVec3, Mat3, Mat3A, Vec3, Vec3A};
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

/// Empty texels all round, so that a look-up at the edge finds light.
const BORDER: f64 = 5.0;
/// A map's edges move this many texels at a time, so that it can be kept while a caster stirs.
const STEP: f64 = 16.0;
/// The texels at its edge over which a map of a cascade gives way to the next.
const FADE: f32 = 48.0;

pub struct Map<'a> {
    heights: &'a [f32],
    size: [usize; 2],
    /// From view space to light space.
    turn: Mat3,
    /// The map's corner, in view space.
    corner: Vec3,
    per_texel: f32,
}

impl<'a> Map<'a> {
    /// `axes` turns the world's into the light's.
    pub fn draw(
        plan: &Plan,
        draws: &[Draw],
        footprints: &[Footprint],
        axes: DMat3,
        view: &ViewSpace,
        canvas: &'a mut Canvas,
    ) -> Self {
        // Texels line up with the first caster's origin, so that they move with it and do not crawl.
        let (to_light, first) = (axes * view.turn.transpose(), &draws[plan.casters[0]].placement);
        let anchor = to_light * first.lit.translation;
        let [low, high] = [plan.footprint.least, plan.footprint.greatest].map(|corner| (corner - anchor) / plan.texel);
        let offset = ((low - BORDER) / STEP).floor() * STEP;
        let extent = high + BORDER + 1.0 - offset;
        let size = [extent.x, extent.y].map(|side| (side as usize).clamp(8, 4096).next_multiple_of(STEP as usize));
        let least = anchor + offset * plan.texel;

        let caster = |&index: &usize| {
            let (draw, footprint) = (&draws[index], footprints[index]);
            let in_texels = |point: DVec3| ((point - least) / plan.texel).truncate().as_vec2();
            let area =
                Rect::sized(size).touched(in_texels(footprint.least) - 1.0, in_texels(footprint.greatest) + 1.0)?;
            let (world, scaled) = (draw.placement.world, axes / plan.texel);
            let shift = scaled * (world.translation - first.world.translation) - offset;
            Some(Caster { draw, transform: DAffine3::from_mat3_translation(scaled * world.matrix3, shift), area })
        };
        let casters: Vec<_> = plan.casters.iter().filter_map(caster).collect();
        let heights = canvas.update(
            size,
            rayon::current_num_threads(),
            &casters,
            |caster, target| wide!(simd => fill(simd, caster, target)),
        );
        let corner = (to_light.transpose() * least).as_vec3();
        Self { heights, size, turn: to_light.as_mat3(), corner, per_texel: (1.0 / plan.texel) as f32 }
    }

    /// The share of the sun that reaches some points, and how far inside the map they are, from 0 to 1.
    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, surface: &Surface<S>) -> (F<S>, F<S>) {
        let [width, height] = [self.size[0] as f32, self.size[1] as f32];
        // Looking from just off the surface keeps it from shading itself.
        let at = ((surface.position - self.corner) * self.per_texel + surface.smooth).turn(&self.turn);
        let margin = (at.x.min(at.y) - 1.5).min((width - 2.5 - at.x).min(height - 2.5 - at.y));
        let (inside, one, depth_inside) = (margin.simd_gt(0.0), splat(simd, 1.0), (margin * (1.0 / FADE)).unit());
        if !inside.any_true() {
            return (one, depth_inside);
        }
        let corner = splat(simd, 1.5);
        let texels = Neighbourhood::gather(
            simd,
            inside.select(at.x, corner),
            inside.select(at.y, corner),
            self.size[0] as u16,
            #[inline(always)]
            |_| self.heights,
        );
        // An empty texel must shade nothing, however far behind.
        let level = (at.z + 0.8).max(0.5);
        let flat = surface.flat.turn(&self.turn);
        let per_rise = -1.0 / flat.z.max(0.15);
        (inside.select(texels.light(level, [flat.x * per_rise, flat.y * per_rise]), one), depth_inside)
    }
}

#[inline(always)]
fn fill<S: Simd>(simd: S, caster: &Caster, target: &mut SampleBuffer) {
    let (geometry, transform) = (&caster.draw.geometry, caster.transform);
    let (matrix, shift) = (Mat3A::from(transform.matrix3.as_mat3()), transform.translation.as_vec3a());
    let vertices: Vec<Vec3> =
        geometry.positions.iter().map(|&position| (matrix * Vec3A::from(position) + shift).into()).collect();
    // A map's Y runs up where the screen's runs down, which turns every triangle over.
    let mirrored = transform.matrix3.determinant() > 0.0;
    for (index, &[a, b, c]) in geometry.triangles.iter().enumerate() {
        let corners = [vertices[a as usize], vertices[b as usize], vertices[c as usize]];
        if let Some(triangle) = Triangle::facing(corners, index as u32, mirrored, geometry.double_sided) {
            caster.fill(simd, &triangle, target);
        }
    }
}
