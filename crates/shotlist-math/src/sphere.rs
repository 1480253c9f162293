//! Standing off from a lit sphere, and measuring one from where the camera stands.

use crate::rotation;
use glam::{DMat3, DVec3};

/// The closest stand-off, in radii.
pub const CLOSEST: f64 = 1.03;

/// Unit vectors towards the light, sideways and upwards.
fn light_axes(to_light: [f64; 3]) -> [DVec3; 3] {
    let light = DVec3::from(to_light).normalize_or(DVec3::Z);
    let side = DVec3::Y.cross(light).normalize_or(DVec3::X);
    [light, side, light.cross(side)]
}

/// The unit direction from a sphere's centre that sees it at `phase` (0 full, 180 eclipsed), tilted up about the light.
pub fn by_phase(to_light: [f64; 3], phase: f64, tilt: f64) -> [f64; 3] {
    let [light, side, up] = light_axes(to_light);
    let [(sin_phase, cos_phase), (sin_tilt, cos_tilt)] = [phase, tilt].map(|angle| libm::sincos(angle.to_radians()));
    (light * cos_phase + (side * cos_tilt + up * sin_tilt) * sin_phase).into()
}

/// The unit direction `swing` sideways and `lift` upwards from dead behind the sphere: smooth through an eclipse.
pub fn by_swing(to_light: [f64; 3], swing: f64, lift: f64) -> [f64; 3] {
    let [light, side, up] = light_axes(to_light);
    let [(sin_swing, cos_swing), (sin_lift, cos_lift)] = [swing, lift].map(|angle| libm::sincos(angle.to_radians()));
    ((side * sin_swing - light * cos_swing) * cos_lift + up * sin_lift).into()
}

/// The direction of what is left when unit vectors cancel; `None` if that is only rounding, which points anywhere.
fn direction(remainder: DVec3) -> Option<DVec3> {
    (remainder.length_squared() > 1e-14).then(|| remainder.normalize())
}

/// Where the light glints on a unit sphere, seen from along `vertical`.
pub fn glint(vertical: [f64; 3], to_light: [f64; 3]) -> [f64; 3] {
    direction(DVec3::from(vertical) + DVec3::from(to_light)).map_or(vertical, Into::into)
}

/// The point of a unit sphere's horizon nearest the light, seen from `radii` along `vertical`.
/// In line with the light it is the point to the side.
pub fn horizon(vertical: [f64; 3], to_light: [f64; 3], radii: f64) -> [f64; 3] {
    let up = DVec3::from(vertical);
    let lightward =
        direction(DVec3::from(to_light).reject_from_normalized(up)).unwrap_or_else(|| light_axes(to_light)[1]);
    let cos = 1.0 / radii.max(1.0);
    (up * cos + lightward * (1.0 - cos * cos).sqrt()).into()
}

/// Half the angle that a sphere covers from `radii` away; `None` from inside it.
pub fn angular_radius(radii: f64) -> Option<f64> {
    (radii > 1.0).then(|| libm::asin(1.0 / radii).to_degrees())
}

/// The ray that grazes a sphere, `around` degrees about the unit direction of its centre.
pub fn limb_ray(centre: [f64; 3], angular_radius: f64, around: f64) -> [f64; 3] {
    let (u, v) = DVec3::from(centre).any_orthonormal_pair();
    let [(sin_radius, cos_radius), (sin, cos)] = [angular_radius, around].map(|angle| libm::sincos(angle.to_radians()));
    (DVec3::from(centre) * cos_radius + (u * cos + v * sin) * sin_radius).into()
}

/// The direction of a sphere's centre and its angular radius, by least squares from three or more unit limb rays.
pub fn fit_limb(rays: &[[f64; 3]]) -> Option<([f64; 3], f64)> {
    let (normal, sum) =
        rays.iter().map(|&ray| DVec3::from(ray)).fold((DMat3::ZERO, DVec3::ZERO), |(normal, sum), b| {
            (normal + DMat3::from_cols(b * b.x, b * b.y, b * b.z), sum + b)
        });
    let axis = (normal.determinant().abs() > 1e-15).then(|| normal.inverse() * sum)?;
    (axis.length() >= 1.0).then(|| (axis.normalize().into(), libm::acos(1.0 / axis.length()).to_degrees()))
}

/// How a distant light stands to a sphere, from the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Illumination {
    /// The angle between the sphere's centre and the light.
    pub elongation: f64,
    /// 0 when full, 180 when eclipsed.
    pub phase: f64,
    /// The angle from the limb out to the light: negative when the sphere hides it.
    pub clearance: f64,
    /// The share of the disc that is lit, seen from afar.
    pub lit: f64,
}

/// Measures the light against a sphere, given the directions to both.
pub fn illumination(to_centre: [f64; 3], to_light: [f64; 3], angular_radius: f64) -> Illumination {
    let elongation = rotation::separation(to_centre, to_light);
    let phase = 180.0 - elongation;
    let lit = 0.5 * (1.0 + libm::cos(phase.to_radians()));
    Illumination { elongation, phase, clearance: elongation - angular_radius, lit }
}
