//! Answers a film's `keep_in_view` rays from its own geometry, as a game would from its level.

use crate::{AssetError, Assets, Solids};
use glam::DVec3;
use shotlist::{Film, Frame, Sightline, Stage};
use std::iter::successors;

/// Surfaces at least this opaque block the view.
const SOLID: f64 = 0.5;

/// A film's own bodies, as things that may hide a camera's subject. It is for Shotlist's own crates.
pub struct Obstacles {
    film: Film,
    solids: Solids,
    /// The shot and subject last asked about, and what that subject carries.
    own: Option<([usize; 2], Vec<bool>)>,
}

impl Obstacles {
    /// Opens the film's models.
    pub fn new(film: &Film, assets: &Assets) -> Result<Self, AssetError> {
        Ok(Self { film: film.clone(), solids: Solids::new(film.bodies(), assets)?, own: None })
    }

    /// How far along a sightline the first one is.
    pub fn first(&mut self, frame: &Frame, line: &Sightline) -> Option<f64> {
        let asked = [frame.shot, line.subject];
        self.own.take_if(|(known, _)| *known != asked);
        let (_, own) = self.own.get_or_insert_with(|| (asked, carried_by(&self.film, frame.shot, line.subject)));
        let way = DVec3::from(line.to) - DVec3::from(line.from);
        let hit = self.solids.cast(frame, line.from, way.try_normalize()?.into(), way.length(), |actor| {
            !frame.actors[actor].rig && !own[actor] && frame.actors[actor].surface.opacity >= SOLID
        });
        hit.map(|hit| hit.distance)
    }
}

impl Assets {
    /// The stage with its camera pulled in past its own actors wherever `keep_in_view` asks for that.
    ///
    /// Rays pass through the subject, all that it carries, and whatever is under half opaque.
    pub fn keep_in_view(&self, stage: &Stage) -> Result<Stage, AssetError> {
        let mut obstacles = None;
        let pulled = stage.with_rays(|frame, line| {
            obstacles.get_or_insert_with(|| Obstacles::new(stage.film(), self)).as_mut().ok()?.first(frame, line)
        });
        obstacles.transpose().map(|_| pulled)
    }
}

/// For each actor, whether it is the subject, is a part of it, or rides on either in a shot.
fn carried_by(film: &Film, shot: usize, subject: usize) -> Vec<bool> {
    let actors = 0..film.actors().len();
    let parents: Vec<_> = actors.clone().map(|actor| film.blocking(shot, Some(actor)).parent.flatten()).collect();
    let is_part = |actor| successors(Some(actor), |&part: &usize| film.actors()[part].owner).any(|a| a == subject);
    actors.map(|actor| successors(Some(actor), |&child| parents[child]).any(is_part)).collect()
}
