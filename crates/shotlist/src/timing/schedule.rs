//! Gives each shot its place in time. Everything else may be timed from these, so they are read first.

use crate::data::Shot;
use crate::kit::{Fields, Holds, Reader, ShotIndex};
use crate::limits;
use shotlist_math::Time;

/// Lays the shots end to end and returns their spans.
pub(crate) fn lay_out(c: &mut Reader, shots: &[Fields]) -> Vec<[Time; 2]> {
    let mut end = Time::ZERO;
    let mut spans = Vec::with_capacity(shots.len());
    for &shot in shots {
        let (rate, length) = (c.outline.rate, shot_length(c, shot));
        // Where a frame is not a whole number of ticks, adding rounded lengths would drift off the frames.
        let frames =
            [end, length].map(|time| Some(rate.frame_containing(time)).filter(|&frame| rate.time_of(frame) == time));
        let span = [end, frames[0].zip(frames[1]).map_or(end + length, |(start, length)| rate.time_of(start + length))];
        end = span[1];
        if let Some(node) = shot.get("name").filter(|node| node.text().is_some()) {
            match node.text().unwrap_or_default() {
                "" => _ = c.error::<()>(node.place, "a name cannot be empty", "give the shot a name"),
                name if c.moments.add_shot(name, span) => {}
                name => _ = c.error::<()>(node.place, format!("shot `{name}` is defined twice"), "rename one of them"),
            }
        }
        if span[0].seconds() <= limits::SECONDS && end.seconds() > limits::SECONDS {
            c.error::<()>(shot.node.place, "the film runs past the limit of 24 hours", "shorten it or split it");
        }
        spans.push(span);
    }

    spans
}

pub(crate) fn shot_length(c: &mut Reader, shot: Fields) -> Time {
    let length = c.required(shot, "length", |c, node| match c.duration(node)? {
        length if length > Time::ZERO => Some(length),
        _ => {
            c.error(node.place, "a shot's length must be more than zero", "give it a frame at least: `length = \"1f\"`")
        }
    });
    // A stand-in keeps later shots from piling up further errors.
    length.unwrap_or(Time::from_seconds(1.0))
}

/// Reads what other parts of the film need to know of the shots: when they play and whom they hold.
pub(crate) fn describe_shots(c: &mut Reader, shots: &[Fields], spans: &[[Time; 2]]) {
    let mut parts = vec![Vec::new(); c.outline.actors.len()];
    for (part, actor) in c.outline.actors.iter().enumerate() {
        actor.owner.into_iter().for_each(|owner| parts[owner].push(part));
    }
    for (&fields, &[start, end]) in shots.iter().zip(spans) {
        let mut held = c.optional(fields, "hold", Reader::members).unwrap_or_default();
        // Holding an actor holds its parts, and their parts in turn.
        let mut next = 0;
        while next < held.len() && c.count_items(1, fields.node.place).is_some() {
            held.extend_from_slice(&parts[held[next]]);
            next += 1;
        }
        held.sort_unstable();
        held.dedup();
        let shot = Shot {
            name: c.required(fields, "name", Reader::string).unwrap_or_default(),
            start,
            end,
            hard_cut: c.optional(fields, "cut", |c, node| c.choice(node, &[("hard", ())])).is_some(),
            blend: Time::ZERO,
            dissolve: c.span_or(fields, "dissolve", Time::ZERO),
            held,
            expectations: Vec::new(),
            allow: c.optional(fields, "allow", |c, node| c.each(node.items(), Reader::string)).unwrap_or_default(),
            place: fields.node.place,
        };
        c.outline.shots.push(shot);
    }
    c.outline.shot_index = ShotIndex::new(spans.iter().map(|span| span[0]).collect());
    c.outline.holds = Holds::new(&c.outline.shots);
}
