//! Finding what is nearest at each sample point.
//!
//! Samples are worked on in cells of eight: the eight points of one anti-aliased pixel, or else the centres of eight
//! pixels in a row. Each holds a nearness, which is one over depth. In `f32` that is good to seven digits at any
//! distance, so a hand and a planet share one buffer.

mod occlusion;
mod round;
mod setup;
mod triangle;

pub use occlusion::Occlusion;
pub use round::{Annulus, Ball};
pub use setup::project;
pub use triangle::Triangle;

use crate::view::Rect;
use shotlist_scene::lanes::*;

/// Where a pixel's eight samples lie: one in each row and each column.
pub const SAMPLES_X: [f32; 8] = [0.0625, 0.1875, 0.3125, 0.4375, 0.5625, 0.6875, 0.8125, 0.9375];
pub const SAMPLES_Y: [f32; 8] = [0.4375, 0.8125, 0.1875, 0.6875, 0.3125, 0.5625, 0.9375, 0.0625];

/// How much of a tile something covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    None,
    /// It covers part of the tile, or the amount is not known.
    Part,
    Whole,
}

/// The depth and id buffers that shapes are rasterised into. They cover `area`, in rows of `stride` cells.
pub struct SampleBuffer<'a> {
    pub area: Rect,
    pub antialias: bool,
    pub stride: usize,
    pub nearness: &'a mut [[f32; 8]],
    /// The id of the nearest thing at each sample. It is empty for shadow maps, which need only depth.
    pub ids: &'a mut [[u32; 8]],
}

impl SampleBuffer<'_> {
    /// A cell is `1 << shift` pixels wide.
    #[inline(always)]
    fn shift(&self) -> usize {
        if self.antialias { 0 } else { 3 }
    }

    /// Where a cell's samples lie, from its corner.
    #[inline(always)]
    fn offsets<S: Simd>(&self, simd: S) -> (f32x8<S>, f32x8<S>) {
        if self.antialias {
            (f32x8::load_array(simd, SAMPLES_X), f32x8::load_array(simd, SAMPLES_Y))
        } else {
            (ramp(simd).split().0 + 0.5, f32x8::splat(simd, 0.5))
        }
    }

    /// Keeps the samples of a cell that are `inside` and nearer than what it holds.
    #[inline(always)]
    fn offer<S: Simd>(&mut self, cell: usize, inside: mask32x8<S>, nearness: f32x8<S>, id: u32) {
        let simd = nearness.simd;
        let held = f32x8::load_array_ref(simd, &self.nearness[cell]);
        // Selecting between this and `held` would compile to a masked store, which is very slow on AMD processors.
        let nearness = inside.select(nearness, f32x8::splat(simd, 0.0));
        nearness.max(held).store_array(&mut self.nearness[cell]);
        if let Some(ids) = self.ids.get_mut(cell) {
            nearness.simd_gt(held).select(u32x8::splat(simd, id), u32x8::load_array_ref(simd, ids)).store_array(ids);
        }
    }
}
