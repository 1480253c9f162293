//! An actor that is frozen in plain view because its track has not begun, or has run out.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::{Glance, View};
use crate::words;
use glam::DVec3;
use shotlist::inspect::{KeyedTrack, PositionKind, TrackKey};
use shotlist::{Ease, Time};
use shotlist_math::Interpolation;

/// A line that runs out is seen to if the actor was crossing this many radians a second, or swelling as fast.
const SEEN_SPEED: f64 = 0.02;

struct Watched {
    actor: usize,
    code: Code,
    key: TrackKey,
    /// The first instant at which it is frozen in frame, and how many whole frames it is.
    frozen: Option<(Time, usize)>,
}

pub struct Held(Vec<Watched>);

impl Held {
    pub fn new(staging: &Staging) -> Self {
        let mut watched = Vec::new();
        for (actor, blocking) in staging.cast.iter().enumerate() {
            let is_pass = matches!(blocking.position, PositionKind::Screen { .. } | PositionKind::Line { .. });
            // Keys of a part are a mechanism or a gesture, which waits for its moment.
            let is_prop = (has_plain_keys(&blocking.position) || blocking.position == PositionKind::Path)
                && blocking.parent.is_none();
            let keys = (is_pass || is_prop).then(|| staging.position_keys(staging.index, Some(actor), blocking));
            let Some(track) = keys.flatten().filter(|track| track.keys.len() > 1) else { continue };
            let last = track.keys.len() - 1;
            let mut watch =
                |code, key: usize| watched.push(Watched { actor, code, key: track.keys[key].clone(), frozen: None });
            if track.keys[0].time > clock(staging, actor, staging.shot.start) && is_abrupt(track, 0, 0.0) {
                watch(Code::HeldBeforeFirstKey, 0);
            }
            if matches!(blocking.position, PositionKind::Line { .. })
                && (staging.shot.start..staging.shot.end).contains(&track.keys[last].time)
                && clock(staging, actor, staging.shot.end) == staging.shot.end
                && is_abrupt(track, last - 1, 1.0)
            {
                watch(Code::HeldAfterLastKey, last);
            }
        }
        Self(watched)
    }
}

fn has_plain_keys(position: &PositionKind) -> bool {
    matches!(position, PositionKind::Track | PositionKind::Relative { .. })
}

fn clock(staging: &Staging, actor: usize, time: Time) -> Time {
    if staging.cast[actor].position_in_shot { time } else { staging.film.clock(actor, time) }
}

/// Whether a run is at speed at its start (0) or its end (1), rather than easing from or to rest.
fn is_abrupt(track: &KeyedTrack, run: usize, end: f64) -> bool {
    let (from, to) = (&track.keys[run], &track.keys[run + 1]);
    let at_speed = |ease: Ease| ease != Ease::Hold && (ease.eval(end) - ease.eval((end - 0.01).abs())).abs() > 0.005;
    from.value != to.value && from.ease.map_or(track.spline != Interpolation::Step, at_speed)
}

impl Watch for Held {
    fn see(&mut self, staging: &Staging, now: &View, _: Option<&View>, _: &mut Log) {
        for watched in self.0.iter_mut().filter(|_| now.number.is_some() && !now.covered) {
            let (actor, time) = (watched.actor, clock(staging, watched.actor, now.time()));
            let outside = if watched.code == Code::HeldBeforeFirstKey {
                time < watched.key.time
            } else {
                time > watched.key.time
            };
            if outside && !now.frame.actors[actor].held && now.shows(actor) {
                watched.frozen.get_or_insert((now.time(), 0)).1 += 1;
            }
        }
    }

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        let glance = &mut Glance::default();
        for Watched { actor, code, key, frozen } in &self.0 {
            let Some((time, frames)) = frozen.filter(|frozen| frozen.1 > 1) else { continue };
            let (when, hint) = if *code == Code::HeldBeforeFirstKey {
                (
                    "before its first key",
                    "start the track earlier, hide the actor until then, or start from rest with `ease = \"smooth\"`",
                )
            } else if stops_visibly(staging, *actor, key.time, glance) {
                (
                    "after its line runs out",
                    "carry the advance on to the cut, or come to rest with `ease = \"out\"` on the key before",
                )
            } else {
                continue;
            };
            if !has_plain_keys(&staging.cast[*actor].position) || sets_off(staging, *actor, key, time, glance) {
                log.report.add(staging.fault(*code, time, key.place).high(frames as f64), || {
                    (
                        format!(
                            "{} is frozen in frame for {} frames {when}",
                            staging.name(*actor),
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
fn sets_off(staging: &Staging, actor: usize, first: &TrackKey, frozen: Time, glance: &mut Glance) -> bool {
    let goes_far = |track: &KeyedTrack| {
        let size = glance.at(staging, frozen, Some(actor)).size(staging, actor);
        track.keys.iter().any(|key| DVec3::from_slice(&key.value).distance(DVec3::from_slice(&first.value)) > size)
    };
    first.time < clock(staging, actor, staging.shot.end)
        && staging.position_keys(staging.index, Some(actor), &staging.cast[actor]).is_some_and(goes_far)
}

fn stops_visibly(staging: &Staging, actor: usize, time: Time, glance: &mut Glance) -> bool {
    let before = glance.at(staging, time - staging.frame(), Some(actor)).position(actor);
    let after = glance.at(staging, time, Some(actor));
    let step = after.position(actor).distance(before) / after.frame.range(actor);
    let (from, to) = (before - after.eye(), after.position(actor) - after.eye());
    let seen = from.angle_between(to).max(step * after.width(staging, actor));
    seen > SEEN_SPEED * staging.frame().seconds()
}
