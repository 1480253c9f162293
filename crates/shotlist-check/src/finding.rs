//! What the checker reports.

use shotlist::{Diagnostic, Time};

/// One thing that is wrong with a film. One cause gives one finding, however many frames it spoils.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of fault, as a shot's `allow` names it.
    pub code: &'static str,
    /// An index into [`Film::shots`](shotlist::Film::shots).
    pub shot: usize,
    /// The film time at which it is worst.
    pub time: Time,
    /// The frame of that shot that is nearest to `time`.
    pub frame: i64,
    /// What was measured there, in metres, degrees, seconds, frames or as a share; `None` where there is nothing to measure.
    pub value: Option<f64>,
    /// Its severity, message, fix, file and line. It displays with an excerpt of the film.
    pub diagnostic: Diagnostic,
}
