//! Curves chained by the ships they share.

use std::collections::HashMap;

use super::{Curve, TICKS_PER_SECOND};

/// What chaining needs to know of every curve, worked out once.
#[derive(Clone, Debug, Default)]
pub(super) struct Chains {
    successors: Vec<Option<usize>>,
    lengths: Vec<f32>,
}

impl Chains {
    pub fn new(curves: &[Curve]) -> Self {
        let mut touching = HashMap::<usize, Vec<usize>>::new();
        for (index, curve) in curves.iter().enumerate() {
            for ship in [curve.start, curve.end].into_iter().flatten() {
                touching.entry(ship).or_default().push(index);
            }
        }
        // The lowest-numbered other curve wins, even one that only ends at the same ship.
        let successor = |(index, curve): (usize, &Curve)| touching[&curve.end?].iter().copied().find(|&c| c != index);
        Self {
            successors: curves.iter().enumerate().map(successor).collect(),
            lengths: curves.iter().map(Curve::length).collect(),
        }
    }

    pub fn successor(&self, curve: usize) -> Option<usize> {
        *self.successors.get(curve)?
    }

    pub fn path(&self, first: usize) -> Option<Path> {
        self.lengths.get(first)?;
        let mut walk = std::iter::successors(Some(first), |&curve| self.successors[curve]);
        let curves: Vec<usize> = walk.by_ref().take(self.lengths.len()).collect();
        let lengths: Vec<f32> = curves.iter().map(|&curve| self.lengths[curve]).collect();
        Some(Path { length: lengths.iter().sum(), loops: walk.next().is_some(), curves, lengths })
    }
}

/// A first curve and its successors. A loop is cut off after as many entries as the mission has curves.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    curves: Vec<usize>,
    lengths: Vec<f32>,
    length: f32,
    loops: bool,
}

impl Path {
    /// The curves' indices in flying order, with repeats. Never empty.
    pub fn curves(&self) -> &[usize] {
        &self.curves
    }

    /// The sum of the entries' lengths.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Whether the chain never ends, which hangs the original game.
    pub fn loops(&self) -> bool {
        self.loops
    }

    /// The ticks that a shot of `seconds` gives each entry. Remainders are lost, so they may add up to less.
    pub fn camera_ticks(&self, seconds: u32) -> Vec<u32> {
        let total = seconds.saturating_mul(TICKS_PER_SECOND) as f32;
        self.shares().map(|share| (share * total) as u32).collect()
    }

    /// The ticks that a ship given `seconds` spends on each entry: at most 65535.
    pub fn follower_ticks(&self, seconds: u32) -> Vec<u32> {
        self.shares().map(|share| u32::from((share * seconds as f32 * TICKS_PER_SECOND as f32) as u16)).collect()
    }

    /// On a path of no length, every entry gets the whole time.
    fn shares(&self) -> impl Iterator<Item = f32> {
        self.lengths.iter().map(|length| if self.length == 0.0 { 1.0 } else { length / self.length })
    }
}
