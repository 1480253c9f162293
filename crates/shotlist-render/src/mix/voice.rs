//! One playing of a file, resampled to the mix's rate as it is read.

use super::RATE;
use shotlist_scene::{AssetError, Assets, SoundFile};
use std::f64::consts::PI;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Samples of the lower rate that the filter reaches to each side.
const REACH: f64 = 32.0;
/// The share of the lower rate's band that is kept, to the half-amplitude point.
const BAND: f64 = 0.92;
/// Every usual rate needs fewer phases than this, and is exact. Others take the nearest.
const MOST_PHASES: u64 = 4096;

/// A windowed sinc, tabled for each place that an output sample can fall between two input samples.
pub(super) struct Filter {
    rate: u64,
    phases: u64,
    /// Input samples that come before the one at or before the output sample.
    behind: usize,
    taps: usize,
    weights: Vec<f32>,
}

impl Filter {
    pub fn new(rate: u32) -> Self {
        if rate == RATE {
            return Self { rate: rate.into(), phases: 1, behind: 0, taps: 1, weights: vec![1.0] };
        }
        let stretch = (f64::from(rate) / f64::from(RATE)).max(1.0);
        let reach = ((REACH * stretch).ceil() as usize).next_multiple_of(2);
        let exact = |phases: &u64| (u64::from(rate) * phases).is_multiple_of(RATE.into());
        let phases = (1..MOST_PHASES).find(exact).unwrap_or(MOST_PHASES);
        let weight = |distance: f64| {
            let (x, turn) = (PI * BAND * distance / stretch, PI * distance / reach as f64);
            let blackman = 0.42 + 0.5 * libm::cos(turn) + 0.08 * libm::cos(2.0 * turn);
            blackman * if x == 0.0 { 1.0 } else { libm::sin(x) / x }
        };
        let mut weights = Vec::new();
        for phase in 0..=phases {
            let centre = (reach - 1) as f64 + phase as f64 / phases as f64;
            let row: Vec<f64> = (0..2 * reach).map(|tap| weight(tap as f64 - centre)).collect();
            let total: f64 = row.iter().sum();
            weights.extend(row.iter().map(|weight| (weight / total) as f32));
        }
        Self { rate: rate.into(), phases, behind: reach - 1, taps: 2 * reach, weights }
    }

    /// For an output sample, the first input sample that it uses and its weights.
    fn locate(&self, sample: u64) -> (i64, &[f32]) {
        let (position, rate) = (sample * self.rate, u64::from(RATE));
        let phase = (position % rate * self.phases + rate / 2) / rate;
        ((position / rate) as i64 - self.behind as i64, &self.weights[phase as usize * self.taps..][..self.taps])
    }
}

pub(super) struct Voice {
    path: PathBuf,
    /// `None` once it has run out.
    file: Option<SoundFile>,
    looped: bool,
    filter: Rc<Filter>,
    /// Input samples skipped at the start.
    offset: i64,
    /// Input samples from number `first` on, counted through the loops.
    window: Vec<[f32; 2]>,
    first: i64,
    /// The number of the input sample at which this pass through the file began.
    pass_start: i64,
}

impl Voice {
    pub fn new(path: &Path, file: SoundFile, filter: Rc<Filter>, offset: f64, looped: bool) -> Self {
        let offset = (offset.clamp(0.0, 1e9) * f64::from(file.rate())).round() as i64;
        let (window, first) = (vec![[0.0; 2]; filter.behind], -(filter.behind as i64));
        Self { path: path.to_owned(), file: Some(file), looped, filter, offset, window, first, pass_start: 0 }
    }

    /// Fills `block` from output sample `start`, counted from the sound's own start. Calls must move forward.
    pub fn play(&mut self, assets: &Assets, start: u64, block: &mut [[f32; 2]]) -> Result<(), AssetError> {
        let [from, to] = [start, start + block.len() as u64].map(|sample| self.offset + self.filter.locate(sample).0);
        self.cover(assets, from, to + self.filter.taps as i64)?;
        for (sample, output) in (start..).zip(block) {
            let (first, weights) = self.filter.locate(sample);
            *output = convolve(&self.window[(self.offset + first - self.first) as usize..], weights);
        }
        Ok(())
    }

    /// The same at a changing rate. `position` gives the output sample that each of the block's stands for.
    pub fn play_at(
        &mut self,
        assets: &Assets,
        position: impl Fn(usize) -> f64,
        block: &mut [[f32; 2]],
    ) -> Result<(), AssetError> {
        let first = position(0).floor();
        let mut steady = vec![[0.0; 2]; (position(block.len()) - first) as usize + 2];
        self.play(assets, first as u64, &mut steady)?;
        for (index, output) in block.iter_mut().enumerate() {
            let [here, next] = [index, index + 1].map(|index| position(index) - first);
            let (from, to) = (steady[here as usize], steady[here as usize + 1]);
            // A sound that has all but stopped would leave the speaker pushed out, so it fades.
            let gain = (20.0 * (next - here)).min(1.0) as f32;
            *output = [0, 1].map(|side| gain * (from[side] + (to[side] - from[side]) * here.fract() as f32));
        }
        Ok(())
    }

    /// Slides the window until it holds input samples `from..to`, with silence past the file's end.
    fn cover(&mut self, assets: &Assets, from: i64, to: i64) -> Result<(), AssetError> {
        loop {
            let stale = ((from - self.first).max(0) as usize).min(self.window.len());
            self.window.drain(..stale);
            self.first += stale as i64;
            let end = self.first + self.window.len() as i64;
            if end >= to {
                return Ok(());
            }
            let Some(file) = &mut self.file else {
                self.first = from;
                self.window.resize((to - from) as usize, [0.0; 2]);
                return Ok(());
            };
            if !file.read(&mut self.window)? {
                let length = end - self.pass_start;
                self.file = (self.looped && length > 0).then(|| assets.sound(&self.path)).transpose()?;
                // Whole passes that come before `from` need not be decoded.
                let skipped = (from - end).max(0) / length.max(1) * length;
                (self.first, self.pass_start) = (self.first + skipped, end + skipped);
            }
        }
    }
}

fn convolve(input: &[[f32; 2]], weights: &[f32]) -> [f32; 2] {
    if let [_] = weights {
        return input[0];
    }
    // Four sums to a side, so that the loop vectorises.
    let mut sums = [0.0; 8];
    for (input, weights) in input.as_flattened().as_chunks::<8>().0.iter().zip(weights.as_chunks::<4>().0) {
        for lane in 0..8 {
            sums[lane] += input[lane] * weights[lane / 2];
        }
    }
    [0, 1].map(|side| sums[side] + sums[side + 2] + sums[side + 4] + sums[side + 6])
}
