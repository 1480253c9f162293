//! What a body does: its clips and layers, where it looks and reaches, and the actions that it is given.

pub mod actions;
pub mod clip;
pub mod company;
mod conversation;
mod edges;
mod floor;
mod footwork;
pub mod gaze;
mod gesture;
pub mod handling;
pub mod layer;
pub mod performance;
mod performer;
pub mod reach;
mod scene;
pub mod survey;
mod talk;
mod travel;
mod way;

use crate::kit::{Channel, Clock, Fields, Reader};
use gaze::{GAZE, Look, read_gaze};
use glam::{DQuat, DVec3};
use layer::{LAYER, Layer, read_layer};
use performance::Performance;
use reach::{REACH, Reach, read_reach};
use shotlist_math::Pose;
use shotlist_text::{Node, form};
use std::sync::Arc;

form! { ACTING "Acting", "What a body does over its clips." {
    "layers": List(&Table(&LAYER)) => "Clips laid over its own, in order, on all of it or on a part.",
    "gaze": List(&Table(&GAZE)) => "Where it looks, in rising time.",
    "reach": List(&Table(&REACH)) => "Where its hands go.",
}}

/// Everything that poses a body, besides its `clips`, `nodes` and `morphs`.
#[derive(Clone, Default)]
pub(crate) struct Acting {
    pub layers: Arc<[Layer]>,
    pub reaches: Arc<[Reach]>,
    /// Its `gaze`, with the glances of its performance in between.
    pub looks: Arc<[Look]>,
    pub gaze: Arc<[Look]>,
    pub performance: Option<Arc<Performance>>,
}

impl Acting {
    pub fn is_in(fields: Fields) -> bool {
        ACTING.keys.iter().any(|key| fields.has(key.name))
    }

    /// Reads whichever keys are there, and keeps what the others had.
    pub fn read(&mut self, c: &mut Reader, fields: Fields) {
        fn replace<T>(
            c: &mut Reader,
            fields: Fields,
            key: &'static str,
            list: &mut Arc<[T]>,
            read: impl FnOnce(&mut Reader, &Node) -> Option<Vec<T>>,
        ) {
            c.optional(fields, key, |c, node| c.in_motion(|c| read(c, node)))
                .into_iter()
                .for_each(|new| *list = new.into());
        }
        replace(c, fields, "layers", &mut self.layers, |c, node| c.each(node.items(), read_layer));
        replace(c, fields, "reach", &mut self.reaches, |c, node| c.each(node.items(), read_reach));
        replace(c, fields, "gaze", &mut self.gaze, read_gaze);
        self.perform(self.performance.clone());
    }

    pub fn perform(&mut self, performance: Option<Arc<Performance>>) {
        self.looks =
            gaze::merge(&self.gaze, performance.as_ref().map_or(&[], |performance| &performance.glances)).into();
        self.performance = performance;
    }

    /// What its gaze and its reach depend on.
    pub fn needs(&self) -> impl Iterator<Item = Channel> {
        self.looks
            .iter()
            .flat_map(|look| &look.needs)
            .chain(self.reaches.iter().flat_map(|reach| &reach.needs))
            .copied()
    }
}

/// The clock that all actions go by. An actor with any cannot be held.
pub(crate) const ACTION_CLOCK: Clock = Clock::Action;

/// Where a body stands, for taking points between the world and the axes that it is posed in.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    pub pose: Pose,
    pub scale: DVec3,
}

impl Axes {
    pub fn local_direction(&self, direction: DVec3) -> DVec3 {
        DQuat::from_array(self.pose.rotation).inverse() * direction / self.scale.max(DVec3::splat(1e-9))
    }

    pub fn local(&self, point: DVec3) -> DVec3 {
        self.local_direction(point - DVec3::from(self.pose.position))
    }

    pub fn world(&self, point: DVec3) -> DVec3 {
        self.pose.to_world((point * self.scale).into()).into()
    }
}
