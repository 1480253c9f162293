//! Filling one triangle.

use super::{Cover, SampleBuffer};
use crate::view::Rect;
use glam::{Vec2, Vec3};
use shotlist_scene::lanes::*;

/// Corners as pixel position and nearness, clockwise on screen.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    /// Which of its mesh's triangles it is, or is a clipped piece of.
    pub index: u32,
    pub clipped: bool,
    /// Whether its second and third corners are in the other order from the mesh's.
    pub swapped: bool,
    /// Whether its back is seen.
    pub back: bool,
}

/// Says whether a cut-out texture has a hole at a pixel position.
pub type Holes<'a> = &'a dyn Fn(Vec2) -> bool;

/// `x × per_x + y × per_y + constant`, which is positive inside.
///
/// Two triangles that share an edge get exactly opposite values from it, so no sample falls between them.
#[derive(Clone, Copy)]
struct Edge {
    per_x: f32,
    per_y: f32,
    constant: f32,
}

impl Edge {
    #[inline(always)]
    fn new(from: Vec3, to: Vec3) -> Self {
        let constant = f64::from(from.x) * f64::from(to.y) - f64::from(from.y) * f64::from(to.x);
        Self { per_x: from.y - to.y, per_y: to.x - from.x, constant: constant as f32 }
    }

    /// Narrows a span to where some of the row from `y` to `y + 1` is inside.
    #[inline(always)]
    fn narrow(&self, y: f32, [left, right]: &mut [f32; 2]) {
        let crossing = -(self.per_y * y + self.per_y.max(0.0) + self.constant) / self.per_x;
        if self.per_x > 0.0 && crossing > *left {
            *left = crossing;
        } else if self.per_x < 0.0 && crossing < *right {
            *right = crossing;
        }
    }
}

impl Triangle {
    /// `None` if it has no area, or shows its back and `double_sided` is false. Fronts are anticlockwise on screen.
    #[inline(always)]
    pub fn facing([a, b, c]: [Vec3; 3], index: u32, mirrored: bool, double_sided: bool) -> Option<Self> {
        let area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        let (swapped, back) = (area < 0.0, (area < 0.0) == mirrored);
        let shown = (double_sided || !back) && area.is_normal();
        shown.then_some(Self {
            corners: if swapped { [a, c, b] } else { [a, b, c] },
            index,
            clipped: false,
            swapped,
            back,
        })
    }

    #[inline(always)]
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let [a, b, c] = self.corners;
        (a.min(b).min(c).truncate(), a.max(b).max(c).truncate())
    }

    /// A nearness that none of it within an area exceeds.
    #[inline(always)]
    pub fn nearest_within(&self, area: &Rect) -> f32 {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a);
        let (slope, [low, .., high]) = (normal.truncate() / -normal.z, area.corners());
        let of_plane = a.z + (slope * (low - a.truncate())).max(slope * (high - a.truncate())).element_sum();
        // The margin covers rounding, which goes with the nearest corner.
        let nearest = a.z.max(b.z).max(c.z);
        nearest.min(of_plane + 1e-4 * nearest)
    }

    pub fn cover(&self, tile: &Rect) -> Cover {
        let [a, b, c] = self.corners;
        let (centre, half) = (tile.centre(), tile.corners()[3] - tile.centre());
        let mut cover = Cover::Whole;
        for edge in [Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)] {
            let slope = Vec2::new(edge.per_x, edge.per_y);
            let (middle, swing) = (slope.dot(centre) + edge.constant, slope.abs().dot(half));
            if middle < -swing {
                return Cover::None;
            } else if middle < swing {
                cover = Cover::Part;
            }
        }
        cover
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, target: &mut SampleBuffer, id: u32, holes: Option<Holes>) {
        let (least, greatest) = self.bounds();
        // Without anti-aliasing only pixel centres count.
        let inset = if target.antialias { 0.0 } else { 0.499 };
        let Some(area) = target.area.touched(least + inset, greatest - inset) else { return };
        let [a, b, c] = self.corners;
        let edges = [Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)];
        let normal = (b - a).cross(c - a);
        let slope = normal.truncate() / -normal.z;
        // Measuring from the farthest corner keeps small nearnesses exact; the cap keeps slivers in bounds.
        let base = if a.z <= b.z && a.z <= c.z {
            a
        } else if b.z <= c.z {
            b
        } else {
            c
        };
        let nearest = a.z.max(b.z).max(c.z);

        let (shift, origin) = (target.shift(), target.area.left);
        let (offset_x, offset_y) = target.offsets(simd);
        let wide = (area.right - area.left) >> shift > 12;
        for row in area.top..area.bottom {
            let (mut left, mut right) = (area.left, area.right);
            if wide {
                let mut span = [left as f32, right as f32];
                for edge in &edges {
                    edge.narrow(row as f32, &mut span);
                }
                if span[0] > span[1] + 0.1 {
                    continue;
                }
                (left, right) = (left.max((span[0] - 0.05) as usize), right.min((span[1] + 1.05) as usize));
            }
            let y = offset_y + row as i32 as f32;
            let first = y.mul_add(edges[0].per_y, edges[0].constant);
            let second = y.mul_add(edges[1].per_y, edges[1].constant);
            let third = y.mul_add(edges[2].per_y, edges[2].constant);
            let row_nearness = (y - base.y).mul_add(slope.y, base.z);
            let (from, to) = ((left - origin) >> shift, (right - origin + (1 << shift) - 1) >> shift);
            let start = (row - target.area.top) * target.stride;
            let mut x = offset_x + (origin + (from << shift)) as i32 as f32;
            for cell in start + from..start + to {
                let least = x.mul_add(edges[0].per_x, first).min(x.mul_add(edges[1].per_x, second));
                let mut inside = least.min(x.mul_add(edges[2].per_x, third)).simd_ge(0.0);
                if let Some(holes) = holes {
                    let kept = cut(holes, x.into(), y.into(), inside.to_bitmask(), target.antialias);
                    inside = mask32x8::from_bitmask(simd, kept);
                }
                target.offer(cell, inside, (x - base.x).mul_add(slope.x, row_nearness).min(nearest), id);
                x += (1 << shift) as f32;
            }
        }
    }
}

/// The covered samples that are not in a hole. An anti-aliased pixel asks once for each half.
fn cut(holes: Holes, x: [f32; 8], y: [f32; 8], covered: u64, antialias: bool) -> u64 {
    let group = if antialias { 4 } else { 1 };
    let lanes = (0..8).step_by(group).map(|lane| (lane + group / 2, covered & ((1 << group) - 1) << lane));
    lanes.filter(|&(lane, bits)| bits != 0 && !holes(Vec2::new(x[lane], y[lane]))).map(|(_, bits)| bits).sum()
}
