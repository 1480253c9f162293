//! When things happen: the shots' places in time, cues, signals and spans.

pub mod arrangement;
pub mod cue;
pub mod envelope;
pub mod schedule;
pub mod signal;
pub mod span;
