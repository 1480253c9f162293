//! Showing a film on a display of another shape.

/// What to do when the display's shape is not the film's. No policy changes the staging.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// Show exactly the authored frame, with black bars around it.
    #[default]
    Bars,
    /// Keep the frame's height, and gain or lose the sides.
    Height,
    /// Keep the frame's width, and gain or lose the top and bottom.
    Width,
}

/// Where a film lands on a display. Rectangles are `[left, top, width, height]` in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    /// The authored frame, which marks are shares of. It is centred, and may overhang the display.
    pub frame: [f64; 4],
    /// The part of the display that shows the scene; the rest is black.
    pub picture: [f64; 4],
}

impl Fit {
    /// The policies by the names that a film uses.
    pub const NAMED: &[(&str, Fit)] = &[("bars", Self::Bars), ("height", Self::Height), ("width", Self::Width)];

    /// Lays a frame of the given aspect on a display of `[width, height]` pixels.
    pub fn viewport(self, aspect: f64, [width, height]: [f64; 2]) -> Viewport {
        let frame_height = match self {
            Self::Bars => height.min(width / aspect),
            Self::Height => height,
            Self::Width => width / aspect,
        };
        let frame_width = frame_height * aspect;
        let frame = [0.5 * (width - frame_width), 0.5 * (height - frame_height), frame_width, frame_height];
        // A size that misses the aspect only by rounding gets no sliver of a bar.
        let barred = self == Self::Bars && frame[0].max(frame[1]) > 1.0;
        Viewport { frame, picture: if barred { frame } else { [0.0, 0.0, width, height] } }
    }
}

impl Viewport {
    /// The same, part of the way there from a game that fills a display of `[width, height]`. `share` is
    /// [`Showing::share`](crate::Showing::share), so that bars slide in and the field of view does not jump.
    pub fn partly(self, share: f64, [width, height]: [f64; 2]) -> Self {
        let whole = glam::DVec4::new(0.0, 0.0, width, height);
        let [frame, picture] = [self.frame, self.picture].map(|own| whole.lerp(own.into(), share).into());
        Self { frame, picture }
    }

    /// The pixel position of a mark, measured from the display's top left corner.
    pub fn pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [left, top, width, height] = self.frame;
        [left + x * width, top + y * height]
    }

    /// The vertical field of view that a camera filling [`picture`](Self::picture) needs to match a film's `fov`.
    pub fn fov(&self, fov: f64) -> f64 {
        use shotlist_math::lens::{fov_of_tangent, tangent};
        fov_of_tangent(tangent(fov) * self.picture[3] / self.frame[3])
    }
}
