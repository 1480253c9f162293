//! When, and through which point of the aperture, each sample of a picture looks.

use glam::DVec2;
use shotlist::{Shot, Time};

/// Evenly spread instants while the shutter is open: around `time`, but never outside its shot.
pub fn instants(time: Time, shutter: f64, shot: &Shot, count: usize) -> impl Iterator<Item = Time> + use<> {
    let half = Time::from_seconds(0.5 * shutter.clamp(0.0, 3600.0)).ticks();
    let [open, close] = [time.ticks().saturating_sub(half), time.ticks().saturating_add(half)]
        .map(|edge| edge.clamp(shot.start.ticks(), shot.end.ticks()));
    (0..count).map(move |i| Time::from_ticks(open + ((close - open) as f64 * (i as f64 + 0.5) / count as f64) as i64))
}

/// Points spread over the unit disc and balanced about its centre, in an order that has no drift over time.
pub fn pupils(count: usize) -> Vec<DVec2> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by_key(|i| i.reverse_bits());
    let point = |&i: &usize| DVec2::from_angle(GOLDEN_ANGLE * i as f64) * ((i as f64 + 0.5) / count as f64).sqrt();
    let middle = order.iter().map(point).sum::<DVec2>() / count as f64;
    order.iter().map(|i| point(i) - middle).collect()
}
