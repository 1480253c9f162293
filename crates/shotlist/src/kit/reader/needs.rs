//! Noting what each thing depends on as it is read, so that compiling can rule out cycles.

use super::Reader;
use crate::data::RoleId;
use crate::kit::Mention;
use shotlist_text::{Node, Place};
use std::ops::Range;

/// Something that sampling works out once for each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Position(RoleId),
    Aim(RoleId),
    /// Position and aim together, with overlays.
    Pose(RoleId),
    /// The pose of a body's nodes, with its gaze and its reach.
    Body(RoleId),
    /// The same without those two, or as much of any other actor as a gaze needs.
    Rough(RoleId),
    Lens,
    KeyLight,
}

impl Channel {
    /// The camera and lens before overlays and blends.
    pub const STEADY_CAMERA: [Self; 3] = [Self::Position(RoleId::CAMERA), Self::Aim(RoleId::CAMERA), Self::Lens];
}

/// Where something was written, and what it depends on.
#[derive(Clone, Default)]
pub(crate) struct Provenance {
    pub place: Option<Place>,
    /// It is `None` when it spans the film.
    pub shot: Option<usize>,
    pub needs: Vec<Channel>,
    /// The signals that it reads.
    pub reads: Vec<usize>,
    /// The filters that it took, which must be stepped even in shots that replace it.
    pub filters: Range<usize>,
}

impl Reader<'_> {
    /// Reads something, and notes what it turns out to depend on.
    pub fn with_provenance<T>(
        &mut self,
        place: Place,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(T, Provenance)> {
        self.needs.clear();
        self.reads.clear();
        let filters = self.filters;
        let value = read(self)?;
        let (needs, reads) = (std::mem::take(&mut self.needs), std::mem::take(&mut self.reads));
        Some((
            value,
            Provenance { place: Some(place), shot: self.scope.shot, needs, reads, filters: filters..self.filters },
        ))
    }

    /// Reads the name of an actor whose position will be asked for.
    pub fn located(&mut self, node: &Node) -> Option<RoleId> {
        self.actor(node).inspect(|&id| self.needs.push(Channel::Position(id)))
    }

    /// Reads the name of an actor whose final pose will be asked for.
    pub fn posed(&mut self, node: &Node) -> Option<RoleId> {
        self.actor(node).inspect(|&id| self.needs.push(Channel::Pose(id)))
    }

    /// Notes that the actor being read must have a standard bone, which only preparing can confirm.
    pub fn needs_bone(&mut self, bone: shotlist_pose::Bone, place: Place) {
        self.outline.needed_joints.push((Mention { id: self.role(), shot: self.scope.shot, place }, bone));
    }

    /// Notes that an actor's size is needed, which only preparing can confirm.
    pub fn needs_size(&mut self, id: RoleId, place: Place) {
        self.outline.needed_sizes.push(Mention { id, shot: self.scope.shot, place });
    }
}
