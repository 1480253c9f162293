//! Lattice noise in octaves, each fading out before it is small enough to shimmer.

use crate::lanes::*;
use glam::{Mat3, Quat, Vec3};

pub(super) const OCTAVES: usize = 12;
/// Each octave is this much finer than the last.
pub(super) const STEP: f32 = 2.4;
/// Takes a signed hash to a range in which interpolated noise has a standard deviation of about 1.
const SPREAD: f32 = 2.7 / i32::MAX as f32;

/// A turn and a shift for each octave, so that no two lattices line up.
#[derive(Clone, Debug)]
pub(super) struct Octaves {
    pub turns: [Mat3; OCTAVES],
    pub shifts: [Vec3; OCTAVES],
    pub seed: i32,
}

impl Octaves {
    /// `place` keeps apart the patterns of one finish that share a seed.
    pub fn new(seed: u64, place: usize) -> Self {
        use shotlist_math::noise::{hash, signed};
        let seed = hash(seed, place as u64);
        let random = |octave: usize, part: usize| signed(hash(seed, (8 * octave + part) as u64)) as f32;
        let turn = |octave| Quat::from_array([0, 1, 2, 3].map(|part| random(octave, part))).normalize();
        Self {
            turns: std::array::from_fn(|octave| Mat3::from_quat(turn(octave))),
            shifts: std::array::from_fn(|octave| 40.0 * Vec3::from([4, 5, 6].map(|part| random(octave, part)))),
            seed: seed as i32,
        }
    }

    /// A point in one octave's lattice.
    #[inline(always)]
    pub fn place<S: Simd>(&self, octave: usize, point: V<S>, frequency: f32) -> V<S> {
        (point * frequency).turn(&self.turns[octave]) + self.shifts[octave]
    }

    /// Smooth noise at one frequency.
    #[inline(always)]
    pub fn at<S: Simd>(&self, octave: usize, point: V<S>, frequency: f32) -> F<S> {
        sloped(self.place(octave, point, frequency)).0
    }

    /// Three unrelated noises, for pushing a point about.
    #[inline(always)]
    pub fn swirl<S: Simd>(&self, octave: usize, point: V<S>, frequency: f32) -> V<S> {
        let (corners, t) = cell(self.place(octave, point, frequency));
        let ease = V::new(t.x.smooth(), t.y.smooth(), t.z.smooth());
        let mut parts = [t.x; 3];
        for (part, shift) in parts.iter_mut().zip([0, 7, 14]) {
            let mut values = [t.x; 8];
            for (value, corner) in values.iter_mut().zip(corners) {
                *value = (corner << shift).to_float();
            }
            *part = blend(values, ease).0;
        }
        V::new(parts[0], parts[1], parts[2])
    }
}

/// How much of an octave shows when a pixel spans `blur` of its cells.
#[inline(always)]
pub(super) fn resolved<S: Simd>(blur: F<S>) -> F<S> {
    blur.mul_add(-2.5, 1.75).unit()
}

/// Stirs an integer well enough that its high bits look random.
#[inline(always)]
pub(super) fn stir<S: Simd>(x: i32x16<S>) -> i32x16<S> {
    let x = x * 0x2c1b_3c6d;
    (x ^ (x >> 15)) * 0x297a_2d39
}

/// A hash as a number in 0..1.
#[inline(always)]
pub(super) fn chance<S: Simd>(hash: i32x16<S>) -> F<S> {
    hash.to_float::<F<S>>().mul_add(0.5 / i32::MAX as f32, 0.5)
}

/// The hashes of a point's eight lattice corners, and its place between them.
#[inline(always)]
fn cell<S: Simd>(point: V<S>) -> ([i32x16<S>; 8], V<S>) {
    const PRIMES: [i32; 3] = [0x1dde_90c9, 0x43c4_2e4d, 0x668b_6e2f];
    let floor = V::new(point.x.floor(), point.y.floor(), point.z.floor());
    let [x, y, z] = [floor.x.whole() * PRIMES[0], floor.y.whole() * PRIMES[1], floor.z.whole() * PRIMES[2]];
    let [far_x, far_y, far_z] = [x + PRIMES[0], y + PRIMES[1], z + PRIMES[2]];
    let [a, b, c, d] = [y ^ z, far_y ^ z, y ^ far_z, far_y ^ far_z];
    let mut corners = [x ^ a, far_x ^ a, x ^ b, far_x ^ b, x ^ c, far_x ^ c, x ^ d, far_x ^ d];
    for corner in &mut corners {
        *corner = *corner * *corner;
    }
    (corners, point - floor)
}

/// Interpolates corner values, and gives the result's derivative with respect to `ease`.
#[inline(always)]
fn blend<S: Simd>([a, b, c, d, e, f, g, h]: [F<S>; 8], ease: V<S>) -> (F<S>, V<S>) {
    let [ab, cd, ef, gh] = [a.mix(b, ease.x), c.mix(d, ease.x), e.mix(f, ease.x), g.mix(h, ease.x)];
    let [near, far] = [ab.mix(cd, ease.y), ef.mix(gh, ease.y)];
    let across = (b - a).mix(d - c, ease.y).mix((f - e).mix(h - g, ease.y), ease.z);
    (near.mix(far, ease.z) * SPREAD, V::new(across, (cd - ab).mix(gh - ef, ease.z), far - near) * SPREAD)
}

/// Noise and its gradient. Where the gradient goes unused, inlining removes its cost.
#[inline(always)]
pub(super) fn sloped<S: Simd>(point: V<S>) -> (F<S>, V<S>) {
    let (corners, t) = cell(point);
    let mut values = [t.x; 8];
    for (value, corner) in values.iter_mut().zip(corners) {
        *value = corner.to_float();
    }
    let (value, slope) = blend(values, t * t * (t * -2.0 + 3.0));
    (value, slope * (t - t * t) * 6.0)
}

/// Noise along a line, in octaves that each have `gain` times the last one's strength. Its deviation is about 1.
#[inline(always)]
pub(super) fn stripes<S: Simd>(seed: i32, along: F<S>, blur: F<S>, gain: f32) -> F<S> {
    let mut sum = splat(along.simd, 0.0);
    let (mut frequency, mut strength) = (1.0, 4.0 * (1.0 - gain * gain).sqrt());
    for octave in 0..OCTAVES as i32 {
        let shown = resolved(blur * frequency);
        if strength < 0.03 || !shown.simd_gt(0.0).any_true() {
            break;
        }
        let at = along.mul_add(frequency, 0.37 * octave as f32);
        let key = at.floor().whole() + seed.wrapping_add(octave << 24);
        let value = chance(stir(key)).mix(chance(stir(key + 1)), (at - at.floor()).smooth()) - 0.5;
        sum = (value * shown).mul_add(strength, sum);
        (frequency, strength) = (frequency * STEP, strength * gain);
    }
    sum
}
