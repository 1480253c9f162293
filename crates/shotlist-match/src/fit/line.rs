//! A straight pass that follows a track.

use super::{Goal, Residuals, advance, miss, simplex};
use crate::{Error, Sighting};
use glam::{DMat3, DVec3};
use rayon::prelude::*;

/// The search for the line looks at this many sightings at most, evenly spread. All of them are scored.
const SEARCHED: usize = 1000;

/// A straight line and the advance along it, fitted to sightings. It is in the world of their cameras.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The point from which the advance is counted. It lies beyond one end of the pass.
    pub anchor: [f64; 3],
    /// The direction of flight.
    pub direction: [f64; 3],
    /// The track's frames, each with the metres from the anchor. The metres rise and never change sign.
    pub advance: Vec<(f64, f64)>,
    /// How far the line misses with each point at exactly its measured range. Only the line itself is fitted.
    pub at_range: Residuals,
    /// How far it misses once those points are pooled, so that the pass never backs up, and splined.
    pub pooled: Residuals,
    /// How far it misses with `advance`, which is the pooled pass in few keys.
    pub residuals: Residuals,
    /// The root mean square distance of the sightings from the line, over the length of the pass.
    pub sideways: f64,
}

/// A line through a point.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub point: DVec3,
    pub direction: DVec3,
}

impl Axis {
    /// The mark and range of the point so many metres along, as a sighting's camera sees it.
    pub fn seen(&self, metres: f64, sighting: &Sighting) -> (Option<[f64; 2]>, f64) {
        let local = sighting.view.camera.to_local((self.point + metres * self.direction).into());
        (sighting.view.projection.project(local), DVec3::from(local).length())
    }

    /// The metres along at which the line is at a sighting's range. Of two such points it is the one nearer the
    /// mark, and if there is none, the closest approach.
    pub fn reach(&self, sighting: &Sighting) -> f64 {
        let offset = self.point - DVec3::from(sighting.view.camera.position);
        let closest = -offset.dot(self.direction);
        let half_chord =
            (sighting.range.powi(2) - (offset + closest * self.direction).length_squared()).max(0.0).sqrt();
        let [before, after] = [closest - half_chord, closest + half_chord];
        let missed = |metres| miss(self.seen(metres, sighting).0, sighting);
        if missed(before) <= missed(after) { before } else { after }
    }

    /// The line turned, and moved sideways by shares of `scale`.
    fn varied(&self, [turn, tilt, across, up]: [f64; 4], scale: f64) -> Self {
        let (a, b) = self.direction.any_orthonormal_pair();
        Self {
            point: self.point + scale * (across * a + up * b),
            direction: (self.direction + turn * a + tilt * b).normalize(),
        }
    }
}

impl Line {
    /// The line that misses the sightings least on screen, where far and near points count alike.
    pub fn fit(sightings: &[Sighting], goal: &Goal) -> Result<Self, Error> {
        goal.check(sightings, 3)?;
        let pinned = |frame| {
            let sighting = sightings.iter().find(|sighting| sighting.frame == frame);
            sighting.ok_or_else(|| {
                Error::new(format!("the line cannot be pinned to frame {frame}, which has no usable row"))
            })
        };
        let pin = goal.pin.map(pinned).transpose()?.map(|sighting| DVec3::from(sighting.position()));
        let few: Vec<Sighting> = sightings.iter().step_by(sightings.len().div_ceil(SEARCHED)).copied().collect();
        let mut axis =
            search(&few, pin).ok_or_else(|| Error::new("the subject does not move, so it has no line: fit beats"))?;

        let middle = sightings.iter().map(|sighting| sighting.frame as f64).sum::<f64>() / sightings.len() as f64;
        if sightings.iter().map(|s| (s.frame as f64 - middle) * axis.reach(s)).sum::<f64>() < 0.0 {
            axis.direction = -axis.direction;
        }
        advance::along(axis, sightings, goal)
    }
}

fn search(sightings: &[Sighting], pin: Option<DVec3>) -> Option<Axis> {
    let scale = libm::exp(sightings.iter().map(|s| libm::log(s.range)).sum::<f64>() / sightings.len() as f64);
    let principal = principal_axis(sightings, scale)?;
    let start = Axis { point: pin.unwrap_or(principal.point), ..principal };
    let cost = |axis: Axis| sightings.iter().map(|s| miss(axis.seen(axis.reach(s), s).0, s).powi(2)).sum::<f64>();
    let descend = |from: Axis, stride: f64| {
        let (change, cost) = if pin.is_some() {
            let ([turn, tilt], cost) = simplex::minimise(stride, |[a, b]| cost(from.varied([a, b, 0.0, 0.0], scale)));
            ([turn, tilt, 0.0, 0.0], cost)
        } else {
            simplex::minimise(stride, |change| cost(from.varied(change, scale)))
        };
        (from.varied(change, scale), cost)
    };
    // The cost has a step wherever a point changes root, so the search sets out in several directions.
    let turns = [0.0, -0.4, 0.4].into_iter().flat_map(|turn| [0.0, -0.4, 0.4].map(|tilt| [turn, tilt, 0.0, 0.0]));
    let ends: Vec<(Axis, f64)> = Vec::from_iter(turns)
        .into_par_iter()
        .map(|turn| {
            [0.1, -0.02].into_iter().fold((start.varied(turn, scale), 0.0), |(axis, _), stride| descend(axis, stride))
        })
        .collect();
    ends.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(axis, _)| axis).filter(|axis| axis.direction.is_finite())
}

/// The axis along which the points spread most, each weighted as its error would be on screen.
fn principal_axis(sightings: &[Sighting], scale: f64) -> Option<Axis> {
    let origin = DVec3::from(sightings[0].position());
    let points = || sightings.iter().map(|s| ((DVec3::from(s.position()) - origin) / scale, (scale / s.range).powi(2)));
    let total: f64 = points().map(|(_, weight)| weight).sum();
    let centre = points().map(|(point, weight)| point * weight).sum::<DVec3>() / total;
    let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let spread: DMat3 = points().map(|(point, weight)| outer(point - centre) * (weight / total)).sum();
    let farthest = points().map(|(point, _)| point - centre).max_by(|a, b| a.length().total_cmp(&b.length()))?;
    let direction = (0..64).try_fold(farthest, |direction, _| (spread * direction).try_normalize())?;
    (farthest.length() > 1e-6).then_some(Axis { point: origin + centre * scale, direction })
}
