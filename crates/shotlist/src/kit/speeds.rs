//! How far the action has run at each time on screen, in a film whose shots have a `speed`.

use shotlist_math::{Spline, Time};

/// A keyed speed is taken to be steady for this long at a time.
const STEP: Time = Time::from_ticks(Time::TICKS_PER_SECOND / 240);

/// From a time on screen on, the action runs at a steady rate.
#[derive(Clone, Copy)]
struct Stretch {
    screen: Time,
    action: Time,
    rate: f64,
}

impl Stretch {
    fn action_at(&self, time: Time) -> Time {
        self.action + Time::from_ticks(((time - self.screen).ticks() as f64 * self.rate).round() as i64)
    }
}

#[derive(Default)]
pub(crate) struct Speeds {
    /// Whether any shot has a speed. It is known before the stretches are.
    pub is_used: bool,
    stretches: Vec<Stretch>,
}

impl Speeds {
    /// Runs at a rate from a time on, in place of whatever came later.
    pub fn set(&mut self, screen: Time, rate: f64) {
        let action = self.action(screen);
        self.stretches.truncate(self.stretches.partition_point(|stretch| stretch.screen < screen));
        self.stretches.push(Stretch { screen, action, rate });
    }

    /// The same for keys. Each step takes their mean over it, by Gauss's rule, which is exact for a cubic.
    pub fn set_keys(&mut self, mut from: Time, keys: &Spline<1>, most: f64) {
        let rate_at = |time| keys.eval(time)[0].clamp(0.0, most);
        for &key in keys.times() {
            let step = STEP.max(Time::from_ticks((key - from).ticks() / 4096));
            while from < key {
                let length = step.min(key - from);
                let at = |share: f64| rate_at(from + Time::from_seconds(share * length.seconds()));
                self.set(from, at(0.5 - 0.5 / 3f64.sqrt()).midpoint(at(0.5 + 0.5 / 3f64.sqrt())));
                from = from + length;
            }
        }
        self.set(from, rate_at(from));
    }

    #[inline]
    fn stretch_at(&self, time: Time) -> Option<&Stretch> {
        self.stretches[..self.stretches.partition_point(|stretch| stretch.screen <= time)].last()
    }

    #[inline]
    pub fn action(&self, time: Time) -> Time {
        if self.is_used { self.stretch_at(time).map_or(time, |stretch| stretch.action_at(time)) } else { time }
    }

    pub fn rate(&self, time: Time) -> f64 {
        self.stretch_at(time).map_or(1.0, |stretch| stretch.rate)
    }

    /// Whether the action runs at any rate but 1 during a span.
    pub fn differs_in(&self, [start, end]: [Time; 2]) -> bool {
        let later = &self.stretches[self.stretches.partition_point(|stretch| stretch.screen <= start)..];
        self.rate(start) != 1.0
            || later.iter().take_while(|stretch| stretch.screen < end).any(|stretch| stretch.rate != 1.0)
    }

    /// The time at which the action takes up something that happens on screen. During a freeze, that is as it thaws.
    pub fn take_up(&self, time: Time) -> Time {
        let is_frozen = self.rate(time) == 0.0 && self.rate(time - Time::TICK) == 0.0;
        self.action(time) + if is_frozen { Time::TICK } else { Time::ZERO }
    }

    /// The first time on screen by which the action has run so far. It is `None` if it is frozen for good before then.
    pub fn reached(&self, action: Time) -> Option<Time> {
        let next = self.stretches.partition_point(|stretch| stretch.action < action);
        let Some(stretch) = self.stretches[..next].last() else { return Some(action) };
        let ticks = Some((action - stretch.action).ticks() as f64 / stretch.rate).filter(|&ticks| ticks < 1e16)?;
        let time = stretch.screen + Time::from_ticks(ticks.ceil() as i64);
        Some(self.stretches.get(next).map_or(time, |next| time.min(next.screen)))
    }

    /// The same, once every shot has its end, so that no freeze lasts.
    pub fn screen(&self, action: Time) -> Time {
        self.reached(action).unwrap_or(action)
    }
}
