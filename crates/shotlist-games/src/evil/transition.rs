//! The curves by which a view moves to a camera.

/// How Scooby moves to a camera. Unknown numbers are kept, and play as a cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transition(i32);

/// The coefficients of `u`, `u²` and `u³` for `INTERP1` to `INTERP4`.
const INTERP: [[f64; 3]; 4] = [
    [1.8470588, -1.2653595, 0.41830066],
    [2.459524, -1.9833333, 0.52380955],
    [3.1495454, -3.5222728, 1.3727273],
    [0.38564104, -0.5548718, 1.1692308],
];

/// The one curve that BFBB uses, whatever the CAM says.
pub(super) const BFBB_CUBIC: [f64; 3] = [0.5, 2.0, -1.5];

pub(super) const TRANSITION_NAMES: [&str; 10] = [
    "none",
    "interp1",
    "interp2",
    "interp3",
    "interp4",
    "linear",
    "interp1-rev",
    "interp2-rev",
    "interp3-rev",
    "interp4-rev",
];

impl Transition {
    /// A cut, whatever the time.
    pub const NONE: Self = Self(0);
    /// Starts fast and slows down.
    pub const INTERP1: Self = Self(1);
    /// Starts faster.
    pub const INTERP2: Self = Self(2);
    /// Starts fastest.
    pub const INTERP3: Self = Self(3);
    /// Starts slowly and speeds up.
    pub const INTERP4: Self = Self(4);
    /// At one speed.
    pub const LINEAR: Self = Self(5);
    /// `INTERP1` played backwards.
    pub const INTERP1_REV: Self = Self(6);
    /// `INTERP2` played backwards.
    pub const INTERP2_REV: Self = Self(7);
    /// `INTERP3` played backwards.
    pub const INTERP3_REV: Self = Self(8);
    /// `INTERP4` played backwards.
    pub const INTERP4_REV: Self = Self(9);

    /// The transition with this number.
    pub const fn new(number: i32) -> Self {
        Self(number)
    }

    /// The number as stored.
    pub const fn number(self) -> i32 {
        self.0
    }

    /// The weight of the incoming camera after a share `u` of the time.
    pub fn weight(self, u: f32) -> f32 {
        self.cubic().map_or(1.0, |cubic| eval_cubic(cubic, u.into()) as f32)
    }

    /// The coefficients of `u`, `u²` and `u³`, or `None` for a cut.
    pub fn cubic(self) -> Option<[f64; 3]> {
        match self.0 {
            1..=4 => Some(INTERP[self.0 as usize - 1]),
            5 => Some([1.0, 0.0, 0.0]),
            6..=9 => {
                // 1 - f(1 - u), multiplied out.
                let [a, b, c] = INTERP[self.0 as usize - 6];
                Some([a + 2.0 * b + 3.0 * c, -b - 3.0 * c, c])
            }
            _ => None,
        }
    }

    pub(super) fn name(self) -> Option<&'static str> {
        TRANSITION_NAMES.get(usize::try_from(self.0).ok()?).copied()
    }
}

pub(super) fn eval_cubic([a, b, c]: [f64; 3], u: f64) -> f64 {
    u * (a + u * (b + u * c))
}
