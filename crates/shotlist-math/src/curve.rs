//! Cubic segments in space, measured so that they can be travelled at constant speed.

use glam::DVec3;

/// Relative accuracy of lengths.
const TOLERANCE: f64 = 1e-9;

/// A cubic from `u` = 0 to 1, with a table of its arc length.
#[derive(Clone, Debug)]
pub struct Segment {
    terms: [DVec3; 4],
    /// `(u, length so far)`, close enough together that one quadrature spans each gap.
    table: Vec<(f64, f64)>,
}

impl Segment {
    /// From one point to another, with `dp/du` at each.
    pub fn hermite(from: [f64; 3], leaving: [f64; 3], to: [f64; 3], arriving: [f64; 3]) -> Self {
        let [from, leaving, to, arriving] = [from, leaving, to, arriving].map(DVec3::from);
        let chord = to - from;
        let terms = [from, leaving, 3.0 * chord - 2.0 * leaving - arriving, leaving + arriving - 2.0 * chord];
        let mut segment = Self { terms, table: vec![(0.0, 0.0)] };
        let scale = chord.length() + leaving.length() + arriving.length();
        for quarter in [0.0, 0.25, 0.5, 0.75] {
            segment.measure(quarter, quarter + 0.25, TOLERANCE * scale, 16);
        }
        segment
    }

    /// The centripetal Catmull-Rom tangents, leaving and arriving, of the segment between the middle two points.
    pub fn centripetal_tangents(points: [[f64; 3]; 4]) -> [[f64; 3]; 2] {
        let [a, b, c, d] = points.map(DVec3::from);
        let (chord, span) = (c - b, (c - b).length().sqrt());
        let tangent = |outer: DVec3| match outer.length().sqrt() {
            gap if gap > 0.0 && span > 0.0 => chord + (outer / gap - (outer + chord) / (gap + span)) * span,
            _ => chord,
        };
        [tangent(b - a).into(), tangent(d - c).into()]
    }

    /// The point at `u`.
    #[inline]
    pub fn eval(&self, u: f64) -> [f64; 3] {
        let [a, b, c, d] = self.terms;
        (a + u * (b + u * (c + u * d))).into()
    }

    /// The unit direction of travel at `u`, also where the curve comes to rest. `None` if it is a single point.
    pub fn heading(&self, u: f64) -> Option<[f64; 3]> {
        let [_, b, c, d] = self.terms;
        let floor = 1e-18 * (b.length_squared() + c.length_squared() + d.length_squared());
        let bend = (c + 3.0 * u * d) * if u < 0.5 { 1.0 } else { -1.0 };
        [self.velocity(u), bend, d].into_iter().find(|v| v.length_squared() > floor)?.try_normalize().map(Into::into)
    }

    /// The arc length.
    pub fn length(&self) -> f64 {
        self.table[self.table.len() - 1].1
    }

    /// The arc length up to `u`.
    pub fn length_to(&self, u: f64) -> f64 {
        let (from, length) = self.table[self.table.partition_point(|row| row.0 <= u).saturating_sub(1)];
        length + self.integrate(from, u)
    }

    /// The `u` at an arc length, which is clamped to the segment. Accurate to about 1e-9 of the length.
    pub fn locate(&self, length: f64) -> f64 {
        if length >= self.length() {
            return 1.0;
        }
        let row = self.table.partition_point(|row| row.1 <= length).saturating_sub(1);
        let ((start, before), (mut high, after)) = (self.table[row], self.table[row + 1]);
        let (mut low, wanted) = (start, (length - before).max(0.0));
        let mut u = low + (high - low) * wanted / (after - before);
        for _ in 0..48 {
            let excess = self.integrate(start, u) - wanted;
            if excess.abs() <= 0.01 * TOLERANCE * self.length() {
                break;
            }
            if excess > 0.0 {
                high = u
            } else {
                low = u
            }
            let newton = u - excess / self.velocity(u).length();
            u = if newton > low && newton < high { newton } else { 0.5 * (low + high) };
        }
        u
    }

    #[inline]
    fn velocity(&self, u: f64) -> DVec3 {
        let [_, b, c, d] = self.terms;
        b + u * (2.0 * c + u * 3.0 * d)
    }

    /// Five-point Gauss–Legendre quadrature of speed.
    fn integrate(&self, from: f64, to: f64) -> f64 {
        const NODES: [(f64, f64); 2] =
            [(0.538_469_310_105_683_1, 0.478_628_670_499_366_5), (0.906_179_845_938_664, 0.236_926_885_056_189_1)];
        let (middle, half) = (0.5 * (from + to), 0.5 * (to - from));
        let speed = |x: f64| self.velocity(middle + half * x).length();
        half * NODES.iter().fold(speed(0.0) * 128.0 / 225.0, |sum, &(x, weight)| sum + weight * (speed(x) + speed(-x)))
    }

    fn measure(&mut self, from: f64, to: f64, tolerance: f64, depth: u32) {
        let middle = 0.5 * (from + to);
        let whole = self.integrate(from, to);
        if depth > 0 && (self.integrate(from, middle) + self.integrate(middle, to) - whole).abs() > tolerance {
            self.measure(from, middle, tolerance, depth - 1);
            self.measure(middle, to, tolerance, depth - 1);
        } else {
            self.table.push((to, self.length() + whole));
        }
    }
}
