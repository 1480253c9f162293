//! Keys in time, as glTF lays them out.

use crate::skeleton::unit;
use crate::turn::mix;
use glam::{DQuat, DVec3, DVec4};
use shotlist_math::rotation::slerp;
use std::sync::Arc;

/// How keys are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are glTF's")]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

/// Values of one width, at times that never fall.
#[derive(Debug)]
pub struct Keys {
    interpolation: Interpolation,
    /// Channels that were baked together share their times.
    times: Arc<[f32]>,
    /// `width` numbers to a value. A cubic key has three values: its tangent in, itself and its tangent out.
    values: Vec<f32>,
    width: usize,
}

impl Keys {
    /// With `width` numbers to a value, or as many as there are.
    pub fn new(
        interpolation: Interpolation,
        times: Arc<[f32]>,
        values: Vec<f32>,
        width: Option<usize>,
    ) -> Result<Self, String> {
        let width = Self::check(interpolation, &times, values.len(), width)?;
        Ok(Self { interpolation, times, values, width })
    }

    /// Checks that so many numbers suit some times, and gives the width of a value.
    pub fn check(
        interpolation: Interpolation,
        times: &[f32],
        numbers: usize,
        width: Option<usize>,
    ) -> Result<usize, String> {
        if times.is_empty() || !times.is_sorted() {
            return Err("its key times are missing or out of order".into());
        }
        let slots = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = width.unwrap_or(numbers / slots);
        if numbers != slots * width {
            return Err(format!("its {} keys need {} numbers, found {numbers}", times.len(), slots * width));
        }
        Ok(width)
    }

    /// How many numbers a value has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The keys' times, which never fall.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// How its keys are joined, and their numbers, as [`new`](Self::new) was given them.
    pub fn values(&self) -> (Interpolation, &[f32]) {
        (self.interpolation, &self.values)
    }

    /// The keys on either side of a time, and the share of the way between them. The ends are held.
    #[inline]
    pub(crate) fn locate(&self, time: f64) -> (usize, usize, f64) {
        let next = self.times.partition_point(|&key| f64::from(key) <= time);
        if next == 0 || next == self.times.len() {
            return (next.saturating_sub(1), next.saturating_sub(1), 0.0);
        }
        let [from, to] = [self.times[next - 1], self.times[next]].map(f64::from);
        (next - 1, next, (time - from) / (to - from))
    }

    #[inline]
    fn value<const N: usize>(&self, slot: usize, first: usize) -> [f64; N] {
        std::array::from_fn(|index| self.values[slot * self.width + first + index].into())
    }

    /// Components `first..first + N` at a time. Panics if a value has fewer.
    pub fn eval<const N: usize>(&self, time: f64, first: usize) -> [f64; N] {
        let (from, to, t) = self.locate(time);
        match self.interpolation {
            Interpolation::Step => self.value(from, first),
            Interpolation::Linear => {
                let [a, b] = [from, to].map(|key| self.value::<N>(key, first));
                std::array::from_fn(|index| a[index] + (b[index] - a[index]) * t)
            }
            Interpolation::CubicSpline => {
                let span = f64::from(self.times[to]) - f64::from(self.times[from]);
                let [a, leaving, arriving, b] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|slot| self.value::<N>(slot, first));
                std::array::from_fn(|index| {
                    let bend = t * (1.0 - t) * span * ((1.0 - t) * leaving[index] - t * arriving[index]);
                    a[index] + (b[index] - a[index]) * t * t * (3.0 - 2.0 * t) + bend
                })
            }
        }
    }

    /// Whether every key has the same value.
    pub(crate) fn is_constant(&self) -> bool {
        self.interpolation != Interpolation::CubicSpline
            && self.width > 0
            && self.values.chunks(self.width).all(|value| *value == self.values[..self.width])
    }

    /// Keys that are joined by straight lines give the address of their times. Those with the same address share what
    /// [`locate`](Self::locate) finds.
    #[inline]
    pub(crate) fn linear_times(&self) -> Option<usize> {
        (self.interpolation == Interpolation::Linear).then_some(self.times.as_ptr().addr())
    }

    #[inline]
    pub(crate) fn vector_between(&self, (from, to, share): (usize, usize, f64)) -> DVec3 {
        DVec3::from(self.value(from, 0)).lerp(DVec3::from(self.value(to, 0)), share)
    }

    /// It is `None` if a key is no rotation.
    #[inline]
    pub(crate) fn rotation_between(&self, (from, to, share): (usize, usize, f64)) -> Option<DQuat> {
        let [from, to] = [DQuat::from_array(self.value(from, 0)), DQuat::from_array(self.value(to, 0))];
        ((from.length_squared() - 1.0).abs() + (to.length_squared() - 1.0).abs() < 1e-3).then(|| mix(from, to, share))
    }

    /// A value of four components as a unit quaternion.
    pub fn rotation(&self, time: f64) -> [f64; 4] {
        if self.interpolation != Interpolation::Linear {
            return unit(DVec4::from(self.eval(time, 0))).to_array();
        }
        let (from, to, t) = self.locate(time);
        let [from, to] = [from, to].map(|key| unit(DVec4::from(self.value(key, 0))).to_array());
        slerp(from, to, t)
    }
}
