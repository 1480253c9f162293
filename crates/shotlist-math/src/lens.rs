//! A thin lens on a 24 mm high gauge. Focal lengths are millimetres and distances metres.

/// The height of the sensor, in millimetres.
pub const GAUGE: f64 = 24.0;
/// The narrowest and widest field of view.
pub const FOV_RANGE: [f64; 2] = [0.01, 179.99];

/// The tangent of half an angle.
#[inline]
pub fn tangent(fov: f64) -> f64 {
    libm::tan(0.5 * fov.to_radians())
}

/// The angle whose half has this tangent.
#[inline]
pub fn fov_of_tangent(tangent: f64) -> f64 {
    2.0 * libm::atan(tangent).to_degrees()
}

/// The focal length for a vertical field of view.
pub fn focal(fov: f64) -> f64 {
    GAUGE / (2.0 * tangent(fov))
}

/// The vertical field of view of a focal length.
pub fn fov(focal: f64) -> f64 {
    fov_of_tangent(GAUGE / (2.0 * focal))
}

/// The horizontal field of view of a frame `aspect` times as wide as high.
pub fn horizontal_fov(fov: f64, aspect: f64) -> f64 {
    fov_of_tangent(aspect * tangent(fov))
}

/// Pixels per radian at the centre of a picture `rows` high.
pub fn pixels_per_radian(fov: f64, rows: f64) -> f64 {
    rows / (2.0 * tangent(fov))
}

/// The exposure value; `shutter` is in seconds.
pub fn exposure_value(f_number: f64, shutter: f64, iso: f64) -> f64 {
    libm::log2(f_number * f_number / shutter) - libm::log2(iso / 100.0)
}

/// The diameter of the diffraction spot in green light, in millimetres.
pub fn airy_disc(f_number: f64) -> f64 {
    2.44 * 550e-6 * f_number
}

/// The diameter on the sensor, in millimetres, of a point at `depth`. `focus` may be infinite.
pub fn blur_circle(focal: f64, f_number: f64, focus: f64, depth: f64) -> f64 {
    let (focus, depth) = ((focus * 1000.0).max(focal * 1.001), depth * 1000.0);
    focal * focal * (depth / focus - 1.0).abs() / (f_number * depth * (1.0 - focal / focus))
}

/// What is sharp.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DepthOfField {
    /// The largest blur that still looks sharp, in millimetres: a pixel and a half.
    pub blur_limit: f64,
    /// The nearest focus that keeps infinity sharp.
    pub hyperfocal: f64,
    /// The nearest sharp depth.
    pub near: f64,
    /// The farthest sharp depth, which may be infinite.
    pub far: f64,
}

/// The depth of field in a picture `rows` high. `focus` may be infinite.
pub fn depth_of_field(focal: f64, f_number: f64, focus: f64, rows: f64) -> DepthOfField {
    let blur_limit = 1.5 * GAUGE / rows;
    let hyperfocal = (focal * focal / (f_number * blur_limit) + focal) / 1000.0;
    let focal = focal / 1000.0;
    let reach = hyperfocal - focal;
    let (near, far) = if focus <= focal {
        (focal, focal)
    } else {
        let far = if focus < hyperfocal { focus * reach / (hyperfocal - focus) } else { f64::INFINITY };
        (reach / (1.0 + (reach - focal) / focus), far)
    };
    DepthOfField { blur_limit, hyperfocal, near, far }
}
