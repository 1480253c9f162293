//! An actor on screen beats must be the same on both sides of a cut.

use super::{SAME_MARK, Side, Sides, fault};
use crate::code::Code;
use crate::report::Report;
use crate::sample::{gap, ratio};
use crate::words;
use glam::DVec3;
use shotlist_math::rotation;

/// The actor's size may change by this factor.
const SAME_SIZE: f64 = 1.1;
/// The actor may turn by this many degrees.
const SAME_ATTITUDE: f64 = 10.0;
/// Rays are cast for this many actors at one cut; the rest of a crowd is taken to be in plain view.
const MOST_CAST: usize = 16;

/// Reports actors that pop at the cut. Returns whether any actor is handed over from one shot to the next.
pub fn judge(sides: Sides, report: &mut Report) -> bool {
    let [outgoing, incoming] = sides;
    let handed_over = incoming.sample.visible().filter(|&actor| {
        sides.iter().any(|side| side.context.is_on_screen_beats(actor))
            // At the eye it has no mark or size to compare, and `camera-inside` says what is wrong.
            && sides.iter().all(|side| side.sample.shows(actor) && side.sample.frame.range(actor) > 0.0)
    });
    let (mut any, mut pops) = (false, 0);
    for actor in handed_over {
        any = true;
        let marks = sides.map(|side| side.mark(actor));
        let shift = marks[0].zip(marks[1]).map_or(0.0, |(from, to)| gap(from, to));
        let [from, to] = apparent_sizes(sides, actor);
        let turn = rotation::between(attitude(outgoing, actor), attitude(incoming, actor));
        let excess = [shift / SAME_MARK, (ratio(from, to) - 1.0) / (SAME_SIZE - 1.0), turn / SAME_ATTITUDE];
        if excess.iter().all(|&excess| excess <= 1.0) {
            continue;
        }
        pops += 1;
        if pops <= MOST_CAST && is_covered(sides, actor) {
            continue;
        }
        let jumps = [
            (shift, format!("moves {} of the frame", words::number(shift))),
            (
                ratio(from, to),
                format!("{} {} times", if to > from { "grows" } else { "shrinks" }, words::number(ratio(from, to))),
            ),
            (turn, format!("turns {}°", words::number(turn))),
        ];
        let (values, phrases): (Vec<f64>, Vec<String>) =
            jumps.into_iter().zip(excess).filter(|(_, excess)| *excess > 1.0).map(|(jump, _)| jump).unzip();
        let context = incoming.context;
        let place =
            if context.cast[actor].position_in_shot { context.position_place(Some(actor)) } else { context.shot.place };
        let cause = context.index * context.film.actors().len() + actor;
        report.add(fault(sides, Code::HandoverPop, place).about(cause).high(values[0]), || {
            (
                format!("{} pops at the cut from `{}`: it {}", context.name(actor), outgoing.context.shot.name, phrases.join(", ")),
                "end one shot and start the next on one knot; or, if the jump is meant, set `cut = \"hard\"` on this shot",
            )
        });
    }
    any
}

/// An actor's size on screen on each side of the cut; only the ratio has meaning. If it has no size, its scale is used.
fn apparent_sizes(sides: Sides, actor: usize) -> [f64; 2] {
    let sizes = sides.map(|side| side.context.stage.size(&side.sample.frame, actor));
    [0, 1].map(|side| {
        let frame = &sides[side].sample.frame;
        let size =
            if sizes.contains(&0.0) { DVec3::from(frame.actors[actor].scale).max_element() } else { sizes[side] };
        frame.lens.projection().width(size, DVec3::from(sides[side].offset(actor)).length().max(1e-12))
    })
}

fn attitude(side: Side, actor: usize) -> [f64; 4] {
    rotation::compose(rotation::inverse(side.camera.rotation), side.sample.frame.actors[actor].pose.rotation)
}

/// Whether it is itself wider than the frame on both sides, or something else hides it on either.
fn is_covered(sides: Sides, actor: usize) -> bool {
    sides.iter().all(|side| side.width(actor) > 1.0)
        || sides.iter().any(|side| side.sample.occluder(side.context, actor).is_some())
}
