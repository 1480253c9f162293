//! Sampling a texture at sixteen places at once, for the preview. It agrees with [`Texture::sample`] to a fifth of a byte.

use super::{Level, Texture, WrappingMode};
use crate::lanes::*;

/// Over this many bytes the sRGB curve is as good as straight, so such texels can be mixed before they are decoded.
const SMOOTH: f32 = 4.0;

impl Texture {
    /// Linear red, green and blue, and straight alpha if that is wanted.
    #[doc(hidden)]
    #[inline(always)]
    pub fn sample_lanes<S: Simd>(&self, simd: S, [u, v]: [F<S>; 2], footprint: F<S>, wants_alpha: bool) -> [F<S>; 4] {
        let uv = [fold(u, self.sampler.wrap[0]), fold(v, self.sampler.wrap[1])];
        let shrink = footprint * self.size[0].max(self.size[1]) as f32;
        let is_shrunk = shrink.simd_gt(1.0);
        // As in `sample`, a float's bits are a piecewise linear logarithm.
        let bits: i32x16<S> = is_shrunk.select(shrink, splat(simd, 1.0)).bitcast();
        let level = (bits - (127 << 23)).to_float::<F<S>>() * (1.0 / 8_388_608.0);
        let level = level.min((self.levels.len() - 1) as f32);
        let sharp =
            if self.sampler.blocky { is_shrunk.select(splat(simd, 0.0), splat(simd, 1.0)) } else { splat(simd, 0.0) };
        let mut sum = [splat(simd, 0.0); 4];
        for index in 0..self.levels.len() {
            let weight = (1.0 - (level - index as f32).abs()).max(0.0);
            if weight.simd_gt(0.0).any_true() {
                let texel = self.bilinear_lanes(self.level(index), uv, sharp, wants_alpha);
                for (sum, value) in sum.iter_mut().zip(texel) {
                    *sum = value.mul_add(weight, *sum);
                }
            }
            if !level.simd_gt(index as f32).any_true() {
                break;
            }
        }
        sum
    }

    /// In the lanes where `sharp` is 1, the nearest texel has all the weight.
    #[inline(always)]
    fn bilinear_lanes<S: Simd>(&self, level: &Level, [u, v]: [F<S>; 2], sharp: F<S>, wants_alpha: bool) -> [F<S>; 4] {
        let (left, right, mut across) = neighbours(u, level.size[0], self.sampler.wrap[0]);
        let (top, bottom, mut down) = neighbours(v, level.size[1], self.sampler.wrap[1]);
        if self.sampler.blocky {
            (across, down) = (across.mix((across + 0.5).floor(), sharp), down.mix((down + 0.5).floor(), sharp));
        }
        let (top, bottom, texels) = (top * level.size[0] as i32, bottom * level.size[0] as i32, level.texels());
        let words = if (right - left).simd_eq(1).all_true() {
            let (upper, lower) = (gather_pairs(texels, top + left), gather_pairs(texels, bottom + left));
            [upper.0, upper.1, lower.0, lower.1]
        } else {
            [
                gather(texels, top + left),
                gather(texels, top + right),
                gather(texels, bottom + left),
                gather(texels, bottom + right),
            ]
        };
        let mut texel = [splat(u.simd, 1.0); 4];
        for (channel, value) in texel.iter_mut().enumerate().take(3 + usize::from(wants_alpha)) {
            let [a, b, c, d] =
                [byte(words[0], channel), byte(words[1], channel), byte(words[2], channel), byte(words[3], channel)];
            let mixed = a.mix(b, across).mix(c.mix(d, across), down);
            *value = if !self.encoding.is_srgb || channel == 3 {
                mixed * (1.0 / 255.0)
            } else if (a.max(b).max(c.max(d)) - a.min(b).min(c.min(d))).simd_le(SMOOTH).all_true() {
                from_srgb(mixed)
            } else {
                from_srgb(a).mix(from_srgb(b), across).mix(from_srgb(c).mix(from_srgb(d), across), down)
            };
        }
        texel
    }
}

#[inline(always)]
fn gather<S: Simd>(texels: &[[u8; 4]], places: i32x16<S>) -> i32x16<S> {
    let mut words = places.to_array();
    for word in &mut words {
        *word = i32::from_le_bytes(texels[*word as u32 as usize]);
    }
    i32x16::load_array(places.simd, words)
}

/// The texels at some places, and those that follow them, in half as many loads.
#[inline(always)]
fn gather_pairs<S: Simd>(texels: &[[u8; 4]], places: i32x16<S>) -> (i32x16<S>, i32x16<S>) {
    let mut halves = [[0; 4 * LANES]; 2];
    for (pair, place) in halves.as_flattened_mut().chunks_exact_mut(8).zip(places.to_array()) {
        pair.copy_from_slice(texels[place as u32 as usize..place as u32 as usize + 2].as_flattened());
    }
    let first: i32x16<S> = u8x64::load_array(places.simd, halves[0]).bitcast();
    first.deinterleave(u8x64::load_array(places.simd, halves[1]).bitcast::<i32x16<S>>())
}

#[inline(always)]
fn byte<S: Simd>(words: i32x16<S>, channel: usize) -> F<S> {
    ((words >> (8 * channel as u32)) & 0xFF).to_float()
}

/// Brings a coordinate into 0..1. NaN becomes 0.
#[inline(always)]
fn fold<S: Simd>(at: F<S>, mode: WrappingMode) -> F<S> {
    let at = at.abs().simd_lt(1e9).select(at, splat(at.simd, 0.0));
    match mode {
        WrappingMode::ClampToEdge => at.unit(),
        WrappingMode::Repeat => at - at.floor(),
        WrappingMode::MirroredRepeat => 1.0 - (at - (at * 0.5).floor() * 2.0 - 1.0).abs(),
    }
}

/// The texels on either side of a coordinate in 0..1, and the share of the second.
#[inline(always)]
fn neighbours<S: Simd>(at: F<S>, size: u32, mode: WrappingMode) -> (i32x16<S>, i32x16<S>, F<S>) {
    let (place, last) = (at.mul_add(size as f32, -0.5), (size - 1) as f32);
    let before = place.floor();
    let [below, above] = if mode == WrappingMode::Repeat { [last, 0.0] } else { [0.0, last] };
    let first = before.simd_lt(0.0).select(splat(at.simd, below), before);
    let second = before.simd_ge(last).select(splat(at.simd, above), before + 1.0);
    (first.whole(), second.whole(), place - before)
}

/// The sRGB curve, from a byte. The fit is good to a fifth of a byte.
#[inline(always)]
fn from_srgb<S: Simd>(byte: F<S>) -> F<S> {
    let x = byte * (1.0 / 255.0);
    let curve = x.mul_add(-0.105_031, 0.506_146).mul_add(x, 0.571_208).mul_add(x, 0.026_546).mul_add(x, 0.001_120);
    x.simd_lt(0.040_45).select(x * (1.0 / 12.92), curve)
}
