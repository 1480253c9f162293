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
}

impl Obstacles {
    /// Opens the film's models.
    pub fn new(film: &Film, assets: &Assets) -> Result<Self, AssetError> {
        Ok(Self { film: film.clone(), solids: Solids::new(film.bodies(), assets)? })
    }

    /// How far along a sightline the first one is.
    pub fn first(&mut self, frame: &Frame, line: &Sightline) -> Option<f64> {
        let way = DVec3::from(line.to) - DVec3::from(line.from);
        let hit = self.solids.cast(frame, line.from, way.try_normalize()?.into(), way.length(), |actor| {
            !frame.actors[actor].rig
                && frame.actors[actor].surface.opacity >= SOLID
                && !is_carried_by(&self.film, frame.shot, actor, line.subject)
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

/// Whether an actor is the subject, is a part of it, or rides on either in a shot.
fn is_carried_by(film: &Film, shot: usize, actor: usize, subject: usize) -> bool {
    let is_part = |actor| successors(Some(actor), |&part: &usize| film.actors()[part].owner).any(|a| a == subject);
    successors(Some(actor), |&child| film.parent(shot, child)).any(is_part)
}
