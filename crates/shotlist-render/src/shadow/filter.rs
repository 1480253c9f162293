//! Reading a shadow map softly, from the four by four texels around a point.

use shotlist_scene::lanes::*;

/// The texels around sixteen points. Greater values are nearer the light, and an empty texel holds 0.
pub struct Neighbourhood<S: Simd> {
    lines: [[f32x4<S>; LANES]; 4],
    /// How far each point is from its second texel's centre to its third's.
    right: F<S>,
    down: F<S>,
    pub highest: F<S>,
}

impl<S: Simd> Neighbourhood<S> {
    /// `x` and `y` must be from 1.5 to 2.5 short of the map's size. `map` gives the texels for a lane.
    #[inline(always)]
    pub fn gather<'a>(simd: S, x: F<S>, y: F<S>, stride: usize, map: impl Fn(usize) -> &'a [f32]) -> Self {
        let (x, y) = (x - 1.5, y - 1.5);
        let (column, row) = (x.floor(), y.floor());
        let starts = (row.whole() * stride as i32 + column.whole()).to_array();
        let mut lines = [[f32x4::splat(simd, 0.0); LANES]; 4];
        let mut highest = lines[0];
        for (lane, start) in starts.into_iter().enumerate() {
            let block = &map(lane)[start as usize..][..3 * stride + 4];
            for (line, texels) in lines.iter_mut().enumerate() {
                texels[lane] = f32x4::from_slice(simd, &block[line * stride..][..4]);
            }
            highest[lane] = lines[0][lane].max(lines[1][lane]).max(lines[2][lane].max(lines[3][lane]));
        }
        let [a, b, c, d] = transpose(&highest);
        Self { lines, right: x - column, down: y - row, highest: a.max(b).max(c.max(d)) }
    }

    /// The share of the light that reaches points at `level`. Each texel is compared with the value that the surface's
    /// own plane has there, which changes by `slopes` from one texel to the next.
    #[inline(always)]
    pub fn light(&self, level: F<S>, [slope_x, slope_y]: [F<S>; 2]) -> F<S> {
        let (weights_x, weights_y, zero) = (weights(self.right), weights(self.down), splat(level.simd, 0.0));
        let mut start = level - slope_x * (self.right + 1.0) - slope_y * (self.down + 1.0);
        let mut light = zero;
        for (line, weight_y) in self.lines.iter().zip(weights_y) {
            let (held, mut own, mut open) = (transpose(line), start, zero);
            for step in 0..4 {
                open += held[step].simd_le(own.max(level)).select(weights_x[step], zero);
                own += slope_x;
            }
            light = open.mul_add(weight_y, light);
            start += slope_y;
        }
        light
    }
}

/// A cubic B-spline over four texels, `t` of the way from the second's centre to the third's.
#[inline(always)]
fn weights<S: Simd>(t: F<S>) -> [F<S>; 4] {
    let rest = 1.0 - t;
    let (first, last) = (rest * rest * rest * (1.0 / 6.0), t * t * t * (1.0 / 6.0));
    let second = (t * t).mul_add(t.mul_add(0.5, -1.0), 2.0 / 3.0);
    [first, second, 1.0 - first - second - last, last]
}
