//! Eases a live actor to its mark while the camera blends into a shot that takes it over.

use super::sampler::ShotSampler;
use crate::data::RoleId;
use shotlist_math::Pose;

impl ShotSampler<'_> {
    /// Where the game had an actor when this shot took it over, and the film's share of its pose so far.
    #[inline]
    pub(super) fn taken_from(&self, id: RoleId) -> Option<(Pose, f64)> {
        let (recording, outline) = (self.recording?, &self.plan.outline);
        if !outline.actors[id.index()?].live || self.role(id).live || self.hold(id).is_some() {
            return None;
        }
        let from_game = || Some((recording.take.entry.as_ref()?.start, recording.entry(self.time())?.share));
        let from_last_shot = || {
            let (start, last) = (outline.shots[self.shot.index].start, self.shot.index.checked_sub(1)?);
            self.plan.role_in(Some(last), id).live.then_some((start, self.shot.blend?.share(self.time() - start)?))
        };
        let (start, share) = from_last_shot().or_else(from_game)?;
        Some((recording.pose(id, start)?, share))
    }
}
