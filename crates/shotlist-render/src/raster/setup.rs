//! From a mesh to triangles on screen: projecting, culling and clipping.

use super::Triangle;
use crate::draw::Draw;
use crate::view::ViewSpace;
use glam::{DAffine3, DVec3, Vec3};

/// Triangles are clipped this many pixels outside the picture, which keeps their coordinates small.
const MARGIN: f64 = 64.0;

/// Adds the triangles of a draw that may show, given the transform from its axes to the view's.
pub fn project(draw: &Draw, seen: DAffine3, view: &ViewSpace, triangles: &mut Vec<Triangle>) {
    let geometry = &draw.geometry;
    let [left, right, top, bottom] = view.sides(MARGIN).map(|side| (side, 0.0));
    let planes = [(DVec3::NEG_Z, view.near), left, right, top, bottom];
    let place = |position: [f32; 3]| seen.transform_point3(Vec3::from(position).as_dvec3());
    let outside = |point: DVec3| {
        planes
            .iter()
            .enumerate()
            .fold(0, |bits, (i, (normal, least))| bits | u8::from(point.dot(*normal) < *least) << i)
    };
    let whole = crate::draw::corners(draw.bounds, seen).into_iter().all(|corner| outside(corner) == 0);
    let vertex = |&position| {
        let point = place(position);
        (view.project(point).as_vec3(), if whole { 0 } else { outside(point) })
    };
    let vertices: Vec<_> = geometry.positions.iter().map(vertex).collect();
    let mirrored = seen.matrix3.determinant() < 0.0;
    for (index, corners) in geometry.triangles.iter().enumerate() {
        let mut add = |corners, clipped| {
            if let Some(triangle) = Triangle::facing(corners, index as u32, mirrored, geometry.double_sided) {
                triangles.push(Triangle { clipped, ..triangle });
            }
        };
        let [a, b, c] = [vertices[corners[0] as usize], vertices[corners[1] as usize], vertices[corners[2] as usize]];
        if a.1 | b.1 | c.1 == 0 {
            add([a.0, b.0, c.0], false);
        } else if a.1 & b.1 & c.1 == 0 {
            let whole = corners.map(|corner| place(geometry.positions[corner as usize])).to_vec();
            let kept: Vec<_> = planes.iter().fold(whole, clip).into_iter().map(|p| view.project(p).as_vec3()).collect();
            (2..kept.len()).for_each(|i| add([kept[0], kept[i - 1], kept[i]], true));
        }
    }
}

fn clip(polygon: Vec<DVec3>, &(normal, least): &(DVec3, f64)) -> Vec<DVec3> {
    let height = |point: DVec3| point.dot(normal) - least;
    if polygon.iter().all(|&point| height(point) >= 0.0) {
        return polygon;
    }
    // Always from the inside end, so that both triangles on an edge find the same point.
    let crossing =
        |inner: DVec3, outer: DVec3| inner + (outer - inner) * (height(inner) / (height(inner) - height(outer)));
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        match (height(from) >= 0.0, height(to) >= 0.0) {
            (true, true) => kept.push(from),
            (true, false) => kept.extend([from, crossing(from, to)]),
            (false, true) => kept.push(crossing(to, from)),
            (false, false) => {}
        }
    }
    kept
}
