//! The picture is made in tiles small enough to stay in cache. No tile reads another, so threads cannot change it.

use crate::view::Rect;
use shotlist_scene::lanes::*;

pub const WIDTH: usize = 64;
pub const HEIGHT: usize = 32;
pub const PIXELS: usize = WIDTH * HEIGHT;
/// A tile's runs of pixels, one to a lane.
pub const RUNS: usize = PIXELS / LANES;

/// One value for each pixel of a tile.
#[derive(Clone)]
#[repr(align(32))]
pub struct Plane(pub [[f32; LANES]; RUNS]);

impl Default for Plane {
    fn default() -> Self {
        Self([[0.0; LANES]; RUNS])
    }
}

/// A tile's linear light.
#[derive(Clone, Default)]
pub struct Colors(pub [Plane; 3]);

impl Colors {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, run: usize) -> V<S> {
        let [r, g, b] = &self.0;
        V::new(
            F::load_array_ref(simd, &r.0[run]),
            F::load_array_ref(simd, &g.0[run]),
            F::load_array_ref(simd, &b.0[run]),
        )
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, run: usize, color: V<S>) {
        let [r, g, b] = &mut self.0;
        (r.0[run], g.0[run], b.0[run]) = (color.x.into(), color.y.into(), color.z.into());
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, run: usize, color: V<S>) {
        self.set(run, self.get(color.x.simd, run) + color);
    }
}

/// The centres of a run's pixels, from the tile's corner.
#[inline(always)]
pub fn centres<S: Simd>(simd: S, run: usize) -> (F<S>, F<S>) {
    let (column, row) = ((LANES * run % WIDTH) as i32, (LANES * run / WIDTH) as i32);
    (ramp(simd) + (column as f32 + 0.5), splat(simd, row as f32 + 0.5))
}

/// How an area divides into tiles, which are numbered in rows.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    pub size: [usize; 2],
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn new(size: [usize; 2]) -> Self {
        Self { size, columns: size[0].div_ceil(WIDTH), rows: size[1].div_ceil(HEIGHT) }
    }

    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    pub fn area(&self, tile: usize) -> Rect {
        let (left, top) = (tile % self.columns * WIDTH, tile / self.columns * HEIGHT);
        Rect { left, top, right: (left + WIDTH).min(self.size[0]), bottom: (top + HEIGHT).min(self.size[1]) }
    }

    /// Visits the tiles that an area touches.
    #[inline]
    pub fn each(&self, area: Rect, mut visit: impl FnMut(usize)) {
        for row in area.top / HEIGHT..area.bottom.div_ceil(HEIGHT) {
            (area.left / WIDTH..area.right.div_ceil(WIDTH)).for_each(|column| visit(row * self.columns + column));
        }
    }
}
