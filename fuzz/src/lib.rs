//! What the fuzzers share.

#[path = "../../crates/shotlist-games/tests/it/files/mod.rs"]
pub mod files;
mod mutate;
pub mod seeds;
#[path = "../../crates/shotlist-games/tests/it/survive.rs"]
pub mod survive;

pub use mutate::mutate_text;

use shotlist::{Film, Frame, Source, Stage, Time};
use std::io;
use std::path::Path;

/// Files that exist only in memory, by name.
pub struct Memory(pub Vec<(&'static str, Vec<u8>)>);

impl Source for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, bytes)| bytes.clone()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Something with a camera that follows a live actor, for takes.
pub const LIVE_FILM: &str = "format = 1
    actors.hero = { live = true, shape.sphere = 1 }
    camera = { position = { follow = 'hero', offset = [0, 2, 6], lag = 0.3 }, aim.look_at = 'hero', keep_in_view = 'hero' }
    shots = [{ name = 'one', length = 0.2 }]";

/// Prepares a film that must load.
pub fn stage(film: &str) -> Stage {
    Film::parse(film).and_then(|film| film.prepare(&())).unwrap_or_else(|errors| panic!("{errors}\n{film}"))
}

/// One frame.
pub fn sample(stage: &Stage, seconds: f64) -> Frame {
    let mut frame = stage.frame();
    stage.sample(Time::from_seconds(seconds), &mut frame);
    frame
}

/// Samples the start, middle and end of the first shots: every number is finite, and the order makes no difference.
pub fn sample_throughout(stage: &Stage) {
    let shots = stage.film().shots().iter().take(8);
    let times: Vec<Time> = shots
        .flat_map(|shot| [shot.start, shot.start + Time::from_ticks((shot.end - shot.start).ticks() / 3), shot.end])
        .collect();
    let mut frame = stage.frame();
    let mut at = |time: Time| {
        let view = stage.sample_view(time, &mut frame);
        stage.sample(time, &mut frame);
        assert_eq!((view.camera, view.lens), (frame.camera, frame.lens));
        frame.clone()
    };
    let frames: Vec<Frame> = times.iter().map(|&time| at(time)).collect();
    for (&time, before) in times.iter().zip(&frames).rev() {
        // A NaN anywhere is unequal to itself.
        assert!(at(time) == *before, "{before:?}");
        let poses = before.actors.iter().map(|actor| actor.pose).chain([before.camera]);
        let numbers = poses.flat_map(|pose| pose.position.into_iter().chain(pose.rotation));
        assert!(numbers.chain(before.signals.iter().copied()).all(f64::is_finite), "{before:?}");
    }
}
