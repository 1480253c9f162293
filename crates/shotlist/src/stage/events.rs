//! Lists every event of a film ahead of time, so that playing only has to walk the list.

use crate::data::{Event, EventKind, RoleId};
use crate::film::Plan;
use crate::kit::Now;
use crate::limits;
use crate::motion::position::Travel;
use crate::motion::route::{Route, Routes};
use shotlist_math::Time;
use std::collections::HashMap;
use std::sync::Arc;

/// Every event of a film in firing order; `None` if there are too many.
pub(super) fn list_events(plan: &Plan, routes: &Routes) -> Option<Vec<Event>> {
    let mut events: Vec<Event> = plan
        .outline
        .shots
        .iter()
        .enumerate()
        .map(|(index, shot)| Event::new(EventKind::Cut, &*shot.name, shot.start, index))
        .collect();
    for cue in &plan.outline.cues {
        let name: Arc<str> = cue.name.as_str().into();
        let entries = cue
            .times
            .iter()
            .zip(cue.strengths.iter().zip(&cue.data))
            .filter(|(time, _)| (Time::ZERO..=plan.outline.length()).contains(time));
        events.extend(entries.map(|(&time, (&strength, data))| Event {
            strength,
            data: data.clone(),
            story: cue.story,
            ..Event::new(EventKind::Cue, name.clone(), time, plan.outline.shot_at(time))
        }));
    }
    for line in &plan.outline.lines {
        events.push(Event {
            actor: line.actor,
            ..Event::new(EventKind::Line, &*line.id, line.start, plan.outline.shot_at(line.start))
        });
    }
    events.extend(
        plan.outline
            .commands
            .iter()
            .map(|command| Event { shot: plan.outline.shot_at(command.time), ..command.clone() }),
    );
    for choice in &plan.outline.choices {
        let event = |kind, name: &str, time| Event::new(kind, name, time, plan.outline.shot_at(time));
        events.push(event(EventKind::Offer, &choice.line, choice.start));
        events.extend(choice.made.map(|(option, time)| event(EventKind::Choice, &choice.options[option].id, time)));
    }
    scan_markers(plan, routes, Time::ZERO, &mut events)?;
    for (action, (name, time)) in
        plan.outline.actions.iter().flat_map(|action| action.passings.iter().map(move |passing| (action, passing)))
    {
        let event = Event::new(EventKind::Marker, name.clone(), *time, plan.outline.shot_at(*time));
        events.extend((*time <= plan.outline.length()).then_some(Event { actor: Some(action.actor), ..event }));
    }
    events.push(Event::new(EventKind::End, &*plan.outline.title, plan.outline.length(), plan.outline.shots.len() - 1));
    // A choice comes before whatever it causes, and a script's commands keep their order.
    let rank = |event: &Event| (event.time, event.kind != EventKind::Choice, event.kind);
    let is_command =
        |event: &Event| event.kind == EventKind::Cue && plan.outline.cues.iter().all(|cue| *cue.name != *event.name);
    let name = |event: &Event| (plan.outline.commands.is_empty() || !is_command(event)).then(|| event.name.clone());
    events.sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| name(a).cmp(&name(b))));
    Some(events)
}

/// When each marker is first passed by something that travels its path. The search runs on past the end of the shot or
/// the film, which may be about to be timed from it.
pub(super) fn first_passings(plan: &Plan, routes: &Routes) -> HashMap<Arc<str>, Time> {
    let mut passings = HashMap::new();
    for overrun in [0.0, 600.0] {
        let mut events = Vec::new();
        scan_markers(plan, routes, Time::from_seconds(overrun), &mut events);
        events.sort_by_key(|event| event.time);
        events.into_iter().for_each(|event| _ = passings.entry(event.name).or_insert(event.time));
    }
    passings
}

fn scan_markers(plan: &Plan, routes: &Routes, overrun: Time, events: &mut Vec<Event>) -> Option<()> {
    Now::with(&plan.outline, Time::ZERO, |now| {
        // A shot's role may still hold the film-wide position, which must not be scanned twice.
        let mut written = plan.all_roles().filter(|(shot, _, role)| role.position.source.shot == *shot);
        written.try_for_each(|(shot, id, role)| match role.position.form_as::<Travel>() {
            Some(travel) => {
                MarkerScan { plan, travel, route: &routes.0[travel.path], id, shot }.fire(now, overrun, events)
            }
            None => Some(()),
        })
    })
}

/// Progress that may turn back is looked at this often for markers that it has passed.
const SCAN: Time = Time::from_ticks(Time::TICKS_PER_SECOND / 240);

/// Finds when the camera or an actor passes the markers of the route that it travels.
struct MarkerScan<'a> {
    plan: &'a Plan,
    travel: &'a Travel,
    route: &'a Route,
    id: RoleId,
    shot: Option<usize>,
}

impl MarkerScan<'_> {
    fn progress(&self, now: &mut Now, time: Time) -> f64 {
        let progress = self.travel.progress(now.move_to(time));
        if self.route.closed { progress.clamp(-1e9, 1e9) } else { progress.clamp(0.0, 1.0) }
    }

    /// Adds an event, exact to the tick, for each time that a marker is reached from either side.
    fn fire(&self, now: &mut Now, overrun: Time, events: &mut Vec<Event>) -> Option<()> {
        let (plan, markers) = (self.plan, self.route.markers(self.travel.timing));
        let [start, end] = self.shot.map_or([Time::ZERO, plan.outline.length()], |shot| {
            [plan.outline.shots[shot].start, plan.outline.shots[shot].end]
        });
        let end = end + overrun;
        let mut fire = |name: &Arc<str>, time: Time| {
            // Reaching a marker on the stroke of a cut belongs to the shot that got there.
            let shot = self.shot.unwrap_or(plan.outline.shot_at(time - Time::TICK));
            let held = self.id.index().is_some_and(|actor| plan.outline.shots[shot].held.binary_search(&actor).is_ok());
            if !held && plan.role_in(Some(shot), self.id).position.source.shot == self.shot {
                events
                    .push(Event { actor: self.id.index(), ..Event::new(EventKind::Marker, name.clone(), time, shot) });
            }
            events.len()
        };
        let (mut time, mut from, mut found) = (start, self.progress(now, start), 0);
        markers.iter().filter(|marker| marker.0 == from && from == 0.0).for_each(|(_, name)| _ = fire(name, start));
        while time < end && !markers.is_empty() {
            let next = if self.travel.is_one_way() { end } else { (time + SCAN).min(end) };
            let to = self.progress(now, next);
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
                    // Halve the step until the first tick at or past the marker is found.
                    let (mut before, mut after) = (time, next);
                    while after - before > Time::TICK {
                        let middle = before + Time::from_ticks((after - before).ticks() / 2);
                        if (self.progress(now, middle) - at) * (to - from).signum() >= 0.0 {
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
