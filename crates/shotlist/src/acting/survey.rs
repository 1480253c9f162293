//! What planning an action may ask about the set. The answers come from a rehearsal: the film, prepared with rough times.

use super::handling::Hand;
use crate::data::{Anatomy, Motion, RoleId};
use crate::motion::route::Route;
use glam::DVec3;
use shotlist_math::{Pose, Time};
use shotlist_pose::{Corners, transformed};
use std::sync::Arc;

pub(crate) trait Survey: Send + Sync {
    /// Every character, as the film has it before any action.
    fn characters(&self) -> Vec<Entrance>;

    /// Where the camera or an actor is.
    fn thing(&self, id: RoleId, time: Time) -> Thing;

    /// The hand that an actor is parented to.
    fn hand_holding(&self, id: RoleId) -> Option<Hand>;

    /// The actors that reach into a box and stand by themselves: not characters, nor what those or the camera carry.
    fn furniture(&self, time: Time, within: Corners) -> Vec<RoleId>;

    /// Visits the triangles of an actor, in the world. Those of a round shape are coarse.
    fn triangles(&self, id: RoleId, time: Time, visit: &mut dyn FnMut([DVec3; 3]));

    /// An actor's parts, and theirs.
    fn parts(&self, id: RoleId) -> Vec<RoleId>;

    fn route(&self, path: usize) -> &Route;

    /// A clip of a character, by its index among the film's clip names.
    fn motion(&self, id: RoleId, clip: usize) -> Option<Motion>;

    /// When a marker is first passed by something that travels its path.
    fn passing(&self, marker: &str) -> Option<Time>;
}

pub(crate) struct Entrance {
    pub id: RoleId,
    /// It is `None` if the host does not open models.
    pub anatomy: Option<Arc<Anatomy>>,
    pub thing: Thing,
    /// Whether nothing that is written moves or turns it, so that it is free to take a step.
    pub is_free: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Thing {
    pub pose: Pose,
    pub scale: DVec3,
    /// Its box in its own axes, with its scale. That of an actor with no body is a point.
    pub corners: Corners,
}

impl Thing {
    /// The box around it in the world.
    pub fn bounds(&self) -> Corners {
        transformed(
            &glam::DAffine3::from_rotation_translation(
                glam::DQuat::from_array(self.pose.rotation),
                self.pose.position.into(),
            ),
            self.corners,
        )
    }

    pub fn middle(&self) -> DVec3 {
        self.pose.to_world(self.corners[0].midpoint(self.corners[1]).into()).into()
    }
}
