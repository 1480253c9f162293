//! The outline of triangles, as a camera sees them.

use super::patch::{Patch, patches};
use crate::Subject;
use glam::{DVec2, DVec3};
use shotlist::Lens;

/// The outline is drawn on a grid this many cells across its own box, so a far dot is measured as well as a near hull.
const CELLS: f64 = 256.0;

/// Triangles cut to the frame. Points are in heights of the frame, from its top left.
pub(super) struct Silhouette {
    lens: Lens,
    triangles: Vec<[DVec2; 3]>,
}

impl Silhouette {
    pub fn new(lens: Lens) -> Self {
        Self { lens, triangles: Vec::new() }
    }

    /// Adds a triangle in camera space.
    pub fn add(&mut self, triangle: [DVec3; 3]) {
        let projection = self.lens.projection();
        let ([width, height], near) = (projection.half_size(), self.lens.near);
        let depths_inside =
            |p: DVec3| [-p.z - near, -p.z * width - p.x, -p.z * width + p.x, -p.z * height - p.y, -p.z * height + p.y];
        let flat = |p: DVec3| {
            DVec2::new(0.5 * self.lens.aspect - 0.5 * p.x / (height * p.z), 0.5 + 0.5 * p.y / (height * p.z))
        };
        let depths = triangle.map(depths_inside);
        if depths.as_flattened().iter().all(|&depth| depth >= 0.0) {
            return self.triangles.push(triangle.map(flat));
        }
        if (0..5).any(|plane| depths.iter().all(|corner| corner[plane] < 0.0)) {
            return;
        }
        let polygon = (0..5).fold(triangle.to_vec(), |polygon, plane| clip(&polygon, |p| depths_inside(p)[plane]));
        let fan = (2..polygon.len()).map(|corner| [polygon[0], polygon[corner - 1], polygon[corner]].map(flat));
        self.triangles.extend(fan.filter(|corners| corners.iter().all(|corner| corner.is_finite())));
    }

    /// Its measurements; `None` if nothing of it is in the frame.
    pub fn subject(&self) -> Option<Subject> {
        let frame = DVec2::new(self.lens.aspect, 1.0);
        let corners = || self.triangles.as_flattened().iter().map(|corner| corner.clamp(DVec2::ZERO, frame));
        let (least, most) = (corners().reduce(DVec2::min)?, corners().reduce(DVec2::max)?);
        let extent = most - least;
        let cell = extent.max_element() / CELLS;
        if extent.min_element() <= 1e-12 {
            return None;
        }
        let grid = (extent / cell).round().max(DVec2::ONE);
        let corner = least + 0.5 * (extent - grid * cell);
        let (columns, rows) = (grid.x as usize, grid.y as usize);
        let mut covered = vec![false; columns * rows];
        for triangle in &self.triangles {
            fill(triangle.map(|point| (point - corner) / cell), columns, &mut covered);
        }
        let patches = patches([columns, rows], |x, y| covered[y * columns + x].then_some(false));
        let drawn = patches.into_iter().fold(Patch::EMPTY, Patch::join).subject((frame / cell).into())?;
        Some(Subject {
            centroid: (DVec2::from(drawn.centroid) + corner / frame).into(),
            size: (extent / frame).into(),
            area: drawn.area.min(1.0),
            aspect: Some(extent.y / extent.x),
            ..drawn
        })
    }
}

/// The part of a convex polygon in which `depth` is not negative.
fn clip(polygon: &[DVec3], depth: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (depth(from), depth(to));
        kept.extend((start >= 0.0).then_some(from));
        kept.extend(((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}

/// Marks the cells whose centres a triangle covers.
fn fill([a, b, c]: [DVec2; 3], columns: usize, covered: &mut [bool]) {
    let first_from = |edge: f64, count: usize| ((edge - 0.5).ceil() as usize).min(count);
    let rows = covered.len() / columns;
    for row in first_from(a.y.min(b.y).min(c.y), rows)..first_from(a.y.max(b.y).max(c.y), rows) {
        let y = row as f64 + 0.5;
        let crossing = [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.y <= y) != (to.y <= y));
        let crossings = crossing.map(|(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
        let (left, right) = crossings.fold((f64::MAX, f64::MIN), |(left, right), x| (left.min(x), right.max(x)));
        if left < right {
            covered[row * columns..][first_from(left, columns)..first_from(right, columns)].fill(true);
        }
    }
}
