//! How far a pose may be out before it shows, which decides how many keys it needs.

use super::on_stage::OnStage;
use super::{is_near_frame, nearest, pixels_per_radian};
use glam::DVec3;
use shotlist::{Frame, Stage};

/// The pixels by which leaving out a key may move anything. The errors of an actor's owners add to its own.
const PIXELS: f64 = 0.03;
/// Between frames, and outside the frame, this many times as much is allowed.
const UNSEEN: f64 = 6.0;
/// However small or far away an actor is, it faces the right way to within these radians.
const LOOSEST_TURN: f64 = 1e-3;

/// The largest error in a position and in a rotation that does not show in the picture.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub metres: f64,
    pub radians: f64,
}

impl Tolerance {
    pub fn of_camera(on_stage: &OnStage, stage: &Stage) -> Self {
        let (frame, rate) = (on_stage.frame(), stage.film().rate());
        let is_on_frame = rate.time_of(rate.frame_containing(frame.time)) == frame.time;
        let radians = PIXELS * if is_on_frame { 1.0 } else { UNSEEN } / pixels_per_radian(frame);
        Self { metres: radians * nearest(on_stage), radians }
    }

    /// Works out each selected actor's tolerance from the camera's, and puts it at that actor's index in `tolerances`.
    /// An error in an owner moves all of its parts, so an owner's tolerance is the tightest that any of them needs.
    pub fn of_actors(self, on_stage: &OnStage, stage: &Stage, tolerances: &mut Vec<Self>) {
        let (frame, loosest) = (on_stage.frame(), Self { metres: f64::MAX, radians: LOOSEST_TURN });
        tolerances.resize(frame.actors.len(), loosest);
        on_stage.actors().iter().for_each(|&actor| tolerances[actor] = loosest);
        for &index in on_stage.actors() {
            let actor = &frame.actors[index];
            let (range, reach) = (frame.range(index), reach(frame, stage, index));
            let is_seen = frame.screen(index).is_some_and(|mark| is_near_frame(&mark));
            // The near side of a large body moves more than its middle does.
            let depth = (range - reach).max(0.1 * range).max(frame.lens.near);
            let metres = self.radians * depth * if is_seen { 1.0 } else { UNSEEN };
            for carrier in std::iter::successors(Some(index), |&part| stage.film().actors()[part].owner) {
                let lever =
                    reach + DVec3::from(frame.actors[carrier].pose.position).distance(actor.pose.position.into());
                let tolerance = &mut tolerances[carrier];
                (tolerance.metres, tolerance.radians) =
                    (tolerance.metres.min(metres), tolerance.radians.min(metres / lever));
            }
        }
    }
}

/// How far an actor's body extends from its origin, at most.
pub(super) fn reach(frame: &Frame, stage: &Stage, actor: usize) -> f64 {
    let actor = &frame.actors[actor];
    let [least, most] = actor.body.and_then(|body| stage.bounds(body)).unwrap_or_default().map(DVec3::from);
    least.abs().max(most.abs()).length() * DVec3::from(actor.scale).abs().max_element()
}
