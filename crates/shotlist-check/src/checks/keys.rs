//! Faults that show in a track's keys alone.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::{Fault, Report};
use crate::words;
use glam::{DQuat, DVec3};
use shotlist::inspect::{KeyedTrack, TrackKey};
use shotlist::{Film, Frame, Time};
use shotlist_math::{Interpolation, Key, Spline};

/// A ghost key is a key after a cut that bends the motion before it. It is reported if it moves a mark by `GHOST_MARK`
/// of the frame, or a logarithm by `GHOST_LOG`.
const GHOST_MARK: f64 = 0.01;
const GHOST_LOG: f64 = 0.03;
/// In a track that is not logarithmic, it is reported if it moves the value by this share of the step between keys.
const GHOST_SHARE: f64 = 0.2;
/// A range bolts when its logarithm changes this much a frame, and this many times as fast as before.
const BOLT: f64 = 0.05;
const BOLT_RATIO: f64 = 3.0;
/// How far past its keys a logarithm may swing, and a plain value as a share of its run.
const OVERSHOOT_LOG: f64 = 0.005;
const OVERSHOOT_SHARE: f64 = 0.1;
/// Aim keys fewer seconds apart than this are one turn, not several.
const CLOSE_KEYS: f64 = 1.0;
/// Points examined along a run between two keys.
const STEPS: i64 = 32;

pub fn check(context: &FilmContext, report: &mut Report) {
    let spare = &mut Frame::default();
    for track in context.tracks.iter().filter(|track| track.keys.len() > 2) {
        let group = track.property.split('.').next().unwrap_or_default();
        let width = track.keys[0].value.len();
        if track.property == "aim" && track.actor.is_none() && width == 4 {
            stop_go(context, track, report);
        } else if (1..=3).contains(&width) && (group == "position" || group == "lens") {
            let mut curve = Curve { context, track, spare };
            for run in 0..track.keys.len() - 1 {
                curve.ghost(run, report).or_else(|| curve.overshoot(run, report));
            }
        }
    }
}

/// The times over which a track plays.
fn span(film: &Film, track: &KeyedTrack) -> [Time; 2] {
    track.shot.map_or([Time::ZERO, film.length()], |shot| [film.shots()[shot].start, film.shots()[shot].end])
}

struct Curve<'a> {
    context: &'a FilmContext<'a>,
    track: &'a KeyedTrack,
    spare: &'a mut Frame,
}

impl Curve<'_> {
    /// A key's value as the spline sees it, padded in front to three components. Only the last can be a logarithm.
    fn point(&self, key: usize) -> DVec3 {
        let value = &self.track.keys[key].value;
        let mut point = DVec3::ZERO;
        point.as_mut()[3 - value.len()..].copy_from_slice(value);
        if self.track.logarithmic { point.with_z(libm::log(point.z.abs())) } else { point }
    }

    /// The spline of the run that starts at a key, given the keys up to `last`.
    fn spline(&self, run: usize, last: usize) -> Option<Spline<3>> {
        let keys = &self.track.keys;
        let key = |key: usize| Key::new(keys[key].time, self.point(key).into(), keys[key].ease);
        Spline::new(&(run.saturating_sub(1)..=last.min(keys.len() - 1)).map(key).collect::<Vec<_>>(), self.track.spline)
    }

    /// The highest score between key `run` and the next, no later than `end`, and its time.
    fn worst(&self, run: usize, end: Time, score: impl Fn(Time) -> f64) -> Option<(Time, f64)> {
        let [start, _] = span(self.context.film, self.track);
        let (from, to) = (self.track.keys[run].time.max(start), self.track.keys[run + 1].time.min(end));
        let times = (1..STEPS).map(|step| from + Time::from_ticks((to - from).ticks() / STEPS * step));
        times.filter(|_| from < to).map(|time| (time, score(time))).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How fast the logarithm changes along a run, per frame.
    fn pace(&self, run: usize) -> f64 {
        let frames = self.context.film.rate().frame_at(self.track.keys[run + 1].time - self.track.keys[run].time);
        (self.point(run + 1).z - self.point(run).z).abs() / frames
    }

    fn bolts(&self, run: usize) -> bool {
        self.track.logarithmic
            && (1..self.track.keys.len() - 1).contains(&run)
            && self.pace(run) > BOLT.max(BOLT_RATIO * self.pace(run - 1))
    }

    /// Makes a fault, unless the track's actor is hidden at that time or is being moved by another track.
    fn fault(&mut self, code: Code, time: Time) -> Option<Fault> {
        let (film, track) = (self.context.film, self.track);
        let shot = track.shot.unwrap_or_else(|| film.shot_at(time));
        if let Some(actor) = track.actor {
            self.context.stage.sample_actors(shot, time, &[actor], self.spare);
            if !self.spare.actors[actor].visible || (track.shot.is_none() && self.is_replaced(shot)) {
                return None;
            }
        }
        Some(Fault::new(code, shot, time, track.place))
    }

    fn is_replaced(&self, shot: usize) -> bool {
        self.track.actor.is_some_and(|actor| self.context.film.blocking(shot, Some(actor)).position_in_shot)
    }

    fn what(&self) -> String {
        format!("`{}` of {}", self.track.property, self.context.name(self.track.actor))
    }

    /// A difference in a track that is not logarithmic, with its unit.
    fn amount(&self, difference: f64) -> String {
        let property = self.track.property.as_str();
        let unit = match property.rsplit('.').next().unwrap_or_default() {
            "fov" | "hfov" | "shutter_angle" => "°",
            "azimuth" | "elevation" | "phase" | "tilt" | "swing" | "lift" | "rotation" | "angle" => "°",
            "focal" => " mm",
            "shutter" => " s",
            "exposure" => " stops",
            "progress" => " of the path",
            "direction" | "closeness" | "radii" | "width" | "fill" => "",
            key if key == "focus" || property.starts_with("position") => return words::length(difference),
            _ => "",
        };
        words::number(difference) + unit
    }

    /// Reports a key after a cut that bends the motion before it. Returns `Some` if it reported one.
    fn ghost(&mut self, run: usize, report: &mut Report) -> Option<()> {
        let (film, track) = (self.context.film, self.track);
        let (from, to) = (&track.keys[run], &track.keys[run + 1]);
        let shot = track.shot.unwrap_or_else(|| film.shot_at(from.time));
        let cut = film.shots()[shot].end;
        let is_held = track.shot.is_none() && track.actor.is_some_and(|actor| film.clock(actor, cut) != cut);
        if !(from.time < cut && cut <= to.time) || is_held {
            return None;
        }
        let ends = track.shot.is_some() || cut == film.length() || self.is_replaced(shot + 1);
        let advice = |key: &TrackKey| {
            let line = film.document().locate(key.place).line;
            format!(
                "end the track with a key on the cut, and give the next shot its own: the key on line {line} is too late"
            )
        };
        if cut < to.time
            && self.bolts(run)
            && from.ease != Some(shotlist::Ease::Hold)
            && track.spline != Interpolation::Step
        {
            let step = libm::expm1(self.pace(run));
            report.add(self.fault(Code::GhostKey, cut - Time::TICK)?.high(step), || {
                let (what, step) = (self.what(), words::percent(step));
                (format!("{what} bolts by {step} a frame just before the cut, towards a key after it"), advice(to))
            });
            return Some(());
        }
        // A track that plays on through the cut is meant to be shaped by its later keys, unless they leap away.
        let ghost = track.keys.get(run + 2).filter(|_| ends || self.bolts(run + 1))?;
        let [with, without] = [self.spline(run, run + 2)?, self.spline(run, run + 1)?];
        let bend = |time| DVec3::from(with.eval(time)) - DVec3::from(without.eval(time));
        let reach =
            self.point(run + 1).distance(self.point(run)).max(0.1 * self.point(run + 1).distance(self.point(0)));
        let tolerance = match track.logarithmic {
            true => DVec3::new(GHOST_MARK, GHOST_MARK, GHOST_LOG),
            false => DVec3::splat((GHOST_SHARE * reach).max(1e-6)),
        };
        let (time, _) = self.worst(run, cut, |time| (bend(time) / tolerance).length()).filter(|worst| worst.1 > 1.0)?;
        let (value, amount) = match bend(time) {
            bend if !track.logarithmic => (bend.length(), self.amount(bend.length())),
            bend if bend.z.abs() > GHOST_LOG => (libm::expm1(bend.z).abs(), words::percent(libm::expm1(bend.z).abs())),
            bend => (bend.truncate().length(), format!("{} of the frame", words::number(bend.truncate().length()))),
        };
        report.add(self.fault(Code::GhostKey, time)?.high(value), || {
            (format!("a key after the cut bends {} by {amount} before it", self.what()), advice(ghost))
        });
        Some(())
    }

    /// Reports a Catmull-Rom curve that passes a key and comes back. Merely rounding a corner does not count.
    fn overshoot(&mut self, run: usize, report: &mut Report) -> Option<()> {
        let track = self.track;
        if track.spline != Interpolation::CatmullRom || track.keys[run].ease.is_some() {
            return None;
        }
        let (spline, from, to) = (self.spline(run, run + 2)?, self.point(run), self.point(run + 1));
        let around = self.point(run.saturating_sub(1)).distance(self.point((run + 2).min(track.keys.len() - 1)));
        let beyond = |time| {
            let point = DVec3::from(spline.eval(time));
            if track.logarithmic {
                (point.z - from.z.max(to.z)).max(from.z.min(to.z) - point.z)
            } else if let Some(way) = (to - from).try_normalize() {
                (point - to).dot(way).max((from - point).dot(way))
            } else {
                point.distance(from)
            }
        };
        let limit =
            if track.logarithmic { OVERSHOOT_LOG } else { OVERSHOOT_SHARE * from.distance(to).max(0.1 * around) };
        let [_, end] = span(self.context.film, track);
        let (time, most) = self.worst(run, end, beyond).filter(|worst| worst.1 > limit.max(1e-9))?;
        let value = if track.logarithmic { libm::expm1(most) } else { most };
        report.add(self.fault(Code::Overshoot, time)?.high(value), || {
            let amount = if track.logarithmic { words::percent(value) } else { self.amount(value) };
            (
                format!("{} swings {amount} past its keys and comes back", self.what()),
                "use the default spline, which stays between its keys, or space the keys more evenly",
            )
        });
        Some(())
    }
}

/// One turn of the camera, written as several that each start and stop.
fn stop_go(context: &FilmContext, track: &KeyedTrack, report: &mut Report) {
    if matches!(track.spline, Interpolation::Linear | Interpolation::Step) {
        return;
    }
    let turn = |from: &TrackKey, to: &TrackKey| {
        let [a, b] = [from, to].map(|key| DQuat::from_slice(&key.value));
        let turn = b * a.inverse();
        let is_close = from.ease.is_none() && (to.time - from.time).seconds() <= CLOSE_KEYS;
        Some((turn * turn.w.signum()).to_scaled_axis()).filter(|turn| is_close && turn.length() > 2f64.to_radians())
    };
    let [start, end] = span(context.film, track);
    for keys in track.keys.windows(3).filter(|keys| start < keys[1].time && keys[1].time < end) {
        if let Some((before, after)) = turn(&keys[0], &keys[1]).zip(turn(&keys[1], &keys[2]))
            && before.normalize().dot(after.normalize()) > 0.8
        {
            let (time, apart) = (keys[1].time, 0.5 * (keys[2].time - keys[0].time).seconds());
            report.add(Fault::new(Code::StopGo, context.film.shot_at(time), time, track.place).low(apart), || {
                (
                    format!(
                        "the camera stops and starts again in the middle of a turn, at keys {} s apart",
                        words::number(apart)
                    ),
                    "key `yaw` and `pitch`, or the marks of a `look_at`, which flow through their keys",
                )
            });
        }
    }
}
