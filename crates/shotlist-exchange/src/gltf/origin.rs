//! Where the file's origin is in the film's world, shot by shot.

use super::on_stage::OnStage;
use super::timeline::Timeline;
use super::{nearest, pixels_per_radian};
use glam::DVec3;
use shotlist::Stage;
use std::collections::BTreeMap;

/// A shot that starts farther than this from the origin is given its own.
const FAR: f64 = 10_000.0;
/// The pixels by which rounding to 32 bits could at worst move anything.
const BLUR: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Fixed([f64; 3]),
    /// It travels with the camera, which goes too far or too fast for any one place to serve.
    Riding,
}

/// Each shot's origin. It is kept from the shot before for as long as it serves.
pub(super) fn choose(stage: &Stage, timeline: &Timeline) -> BTreeMap<usize, Origin> {
    let (mut origins, mut kept, mut on_stage) = (BTreeMap::new(), DVec3::ZERO, OnStage::new(stage));
    for instants in timeline.instants.chunk_by(|a, b| a.shot == b.shot) {
        // Each place of the camera, and how large a number may be there before its rounding shows.
        let mut places: Vec<(DVec3, f64)> = Vec::new();
        for (index, instant) in instants.iter().enumerate() {
            on_stage.sample(instant.shot, instant.time);
            on_stage.select([instant.time; 2], &[]);
            let frame = on_stage.frame();
            let place = DVec3::from(frame.camera.position);
            // Times are rounded too, which costs as much as having travelled at this speed from time 0.
            let seconds = (instant.time - instants[index.saturating_sub(1)].time).seconds();
            let is_run = seconds * stage.film().rate().fps() > 0.1;
            let speed = places.last().filter(|_| is_run).map_or(0.0, |(before, _)| before.distance(place) / seconds);
            let largest = BLUR * nearest(&on_stage) / (pixels_per_radian(frame) * f64::from(f32::EPSILON));
            places.push((place, largest - speed * f64::from(instant.key)));
        }
        let serves = |origin: &DVec3| {
            origin.distance(places[0].0) < FAR
                && places.iter().all(|(place, largest)| place.distance(*origin) < *largest)
        };
        let fixed = [DVec3::ZERO, kept, places[0].0.round()].into_iter().find(serves);
        kept = fixed.unwrap_or(kept);
        origins.insert(instants[0].shot, fixed.map_or(Origin::Riding, |origin| Origin::Fixed(origin.into())));
    }
    origins
}
