//! A camera's pose and lens at one moment.

use glam::{Mat3, Quat, Vec3};
use shotlist::{Frame, Pose};
use shotlist_math::rotation;

use crate::convert::decimal;

/// The field of view of both games' gameplay.
pub(super) const GAMEPLAY_FOV: f32 = 75.0;

/// A position, an orientation and a field of view. The default is at the origin, facing +Z, with 75 degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(super) position: Vec3,
    /// Takes X to left, Y to up and Z to forward.
    pub(super) rotation: Quat,
    pub(super) fov: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, fov: GAMEPLAY_FOV }
    }
}

impl View {
    /// A view whose axes are rebuilt from `forward` and `up`. If those are zero or parallel, it faces +Z.
    pub fn new(position: [f32; 3], forward: [f32; 3], up: [f32; 3], fov: f32) -> Self {
        let rotation = orientation(forward.into(), Vec3::from(up).cross(forward.into()));
        Self { position: position.into(), rotation: rotation.unwrap_or(Quat::IDENTITY), fov }
    }

    /// The eye.
    pub fn position(&self) -> [f32; 3] {
        self.position.into()
    }

    /// The unit vector that it looks along.
    pub fn forward(&self) -> [f32; 3] {
        (self.rotation * Vec3::Z).into()
    }

    /// The unit vector towards the top of the screen.
    pub fn up(&self) -> [f32; 3] {
        (self.rotation * Vec3::Y).into()
    }

    /// The unit vector towards the left of the screen.
    pub fn left(&self) -> [f32; 3] {
        (self.rotation * Vec3::X).into()
    }

    /// The horizontal field of view in degrees.
    pub fn fov(&self) -> f32 {
        self.fov
    }

    /// The vertical field of view in degrees.
    pub fn vertical_fov(&self) -> f32 {
        2.0 * libm::atanf(0.75 * libm::tanf(self.fov.to_radians() / 2.0)).to_degrees()
    }

    /// The pose as a film has it: in the same space, but facing along its own -Z.
    pub fn film_pose(&self) -> Pose {
        let [x, y, z, w] = self.rotation.as_dquat().normalize().to_array();
        Pose::new(self.position().map(decimal), [-z, w, x, -y])
    }

    /// The view with a frame's camera and vertical field of view.
    pub fn of_frame(frame: &Frame) -> Self {
        let [forward, up] =
            [[0.0, 0.0, -1.0], [0.0, 1.0, 0.0]].map(|axis| rotation::rotate(frame.camera.rotation, axis));
        let fov = 2.0 * libm::atan(libm::tan(frame.lens.fov.to_radians() / 2.0) / 0.75).to_degrees();
        let [position, forward, up] = [frame.camera.position, forward, up].map(|vector| vector.map(|n| n as f32));
        Self::new(position, forward, up, fov as f32)
    }

    pub(super) fn mix(self, to: Self, weight: f32) -> Self {
        Self {
            position: self.position + (to.position - self.position) * weight,
            rotation: slerp(self.rotation, to.rotation, weight),
            fov: self.fov + (to.fov - self.fov) * weight,
        }
    }

    /// Turns level towards `direction`. Straight up or down keeps the left axis, and a zero direction keeps everything.
    pub(super) fn look_along(&mut self, direction: Vec3) {
        let Some(forward) = direction.try_normalize() else { return };
        let is_vertical = 1.0 - forward.y.abs() < 1e-5;
        let left = if is_vertical { self.rotation * Vec3::X } else { Vec3::new(forward.z, 0.0, -forward.x) };
        self.rotation = orientation(forward, left).unwrap_or(self.rotation);
    }
}

fn orientation(forward: Vec3, left: Vec3) -> Option<Quat> {
    let forward = forward.try_normalize()?;
    let up = forward.cross(left.try_normalize()?).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(up.cross(forward), up, forward)).normalize())
}

/// The engine's own: it turns into a plain mix much sooner than glam's does.
fn slerp(from: Quat, to: Quat, weight: f32) -> Quat {
    let (to, dot) = if from.dot(to) < 0.0 { (-to, -from.dot(to)) } else { (to, from.dot(to)) };
    let angle = libm::acosf(dot.min(1.0));
    let share = |weight: f32| if dot >= 0.999 { weight } else { libm::sinf(weight * angle) };
    (from * share(1.0 - weight) + to * share(weight)).normalize()
}
