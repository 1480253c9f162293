//! Screen beats that follow a track.

use super::keys::{Curve, Point};
use super::{Goal, Residuals, time_of};
use crate::{Error, Sighting, rounded};
use shotlist_math::{Interpolation, Key, Spline};

/// A place in the frame and a distance from the lens, on one frame of the track.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beat {
    /// The track's frame.
    pub frame: i64,
    /// The place in the frame.
    pub mark: [f64; 2],
    /// Metres from the lens.
    pub range: f64,
}

/// Beats fitted to sightings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beats {
    /// The beats, rounded as they will be written.
    pub beats: Vec<Beat>,
    /// How they are joined.
    pub spline: Interpolation,
    /// How far they miss.
    pub residuals: Residuals,
}

impl Beats {
    /// The fewest beats that the search finds to meet a goal. If none do, the closest that it may spend.
    pub fn fit(sightings: &[Sighting], goal: &Goal) -> Result<Self, Error> {
        goal.check(sightings, 1)?;
        let weight = [goal.rms, goal.rms, goal.range].map(|limit| limit.powi(-2));
        let point = |s: &Sighting| Point {
            at: time_of(s.frame as f64),
            value: [s.mark[0], s.mark[1], libm::log(s.range)],
            weight,
        };
        let points: Vec<Point<3>> = sightings.iter().map(point).collect();
        let written = |keys: &[Key<3>]| Self::written(keys, sightings, goal);
        let keys = Curve { points: &points, spline: goal.spline }
            .fewest(goal.most, &|keys| goal.is_met(&written(keys).residuals));
        // A subject that stands still needs only one.
        let mean =
            std::array::from_fn(|i| points.iter().map(|point| point.value[i]).sum::<f64>() / points.len() as f64);
        let still = written(&[Key::new(points[0].at, mean, None)]);
        Ok(if goal.is_met(&still.residuals) { still } else { written(&keys) })
    }

    fn written(keys: &[Key<3>], sightings: &[Sighting], goal: &Goal) -> Self {
        let digits = |limit: f64| (1.0 - libm::log10(limit)).ceil().max(4.0) as usize;
        let scale = 10f64.powi(digits(goal.rms.min(goal.worst.unwrap_or(1.0))) as i32);
        let beat = |key: &Key<3>| Beat {
            frame: key.at.seconds().round() as i64,
            mark: [key.value[0], key.value[1]].map(|value| (value * scale).round() / scale),
            range: rounded(libm::exp(key.value[2]), digits(goal.range) + 1),
        };
        let beats: Vec<Beat> = keys.iter().map(beat).collect();
        let key = |beat: &Beat| {
            Key::new(time_of(beat.frame as f64), [beat.mark[0], beat.mark[1], libm::log(beat.range)], None)
        };
        let spline = Spline::new(&beats.iter().map(key).collect::<Vec<_>>(), goal.spline).expect("frames rise");
        let residuals = Residuals::of(sightings, |sighting| {
            let [x, y, range] = spline.eval(time_of(sighting.frame as f64));
            (Some([x, y]), libm::exp(range))
        });
        Self { beats, spline: goal.spline, residuals }
    }
}
