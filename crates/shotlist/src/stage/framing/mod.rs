//! Searches for the view that a `cover` asks for: of the face as it is posed, past whatever is in the way.
//!
//! The shot is sampled at a few instants. Candidate cameras are then tried in order of how near they are to the
//! textbook's, each at a cost for what it hides or loses, until no untried one could beat the best.

mod candidates;
mod figure;
mod judge;
mod quick;
mod steady;

pub(super) use quick::{LiveSearch, Obstructed};

use super::Stage;
use crate::data::{Cover, Framing, RoleId};
use crate::kit::Now;
use crate::motion::position::Coverage;
use shotlist_math::Time;
use std::collections::BTreeMap;

/// A view, and how far it is from ideal. Under 1 it is good, and from 3 on something is plainly wrong.
#[derive(Clone)]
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
    /// Whether to try only a few cameras.
    pub is_quick: bool,
}

/// A kind of shot, and the two people that it is between.
type Kind = (Cover, Option<[RoleId; 2]>);

/// A shot's span and kind, whom it is on, how many more it holds, and the bits of its side and of the lens to match.
type Request = ([Time; 2], Kind, RoleId, usize, [u64; 2]);

/// Searches for the views of a film's shots, in their order, and remembers them.
pub(super) struct Searcher<'a> {
    stage: &'a Stage,
    /// Shots of one kind between two people match in their lens, whichever of them each is on.
    lenses: BTreeMap<Kind, f64>,
    found: BTreeMap<Request, Option<Found>>,
    /// The views of the first few shots, which are not searched for again.
    known: Vec<Option<Framing>>,
}

impl<'a> Searcher<'a> {
    pub fn new(stage: &'a Stage, known: Vec<Option<Framing>>) -> Self {
        Self { stage, known, lenses: BTreeMap::new(), found: BTreeMap::new() }
    }

    /// Goes back to the first shot, for another cut of the same film.
    pub fn start_over(&mut self) {
        self.lenses.clear();
    }

    /// The view of one of the stage's shots, if its camera has a `cover` to search for.
    pub fn written(&mut self, index: usize) -> Option<Found> {
        if let Some(known) = self.known.get(index) {
            return known.clone().map(|framing| Found { framing, cost: 0.0 });
        }
        let plan = &self.stage.film.plan;
        let (position, lens, shot) = (
            &plan.role_in(Some(index), RoleId::CAMERA).position,
            plan.lens(&plan.shot_plans[index]),
            &plan.outline.shots[index],
        );
        let coverage = position.form_as::<Coverage>().filter(|coverage| coverage.is_searched)?;
        let is_free = lens.is_left_to(position.source.shot.is_some());
        let focal = (!is_free).then(|| Now::with(&plan.outline, shot.start, |now| lens.authored(now).focal));
        self.find(coverage, [shot.start, shot.end], Some(index), focal)
    }

    pub fn find(
        &mut self,
        coverage: &Coverage,
        span: [Time; 2],
        shot: Option<usize>,
        focal: Option<f64>,
    ) -> Option<Found> {
        let kind = (coverage.cover, coverage.with.map(|with| [with.min(coverage.on), with.max(coverage.on)]));
        let matching = self.lenses.get(&kind).copied();
        let key = (
            span,
            kind,
            coverage.on,
            coverage.others.len(),
            [coverage.side, matching.unwrap_or(0.0)].map(f64::to_bits),
        );
        let found = self
            .found
            .entry(key)
            .or_insert_with(|| search(self.stage, &Brief { coverage, span, shot, focal, matching, is_quick: false }))
            .clone()?;
        self.lenses.insert(kind, found.framing.focal);
        Some(found)
    }
}

/// It is `None` if there is nothing to measure, as when the host does not open models.
fn search(stage: &Stage, brief: &Brief) -> Option<Found> {
    let frames = figure::frames(stage, brief);
    let scene = figure::Scene::new(stage, brief, &frames)?;
    let mut best: Option<Found> = None;
    for (tried, (prior, candidate)) in candidates::in_order(&scene).into_iter().enumerate() {
        // A view that is only a little better is not worth the rays that finding it would take, least of all after many.
        let limit = best.as_ref().map_or(f64::MAX, |best| (0.93 - (tried as f64 / 3000.0).min(0.2)) * best.cost - 0.05);
        if prior >= limit {
            break;
        }
        let framing = candidate.framing(&scene);
        best = judge::cost(&scene, &framing, prior, limit).map(|cost| Found { framing, cost }).or(best);
    }
    best
}
