//! Runs of frames over which an error keeps its sign.

use super::{Channel, Pairing, Tolerance};
use std::ops::Range;

/// An error under this share of the tolerance has no sign.
const LEVEL: f64 = 0.1;
/// A run shorter than this is noise, unless it is out of tolerance.
const SHORTEST: usize = 3;
/// One frame that is out by this many tolerances fails its band, whatever the mean.
const SPIKE: f64 = 3.0;

/// A run of frames over which one measurement's error keeps its sign, so that opposite errors cannot cancel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Band {
    /// The measurement, by its key in a track file.
    pub channel: String,
    /// From its first frame to just after its last.
    pub frames: Range<i64>,
    /// How many of them have the measurement in both tracks.
    pub count: usize,
    /// How many have it in only one.
    pub missing: usize,
    /// The signed mean of the errors.
    pub mean: f64,
    /// The mean of their sizes.
    pub mean_absolute: f64,
    /// The largest error, with its sign.
    pub worst: f64,
    /// Its frame.
    pub worst_frame: i64,
    /// What the sign says of our picture, such as "dark" or "left"; empty for an error too small to have one.
    pub meaning: &'static str,
    /// Whether it is within tolerance.
    pub passed: bool,
}

pub(super) fn split(pairings: &[Pairing], channel: &Channel, tolerance: &Tolerance) -> Vec<Band> {
    let limit = tolerance.of(channel);
    let sign = |error: f64| if error.abs() <= LEVEL * limit { 0 } else { error.signum() as i8 };
    let errors: Vec<(i64, f64)> =
        pairings.iter().filter_map(|p| Some((p.frame, channel.error(p.values(channel))?))).collect();
    let lopsided = pairings.iter().filter(|p| p.values(channel).iter().flatten().count() == 1);
    let missing: Vec<i64> = lopsided.map(|pairing| pairing.frame).collect();
    // The subject's absence is the section's to report, and an axis comes and goes with the subject's shape.
    let lost =
        matches!(channel, Channel::Landmark(..)) && missing.len() as f64 > tolerance.missing * pairings.len() as f64;

    // Each band's sign, whether it ever leaves the tolerance, and its errors.
    // Noise joins the band before it, but never thins out one that may fail.
    let mut bands: Vec<(i8, bool, Vec<_>)> = Vec::new();
    for run in errors.chunk_by(|a, b| sign(a.1) == sign(b.1)) {
        let (side, over) = (sign(run[0].1), run.iter().any(|(_, error)| error.abs() > limit));
        match bands.last_mut() {
            Some((before, was_over, band)) if *before == side || (run.len() < SHORTEST && !over && !*was_over) => {
                band.extend(run);
                *was_over |= over;
            }
            _ => bands.push((side, over, run.to_vec())),
        }
    }
    let mut bands: Vec<Vec<(i64, f64)>> = bands.into_iter().map(|(.., errors)| errors).collect();
    if bands.is_empty() && lost {
        bands.push(Vec::new());
    }

    let starts: Vec<i64> = bands.iter().skip(1).map(|errors| errors[0].0).collect();
    let summarise = |(index, errors): (usize, &Vec<(i64, f64)>)| {
        let own = |frame: &&i64| starts.partition_point(|start| start <= frame) == index;
        let missing: Vec<i64> = missing.iter().filter(own).copied().collect();
        let frames = || errors.iter().map(|(frame, _)| *frame).chain(missing.iter().copied());
        let first = frames().min().unwrap_or(0);
        let mean =
            |of: fn(f64) -> f64| errors.iter().fold(0.0, |sum, (_, e)| sum + of(*e)) / errors.len().max(1) as f64;
        let (mean, mean_absolute) = (mean(|error| error), mean(f64::abs));
        let worst =
            errors.iter().copied().reduce(|worst, next| if next.1.abs() > worst.1.abs() { next } else { worst });
        let (worst_frame, worst) = worst.unwrap_or((first, 0.0));
        let lost = lost && !missing.is_empty();
        Band {
            channel: channel.name(),
            frames: first..frames().max().unwrap_or(0) + 1,
            count: errors.len(),
            missing: missing.len(),
            mean,
            mean_absolute,
            worst,
            worst_frame,
            meaning: match sign(mean) {
                0 if lost => "missing",
                0 => "",
                side => channel.meanings()[usize::from(side > 0)],
            },
            passed: mean_absolute <= limit && worst.abs() <= SPIKE * limit && !lost,
        }
    };
    bands.iter().enumerate().map(summarise).collect()
}
