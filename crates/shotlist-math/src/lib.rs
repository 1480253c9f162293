//! The mathematics under Shotlist: exact time, easing, splines, paths, lenses, framing and envelopes.
//!
//! Axes are right-handed with +Y up, cameras face −Z, quaternions are `[x, y, z, w]` and angles are degrees.
//! Transcendental functions come from `libm`, so every platform gives the same bits.
//!
//! ```
//! use shotlist_math::{Projection, framing};
//!
//! // Aim a level camera so that a target lands on the right-hand third.
//! let lens = Projection::new(45.0, 16.0 / 9.0);
//! let target = [3.0, -1.0, -10.0];
//! let rotation = framing::level_aim(target, lens.ray([2.0 / 3.0, 0.5])).rotation;
//! let [x, _] = lens.project(shotlist_math::rotation::unrotate(rotation, target)).unwrap();
//! assert!((x - 2.0 / 3.0).abs() < 1e-12);
//! ```

pub mod curve;
mod ease;
pub mod envelope;
pub mod framing;
pub mod lens;
pub mod noise;
mod pose;
mod projection;
pub mod rotation;
pub mod sphere;
mod spline;
mod time;
mod timecode;

pub use ease::{Ease, smoothstep};
pub use pose::Pose;
pub use projection::Projection;
#[doc(hidden)]
pub use spline::{Excerpt, Excerpts};
pub use spline::{Interpolation, Key, Spline};
pub use time::{Rate, Time};
pub use timecode::{Timecode, TimecodeError};
