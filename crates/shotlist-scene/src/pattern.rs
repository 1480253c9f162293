//! A finish's markings, worked out at any point of a body and filtered to any pixel size.

mod bake;
mod bands;
mod craters;
mod noise;
mod plates;
mod terrain;

use crate::lanes::*;
use glam::{DVec3, Vec3};
use noise::Octaves;
use shotlist::{Finish, Pattern, PatternKind, Shape};

/// A finish's patterns, fitted to one generated shape.
#[derive(Clone, Debug)]
pub struct Paint {
    layers: Vec<Layer>,
    ring: bool,
    wrap: plates::Wrap,
}

#[derive(Clone, Debug)]
struct Layer {
    kind: PatternKind,
    color: Vec3,
    /// Features per metre.
    frequency: f32,
    cover: f32,
    /// The level, in standard deviations, that noise exceeds over that share of the surface.
    level: f32,
    octaves: Octaves,
}

/// Points of a body, in its own axes.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Spot<S: Simd> {
    pub position: V<S>,
    pub normal: V<S>,
    /// How far one pixel reaches along each axis.
    pub reach: V<S>,
    /// One width of a pixel, for patterns that have no grain.
    pub blur: F<S>,
}

/// The material at a [`Spot`].
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Coat<S: Simd> {
    pub color: V<S>,
    pub opacity: F<S>,
    pub roughness: F<S>,
    /// The uphill direction of painted relief, in the body's axes.
    pub slope: V<S>,
}

impl<S: Simd> Coat<S> {
    /// An opaque, flat coat.
    #[inline(always)]
    pub fn plain(color: V<S>, roughness: F<S>) -> Self {
        Self { color, opacity: splat(roughness.simd, 1.0), roughness, slope: V::splat(roughness.simd, Vec3::ZERO) }
    }
}

impl Paint {
    /// Fits a finish to a shape. `None` if it has no patterns, or the shape is a model.
    pub fn new(finish: &Finish, shape: &Shape) -> Option<Self> {
        let [least, greatest] = shape.bounds()?;
        let longest = (DVec3::from(greatest) - DVec3::from(least)).max_element().max(1e-12);
        let layer = |(place, pattern): (usize, &Pattern)| {
            let cover = pattern.cover.clamp(0.0, 1.0);
            Layer {
                kind: pattern.kind,
                color: DVec3::from(pattern.color).as_vec3(),
                frequency: (pattern.count.max(1e-3) / longest) as f32,
                cover: cover as f32,
                // The logistic curve stands in for the normal distribution.
                level: (0.61 * libm::log((1.0 - cover) / cover)).clamp(-20.0, 20.0) as f32,
                octaves: Octaves::new(pattern.seed, place),
            }
        };
        let layers: Vec<_> = finish.patterns.iter().enumerate().map(layer).collect();
        (!layers.is_empty()).then_some(Self {
            layers,
            ring: matches!(shape, Shape::Ring { .. }),
            wrap: plates::Wrap::of(shape),
        })
    }

    /// Whether it makes parts of the body see-through, as bands do to a ring.
    pub fn has_gaps(&self) -> bool {
        self.ring && self.layers.iter().any(|layer| layer.kind == PatternKind::Bands)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, spot: &Spot<S>, coat: &mut Coat<S>) {
        simd.vectorize(
            #[inline(always)]
            || {
                for layer in &self.layers {
                    let scale = layer.frequency;
                    let (position, reach, blur) = (spot.position * scale, spot.reach * scale, spot.blur * scale);
                    let spot = Spot { position, normal: spot.normal, reach, blur };
                    match layer.kind {
                        PatternKind::Clouds => terrain::clouds(layer, &spot, coat),
                        PatternKind::Land => terrain::land(layer, &spot, coat),
                        PatternKind::Bands if self.ring => bands::ringlets(layer, &spot, coat),
                        PatternKind::Bands => bands::belts(layer, &spot, coat),
                        PatternKind::Craters => craters::craters(layer, &spot, coat),
                        PatternKind::Panels => plates::panels(layer, self.wrap, &spot, coat),
                        PatternKind::Checker => plates::checker(layer, &spot, coat),
                        _ => {}
                    }
                }
            },
        );
    }
}
