//! A person who is somewhere else after a cut, or in another posture.

use super::{Sides, fault};
use crate::code::Code;
use crate::report::Report;
use crate::words;

/// In heights of the body: how far it may be moved at a cut, and how far its head may rise or fall.
const MOVED: f64 = 0.3;
const POSTURE: f64 = 0.12;
/// A shot may cheat someone this far, or anywhere out of its own frame, if the other side of the cut does not show them.
const CHEAT: f64 = 1.0;

pub fn check(sides: Sides, report: &mut Report) {
    for actor in sides[1].sample.visible().filter(|&actor| sides[0].sample.frame.actors[actor].visible) {
        let shown = sides.map(|side| side.sample.visibility[actor].body_framed && !side.sample.frame.actors[actor].rig);
        let is_set = sides.map(|side| side.context.cast[actor].position_in_shot);
        let is_cheat_seen = (0..2).any(|side| shown[side] && is_set[side]);
        if (shown != [true; 2] && !is_cheat_seen) || sides.iter().any(|side| side.context.is_on_screen_beats(actor)) {
            continue;
        }
        let [Some(before), Some(after)] = sides.map(|side| side.context.stage.person(&side.sample.frame, actor)) else {
            continue;
        };
        let moved = before.hips.distance(after.hips);
        let risen =
            (after.head.y - sides[1].sample.position(actor).y) - (before.head.y - sides[0].sample.position(actor).y);
        let is_moved = moved > if shown == [true; 2] { MOVED } else { CHEAT } * after.height;
        let hidden = || {
            sides.iter().zip(shown).any(|(side, shown)| shown && side.sample.occluder(side.context, actor).is_some())
        };
        if (is_moved || risen.abs() > POSTURE * after.height) && !hidden() {
            let context = sides[1].context;
            let place = sides
                .iter()
                .zip(is_set)
                .rfind(|set| set.1)
                .map_or(context.shot.place, |(side, _)| side.context.position_place(Some(actor)));
            report.add(fault(sides, Code::Continuity, place).about(context.index * context.film.actors().len() + actor).high(moved), || {
                let posture = if risen > 0.0 { "is suddenly on its feet" } else { "is suddenly lower down" };
                let what = if is_moved { format!("jumps {}", words::length(moved)) } else { posture.to_owned() };
                (
                    format!("{} {what} at the cut from `{}`", context.name(actor), sides[0].context.shot.name),
                    "stage it at top level, so that it runs on through cuts; or, if time passes, set `cut = \"hard\"`",
                )
            });
        }
    }
}
