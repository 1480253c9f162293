//! Rotations as three angles, in any order, without jumps from one frame to the next.

use shotlist_math::rotation;
use std::fmt;
use std::str::FromStr;

const AXES: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// The order in which three turns about the world's axes are made, as Nuke names it: `ZXY` turns about Z first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RotationOrder([usize; 3]);

impl Default for RotationOrder {
    /// `ZXY`: Nuke's default, and a film's roll, pitch and yaw.
    fn default() -> Self {
        Self([2, 0, 1])
    }
}

impl FromStr for RotationOrder {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let axes: Option<Vec<usize>> = text.chars().map(|letter| "XYZ".find(letter.to_ascii_uppercase())).collect();
        match axes.as_deref() {
            Some(&[a, b, c]) if a != b && b != c && a != c => Ok(Self([a, b, c])),
            _ => Err(crate::Error("a rotation order is XYZ, XZY, YXZ, YZX, ZXY or ZYX".into())),
        }
    }
}

impl fmt::Display for RotationOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&axis| f.write_str(["X", "Y", "Z"][axis]))
    }
}

impl RotationOrder {
    /// The rotation that degrees about X, Y and Z make.
    pub(crate) fn rotation(self, angles: [f64; 3]) -> [f64; 4] {
        self.0
            .iter()
            .fold(rotation::IDENTITY, |q, &axis| rotation::compose(rotation::about(AXES[axis], angles[axis]), q))
    }

    /// Degrees about X, Y and Z. Of all that give the rotation, they are those nearest to `near`.
    pub(crate) fn angles(self, q: [f64; 4], near: Option<[f64; 3]>) -> [f64; 3] {
        let [i, j, k] = self.0;
        let sign = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let columns = AXES.map(|axis| rotation::rotate(q, axis));
        let level = libm::hypot(columns[i][i], columns[i][j]);
        let mut angles = [0.0; 3];
        angles[j] = libm::atan2(-sign * columns[i][k], level).to_degrees();
        // In gimbal lock the first and last turns are about the same axis, so the first stays as it was.
        angles[i] = match level < 1e-6 {
            true => near.map_or(0.0, |near| near[i]),
            false => libm::atan2(sign * columns[j][k], columns[k][k]).to_degrees(),
        };
        let last = rotation::compose(q, rotation::inverse(self.rotation(angles)));
        angles[k] = 2.0 * libm::atan2(last[k] * last[3].signum(), last[3].abs()).to_degrees();
        let Some(near) = near else { return angles };

        let mut flipped = angles.map(|angle| angle + 180.0);
        flipped[j] = 180.0 - angles[j];
        let [plain, flipped] = [angles, flipped].map(|angles| -> [f64; 3] {
            std::array::from_fn(|axis| angles[axis] + 360.0 * ((near[axis] - angles[axis]) / 360.0).round())
        });
        let travel = |angles: [f64; 3]| (0..3).map(|axis| (angles[axis] - near[axis]).abs()).sum::<f64>();
        if travel(plain) <= travel(flipped) { plain } else { flipped }
    }
}
