//! Tests of tracking, comparing and fitting. Every expected value follows from how its input was made.

mod compare;
mod detect;
mod faults;
mod files;
mod film;
mod fit;
mod write;

use shotlist_match::{Row, Subject, Track, View};
use shotlist_math::Pose;

/// The frame's width one metre from the lens, at 45° and 16:9.
const FRAME_WIDTH: f64 = 2.0 * (std::f64::consts::SQRT_2 - 1.0) * 16.0 / 9.0;

fn view(_: &Row) -> View {
    View::new(Pose::IDENTITY, 45.0, 16.0 / 9.0)
}

/// A row whose subject fills a square box.
fn row(frame: i64, centroid: [f64; 2], width: f64) -> Row {
    Row::new(frame, Some(Subject::new(centroid, [width; 2], width * width)))
}

fn track(rows: impl IntoIterator<Item = Row>) -> Track {
    Track::new(rows.into_iter().collect()).unwrap()
}

#[track_caller]
fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
