//! Flashes that come too often to be safe, or are driven too hard to look like light.

use crate::code::Code;
use crate::film_context::{COVER_EFFECTS, FilmContext};
use crate::report::Fault;
use crate::sample::Sample;
use crate::shot_check::{CoverChange, Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use shotlist::Time;

/// The most full flashes in a second.
const SAFE_RATE: usize = 3;
/// A full flash rises by `SWING` to at least `FULL`, and has fallen by `SWING` before the next.
const FULL: f64 = 0.75;
const SWING: f64 = 0.3;
/// A flash that is driven past `CLIPPED` for more than `CLIPPED_SECONDS` looks like a flat white area.
const CLIPPED: f64 = 2.0;
const CLIPPED_SECONDS: f64 = 0.25;

#[derive(Default)]
pub struct Flashes {
    /// Seconds for which the flash has been overdriven.
    overdriven: f64,
}

impl ShotCheck for Flashes {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        let drives = context.cover_drives(&now.frame);
        if log.cover_changes.last().is_none_or(|last| last.1 != drives) {
            log.cover_changes.push(CoverChange(now.time(), drives));
        }
        self.overdriven = if drives[0] > CLIPPED { self.overdriven + now.lasts } else { 0.0 };
        if self.overdriven > CLIPPED_SECONDS {
            let place = context.place(context.index, &["effects", "flash"]);
            log.report.add(context.fault(Code::FlashClipped, now.time(), place).high(drives[0]), || {
                (
                    format!("the flash is driven to {}, and clips to a white slab", words::number(drives[0])),
                    "lower its `gain`, so that it peaks near 1; for a white screen use `whiteout`",
                )
            });
        }
    }
}

/// The times at which one of `COVER_EFFECTS` reaches a full flash.
fn flashes(cover_changes: &[CoverChange], effect: usize) -> Vec<Time> {
    // `extreme` is the highest drive since the effect lit, or the lowest since it went dark.
    let (mut times, mut lit, mut extreme) = (Vec::new(), false, 0.0_f64);
    for &CoverChange(time, drives) in cover_changes {
        let drive = drives[effect];
        let turns = if lit { drive <= extreme - SWING } else { drive >= FULL.max(extreme + SWING) };
        lit ^= turns;
        extreme = if turns {
            drive
        } else if lit {
            extreme.max(drive)
        } else {
            extreme.min(drive)
        };
        // A film that opens on black has not flashed.
        times.extend((turns && lit && (time > Time::ZERO || COVER_EFFECTS[effect] != "blackout")).then_some(time));
    }
    times
}

/// Reports any second of the film that has too many flashes, even if it spans a cut.
pub fn rate(context: &FilmContext, log: &mut Log) {
    let film = context.film;
    let mut all: Vec<(Time, usize)> = (0..COVER_EFFECTS.len())
        .flat_map(|effect| flashes(&log.cover_changes, effect).into_iter().map(move |time| (time, effect)))
        .collect();
    all.sort_unstable();
    // Effects that fire together are one flash.
    all.dedup_by(|later, earlier| later.1 != earlier.1 && later.0 - earlier.0 <= context.frame());
    // Flashes are timed to a quarter of a frame, and exactly three a second is safe.
    let second = Time::from_seconds(1.0 - 0.26 / film.rate().fps());
    let mut burst: Option<(usize, shotlist::Place)> = None;
    for (index, &(time, effect)) in all.iter().enumerate() {
        let count = all[index..].partition_point(|later| later.0 - time < second);
        if count <= SAFE_RATE {
            continue;
        }
        // The flash that is one too many decides whose fault it is. A burst that runs on through cuts has one cause.
        let (excess, _) = all[index + SAFE_RATE];
        let shot = film.shot_at(excess);
        let ongoing = burst.filter(|&(end, _)| index < end).map(|burst| burst.1);
        let place = ongoing.unwrap_or_else(|| context.place(film.shot_at(time), &["effects", COVER_EFFECTS[effect]]));
        burst = Some((index + count, place));
        log.report.add(Fault::new(Code::FlashRate, shot, excess, place).high(count as f64), || {
            (
                format!(
                    "the whole picture flashes {count} times in one second; more than {SAFE_RATE} can cause seizures"
                ),
                "space the flashes out, keep their `gain` under 0.7, or confine them to a mark with `target`",
            )
        });
    }
}
