//! Answers a film's `keep_in_view` rays from its own geometry, as a game would from its level.

use crate::{AssetError, Assets, Solids};
use glam::DVec3;
use shotlist::Stage;

impl Assets {
    /// The stage with its camera pulled in past its own actors wherever `keep_in_view` asks for that.
    pub fn keep_in_view(&self, stage: &Stage) -> Result<Stage, AssetError> {
        let (film, mut solids) = (stage.film(), None);
        let pulled = stage.with_rays(|frame, line| {
            let solids = solids.get_or_insert_with(|| Solids::new(film.bodies(), self)).as_ref().ok()?;
            let of_subject = |actor| {
                std::iter::successors(Some(actor), |&part: &usize| film.actors()[part].owner)
                    .any(|whole| whole == line.subject)
            };
            let way = DVec3::from(line.to) - DVec3::from(line.from);
            let hit = solids.cast(frame, line.from, way.try_normalize()?.into(), way.length(), |actor| {
                !frame.actors[actor].rig && !of_subject(actor)
            });
            hit.map(|hit| hit.distance)
        });
        solids.transpose().map(|_| pulled)
    }
}
