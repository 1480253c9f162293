//! The interface of a check that follows a shot through time, and the log that such checks write to.

use crate::report::Report;
use crate::sample::{Sample, SpareSamples};
use crate::shot_context::ShotContext;
use crate::title_stats::TitleStats;
use shotlist::Time;

/// A check that follows one shot through time.
pub trait ShotCheck {
    /// Examines one instant. `before` is the previous instant of the same shot, or `None` at its start.
    fn observe(&mut self, context: &ShotContext, now: &Sample, before: Option<&Sample>, log: &mut Log);

    /// Runs once, after the shot's last instant.
    fn finish(&mut self, _: &ShotContext, _: &mut Log) {}
}

/// The faults found so far, and the notes kept for checks that look across cuts. Its lists are in playing order.
#[derive(Default)]
pub struct Log {
    pub report: Report,
    pub cover_changes: Vec<CoverChange>,
    pub title_stats: Vec<TitleStats>,
    /// Whether a body that does not ride the camera was ever drawn, and whether anything was ever in frame.
    pub drew_something: bool,
    pub showed_something: bool,
    /// They are kept from shot to shot, since making one costs as much as the whole cast.
    pub spare: SpareSamples,
}

impl Log {
    /// Appends the log of later shots.
    pub fn then(mut self, later: Self) -> Self {
        self.report.merge(later.report);
        self.cover_changes.extend(later.cover_changes);
        self.title_stats.extend(later.title_stats);
        self.drew_something |= later.drew_something;
        self.showed_something |= later.showed_something;
        self
    }
}

/// The time at which the drives of `COVER_EFFECTS` changed, and their new values.
pub struct CoverChange(pub Time, pub [f64; 3]);
