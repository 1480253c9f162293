//! Reading a shadow map softly, from the four by four texels around a point.

use shotlist_scene::lanes::*;

/// The texels around sixteen points. Greater values are nearer the light, and an empty texel holds 0.
pub struct Neighbourhood<'a, S: Simd> {
    /// Each runs from its point's first texel to its last.
    blocks: [&'a [f32]; LANES],
    stride: usize,
    /// How far each point is from its second texel's centre to its third's.
    right: F<S>,
    down: F<S>,
    highest: F<S>,
}

impl<'a, S: Simd> Neighbourhood<'a, S> {
    /// `x` and `y` must be from 1.5 to 2.5 short of the map's size. `map` gives the texels for a lane.
    #[inline(always)]
    pub fn gather(simd: S, x: F<S>, y: F<S>, stride: u16, map: impl Fn(usize) -> &'a [f32]) -> Self {
        // Its narrow type spares every look-up a check for overflow.
        let (x, y, stride) = (x - 1.5, y - 1.5, usize::from(stride));
        let (column, row) = (x.floor(), y.floor());
        let starts = (row.whole() * stride as i32 + column.whole()).to_array();
        let (mut blocks, mut highest) = ([&[][..]; LANES], [f32x4::splat(simd, 0.0); LANES]);
        for (lane, start) in starts.into_iter().enumerate() {
            let block = &map(lane)[start as u32 as usize..][..3 * stride + 4];
            let upper = line(simd, block, 0).max(line(simd, block, stride));
            (blocks[lane], highest[lane]) =
                (block, upper.max(line(simd, block, 2 * stride).max(line(simd, block, 3 * stride))));
        }
        let [a, b, c, d] = transpose(&highest);
        Self { blocks, stride, right: x - column, down: y - row, highest: a.max(b).max(c.max(d)) }
    }

    /// The share of the light that reaches points at `level`. Each texel is compared with the value that the surface's
    /// own plane has there, which changes by `slopes` from one texel to the next.
    #[inline(always)]
    pub fn light(&self, level: F<S>, [slope_x, slope_y]: [F<S>; 2]) -> F<S> {
        // Most points are in the open, where nothing around them rises above their own plane's highest corner.
        let (is_open, one) =
            (self.highest.simd_le((slope_x.abs() + slope_y.abs()).mul_add(2.0, level)), splat(level.simd, 1.0));
        if is_open.all_true() {
            return one;
        }
        let (weights_x, weights_y, zero) = (weights(self.right), weights(self.down), splat(level.simd, 0.0));
        let mut start = level - slope_x * (self.right + 1.0) - slope_y * (self.down + 1.0);
        let mut light = zero;
        for (row, weight_y) in weights_y.into_iter().enumerate() {
            let mut lines = [f32x4::splat(level.simd, 0.0); LANES];
            for (texels, block) in lines.iter_mut().zip(self.blocks) {
                *texels = line(level.simd, block, row * self.stride);
            }
            let (held, mut own, mut open) = (transpose(&lines), start, zero);
            for step in 0..4 {
                open += held[step].simd_le(own.max(level)).select(weights_x[step], zero);
                own += slope_x;
            }
            light = open.mul_add(weight_y, light);
            start += slope_y;
        }
        is_open.select(one, light)
    }
}

#[inline(always)]
fn line<S: Simd>(simd: S, block: &[f32], start: usize) -> f32x4<S> {
    f32x4::from_slice(simd, &block[start..start + 4])
}

/// A cubic B-spline over four texels, `t` of the way from the second's centre to the third's.
#[inline(always)]
fn weights<S: Simd>(t: F<S>) -> [F<S>; 4] {
    let rest = 1.0 - t;
    let (first, last) = (rest * rest * rest * (1.0 / 6.0), t * t * t * (1.0 / 6.0));
    let second = (t * t).mul_add(t.mul_add(0.5, -1.0), 2.0 / 3.0);
    [first, second, 1.0 - first - second - last, last]
}
