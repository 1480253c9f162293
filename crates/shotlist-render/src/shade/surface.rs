//! Where fragments are, which way they face and what they are made of.

use super::markings::Places;
use super::{Facet, Fragment};
use crate::draw::{Draw, Form};
use crate::view::{Rect, TileRays, ViewSpace};
use glam::{DMat3, DVec3, Vec3};
use shotlist_scene::lanes::*;
use shotlist_scene::{Coat, Spot};

/// Points to light, in view space and without lens compensation's squeeze.
pub struct Surface<S: Simd> {
    pub position: V<S>,
    pub depth: F<S>,
    /// With painted relief.
    pub normal: V<S>,
    /// Without it.
    pub smooth: V<S>,
    /// Of the triangle's plane, and of length about 1.
    pub flat: V<S>,
    pub color: V<S>,
    pub roughness: F<S>,
    pub metallic: F<S>,
    pub emission: V<S>,
    pub opacity: F<S>,
    /// The share of the light from all around that reaches it.
    pub openness: F<S>,
}

/// One draw's rays over one tile.
pub struct Probe<'a> {
    draw: &'a Draw<'a>,
    facets: &'a [Facet],
    lit: TileRays,
    local: TileRays,
    round: TileRays,
}

/// A hit, in the body's axes.
struct Hit<S: Simd> {
    depth: F<S>,
    position: V<S>,
    normal: V<S>,
    flat: V<S>,
}

impl<'a> Probe<'a> {
    pub fn new(draw: &'a Draw<'a>, view: &ViewSpace, tile: &Rect, facets: &'a [Facet]) -> Self {
        let placement = &draw.placement;
        let unsqueeze = DMat3::from_diagonal(DVec3::new(1.0 / placement.squeeze, 1.0 / placement.squeeze, 1.0));
        let round = match &draw.form {
            Form::Ball(ball) => &ball.rays,
            Form::Annulus(annulus) => &annulus.rays,
            Form::Triangles => &placement.rays,
        };
        let lit = view.rays().turned(unsqueeze).near(tile);
        Self { draw, facets, lit, local: placement.rays.near(tile), round: round.near(tile) }
    }

    #[inline(always)]
    pub fn surface<S: Simd>(&self, simd: S, lanes: &[Fragment; LANES], x: F<S>, y: F<S>) -> Surface<S> {
        let (material, normals) = (&self.draw.material, &self.draw.placement.normals);
        // Most groups lie within one triangle, whose values then need not be gathered lane by lane.
        let only = self
            .facets
            .get(lanes[0].id as usize)
            .filter(|_| lanes.iter().fold(0, |bits, lane| bits | (lane.id ^ lanes[0].id)) == 0);
        let hit = self.hit(simd, lanes, only, x, y);
        let smooth = hit.normal.turn(normals).normalize();
        let mut surface = Surface {
            position: self.lit.at(x, y) * hit.depth,
            depth: hit.depth,
            normal: smooth,
            smooth,
            flat: hit.flat.turn(normals),
            color: V::splat(simd, material.color),
            roughness: splat(simd, material.roughness),
            metallic: splat(simd, material.metallic),
            emission: V::splat(simd, material.emission + material.glow),
            opacity: splat(simd, material.opacity),
            openness: splat(simd, 1.0),
        };
        if let Some(paint) = material.paint {
            let ray = self.local.at(x, y);
            // A step of one pixel slides the hit along the surface, the farther the more it is slanted.
            let slide = ray * (1.0 / ray.dot(hit.flat).min(-1e-3 * ray.abs().peak()));
            let across = slide * hit.flat.along(self.local.per_x) - self.local.per_x;
            let down = slide * hit.flat.along(self.local.per_y) - self.local.per_y;
            let square = across * across + down * down;
            let reach = V::new(square.x.sqrt(), square.y.sqrt(), square.z.sqrt()) * hit.depth;
            // Between the pixel's two widths, so that ground seen at a slant keeps some detail.
            let (across, down) = (across.dot(across), down.dot(down));
            let blur = across.max(down).mul_add(0.22, across.min(down) * 0.78).sqrt() * hit.depth;
            let normal = hit.normal.normalize();
            let mut coat = Coat::plain(surface.color, surface.roughness);
            paint.apply(simd, &Spot { position: hit.position, normal, reach, blur }, &mut coat);
            let tilted = normal.mul_add(coat.slope.dot(normal) + 1.0, -coat.slope);
            surface.normal = tilted.turn(normals).normalize();
            (surface.color, surface.roughness) = (coat.color, coat.roughness);
            surface.opacity *= coat.opacity;
        } else if self.draw.marked() {
            Places { draw: self.draw, facets: self.facets, lanes, only, x, y }.mark(simd, hit.normal, &mut surface);
        }
        surface
    }

    #[inline(always)]
    fn hit<S: Simd>(&self, simd: S, lanes: &[Fragment; LANES], only: Option<&Facet>, x: F<S>, y: F<S>) -> Hit<S> {
        let ray = self.round.at(x, y);
        match &self.draw.form {
            Form::Ball(ball) => {
                let (_, nearness, root) = ball.hit(ray);
                let depth = 1.0 / nearness;
                let outward = ball.normal(ray, depth, root);
                let normal = if ball.surrounds_eye() { -outward } else { outward };
                Hit { depth, position: outward * ball.radius, normal, flat: normal }
            }
            Form::Annulus(annulus) => {
                let per_nearness = 1.0 / ray.z;
                let normal = V::splat(simd, Vec3::Y * self.draw.placement.eye.y.signum() as f32);
                let position = V::new(ray.x, splat(simd, 0.0), ray.y) * (per_nearness * annulus.outer);
                Hit { depth: per_nearness * annulus.scale, position, normal, flat: normal }
            }
            Form::Triangles if let Some(facet) = only => {
                let (smooth, nearness) = (
                    V::new(facet.smooth_part(0, x, y), facet.smooth_part(1, x, y), facet.smooth_part(2, x, y)),
                    facet.smooth_part(3, x, y),
                );
                let depth = 1.0 / nearness.max(1e-18);
                let position = ray * depth + self.draw.placement.eye.as_vec3();
                Hit { depth, position, normal: smooth * depth, flat: V::splat(simd, Vec3::from_slice(&facet.flat)) }
            }
            Form::Triangles => {
                let (mut smooth, mut flat) = ([f32x4::splat(simd, 1.0); LANES], [f32x4::splat(simd, 1.0); LANES]);
                let (xs, ys) = (x.to_array(), y.to_array());
                for lane in 0..LANES {
                    let facet = &self.facets[lanes[lane].id as usize];
                    let [per_x, per_y, corner] = &facet.smooth;
                    let row = f32x4::load_array_ref(simd, per_y).mul_add(ys[lane], *corner);
                    smooth[lane] = f32x4::load_array_ref(simd, per_x).mul_add(xs[lane], row);
                    flat[lane] = f32x4::load_array_ref(simd, &facet.flat);
                }
                let ([nx, ny, nz, nearness], [fx, fy, fz, _]) = (transpose(&smooth), transpose(&flat));
                let depth = 1.0 / nearness.max(1e-18);
                let position = ray * depth + self.draw.placement.eye.as_vec3();
                Hit { depth, position, normal: V::new(nx, ny, nz) * depth, flat: V::new(fx, fy, fz) }
            }
        }
    }
}
