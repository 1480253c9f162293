//! Turning and placing a humanoid's bones, in the character's axes. A bone that the body lacks is left alone.

use crate::bone::{Bone, Limb};
use crate::humanoid::Humanoid;
use crate::pose::BodyPose;
use crate::rig::Rig;
use crate::turn::{arc, mix};
use glam::{DQuat, DVec3};

/// A limb is never quite straightened, since its joint would snap the last few degrees.
const STRAIGHTEST: f64 = 0.999;

/// A pose that has been [placed](BodyPose::place), and is kept so.
#[expect(missing_docs, reason = "the fields are named for their types")]
pub struct Posing<'a> {
    pub rig: &'a Rig,
    pub humanoid: &'a Humanoid,
    pub pose: &'a mut BodyPose,
}

impl Posing<'_> {
    /// Where a bone is.
    pub fn position(&self, bone: Bone) -> Option<DVec3> {
        self.humanoid.position(bone, &self.pose.placed)
    }

    /// How a bone is turned from a T-pose.
    pub fn rotation(&self, bone: Bone) -> Option<DQuat> {
        self.humanoid.rotation(bone, &self.pose.placed)
    }

    fn place_family(&mut self, node: usize) {
        let skeleton = &self.rig.skeleton;
        skeleton.place(skeleton.family(node), &self.pose.locals, &mut self.pose.placed);
    }

    /// Turns a bone about its own origin. Only that bone is placed again, and not yet what it carries.
    fn turn_alone(&mut self, bone: Bone, by: DQuat) -> Option<usize> {
        let node = self.humanoid.own_node(bone)?;
        let mut axis = self.humanoid.turn.inverse() * by.xyz();
        if let Some(parent) = self.rig.skeleton.parents[node] {
            // In a mirrored parent a turn goes the other way.
            let axes = &self.pose.placed[parent].matrix3;
            axis = (axes.transpose() * axis).normalize_or_zero() * axis.length().copysign(axes.determinant());
        }
        let local = &mut self.pose.locals[node].rotation;
        *local =
            Some((DQuat::from_vec4(axis.extend(by.w)) * *local).normalize()).filter(|turned| turned.is_finite())?;
        Some(node)
    }

    /// Turns a bone, and all that it carries, about its own origin.
    pub fn turn(&mut self, bone: Bone, by: DQuat) {
        self.turn_alone(bone, by).into_iter().for_each(|node| self.place_family(node));
    }

    /// Turns bones that carry one another, from the root out, so that each ends up turned by its own entry in all. The
    /// share of a bone that the body lacks goes to the next.
    pub fn turn_chain(&mut self, turns: &[(Bone, DQuat)]) {
        let (mut first, mut so_far) = (None, DQuat::IDENTITY);
        for &(bone, total) in turns {
            // Nothing is placed again until the end, so each turn is taken back to the axes from before the first.
            if let Some(node) = self.turn_alone(bone, so_far.inverse() * total) {
                (first, so_far) = (first.or(Some(node)), total);
            }
        }
        first.into_iter().for_each(|node| self.place_family(node));
    }

    /// Turns a bone some or all of the way to a rotation.
    pub fn turn_to(&mut self, bone: Bone, rotation: DQuat, share: f64) {
        if let Some(own) = self.humanoid.own_node(bone).and_then(|_| self.rotation(bone)) {
            self.turn(bone, mix(own, rotation, share) * own.inverse());
        }
    }

    /// Moves a bone, and all that it carries, to a point.
    pub fn move_to(&mut self, bone: Bone, point: DVec3) -> Option<()> {
        let (node, point) = (self.humanoid.own_node(bone)?, self.humanoid.turn.inverse() * point);
        let local = self.rig.skeleton.parents[node]
            .map_or(point, |parent| self.pose.placed[parent].inverse().transform_point3(point));
        self.pose.locals[node].translation = Some(local).filter(|local| local.is_finite())?;
        self.place_family(node);
        Some(())
    }

    /// Moves the whole body.
    pub fn shift(&mut self, by: DVec3) {
        let by = self.humanoid.turn.inverse() * by;
        self.pose.shift(self.rig, by);
        self.pose.placed.iter_mut().for_each(|placed| placed.translation += by);
    }

    /// A limb's root, its middle joint and its end.
    pub fn joints(&self, limb: Limb) -> Option<[DVec3; 3]> {
        let [upper, lower, end] = limb.bones();
        let end = self.humanoid.loose_end(limb, &self.pose.placed).or_else(|| self.position(end))?;
        Some([self.position(upper)?, self.position(lower)?, end])
    }

    /// Puts a hand or foot that is not its limb's child where that limb ends.
    pub fn attach_end(&mut self, limb: Limb) -> Option<()> {
        self.move_to(limb.bones()[2], self.humanoid.loose_end(limb, &self.pose.placed)?)
    }

    /// Brings a limb's end to a point, or as near as it goes. Its middle joint stays in the plane that it was in, unless
    /// `towards` gives a direction for it, and the share of the way to turn to that.
    pub fn reach(&mut self, limb: Limb, target: DVec3, towards: Option<(DVec3, f64)>) -> Option<()> {
        let ([upper, lower, _], [root, middle, end]) = (limb.bones(), self.joints(limb)?);
        let (first, second) = (root.distance(middle), middle.distance(end));
        let (before, after) = ((end - root).try_normalize()?, (target - root).try_normalize()?);
        let longest = (STRAIGHTEST * (first + second)).max(root.distance(end));
        let span = root.distance(target).min(longest).max((first - second).abs() + 1e-3 * longest);

        // A limb that is nearly straight has no plane to speak of, so it bends as a knee or an elbow does.
        let bend = (middle - root).reject_from_normalized(before);
        let hinge = self.rotation(upper)? * if matches!(limb, Limb::Leg(_)) { DVec3::NEG_Z } else { DVec3::Z };
        let bend = bend + hinge * 3.0 * (0.04 * longest - bend.length()).max(0.0);
        let swing = arc(before, after);
        let plane = (swing * bend).reject_from_normalized(after).try_normalize()?;
        let twist = towards.map_or(DQuat::IDENTITY, |(way, share)| {
            mix(DQuat::IDENTITY, arc(plane, way.reject_from_normalized(after)), share)
        });

        let along = (span * span + first * first - second * second) / (2.0 * span);
        let new_middle = root + after * along + twist * plane * (first * first - along * along).max(0.0).sqrt();
        let upper_turn = arc(twist * swing * (middle - root), new_middle - root) * twist * swing;
        // The lower bone goes first, while its parent's place is still true, so that the limb is placed only once.
        self.turn_alone(lower, arc(end - middle, upper_turn.inverse() * (root + after * span - new_middle)));
        self.turn(upper, upper_turn);
        self.attach_end(limb);
        Some(())
    }
}
