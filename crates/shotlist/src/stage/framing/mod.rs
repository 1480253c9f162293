//! Searches for the view that a `cover` asks for: of the face as it is posed, past whatever is in the way.
//!
//! The shot is sampled at a few instants. Candidate cameras are then tried in order of how near they are to the
//! textbook's, each at a cost for what it hides or loses, until no untried one could beat the best.

mod candidates;
mod figure;
mod judge;
mod steady;

use super::Stage;
use crate::data::{Framing, RoleId};
use crate::kit::Now;
use crate::motion::position::Coverage;
use shotlist_math::Time;

/// A view, and how far it is from ideal. Under 1 it is good, and from 3 on something is plainly wrong.
pub(crate) struct Found {
    pub framing: Framing,
    pub cost: f64,
}

/// What is asked for.
pub(crate) struct Brief<'a> {
    pub coverage: &'a Coverage,
    pub span: [Time; 2],
    /// The shot whose keys pose the actors. With none, each instant is in whichever shot holds it.
    pub shot: Option<usize>,
    /// The focal length that the author gave.
    pub focal: Option<f64>,
    /// That of an earlier shot which this one should match.
    pub matching: Option<f64>,
}

/// A view for each shot whose camera has a `cover` to search for.
pub(super) fn search_all(stage: &Stage) -> Vec<Option<Framing>> {
    let (plan, mut lenses) = (&stage.film.plan, std::collections::BTreeMap::new());
    let search_shot = |(index, shot): (usize, &crate::data::Shot)| {
        let (position, lens) = (&plan.role_in(Some(index), RoleId::CAMERA).position, plan.lens(&plan.shot_plans[index]));
        let coverage = position.form_as::<Coverage>().filter(|coverage| coverage.is_searched)?;
        let is_free = lens.is_left_to(position.source.shot.is_some());
        let focal = (!is_free).then(|| Now::with(&plan.outline, shot.start, |now| lens.authored(now).focal));
        // Shots of one kind between two people match, whichever of them each is on.
        let pair = (coverage.cover, coverage.with.map(|with| [with.min(coverage.on), with.max(coverage.on)]));
        let found = search(stage, &Brief { coverage, span: [shot.start, shot.end], shot: Some(index), focal, matching: lenses.get(&pair).copied() })?;
        lenses.insert(pair, found.framing.focal);
        Some(found.framing)
    };
    plan.outline.shots.iter().enumerate().map(search_shot).collect()
}

/// It is `None` if there is nothing to measure, as when the host does not open models.
pub(crate) fn search(stage: &Stage, brief: &Brief) -> Option<Found> {
    let frames = figure::frames(stage, brief);
    let scene = figure::Scene::new(stage, brief, &frames)?;
    let mut best: Option<Found> = None;
    for (prior, candidate) in candidates::in_order(&scene) {
        let limit = best.as_ref().map_or(f64::MAX, |best| best.cost);
        if prior >= limit {
            break;
        }
        let framing = candidate.framing(&scene);
        best = judge::cost(&scene, &framing, prior, limit).map(|cost| Found { framing, cost }).or(best);
    }
    best
}
