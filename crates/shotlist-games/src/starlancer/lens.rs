//! The director's one lens.

/// The focal length as a share of the picture's height.
const FOCAL_SHARE: f32 = 0.8;

/// A picture's size in pixels. At 4:3 it shows what the game shows; other shapes keep the height, with square pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    width: f32,
    height: f32,
}

impl Screen {
    /// A screen of `width` by `height` pixels.
    pub fn new(width: u16, height: u16) -> Self {
        Self { width: width.into(), height: height.into() }
    }

    /// The vertical field of view in degrees, letterbox bars included: 64.01.
    pub fn vertical_fov() -> f64 {
        2.0 * libm::atan(0.5 / f64::from(FOCAL_SHARE)).to_degrees()
    }

    /// The pixel where a camera-space point lands, or `None` if it is not in front of the camera.
    pub fn project(self, [x, y, z]: [f32; 3]) -> Option<[f32; 2]> {
        let vertical = FOCAL_SHARE * (self.height - 0.1);
        let is_native = 3.0 * self.width == 4.0 * self.height;
        let horizontal = if is_native { 0.6 * (self.width - 0.1) } else { vertical };
        (z > 0.0).then(|| [self.width / 2.0 + horizontal * x / z, self.height / 2.0 + vertical * y / z])
    }
}
