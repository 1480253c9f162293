//! Shapes in time that follow an event. Each takes its age, in the same unit as its lengths.

use crate::smoothstep;

/// Rises smoothly from 0 at age 0 to 1 at `length`. With no length it is a step that counts at its own instant.
#[inline]
pub fn ramp(age: f64, length: f64) -> f64 {
    if length > 0.0 { smoothstep(age / length) } else { f64::from(age >= 0.0) }
}

/// A kick: 0 until age 0, then 1 at `rise`, and about 1e-7 by twenty times that.
#[inline]
pub fn pulse(age: f64, rise: f64) -> f64 {
    let x = age / rise;
    if x > 0.0 && x.is_finite() { x * libm::exp(1.0 - x) } else { 0.0 }
}

/// A flash: 1 at age 0, falling as a square to 0 at `length`.
#[inline]
pub fn flash(age: f64, length: f64) -> f64 {
    let left = 1.0 - age / length;
    if age >= 0.0 && left > 0.0 { left * left } else { 0.0 }
}

/// Starts `lead` early, rises to 1, holds, and falls to 0. It is 0 from the end of its fall on.
#[inline]
pub fn swell(age: f64, [lead, rise, hold, fall]: [f64; 4]) -> f64 {
    let age = age + lead;
    ramp(age, rise).min(1.0 - ramp(age - rise - hold, fall))
}

/// A title's opacity over the window `[first, full, fade, gone]`.
///
/// `head_start` shifts the rise alone, for a `first` that was measured as a threshold crossing; see [`head_start`].
pub fn window(now: f64, [first, full, fade, gone]: [f64; 4], head_start: f64) -> f64 {
    ramp(now - first + head_start * (full - first), full - first).min(1.0 - ramp(now - fade, gone - fade))
}

/// The share of a smooth rise that has passed when it crosses `threshold`.
pub fn head_start(threshold: f64) -> f64 {
    0.5 - libm::sin(libm::asin(1.0 - 2.0 * threshold.clamp(0.0, 1.0)) / 3.0)
}

/// `1 − (1 − t)^power`: a throw that starts fast and lands softly.
pub fn throw(t: f64, power: f64) -> f64 {
    1.0 - libm::pow(1.0 - t.clamp(0.0, 1.0), power)
}
