//! Between camera space and the frame.

use glam::DVec3;

/// A perspective view. A mark is `[x, y]` as a share of the frame from its top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    half_height: f64,
    aspect: f64,
}

impl Projection {
    /// From a vertical field of view and the frame's width over its height.
    pub fn new(fov: f64, aspect: f64) -> Self {
        Self::from_tangent(crate::lens::tangent(fov), aspect)
    }

    /// From the tangent of half the vertical field of view.
    #[inline]
    pub fn from_tangent(half_height: f64, aspect: f64) -> Self {
        Self { half_height, aspect }
    }

    /// Half the frame's width and height, one metre in front of the lens.
    #[inline]
    pub fn half_size(self) -> [f64; 2] {
        [self.half_height * self.aspect, self.half_height]
    }

    /// The unit direction through a mark, in camera space.
    #[inline]
    pub fn ray(self, [x, y]: [f64; 2]) -> [f64; 3] {
        let [width, height] = self.half_size();
        DVec3::new((2.0 * x - 1.0) * width, (1.0 - 2.0 * y) * height, -1.0).normalize_or(DVec3::NEG_Z).into()
    }

    /// The mark of a camera-space point; `None` unless it is in front of the lens.
    #[inline]
    pub fn project(self, [x, y, z]: [f64; 3]) -> Option<[f64; 2]> {
        let [width, height] = self.half_size();
        let mark = [0.5 - x / (2.0 * width * z), 0.5 + y / (2.0 * height * z)];
        (z < 0.0 && mark[0].is_finite() && mark[1].is_finite()).then_some(mark)
    }

    /// The nominal share of the frame's width that `length` takes at `range`: true of a small thing near the axis.
    pub fn width(self, length: f64, range: f64) -> f64 {
        length / (2.0 * self.half_size()[0] * range)
    }

    /// The range at which `length` has that nominal width.
    pub fn range_for_width(self, length: f64, width: f64) -> f64 {
        self.width(length, width)
    }

    /// How many times its nominal width a small sphere at this mark is drawn.
    pub fn widening(self, [x, y]: [f64; 2]) -> f64 {
        let [width, height] = self.half_size();
        let (x, y) = ((2.0 * x - 1.0) * width, (1.0 - 2.0 * y) * height);
        ((1.0 + x * x) * (1.0 + x * x + y * y)).sqrt()
    }
}
