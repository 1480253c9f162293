//! The exact shadows of spheres and rings, with the penumbra that the sun's disc gives them.

use crate::draw::{Draw, Form};
use crate::shade::Surface;
use crate::view::ViewSpace;
use glam::{DVec3, Mat3, Vec3};
use shotlist_scene::lanes::*;
use shotlist_scene::{Coat, Spot};

/// How far a penumbra reaches to each side, for each metre behind its caster.
pub fn spread(disc: f64) -> f64 {
    disc.clamp(0.4, 3.0).to_radians()
}

/// A caster, in its own axes with its outer radius as the unit.
pub struct Eclipser<'a> {
    draw: &'a Draw<'a>,
    centre: Vec3,
    from_view: Mat3,
    towards: Vec3,
    spread: f32,
    /// A pixel's width at a depth of one metre.
    pixel: f32,
}

impl<'a> Eclipser<'a> {
    pub fn new(draw: &'a Draw<'a>, towards: DVec3, disc: f64, view: &ViewSpace) -> Self {
        let (centre, radius) = draw.extent();
        let from_view = draw.placement.lit.matrix3.inverse() / draw.bounds[1].x;
        Self {
            draw,
            centre: centre.as_vec3(),
            from_view: from_view.as_mat3(),
            towards: (from_view * towards).normalize_or(DVec3::Y).as_vec3(),
            spread: spread(disc) as f32,
            pixel: (1.0 / (view.focal * radius)) as f32,
        }
    }

    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, surface: &Surface<S>) -> F<S> {
        let at = (surface.position - self.centre).turn(&self.from_view);
        let (towards, pixel) = (V::splat(simd, self.towards), surface.depth * self.pixel);
        let (zero, material) = (splat(simd, 0.0), &self.draw.material);
        let Form::Annulus(annulus) = &self.draw.form else {
            let behind = -at.along(self.towards);
            let miss = towards.mul_add(behind, at);
            let blur = behind.max(0.0).mul_add(self.spread, pixel).max(1e-6);
            let hidden = ((1.0 - miss.dot(miss).sqrt()) / blur).mul_add(0.5, 0.5).smooth();
            // From far enough behind, the ball is smaller than the sun.
            let most = (1.0 / (blur * blur)).min(1.0) * material.opacity;
            return 1.0 - behind.simd_gt(0.0).select(hidden * most, zero);
        };
        let rise = self.towards.y.abs().max(1e-4).copysign(self.towards.y);
        let behind = at.y * (-1.0 / rise);
        let crossing = towards.mul_add(behind, at);
        let radius = crossing.dot(crossing).sqrt();
        let blur = (behind.abs().mul_add(0.25 * self.spread, pixel) * (1.0 / rise.abs().sqrt())).max(1e-6);
        let within = (1.0 - radius).min(radius - annulus.inner / annulus.outer);
        let mut hidden = behind.simd_gt(0.0).select((within / blur + 0.5).smooth(), zero) * material.opacity;
        if let Some(paint) = material.paint.filter(|paint| paint.has_gaps())
            && hidden.simd_gt(0.0).any_true()
        {
            let normal = V::splat(simd, Vec3::Y);
            let blur = blur * annulus.outer;
            let spot = Spot { position: crossing * annulus.outer, normal, reach: V::grey(blur), blur };
            let mut coat = Coat::plain(normal, zero);
            paint.apply(simd, &spot, &mut coat);
            hidden *= coat.opacity;
        }
        1.0 - hidden
    }
}
