//! One cubic of a mission's curve table.

use glam::Vec3;

/// How much stronger a curve's derivative is than its stored tangent.
pub(super) const TANGENT_GAIN: f32 = 10.0;

/// A cubic between two ships. Only its four vectors shape it, and the ship indices may be out of range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The ship whose angles the camera starts with.
    pub start: Option<usize>,
    /// The ship whose angles it ends with, and through which the next curve is found.
    pub end: Option<usize>,
    /// The two ships that the game's editor drags the tangents by.
    pub handles: [Option<usize>; 2],
    /// The position at 0.
    pub from: [f32; 3],
    /// The position at 1.
    pub to: [f32; 3],
    /// A tenth of the derivative at 0.
    pub leaving: [f32; 3],
    /// A tenth of the derivative at 1, negated: it points back along the curve.
    pub arriving: [f32; 3],
}

impl Curve {
    /// The curve that the editor makes from its four ships' positions. The second handle lies beyond the end.
    pub fn from_points(start: [f32; 3], handles: [[f32; 3]; 2], end: [f32; 3]) -> Self {
        let leaving = (Vec3::from(handles[0]) - Vec3::from(start)).into();
        let arriving = (Vec3::from(end) - Vec3::from(handles[1])).into();
        Self { from: start, to: end, leaving, arriving, ..Self::default() }
    }

    /// Where the two handle ships stand when they agree with the vectors.
    pub fn handle_positions(&self) -> [[f32; 3]; 2] {
        let first = Vec3::from(self.from) + Vec3::from(self.leaving);
        let second = Vec3::from(self.to) - Vec3::from(self.arriving);
        [first.into(), second.into()]
    }

    /// The position at `t`, which is not clamped and is not a share of the length.
    pub fn eval(&self, t: f32) -> [f32; 3] {
        let (square, cube) = (t * t, t * t * t);
        let position = (2.0 * cube - 3.0 * square + 1.0) * Vec3::from(self.from)
            + (3.0 * square - 2.0 * cube) * Vec3::from(self.to)
            + TANGENT_GAIN * (cube - 2.0 * square + t) * Vec3::from(self.leaving)
            + TANGENT_GAIN * (square - cube) * Vec3::from(self.arriving);
        position.into()
    }

    /// The length as the game measures it, along 32 chords.
    pub fn length(&self) -> f32 {
        let point = |index: u8| Vec3::from(self.eval(f32::from(index) / 32.0));
        (1..=32).map(|index| point(index).distance(point(index - 1))).sum()
    }
}
