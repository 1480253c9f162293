//! Rows whose box is not to be trusted.

use crate::{Row, Subject, Track};

/// A box this near an edge may run over it.
const EDGE: f64 = 0.005;
/// A centroid does not move farther than this in a frame.
const FASTEST: f64 = 0.03;
/// A step in the logarithm of the width that the area does not share is a second patch, if it is over this.
const JUMP: f64 = 0.1;

/// Why a row's box does not give the subject's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// No neighbouring frame agrees with it: a flash, or a glitch.
    Transient,
    /// The box spans the whole frame.
    Saturated,
    /// The box runs into an edge of the frame.
    Truncated,
    /// The box takes in a second patch. This one can be corrected, so the row is still usable.
    Inflated,
}

impl Fault {
    /// Every fault, in the order in which they are tested.
    pub const ALL: &[Self] = &[Self::Transient, Self::Saturated, Self::Truncated, Self::Inflated];

    /// Its name in a track file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Transient => "transient",
            Self::Saturated => "saturated",
            Self::Truncated => "truncated",
            Self::Inflated => "inflated",
        }
    }
}

impl Track {
    /// Each row's fault: `None` for a sound row, and for one with no subject.
    pub fn faults(&self) -> Vec<Option<Fault>> {
        let mut faults = self.fatal_faults();
        let inflation = self.inflation(&self.rows, &faults);
        // The sum counts from the first row, which may itself be inflated, so the tightest box is the sound one.
        let least = inflation.iter().flatten().copied().fold(0.0, f64::min);
        for (fault, inflation) in faults.iter_mut().zip(inflation) {
            if inflation.is_some_and(|inflation| inflation - least > JUMP) {
                *fault = Some(Fault::Inflated);
            }
        }
        faults
    }

    /// Each row's fault, if it is one that cannot be corrected.
    pub(crate) fn fatal_faults(&self) -> Vec<Option<Fault>> {
        let step = i64::from(self.step());
        let fault = |row: &Row| {
            let Subject { centroid, size, .. } = row.subject?;
            let agrees = |frame| {
                let other = self.row(frame).and_then(|row| row.subject);
                other.is_some_and(|other| crate::distance(other.centroid, centroid) <= FASTEST * step as f64)
            };
            let touches = |axis: usize| {
                centroid[axis] - 0.5 * size[axis] < EDGE || centroid[axis] + 0.5 * size[axis] > 1.0 - EDGE
            };
            if !(self.is_exact() || agrees(row.frame - step) || agrees(row.frame + step)) {
                Some(Fault::Transient)
            } else if size[0].max(size[1]) >= 1.0 - EDGE {
                Some(Fault::Saturated)
            } else {
                (touches(0) || touches(1)).then_some(Fault::Truncated)
            }
        };
        self.rows.iter().map(fault).collect()
    }

    /// For each usable row of a run, the logarithm of how much wider its box has jumped since the first.
    pub(crate) fn inflation(&self, rows: &[Row], faults: &[Option<Fault>]) -> Vec<Option<f64>> {
        let (mut sum, mut before) = (0.0, None);
        let accumulate = |(row, fault): (&Row, &Option<Fault>)| {
            let subject = row.subject.filter(|s| fault.is_none() && s.size[0] > 0.0)?;
            // An area that was rounded to nothing says nothing about the width.
            if subject.area > 0.0 && !self.is_exact() {
                let slack = libm::log(subject.size[0]) - 0.5 * libm::log(subject.area);
                let jump = slack - before.replace(slack).unwrap_or(slack);
                sum += if jump.abs() > JUMP { jump } else { 0.0 };
            }
            Some(sum)
        };
        rows.iter().zip(faults).map(accumulate).collect()
    }
}
