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
    if let Some([start, end]) = rail.map(|ends| ends.map(Vec3::from)) {
        let span = end - start;
        let length_squared = span.length_squared();
        let along = if length_squared > 0.0 { (pose.position - start).dot(span) / length_squared } else { 0.0 };
        pose.position = start + span * along.clamp(0.0, 1.0);
    }
}
