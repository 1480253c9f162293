//! A skin over cross-sections.

use super::around;
use crate::mesh::{Mesh, Vertex};
use glam::{DVec2, DVec3};
use shotlist::Section;

/// Spans whose normals agree better than this (about 32°) are shaded as one curved surface.
const SMOOTH: f64 = 0.85;

/// A point of an outline: the quadrant's signs, and the direction along that corner's quarter ellipse.
#[derive(Clone, Copy)]
struct Spoke {
    corner: DVec2,
    direction: DVec2,
}

fn point(section: &Section, spoke: Spoke) -> DVec3 {
    let outline = spoke.corner.lerp(spoke.direction, section.round.clamp(0.0, 1.0));
    DVec3::from(section.centre) + (0.5 * DVec2::from(section.size) * outline).extend(0.0)
}

/// The normal of the span from `near` to `far`, at the end where `section` is.
fn normal(section: &Section, [near, far]: [&Section; 2], spoke: Spoke) -> DVec3 {
    // A tip has no outline of its own, so it borrows a trace of the span's.
    let size = DVec2::from(section.size) + 1e-3 * (DVec2::from(near.size) + DVec2::from(far.size)) + 1e-30;
    let tangent = (size * spoke.direction.perp()).normalize_or_zero().extend(0.0);
    tangent.cross(point(far, spoke) - point(near, spoke)).normalize_or_zero()
}

pub(super) fn loft(sections: &[Section], steps: usize) -> Mesh {
    let mut mesh = Mesh::default();
    let [first, .., last] = sections else { return mesh };
    let mut spokes = Vec::new();
    for quadrant in 0..4 {
        let corner = around((quadrant as f64 + 0.5) / 4.0).signum();
        let direction = |step| around((quadrant as f64 + step as f64 / steps as f64) / 4.0);
        spokes.extend((0..=steps).map(|step| Spoke { corner, direction: direction(step) }));
    }
    spokes.push(spokes[0]);
    let girth = |s: &Section| 0.25 * (s.size[0] + s.size[1]);
    let mut travel = vec![0.0, girth(first)];
    for pair in sections.windows(2) {
        let run = (pair[1].centre[2] - pair[0].centre[2]).hypot(girth(&pair[1]) - girth(&pair[0]));
        travel.push(travel[travel.len() - 1] + run);
    }
    travel.push(travel[travel.len() - 1] + girth(last));
    let uv = |column: usize, ring: usize| {
        // Half of each quadrant's width goes to its corner and half to the flat side after it.
        let (quadrant, step) = (column / (steps + 1), column % (steps + 1));
        let u = (quadrant as f64 + 0.5 * step as f64 / steps as f64) / 4.0;
        DVec2::new(u, travel[ring] / travel[travel.len() - 1].max(f64::MIN_POSITIVE))
    };
    for span in 0..sections.len() - 1 {
        mesh.add_grid([spokes.len(), 2], |column, end| {
            let (section, spoke) = (&sections[span + end], spokes[column]);
            let of_span = |span: usize| Some(normal(section, [sections.get(span)?, sections.get(span + 1)?], spoke));
            let own = of_span(span).unwrap_or_default();
            let neighbour = (span + 2 * end).checked_sub(1).and_then(of_span).filter(|other| other.dot(own) > SMOOTH);
            let normal = own + neighbour.unwrap_or_default();
            Vertex { position: point(section, spoke), normal, uv: uv(column, span + end + 1) }
        });
    }
    for (section, normal, rings) in
        [(first, DVec3::NEG_Z, [0, 1]), (last, DVec3::Z, [travel.len() - 1, travel.len() - 2])]
    {
        mesh.add_grid([spokes.len(), 2], |column, row| {
            let position = if row == 0 { section.centre.into() } else { point(section, spokes[column]) };
            Vertex { position, normal, uv: uv(column, rings[row]) }
        });
    }
    mesh
}
