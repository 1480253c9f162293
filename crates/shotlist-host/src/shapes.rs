//! How each [`Shape`] is turned into triangles.

mod block;
mod lathe;
mod loft;

use crate::mesh::{Mesh, Vertex};
use glam::{DVec2, DVec3};
use lathe::{Station, arc, lathe, straight};
use shotlist::Shape;
use std::f64::consts::TAU;

pub(crate) fn generate(shape: &Shape, sides: usize) -> Option<Mesh> {
    let quarter = sides / 4;
    Some(match *shape {
        Shape::Sphere { radius } => lathe(&[arc([0.0; 2], radius, [0.25, -0.25], 2 * quarter)], sides, false),
        Shape::Box { size, bevel } => block::block(size.into(), bevel, sides.div_ceil(24)),
        Shape::Cylinder { radius, height } => lathe(&column(radius, radius, height), sides, false),
        Shape::Cone { radius, top, height } => lathe(&column(radius, top, height), sides, false),
        Shape::Prism { sides, radius, height } => lathe(&column(radius, radius, height), sides.max(3) as usize, true),
        Shape::Capsule { radius, height } => {
            let mut profile = arc([0.0, 0.5 * height], radius, [0.25, 0.0], quarter / 2);
            profile.extend(arc([0.0, -0.5 * height], radius, [0.0, -0.25], quarter / 2));
            lathe(&[profile], sides, false)
        }
        Shape::Torus { radius, tube } => lathe(&[arc([radius, 0.0], tube, [0.5, -0.5], 2 * quarter)], sides, false),
        Shape::Ring { inner, outer } => {
            Mesh { double_sided: true, ..lathe(&[straight([inner, 0.0], [outer, 0.0])], 4 * sides, false) }
        }
        Shape::Plane { size } => plane(size.into()),
        Shape::Loft { ref sections } => loft::loft(sections, quarter / 2),
        _ => return None,
    })
}

fn column(bottom: f64, top: f64, height: f64) -> [Vec<Station>; 3] {
    let y = 0.5 * height;
    [straight([0.0, y], [top, y]), straight([top, y], [bottom, -y]), straight([bottom, -y], [0.0, -y])]
}

fn plane(size: DVec2) -> Mesh {
    let mut mesh = Mesh { double_sided: true, ..Mesh::default() };
    mesh.add_grid([2, 2], |column, row| {
        let uv = DVec2::new(column as f64, row as f64);
        let corner = (uv - 0.5) * size;
        Vertex { position: DVec3::new(corner.x, 0.0, corner.y), normal: DVec3::Y, uv }
    });
    mesh
}

/// The cosine and sine of a share of a turn. They are exact at quarter turns, so that seams and poles close.
fn around(turns: f64) -> DVec2 {
    let snap = |x: f64| if x.abs() < 1e-12 { 0.0 } else { x };
    DVec2::new(snap(libm::cos(turns * TAU)), snap(libm::sin(turns * TAU)))
}
