//! Cues that fall outside the film, or that fire more often than the signals they drive can follow.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::{Fault, Report};
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use shotlist::inspect::SignalKind;
use shotlist::{Cue, Time};

/// A flash of fewer frames than this can fall between two.
const SHORTEST_FLASH: f64 = 1.5;

pub fn check(context: &FilmContext, report: &mut Report) {
    let (film, cues) = (context.film, context.film.cues());
    let fault = |code, time, place| Fault::new(code, film.shot_at(time), time, place);
    for cue in cues {
        let outside = |time: Time| (Time::ZERO - time).max(time - film.length());
        if let Some((entry, &time)) = cue
            .times
            .iter()
            .enumerate()
            .max_by_key(|&(_, &time)| outside(time))
            .filter(|(_, time)| outside(**time) > Time::ZERO)
        {
            let seconds = outside(time).seconds();
            report.add(fault(Code::CueOutsideFilm, time, cue.place).high(seconds), || {
                let side = if time < Time::ZERO { "before the film starts" } else { "after the film ends" };
                (
                    format!("`{}.{}` is {} s {side}, and never fires", cue.name, entry + 1, words::number(seconds)),
                    "time it from a shot's edge, as in \"chase.end - 1\", so that it follows the edit",
                )
            });
        }
    }
    for (name, signal) in film.signals().iter().zip(film.signal_info()) {
        match signal.kind {
            SignalKind::Count { cue, from, step, refill, .. } if from > 0.0 && step < 0.0 => {
                let capacity = (from / -step + 1e-9).floor() as usize;
                if let Some((time, used)) = overdrawn(&cues[cue], refill.map(|refill| &cues[refill]), capacity) {
                    report.add(fault(Code::OverCapacity, time, signal.place).high(used as f64), || {
                        (
                            format!(
                                "`{}` fires {used} times, but `{name}` has only {capacity} to give",
                                cues[cue].name
                            ),
                            "remove entries, raise `from`, or name a `refill` cue",
                        )
                    });
                }
            }
            SignalKind::Cycle { cue, length } => {
                let gaps = cues[cue].times.windows(2).map(|pair| (pair[1], (pair[1] - pair[0]).seconds()));
                for (time, gap) in gaps.filter(|&(_, gap)| gap < length - 1e-6) {
                    report.add(fault(Code::CycleOverlap, time, signal.place).low(gap), || {
                        let [gap, length] = [gap, length].map(words::number);
                        (
                            format!(
                                "`{}` fires again after {gap} s, but a cycle of `{name}` takes {length} s",
                                cues[cue].name
                            ),
                            "space the entries out, or shorten the cycle's `length`",
                        )
                    });
                }
            }
            SignalKind::Flash { cue, length } => {
                let frames = length * film.rate().fps();
                if let Some(&time) = cues[cue].times.first().filter(|_| frames < SHORTEST_FLASH - 1e-6) {
                    report.add(fault(Code::FlashTooShort, time, signal.place).low(frames), || {
                        (
                            format!(
                                "`{name}` lasts {} frames, so it can fall between two and never be seen",
                                words::number(frames)
                            ),
                            "give it a `length` of \"2f\" or more",
                        )
                    });
                }
            }
            _ => {}
        }
    }
}

/// Finds a run of entries between refills that exceeds `capacity`. Returns the time of the first entry too many, and
/// the length of the run.
fn overdrawn(cue: &Cue, refill: Option<&Cue>, capacity: usize) -> Option<(Time, usize)> {
    let refills = |time: Time| refill.map_or(0, |refill| refill.times.partition_point(|&at| at <= time));
    cue.times.chunk_by(|&a, &b| refills(a) == refills(b)).find_map(|run| Some((*run.get(capacity)?, run.len())))
}

/// Counters with too few digits for their signal.
pub struct Counters;

impl ShotCheck for Counters {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        for counter in context.film.counters().iter().filter(|counter| now.visibility[counter.actor].framed) {
            let (value, most) = (now.frame.signals[counter.signal].round(), 10f64.powi(counter.digits as i32) - 1.0);
            if value > most {
                let place = context.film.actors()[counter.actor].place;
                log.report.add(context.fault(Code::CounterOverflow, now.time(), place).high(value), || {
                    (
                        format!("{} must show {value}, but its digits stop at {most}", context.name(counter.actor)),
                        "give the counter more `digits`",
                    )
                });
            }
        }
    }
}
