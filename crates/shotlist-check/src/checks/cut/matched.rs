//! A match cut, which must match all of its composition.

use super::{SAME_MARK, Side, Sides, camera_fault};
use crate::code::Code;
use crate::report::Report;
use crate::sample::{gap, is_in_frame, ratio};
use crate::words;
use shotlist::LightKind;
use shotlist::inspect::NoteKind;

const SAME_SIZE: f64 = 1.05;

/// A subject's mark and width, and the mark of a second target.
struct Composition {
    first: [f64; 2],
    width: f64,
    second: [f64; 2],
}

/// Returns whether the cut sets out to match: both shots aim by two targets, and put the first on one mark.
pub fn judge(sides: Sides, report: &mut Report) -> bool {
    let [Some(from), Some(to)] = sides.map(composition) else { return false };
    let (shift, size) = (gap(from.second, to.second), ratio(from.width, to.width));
    // Two shots of one subject from a new distance are a plain cut.
    let plain = sides[0].context.subjects[0] == sides[1].context.subjects[0] && size > 1.2;
    if gap(from.first, to.first) > SAME_MARK || plain {
        return false;
    }
    let (value, miss) = if shift > SAME_MARK {
        (shift, format!("the second target moves from {} to {}", words::mark(from.second), words::mark(to.second)))
    } else if size > SAME_SIZE {
        (size, format!("the subject's size changes by {}", words::percent(size - 1.0)))
    } else {
        return true;
    };
    report.add(camera_fault(sides, Code::MatchCut).high(value), || {
        (
            format!("the cut from `{}` matches the subject's mark, but {miss}", sides[0].context.shot.name),
            "give both shots the same two marks and stand off by the same `radii`; or set `cut = \"hard\"`",
        )
    });
    true
}

fn composition(side: Side) -> Option<Composition> {
    let frame = &side.sample.frame;
    frame.notes.iter().find(|note| note.actor.is_none() && note.kind == NoteKind::SecondTarget)?;
    let key_light = || {
        let LightKind::Sun { towards, .. } = frame.lights.iter().find(|light| light.is_key)?.kind else { return None };
        let way = shotlist_math::rotation::unrotate(side.camera.rotation, towards);
        frame.lens.projection().project(way)
    };
    let (first, second) = match side.context.subjects[..] {
        [first] if side.context.has_key(&["camera", "aim", "second", "look_at", "light"]) => (first, key_light()?),
        [first, second] => (first, side.mark(second)?),
        _ => return None,
    };
    (side.sample.shows(first) && is_in_frame(second)).then_some(Composition {
        first: side.mark(first)?,
        width: side.width(first),
        second,
    })
}
