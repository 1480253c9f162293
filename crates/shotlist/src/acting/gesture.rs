//! An action's reach, which the whole body helps with: the chest turns into it, and the back bends.

use super::Axes;
use glam::DVec3;
use shotlist_pose::{Bone, Limb, Posing, Side, about, smooth, yaw};

pub(super) struct Gesture {
    pub side: Side,
    /// When the hand sets out, arrives, leaves and is back, in seconds.
    pub times: [f64; 4],
    /// Where the wrist goes, in the world.
    pub point: DVec3,
    /// The most degrees that the back may bend.
    pub most_bend: f64,
}

/// The share of an arm's length at which it still looks at ease.
pub(super) const EASY_REACH: f64 = 0.9;
/// The least and the most degrees that the chest turns to bring the shoulder forward.
pub(super) const TWIST: [f64; 2] = [8.0, 40.0];

impl Gesture {
    pub fn weight(&self, time: f64) -> f64 {
        let [start, arrival, leaving, end] = self.times;
        smooth((time - start) / (arrival - start)) * smooth((end - time) / (end - leaving))
    }

    pub fn apply(&self, time: f64, body: &mut Posing, axes: &Axes) -> Option<()> {
        let (arm, target, weight) = (Limb::Arm(self.side), axes.local(self.point), self.weight(time));
        let [shoulder, elbow, hand] = body.joints(arm)?;
        let (waist, easy) =
            (body.position(Bone::Spine)?, EASY_REACH * (shoulder.distance(elbow) + elbow.distance(hand)));
        let short = (shoulder.distance(target) - easy) / (shoulder.x - waist.x).abs().max(0.1 * easy);
        let twist = self.side.sign() * short.to_degrees().clamp(TWIST[0], TWIST[1]);

        // The back bends until the triangle of waist, shoulder and target has an easy reach for its third side.
        let (trunk, way) = (yaw(twist) * (shoulder - waist), target - waist);
        let angle = |cosine: f64| libm::acos(cosine.clamp(-1.0, 0.97)).to_degrees();
        let sides = 2.0 * trunk.length() * way.length();
        let needed = angle(2.0 * trunk.dot(way) / sides)
            - angle((trunk.length_squared() + way.length_squared() - easy * easy) / sides);
        let bend = about(DVec3::Y.cross(way).normalize_or(DVec3::NEG_X), weight * needed.max(0.0).min(self.most_bend));
        body.turn_chain(&[(Bone::Spine, bend * yaw(0.5 * weight * twist)), (Bone::Chest, bend * yaw(weight * twist))]);

        // A hand rises in an arc, which takes it over the edge of a table and not through it.
        let hand = body.joints(arm)?[2];
        let arc = DVec3::Y * 0.6 * weight * (1.0 - weight) * hand.distance(target);
        body.reach(
            arm,
            hand.lerp(target, weight) + arc,
            Some((DVec3::new(0.5 * self.side.sign(), -1.0, 0.2), 0.7 * weight)),
        )
    }
}
