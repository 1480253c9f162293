//! A cut to nearly, but not quite, the same picture.

use super::{SAME_MARK, Side, Sides, camera_fault};
use crate::code::Code;
use crate::report::Report;
use crate::sample::{gap, ratio};
use crate::words;
use glam::DVec3;
use shotlist_math::rotation;

/// Any one of these makes a new set-up: degrees round the subject, a change of its size, or a move of its mark.
const NEW_ANGLE: f64 = 20.0;
const NEW_SIZE: f64 = 1.2;
const NEW_MARK: f64 = 0.2;
/// Below all of these the picture simply goes on.
const SAME_ANGLE: f64 = 2.0;
const SAME_SIZE: f64 = 1.05;

pub fn check(sides: Sides, report: &mut Report) -> Option<()> {
    let [outgoing, incoming] = sides;
    let actor = subject(outgoing).filter(|&actor| subject(incoming) == Some(actor))?;
    let [from, to] = sides.map(|side| {
        let pose = side.sample.frame.actors[actor].pose;
        (
            pose.to_local(side.camera.position),
            side.sample.frame.lens.projection().width(1.0, side.sample.frame.range(actor)),
        )
    });
    let (angle, size) = (rotation::separation(from.0, to.0), ratio(from.1, to.1));
    let shift = gap(outgoing.mark(actor)?, incoming.mark(actor)?);
    let turn = rotation::between(outgoing.camera.rotation, incoming.camera.rotation);
    let is_new = angle.max(turn) >= NEW_ANGLE || size >= NEW_SIZE || shift >= NEW_MARK;
    let is_same = angle < SAME_ANGLE && size < SAME_SIZE && shift < SAME_MARK;
    // Where only the actor is put somewhere new, the camera has not jumped.
    let stays = outgoing.sample.steady == incoming.sample.steady;
    if !is_new && !is_same && !stays && size.is_finite() {
        report.add(camera_fault(sides, Code::JumpCut).high(angle), || {
            (
                format!(
                    "the cut from `{}` jumps: the camera moves only {}° round {}, whose size changes by {}",
                    outgoing.context.shot.name,
                    words::number(angle),
                    incoming.context.name(actor),
                    words::percent(size - 1.0),
                ),
                "move 30° round it, change its size by a third, or `blend`; if the jump is meant, set `cut = \"hard\"`",
            )
        });
    }
    Some(())
}

/// What the camera is told to frame, or else the largest figure in frame.
fn subject(side: Side) -> Option<usize> {
    let largeness = |&actor: &usize| side.sample.visibility[actor].radius / DVec3::from(side.offset(actor)).length();
    match side.context.subjects[..] {
        [] => side.figures().max_by(|a, b| largeness(a).total_cmp(&largeness(b))),
        [first, ..] => side.sample.shows(first).then_some(first),
    }
}
