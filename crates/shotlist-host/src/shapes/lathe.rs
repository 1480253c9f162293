//! Shapes made by turning a profile about the Y axis.

use super::around;
use crate::mesh::{Mesh, Vertex};
use glam::{DVec2, DVec3};

/// A point of a profile, as distance from the axis and height. Profiles run from the top down the outside.
#[derive(Clone, Copy)]
pub(super) struct Station {
    point: DVec2,
    normal: DVec2,
}

pub(super) fn straight(from: [f64; 2], to: [f64; 2]) -> Vec<Station> {
    let normal = (DVec2::from(to) - DVec2::from(from)).perp();
    vec![Station { point: from.into(), normal }, Station { point: to.into(), normal }]
}

/// Part of a circle, between two angles given in turns.
pub(super) fn arc(centre: [f64; 2], radius: f64, [from, to]: [f64; 2], steps: usize) -> Vec<Station> {
    let normal = |step| around(from + (to - from) * step as f64 / steps as f64);
    (0..=steps).map(normal).map(|normal| Station { point: DVec2::from(centre) + normal * radius, normal }).collect()
}

/// Turns smooth runs of a profile, with a crease between one and the next. The texture's v follows the profile.
pub(super) fn lathe(runs: &[Vec<Station>], sides: usize, faceted: bool) -> Mesh {
    let stations: Vec<_> = runs.iter().flatten().collect();
    let mut travel = vec![0.0];
    for pair in stations.windows(2) {
        travel.push(travel[travel.len() - 1] + pair[0].point.distance(pair[1].point));
    }
    let length = travel[travel.len() - 1].max(f64::MIN_POSITIVE);
    let mut mesh = Mesh::default();
    let mut first = 0;
    for run in runs {
        let vertex = |side: usize, facing: f64, row: usize| {
            let swing = |v: DVec2, side: f64| {
                let turn = around(side / sides as f64);
                DVec3::new(v.x * turn.x, v.y, -v.x * turn.y)
            };
            let uv = DVec2::new(side as f64 / sides as f64, travel[first + row] / length);
            Vertex { position: swing(run[row].point, side as f64), normal: swing(run[row].normal, facing), uv }
        };
        if faceted {
            for side in 0..sides {
                mesh.add_grid([2, run.len()], |edge, row| vertex(side + edge, side as f64 + 0.5, row));
            }
        } else {
            mesh.add_grid([sides + 1, run.len()], |side, row| vertex(side, side as f64, row));
        }
        first += run.len();
    }
    mesh
}
