//! A humanoid in one frame: where its face and its limbs are, and how the camera sees that face.

use super::Stage;
use super::scenery::{Hit, Scenery};
use crate::data::{Anatomy, FaceReading, Frame};
use glam::{DQuat, DVec3};
use shotlist_math::{Pose, Projection};
use shotlist_pose::{Bone, Face, Side};

/// Places are in the world, and lengths in metres.
#[derive(Clone)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Person<'a> {
    pub actor: usize,
    pub eyes: DVec3,
    /// The way that its face points.
    pub facing: DVec3,
    /// The middle of its bare head, and that head's height.
    pub head: DVec3,
    pub head_height: f64,
    /// Its height when it stands at rest.
    pub height: f64,
    pub hips: DVec3,
    pub hands: [DVec3; 2],
    /// Each foot's ankle and toes.
    pub feet: [[DVec3; 2]; 2],
    /// How high its hips and its ankles are when it stands at rest.
    pub standing: [f64; 2],
    /// The origin, axes and scale of its head bone.
    skull: (DVec3, DQuat, DVec3),
    anatomy: &'a Anatomy,
    face: &'a Face,
}

impl Stage {
    /// An actor in a frame of this stage, if it is a character or any other model that is built like a person.
    #[doc(hidden)]
    pub fn person(&self, frame: &Frame, actor: usize) -> Option<Person<'_>> {
        let state = &frame.actors[actor];
        let (anatomy, face) = self.prepared.face(&self.film.plan, state.body?)?;
        let (humanoid, rest, pose) = (&anatomy.humanoid, &anatomy.rig.skeleton.rest_placed, self.pose_of(frame, actor));
        let (placed, scale) = (pose.as_ref().map_or(rest, |pose| &pose.placed), DVec3::from(state.scale));
        let at = |bone| Some(DVec3::from(state.pose.to_world((humanoid.position(bone, placed)? * scale).into())));
        let (origin, turn) =
            (at(Bone::Head)?, DQuat::from_array(state.pose.rotation) * humanoid.rotation(Bone::Head, placed)?);
        let hips = at(Bone::Thigh(Side::Left))
            .zip(at(Bone::Thigh(Side::Right)))
            .map_or(origin.midpoint(state.pose.position.into()), |(a, b)| a.midpoint(b));
        let at_rest = |bone| humanoid.position(bone, rest).map_or(0.0, |point| point.y * scale.y);
        Some(Person {
            actor,
            eyes: at(Bone::Eyes)?,
            facing: turn * DVec3::NEG_Z,
            head: origin + turn * (face.head[0].midpoint(face.head[1]) * scale),
            head_height: (face.head[1].y - face.head[0].y) * scale.y,
            height: at_rest(Bone::Head) + face.head[1].y * scale.y,
            hips,
            hands: Side::BOTH.map(|side| at(Bone::Hand(side)).unwrap_or(hips)),
            feet: Side::BOTH.map(|side| {
                [Bone::Foot(side), Bone::Toes(side)].map(|bone| at(bone).unwrap_or(state.pose.position.into()))
            }),
            standing: [Bone::Thigh(Side::Left), Bone::Foot(Side::Left)].map(at_rest),
            skull: (origin, turn, scale),
            anatomy,
            face,
        })
    }

    /// How the camera of a frame sees an actor's face, if it has one.
    #[doc(hidden)]
    pub fn face(&self, frame: &Frame, actor: usize) -> Option<FaceReading> {
        Some(self.person(frame, actor)?.reading(&self.scenery(frame), &frame.camera, frame.lens.projection()))
    }
}

impl Person<'_> {
    /// The degrees between where it faces and a point.
    pub fn angle_to(&self, point: DVec3) -> f64 {
        libm::acos(self.facing.dot((point - self.head).normalize_or(self.facing)).clamp(-1.0, 1.0)).to_degrees()
    }

    /// How far it, or its hat, stands out in front of its body's axis.
    pub fn brim(&self) -> f64 {
        self.anatomy.physique().brim * self.skull.2.z
    }

    /// The share of its face that can be seen from a point, and an actor that hides the rest. With a `stride` above 1
    /// it looks at only some of the face.
    pub fn seen_from(&self, scenery: &Scenery, eye: DVec3, stride: usize) -> (f64, Option<usize>) {
        let (origin, turn, scale) = self.skull;
        // The cheek that its own nose hides is no fault of the view, but the back of its head is.
        let (head, is_behind) = (self.anatomy.humanoid.node(Bone::Head).unwrap_or(0), self.angle_to(eye) > 100.0);
        let is_own_face = |hit: &Hit| {
            hit.actor == self.actor && !self.face.worn[hit.mesh] && self.anatomy.rig.skeleton.carries(head, hit.node)
        };
        let (mut seen, mut count, mut hider) = (0.0, 0.0, None);
        for point in self.face.points.iter().step_by(stride).map(|&point| origin + turn * (point * scale)) {
            let from = point.move_towards(eye, 0.08 * self.head_height);
            let blocker = if is_behind {
                Some(self.actor)
            } else {
                scenery.cast(from, eye, |hit| !is_own_face(hit)).map(|hit| hit.actor)
            };
            (seen, count, hider) = (
                seen + f64::from(blocker.is_none()),
                count + 1.0,
                blocker.filter(|&actor| actor != self.actor).or(hider).or(blocker),
            );
        }
        (seen / count, hider)
    }

    /// How a camera sees its face.
    pub fn reading(&self, scenery: &Scenery, camera: &Pose, lens: Projection) -> FaceReading {
        let (eye, depth) = (DVec3::from(camera.position), -camera.to_local(self.head.into())[2]);
        let (seen, hider) = self.seen_from(scenery, eye, 1);
        let height = if depth > 0.0 { self.head_height / (2.0 * depth * lens.half_size()[1]) } else { 0.0 };
        FaceReading {
            screen: lens.project(camera.to_local(self.eyes.into())),
            height,
            seen,
            angle: self.angle_to(eye),
            hider,
        }
    }
}
