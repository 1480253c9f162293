//! Finds the cheapest cut, by dynamic programming over the points of the script and its set-ups.

use super::Piece;
use super::beats::Script;
use super::grammar::{Setup, cut_cost};
use shotlist_math::Time;
use std::collections::BTreeMap;
use std::ops::Range;

/// The most beats in one shot.
const MOST_BEATS: usize = 10;
/// A cut that has proved bad is taken to be as bad this many seconds sooner or later.
const NEARBY: f64 = 2.0;

/// The set-ups on the two sides of a cut. A written shot has none.
pub(in crate::stage) type Join = [Option<Setup>; 2];

/// What searching for views has shown.
#[derive(Default)]
pub(super) struct Lessons {
    /// What a second of a set-up costs in a beat, for all that is in its way.
    pub views: BTreeMap<(usize, Setup), f64>,
    pub bad_cuts: std::collections::BTreeSet<(Join, Time)>,
}

impl Lessons {
    pub fn count(&self) -> usize {
        self.views.len() + self.bad_cuts.len()
    }

    fn cut_cost(&self, join: Join, time: Time) -> f64 {
        let near = Time::from_seconds(NEARBY);
        let known = if let [Some(from), Some(to)] = &join { cut_cost(from, to) } else { 0.0 };
        known + 30.0 * f64::from(self.bad_cuts.range((join, time - near)..=(join, time + near)).next().is_some())
    }
}

/// The cheapest way to end a shot in some set-up at some point: its cost, where it starts, and the set-up before it.
#[derive(Clone, Copy)]
struct Best {
    cost: f64,
    start: usize,
    before: Option<Setup>,
}

/// Every shot of the film, in order.
pub(super) fn cheapest(script: &Script, lessons: &Lessons) -> Vec<Piece> {
    let mut runs = script.runs.iter().peekable();
    let pieces = |shot: usize| {
        runs.next_if(|run| run.0 == shot)
            .map_or_else(|| vec![Piece::Written(shot)], |run| cut_run(script, lessons, run.1.clone()))
    };
    (0..script.stage.film().shots().len()).flat_map(pieces).collect()
}

fn cut_run(script: &Script, lessons: &Lessons, points: Range<usize>) -> Vec<Piece> {
    let (first, last, time) = (points.start, points.end - 1, |point: usize| script.points[point].time);
    let ends_film = points.end == script.points.len()
        && script.runs.last().is_some_and(|run| run.0 + 1 == script.stage.film().shots().len());
    let follows_choice =
        script.stage.film().plan.outline.passages.last().is_some_and(|passage| passage.start == time(first));
    let opening = script.opening.filter(|_| follows_choice);
    let offered: Vec<Vec<Setup>> = (first..last).map(|beat| script.setups(&script.beats[beat])).collect();
    let mut ending: Vec<BTreeMap<Setup, Best>> = vec![BTreeMap::new(); points.len()];
    for start in first..last {
        // A shot is in a set-up that one of its first beats offers.
        let mut setups: Vec<Setup> = offered[start - first..].iter().take(2).flatten().copied().collect();
        setups.sort_unstable();
        setups.dedup();
        let mut entries: Vec<(Option<Setup>, f64)> =
            ending[start - first].iter().map(|(&setup, best)| (Some(setup), best.cost)).collect();
        entries.extend((start == first).then_some((None, 0.0)));
        entries.sort_by(|a, b| a.1.total_cmp(&b.1));
        for setup in setups {
            let (mut cost, mut before) = (f64::MAX, None);
            for &(other, so_far) in &entries {
                if so_far >= cost {
                    break;
                }
                let from_wait = opening.filter(|_| start == first).map_or(0.0, |opening| cut_cost(&opening, &setup));
                let joined = so_far + from_wait + lessons.cut_cost([other, Some(setup)], time(start));
                (cost, before) = if joined < cost { (joined, other) } else { (cost, before) };
            }
            for end in (start + 1..=last).take(MOST_BEATS) {
                let beat = &script.beats[end - 1];
                cost +=
                    beat.seconds * (script.cost(&setup, beat) + lessons.views.get(&(end - 1, setup)).unwrap_or(&0.0));
                let leaving = if end == last { lessons.cut_cost([Some(setup), None], time(end)) } else { 0.0 };
                let found = Best {
                    cost: cost + leaving + script.shot_cost(&setup, [time(start), time(end)], ends_film && end == last),
                    start,
                    before,
                };
                let best = ending[end - first].entry(setup).or_insert(found);
                *best = if found.cost < best.cost { found } else { *best };
            }
        }
    }
    let (mut cut, mut end) = (Vec::new(), last);
    let mut next = ending[last - first].iter().min_by(|a, b| a.1.cost.total_cmp(&b.1.cost)).map(|(&setup, _)| setup);
    while let Some(setup) = next {
        let Best { start, before, .. } = ending[end - first][&setup];
        cut.push(Piece::Directed(setup, [start, end]));
        (next, end) = (before, start);
    }
    cut.reverse();
    cut
}
