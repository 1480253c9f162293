//! Solvers that turn a composition into a rotation or a distance.
//!
//! A `direction` runs from the eye to a target, in the world. A `ray` is a unit vector through a mark, in camera
//! space, as [`Projection::ray`](crate::Projection::ray) gives.

use crate::{lens, rotation, smoothstep};
use glam::{DMat3, DQuat, DVec2, DVec3};

/// A solved rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// The camera's rotation.
    pub rotation: [f64; 4],
    /// Degrees by which the last target misses its mark.
    pub residual: f64,
    /// Whether the problem had no single answer: the target at the eye or overhead, or two targets in line.
    pub degenerate: bool,
}

/// Puts the target on its mark with the horizon level.
///
/// A mark that no level camera can reach gives the nearest pitch and a residual. Straight up or down has heading 0,
/// and a target at the eye gives no rotation. It uses square roots only.
#[inline(always)]
pub fn level_aim(direction: [f64; 3], ray: [f64; 3]) -> Aim {
    // Nothing is normalised until the end, which saves a chain of roots, but fourth powers must stay in range.
    let given = DVec3::from(direction);
    let Some(d) = Some(given).filter(|d| (1e-60..1e60).contains(&d.length_squared())).or_else(|| given.try_normalize())
    else {
        return Aim { rotation: rotation::IDENTITY, residual: 0.0, degenerate: true };
    };
    let (v, flat_squared) = (DVec3::from(ray), d.x * d.x + d.z * d.z);
    let length_squared = flat_squared + d.y * d.y;
    // Angles are carried as (cos, sin). Pitching the ray keeps its x, and must bring its y to the target's.
    let ahead_squared = flat_squared - v.x * v.x * length_squared;
    let (ahead, side) = (ahead_squared.max(0.0).sqrt(), if v.x == 0.0 { 0.0 } else { v.x * length_squared.sqrt() });
    let pitch = bisector(DVec2::new(d.y * v.y - ahead * v.z, -d.y * v.z - ahead * v.y));
    let degenerate = flat_squared < 1e-24 * length_squared;
    let yaw =
        if degenerate { DVec2::X } else { bisector(DVec2::new(d.x * side - d.z * ahead, -d.x * ahead - d.z * side)) };
    let pitch = pitch / (pitch.length() * yaw.length());
    let rotation = [yaw.x * pitch.y, yaw.y * pitch.x, -yaw.y * pitch.y, yaw.x * pitch.x];
    let residual =
        if ahead_squared < 0.0 { rotation::separation(rotation::rotate(rotation, ray), d.into()) } else { 0.0 };
    Aim { rotation, residual, degenerate }
}

/// A vector at half the angle of another; +X for one with no length.
#[inline(always)]
fn bisector(v: DVec2) -> DVec2 {
    let length = v.length();
    if length == 0.0 {
        return DVec2::X;
    }
    // Two forms of one direction; each is the accurate one on its own side.
    let long = length + v.x.abs();
    let pick = |right, left| std::hint::select_unpredictable(v.x >= 0.0, right, left);
    DVec2::new(pick(long, v.y.abs()), pick(v.y, long.copysign(v.y)))
}

/// As [`level_aim`], level against any `up`.
pub fn level_aim_about(direction: [f64; 3], ray: [f64; 3], up: [f64; 3]) -> Aim {
    let tilt = rotation::arc([0.0, 1.0, 0.0], DVec3::from(up).normalize_or(DVec3::Y).into());
    let aim = level_aim(rotation::unrotate(tilt, direction), ray);
    Aim { rotation: rotation::compose(tilt, aim.rotation), ..aim }
}

/// Puts the target on its mark by the shortest turn from looking straight at it. Every mark can be reached, but the
/// horizon tilts when the mark is off centre.
pub fn arc_aim(direction: [f64; 3], ray: [f64; 3], up: [f64; 3]) -> Aim {
    let facing = rotation::look(direction, up);
    let rotation = facing.map_or(rotation::IDENTITY, |q| rotation::compose(q, rotation::arc(ray, [0.0, 0.0, -1.0])));
    Aim { rotation, residual: 0.0, degenerate: facing.is_none() }
}

/// Pairs closer than this many degrees give up their say over roll.
const ECLIPSE: f64 = 0.5;

/// Puts the first target on its mark and rolls the second towards its own.
///
/// The residual is the targets' separation less the marks': only moving or zooming removes it. As either pair closes
/// to within half a degree, the roll fades to level.
pub fn pair_aim(directions: [[f64; 3]; 2], rays: [[f64; 3]; 2]) -> Aim {
    let [apart, marks_apart] = [directions, rays].map(|[a, b]| rotation::separation(a, b));
    let basis = |[a, b]: [[f64; 3]; 2]| {
        let a = DVec3::from(a).try_normalize()?;
        let normal = a.cross(b.into()).try_normalize()?;
        Some(DMat3::from_cols(a, normal.cross(a), normal))
    };
    let closest = apart.min(180.0 - apart).min(marks_apart);
    let trust = smoothstep((closest - 1e-7) / ECLIPSE);
    let level = || match level_aim(directions[0], rays[0]) {
        aim if aim.residual == 0.0 => aim.rotation,
        _ => arc_aim(directions[0], rays[0], [0.0, 1.0, 0.0]).rotation,
    };
    let rotation = match basis(directions).zip(basis(rays)) {
        Some((world, view)) if trust > 0.0 => {
            let solved = DQuat::from_mat3(&(world * view.transpose())).normalize().to_array();
            if trust < 1.0 { rotation::slerp(level(), solved, trust) } else { solved }
        }
        _ => level(),
    };
    Aim { rotation, residual: apart - marks_apart, degenerate: trust < 1.0 }
}

/// The depth at which a flat subject `height` tall fills `share` of the frame's height.
pub fn distance_for_height(height: f64, share: f64, fov: f64) -> f64 {
    height / (2.0 * share * lens::tangent(fov))
}

/// The distance at which a centred sphere fills `share` of the picture's height.
pub fn distance_for_sphere(radius: f64, share: f64, fov: f64) -> f64 {
    radius / libm::sin(libm::atan(share * lens::tangent(fov)))
}

/// The distance at which a sphere fills `share` of the vertical angle.
pub fn distance_for_sphere_angle(radius: f64, share: f64, fov: f64) -> f64 {
    radius / libm::sin((0.5 * share * fov).to_radians())
}
