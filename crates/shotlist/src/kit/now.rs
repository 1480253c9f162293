//! The clocks and signals at one instant, which is all that a track needs.

use super::{Clock, Outline};
use crate::limits::NUMBER;
use shotlist_math::Time;

/// Anything that stands at one instant of a film.
pub(crate) trait Timed {
    fn outline(&self) -> &Outline;

    /// The time now on one of the film's clocks.
    fn clock(&self, clock: Clock) -> Time;

    /// A signal's value now.
    fn signal(&mut self, signal: usize) -> f64;
}

/// Works out one signal. Compiling has ruled out cycles, so it may read other signals.
pub(crate) type Signal = Box<dyn Fn(&mut Now) -> f64 + Send + Sync>;

/// An instant with no poses. Each signal is worked out when it is first asked for.
pub(crate) struct Now<'a> {
    outline: &'a Outline,
    time: Time,
    /// Each signal's value, with the stamp of the instant at which it was worked out.
    cache: &'a mut [(u64, f64)],
    stamp: u64,
}

impl<'a> Now<'a> {
    /// `stamp` must be higher than any in the cache.
    #[inline]
    pub fn new(outline: &'a Outline, time: Time, cache: &'a mut [(u64, f64)], stamp: u64) -> Self {
        Self { outline, time, cache, stamp }
    }

    /// Lends an instant with a cache of its own, for work outside sampling. It allocates.
    pub fn with<T>(outline: &Outline, time: Time, work: impl FnOnce(&mut Now) -> T) -> T {
        work(&mut Now::new(outline, time, &mut vec![(0, 0.0); outline.signals.len()], 1))
    }

    pub fn move_to(&mut self, time: Time) -> &mut Self {
        (self.time, self.stamp) = (time, self.stamp + 1);
        self
    }

    #[inline(always)]
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    #[inline(never)]
    fn work_out(&mut self, signal: usize) -> f64 {
        let value = (self.outline.signals[signal])(self).clamp(-NUMBER, NUMBER);
        self.cache[signal] = (self.stamp, value);
        value
    }
}

impl Timed for Now<'_> {
    #[inline(always)]
    fn outline(&self) -> &Outline {
        self.outline
    }

    #[inline(always)]
    fn clock(&self, clock: Clock) -> Time {
        clock.at(self.time, self.outline)
    }

    #[inline]
    fn signal(&mut self, signal: usize) -> f64 {
        let (stamp, value) = self.cache[signal];
        if stamp == self.stamp { value } else { self.work_out(signal) }
    }
}
