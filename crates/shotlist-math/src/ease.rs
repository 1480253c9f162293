//! Easing curves.

/// `3t² − 2t³`, with `t` clamped to 0..1.
#[inline]
pub fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A curve from 0 to 1 over 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ease {
    /// `t`.
    Linear,
    /// `3t² − 2t³`.
    Smooth,
    /// `6t⁵ − 15t⁴ + 10t³`: no jolt at either end.
    Smoother,
    /// `t³`.
    In,
    /// `1 − (1 − t)³`.
    Out,
    /// `In` for the first half and `Out` for the second.
    InOut,
    /// 0 until the end.
    Hold,
    /// `at + bt² + ct³`.
    Cubic([f64; 3]),
    /// A Bézier timing curve through `[x1, y1, x2, y2]`, with both `x` in 0..1.
    Bezier([f64; 4]),
}

impl Ease {
    /// The curves that have names.
    pub const NAMED: &[(&str, Ease)] = &[
        ("linear", Self::Linear),
        ("smooth", Self::Smooth),
        ("smoother", Self::Smoother),
        ("in", Self::In),
        ("out", Self::Out),
        ("in-out", Self::InOut),
        ("hold", Self::Hold),
    ];

    /// The curve at `t`, which is clamped to 0..1.
    pub fn eval(self, t: f64) -> f64 {
        let t = t.clamp(0.0, 1.0);
        let cube = |x: f64| x * x * x;
        match self {
            Self::Linear => t,
            Self::Smooth => smoothstep(t),
            Self::Smoother => cube(t) * (10.0 + t * (6.0 * t - 15.0)),
            Self::In => cube(t),
            Self::Out => 1.0 - cube(1.0 - t),
            Self::InOut if t < 0.5 => 4.0 * cube(t),
            Self::InOut => 1.0 - 4.0 * cube(1.0 - t),
            Self::Hold => t.floor(),
            Self::Cubic([a, b, c]) => t * (a + t * (b + t * c)),
            Self::Bezier(_) if t == 0.0 || t == 1.0 => t,
            Self::Bezier([x1, y1, x2, y2]) => {
                let bezier = |p: f64, q: f64, s: f64| 3.0 * (1.0 - s) * s * ((1.0 - s) * p + s * q) + cube(s);
                let (mut low, mut high) = (0.0, 1.0);
                for _ in 0..48 {
                    let middle = 0.5 * (low + high);
                    if bezier(x1, x2, middle) < t { low = middle } else { high = middle }
                }
                bezier(y1, y2, 0.5 * (low + high))
            }
        }
    }

    /// `[a, b, c]` of `at + bt² + ct³`, where the curve is such a polynomial short of its end.
    pub(crate) fn polynomial(self) -> Option<[f64; 3]> {
        match self {
            Self::Linear => Some([1.0, 0.0, 0.0]),
            Self::Smooth => Some([0.0, 3.0, -2.0]),
            Self::In => Some([0.0, 0.0, 1.0]),
            Self::Out => Some([3.0, -3.0, 1.0]),
            Self::Hold => Some([0.0; 3]),
            Self::Cubic(terms) => Some(terms),
            Self::Smoother | Self::InOut | Self::Bezier(_) => None,
        }
    }
}
