//! Camera moves that cannot be seen, because nothing is in frame to show them.

use crate::code::Code;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use shotlist::Time;
use shotlist_math::rotation;

/// The camera may travel for this many seconds with nothing in frame.
const EMPTY_TRAVEL: f64 = 4.0;
/// The camera may turn by this many degrees with nothing fixed in frame.
const UNSEEN_PAN: f64 = 10.0;

#[derive(Default)]
pub struct Emptiness {
    /// The length and start of the current run of empty travel, and of the longest.
    run: Option<(f64, Time)>,
    longest: (f64, Time),
    showed_scenery: bool,
    /// Degrees turned with only things that ride the camera in frame, when that began, and one of those things.
    pan: Option<(f64, Time, usize)>,
}

impl ShotCheck for Emptiness {
    fn observe(&mut self, context: &ShotContext, now: &Sample, before: Option<&Sample>, log: &mut Log) {
        let first_seen = now.scenery().next();
        self.showed_scenery |= first_seen.is_some();
        log.drew_something = log.drew_something
            || now.visible().any(|actor| now.visibility[actor].body_drawn && !now.frame.actors[actor].rig);
        log.showed_something =
            log.showed_something || now.visible().any(|actor| now.visibility[actor].body_framed) || now.shows_title();
        let Some(before) = before else { return };

        let travels = now.steady.0.position != before.steady.0.position;
        if travels
            && first_seen.is_none()
            && !now.covered
            && !now.shows_title()
            && !context.subjects.iter().any(|&actor| now.shows(actor))
        {
            let run = self.run.get_or_insert((0.0, before.time()));
            run.0 += before.lasts;
            self.longest = if run.0 > self.longest.0 { *run } else { self.longest };
        } else {
            self.run = None;
        }

        let rider = |actor| context.with_ancestors(actor).find(|&carrier| context.is_on_screen_beats(carrier));
        if let Some(prop) = first_seen.and_then(rider)
            && now.frame.sky.stars <= 0.0
            && !now.covered
            && now.scenery().all(|actor| rider(actor).is_some())
        {
            let turn = rotation::between(before.steady.0.rotation, now.steady.0.rotation);
            if turn > 1e-6 {
                self.pan.get_or_insert((0.0, before.time(), prop)).0 += turn;
            }
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        let (seconds, time) = self.longest;
        // A shot that shows no body at all is looking at a world that only the game has.
        if seconds > EMPTY_TRAVEL && self.showed_scenery && !context.has_live_actors {
            log.report.add(context.fault(Code::EmptyTravel, time, context.position_place(None)).high(seconds), || {
                (
                    format!("the camera travels for {} s with nothing in frame", words::number(seconds)),
                    "cut from one subject to the next instead of travelling",
                )
            });
        }
        if let Some((turn, time, prop)) = self.pan.filter(|pan| pan.0 > UNSEEN_PAN) {
            log.report.add(context.fault(Code::UnseenPan, time, context.aim_place(None)).high(turn), || {
                (
                    format!("the camera turns {}°, but {} is on screen beats and turns with it, and nothing else is in frame", words::number(turn), context.name(prop)),
                    "put the actor on a `line`, which stays in the world, or give the shot stars or scenery to pan past",
                )
            });
        }
    }
}
