//! What things look like, as plain descriptions for a renderer.

use glam::DVec3;
use shotlist_math::rotation;
use std::path::PathBuf;

/// Linear-light red, green and blue.
pub type Color = [f64; 3];

/// Something to draw. Actors with equal bodies share one entry of [`Film::bodies`](crate::Film::bodies).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The geometry, in its own axes.
    pub shape: Shape,
    /// Turns the geometry into the actor's axes: a cylinder laid along Z, a model turned to face −Z.
    pub turn: [f64; 4],
    /// The nodes of a model that are left out, with all that they carry. A `*` in a name stands for any letters.
    pub hide: Vec<String>,
}

/// Geometry, centred on its origin, in metres. Round shapes stand on the Y axis.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are described by their variant")]
pub enum Shape {
    /// A ball.
    Sphere { radius: f64 },
    /// A block of full `size`, its edges rounded to radius `bevel`.
    Box { size: [f64; 3], bevel: f64 },
    /// A closed tube.
    Cylinder { radius: f64, height: f64 },
    /// `radius` at the bottom and `top` at the top.
    Cone { radius: f64, top: f64, height: f64 },
    /// A cylinder `height` long, plus a half ball on each end.
    Capsule { radius: f64, height: f64 },
    /// A ring doughnut in the XZ plane: `radius` to the middle of a `tube` of that radius.
    Torus { radius: f64, tube: f64 },
    /// A two-sided sheet, `size` along X and Z.
    Plane { size: [f64; 2] },
    /// A flat-sided column with its corners at `radius`, the first on +X.
    Prism { sides: u32, radius: f64, height: f64 },
    /// A flat two-sided annulus in the XZ plane.
    Ring { inner: f64, outer: f64 },
    /// A skin over cross-sections in rising Z, closed at both ends: a hull, a wing, a palm.
    Loft { sections: Vec<Section> },
    /// A glTF, VRM, FBX or OBJ file.
    Model { file: PathBuf },
}

/// One cross-section of a [`Shape::Loft`], square to Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// Its centre.
    pub centre: [f64; 3],
    /// Full width and height; either may be 0.
    pub size: [f64; 2],
    /// From 0, a rectangle, to 1, an ellipse.
    pub round: f64,
}

impl Body {
    /// The least and greatest corner of its geometry, given in its own axes, in the actor's.
    pub(crate) fn turned(&self, corners: [[f64; 3]; 2]) -> [DVec3; 2] {
        // Bodies turn by quarters, so opposite corners stay opposite.
        let [a, b] = corners.map(|corner| DVec3::from(rotation::rotate(self.turn, corner)));
        [a.min(b), a.max(b)]
    }
}

impl Shape {
    /// The least and greatest corner of a generated shape; `None` for a model, which only its file can measure.
    pub fn bounds(&self) -> Option<[[f64; 3]; 2]> {
        let half = match *self {
            Self::Sphere { radius } => [radius; 3],
            Self::Box { size, .. } => size.map(|side| 0.5 * side),
            Self::Cylinder { radius, height } | Self::Prism { radius, height, .. } => [radius, 0.5 * height, radius],
            Self::Cone { radius, top, height } => [radius.max(top), 0.5 * height, radius.max(top)],
            Self::Capsule { radius, height } => [radius, 0.5 * height + radius, radius],
            Self::Torus { radius, tube } => [radius + tube, tube, radius + tube],
            Self::Plane { size } => [0.5 * size[0], 0.0, 0.5 * size[1]],
            Self::Ring { outer, .. } => [outer, 0.0, outer],
            Self::Loft { ref sections } => {
                let corner = |side: f64, pick: fn(f64, f64) -> f64| {
                    let edge = |s: &Section, axis| s.centre[axis] + side * s.size.get(axis).unwrap_or(&0.0);
                    std::array::from_fn(|axis| sections.iter().map(|s| edge(s, axis)).reduce(pick).unwrap_or(0.0))
                };
                return Some([corner(-0.5, f64::min), corner(0.5, f64::max)]);
            }
            Self::Model { .. } => return None,
        };
        Some([half.map(|side| -side), half])
    }
}

/// An actor's material at one instant. On a model, `color` and `opacity` multiply the model's own, `emission` adds to
/// it, and the rest is the model's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The base colour.
    pub color: Color,
    /// 0 to 1.
    pub metallic: f64,
    /// 0 to 1.
    pub roughness: f64,
    /// Light given off; 1 is as bright as white paper in a key light of intensity 1.
    pub emission: Color,
    /// 0 to 1.
    pub opacity: f64,
    /// An index into [`Film::finishes`](crate::Film::finishes).
    pub finish: Option<usize>,
}

impl Default for Surface {
    fn default() -> Self {
        Self { color: [0.55; 3], metallic: 0.0, roughness: 0.6, emission: [0.0; 3], opacity: 1.0, finish: None }
    }
}

/// The parts of a material that never change.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// Generated markings, painted over the base colour in order.
    pub patterns: Vec<Pattern>,
    /// Air around a sphere.
    pub atmosphere: Option<Atmosphere>,
}

/// Generated markings, fixed to the body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pattern {
    /// What is painted.
    pub kind: PatternKind,
    /// The paint.
    pub color: Color,
    /// About how many features fit across the body's longest side.
    pub count: f64,
    /// The share of the surface that is painted, 0 to 1.
    pub cover: f64,
    /// Another seed gives other features.
    pub seed: u64,
}

/// Kinds of [`Pattern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatternKind {
    /// Soft, swirling patches: clouds, dust, stains.
    Clouds,
    /// Hard-edged patches with ragged coasts.
    Land,
    /// Stripes of latitude; on a ring, concentric stripes with gaps.
    Bands,
    /// Round pits with rims.
    Craters,
    /// Rectangular plates in varied shades, with seams.
    Panels,
    /// Alternate squares.
    Checker,
}

/// A glowing shell of air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Atmosphere {
    /// The colour that it scatters.
    pub color: Color,
    /// Its depth, in radii.
    pub height: f64,
}

/// The background and the light that comes from it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// The colour straight up.
    pub zenith: Color,
    /// The colour at the horizon.
    pub horizon: Color,
    /// The colour straight down.
    pub ground: Color,
    /// How strongly those colours light the scene.
    pub ambient: f64,
    /// The brightness of the star field: 0 is none, 1 a clear night.
    pub stars: f64,
    /// Another seed gives other stars.
    pub seed: u64,
    /// How far bright things bleed: 0 is not at all, 1 the usual amount.
    pub bloom: f64,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            zenith: [0.06, 0.11, 0.24],
            horizon: [0.3, 0.35, 0.43],
            ground: [0.07, 0.07, 0.08],
            ambient: 1.0,
            stars: 0.0,
            seed: 0,
            bloom: 1.0,
        }
    }
}
