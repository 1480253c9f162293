//! The advance along a fitted line.

use super::keys::{Curve, Point};
use super::line::{Axis, Line};
use super::{Goal, Residuals, time_of};
use crate::{Error, Sighting, rounded};
use glam::DVec3;
use shotlist_math::{Interpolation, Key, Spline};

/// How far beyond an end of the pass an anchor is tried, in lengths of the pass.
/// A far anchor suits a steady speed, and a near one a subject that slows to it or speeds away from it.
const ANCHORS: [f64; 4] = [16.0, 1.0, 0.2, 0.03];

/// Keys of frame and metres from an anchor, which is itself so many metres along an axis.
struct Pass {
    anchor: f64,
    advance: Vec<(f64, f64)>,
}

/// Times a pass along an axis.
pub(super) fn along(axis: Axis, sightings: &[Sighting], goal: &Goal) -> Result<Line, Error> {
    let reached: Vec<f64> = sightings.iter().map(|sighting| axis.reach(sighting)).collect();
    let (least, most) = reached.iter().fold((f64::MAX, f64::MIN), |(least, most), &s| (least.min(s), most.max(s)));
    let length = most - least;
    let behind = least.midpoint(most) - goal.lead.unwrap_or(ANCHORS[0] * length);
    if length <= 0.0 || !length.is_finite() {
        return Err(Error::new("no straight line passes the subject's ranges in turn: fit beats"));
    } else if behind >= least || !behind.is_finite() {
        return Err(Error::new(format!("the lead must be over half the length of the pass, which is {length:.1} m")));
    }

    let logarithms = sightings.iter().zip(&reached).map(|(s, metres)| (s.frame as f64, libm::log(metres - behind)));
    let pool =
        Pass { anchor: behind, advance: pooled(logarithms).into_iter().map(|(f, s)| (f, libm::exp(s))).collect() };
    let pooled = score(pool.anchored(axis), &pool.advance, Interpolation::CatmullRom, sightings);

    // More keys than it takes to do as well as the pooled pass would only follow its noise.
    let worst = goal.worst.map(|worst| worst.max(pooled.worst));
    let goal = Goal { rms: goal.rms.max(pooled.rms), range: goal.range.max(pooled.range), worst, ..*goal };
    let nearest = sightings.iter().map(|sighting| sighting.range).fold(f64::MAX, f64::min);
    let precision = (nearest * goal.rms * 0.01).min(length * 1e-4);
    let written = |pass: &Pass| pass.written(axis, precision, sightings);
    let is_good = |line: &Line| goal.is_met(&line.residuals) && line.advance.is_sorted_by(|a, b| a.1 <= b.1);

    let mut best = written(&pool);
    for anchor in ANCHORS.into_iter().flat_map(|lengths| [least - lengths * length, most + lengths * length]) {
        let side = (least - anchor).signum();
        let point = |(sighting, &metres): (&Sighting, &f64)| Point {
            at: time_of(sighting.frame as f64),
            value: [libm::log(side * (metres - anchor))],
            weight: [sensitivity(axis, sighting, metres, &goal) * (metres - anchor).powi(2)],
        };
        let points: Vec<Point<1>> = sightings.iter().zip(&reached).map(point).collect();
        let line = |keys: &[Key<1>]| {
            let advance = keys.iter().map(|key| (key.at.seconds().round(), side * libm::exp(key.value[0])));
            written(&Pass { anchor, advance: advance.collect() })
        };
        let most = goal.most.min(best.advance.len() - 1);
        let line = line(
            &Curve { points: &points, spline: Interpolation::Monotone }.fewest(most, &|keys| is_good(&line(keys))),
        );
        if is_good(&line) && line.advance.len() < best.advance.len() {
            best = line;
        }
    }

    let off_line = |s: &Sighting| (DVec3::from(s.position()) - axis.point).reject_from(axis.direction).length_squared();
    let sideways = (sightings.iter().map(off_line).sum::<f64>() / sightings.len() as f64).sqrt() / length;
    Ok(Line { at_range: Residuals::of(sightings, |s| axis.seen(axis.reach(s), s)), pooled, sideways, ..best })
}

impl Pass {
    fn anchored(&self, axis: Axis) -> Axis {
        Axis { point: axis.point + self.anchor * axis.direction, ..axis }
    }

    /// The pass as a film would hold it, with lengths rounded to about `precision`, and scored as such.
    fn written(&self, axis: Axis, precision: f64, sightings: &[Sighting]) -> Line {
        let digits = |size: f64| (libm::log10(size.abs() / precision).ceil() as usize).clamp(1, 17);
        let metres = |value: f64| if value.abs() < precision { 0.0 } else { rounded(value, digits(value)) };
        let farthest = self.advance.iter().map(|(_, metres)| metres.abs()).fold(0.0, f64::max);
        let anchor = self.anchored(axis).point.to_array().map(metres);
        let direction = axis.direction.to_array().map(|part| rounded(part, digits(farthest).max(4)));
        let advance: Vec<(f64, f64)> =
            self.advance.iter().map(|&(frame, value)| (frame, rounded(value, digits(value)))).collect();
        let axis = Axis { point: anchor.into(), direction: DVec3::from(direction).normalize() };
        let residuals = score(axis, &advance, Interpolation::Monotone, sightings);
        Line { anchor, direction, advance, at_range: residuals, pooled: residuals, residuals, sideways: 0.0 }
    }
}

fn score(axis: Axis, advance: &[(f64, f64)], spline: Interpolation, sightings: &[Sighting]) -> Residuals {
    let keys: Vec<_> =
        advance.iter().map(|&(frame, metres)| Key::new(time_of(frame), [libm::log(metres.abs())], None)).collect();
    let (spline, side) = (Spline::new(&keys, spline).expect("frames rise"), advance[0].1.signum());
    Residuals::of(sightings, |s| axis.seen(side * libm::exp(spline.eval(time_of(s.frame as f64))[0]), s))
}

/// What the square of a metre's error in the advance costs at a sighting.
fn sensitivity(axis: Axis, sighting: &Sighting, metres: f64, goal: &Goal) -> f64 {
    let step = 1e-4 * sighting.range;
    let marks = axis.seen(metres, sighting).0.zip(axis.seen(metres + step, sighting).0);
    let on_screen = marks.map_or(0.0, |(from, to)| crate::distance(from, to) / step);
    (on_screen / goal.rms).powi(2) + (sighting.range * goal.range).powi(-2)
}

/// Pools neighbours that go backwards until the values strictly rise. Each pool is its mean frame and mean value.
fn pooled(values: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    let mut pools: Vec<[f64; 3]> = Vec::new();
    for (frame, value) in values {
        let mut pool = [frame, value, 1.0];
        while let Some(before) = pools.pop_if(|before| before[1] / before[2] >= pool[1] / pool[2]) {
            pool = std::array::from_fn(|i| pool[i] + before[i]);
        }
        pools.push(pool);
    }
    pools.into_iter().map(|[frames, values, count]| (frames / count, values / count)).collect()
}
