//! An actor that is frozen in plain view because its track has not begun, or has run out.

use crate::code::Code;
use crate::sample::{Sample, SpareSamples};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::inspect::{KeyedTrack, PositionKind, TrackKey};
use shotlist::{Ease, Time};
use shotlist_math::Interpolation;

/// The stop at the end of a line is visible if the actor was crossing the view, or growing in it, at this many radians
/// a second.
const SEEN_SPEED: f64 = 0.02;

struct Candidate {
    actor: usize,
    code: Code,
    key: TrackKey,
    /// The first instant at which it is frozen in frame, and the number of whole frames for which it is.
    frozen: Option<(Time, usize)>,
}

pub struct Held(Vec<Candidate>);

impl Held {
    pub fn new(context: &ShotContext) -> Self {
        let mut candidates = Vec::new();
        for actor in context.actors() {
            let blocking = &context.cast[actor];
            let is_pass = matches!(blocking.position, PositionKind::Screen { .. } | PositionKind::Line { .. });
            // An actor with a parent is skipped: its keys are a mechanism or a gesture, which is meant to wait.
            let is_prop = (has_plain_keys(&blocking.position) || blocking.position == PositionKind::Path)
                && blocking.parent.is_none();
            let keys = (is_pass || is_prop).then(|| context.position_keys(context.index, Some(actor), blocking));
            let Some(track) = keys.flatten().filter(|track| track.keys.len() > 1) else { continue };
            let last = track.keys.len() - 1;
            let mut add = |code, key: usize| {
                candidates.push(Candidate { actor, code, key: track.keys[key].clone(), frozen: None })
            };
            if track.keys[0].time > clock(context, actor, context.shot.start) && is_abrupt(track, 0, 0.0) {
                add(Code::HeldBeforeFirstKey, 0);
            }
            if matches!(blocking.position, PositionKind::Line { .. })
                && (context.shot.start..context.shot.end).contains(&track.keys[last].time)
                && clock(context, actor, context.shot.end) == context.shot.end
                && is_abrupt(track, last - 1, 1.0)
            {
                add(Code::HeldAfterLastKey, last);
            }
        }
        Self(candidates)
    }
}

fn has_plain_keys(position: &PositionKind) -> bool {
    matches!(position, PositionKind::Track | PositionKind::Relative { .. })
}

fn clock(context: &ShotContext, actor: usize, time: Time) -> Time {
    if context.cast[actor].position_in_shot { time } else { context.film.clock(actor, time) }
}

/// Whether the motion from key `run` to the next is at speed at its start (`end` is 0) or its end (1), rather than
/// easing from or to rest.
fn is_abrupt(track: &KeyedTrack, run: usize, end: f64) -> bool {
    let (from, to) = (&track.keys[run], &track.keys[run + 1]);
    let at_speed = |ease: Ease| ease != Ease::Hold && (ease.eval(end) - ease.eval((end - 0.01).abs())).abs() > 0.005;
    from.value != to.value && from.ease.map_or(track.spline != Interpolation::Step, at_speed)
}

impl ShotCheck for Held {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, _: &mut Log) {
        for candidate in self.0.iter_mut().filter(|_| now.number.is_some() && !now.covered) {
            let (actor, time) = (candidate.actor, clock(context, candidate.actor, now.time()));
            let outside = if candidate.code == Code::HeldBeforeFirstKey {
                time < candidate.key.time
            } else {
                time > candidate.key.time
            };
            if outside && !now.frame.actors[actor].held && now.shows(actor) && now.occluder(context, actor).is_none() {
                candidate.frozen.get_or_insert((now.time(), 0)).1 += 1;
            }
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        let spare = &mut log.spare;
        for Candidate { actor, code, key, frozen } in &self.0 {
            let Some((time, frames)) = frozen.filter(|frozen| frozen.1 > 1) else { continue };
            let (when, hint) = if *code == Code::HeldBeforeFirstKey {
                (
                    "before its first key",
                    "start the track earlier, hide the actor until then, or start from rest with `ease = \"smooth\"`",
                )
            } else if stops_visibly(context, *actor, key.time, spare) {
                (
                    "after its line runs out",
                    "carry the advance on to the cut, or come to rest with `ease = \"out\"` on the key before",
                )
            } else {
                continue;
            };
            if !has_plain_keys(&context.cast[*actor].position) || sets_off(context, *actor, key, time, spare) {
                log.report.add(context.fault(*code, time, key.place).high(frames as f64), || {
                    (
                        format!(
                            "{} is frozen in frame for {} frames {when}",
                            context.name(*actor),
                            words::number(frames as f64)
                        ),
                        hint,
                    )
                });
            }
        }
    }
}

/// Whether plain keys are seen to start a journey in this shot. A door that slides its own width has not gone anywhere.
fn sets_off(context: &ShotContext, actor: usize, first: &TrackKey, frozen: Time, spare: &mut SpareSamples) -> bool {
    let goes_far = |track: &KeyedTrack| {
        let size = spare.actor(context, frozen, Some(actor)).size(context, actor);
        track.keys.iter().any(|key| DVec3::from_slice(&key.value).distance(DVec3::from_slice(&first.value)) > size)
    };
    first.time < clock(context, actor, context.shot.end)
        && context.position_keys(context.index, Some(actor), &context.cast[actor]).is_some_and(goes_far)
}

fn stops_visibly(context: &ShotContext, actor: usize, time: Time, spare: &mut SpareSamples) -> bool {
    let before = spare.actor(context, time - context.frame(), Some(actor)).position(actor);
    let after = spare.actor(context, time, Some(actor));
    let step = after.position(actor).distance(before) / after.frame.range(actor);
    let (from, to) = (before - after.eye(), after.position(actor) - after.eye());
    let seen = from.angle_between(to).max(step * after.width(context, actor));
    seen > SEEN_SPEED * context.frame().seconds()
}
