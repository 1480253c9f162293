//! The line of action: between two actors, or along the way that one travels.

use super::{Side, Sides, camera_fault};
use crate::code::Code;
use crate::report::Report;
use crate::sample::{SpareSamples, ratio};
use crate::words;
use glam::DVec3;
use shotlist::inspect::{AimKind, PositionKind};

/// A camera within this many degrees of the line is on it, and may cut to either side.
const ON_THE_LINE: f64 = 10.0;
/// The same for a line of travel, where anything near head-on or tail-on is neutral.
const HEAD_ON: f64 = 30.0;
/// Two stand-ins are a pair only if neither is more than this many times the other's size.
const ALIKE: f64 = 2.0;

const HINT: &str =
    "keep to one side, or put a shot along the line between the two; if it is meant, set `cut = \"hard\"`";

pub fn check(sides: Sides, spare: &mut SpareSamples, report: &mut Report) {
    let context = sides[1].context;
    let (angles, what) =
        if let Some((angles, [a, b])) = pair(sides).and_then(|pair| Some((between(sides, pair)?, pair))) {
            (angles, format!("the line between {} and {}, so they swap sides", context.name(a), context.name(b)))
        } else if let Some((angles, actor)) = travel(sides, spare) {
            (angles, format!("the line that {} travels along, so it seems to turn back", context.name(actor)))
        } else {
            return;
        };
    report.add(camera_fault(sides, Code::CrossedLine).high(angles[1].abs()), || {
        let [from, to] = angles.map(|angle| words::number(angle.abs()));
        let outgoing = &sides[0].context.shot.name;
        (format!("the cut from `{outgoing}` crosses {what}: from {from}° on one side to {to}° on the other"), HINT)
    });
}

/// The two actors that both shots are about.
fn pair(sides: Sides) -> Option<[usize; 2]> {
    let mut named = Vec::new();
    for Side { context, .. } in sides {
        if let PositionKind::Coverage { with, .. } = context.camera.position {
            named.extend(with);
        }
        for &subject in context.subjects.iter().take(3) {
            named.push(subject);
            if let AimKind::LookAt { subjects, .. } = &context.cast[subject].aim {
                named.extend(subjects.first());
            }
        }
    }
    named.sort_unstable();
    named.dedup();
    if let [a, b] = named[..] {
        return Some([a, b]);
    }
    let [before, after] = sides.map(|side| side.figures().take(3).collect::<Vec<_>>());
    <[usize; 2]>::try_from(before).ok().filter(|pair| after == pair && named.iter().all(|actor| pair.contains(actor)))
}

/// Degrees that each camera is off the line between a pair, if the two are on opposite sides of it.
fn between(sides: Sides, pair: [usize; 2]) -> Option<[f64; 2]> {
    let [before, after] = sides.map(|side| pair.map(|actor| side.sample.position(actor)));
    let line = (after[1] - after[0]).with_y(0.0);
    let restaged = (before[1] - before[0]).with_y(0.0).distance(line) > 0.25 * line.length();
    let faces = |actor: usize, way: DVec3| {
        DVec3::from(sides[1].sample.frame.actors[actor].pose.forward()).dot(way.normalize_or_zero()) > 0.5
    };
    let covered = |side: &Side| matches!(side.context.camera.position, PositionKind::Coverage { with: Some(_), .. });
    let [a, b] = pair.map(|actor| sides[1].sample.size(sides[1].context, actor));
    let both_seen = sides.iter().all(|side| pair.iter().all(|&actor| side.sample.shows(actor)));
    let stand_ins = both_seen && pair.iter().all(|&actor| is_stand_in(sides[1], actor)) && ratio(a, b) <= ALIKE;
    let engaged = sides.iter().any(covered) || (faces(pair[0], line) && faces(pair[1], -line)) || stand_ins;
    let one_seen = sides.iter().all(|side| pair.iter().any(|&actor| side.sample.shows(actor)));
    // A line that is nearer upright than level has no left and right.
    let level = line.length() > (after[1].y - after[0].y).abs();
    let angles = [(sides[0], before), (sides[1], after)]
        .map(|(side, [a, b])| off_line(line, DVec3::from(side.camera.position) - a.midpoint(b)));
    crossing(angles, ON_THE_LINE).filter(|_| engaged && one_seen && level && !restaged)
}

/// Whether an actor could be a person who has been put on a spot and given no facing: it stands still, and upright.
fn is_stand_in(Side { context, sample, .. }: Side, actor: usize) -> bool {
    let bounds = sample.frame.actors[actor].body.and_then(|body| context.stage.bounds(body));
    let [low, high] = bounds.unwrap_or_default().map(DVec3::from);
    let (size, blocking) = (high - low, &context.cast[actor]);
    blocking.position == PositionKind::Fixed && blocking.aim == AimKind::Default && size.y > size.x.max(size.z)
}

/// Degrees that a subject of both shots travels across each view, if it keeps its course and yet changes direction.
fn travel(sides: Sides, spare: &mut SpareSamples) -> Option<([f64; 2], usize)> {
    let [outgoing, incoming] = sides;
    let actor = *outgoing.context.subjects.first().filter(|&actor| incoming.context.subjects.first() == Some(actor))?;
    if !sides.iter().all(|side| side.sample.shows(actor) && side.context.cast[actor].position != PositionKind::Fixed) {
        return None;
    }
    let (cut, step) = (incoming.context.shot.start, incoming.context.frame());
    let before =
        outgoing.sample.position(actor) - spare.actor(outgoing.context, cut - step, Some(actor)).position(actor);
    let after =
        spare.actor(incoming.context, cut + step, Some(actor)).position(actor) - incoming.sample.position(actor);
    let brisk = 0.25 * incoming.sample.size(incoming.context, actor).max(1e-3) * step.seconds();
    let keeps_on = before.length().min(after.length()) > brisk && before.normalize().dot(after.normalize()) > 0.9;
    let across = |side: Side, way: DVec3| {
        libm::asin(shotlist_math::rotation::unrotate(side.camera.rotation, way.normalize().into())[0]).to_degrees()
    };
    keeps_on.then(|| crossing([across(outgoing, before), across(incoming, after)], HEAD_ON))?.zip(Some(actor))
}

/// The signed angle in degrees between a direction and the vertical plane through a line.
fn off_line(line: DVec3, way: DVec3) -> f64 {
    libm::asin(line.cross(DVec3::Y).normalize_or_zero().dot(way.normalize_or_zero()).clamp(-1.0, 1.0)).to_degrees()
}

fn crossing([from, to]: [f64; 2], neutral: f64) -> Option<[f64; 2]> {
    (from * to < 0.0 && from.abs().min(to.abs()) > neutral).then_some([from, to])
}
