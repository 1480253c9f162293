//! The course that a camera follows: its subject's, with the bob and the fidgets taken out.

use super::Brief;
use super::figure::Instant;
use crate::data::Cover;
use glam::{DVec3, DVec4};
use shotlist_math::{Interpolation, Key, Spline, Time};
use shotlist_pose::{short_way, yaw_of};
use std::sync::Arc;

const SECONDS_APART: f64 = 0.125;
/// The width of the smoothing, in samples. Two steps of a walk fit well inside it.
const SMOOTHING: f64 = 3.5;
/// How far the subject may stray before the camera goes after it, as a share of its head.
const DEAD_ZONE: f64 = 0.05;

pub(super) struct Course {
    pub path: Arc<Spline<4>>,
    /// The middle of the box around the subject's true places, and half that box's size.
    pub centre: DVec3,
    pub spread: DVec3,
}

/// `subject` gives its place and the way that its body faces.
pub(super) fn follow(
    brief: &Brief,
    instants: &[Instant],
    mut subject: impl FnMut(Time) -> (DVec3, DVec3),
) -> Option<Course> {
    let [first, last] =
        [instants.iter().find(|instant| instant.counts)?.time, instants.iter().rfind(|instant| instant.counts)?.time];
    let (times, mut heading) = (Vec::from_iter(brief.times(SECONDS_APART, 20_000.0)), 0.0);
    let mut sample = |time: &Time| {
        let (place, forward) = subject((*time).clamp(first, last));
        heading += short_way(yaw_of(forward) - heading);
        place.extend(if brief.coverage.cover == Cover::WalkAndTalk { heading } else { 0.0 })
    };
    let raw: Vec<DVec4> = times.iter().map(&mut sample).collect();
    let [low, high] =
        [DVec3::min, DVec3::max].map(|pick| raw.iter().map(|point| point.truncate()).reduce(pick).unwrap_or_default());

    let (mut trailing, slack) = (smoothed(&raw), DEAD_ZONE * instants[0].on.head_height);
    for index in 1..trailing.len() {
        let (wanted, before) = (trailing[index], trailing[index - 1].truncate());
        trailing[index] = (wanted.truncate() + (before - wanted.truncate()).clamp_length_max(slack)).extend(wanted.w);
    }
    // A turn is measured from the instant that the camera's bearing is.
    let (path, typical) = (smoothed(&trailing), 2 * raw.len() / 3);
    let mut keys: Vec<Key<4>> = times
        .iter()
        .zip(&path)
        .map(|(&time, point)| Key::new(time, (*point - DVec4::W * path[typical].w).into(), None))
        .collect();
    keys.dedup_by_key(|key| key.at);
    Some(Course {
        path: Arc::new(Spline::new(&keys, Interpolation::CatmullRom)?),
        centre: low.midpoint(high),
        spread: 0.5 * (high - low),
    })
}

/// Fits a straight line near each point. Unlike a mean, that keeps up with a steady walk to the very ends.
fn smoothed(points: &[DVec4]) -> Vec<DVec4> {
    let reach = (3.0 * SMOOTHING) as usize;
    let fit = |index: usize| {
        let (mut moments, mut sums) = ([0.0; 3], [DVec4::ZERO; 2]);
        for (other, point) in points.iter().enumerate().take(index + reach + 1).skip(index.saturating_sub(reach)) {
            let apart = other as f64 - index as f64;
            let (weight, point) = (libm::exp(-0.5 * apart * apart / (SMOOTHING * SMOOTHING)), *point - points[index]);
            moments = [moments[0] + weight, moments[1] + weight * apart, moments[2] + weight * apart * apart];
            sums = [sums[0] + point * weight, sums[1] + point * weight * apart];
        }
        points[index]
            + (sums[0] * moments[2] - sums[1] * moments[1]) / (moments[0] * moments[2] - moments[1] * moments[1])
    };
    (0..points.len()).map(fit).collect()
}
