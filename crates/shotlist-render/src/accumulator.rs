//! Adds up linear light over the samples of one picture, and then converts it to bytes.

use crate::Picture;
use crate::bloom::{Bloom, Highlights};
use crate::effects::Fade;
use crate::scene::Scene;
use crate::tile::{self, Colors, Grid, RUNS};
use crate::tile_painter::TilePainter;
use crate::tone_map::tone_map;
use crate::view::Rect;
use rayon::prelude::*;
use shotlist_scene::lanes::*;
use shotlist_scene::wide;
use std::sync::{Mutex, PoisonError};

/// Light is clamped to this, which is far beyond white, but low enough that no later step overflows.
const BRIGHTEST: f32 = 1e4;

#[derive(Default)]
pub struct Accumulator {
    grid: Grid,
    tiles: Vec<Colors>,
    highlights: Vec<Highlights>,
    bloom: Bloom,
    /// The painters that no thread is using.
    painters: Mutex<Vec<TilePainter>>,
}

/// How one sample is added to a picture: its weight, and whether it is the first or the last.
pub struct SampleOptions {
    pub gain: f32,
    pub antialias: bool,
    pub first: bool,
    pub last: bool,
}

impl Accumulator {
    pub fn add_sample(&mut self, scene: &Scene, options: &SampleOptions) {
        self.grid = scene.grid;
        self.tiles.resize_with(self.grid.count(), Colors::default);
        self.highlights.resize_with(self.grid.count(), Highlights::default);
        let painters = || self.painters.lock().unwrap_or_else(PoisonError::into_inner);
        let tiles = self.tiles.par_iter_mut().zip(&mut self.highlights).enumerate().with_max_len(4);
        tiles.for_each(|(index, (tile, highlights))| {
            let spare = painters().pop();
            let mut painter = spare.unwrap_or_else(TilePainter::new);
            painter.paint(scene, index, options.antialias);
            wide!(simd => for run in 0..RUNS {
                let light = painter.colors.get(simd, run) * options.gain;
                let light = V::new(bounded(light.x), bounded(light.y), bounded(light.z));
                tile.set(run, if options.first { light } else { light + tile.get(simd, run) });
            });
            painters().push(painter);
            if options.last {
                highlights.find(tile, &scene.grid.area(index));
            }
        });
    }

    /// Adds bloom, applies the tone curve and the fade, and writes the result into `area` of a picture.
    pub fn tone_map(&mut self, bloom: f64, fade: Fade, area: Rect, picture: &mut Picture) {
        let glow = self.bloom.spread(&self.highlights, self.grid, bloom as f32);
        let stride = 3 * picture.size()[0] as usize;
        let bands = picture.rgb_mut()[area.top * stride..area.bottom * stride].par_chunks_mut(tile::HEIGHT * stride);
        bands.zip(self.tiles.par_chunks(self.grid.columns)).enumerate().for_each(|(band, (rows, tiles))| {
            for (column, colors) in tiles.iter().enumerate() {
                let tile = self.grid.area(band * self.grid.columns + column);
                tone_map(colors, &tile, glow, fade, &mut rows[3 * (area.left + tile.left)..], stride);
            }
        });
    }
}

/// Clamps light to `0..=BRIGHTEST`. NaN becomes black, so that one bad pixel cannot spread through the bloom.
#[inline(always)]
fn bounded<S: Simd>(light: F<S>) -> F<S> {
    light.simd_gt(0.0).select(light.min(BRIGHTEST), splat(light.simd, 0.0))
}
