//! How far a pose may be out before it shows, which decides how many keys it needs.

use super::{is_near_frame, nearest, pixels_per_radian};
use glam::DVec3;
use shotlist::{Frame, Stage};

/// The pixels by which leaving out a key may move anything. The errors of an actor's owners add to its own.
const PIXELS: f64 = 0.03;
/// Between frames, and outside the frame, this many times as much is allowed.
const UNSEEN: f64 = 6.0;
/// However small or far away an actor is, it faces the right way to within these radians.
const LOOSEST_TURN: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Slack {
    pub metres: f64,
    pub radians: f64,
}

impl Slack {
    pub fn of_camera(frame: &Frame, stage: &Stage) -> Self {
        let rate = stage.film().rate();
        let is_on_frame = rate.time_of(rate.frame_containing(frame.time)) == frame.time;
        let radians = PIXELS * if is_on_frame { 1.0 } else { UNSEEN } / pixels_per_radian(frame);
        Self { metres: radians * nearest(frame), radians }
    }

    /// Each actor's, given the camera's. An owner has no more than any of its parts can bear.
    pub fn of_actors(self, frame: &Frame, stage: &Stage) -> Vec<Self> {
        let mut slacks = vec![Self { metres: f64::MAX, radians: LOOSEST_TURN }; frame.actors.len()];
        for (index, actor) in frame.actors.iter().enumerate() {
            let (range, reach) = (frame.range(index), reach(frame, stage, index));
            let is_seen = frame.screen(index).is_some_and(|mark| is_near_frame(&mark));
            // The near side of a large body moves more than its middle does.
            let depth = (range - reach).max(0.1 * range).max(frame.lens.near);
            let metres = self.radians * depth * if is_seen { 1.0 } else { UNSEEN };
            for carrier in std::iter::successors(Some(index), |&part| stage.film().actors()[part].owner) {
                let lever =
                    reach + DVec3::from(frame.actors[carrier].pose.position).distance(actor.pose.position.into());
                let slack = &mut slacks[carrier];
                (slack.metres, slack.radians) = (slack.metres.min(metres), slack.radians.min(metres / lever));
            }
        }
        slacks
    }
}

/// How far an actor's body extends from its origin, at most.
pub(super) fn reach(frame: &Frame, stage: &Stage, actor: usize) -> f64 {
    let actor = &frame.actors[actor];
    let [least, most] = actor.body.and_then(|body| stage.bounds(body)).unwrap_or_default().map(DVec3::from);
    least.abs().max(most.abs()).length() * DVec3::from(actor.scale).abs().max_element()
}
