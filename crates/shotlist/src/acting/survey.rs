//! What planning an action may ask about the set. The answers come from a rehearsal: the film, prepared with rough times.

use super::handling::Hand;
use crate::data::{Anatomy, Motion, RoleId};
use crate::motion::route::Route;
use glam::DVec3;
use shotlist_math::{Pose, Time};
use shotlist_pose::{Corners, transformed};
use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) trait Survey: Send + Sync {
    /// Every character, as the film has it before any action.
    fn characters(&self) -> Vec<Entrance>;

    /// Where the camera or an actor is. Here and below, times are the action's.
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

    fn memo(&self) -> &Memo;
}

/// A survey of one passage, and when that passage started in it, on the action's clock.
pub(crate) type PassageSurvey = (Arc<dyn Survey>, Time);

/// The results of slow searches, by the bits of all that each depends on. Planning a passage again, on another route or
/// after another wait, then costs next to nothing.
#[derive(Default)]
pub(crate) struct Memo(Mutex<HashMap<Vec<u64>, Arc<dyn Any + Send + Sync>>>);

impl Memo {
    pub fn get<T: Clone + Send + Sync + 'static>(
        &self,
        key: impl IntoIterator<Item = f64>,
        find: impl FnOnce() -> T,
    ) -> T {
        let (key, known) = (Vec::from_iter(key.into_iter().map(|number| (number + 0.0).to_bits())), || {
            self.0.lock().unwrap_or_else(PoisonError::into_inner)
        });
        let found = known().get(&key).and_then(|found| found.downcast_ref::<T>().cloned());
        found.unwrap_or_else(|| {
            let found = find();
            known().insert(key, Arc::new(found.clone()));
            found
        })
    }
}

#[derive(Clone)]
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
    pub fn numbers(&self) -> impl Iterator<Item = f64> + use<> {
        self.pose
            .position
            .into_iter()
            .chain(self.pose.rotation)
            .chain([self.scale, self.corners[0], self.corners[1]].into_iter().flat_map(|vector| vector.to_array()))
    }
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
