//! Triangles for generated shapes.

use crate::shapes;
use glam::{DVec2, DVec3};
use shotlist::Shape;

/// A generated shape as triangles, in its own axes: [`Body::turn`](shotlist::Body::turn) is not applied.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Metres.
    pub positions: Vec<[f32; 3]>,
    /// Unit vectors, one for each position.
    pub normals: Vec<[f32; 3]>,
    /// Within 0..1 from the top left, one for each position. No two triangles overlap, so a texture can be baked.
    pub uvs: Vec<[f32; 2]>,
    /// Anticlockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Whether it is a sheet, to be drawn from both sides.
    pub double_sided: bool,
}

/// A vertex of a [`Mesh::add_grid`].
#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: DVec2,
}

impl Mesh {
    /// The mesh of a shape, with 64 sides to a circle; `None` for a model.
    pub fn new(shape: &Shape) -> Option<Self> {
        Self::with_sides(shape, 64)
    }

    /// The same with `sides` to a circle, rounded up to a multiple of 8 within 8..=512. Rings get four times as many.
    pub fn with_sides(shape: &Shape, sides: u32) -> Option<Self> {
        shapes::generate(shape, sides.clamp(8, 512).next_multiple_of(8) as usize)
    }

    /// Adds a sheet of quads, wound to agree with its normals. Triangles without area are left out.
    pub(crate) fn add_grid(&mut self, [columns, rows]: [usize; 2], vertex: impl Fn(usize, usize) -> Vertex) {
        let first = self.positions.len();
        for row in 0..rows {
            for column in 0..columns {
                let Vertex { position, normal, uv } = vertex(column, row);
                self.positions.push(position.as_vec3().into());
                self.normals.push(normal.normalize_or(DVec3::Y).as_vec3().into());
                self.uvs.push(uv.as_vec2().into());
            }
        }
        for row in 1..rows {
            for column in 1..columns {
                let d = first + row * columns + column;
                let (a, b, c) = (d - columns - 1, d - columns, d - 1);
                self.add_triangle([a, b, d]);
                self.add_triangle([a, d, c]);
            }
        }
    }

    fn add_triangle(&mut self, corners: [usize; 3]) {
        let widen = |v: [f32; 3]| DVec3::from(v.map(f64::from));
        let [a, b, c] = corners.map(|corner| widen(self.positions[corner]));
        let area = (b - a).cross(c - a);
        if area.length() > 1e-9 * (b - a).length_squared().max((c - a).length_squared()) {
            let outward: DVec3 = corners.iter().map(|&corner| widen(self.normals[corner])).sum();
            let [i, j, k] = corners.map(|corner| corner as u32);
            self.triangles.push(if area.dot(outward) < 0.0 { [i, k, j] } else { [i, j, k] });
        }
    }
}
