//! Values that may change: a constant, keys, or a signal.

use super::{Clock, Quantity, Timed};
use shotlist_math::{Ease, Spline, Time, rotation};
use shotlist_text::Place;
use std::array::from_fn;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Track<const N: usize> {
    Constant([f64; N]),
    Changing(Arc<Changing<N>>),
}

pub(crate) struct Changing<const N: usize> {
    pub change: Change<N>,
    /// The least and the most that it may be. A spline's overshoot and a signal's value are clamped to these.
    pub range: [f64; 2],
}

pub(crate) enum Change<const N: usize> {
    Keys(Clock, Spline<N>),
    /// Keys that are joined by their logarithms, which the spline holds.
    Growth(Clock, Spline<N>),
    /// It is `offset + gain × signal`.
    Driven {
        signal: usize,
        gain: [f64; N],
        offset: [f64; N],
    },
    /// It is any other function of a signal.
    Mapped {
        signal: usize,
        map: Box<dyn Fn(f64) -> [f64; N] + Send + Sync>,
    },
}

impl<const N: usize> Track<N> {
    pub fn changing(change: Change<N>, quantity: Quantity) -> Self {
        Self::Changing(Arc::new(Changing { change, range: quantity.range }))
    }

    /// Its value now. Keys are read on the clock that they were written for.
    #[inline(always)]
    pub fn eval(&self, cx: &mut (impl Timed + ?Sized)) -> [f64; N] {
        let Changing { change, range: [least, most] } = match self {
            Self::Constant(value) => return *value,
            Self::Changing(changing) => &**changing,
        };
        let value = match change {
            Change::Driven { signal, gain, offset } => {
                let drive = cx.signal(*signal);
                from_fn(|i| offset[i] + gain[i] * drive)
            }
            Change::Keys(clock, spline) => spline.eval(cx.clock(*clock)),
            Change::Growth(clock, spline) => grown(spline, cx.clock(*clock)),
            Change::Mapped { signal, map } => map(cx.signal(*signal)),
        };
        from_fn(|i| value[i].max(*least).min(*most))
    }

    pub fn reads_signals(&self) -> bool {
        matches!(self, Self::Changing(changing) if !matches!(changing.change, Change::Keys(..) | Change::Growth(..)))
    }

    pub fn constant(&self) -> Option<[f64; N]> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }
}

#[inline(never)]
fn grown<const N: usize>(logarithm: &Spline<N>, time: Time) -> [f64; N] {
    logarithm.eval(time).map(libm::exp)
}

impl Track<1> {
    pub const fn of(value: f64) -> Self {
        Self::Constant([value])
    }

    #[inline(always)]
    pub fn get(&self, cx: &mut (impl Timed + ?Sized)) -> f64 {
        self.eval(cx)[0]
    }
}

/// A key as it is written, with its time turned into film time.
pub(crate) struct TimedKey<T> {
    pub at: Time,
    pub value: T,
    pub ease: Option<Ease>,
    pub place: Place,
}

/// Keys of things that cannot be splined, and are mixed two at a time instead: rotations, stations, focus pulls.
pub(crate) struct MixedKeys<T> {
    pub keys: Vec<TimedKey<T>>,
    /// The curve of each key that has none of its own.
    pub ease: Ease,
    pub clock: Clock,
}

impl<T> MixedKeys<T> {
    /// The values on either side of now, and the share of the second.
    pub fn around(&self, cx: &(impl Timed + ?Sized)) -> (&T, &T, f64) {
        let time = cx.clock(self.clock);
        let next = self.keys.partition_point(|key| key.at <= time);
        let from = &self.keys[next.saturating_sub(1)];
        match self.keys.get(next).filter(|_| next > 0) {
            Some(to) => {
                let u = (time - from.at).ticks() as f64 / (to.at - from.at).ticks() as f64;
                (&from.value, &to.value, from.ease.unwrap_or(self.ease).eval(u))
            }
            None => (&from.value, &from.value, 0.0),
        }
    }
}

impl MixedKeys<[f64; 4]> {
    pub fn rotation(&self, cx: &(impl Timed + ?Sized)) -> [f64; 4] {
        let (from, to, share) = self.around(cx);
        rotation::slerp(*from, *to, share)
    }
}
