//! Answers a film's `keep_in_view` rays from its own geometry, as a game would from its level.

use crate::{AssetError, Assets, Solids};
use glam::DVec3;
use shotlist::{Film, Stage};
use std::iter::successors;

/// Surfaces at least this opaque block the view.
const SOLID: f64 = 0.5;

impl Assets {
    /// The stage with its camera pulled in past its own actors wherever `keep_in_view` asks for that.
    ///
    /// Rays pass through the subject, all that it carries, and whatever is under half opaque.
    pub fn keep_in_view(&self, stage: &Stage) -> Result<Stage, AssetError> {
        let (film, mut solids) = (stage.film(), None);
        let mut subject: Option<(usize, Vec<bool>)> = None;
        let pulled = stage.with_rays(|frame, line| {
            let solids = solids.get_or_insert_with(|| Solids::new(film.bodies(), self)).as_ref().ok()?;
            subject.take_if(|(shot, _)| *shot != frame.shot);
            let (_, own) = subject.get_or_insert_with(|| (frame.shot, carried_by(film, frame.shot, line.subject)));
            let way = DVec3::from(line.to) - DVec3::from(line.from);
            let hit = solids.cast(frame, line.from, way.try_normalize()?.into(), way.length(), |actor| {
                !frame.actors[actor].rig && !own[actor] && frame.actors[actor].surface.opacity >= SOLID
            });
            hit.map(|hit| hit.distance)
        });
        solids.transpose().map(|_| pulled)
    }
}

/// For each actor, whether it is the subject, is a part of it, or rides on either in a shot.
fn carried_by(film: &Film, shot: usize, subject: usize) -> Vec<bool> {
    let actors = 0..film.actors().len();
    let parents: Vec<_> = actors.clone().map(|actor| film.blocking(shot, Some(actor)).parent.flatten()).collect();
    let is_part = |actor| successors(Some(actor), |&part: &usize| film.actors()[part].owner).any(|a| a == subject);
    actors.map(|actor| successors(Some(actor), |&child| parents[child]).any(is_part)).collect()
}
