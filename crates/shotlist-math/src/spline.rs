//! Keys in time, joined by cubics.

use crate::{Ease, Time};
use std::array::from_fn;

/// How keys are joined, one component at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Smooth, and never outside the two keys on either side.
    #[default]
    Monotone,
    /// Smooth, with each slope taken from the neighbouring keys. It may overshoot.
    CatmullRom,
    /// Straight runs.
    Linear,
    /// Each value holds until the next key.
    Step,
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key<const N: usize> {
    /// When.
    pub at: Time,
    /// The value then.
    pub value: [f64; N],
    /// Replaces the run to the next key by an eased straight one.
    pub ease: Option<Ease>,
}

impl<const N: usize> Key<N> {
    /// A key.
    pub fn new(at: Time, value: [f64; N], ease: Option<Ease>) -> Self {
        Self { at, value, ease }
    }
}

/// `terms[0] + terms[1]·u + terms[2]·u² + terms[3]·u³` from one key to the next. The last key's run is flat.
#[derive(Clone, Debug)]
struct Run<const N: usize> {
    terms: [[f64; N]; 4],
    per_tick: f64,
    /// An ease that no cubic can express, applied to `u` first.
    warp: Option<Box<Ease>>,
}

/// A curve of `N` components through keys, held outside them. Evaluating costs a binary search and a cubic.
#[derive(Clone, Debug)]
pub struct Spline<const N: usize> {
    times: Box<[Time]>,
    runs: Box<[Run<N>]>,
}

impl<const N: usize> Spline<N> {
    /// `None` unless there is a key and the times strictly rise.
    pub fn new(keys: &[Key<N>], interpolation: Interpolation) -> Option<Self> {
        if keys.is_empty() || keys.windows(2).any(|pair| pair[0].at >= pair[1].at) {
            return None;
        }
        let runs = (0..keys.len()).map(|index| run(keys, index, interpolation)).collect();
        Some(Self { times: keys.iter().map(|key| key.at).collect(), runs })
    }

    /// The keys' times.
    pub fn times(&self) -> &[Time] {
        &self.times
    }

    /// The first and last instant of each stretch in which the value changes. A jump is a stretch of one instant.
    #[doc(hidden)]
    pub fn changes(&self) -> impl Iterator<Item = [Time; 2]> {
        self.times.windows(2).zip(self.runs.windows(2)).filter_map(|(times, runs)| {
            let is_flat = runs[0].terms[1..] == [[0.0; N]; 3];
            let jumps = runs[0].terms[0] != runs[1].terms[0];
            (!is_flat || jumps).then_some([times[usize::from(is_flat)], times[1]])
        })
    }

    /// The value at a time. It is exactly a key's value at that key.
    #[inline(never)]
    pub fn eval(&self, time: Time) -> [f64; N] {
        eval(&self.times, &self.runs, time)
    }

    /// The rate of change per second: the cubic's own derivative, and zero outside the keys.
    pub fn slope(&self, time: Time) -> [f64; N] {
        if time < self.times[0] {
            return [0.0; N];
        }
        let (run, u) = locate(&self.times, &self.runs, time);
        let pace = run.warp.as_ref().map_or(1.0, |ease| {
            let (before, after) = ((u - 1e-6).max(0.0), (u + 1e-6).min(1.0));
            (ease.eval(after) - ease.eval(before)) / (after - before)
        });
        let scale = pace * run.per_tick * Time::TICKS_PER_SECOND as f64;
        let [_, b, c, d] = &run.terms;
        from_fn(|i| (b[i] + u * (2.0 * c[i] + u * 3.0 * d[i])) * scale)
    }
}

/// Stretches of many splines, packed together so that reaching any one touches little memory.
#[derive(Clone, Debug, Default)]
pub struct Excerpts<const N: usize> {
    times: Vec<Time>,
    runs: Vec<Run<N>>,
}

/// One stretch among [`Excerpts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excerpt([usize; 2]);

impl<const N: usize> Excerpts<N> {
    /// Copies the part of a spline that lies between two times.
    pub fn push(&mut self, spline: &Spline<N>, [start, end]: [Time; 2]) -> Excerpt {
        let (kept, first) = (run_at(&spline.times, start)..=run_at(&spline.times, end.max(start)), self.runs.len());
        self.times.extend_from_slice(&spline.times[kept.clone()]);
        self.runs.extend_from_slice(&spline.runs[kept]);
        Excerpt([first, self.runs.len()])
    }

    /// Between its two times, exactly the spline's own value. It may panic if the excerpt is another's.
    #[inline]
    pub fn eval(&self, Excerpt([first, end]): Excerpt, time: Time) -> [f64; N] {
        eval(&self.times[first..end], &self.runs[first..end], time)
    }
}

#[inline]
fn run_at(times: &[Time], time: Time) -> usize {
    times.partition_point(|&at| at <= time).saturating_sub(1)
}

#[inline]
fn locate<'a, const N: usize>(times: &[Time], runs: &'a [Run<N>], time: Time) -> (&'a Run<N>, f64) {
    let index = run_at(times, time);
    (&runs[index], (time - times[index]).ticks().max(0) as f64 * runs[index].per_tick)
}

#[inline(always)]
fn eval<const N: usize>(times: &[Time], runs: &[Run<N>], time: Time) -> [f64; N] {
    let (run, u) = locate(times, runs, time);
    let u = run.warp.as_ref().map_or(u, |ease| ease.eval(u));
    let [a, b, c, d] = &run.terms;
    from_fn(|i| a[i] + u * (b[i] + u * (c[i] + u * d[i])))
}

fn run<const N: usize>(keys: &[Key<N>], index: usize, interpolation: Interpolation) -> Run<N> {
    let from = &keys[index];
    let Some(to) = keys.get(index + 1) else {
        return Run { terms: [from.value, [0.0; N], [0.0; N], [0.0; N]], per_tick: 0.0, warp: None };
    };
    let ticks = (to.at - from.at).ticks() as f64;
    let rise: [f64; N] = from_fn(|i| to.value[i] - from.value[i]);
    let ease = from.ease.or(match interpolation {
        Interpolation::Linear => Some(Ease::Linear),
        Interpolation::Step => Some(Ease::Hold),
        Interpolation::Monotone | Interpolation::CatmullRom => None,
    });
    let [b, c, d] = match ease {
        Some(ease) => ease.polynomial().unwrap_or([1.0, 0.0, 0.0]).map(|weight| rise.map(|r| r * weight)),
        None => {
            let [leave, arrive] = [index, index + 1].map(|key| slope(keys, key, interpolation).map(|m| m * ticks));
            [
                leave,
                from_fn(|i| 3.0 * rise[i] - 2.0 * leave[i] - arrive[i]),
                from_fn(|i| leave[i] + arrive[i] - 2.0 * rise[i]),
            ]
        }
    };
    let warp = ease.filter(|ease| ease.polynomial().is_none()).map(Box::new);
    Run { terms: [from.value, b, c, d], per_tick: 1.0 / ticks, warp }
}

/// The slope at a key, per tick. An end key is its own missing neighbour.
fn slope<const N: usize>(keys: &[Key<N>], index: usize, interpolation: Interpolation) -> [f64; N] {
    let (before, after) = (index.saturating_sub(1), (index + 1).min(keys.len() - 1));
    from_fn(|i| {
        let secant =
            |a: usize, b: usize| (keys[b].value[i] - keys[a].value[i]) / (keys[b].at - keys[a].at).ticks() as f64;
        let slope = secant(before, after);
        if interpolation != Interpolation::Monotone || before == index || after == index {
            return slope;
        }
        let (left, right) = (secant(before, index), secant(index, after));
        if left == 0.0 || right == 0.0 || (left < 0.0) != (right < 0.0) {
            return 0.0;
        }
        slope.abs().min(3.0 * left.abs().min(right.abs())).copysign(slope)
    })
}
