//! The camera that trails the player from a fixed direction.

use glam::Vec3;

use super::Update;
use crate::evil::{Cam, FollowRig, View};

/// Moves `pose` a share `pull` of the way to its goal.
pub(super) fn update(pose: &mut View, update: &Update, rig: &FollowRig, pull: f32, rail: Option<[[f32; 3]; 2]>) {
    let offset = Vec3::from(rig.offset());
    pose.look_along(-offset);
    let slide = pose.rotation * Vec3::new(-update.view_offset.x, update.view_offset.y, 0.0);
    let goal = update.target + offset + slide;
    for axis in (0..3).filter(|&axis| update.cam.flags & Cam::LOCK_AXES[axis] == 0) {
        pose.position[axis] += pull * (goal[axis] - pose.position[axis]);
    }
    pose.position = rail.map_or(pose.position, |ends| onto_rail(pose.position, ends));
}

/// The point of a rail that is nearest to `position`.
pub(in crate::evil) fn onto_rail(position: Vec3, ends: [[f32; 3]; 2]) -> Vec3 {
    let [start, end] = ends.map(Vec3::from);
    let (span, length_squared) = (end - start, start.distance_squared(end));
    let along = if length_squared > 0.0 { (position - start).dot(span) / length_squared } else { 0.0 };
    start + span * along.clamp(0.0, 1.0)
}
