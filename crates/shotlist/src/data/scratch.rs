//! The working memory that a frame lends to sampling, so that sampling need not allocate.

use super::{FilterState, Note, Placed, Positioned, Sightline};
use shotlist_pose::BodyPose;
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
    /// The stamp and pose of each actor in the frame's `body_poses`.
    pub body_poses: Vec<(u64, BodyPose)>,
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
