//! Sixteen-wide arithmetic, shared with the preview renderer. It is no part of the public API.
//!
//! Everything here must be inlined into a [`wide!`](crate::wide) call, which is what selects the instruction set. So
//! must every function and closure on the way: hence `#[inline(always)]` throughout, and loops in place of `map`.

pub use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16, i32x16, mask32x8, mask32x16, prelude::*, u8x64, u32x8};
use glam::{Mat3, Vec3};
use std::ops::{Add, Mul, Neg, Sub};

/// Runs an expression with `$simd` bound to the processor's vector unit: AVX-512, AVX2 or the baseline.
#[doc(hidden)]
#[macro_export]
macro_rules! wide {
    ($simd:ident => $body:expr) => {{
        let level = $crate::lanes::Level::new();
        // `dispatch!` would compile an SSE4.2 version of every loop too, for little gain.
        #[cfg(target_arch = "x86_64")]
        let result = if let Some($simd) = level.as_avx512() {
            $crate::lanes::Simd::vectorize($simd, #[inline(always)] || $body)
        } else if let Some($simd) = level.as_avx2() {
            $crate::lanes::Simd::vectorize($simd, #[inline(always)] || $body)
        } else {
            let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
            $body
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = $crate::lanes::dispatch!(level, $simd => $body);
        result
    }};
}

/// One AVX-512 register, or two of AVX2's. Shading is long chains of dependent sums, and a second chain fills the waits in the first.
pub const LANES: usize = 16;

/// A number in each lane.
pub type F<S> = f32x16<S>;

/// The same number in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> F<S> {
    F::splat(simd, value)
}

/// 0 to 15.
#[inline(always)]
pub fn ramp<S: Simd>(simd: S) -> F<S> {
    F::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0])
}

/// Shading arithmetic that the vector library lacks.
pub trait Shading<S: Simd>: Sized {
    /// Clamped to 0..1.
    fn unit(self) -> Self;
    /// The smoothstep of a value that is clamped to 0..1 first.
    fn smooth(self) -> Self;
    /// Part of the way to `other`.
    fn mix(self, other: Self, share: Self) -> Self;
    /// e^−x for x ≥ 0, to one part in ten thousand.
    fn decay(self) -> Self;
    /// Truncated to integers.
    fn whole(self) -> i32x16<S>;
}

impl<S: Simd> Shading<S> for F<S> {
    #[inline(always)]
    fn unit(self) -> Self {
        self.max(0.0).min(1.0)
    }

    #[inline(always)]
    fn smooth(self) -> Self {
        let t = self.unit();
        t * t * t.mul_add(-2.0, 3.0)
    }

    #[inline(always)]
    fn mix(self, other: Self, share: Self) -> Self {
        (other - self).mul_add(share, self)
    }

    #[inline(always)]
    fn decay(self) -> Self {
        // The floor of 2^−40 keeps products of these clear of denormals, which are slow.
        let power = (self * -std::f32::consts::LOG2_E).max(-40.0).min(0.0);
        let whole = power.floor();
        let t = power - whole;
        let scale: Self = ((whole.whole() + 127) << 23).bitcast();
        t.mul_add(0.078_024_5, 0.226_067_2).mul_add(t, 0.695_833_5).mul_add(t, 1.0) * scale
    }

    #[inline(always)]
    fn whole(self) -> i32x16<S> {
        self.to_int()
    }
}

/// A vector or a colour in each lane.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "axes")]
pub struct V<S: Simd> {
    pub x: F<S>,
    pub y: F<S>,
    pub z: F<S>,
}

impl<S: Simd> V<S> {
    /// From components.
    #[inline(always)]
    pub fn new(x: F<S>, y: F<S>, z: F<S>) -> Self {
        Self { x, y, z }
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, v: Vec3) -> Self {
        Self::new(splat(simd, v.x), splat(simd, v.y), splat(simd, v.z))
    }

    /// The same value in every component.
    #[inline(always)]
    pub fn grey(value: F<S>) -> Self {
        Self::new(value, value, value)
    }

    /// One vector, scaled differently in each lane.
    #[inline(always)]
    pub fn scaled(v: Vec3, by: F<S>) -> Self {
        Self::new(by * v.x, by * v.y, by * v.z)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The dot product with one vector.
    #[inline(always)]
    pub fn along(self, v: Vec3) -> F<S> {
        self.x.mul_add(v.x, self.y.mul_add(v.y, self.z * v.z))
    }

    /// Scaled to length 1; zero stays zero.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (1.0 / self.dot(self).max(1e-36).sqrt())
    }

    /// The matrix times this.
    #[inline(always)]
    pub fn turn(self, matrix: &Mat3) -> Self {
        Self::new(self.along(matrix.row(0)), self.along(matrix.row(1)), self.along(matrix.row(2)))
    }

    /// `self × by + plus`.
    #[inline(always)]
    pub fn mul_add(self, by: F<S>, plus: Self) -> Self {
        Self::new(self.x.mul_add(by, plus.x), self.y.mul_add(by, plus.y), self.z.mul_add(by, plus.z))
    }

    /// Part of the way to `other`.
    #[inline(always)]
    pub fn mix(self, other: Self, share: F<S>) -> Self {
        (other - self).mul_add(share, self)
    }

    /// Each component's size.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The greatest component.
    #[inline(always)]
    pub fn peak(self) -> F<S> {
        self.x.max(self.y).max(self.z)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $sign:tt),*) => {$(
        impl<S: Simd> $name for V<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x $sign other.x, self.y $sign other.y, self.z $sign other.z)
            }
        }

        impl<S: Simd> $name<Vec3> for V<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Vec3) -> Self {
                Self::new(self.x $sign other.x, self.y $sign other.y, self.z $sign other.z)
            }
        }

        impl<S: Simd> $name<F<S>> for V<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: F<S>) -> Self {
                Self::new(self.x $sign other, self.y $sign other, self.z $sign other)
            }
        }

        impl<S: Simd> $name<f32> for V<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self::new(self.x $sign other, self.y $sign other, self.z $sign other)
            }
        }
    )*};
}

operators!(Add add +, Sub sub -, Mul mul *);

impl<S: Simd> Neg for V<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

/// Turns a record of four numbers for each lane into four sets of lanes.
#[inline(always)]
pub fn transpose<S: Simd>(rows: &[f32x4<S>; LANES]) -> [F<S>; 4] {
    let ([a, b, c, d], [e, f, g, h]) = (transpose_half(&rows[..8]), transpose_half(&rows[8..]));
    [a.combine(e), b.combine(f), c.combine(g), d.combine(h)]
}

#[inline(always)]
fn transpose_half<S: Simd>(rows: &[f32x4<S>]) -> [f32x8<S>; 4] {
    let [a, b, c, d, e, f, g, h] = [rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7]];
    let (even, odd) = a.combine(b).deinterleave(c.combine(d));
    let (more_even, more_odd) = e.combine(f).deinterleave(g.combine(h));
    let (first, third) = even.deinterleave(more_even);
    let (second, fourth) = odd.deinterleave(more_odd);
    [first, second, third, fourth]
}
