//! Few keys whose spline follows many points.
//!
//! Keys are added where the error is worst until the curve is good enough, and then every key that can be spared is
//! taken out again. After each change, the keys around it slide in time and take their least-squares values. A key
//! shapes only the two runs on either side of it, so each step costs the same however long the curve is.

use shotlist_math::{Interpolation, Key, Spline, Time};
use std::array::from_fn;
use std::ops::Range;

/// How many keys to either side of a change are fitted again.
const NEAR: usize = 2;
/// Up to this many keys, the search also starts afresh from evenly spaced ones.
const FEW: usize = 16;

/// A value to follow, and what the square of a miss in each component costs.
pub(super) struct Point<const N: usize> {
    pub at: Time,
    pub value: [f64; N],
    pub weight: [f64; N],
}

/// A key on the time of one of the points.
#[derive(Clone, Copy)]
struct Knot<const N: usize> {
    point: usize,
    value: [f64; N],
}

/// Points in strictly rising time, to be followed by a kind of spline.
pub(super) struct Curve<'a, const N: usize> {
    pub points: &'a [Point<N>],
    pub spline: Interpolation,
}

impl<const N: usize> Curve<'_, N> {
    /// The fewest keys found that are `good`; failing that, `most` keys.
    pub fn fewest(&self, most: usize, good: &dyn Fn(&[Key<N>]) -> bool) -> Vec<Key<N>> {
        let is_good = |knots: &[Knot<N>]| good(&self.keys(knots));
        let mut knots = self.even(self.points.len().min(2));
        while !is_good(&knots) {
            if knots.len() >= most || !self.insert(&mut knots) {
                return self.keys(&knots);
            }
            if knots.len() <= FEW {
                self.relax(&mut knots, 0..FEW);
                let fresh = self.even(knots.len());
                if is_good(&fresh) || self.cost(&fresh) < self.cost(&knots) && !is_good(&knots) {
                    knots = fresh;
                }
            }
        }
        let mut index = 1;
        while index + 1 < knots.len() {
            let mut fewer = knots.clone();
            fewer.remove(index);
            self.settle(&mut fewer, around(index));
            self.relax(&mut fewer, if knots.len() <= FEW { 0..FEW } else { around(index) });
            if is_good(&fewer) {
                (knots, index) = (fewer, index.saturating_sub(NEAR).max(1));
            } else {
                index += 1;
            }
        }
        self.keys(&knots)
    }

    fn keys(&self, knots: &[Knot<N>]) -> Vec<Key<N>> {
        knots.iter().map(|knot| Key::new(self.points[knot.point].at, knot.value, None)).collect()
    }

    fn spline(&self, knots: &[Knot<N>]) -> Spline<N> {
        Spline::new(&self.keys(knots), self.spline).expect("knots are on distinct points, in order")
    }

    fn knot(&self, point: usize) -> Knot<N> {
        Knot { point, value: self.points[point].value }
    }

    fn even(&self, count: usize) -> Vec<Knot<N>> {
        let mut knots: Vec<_> =
            (0..count).map(|i| self.knot(i * (self.points.len() - 1) / (count - 1).max(1))).collect();
        self.settle(&mut knots, 0..count);
        self.relax(&mut knots, 0..count);
        knots
    }

    fn misses<'a>(spline: &'a Spline<N>, points: &'a [Point<N>]) -> impl Iterator<Item = f64> + 'a {
        points.iter().map(|point| {
            let value = spline.eval(point.at);
            (0..N).map(|i| point.weight[i] * (value[i] - point.value[i]).powi(2)).sum()
        })
    }

    fn cost(&self, knots: &[Knot<N>]) -> f64 {
        Self::misses(&self.spline(knots), self.points).sum()
    }

    /// Adds a knot to the run that misses most. False if every point has one.
    fn insert(&self, knots: &mut Vec<Knot<N>>) -> bool {
        let misses: Vec<f64> = Self::misses(&self.spline(knots), self.points).collect();
        let inside = |index: usize| knots[index - 1].point + 1..knots[index].point;
        let missed = |index: &usize| misses[knots[index - 1].point..=knots[*index].point].iter().sum::<f64>();
        let roomy = (1..knots.len()).filter(|&index| !inside(index).is_empty());
        let Some(index) = roomy.max_by(|a, b| missed(a).total_cmp(&missed(b))) else { return false };
        let room = inside(index);
        let worst = room.clone().max_by(|&a, &b| misses[a].total_cmp(&misses[b])).unwrap_or(room.start);
        let tries = [worst, room.start.midpoint(room.end - 1)].map(|point| {
            let mut more = knots.clone();
            more.insert(index, self.knot(point));
            self.settle(&mut more, around(index));
            self.relax(&mut more, around(index));
            (self.cost(&more), more)
        });
        let [first, second] = tries;
        *knots = if first.0 <= second.0 { first.1 } else { second.1 };
        true
    }

    /// Slides the knots in a range along the points for as long as that helps. The two ends stay.
    fn relax(&self, knots: &mut [Knot<N>], range: Range<usize>) {
        for _ in 0..4 {
            let mut moved = false;
            for index in range.start.max(1)..range.end.min(knots.len() - 1) {
                moved |= self.slide(knots, index);
            }
            if !moved {
                break;
            }
        }
    }

    fn slide(&self, knots: &mut [Knot<N>], index: usize) -> bool {
        // Only this part of the curve can change, so only it is copied and scored.
        let from = index.saturating_sub(NEAR + 3);
        let to = (index + NEAR + 4).min(knots.len());
        let (knots, index) = (&mut knots[from..to], index - from);
        let room = knots[index - 1].point + 1..knots[index + 1].point;
        let (start, mut least) = (knots[index].point, self.settle(knots, around(index)));
        let mut stride = room.len().div_ceil(3) as isize;
        while stride > 0 {
            let better = [stride, -stride].into_iter().find_map(|by| {
                let point = knots[index].point.checked_add_signed(by).filter(|point| room.contains(point))?;
                let mut trial = knots.to_vec();
                trial[index] = Knot { point, value: self.spline(knots).eval(self.points[point].at) };
                let cost = self.settle(&mut trial, around(index));
                (cost < least * (1.0 - 1e-4)).then_some((cost, trial))
            });
            match better {
                Some((cost, trial)) => {
                    least = cost;
                    knots.copy_from_slice(&trial);
                }
                None => stride /= 2,
            }
        }
        knots[index].point != start
    }

    /// Gives the knots in a range their least-squares values, and returns the cost of the points that they shape.
    fn settle(&self, knots: &mut [Knot<N>], range: Range<usize>) -> f64 {
        let free = range.start..range.end.min(knots.len());
        let shaped = |knots: &[Knot<N>], range: &Range<usize>| {
            knots[range.start.saturating_sub(2)].point..knots[(range.end + 1).min(knots.len() - 1)].point + 1
        };
        let span = shaped(knots, &free);
        let points = &self.points[span.clone()];
        let before = self.spline(knots);
        let fitted: Vec<[f64; N]> = points.iter().map(|point| before.eval(point.at)).collect();

        // The spline is linear in its values, piecewise if monotone, so a nudge gives each knot's influence.
        const NUDGE: f64 = 1e-7;
        let influence = |index: usize| {
            let mut nudged = knots.to_vec();
            nudged[index].value = nudged[index].value.map(|value| value + NUDGE);
            let (nudged, own) = (self.spline(&nudged), shaped(knots, &(index..index + 1)));
            let mut column = vec![[0.0; N]; points.len()];
            for row in own.start - span.start..own.end - span.start {
                let value = nudged.eval(points[row].at);
                column[row] = from_fn(|i| (value[i] - fitted[row][i]) / NUDGE);
            }
            column
        };
        let columns: Vec<Vec<[f64; N]>> = free.clone().map(influence).collect();
        let steps: [Vec<f64>; N] = from_fn(|i| {
            let dot = |a: &[[f64; N]], b: &dyn Fn(usize) -> f64| {
                (0..points.len())
                    .filter(|&row| a[row][i] != 0.0)
                    .map(|row| points[row].weight[i] * a[row][i] * b(row))
                    .sum()
            };
            let equation = |a: &Vec<[f64; N]>| {
                let left = columns.iter().map(|b| dot(a, &|row| b[row][i]));
                left.chain([dot(a, &|row| points[row].value[i] - fitted[row][i])]).collect()
            };
            solve(columns.iter().map(equation).collect())
        });

        let cost_before = Self::misses(&before, points).sum();
        for share in [1.0, 0.3] {
            let mut trial = knots.to_vec();
            for (offset, knot) in trial[free.clone()].iter_mut().enumerate() {
                knot.value = from_fn(|i| knot.value[i] + share * steps[i][offset]);
            }
            let cost = Self::misses(&self.spline(&trial), points).sum();
            if cost < cost_before {
                knots.copy_from_slice(&trial);
                return cost;
            }
        }
        cost_before
    }
}

fn around(index: usize) -> Range<usize> {
    index.saturating_sub(NEAR)..index + NEAR + 1
}

/// Solves normal equations, each ending in its right-hand side. They are positive definite, so no pivoting is needed.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for index in 0..rows.len() {
        let pivot: Vec<f64> = rows[index].iter().map(|value| value / rows[index][index].max(1e-300)).collect();
        for row in &mut rows {
            let factor = row[index];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[index] = pivot;
    }
    rows.iter().map(|row| row[row.len() - 1]).collect()
}
