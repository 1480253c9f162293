//! Cuts a film with lines, wherever no shot is written. It only chooses: what it yields is ordinary shots.
//!
//! The cheapest cut is found with every view taken to be clear. The views that it uses are then searched for, as any
//! `cover` is. What turns out to be blocked, or to cut badly, is made dearer, and the cut is found again.

mod beats;
mod edit;
mod grammar;
mod review;
mod wording;

use super::Stage;
use super::framing::Searcher;
use crate::data::Framing;
use beats::Script;
use edit::Lessons;
use grammar::Setup;
use shotlist_text::Errors;

/// The most times that the cut is found.
const MOST_ROUNDS: usize = 10;

/// One shot of a cut: a written one, or one of the director's.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Written(usize),
    /// A set-up, from one point of the script to a later one.
    Directed(Setup, [usize; 2]),
}

/// The stage with its open shots cut, and a view found for every `cover`.
pub(super) fn direct(stage: Stage) -> Result<Stage, Errors> {
    let Some(script) = Script::new(&stage) else { return Ok(stage.framed()) };
    let (mut searcher, mut lessons) = (Searcher::new(&stage), Lessons::default());
    let mut best: Option<(f64, Vec<Piece>, Vec<Option<Framing>>)> = None;
    for _ in 0..MOST_ROUNDS {
        let cut = edit::cheapest(&script, &lessons);
        let known = lessons.count();
        let (faults, framings) = review::review(&script, &cut, &mut searcher, &mut lessons);
        // A later cut knows more, so it is taken unless it has plainly more wrong with it.
        if best.as_ref().is_none_or(|best| faults <= best.0) {
            best = Some((faults, cut, framings));
        }
        if lessons.count() == known {
            break;
        }
    }
    let (_, cut, framings) = best.unwrap_or_default();
    let directed =
        Stage::new(&stage.film().with_cut(wording::shots(&script, &cut))?, stage.prepared.measurements.clone());
    Ok(directed?.with_framings(framings))
}
