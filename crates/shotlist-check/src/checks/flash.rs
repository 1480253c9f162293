//! Flashes that come too often to be safe, or are driven too hard to look like light.

use crate::code::Code;
use crate::report::Fault;
use crate::staging::Staging;
use crate::survey::{Survey, VEILS};
use crate::sweep::{Log, Watch};
use crate::view::View;
use crate::words;
use shotlist::Time;

/// The most full flashes in a second.
const SAFE_RATE: usize = 3;
/// A full flash rises by `SWING` to at least `FULL`, and has fallen by `SWING` before the next.
const FULL: f64 = 0.75;
const SWING: f64 = 0.3;
/// A flash driven past this for this many seconds is a white slab.
const SLAB: f64 = 2.0;
const SLAB_SECONDS: f64 = 0.25;

/// The drives of `VEILS` from an instant on.
pub struct Level(Time, [f64; 3]);

#[derive(Default)]
pub struct Flashes {
    /// Seconds for which the flash has been overdriven.
    overdriven: f64,
}

impl Watch for Flashes {
    fn see(&mut self, staging: &Staging, now: &View, _: Option<&View>, log: &mut Log) {
        let drives = staging.veils(&now.frame);
        if log.levels.last().is_none_or(|last| last.1 != drives) {
            log.levels.push(Level(now.time(), drives));
        }
        self.overdriven = if drives[0] > SLAB { self.overdriven + now.lasts } else { 0.0 };
        if self.overdriven > SLAB_SECONDS {
            let place = staging.place(staging.index, &["effects", "flash"]);
            log.report.add(staging.fault(Code::FlashClipped, now.time(), place).high(drives[0]), || {
                (
                    format!("the flash is driven to {}, and clips to a white slab", words::number(drives[0])),
                    "lower its `gain`, so that it peaks near 1; for a white screen use `whiteout`",
                )
            });
        }
    }
}

/// When each full flash of one effect reaches full.
fn flashes(levels: &[Level], effect: usize) -> Vec<Time> {
    let (mut times, mut lit, mut extreme) = (Vec::new(), false, 0.0_f64);
    for &Level(time, drives) in levels {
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
        times.extend((turns && lit && (time > Time::ZERO || VEILS[effect] != "blackout")).then_some(time));
    }
    times
}

/// Looks across cuts, since a viewer does.
pub fn rate(survey: &Survey, log: &mut Log) {
    let film = survey.film;
    let mut all: Vec<(Time, usize)> = (0..VEILS.len())
        .flat_map(|effect| flashes(&log.levels, effect).into_iter().map(move |time| (time, effect)))
        .collect();
    all.sort_unstable();
    // Effects that fire together are one flash.
    all.dedup_by(|later, earlier| later.1 != earlier.1 && later.0 - earlier.0 <= survey.frame());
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
        let place = ongoing.unwrap_or_else(|| survey.place(film.shot_at(time), &["effects", VEILS[effect]]));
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
