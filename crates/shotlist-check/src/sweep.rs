//! Samples every shot, and passes each instant to every check that follows shots through time.

use crate::checks;
use crate::film_context::FilmContext;
use crate::sample::Sample;
use crate::shot_check::Log;
use crate::shot_context::ShotContext;
use rayon::prelude::*;
use shotlist::{Frame, Time};
use std::ops::Range;

/// A film is sampled four times a frame, unless that would take more than this many states of actors, titles and
/// signals. Then it is sampled once a frame.
const FINE_STATES: f64 = 4e7;

/// Runs the checks on every shot and every cut. Batches of shots run in parallel.
pub fn sweep(film_context: &FilmContext) -> Log {
    let (film, count) = (film_context.film, film_context.film.shots().len());
    let states = film.frame_count() as f64
        * (1 + actors_on_stage(film_context) + film.titles().len() + film.signals().len()) as f64;
    let per_frame = if 4.0 * states <= FINE_STATES { 4 } else { 1 };
    let batch = count.div_ceil(8 * rayon::current_num_threads());
    let batches: Vec<_> = (0..count).step_by(batch).map(|first| first..count.min(first + batch)).collect();
    let logs: Vec<Log> = batches.into_par_iter().map(|shots| sweep_shots(film_context, shots, per_frame)).collect();
    logs.into_iter().fold(Log::default(), Log::then)
}

/// About how many actors are visible or changing at once: the most at any of a few instants.
fn actors_on_stage(context: &FilmContext) -> usize {
    const INSTANTS: i64 = 4;
    let mut frame = Frame::default();
    let count_at = |instant| {
        let time = Time::from_ticks(context.film.length().ticks() / INSTANTS * instant);
        context.stage.sample(time, &mut frame);
        let hidden_but_changing =
            context.stage.changing_actors([time; 2]).filter(|&actor| !frame.actors[actor].visible);
        frame.actors.iter().filter(|actor| actor.visible).count() + hidden_but_changing.count()
    };
    (0..=INSTANTS).map(count_at).max().unwrap_or(0)
}

fn sweep_shots(film_context: &FilmContext, shots: Range<usize>, per_frame: i64) -> Log {
    let mut log = Log::default();
    // Two samples take turns as the previous and the current instant, so sampling allocates nothing.
    let mut samples = <[Sample; 2]>::default();
    let mut previous = shots.start.checked_sub(1).map(|index| ShotContext::new(film_context, index));
    for index in shots {
        let mut context = ShotContext::new(film_context, index);
        samples[1].fill(&context, context.shot.start);
        context.open_with(samples[1].visible());
        if let Some(previous) = &previous {
            samples[0].fill(previous, previous.shot.end);
            checks::cut([previous, &context], samples.each_ref(), &mut log);
        }
        let mut shot_checks = checks::shot_checks(&context);
        let mut instants = instants(&context, per_frame).peekable();
        while let Some((time, number)) = instants.next() {
            samples.swap(0, 1);
            let [before, now] = &mut samples;
            now.fill(&context, time);
            now.number = number;
            now.lasts = (instants.peek().map_or(context.shot.end, |next| next.0) - time).seconds();
            let before = (time > context.shot.start).then_some(&*before);
            shot_checks.iter_mut().for_each(|check| check.observe(&context, now, before, &mut log));
        }
        shot_checks.iter_mut().for_each(|check| check.finish(&context, &mut log));
        previous = Some(context);
    }
    Log { spare: Default::default(), ..log }
}

/// The instants at which a shot is examined: its start, and then `per_frame` instants for each of the film's frames, up
/// to its end. Those that fall on a whole frame come with its number.
fn instants(context: &ShotContext, per_frame: i64) -> impl Iterator<Item = (Time, Option<i64>)> + use<> {
    let (rate, start, end) = (context.film.rate(), context.shot.start, context.shot.end);
    let first = rate.frame_containing(start);
    let grid = (first * per_frame..).map(move |step| match step % per_frame {
        0 => (rate.time_of(step / per_frame), Some(step / per_frame)),
        _ => (rate.time_at(step as f64 / per_frame as f64), None),
    });
    let opening = (start, (rate.time_of(first) == start).then_some(first));
    std::iter::once(opening).chain(grid.skip_while(move |step| step.0 <= start).take_while(move |step| step.0 < end))
}
