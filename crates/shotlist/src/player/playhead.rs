//! A position in a reel, and the events that moving it fires.

use super::event_queue::EventQueue;
use super::reel::{AtEnd, Reel};
use crate::data::EventKind;
use crate::stage::Stage;
use shotlist_math::Time;

#[derive(Clone, Debug)]
pub(super) struct Playhead {
    pub reel: Reel,
    pub position: Time,
    /// A time on the host's clock, and the position then. Later positions are worked out from this pair and not by
    /// adding up steps, so they do not depend on how often the player is updated.
    pub sync_point: Option<(Time, Time)>,
    /// How many of the reel's events are behind it.
    passed: usize,
    /// After a seek, nothing fires until it moves.
    quiet: bool,
    /// Which events have fired at least once, for a skip to make up the rest.
    fired: Vec<bool>,
}

/// How a move ended.
pub(super) enum Moved {
    Within,
    Wrapped,
    /// It reached an end at this host time.
    RanOut(Time),
}

fn scaled(time: Time, factor: f64) -> Time {
    if factor == 1.0 { time } else { Time::from_ticks((time.ticks() as f64 * factor).round() as i64) }
}

impl Playhead {
    pub fn new(reel: Reel, backwards: bool) -> Self {
        let passed = if backwards { reel.events.len() } else { 0 };
        Self {
            position: reel.span()[usize::from(backwards)],
            sync_point: None,
            passed,
            quiet: false,
            fired: vec![false; reel.events.len()],
            reel,
        }
    }

    fn due_by(&self, time: Time) -> usize {
        self.reel.events.partition_point(|event| event.time <= time)
    }

    /// Fires the events between here and `passed`.
    fn fire_to(&mut self, passed: usize, events_due: &mut EventQueue) {
        let range = self.passed.min(passed)..self.passed.max(passed);
        self.fired[range.clone()].fill(true);
        events_due.push_run(&self.reel, range, 0, passed < self.passed);
        self.passed = passed;
    }

    /// Moves within the reel, firing what it passes.
    pub fn move_to(&mut self, position: Time, events_due: &mut EventQueue) {
        let [start, end] = self.reel.span();
        let position = position.clamp(start, end);
        self.quiet &= position == self.position;
        // Backwards, an event fires on being left behind, so that at a standstill nothing fires twice.
        if !self.quiet && (position != self.position || self.passed == 0) {
            self.fire_to(self.due_by(position), events_due);
        }
        self.position = position;
    }

    pub fn seek(&mut self, position: Time) {
        let [start, end] = self.reel.span();
        (self.position, self.quiet) = (position.clamp(start, end), true);
        // Going back to the very start is a rewind: what is due there is ahead again.
        self.passed = if self.position == start { 0 } else { self.due_by(self.position) };
    }

    /// Goes over to the same film along a route that differs only in what is still ahead.
    pub fn follow(&mut self, stage: &Stage, events_due: &mut EventQueue) {
        let old = self.reel.events.clone();
        self.reel.follow(stage);
        // A live line cuts at this very instant, which is otherwise behind.
        let behind = self.reel.events.partition_point(|event| event.time < self.position);
        let known = &old[behind.min(self.passed)..self.passed];
        let new = self.reel.events[behind..self.due_by(self.position)].iter().filter(|event| !known.contains(event));
        new.filter(|_| self.passed > 0).for_each(|event| events_due.push(event.clone()));
        self.fired.truncate(self.passed);
        self.passed = if self.passed > 0 { self.due_by(self.position) } else { 0 };
        self.fired.resize(self.reel.events.len(), false);
    }

    /// Where `rate` takes it by `now`, if nothing is in the way.
    pub fn target(&mut self, now: Time, rate: f64) -> Time {
        let (since, from) = *self.sync_point.get_or_insert((now, self.position));
        from + scaled(now - since, rate)
    }

    /// Moves to where `rate` has taken it by `now`.
    pub fn advance(&mut self, now: Time, rate: f64, events_due: &mut EventQueue) -> Moved {
        let (since, from) = *self.sync_point.get_or_insert((now, self.position));

        let ([start, end], target) = (self.reel.span(), from + scaled(now - since, rate));
        let (count, backwards) = (self.reel.events.len(), rate < 0.0);
        let looping = self.reel.at_end == AtEnd::Loop;
        let over =
            if backwards { target < start || (target == start && !looping) } else { rate > 0.0 && target >= end };
        if !over {
            self.move_to(target, events_due);
            return Moved::Within;
        }
        let edge = if backwards { start } else { end };
        if looping || self.position != edge {
            self.fire_to(if backwards { 0 } else { count }, events_due);
        }
        if !looping {
            (self.position, self.quiet, self.sync_point) = (edge, true, Some((now, edge)));
            return if self.reel.at_end == AtEnd::Hold {
                Moved::Within
            } else {
                Moved::RanOut(since + scaled(edge - from, 1.0 / rate))
            };
        }
        let (along, length) = ((target - start).ticks(), (end - start).ticks());
        let (laps, position) =
            (along.div_euclid(length).unsigned_abs(), start + Time::from_ticks(along.rem_euclid(length)));
        events_due.push_run(&self.reel, 0..0, laps - 1, backwards);
        if laps > 1 {
            self.fired.fill(true);
        }
        self.passed = if backwards { count } else { 0 };
        self.fire_to(self.due_by(position), events_due);
        (self.position, self.quiet, self.sync_point) = (position, false, Some((since, from - (target - position))));
        Moved::Wrapped
    }

    /// Jumps ahead, firing each story cue and each choice on the way that has not fired yet.
    pub fn skip_to(&mut self, position: Time, events_due: &mut EventQueue) {
        let on_the_way = self.due_by(position);
        for (event, fired) in self.reel.events.iter().zip(&mut self.fired).take(on_the_way) {
            if (event.story || event.kind == EventKind::Choice) && !std::mem::replace(fired, true) {
                events_due.push(event.clone());
            }
        }
        self.seek(position);
    }

    /// The same, but all that is due at that very time fires.
    pub fn skip_up_to(&mut self, position: Time, events_due: &mut EventQueue) {
        self.skip_to(position - Time::TICK, events_due);
        self.move_to(position, events_due);
    }
}
