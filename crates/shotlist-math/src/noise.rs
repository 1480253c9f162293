//! Repeatable randomness: hashes and smooth noise. These values are part of the film format and never change.

fn scramble(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A new seed from a seed and a number.
#[inline]
pub fn hash(seed: u64, value: u64) -> u64 {
    scramble(seed.wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_add(scramble(value)))
}

/// A seed from a name.
pub fn hash_text(text: &str) -> u64 {
    text.bytes().fold(0, |seed, byte| hash(seed, byte.into()))
}

/// A hash as a number spread evenly over −1..1.
#[inline]
pub fn signed(hash: u64) -> f64 {
    (hash >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

/// Smooth noise within −1..1 that swings about once for each unit of `phase`.
pub fn smooth(seed: u64, phase: f64) -> f64 {
    // Each seed has its own lattice offset, so that channels do not pause together.
    let x = 2.0 * phase + signed(scramble(seed));
    let (cell, t) = (x.floor() as i64, x - x.floor());
    let [a, b, c, d] = [-1, 0, 1, 2].map(|step| signed(hash(seed, cell.wrapping_add(step) as u64)));
    let cubic = b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
    // A Catmull-Rom cubic overshoots its points by a quarter at most.
    cubic * 0.8
}
