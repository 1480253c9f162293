//! Everything slow about a film with choices, worked out ahead of time so that going on from a choice is quick.
//!
//! Each passage is rehearsed and cut once, on the shortest route to it. The stage for any route, with any waits, is then
//! compiled from those plans and cuts. It is an ordinary stage, and shows just what the shorter route's did up to the
//! last choice.

use super::Stage;
use super::director::{self, Setup};
use super::rehearsal::{Rehearsal, rehearse};
use crate::acting::survey::PassageSurvey;
use crate::data::{Framing, Measurements, RoleId};
use crate::dialogue::Route;
use crate::film::route::{PassageKey, Walked, explore, walk};
use crate::film::{Film, PassageCut};
use shotlist_math::Time;
use shotlist_text::{Errors, Place};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) struct Branches {
    film: Film,
    measurements: Arc<Measurements>,
    /// Each passage with the shortest route that ends in it, shortest first, and the index of each there.
    found: Vec<(PassageKey, Vec<String>)>,
    index: HashMap<PassageKey, usize>,
    /// The passages that are ready, by those routes.
    ready: Mutex<HashMap<Vec<String>, Arc<Ready>>>,
}

/// One passage, rehearsed and cut.
struct Ready {
    survey: PassageSurvey,
    cut: Arc<PassageCut>,
    /// The view of each of the director's shots, and of each written one with its place and its start.
    directed: Vec<Option<Framing>>,
    written: Vec<(Place, Time, Framing)>,
    /// The set-up that it waits in.
    ending: Option<Setup>,
}

impl Branches {
    pub(super) fn new(film: Film, measurements: Arc<Measurements>) -> Result<Arc<Self>, Errors> {
        let found = explore(&film)?;
        let index = found.iter().enumerate().map(|(index, found)| (found.0.clone(), index)).collect();
        Ok(Arc::new(Self { film, measurements, found, index, ready: Mutex::default() }))
    }

    /// Makes every passage ready, and plans it once as a game will.
    pub(super) fn prepare_all(self: &Arc<Self>) -> Result<(), Errors> {
        self.found.iter().try_for_each(|(_, ids)| self.stage(Route::of(ids).waiting_until(Time::ZERO)).map(drop))
    }

    pub(super) fn stage(self: &Arc<Self>, route: Route) -> Result<Stage, Errors> {
        let walked = walk(&self.film, &route)?;
        let ready = self.ready_along(&walked, walked.keys.len())?;
        let (surveys, cuts) = ready.iter().map(|ready| (ready.survey.clone(), ready.cut.clone())).unzip();
        let stage = Stage::new(&self.film.along((route, walked.passages), surveys, cuts)?, self.measurements.clone())?;
        let framings = framings(stage.film(), &ready);
        Ok(Stage { branches: Some(self.clone()), ..stage.with_framings(framings) })
    }

    /// The first few passages of a route. One that exploring never came to is made ready on this very route.
    fn ready_along(&self, walked: &Walked, count: usize) -> Result<Vec<Arc<Ready>>, Errors> {
        let route = |passage: usize| {
            self.index.get(&walked.keys[passage]).map_or(&walked.ids[..passage], |&index| &self.found[index].1)
        };
        (0..count).map(|passage| self.ready(route(passage))).collect()
    }

    fn ready(&self, ids: &[String]) -> Result<Arc<Ready>, Errors> {
        let known = || self.ready.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(ready) = known().get(ids) {
            return Ok(ready.clone());
        }
        let ready = Arc::new(self.make_ready(ids)?);
        known().insert(ids.to_vec(), ready.clone());
        Ok(ready)
    }

    fn make_ready(&self, ids: &[String]) -> Result<Ready, Errors> {
        let (route, passage) = (Route::of(ids).waiting_until(Time::ZERO), ids.len());
        let walked = walk(&self.film, &route)?;
        let earlier = self.ready_along(&walked, passage)?;
        // Every way to a choice waits in the set-up that the first one does, so that what follows cuts well from them all.
        let key = &walked.keys[passage];
        let first =
            self.found.iter().find(|found| key.to.is_some() && found.0.to == key.to).filter(|found| found.0 != *key);
        let ending = first.map(|first| self.ready(&first.1)).transpose()?.and_then(|first| first.ending);

        let cuts = earlier.iter().map(|ready| ready.cut.clone()).collect();
        let (rough, stage) =
            rehearse(&self.film.along((route, walked.passages), Vec::new(), cuts)?, &self.measurements)?;
        let (outline, mut known) = (&stage.film().plan.outline, framings(stage.film(), &earlier));
        let start = outline.passages[passage].start;
        known.truncate(outline.shots.partition_point(|shot| shot.start < start));
        let cut = director::cut(&stage, known, [earlier.last().and_then(|ready| ready.ending), ending])?;
        let (mut directed, mut written) = (Vec::new(), Vec::new());
        for (shot, framing) in cut.views {
            match shot.map(|shot| &outline.shots[shot]) {
                Some(shot) => written
                    .extend(framing.filter(|_| shot.start >= start).map(|framing| (shot.place, shot.start, framing))),
                None => directed.push(framing),
            }
        }
        let survey: PassageSurvey = (Arc::new(Rehearsal::new(&rough, &stage)), outline.speeds.action(start));
        Ok(Ready { survey, cut: Arc::new(cut.shots), directed, written, ending: cut.ending })
    }

    /// Routes that between them go through every passage, and so through every join.
    pub(super) fn routes(&self) -> Result<Vec<Vec<String>>, Errors> {
        let (mut routes, mut covered) = (Vec::new(), HashSet::new());
        for (key, ids) in self.found.iter().rev() {
            if !covered.contains(key) {
                let walked = walk(&self.film, &Route::of(ids))?;
                covered.extend(walked.keys);
                routes.push(walked.ids);
            }
        }
        routes.reverse();
        Ok(routes)
    }
}

/// The view of each shot of a route, as far as its passages are ready.
fn framings(film: &Film, ready: &[Arc<Ready>]) -> Vec<Option<Framing>> {
    let (outline, route) = (&film.plan.outline, film.route());
    let framing = |(shot, &index): (&crate::data::Shot, &Option<usize>)| {
        if let Some(live) = index.and_then(|turn| route.turns.get(turn)?.shot.as_ref()) {
            return Framing::locked(live.view.as_ref()?, RoleId::actor(film.actor(live.people.first()?)?));
        }
        let ready = ready.get(outline.passage_at(shot.start))?;
        let (start, framing) = match index {
            Some(index) => (ready.cut.shots[index].start, ready.directed[index].as_ref()?),
            None => {
                ready.written.iter().find(|written| written.0 == shot.place).map(|written| (written.1, &written.2))?
            }
        };
        Some(Framing { delay: shot.start - start, ..framing.clone() })
    };
    outline.shots.iter().zip(&outline.cut_shots).map(framing).collect()
}

impl Stage {
    /// This film along another route, at the same anchor and with no take.
    pub(crate) fn along(&self, route: Route) -> Result<Self, Errors> {
        self.branches
            .as_ref()
            .map_or_else(|| Ok(self.clone()), |branches| Ok(branches.stage(route)?.anchored_like(self)))
    }

    /// This film with these options taken, each after a short wait, and then the first untried one at each choice.
    #[doc(hidden)]
    pub fn choosing(&self, options: &[String]) -> Result<Self, Errors> {
        self.along(Route::of(options))
    }

    /// Routes that between them go through every branch and every join. A film with no choices has one, which is empty.
    #[doc(hidden)]
    pub fn routes(&self) -> Result<Vec<Vec<String>>, Errors> {
        self.branches.as_ref().map_or(Ok(vec![Vec::new()]), |branches| branches.routes())
    }
}
