//! From linear light to bytes: the tone curve, sRGB, fades and dither.

use crate::bloom::{Glow, Level};
use crate::effects::Fade;
use crate::tile::{self, Colors};
use crate::view::Rect;
use shotlist_scene::lanes::*;
use shotlist_scene::wide;
use std::slice::ChunksMut;

/// Below this the tone curve changes nothing, so that an author's colours come out as written.
const SHOULDER: f32 = 0.65;
/// The dither's phase advances by this for each pixel, and by a similar step for each row, which spreads it evenly.
const DITHER_STEP: f64 = 0.754_877_666;

/// Converts one tile into rows of bytes that lie `stride` apart.
pub fn tone_map(colors: &Colors, tile: &Rect, glow: Option<&Level>, fade: Fade, rows: &mut [u8], stride: usize) {
    wide!(simd => match glow {
        Some(glow) => print(simd, colors, tile, Some(&glow.over(simd, tile)), fade, rows.chunks_mut(stride)),
        None => print(simd, colors, tile, None, fade, rows.chunks_mut(stride)),
    });
}

#[inline(always)]
fn print<S: Simd>(simd: S, colors: &Colors, tile: &Rect, glow: Option<&Glow<S>>, fade: Fade, rows: ChunksMut<u8>) {
    let [width, height] = tile.size();
    for (row, bytes) in rows.take(height).enumerate() {
        // The dither is the same in every frame, which costs a video encoder little.
        let phase = ((tile.top + row) as f64).mul_add(0.569_840_291, tile.left as f64 * DITHER_STEP).fract() as f32;
        for (run, bytes) in bytes[..3 * width].chunks_mut(3 * LANES).enumerate() {
            let mut light = colors.get(simd, row * tile::WIDTH / LANES + run);
            if let Some(glow) = glow {
                light = light + glow.at(simd, row, run);
            }
            let light = tone(light);
            let phase = tile::centres(simd, run).0.mul_add(DITHER_STEP as f32, phase);
            let dither = (phase - phase.floor()).mul_add(0.98, 0.01);
            let shown = V::new(srgb(light.x), srgb(light.y), srgb(light.z)) * (255.0 * fade.keep) + fade.add + dither;
            match bytes.first_chunk_mut() {
                Some(whole) => *whole = pack(shown),
                None => bytes.copy_from_slice(&pack(shown)[..bytes.len()]),
            }
        }
    }
}

#[inline(always)]
fn pack<S: Simd>(shown: V<S>) -> [u8; 3 * LANES] {
    // Within each block of four pixels, this drops every fourth byte.
    const ORDER: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15];
    let words = shown.x.min(255.0).whole() | shown.y.min(255.0).whole() << 8 | shown.z.min(255.0).whole() << 16;
    let order = u8x64::block_splat(ORDER.simd_into(shown.x.simd));
    let blocks = words.bitcast::<u8x64<S>>().swizzle_dyn_within_blocks(order).to_array();
    let mut bytes = [0; 3 * LANES];
    for block in 0..4 {
        bytes[12 * block..][..12].copy_from_slice(&blocks[16 * block..][..12]);
    }
    bytes
}

/// Rolls highlights off without shifting their hue, and bleaches them towards white as film does.
#[inline(always)]
fn tone<S: Simd>(light: V<S>) -> V<S> {
    const ROOM: f32 = 1.0 - SHOULDER;
    let peak = light.peak().max(SHOULDER);
    if !peak.simd_gt(SHOULDER).any_true() {
        return light;
    }
    let excess = peak - SHOULDER;
    let shown = (excess * (1.0 / ROOM)).decay().mul_add(-ROOM, 1.0);
    let lost = (peak - shown).max(0.0);
    (light * (shown / peak)).mix(V::grey(shown), lost / (lost + 3.5))
}

/// The sRGB curve as a cubic in the fourth root, good to an eighth of a level.
#[inline(always)]
fn srgb<S: Simd>(linear: F<S>) -> F<S> {
    let root = linear.sqrt().sqrt();
    let curve = root.mul_add(-0.133_028_15, 0.943_872_65).mul_add(root, 0.261_83).mul_add(root, -0.072_995_31);
    linear.simd_lt(0.003_130_8).select(linear * 12.92, curve)
}
