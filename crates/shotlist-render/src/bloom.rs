//! Bloom: light beyond white bleeds into its surroundings, through a pyramid of ever smaller images.

use crate::tile::{self, Colors, Grid, RUNS};
use crate::view::Rect;
use glam::{Vec3, Vec3A};
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

/// The pyramid's base has one texel for this many pixels each way.
const SHRINK: usize = 4;
const COLUMNS: usize = tile::WIDTH / SHRINK;
const ROWS: usize = tile::HEIGHT / SHRINK;
/// Light starts to bleed at this level.
const THRESHOLD: f32 = 0.85;
/// The share of the excess that bleeds, at the usual amount.
const STRENGTH: f32 = 0.5;

/// What bleeds from one tile; empty if nothing does.
#[derive(Default)]
pub struct Highlights(Vec<Vec3A>);

impl Highlights {
    pub fn find(&mut self, colors: &Colors, area: &Rect) {
        self.0.clear();
        let [width, height] = area.size();
        wide!(simd => for run in 0..RUNS.min(height * tile::WIDTH / LANES) {
            let color = colors.get(simd, run);
            let peak = color.peak();
            let bright = peak.simd_gt(THRESHOLD) & tile::centres(simd, run).0.simd_lt(width as f32);
            if !bright.any_true() {
                continue;
            }
            // It sets in gently, and levels off so that one glint cannot flood the frame.
            let excess = peak - THRESHOLD;
            let share = excess * excess / ((excess + 0.5) * peak * excess.mul_add(0.02, 1.0));
            let bleed = color * bright.select(share * (1.0 / (SHRINK * SHRINK) as f32), splat(simd, 0.0));
            self.0.resize(COLUMNS * ROWS, Vec3A::ZERO);
            let first = LANES * run / tile::WIDTH / SHRINK * COLUMNS + LANES * run % tile::WIDTH / SHRINK;
            let (r, g, b) = (bleed.x.to_array(), bleed.y.to_array(), bleed.z.to_array());
            for lane in 0..LANES {
                self.0[first + lane / SHRINK] += Vec3A::new(r[lane], g[lane], b[lane]);
            }
        });
    }
}

#[derive(Default)]
pub struct Level {
    size: [usize; 2],
    texels: Vec<Vec3A>,
}

impl Level {
    fn reset(&mut self, size: [usize; 2]) {
        self.size = size;
        self.texels.clear();
        self.texels.resize(size[0] * size[1], Vec3A::ZERO);
    }

    /// A weighted sum of rows from `first` on, with one more texel before it and two after. Edges repeat.
    fn mix_rows<const N: usize>(&self, first: isize, weights: [f32; N], line: &mut Vec<Vec3A>) {
        let [width, height] = self.size;
        let row =
            |i: usize| &self.texels[(first + i as isize).clamp(0, height as isize - 1) as usize * width..][..width];
        let rows: [_; N] = std::array::from_fn(row);
        line.clear();
        line.push(Vec3A::ZERO);
        line.extend((0..width).map(|x| (0..N).map(|i| rows[i][x] * weights[i]).sum::<Vec3A>()));
        line[0] = line[1];
        line.extend([line[width]; 2]);
    }

    /// The glow over a tile.
    #[inline(always)]
    pub fn over<S: Simd>(&self, simd: S, tile: &Rect) -> Glow<S> {
        let [width, height] = self.size;
        let mut rows = [[V::splat(simd, Vec3::ZERO); tile::WIDTH / LANES]; ROWS + 2];
        for (step, runs) in rows.iter_mut().enumerate() {
            let texels = &self.texels[((tile.top / SHRINK + step).clamp(1, height) - 1) * width..][..width];
            let mut line = [Vec3A::ZERO; COLUMNS + 2];
            for (step, texel) in line.iter_mut().enumerate() {
                *texel = texels[(tile.left / SHRINK + step).clamp(1, width) - 1];
            }
            for (run, pixels) in runs.iter_mut().enumerate() {
                *pixels = widen(simd, &line, run);
            }
        }
        Glow(rows)
    }

    fn halve(&mut self, finer: &Self, line: &mut Vec<Vec3A>) {
        self.reset(finer.size.map(|side| side.div_ceil(2)));
        for (y, row) in self.texels.chunks_mut(self.size[0]).enumerate() {
            finer.mix_rows(2 * y as isize - 1, [0.125, 0.375, 0.375, 0.125], line);
            for (texel, four) in row.iter_mut().zip(line.windows(4).step_by(2)) {
                *texel = (four[0] + four[3]) * 0.125 + (four[1] + four[2]) * 0.375;
            }
        }
    }

    /// Scales this, and adds a coarser level to it.
    fn absorb(&mut self, weight: f32, coarser: &Self, line: &mut Vec<Vec3A>) {
        const TAPS: [[f32; 3]; 2] = [[0.3125, 0.625, 0.0625], [0.0625, 0.625, 0.3125]];
        for (y, row) in self.texels.chunks_mut(self.size[0]).enumerate() {
            coarser.mix_rows((y / 2) as isize - 1, TAPS[y % 2], line);
            for (pair, three) in row.chunks_mut(2).zip(line.windows(3)) {
                for (texel, [a, b, c]) in pair.iter_mut().zip(TAPS) {
                    *texel = *texel * weight + three[0] * a + three[1] * b + three[2] * c;
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Bloom {
    levels: Vec<Level>,
}

impl Bloom {
    /// The glow over the whole picture; `None` if there is none.
    pub fn spread(&mut self, highlights: &[Highlights], grid: Grid, amount: f32) -> Option<&Level> {
        if amount <= 0.0 || highlights.iter().all(|tile| tile.0.is_empty()) {
            return None;
        }
        // Levels are weighted by their size against the picture, so the glow looks the same at any resolution.
        let octaves = (grid.size[0].min(grid.size[1]) as f32 / (SHRINK * 4) as f32).log2().max(1.0);
        let weight = |level: usize| {
            let from_widest = octaves - level as f32;
            let own =
                (from_widest + 1.0).clamp(0.0, 1.0) * (5.6 - from_widest).clamp(0.0, 1.0) * 1.15f32.powf(from_widest);
            // The base is not blurred, and would show its blocks.
            if level == 0 { 0.0 } else { own }
        };
        let count = octaves as usize + 2;
        let scale = amount.min(100.0) * STRENGTH / (0..count).map(weight).sum::<f32>();
        self.levels.resize_with(count, Level::default);
        let base = &mut self.levels[0];
        base.reset([grid.columns * COLUMNS, grid.rows * ROWS]);
        for (index, tile) in highlights.iter().enumerate() {
            let corner = index / grid.columns * ROWS * base.size[0] + index % grid.columns * COLUMNS;
            for (row, texels) in tile.0.chunks(COLUMNS).enumerate() {
                base.texels[corner + row * base.size[0]..][..COLUMNS].copy_from_slice(texels);
            }
        }
        let mut line = Vec::new();
        for level in 1..count {
            let (finer, coarser) = self.levels.split_at_mut(level);
            coarser[0].halve(&finer[level - 1], &mut line);
        }
        self.levels[count - 1].texels.iter_mut().for_each(|texel| *texel *= scale * weight(count - 1));
        for level in (1..count).rev() {
            let (finer, coarser) = self.levels.split_at_mut(level);
            finer[level - 1].absorb(scale * weight(level - 1), &coarser[0], &mut line);
        }
        self.levels.first()
    }
}

/// A tile's rows of texels, with the one above and the one below, each widened to pixels.
pub struct Glow<S: Simd>([[V<S>; tile::WIDTH / LANES]; ROWS + 2]);

impl<S: Simd> Glow<S> {
    #[inline(always)]
    pub fn at(&self, simd: S, row: usize, run: usize) -> V<S> {
        let (above, within) = ((row + SHRINK / 2) / SHRINK, (row + SHRINK / 2) % SHRINK);
        self.0[above][run].mix(self.0[above + 1][run], splat(simd, (within as f32 + 0.5) / SHRINK as f32))
    }
}

/// The `run`th run of pixels along a line of texels that starts one before the tile.
#[inline(always)]
fn widen<S: Simd>(simd: S, line: &[Vec3A], run: usize) -> V<S> {
    let texels = &line[LANES / SHRINK * run..][..LANES / SHRINK + 2];
    let place = (ramp(simd).split().0 + 0.5).mul_add(1.0 / SHRINK as f32, 0.5);
    // Each half of the run is within reach of only four texels.
    let mut halves = [[f32x8::splat(simd, 0.0); 3]; 2];
    for (half, sums) in halves.iter_mut().enumerate() {
        for tap in 0..4 {
            let weight = (1.0 - (place - tap as f32).abs()).max(0.0);
            for (channel, sum) in sums.iter_mut().enumerate() {
                *sum = weight.mul_add(texels[2 * half + tap][channel], *sum);
            }
        }
    }
    let [left, right] = halves;
    V::new(left[0].combine(right[0]), left[1].combine(right[1]), left[2].combine(right[2]))
}
