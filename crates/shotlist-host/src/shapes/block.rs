//! A box with rounded edges.

use crate::mesh::{Mesh, Vertex};
use glam::{DVec2, DVec3};
use std::f64::consts::FRAC_PI_4;

/// Each face takes half of each rounded edge, in `steps`, and one cell of a 3 × 2 texture.
pub(super) fn block(size: DVec3, bevel: f64, steps: usize) -> Mesh {
    let half = 0.5 * size;
    let bevel = bevel.min(half.min_element()).max(0.0);
    let steps = if bevel > 0.0 { steps } else { 0 };
    // Across a face: which end of the flat part a line belongs to, and how far its normal leans.
    let lean = |step: usize| libm::tan(FRAC_PI_4 * step as f64 / steps.max(1) as f64);
    let lines: Vec<_> = (0..=steps).rev().map(|s| (-1.0, lean(s))).chain((0..=steps).map(|s| (1.0, lean(s)))).collect();
    let mut mesh = Mesh::default();
    for axis in 0..3 {
        for (cell, side) in [1.0, -1.0].into_iter().enumerate() {
            mesh.add_grid([lines.len(); 2], |column, row| {
                let (mut corner, mut normal, mut uv) = (DVec3::ZERO, DVec3::ZERO, DVec2::ZERO);
                (corner[axis], normal[axis]) = (side, side);
                for (i, (end, lean)) in [lines[column], lines[row]].into_iter().enumerate() {
                    let across = (axis + 1 + i) % 3;
                    (corner[across], normal[across]) = (end, end * lean);
                    uv[i] = 0.5 + 0.48 * end * (1.0 - bevel * (1.0 - lean) / half[across].max(f64::MIN_POSITIVE));
                }
                let uv = (uv + DVec2::new(axis as f64, cell as f64)) / DVec2::new(3.0, 2.0);
                Vertex { position: corner * (half - bevel) + normal.normalize() * bevel, normal, uv }
            });
        }
    }
    mesh
}
