//! Small helpers for turning things. Angles are degrees, and a yaw of 0 faces −Z.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use shotlist_math::rotation;

/// A turn about a unit axis.
pub fn about(axis: DVec3, degrees: f64) -> DQuat {
    DQuat::from_array(rotation::about(axis.into(), degrees))
}

/// A turn to the left.
pub fn yaw(degrees: f64) -> DQuat {
    about(DVec3::Y, degrees)
}

/// The yaw that faces along a direction.
pub fn yaw_of(direction: DVec3) -> f64 {
    libm::atan2(-direction.x, -direction.z).to_degrees()
}

/// The yaw and pitch that face along a direction.
pub fn angles_of(direction: DVec3) -> [f64; 2] {
    [yaw_of(direction), libm::atan2(direction.y, direction.with_y(0.0).length()).to_degrees()]
}

/// The same angle, from −180 to 180.
pub fn short_way(degrees: f64) -> f64 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// Rises smoothly from 0 to 1 as `share` does, and is flat outside.
pub fn smooth(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The shortest turn from one direction to another. It is no turn if either has no length.
pub(crate) fn arc(from: DVec3, to: DVec3) -> DQuat {
    from.try_normalize()
        .zip(to.try_normalize())
        .map_or(DQuat::IDENTITY, |(from, to)| DQuat::from_array(rotation::arc(from.into(), to.into())))
}

/// A matrix without its scale. If it mirrors, that is taken to be along its own X.
pub(crate) fn rotation_of(matrix: &DAffine3) -> DQuat {
    let up = matrix.matrix3.y_axis.normalize_or(DVec3::Y);
    let right = up.cross(matrix.matrix3.z_axis).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(right, up, right.cross(up)))
}

/// Part of the way from one rotation to another, along the shorter arc. It is within a sixth of a degree of a true
/// slerp, and needs no trigonometry.
#[inline]
pub(crate) fn mix(from: DQuat, to: DQuat, share: f64) -> DQuat {
    // A straight mix runs too slowly at its ends, by more as the two are further apart. This evens that out.
    let (cosine, middle) = (from.dot(to), share - 0.5);
    let apart = 1.0 - cosine.abs();
    let share = share + share * middle * (share - 1.0) * apart * (0.6604 + apart * (0.1845 + 0.98 * middle * middle));
    (from * (1.0 - share) + to * share.copysign(cosine)).normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mix_turns_at_an_even_rate() {
        for (degrees, step) in
            [1.0, 20.0, 90.0, 135.0, 179.0].into_iter().flat_map(|degrees| (0..=10).map(move |step| (degrees, step)))
        {
            let share = f64::from(step) / 10.0;
            let found = yaw_of(mix(DQuat::IDENTITY, -yaw(degrees), share) * DVec3::NEG_Z);
            assert!((found - share * degrees).abs() < 0.15, "{found} at {share} of {degrees}");
        }
    }
}
