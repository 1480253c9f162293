//! Filters: the only things that depend on the past.
//!
//! Preparing steps each filter along a fixed grid and keeps every state. Sampling takes one more step, from the grid
//! point before, so the result is the same in any order and at any frame rate.

use super::Sampler;
use crate::compile::{Compiler, Fields, Quantity};
use crate::role::Who;
use glam::DVec3;
use shotlist_math::Time;

/// A filter's column in the grid.
#[derive(Clone, Copy)]
pub(crate) struct Filter(usize);

/// A filter's input and state at one instant.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cell {
    pub goal: DVec3,
    pub state: DVec3,
}

impl Cell {
    /// The state of a [lag](Sampler::lag) so many seconds on.
    #[inline]
    fn chase(self, goal: DVec3, lag: f64, seconds: f64) -> DVec3 {
        let x = seconds / lag;
        let closed = -libm::expm1(-x);
        self.state * (1.0 - closed) - (goal - self.goal) * if x > 0.0 { closed / x } else { 1.0 }
    }
}

impl Compiler<'_> {
    pub(crate) fn filter(&mut self) -> Filter {
        self.filters += 1;
        Filter(self.filters - 1)
    }

    /// A filter and its duration, if the key gives more than zero.
    pub(crate) fn filter_for(&mut self, fields: Fields, key: &'static str) -> Option<(Filter, f64)> {
        let seconds = self.scalar_or(fields, key, Quantity::SECONDS, 0.0);
        (seconds > 0.0).then(|| (self.filter(), seconds.max(1e-9)))
    }
}

impl Sampler<'_> {
    /// A filter's state now: `first` at the start of its span, and otherwise `advance` from an earlier cell by some
    /// seconds. No time passes across a cut, where the goal may jump, or while its owner is held.
    pub fn step(
        &mut self,
        filter: Filter,
        who: Who,
        goal: DVec3,
        first: DVec3,
        advance: impl FnOnce(Cell, f64) -> DVec3,
    ) -> DVec3 {
        let before = if self.opening {
            let carried = self.memory.shots.last().filter(|_| filter.0 < self.plan.filters);
            carried.and_then(|shot| shot.last_row().get(filter.0)).map(|&cell| (cell, 0.0))
        } else {
            self.memory.shots.get(self.shot.index).and_then(|shot| shot.before(self.time, filter.0))
        };
        let held = self.hold(who).is_some();
        let state = before.map_or(first, |(cell, seconds)| advance(cell, if held { 0.0 } else { seconds }));
        self.work.cells[filter.0] = Cell { goal, state };
        state
    }

    /// The offset from `goal` of a point that chases it as `p′ = (goal − p)/lag`. It is exact while the goal moves in a
    /// straight line between grid points, and being an offset, it is as exact far from the origin as near it.
    pub fn lag(&mut self, filter: Filter, who: Who, goal: DVec3, lag: f64) -> DVec3 {
        self.step(filter, who, goal, DVec3::ZERO, |before, seconds| before.chase(goal, lag, seconds))
    }

    /// The velocity of a point, seen through a lag. A jump, at a cut or a step key, is not motion and does not count.
    pub fn velocity(&mut self, filter: Filter, who: Who, point: DVec3, lag: f64) -> DVec3 {
        let trail = self.step(filter, who, point, DVec3::ZERO, |before, seconds| {
            if seconds > Time::TICK.seconds() { before.chase(point, lag, seconds) } else { before.state }
        });
        -trail / lag
    }

    /// The integral of `rate` over its span so far.
    pub fn integral(&mut self, filter: Filter, rate: f64) -> f64 {
        let rate = DVec3::splat(rate);
        self.step(filter, Who::CAMERA, rate, DVec3::ZERO, |before, seconds| {
            before.state + 0.5 * (before.goal + rate) * seconds
        })
        .x
    }
}
