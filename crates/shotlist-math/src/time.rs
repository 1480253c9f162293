//! Time in integer ticks, and rational frame rates.

use std::fmt;
use std::ops::{Add, Sub};

/// An instant or a duration, in ticks of 1/705,600,000 s.
///
/// Film, NTSC, display and audio rates all divide the tick rate, so cuts and cues are exact. Sums saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// Ticks in one second.
    pub const TICKS_PER_SECOND: i64 = 705_600_000;
    /// The start of a film.
    pub const ZERO: Self = Self(0);
    /// The shortest step.
    pub const TICK: Self = Self(1);

    /// So many ticks.
    pub const fn from_ticks(ticks: i64) -> Self {
        Self(ticks)
    }

    /// The nearest tick. Values out of range saturate, and NaN gives zero.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * Self::TICKS_PER_SECOND as f64).round() as i64)
    }

    /// The count of ticks.
    pub const fn ticks(self) -> i64 {
        self.0
    }

    /// The nearest `f64` of seconds.
    #[inline]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::TICKS_PER_SECOND as f64
    }
}

impl Add for Time {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// A frame rate, as a reduced ratio between 1/1000 and 10,000 frames a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rate {
    numerator: u32,
    denominator: u32,
}

impl Default for Rate {
    /// 24 frames a second.
    fn default() -> Self {
        Self { numerator: 24, denominator: 1 }
    }
}

impl Rate {
    /// `numerator / denominator` frames a second, if that is in range.
    pub fn new(numerator: u32, denominator: u32) -> Option<Self> {
        if !(0.001..=10_000.0).contains(&(f64::from(numerator) / f64::from(denominator))) {
            return None;
        }
        let (mut divisor, mut rest) = (numerator, denominator);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Some(Self { numerator: numerator / divisor, denominator: denominator / divisor })
    }

    /// A rate as people write it: 23.976, 29.97, 59.94 and their kin are the exact NTSC ratios.
    pub fn from_fps(fps: f64) -> Option<Self> {
        let ntsc = [24, 30, 48, 60, 120].into_iter().find(|&whole| (fps - f64::from(whole) / 1.001).abs() < 0.005);
        match ntsc {
            Some(whole) => Self::new(whole * 1000, 1001),
            None => Self::new((fps * 100_000.0).round() as u32, 100_000),
        }
    }

    /// A rate written as a number or a ratio: `24`, `29.97` or `24000/1001`.
    pub fn parse(text: &str) -> Option<Self> {
        match text.split_once('/') {
            Some((frames, seconds)) => Self::new(frames.trim().parse().ok()?, seconds.trim().parse().ok()?),
            None => Self::from_fps(text.trim().parse().ok()?),
        }
    }

    /// Numerator and denominator.
    pub const fn ratio(self) -> (u32, u32) {
        (self.numerator, self.denominator)
    }

    /// Frames a second.
    pub fn fps(self) -> f64 {
        f64::from(self.numerator) / f64::from(self.denominator)
    }

    /// When a whole frame starts, to the nearest tick.
    pub fn time_of(self, frame: i64) -> Time {
        let numerator = i128::from(self.numerator);
        let ticks = (2 * i128::from(frame) * self.period() + numerator).div_euclid(2 * numerator);
        Time(ticks.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// When a fractional frame falls, to the nearest tick.
    pub fn time_at(self, frame: f64) -> Time {
        self.time_of(frame.floor() as i64) + Time::from_seconds((frame - frame.floor()) / self.fps())
    }

    /// The fractional frame at a time: exactly a whole number at a frame's start.
    pub fn frame_at(self, time: Time) -> f64 {
        let whole = self.frame_containing(time);
        if self.time_of(whole) == time {
            return whole as f64;
        }
        time.0 as f64 * f64::from(self.numerator) / (Time::TICKS_PER_SECOND as f64 * f64::from(self.denominator))
    }

    /// The last whole frame that starts at or before `time`.
    pub fn frame_containing(self, time: Time) -> i64 {
        let below = (i128::from(time.0) * i128::from(self.numerator)).div_euclid(self.period()) as i64;
        // Where the rate does not divide the tick, the next frame's start may have rounded down onto `time`.
        below + i64::from(self.time_of(below + 1) <= time)
    }

    /// How many frames start before `time`: the frame count of a film of that length.
    pub fn frames_before(self, time: Time) -> i64 {
        self.frame_containing(time - Time::TICK) + 1
    }

    /// Ticks in `numerator` frames.
    fn period(self) -> i128 {
        i128::from(Time::TICKS_PER_SECOND) * i128::from(self.denominator)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}
