//! Things that happen at an instant.

use crate::film::Plan;
use crate::limits;
use crate::position::Travel;
use crate::role::Who;
use crate::route::Route;
use crate::signal::Signals;
use shotlist_math::Time;
use std::sync::Arc;

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What kind of thing.
    pub kind: EventKind,
    /// The shot's, cue's, marker's or actor's name; for the film's end, its title.
    pub name: Arc<str>,
    /// The film time at which it was due, which may be earlier than when it was noticed.
    pub time: Time,
    /// The shot that it belongs to.
    pub shot: usize,
    /// The actor that passed a marker (`None` for the camera), or that is held, released or missing.
    pub actor: Option<usize>,
    /// A cue entry's strength; otherwise 1.
    pub strength: f64,
    /// Whether it is a cue that fires even when the film is skipped.
    pub story: bool,
}

/// Kinds of [`Event`]. The first four are in the film, and ties among them fire in this order, then by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A shot starts.
    Cut,
    /// An entry of a cue.
    Cue,
    /// A marker, or the end of a segment, is passed on a path.
    Marker,
    /// The film's end is reached: on every lap, if it loops.
    End,
    /// The game must now hold this actor still.
    Hold,
    /// The game may move this actor again.
    Release,
    /// A warning: a live actor has not been reported, so its stand-in plays; or it has vanished, and stays where it was.
    Missing,
    /// The player is done with a reel.
    Finished(Outcome),
}

/// How a reel ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It played to its end, or backwards to its start.
    Ended,
    /// It was skipped.
    Skipped,
    /// It was stopped, or another was started.
    Stopped,
    /// The game's world was replaced, so there was no camera to give back.
    Abandoned,
}

impl EventKind {
    /// Its name in lower case: `cut`, `cue`, `marker`, `end`, `hold`, `release`, `missing` or `finished`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cut => "cut",
            Self::Cue => "cue",
            Self::Marker => "marker",
            Self::End => "end",
            Self::Hold => "hold",
            Self::Release => "release",
            Self::Missing => "missing",
            Self::Finished(_) => "finished",
        }
    }
}

impl Event {
    pub(crate) fn new(kind: EventKind, name: impl Into<Arc<str>>, time: Time, shot: usize) -> Self {
        Self { kind, name: name.into(), time, shot, actor: None, strength: 1.0, story: false }
    }
}

/// Every event of a film in firing order; `None` if there are too many.
pub(crate) fn schedule(plan: &Plan, routes: &[Route]) -> Option<Vec<Event>> {
    let mut events: Vec<Event> = plan
        .shots
        .iter()
        .enumerate()
        .map(|(index, shot)| Event::new(EventKind::Cut, &*shot.name, shot.start, index))
        .collect();
    for cue in &plan.cues {
        let name: Arc<str> = cue.name.as_str().into();
        let entries =
            cue.times.iter().zip(&cue.strengths).filter(|(time, _)| (Time::ZERO..=plan.length()).contains(time));
        events.extend(entries.map(|(&time, &strength)| Event {
            strength,
            story: cue.story,
            ..Event::new(EventKind::Cue, name.clone(), time, plan.shot_at(time))
        }));
    }
    let mut memo = vec![(0, 0.0); plan.signals.len()];
    let mut signals = Signals { plan, time: Time::ZERO, memo: &mut memo, stamp: 0 };
    for (shot, who, role) in plan.all_roles() {
        if let Some(travel) = role.position.form.as_travel().filter(|_| role.position.source.shot == shot) {
            Journey { travel, route: &routes[travel.path], who, shot }.fire(&mut signals, &mut events)?;
        }
    }
    events.push(Event::new(EventKind::End, &*plan.title, plan.length(), plan.shots.len() - 1));
    events.sort_by(|a, b| (a.time, a.kind, &a.name).cmp(&(b.time, b.kind, &b.name)));
    Some(events)
}

/// Progress that may turn back is looked at this often for markers that it has passed.
const SCAN: Time = Time::from_ticks(Time::TICKS_PER_SECOND / 240);

struct Journey<'a> {
    travel: &'a Travel,
    route: &'a Route,
    who: Who,
    shot: Option<usize>,
}

impl Journey<'_> {
    fn progress(&self, signals: &mut Signals, time: Time) -> f64 {
        (signals.time, signals.stamp) = (time, signals.stamp + 1);
        let progress =
            self.travel.progress(signals, if self.shot.is_none() { signals.plan.clock(self.who, time) } else { time });
        if self.route.closed { progress.clamp(-1e9, 1e9) } else { progress.clamp(0.0, 1.0) }
    }

    /// Adds an event, exact to the tick, for each time that a marker is reached from either side.
    fn fire(&self, signals: &mut Signals, events: &mut Vec<Event>) -> Option<()> {
        let (plan, markers) = (signals.plan, self.route.markers(self.travel.timing));
        let [start, end] =
            self.shot.map_or([Time::ZERO, plan.length()], |shot| [plan.shots[shot].start, plan.shots[shot].end]);
        let mut fire = |name: &Arc<str>, time: Time| {
            // Reaching a marker on the stroke of a cut belongs to the shot that got there.
            let shot = self.shot.unwrap_or(plan.shot_at(time - Time::TICK));
            let held = self.who.index().is_some_and(|actor| plan.shots[shot].held.binary_search(&actor).is_ok());
            if !held && plan.role_in(Some(shot), self.who).position.source.shot == self.shot {
                events
                    .push(Event { actor: self.who.index(), ..Event::new(EventKind::Marker, name.clone(), time, shot) });
            }
            events.len()
        };
        let (mut time, mut from, mut found) = (start, self.progress(signals, start), 0);
        markers.iter().filter(|marker| marker.0 == from && from == 0.0).for_each(|(_, name)| _ = fire(name, start));
        while time < end && !markers.is_empty() {
            let next = if self.travel.is_one_way() { end } else { (time + SCAN).min(end) };
            let to = self.progress(signals, next);
            let (low, high) = (from.min(to), from.max(to));
            let laps = if self.route.closed { low.floor() as i64 - 1..=high.floor() as i64 } else { 0..=0 };
            for lap in laps.map(|lap| lap as f64) {
                let first = markers.partition_point(|marker| lap + marker.0 < low);
                for (at, name) in markers[first..]
                    .iter()
                    .map(|(at, name)| (lap + at, name))
                    .take_while(|&(at, _)| at <= high)
                    .filter(|&(at, _)| at != from)
                {
                    let (mut before, mut after) = (time, next);
                    while after - before > Time::TICK {
                        let middle = before + Time::from_ticks((after - before).ticks() / 2);
                        if (self.progress(signals, middle) - at) * (to - from).signum() >= 0.0 {
                            after = middle
                        } else {
                            before = middle
                        }
                    }
                    found += 1;
                    if fire(name, after).max(found) > limits::ITEMS {
                        return None;
                    }
                }
            }
            (time, from) = (next, to);
        }
        Some(())
    }
}
