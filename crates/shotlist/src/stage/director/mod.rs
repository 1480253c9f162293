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
use crate::film::PassageCut;
use crate::timing::arrangement::landmarks;
pub(super) use beats::MOST_IN_WIDE;
use beats::Script;
use edit::{Join, Lessons};
pub(super) use grammar::Setup;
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

pub(super) struct Cut {
    pub shots: PassageCut,
    /// Every shot's view, in order, with its index in the stage if it was there already.
    pub views: Vec<(Option<usize>, Option<Framing>)>,
    /// The set-up of the last shot, if that is the director's.
    pub ending: Option<Setup>,
}

/// The stage with its open shots cut, and a view found for every `cover`.
pub(super) fn direct(stage: Stage) -> Result<Stage, Errors> {
    let cut = cut(&stage, Vec::new(), [None; 2])?;
    let stage = if cut.shots.shots.is_empty() {
        stage
    } else {
        Stage::new(&stage.film().with_cut(cut.shots)?, stage.prepared.measurements.clone())?
    };
    Ok(stage.with_framings(cut.views.into_iter().map(|view| view.1).collect()))
}

/// Cuts the open shots of a stage's last passage. `known` are the views of the shots before that, and `waits` are the
/// set-ups of the waits before and after it, if they have been settled on.
pub(super) fn cut(stage: &Stage, known: Vec<Option<Framing>>, waits: Join) -> Result<Cut, Errors> {
    let (outline, mut searcher, mut lessons) =
        (&stage.film().plan.outline, Searcher::new(stage, known), Lessons::default());
    let landmarks = outline.passages.len().checked_sub(1).map_or(Vec::new(), |passage| landmarks(outline, passage));
    let Some(script) = Script::new(stage, waits) else {
        let views = (0..outline.shots.len())
            .map(|shot| (Some(shot), searcher.written(shot).map(|found| found.framing)))
            .collect();
        return Ok(Cut { shots: PassageCut { shots: Vec::new(), landmarks }, views, ending: None });
    };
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
    let shots = cut.iter().map(|&piece| if let Piece::Written(shot) = piece { Some(shot) } else { None });
    let ending = if let Some(&Piece::Directed(setup, _)) = cut.last() { Some(setup) } else { None };
    Ok(Cut {
        shots: PassageCut { shots: wording::shots(&script, &cut)?, landmarks },
        views: shots.zip(framings).collect(),
        ending,
    })
}
