//! Passing over triangles that lie behind all that a tile holds already.

use super::{SampleBuffer, Triangle};
use crate::tile;
use shotlist_scene::lanes::*;

/// A block is this many pixels each way.
const BLOCK: usize = 8;
const COLUMNS: usize = tile::WIDTH / BLOCK;

/// The least nearness in each block of an anti-aliased tile, when it was last looked at.
#[derive(Default)]
pub struct Occlusion {
    farthest: [[f32; COLUMNS]; tile::HEIGHT / BLOCK],
    /// About how many pixels have been drawn since.
    drawn: usize,
}

impl Occlusion {
    /// Looks at the tile again, if enough has been drawn to repay that.
    #[inline(always)]
    pub fn refresh<S: Simd>(&mut self, simd: S, target: &SampleBuffer) {
        if !target.antialias || self.drawn < tile::PIXELS {
            return;
        }
        self.drawn = 0;
        for (blocks, band) in self.farthest.iter_mut().zip(target.nearness.chunks_exact(BLOCK * tile::WIDTH)) {
            for (column, block) in blocks.iter_mut().enumerate() {
                let mut least = [f32x8::splat(simd, f32::MAX); 4];
                for row in band.chunks_exact(tile::WIDTH) {
                    for (index, cell) in row[column * BLOCK..][..BLOCK].iter().enumerate() {
                        least[index % 4] = least[index % 4].min(f32x8::load_array_ref(simd, cell));
                    }
                }
                let (low, high) = least[0].min(least[1]).min(least[2].min(least[3])).split();
                let [a, b, c, d] = low.min(high).to_array();
                *block = a.min(b).min(c.min(d));
            }
        }
    }

    /// Whether any of a triangle may show in the tile.
    #[inline(always)]
    pub fn may_show(&mut self, triangle: &Triangle, target: &SampleBuffer) -> bool {
        let (least, greatest) = triangle.bounds();
        let Some(area) = target.area.touched(least, greatest) else { return false };
        let (nearest, tile) = (triangle.nearest_within(&area), target.area);
        let columns = (area.left - tile.left) / BLOCK..(area.right - tile.left).div_ceil(BLOCK);
        let rows = &self.farthest[(area.top - tile.top) / BLOCK..(area.bottom - tile.top).div_ceil(BLOCK)];
        let is_hidden = rows.iter().all(|blocks| blocks[columns.clone()].iter().all(|&farthest| farthest > nearest));
        self.drawn += if is_hidden { 0 } else { area.size()[0] * area.size()[1] };
        !is_hidden
    }
}
