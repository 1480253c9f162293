//! Samples every shot once, and shows each instant to every check that watches.

use crate::checks::{self, Glimpse, Level};
use crate::report::Report;
use crate::staging::Staging;
use crate::survey::Survey;
use crate::view::View;
use rayon::prelude::*;
use shotlist::Time;
use std::ops::Range;

/// Past this many states of actors, titles and signals, a film is examined at whole frames only.
const FINE_STATES: f64 = 4e7;

/// A check that follows one shot through time.
pub trait Watch {
    /// `before` is the previous instant of the same shot.
    fn see(&mut self, staging: &Staging, now: &View, before: Option<&View>, log: &mut Log);

    fn finish(&mut self, _: &Staging, _: &mut Log) {}
}

/// Faults, and what is noted for the checks that look across cuts. Its lists are in playing order.
#[derive(Default)]
pub struct Log {
    pub report: Report,
    pub levels: Vec<Level>,
    pub glimpses: Vec<Glimpse>,
    /// Whether any body off the rig was ever drawn, and whether anything was ever in frame.
    pub drew_something: bool,
    pub showed_something: bool,
}

impl Log {
    fn then(mut self, later: Self) -> Self {
        self.report.merge(later.report);
        self.levels.extend(later.levels);
        self.glimpses.extend(later.glimpses);
        self.drew_something |= later.drew_something;
        self.showed_something |= later.showed_something;
        self
    }
}

pub fn sweep(survey: &Survey) -> Log {
    let (film, count) = (survey.film, survey.film.shots().len());
    let states =
        film.frame_count() as f64 * (1 + film.actors().len() + film.titles().len() + film.signals().len()) as f64;
    let per_frame = if 4.0 * states <= FINE_STATES { 4 } else { 1 };
    let batch = count.div_ceil(8 * rayon::current_num_threads());
    let batches: Vec<_> = (0..count).step_by(batch).map(|first| first..count.min(first + batch)).collect();
    let logs: Vec<Log> = batches.into_par_iter().map(|shots| sweep_shots(survey, shots, per_frame)).collect();
    logs.into_iter().fold(Log::default(), Log::then)
}

fn sweep_shots(survey: &Survey, shots: Range<usize>, per_frame: i64) -> Log {
    let mut log = Log::default();
    let mut views = <[View; 2]>::default();
    let mut previous = shots.start.checked_sub(1).map(|index| Staging::new(survey, index));
    for index in shots {
        let staging = Staging::new(survey, index);
        if let Some(previous) = &previous {
            views[0].sample(previous, previous.shot.end);
            views[1].sample(&staging, staging.shot.start);
            checks::cut([previous, &staging], views.each_ref(), &mut log.report);
        }
        let mut watches = checks::watches(&staging);
        let mut instants = instants(&staging, per_frame).peekable();
        while let Some((time, number)) = instants.next() {
            views.swap(0, 1);
            let [before, now] = &mut views;
            now.sample(&staging, time);
            now.number = number;
            now.lasts = (instants.peek().map_or(staging.shot.end, |next| next.0) - time).seconds();
            let before = (time > staging.shot.start).then_some(&*before);
            watches.iter_mut().for_each(|watch| watch.see(&staging, now, before, &mut log));
        }
        watches.iter_mut().for_each(|watch| watch.finish(&staging, &mut log));
        previous = Some(staging);
    }
    log
}

/// A shot's start, and then the film's own grid up to its end, each with its frame number if it has one.
fn instants(staging: &Staging, per_frame: i64) -> impl Iterator<Item = (Time, Option<i64>)> + use<> {
    let (rate, start, end) = (staging.film.rate(), staging.shot.start, staging.shot.end);
    let first = rate.frame_containing(start);
    let grid = (first * per_frame..).map(move |step| match step % per_frame {
        0 => (rate.time_of(step / per_frame), Some(step / per_frame)),
        _ => (rate.time_at(step as f64 / per_frame as f64), None),
    });
    let opening = (start, (rate.time_of(first) == start).then_some(first));
    std::iter::once(opening).chain(grid.skip_while(move |step| step.0 <= start).take_while(move |step| step.0 < end))
}
