//! From sightings to something that a film can say: screen beats, or a straight line.

mod advance;
mod beats;
mod keys;
mod line;
mod simplex;
mod write;

pub use beats::{Beat, Beats};
pub use line::Line;
pub use write::{Placement, Timing};

use crate::{Error, Sighting};
use shotlist_math::{Interpolation, Time};

/// How closely a fit must follow its sightings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// The root mean square of the misses on screen, in shares of the frame. Default 0.002.
    pub rms: f64,
    /// The largest miss on any one frame. Default: no limit.
    pub worst: Option<f64>,
    /// The root mean square of the misses in the logarithm of range. Default 0.05, about 5%.
    pub range: f64,
    /// The most beats, or keys of the advance, to spend. Default 200.
    pub most: usize,
    /// How beats are joined. A line's advance is always monotone, so that it never backs up.
    pub spline: Interpolation,
    /// For a line: the frame of a sighting that it must pass through.
    pub pin: Option<i64>,
    /// For a line: the metres before the middle of the pass from which the advance is counted while it is pooled.
    /// Default: 16 times the length of the pass.
    pub lead: Option<f64>,
}

impl Default for Goal {
    fn default() -> Self {
        Self { rms: 0.002, worst: None, range: 0.05, most: 200, spline: Interpolation::Monotone, pin: None, lead: None }
    }
}

impl Goal {
    /// Whether residuals meet it.
    pub fn is_met(&self, residuals: &Residuals) -> bool {
        residuals.rms <= self.rms && residuals.range <= self.range && self.worst.is_none_or(|w| residuals.worst <= w)
    }

    fn check(&self, sightings: &[Sighting], fewest: usize) -> Result<(), Error> {
        if ![self.rms, self.range, self.worst.unwrap_or(1.0)].iter().all(|limit| (1e-9..=1e9).contains(limit)) {
            return Err(Error::new("a tolerance must be a positive number"));
        }
        if sightings.windows(2).any(|pair| pair[0].frame >= pair[1].frame) {
            return Err(Error::new("the sightings must be in rising order of frame"));
        }
        if sightings.len() < fewest {
            return Err(Error::new(format!("{} rows are usable, and this fit needs {fewest}", sightings.len())));
        }
        Ok(())
    }
}

/// How far a fit misses its sightings. A miss is the distance between two marks, with no allowance for the aspect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Residuals {
    /// The root mean square of the misses.
    pub rms: f64,
    /// The largest.
    pub worst: f64,
    /// Its frame.
    pub worst_frame: i64,
    /// The root mean square of the misses in the logarithm of range.
    pub range: f64,
}

/// The miss charged to a point behind the camera: more than any in the frame.
const BEHIND: f64 = 10.0;

impl Residuals {
    /// Scores the mark and the range that `place` gives for each sighting. A mark is `None` behind the camera.
    pub fn of(sightings: &[Sighting], mut place: impl FnMut(&Sighting) -> (Option<[f64; 2]>, f64)) -> Self {
        let mut sums = Self { worst_frame: sightings.first().map_or(0, |first| first.frame), ..Self::default() };
        for sighting in sightings {
            let (mark, range) = place(sighting);
            let miss = miss(mark, sighting);
            sums.rms += miss * miss;
            sums.range += libm::log(range.max(1e-12) / sighting.range).powi(2);
            if miss > sums.worst {
                (sums.worst, sums.worst_frame) = (miss, sighting.frame);
            }
        }
        let count = sightings.len().max(1) as f64;
        Self { rms: (sums.rms / count).sqrt(), range: (sums.range / count).sqrt(), ..sums }
    }
}

fn miss(mark: Option<[f64; 2]>, sighting: &Sighting) -> f64 {
    mark.map_or(BEHIND, |mark| crate::distance(mark, sighting.mark).min(BEHIND))
}

/// A spline's shape does not depend on the unit of time, so while fitting a frame stands for a second.
fn time_of(frame: f64) -> Time {
    Time::from_seconds(frame)
}
