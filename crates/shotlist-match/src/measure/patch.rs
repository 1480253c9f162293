//! Connected patches of pixels, and their moments.

use crate::Subject;
use std::ops::Range;

/// A patch that is less elongated than this has no axis worth reporting.
const ROUND: f64 = 1.6;
/// The elongation of a line.
const LINE: f64 = 99.0;

/// Sums over a set of square pixels, from which its shape follows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub pixels: f64,
    /// How many of them the caller marked.
    pub marked: f64,
    /// Of x, y, x², xy and y², at the pixels' centres.
    sums: [f64; 5],
    /// Left, top, right and bottom edges.
    edges: [f64; 4],
}

impl Patch {
    pub const EMPTY: Self =
        Self { pixels: 0.0, marked: 0.0, sums: [0.0; 5], edges: [f64::MAX, f64::MAX, f64::MIN, f64::MIN] };

    /// Neighbouring pixels of one row.
    pub fn run(row: usize, columns: Range<usize>) -> Self {
        let (left, right, top) = (columns.start as f64, columns.end as f64, row as f64);
        let (count, x, y) = (right - left, left.midpoint(right), top + 0.5);
        let means = [x, y, x * x + (count * count - 1.0) / 12.0, x * y, y * y];
        Self { pixels: count, marked: 0.0, sums: means.map(|mean| mean * count), edges: [left, top, right, top + 1.0] }
    }

    pub fn join(self, other: Self) -> Self {
        let edge = |i: usize| if i < 2 { self.edges[i].min(other.edges[i]) } else { self.edges[i].max(other.edges[i]) };
        Self {
            pixels: self.pixels + other.pixels,
            marked: self.marked + other.marked,
            sums: std::array::from_fn(|i| self.sums[i] + other.sums[i]),
            edges: std::array::from_fn(edge),
        }
    }

    /// Its shape, in a frame of `[width, height]` pixels.
    pub fn subject(&self, [width, height]: [f64; 2]) -> Option<Subject> {
        if self.pixels == 0.0 {
            return None;
        }
        let [x, y, xx, xy, yy] = self.sums.map(|sum| sum / self.pixels);
        let (across, skew, down) = (xx - x * x, xy - x * y, yy - y * y);
        let (mean, spread) = (across.midpoint(down), libm::hypot(0.5 * (across - down), skew));
        let elongation =
            if spread < 1e-9 { 1.0 } else { ((mean + spread) / (mean - spread).max(0.0)).sqrt().min(LINE) };
        let angle = (0.5 * libm::atan2(2.0 * skew, across - down).to_degrees() + 180.0) % 180.0;
        let [left, top, right, bottom] = self.edges;
        Some(Subject {
            centroid: [x / width, y / height],
            size: [(right - left) / width, (bottom - top) / height],
            area: self.pixels / (width * height),
            elongation: Some(elongation),
            aspect: Some((bottom - top) / (right - left)),
            angle: (elongation >= ROUND).then_some(angle),
        })
    }
}

/// The patches of pixels that touch, at a side or a corner.
/// `pixel(x, y)` is `None` for the background, or else whether to mark the pixel.
pub(super) fn patches([width, height]: [usize; 2], pixel: impl Fn(usize, usize) -> Option<bool>) -> Vec<Patch> {
    // A union-find forest of runs, in which a root holds the sums of its whole tree.
    let mut forest: Vec<(usize, Patch)> = Vec::new();
    let (mut above, mut runs): (Vec<(Range<usize>, usize)>, Vec<_>) = (Vec::new(), Vec::new());
    for y in 0..height {
        let mut x = 0;
        while x < width {
            let (start, mut marked) = (x, 0.0);
            while let Some(is_marked) = (x < width).then(|| pixel(x, y)).flatten() {
                marked += f64::from(is_marked);
                x += 1;
            }
            if x > start {
                let own = forest.len();
                forest.push((own, Patch { marked, ..Patch::run(y, start..x) }));
                let first = above.partition_point(|(columns, _)| columns.end < start);
                for (_, run) in above[first..].iter().take_while(|(columns, _)| columns.start <= x) {
                    let other = root(&mut forest, *run);
                    if other != own {
                        forest[own].1 = forest[own].1.join(forest[other].1);
                        forest[other].0 = own;
                    }
                }
                runs.push((start..x, own));
            }
            x += 1;
        }
        above = std::mem::take(&mut runs);
    }
    forest.into_iter().enumerate().filter(|(index, (parent, _))| index == parent).map(|(_, (_, patch))| patch).collect()
}

fn root(forest: &mut [(usize, Patch)], mut run: usize) -> usize {
    while forest[run].0 != run {
        forest[run].0 = forest[forest[run].0].0;
        run = forest[run].0;
    }
    run
}
