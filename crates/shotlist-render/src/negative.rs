//! The negative: linear light, added up over the samples of one picture, and then developed.

use crate::Picture;
use crate::bloom::{Bloom, Highlights};
use crate::develop::develop;
use crate::easel::Easel;
use crate::effects::Fade;
use crate::scene::Scene;
use crate::tile::{self, Colors, Grid, RUNS};
use crate::view::Rect;
use rayon::prelude::*;
use shotlist_scene::lanes::*;
use shotlist_scene::wide;
use std::sync::{Mutex, PoisonError};

/// Far beyond white, and low enough that nothing after it overflows.
const BRIGHTEST: f32 = 1e4;

#[derive(Default)]
pub struct Negative {
    grid: Grid,
    tiles: Vec<Colors>,
    highlights: Vec<Highlights>,
    bloom: Bloom,
    /// Those not in use by a thread.
    easels: Mutex<Vec<Easel>>,
}

/// One sample's part in a picture.
pub struct Exposure {
    pub gain: f32,
    pub antialias: bool,
    pub first: bool,
    pub last: bool,
}

impl Negative {
    pub fn expose(&mut self, scene: &Scene, exposure: &Exposure) {
        self.grid = scene.grid;
        self.tiles.resize_with(self.grid.count(), Colors::default);
        self.highlights.resize_with(self.grid.count(), Highlights::default);
        let easels = || self.easels.lock().unwrap_or_else(PoisonError::into_inner);
        let tiles = self.tiles.par_iter_mut().zip(&mut self.highlights).enumerate().with_max_len(4);
        tiles.for_each(|(index, (tile, highlights))| {
            let spare = easels().pop();
            let mut easel = spare.unwrap_or_else(Easel::new);
            easel.paint(scene, index, exposure.antialias);
            wide!(simd => for run in 0..RUNS {
                let light = easel.colors.get(simd, run) * exposure.gain;
                let light = V::new(bounded(light.x), bounded(light.y), bounded(light.z));
                tile.set(run, if exposure.first { light } else { light + tile.get(simd, run) });
            });
            easels().push(easel);
            if exposure.last {
                highlights.find(tile, &scene.grid.area(index));
            }
        });
    }

    /// Prints it into `area` of a picture.
    pub fn develop(&mut self, bloom: f64, fade: Fade, area: Rect, picture: &mut Picture) {
        let glow = self.bloom.spread(&self.highlights, self.grid, bloom as f32);
        let stride = 3 * picture.size()[0] as usize;
        let bands = picture.rgb_mut()[area.top * stride..area.bottom * stride].par_chunks_mut(tile::HEIGHT * stride);
        bands.zip(self.tiles.par_chunks(self.grid.columns)).enumerate().for_each(|(band, (rows, tiles))| {
            for (column, colors) in tiles.iter().enumerate() {
                let tile = self.grid.area(band * self.grid.columns + column);
                develop(colors, &tile, glow, fade, &mut rows[3 * (area.left + tile.left)..], stride);
            }
        });
    }
}

/// Also turns NaN to black, so that one bad pixel cannot spread through the bloom.
#[inline(always)]
fn bounded<S: Simd>(light: F<S>) -> F<S> {
    light.simd_gt(0.0).select(light.min(BRIGHTEST), splat(light.simd, 0.0))
}
