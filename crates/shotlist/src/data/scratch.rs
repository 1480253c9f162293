//! The working memory that a frame lends to sampling, so that sampling need not allocate.

use super::{FilterState, Note, Placed, Positioned, Sightline};
use glam::{DVec2, DVec3};
use shotlist_pose::{BodyPose, Bone};
use std::fmt;

/// Nothing in it changes a result, so all scratches compare equal.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    /// Rises with each instant that is sampled. A cached value is good only if it bears the current stamp, which saves
    /// clearing the caches.
    pub stamp: u64,
    /// Each signal's stamp and value.
    pub signals: Vec<(u64, f64)>,
    pub work: Solved,
    /// A frame for each film that this one uses as a shot.
    pub inner_frames: Vec<super::Frame>,
}

/// What has been worked out so far for one instant.
#[derive(Clone, Default)]
pub(crate) struct Solved {
    /// There is one for the camera and one for each actor.
    pub slots: Vec<Slot>,
    /// Each one's stamp and final pose. They are kept apart from the slots, since most parts need nothing else.
    pub placed: Vec<(u64, Placed)>,
    pub filters: Vec<FilterState>,
    pub notes: Vec<Note>,
    pub sightline: Option<Sightline>,
    /// There is one for each actor in the frame's `body_poses`.
    pub body_poses: Vec<PoseSlot>,
    /// Room for one clip's pose, before it is mixed in.
    pub spare_pose: BodyPose,
}

#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub position_stamp: u64,
    pub aim_stamp: u64,
    pub positioned: Positioned,
    pub aim: [f64; 4],
}

/// A body is posed in two stages, so that its gaze and its reach may depend on the first stage of any other.
#[derive(Clone, Default)]
pub(crate) struct PoseSlot {
    pub stamps: [u64; 2],
    pub pose: BodyPose,
    /// Where its clips point its head on the whole: a yaw and a pitch.
    pub usual_head: DVec2,
    /// Where each standard bone was after the first stage. It is kept only once the second has changed the pose.
    pub first_places: Option<[DVec3; Bone::COUNT]>,
}

impl Scratch {
    /// Makes room for a film. It allocates only if the scratch was last used for one of another size.
    #[inline]
    pub fn fit(&mut self, roles: usize, filters: usize, signals: usize) {
        let work = &mut self.work;
        if work.slots.len() != roles
            || work.filters.len() != filters
            || self.signals.len() != signals
            || work.notes.capacity() <= roles
        {
            self.signals.resize(signals, (0, 0.0));
            work.slots.resize(roles, Default::default());
            work.placed.resize(roles, Default::default());
            work.filters.resize(filters, Default::default());
            work.notes.reserve(roles + 1);
        }
    }
}

impl PartialEq for Scratch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}
