//! Filters: the only things that depend on the past.
//!
//! Preparing steps each filter along a fixed grid and keeps every state. Sampling takes one more step, from the grid
//! point before, so the result is the same in any order and at any frame rate.

use super::Sampler;
use crate::data::{FilterState, RoleId};
use glam::DVec3;
use shotlist_math::Time;

/// A filter's number among those of the film and of one shot.
#[derive(Clone, Copy)]
pub(crate) struct Filter(pub usize);

impl Filter {
    /// Its state now. That is `first` at the start of its span, and otherwise what `advance` makes of an earlier state
    /// and the seconds since. No time passes across a cut, where the goal may jump, or while its owner is held.
    pub fn step(
        self,
        cx: &mut (impl Sampler + ?Sized),
        owner: RoleId,
        goal: DVec3,
        first: DVec3,
        advance: impl FnOnce(FilterState, f64) -> DVec3,
    ) -> DVec3 {
        let state = cx.filter_before(self, owner).map_or(first, |(before, seconds)| advance(before, seconds));
        cx.keep_filter_state(self, FilterState { goal, state });
        state
    }

    /// The offset from `goal` of a point that chases it as `p′ = (goal − p)/lag`. It is exact while the goal moves in a
    /// straight line between grid points, and being an offset, it is as exact far from the origin as near it.
    pub fn lag(self, cx: &mut dyn Sampler, owner: RoleId, goal: DVec3, lag: f64) -> DVec3 {
        self.step(cx, owner, goal, DVec3::ZERO, |before, seconds| chase(before, goal, lag, seconds))
    }

    /// The velocity of a point, seen through a lag. A jump, at a cut or a step key, is not motion and does not count.
    pub fn velocity(self, cx: &mut dyn Sampler, owner: RoleId, point: DVec3, lag: f64) -> DVec3 {
        let trail = self.step(cx, owner, point, DVec3::ZERO, |before, seconds| {
            if seconds > Time::TICK.seconds() { chase(before, point, lag, seconds) } else { before.state }
        });
        -trail / lag
    }

    /// The integral of `rate` over its span so far.
    pub fn integral(self, cx: &mut impl Sampler, rate: f64) -> f64 {
        let rate = DVec3::splat(rate);
        let trapezium = |before: FilterState, seconds| before.state + 0.5 * (before.goal + rate) * seconds;
        self.step(cx, RoleId::CAMERA, rate, DVec3::ZERO, trapezium).x
    }
}

/// A lag's offset some seconds after `before`, if the goal has moved steadily to `goal` meanwhile.
#[inline]
fn chase(before: FilterState, goal: DVec3, lag: f64, seconds: f64) -> DVec3 {
    // The old offset decays as e^−x, and the goal's move opens a new one, which is (1 − e^−x)/x of that move.
    let x = seconds / lag;
    let closed = -libm::expm1(-x);
    before.state * (1.0 - closed) - (goal - before.goal) * if x > 0.0 { closed / x } else { 1.0 }
}
