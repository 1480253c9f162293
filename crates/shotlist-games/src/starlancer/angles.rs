//! Yaw and pitch, and the lossy way the game measures them.

use libm::{atan2f, hypotf, sincosf};

/// An orientation without roll, in degrees: `Ry(yaw)·Rx(pitch)`. Positive yaw turns right, positive pitch looks up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Angles {
    /// The turn to the right of +Z.
    pub yaw: f32,
    /// The tilt above level.
    pub pitch: f32,
}

impl Angles {
    /// Angles as given, not wrapped.
    pub fn new(yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch }
    }

    /// The angles that look along `direction`. A zero direction faces +Z.
    pub fn aiming(direction: [f32; 3]) -> Self {
        // Adding zero turns -0 into 0, which atan2 would take for the opposite direction.
        let [x, y, z] = direction.map(|component| component + 0.0);
        Self::new(atan2f(x, z).to_degrees(), -atan2f(y, hypotf(x, z)).to_degrees())
    }

    /// The whole degrees that the game keeps for a ship facing `forward`, which are what the director reads.
    ///
    /// Pitch is measured against Z alone, so it is exaggerated as the yaw nears 90 or 270.
    pub fn runtime(forward: [f32; 3]) -> Self {
        let [x, y, z] = forward;
        let yaw = half_open_atan2(x, z).trunc();
        let yaw = if yaw < 0.0 { yaw + 360.0 } else { yaw.abs() };
        let tilt = (half_open_atan2(y, z) + 180.0).trunc();
        Self::new(yaw, if (90.0..=270.0).contains(&yaw) { tilt } else { 180.0 - tilt })
    }

    /// The unit vectors right, down and forward.
    pub fn axes(self) -> [[f32; 3]; 3] {
        let (sin_yaw, cos_yaw) = sincosf(self.yaw.to_radians());
        let (sin_pitch, cos_pitch) = sincosf(self.pitch.to_radians());
        [
            [cos_yaw, 0.0, -sin_yaw],
            [sin_yaw * sin_pitch, cos_pitch, cos_yaw * sin_pitch],
            [sin_yaw * cos_pitch, -sin_pitch, cos_yaw * cos_pitch],
        ]
    }

    /// The unit vector that these angles look along.
    pub fn forward(self) -> [f32; 3] {
        self.axes()[2]
    }

    /// Where a sweep from `start` to these angles ends. The director only ever counts upwards, never the short way.
    pub(super) fn reached_from(self, start: Self) -> Self {
        let rising = |from: f32, to: f32| if to < from { to + 360.0 } else { to };
        Self::new(rising(start.yaw, self.yaw), rising(start.pitch, self.pitch))
    }

    pub(super) fn lerp(self, end: Self, t: f32) -> Self {
        Self::new(self.yaw + (end.yaw - self.yaw) * t, self.pitch + (end.pitch - self.pitch) * t)
    }
}

/// Degrees in [-180, 180).
fn half_open_atan2(y: f32, x: f32) -> f32 {
    let degrees = atan2f(y, x).to_degrees();
    if degrees >= 180.0 { -180.0 } else { degrees }
}
