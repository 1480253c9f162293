//! The shadows of a point or spot light: a map for each face of a cube around it, or one map for a narrow beam.

use super::canvas::{Canvas, Caster};
use super::filter::Neighbourhood;
use super::is_open;
use crate::draw::{Draw, corners};
use crate::raster::{self, SampleBuffer};
use crate::shade::Surface;
use crate::view::ViewSpace;
use glam::{DAffine3, DMat3, DVec3, Mat3, Vec3};
use rayon::prelude::*;
use shotlist::Light;
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

/// Each face sees this many texels past its edges, so that a look-up needs only one face.
const OVERLAP: f64 = 4.0;
/// Nothing nearer to the light than this many metres casts a shadow.
const NEAR: f64 = 0.02;
/// A beam whose half angle is within this has one map.
const NARROW: f64 = 55.0;

pub struct LampShadows<'a> {
    /// Each holds nearness, which is one over depth. They face +X, −X, +Y, −Y, +Z and −Z, or else only +X. They repeat to fill
    /// a power of two, which needs no check of its index.
    faces: [&'a [f32]; 8],
    is_cube: bool,
    side: usize,
    /// In texels.
    focal: f32,
    /// Where the light is in view space, and the turn from that space into its axes.
    position: Vec3,
    turn: Mat3,
}

impl<'a> LampShadows<'a> {
    /// `position` is in the world.
    pub fn cast(
        light: &Light,
        position: DVec3,
        draws: &[Draw],
        view: &ViewSpace,
        canvases: &'a mut Vec<Canvas>,
    ) -> Self {
        let side = ((0.75 * view.height()) as usize).clamp(256, 1024).next_multiple_of(64);
        let (axes, tangent, count) = match light.cone.filter(|cone| cone.outer <= NARROW) {
            Some(cone) => {
                let ahead = DVec3::from(cone.direction).normalize_or(DVec3::NEG_Z);
                let (across, up) = ahead.any_orthonormal_pair();
                (DMat3::from_cols(ahead, across, up).transpose(), cone.outer.max(0.1).to_radians().tan(), 1)
            }
            None => (DMat3::IDENTITY, 1.0, 6),
        };
        let focal = (0.5 * side as f64 - OVERLAP) / tangent;
        // The focal length goes into each caster's transform, so that a change in it is seen to change them.
        let face_view = ViewSpace::square(side, 1.0, NEAR);
        let casts = |draw: &&Draw| !is_open(draw) && Some(draw.actor) != light.actor && (draw.rig || !light.rig_only);
        let draw_face = |(face, canvas): (usize, &'a mut Canvas)| {
            let (row, sign) = (|step: usize| axes.row((face / 2 + step) % 3), [1.0, -1.0][face % 2]);
            let turn = DMat3::from_cols(row(1) * focal, row(2) * -focal, row(0) * -sign).transpose();
            let casters = draws.iter().filter(casts).filter_map(|draw @ Draw { placement, bounds, .. }| {
                let transform = DAffine3::from_mat3_translation(
                    turn * placement.world.matrix3,
                    turn * (placement.world.translation - position),
                );
                Some(Caster { draw, transform, area: face_view.area_of(corners(*bounds, transform))? })
            });
            canvas.update([side; 2], 1, &casters.collect::<Vec<_>>(), |caster, target| fill(caster, &face_view, target))
        };
        canvases.resize_with(count, Canvas::default);
        let faces: Vec<_> = canvases.par_iter_mut().enumerate().with_max_len(1).map(draw_face).collect();
        Self {
            faces: std::array::from_fn(|face| faces[face % count]),
            is_cube: count > 1,
            side,
            focal: focal as f32,
            position: view.place(position.into()).as_vec3(),
            turn: (axes * view.turn.transpose()).as_mat3(),
        }
    }

    /// The share of the light that reaches some points.
    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, surface: &Surface<S>) -> F<S> {
        let (zero, per_texel) = (splat(simd, 0.0), 1.0 / self.focal);
        let offset = surface.position - self.position;
        let range = offset.abs().peak() * 1.2;
        // Looking from just off the surface keeps it from shading itself.
        let at = surface.smooth.mul_add(range * per_texel, offset).turn(&self.turn);
        let size = if self.is_cube { at.abs() } else { V::new(splat(simd, 1.0), zero, zero) };
        let along = [size.x.simd_ge(size.y.max(size.z)), size.y.simd_ge(size.z)];
        let at = on_face(at, along);
        let is_behind = at.x.simd_lt(0.0) & mask32x16::splat(simd, self.is_cube);
        let face = along[0].select(zero, along[1].select(zero + 2.0, zero + 4.0)) + is_behind.select(zero + 1.0, zero);
        let (nearness, face) = (1.0 / at.x.abs().max(1e-6), face.whole().to_array());
        let (scale, middle) = (nearness * self.focal, 0.5 * self.side as f32);
        let (x, y) = (self.within(at.y.mul_add(scale, middle)), self.within(at.z.mul_add(scale, middle)));
        let texels = Neighbourhood::gather(
            simd,
            x,
            y,
            self.side as u16,
            #[inline(always)]
            |lane| self.faces[face[lane] as usize % 8],
        );
        let level = nearness * (1.0 + per_texel);
        let flat = on_face(surface.flat.turn(&self.turn), along);
        let per_step = per_texel / flat.dot(at).min(range * -0.15);
        texels.light(level, [flat.y * per_step, flat.z * per_step])
    }

    /// Keeps a look-up on the map. NaN goes to its edge.
    #[inline(always)]
    fn within<S: Simd>(&self, at: F<S>) -> F<S> {
        at.simd_gt(1.5).select(at.min(self.side as f32 - 2.6), splat(at.simd, 1.5))
    }
}

/// Rotates components so that X is along the axis of each lane's face: X if the first mask says so, Y if the second
/// does, and otherwise Z.
#[inline(always)]
fn on_face<S: Simd>(V { x, y, z }: V<S>, [is_x, is_y]: [mask32x16<S>; 2]) -> V<S> {
    V::new(is_x.select(x, is_y.select(y, z)), is_x.select(y, is_y.select(z, x)), is_x.select(z, is_y.select(x, y)))
}

fn fill(caster: &Caster, view: &ViewSpace, target: &mut SampleBuffer) {
    let mut triangles = Vec::with_capacity(caster.draw.geometry.triangles.len());
    raster::project(caster.draw, caster.transform, view, &mut triangles);
    wide!(simd => for triangle in &triangles {
        caster.fill(simd, triangle, target);
    });
}
