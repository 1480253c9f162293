//! What a rehearsal saw of one shot.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::starlancer::leg::Leg;
use crate::starlancer::{Angles, Shot};

/// One director command, as far as it got to run.
pub(super) struct Take {
    pub order: Order,
    pub ticks: u32,
    /// The height of each letterbox bar when it began.
    pub bars: f32,
    /// The camera's legs, each with the angles that it sweeps between.
    pub camera: Vec<Run<(Pass, [Angles; 2])>>,
    /// Where the camera was in the first frame.
    pub eye: [f32; 3],
    /// The ships that are not simply at their authored poses.
    pub ships: BTreeMap<usize, Vec<Run<Motion>>>,
}

/// A shot and where the script asks for it.
#[derive(Clone, Debug)]
pub(super) struct Order {
    pub shot: Shot,
    /// The routine's name and a running number.
    pub name: String,
    /// `None` for the preview of a path that no command uses.
    pub offset: Option<usize>,
}

/// Something that holds from tick `start` of a take until the next run starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run<T> {
    pub start: u32,
    pub what: T,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motion {
    At([f32; 3]),
    Along { pass: Pass, offset: [f32; 3] },
}

/// One flight along one curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pass {
    pub curve: Option<usize>,
    /// The tick of the take at which it set off, which may be before the take began.
    pub began: i64,
    /// At least 1: a curve with no ticks still takes a frame.
    pub ticks: u32,
    pub backwards: bool,
}

impl Pass {
    /// The pass that `leg` is on at tick `now` of a take.
    pub fn new(leg: Leg, now: u32, backwards: bool) -> Self {
        Self { curve: leg.curve, began: i64::from(now) - i64::from(leg.elapsed), ticks: leg.ticks.max(1), backwards }
    }

    /// The curve's parameter at a tick of the take.
    pub fn t(&self, tick: u32) -> f64 {
        if self.backwards { 1.0 - self.share(tick) } else { self.share(tick) }
    }

    /// How much of its time has gone by then.
    pub fn share(&self, tick: u32) -> f64 {
        ((i64::from(tick) - self.began) as f64 / f64::from(self.ticks)).clamp(0.0, 1.0)
    }
}

/// Notes that `what` held during the tick after `start`.
pub(super) fn extend<T: PartialEq>(runs: &mut Vec<Run<T>>, start: u32, what: T) {
    if runs.last().is_none_or(|last| last.what != what) {
        runs.push(Run { start, what });
    }
}

/// The runs that overlap `ticks`, each with the part of them that it covers.
pub(super) fn during<T: Copy>(runs: &[Run<T>], ticks: &Range<u32>) -> Vec<(Range<u32>, T)> {
    let first = runs.partition_point(|run| run.start <= ticks.start).saturating_sub(1);
    let overlapping = &runs[first..runs.partition_point(|run| run.start < ticks.end)];
    let ends = overlapping.iter().skip(1).map(|run| run.start).chain([ticks.end]);
    overlapping.iter().zip(ends).map(|(run, end)| (run.start.max(ticks.start)..end, run.what)).collect()
}
