//! Matching a film to a reference: measure a [`Track`], make a [`Comparison`] of two, and fit [`Beats`] or a [`Line`].
//!
//! ```
//! use shotlist_match::{Beats, Goal, Survey, Timing, Track, View};
//! use shotlist_math::Pose;
//!
//! let track = Track::parse(
//!     "frame, cx,   cy,  w,   h,   area
//!      0,     0.30, 0.5, 0.1, 0.1, 0.01
//!      1,     0.32, 0.5, 0.1, 0.1, 0.01
//!      2,     0.34, 0.5, 0.1, 0.1, 0.01",
//! )?;
//! // A width in the frame becomes a range, given the subject's size and the lens.
//! let mut survey = Survey::default();
//! survey.length = Some(20.0);
//! let sightings = track.sightings(&survey, &|_| View::new(Pose::IDENTITY, 45.0, 16.0 / 9.0))?;
//!
//! let fit = Beats::fit(&sightings, &Goal::default())?;
//! assert_eq!(fit.beats.len(), 2);
//! print!("{}", fit.placement(&Timing::new(0.0, None)).to_toml("ship"));
//! # Ok::<(), shotlist_match::Error>(())
//! ```

mod compare;
mod error;
mod fault;
mod file;
mod fit;
mod measure;
mod range;
mod track;

pub use compare::{Band, Comparison, Section, Shift, Terms, Tolerance};
pub use error::Error;
pub use fault::Fault;
pub use fit::{Beat, Beats, Goal, Line, Placement, Residuals, Timing};
#[doc(hidden)]
pub use measure::frames_in;
pub use measure::{Detector, Progress, Spot};
pub use range::{Pair, Sighting, Survey, View};
pub use track::{Method, Row, Selection, Subject, Track};

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    glam::DVec2::from(a).distance(b.into())
}

/// A number to so many significant digits.
fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value)
}
