//! Rotations as unit quaternions, `[x, y, z, w]`.

use glam::{DMat3, DQuat, DVec3};

/// No rotation.
pub const IDENTITY: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// `degrees` about a unit axis.
#[inline]
pub fn about(axis: [f64; 3], degrees: f64) -> [f64; 4] {
    let (sin, cos) = half(degrees);
    // Adding zero takes the sign off a negative zero.
    [axis[0] * sin + 0.0, axis[1] * sin + 0.0, axis[2] * sin + 0.0, cos]
}

/// The sine and cosine of half an angle.
#[inline(always)]
fn half(degrees: f64) -> (f64, f64) {
    if degrees == 0.0 { (0.0, 1.0) } else { libm::sincos(0.5 * degrees.to_radians()) }
}

/// `a·b`: `b` is applied first.
#[inline]
pub fn compose(a: [f64; 4], b: [f64; 4]) -> [f64; 4] {
    (DQuat::from_array(a) * DQuat::from_array(b)).to_array()
}

/// The rotation that undoes `q`.
#[inline]
pub fn inverse([x, y, z, w]: [f64; 4]) -> [f64; 4] {
    [-x, -y, -z, w]
}

/// `v` turned by `q`.
#[inline]
pub fn rotate(q: [f64; 4], v: [f64; 3]) -> [f64; 3] {
    (DQuat::from_array(q) * DVec3::from(v)).into()
}

/// `v` in the axes of `q`.
#[inline]
pub fn unrotate(q: [f64; 4], v: [f64; 3]) -> [f64; 3] {
    rotate(inverse(q), v)
}

/// `Ry(yaw)·Rx(pitch)·Rz(roll)`. Positive yaw turns left, pitch lifts the nose, and roll lifts the right side.
#[inline(always)]
pub fn from_angles([yaw, pitch, roll]: [f64; 3]) -> [f64; 4] {
    let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch), (sin, cos)) = (half(yaw), half(pitch), half(roll));
    let [x, y, z, w] = [cos_yaw * sin_pitch, sin_yaw * cos_pitch, 0.0 - sin_yaw * sin_pitch, cos_yaw * cos_pitch];
    [x * cos + y * sin, y * cos - x * sin, z * cos + w * sin, w * cos - z * sin]
}

/// `[yaw, pitch, roll]` with pitch in ±90°. Straight up or down, the roll is 0.
pub fn to_angles(q: [f64; 4]) -> [f64; 3] {
    let DMat3 { x_axis: right, y_axis: up, z_axis: back } = DMat3::from_quat(DQuat::from_array(q));
    let level = libm::hypot(back.x, back.z);
    let pitch = libm::atan2(-back.y, level);
    let (yaw, roll) = if level < 1e-9 {
        (libm::atan2(-right.z, right.x), 0.0)
    } else {
        (libm::atan2(back.x, back.z), libm::atan2(right.y, up.y))
    };
    [yaw, pitch, roll].map(f64::to_degrees)
}

/// Faces `forward` with the top towards `up`; `None` if `forward` has no direction.
///
/// Where the two are parallel, +Y stands in for `up`, or +X when `forward` is itself near vertical.
pub fn look(forward: [f64; 3], up: [f64; 3]) -> Option<[f64; 4]> {
    let back = -DVec3::from(forward).try_normalize()?;
    let mut right = DVec3::from(up).cross(back);
    if right.length_squared() < 1e-12 {
        right = if back.y.abs() < 0.9 { DVec3::Y } else { DVec3::X }.cross(back);
    }
    let right = right.normalize();
    Some(DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).to_array())
}

/// The shortest rotation from one unit vector to another.
pub fn arc(from: [f64; 3], to: [f64; 3]) -> [f64; 4] {
    let (from, to) = (DVec3::from(from), DVec3::from(to));
    match from.cross(to).extend(1.0 + from.dot(to)) {
        halfway if halfway.length_squared() > 1e-20 => halfway.normalize().to_array(),
        _ => from.any_orthonormal_vector().extend(0.0).to_array(),
    }
}

/// From `a` to `b` at constant speed along the shorter arc.
pub fn slerp(a: [f64; 4], b: [f64; 4], t: f64) -> [f64; 4] {
    if t == 0.0 || a == b {
        return a;
    }
    let (a, b) = (DQuat::from_array(a), DQuat::from_array(b));
    let b = if a.dot(b) < 0.0 { -b } else { b };
    let angle = 2.0 * libm::atan2((a - b).length(), (a + b).length());
    let (from, to) = if angle < 1e-9 { (1.0 - t, t) } else { (libm::sin((1.0 - t) * angle), libm::sin(t * angle)) };
    (a * from + b * to).normalize().to_array()
}

/// The angle between two rotations, 0..180°.
pub fn between(a: [f64; 4], b: [f64; 4]) -> f64 {
    let [x, y, z, w] = compose(inverse(a), b);
    2.0 * libm::atan2(DVec3::new(x, y, z).length(), w.abs()).to_degrees()
}

/// The angle between two directions, 0..180°, accurate for tiny angles too.
pub fn separation(a: [f64; 3], b: [f64; 3]) -> f64 {
    let (a, b) = (DVec3::from(a), DVec3::from(b));
    libm::atan2(a.cross(b).length(), a.dot(b)).to_degrees()
}

/// The same rotation seen in a mirror that negates x.
pub fn mirror([x, y, z, w]: [f64; 4]) -> [f64; 4] {
    [x, -y, -z, w]
}
