//! The scene as an editor reads it: the points at which a cut may fall, and what happens between each and the next.

use super::grammar::{Setup, Sides};
use crate::data::{ActionInfo, Frame, Line, Pacing};
use crate::kit::Intervals;
use crate::stage::Stage;
use shotlist_math::{Time, noise};
use shotlist_pose::Mouth;
use std::collections::BTreeSet;
use std::ops::Range;

/// A cut comes this many seconds after a new voice starts, as an eye would turn to it.
const AFTER_VOICE: f64 = 0.125;
/// A line longer than this has a point in it to cut to a listener at, and no silence goes longer without one.
const LONG: f64 = 4.5;
const LONG_SILENCE: f64 = 2.4;
/// The player may choose at once, so the shot that waits must have been on for this many seconds by then.
const BEFORE_WAIT: f64 = 1.1;
/// The most people that a wide of everyone holds.
pub(in crate::stage) const MOST_IN_WIDE: usize = 6;

/// A time to cut at, and the way that a film would write it.
pub(super) struct Point {
    pub time: Time,
    pub words: String,
}

/// What happens from one point to the next.
pub(super) struct Beat<'a> {
    pub seconds: f64,
    /// The line that is being said, and the share of the beat that it fills.
    pub line: Option<(&'a Line, f64)>,
    /// Whether that line has gone on for long enough to earn a reaction.
    pub is_late: bool,
    /// Whether it starts in the film's first few seconds.
    pub is_opening: bool,
    /// Someone who is seen, and whom they are talking with, in that line or in the nearest one.
    pub pair: (usize, Option<usize>),
    /// The actions that are under way, with their shares.
    pub actions: Vec<(&'a ActionInfo, f64)>,
    /// How far the talk has come since anyone last moved, from 0 to 1.
    pub heat: f64,
    pub seed: u64,
}

pub(super) struct Script<'a> {
    pub stage: &'a Stage,
    pub pacing: Pacing,
    pub points: Vec<Point>,
    /// There is one for each point. That of a run's last point is never used.
    pub beats: Vec<Beat<'a>>,
    /// Each open shot, with its points.
    pub runs: Vec<(usize, Range<usize>)>,
    /// The first few of those who speak or act, and have bodies to show.
    pub cast: Vec<usize>,
    pub sides: Sides,
    /// When the stage begins to wait for a choice, if it ends in one, and the set-up that it is to wait in.
    pub wait: Option<Time>,
    pub ending: Option<Setup>,
    /// The set-up of the wait before, if a choice led here.
    pub opening: Option<Setup>,
}

impl<'a> Script<'a> {
    /// It is `None` if nothing is left to cut, or there is nobody to show.
    pub fn new(stage: &'a Stage, [opening, ending]: [Option<Setup>; 2]) -> Option<Self> {
        let (plan, mut frame) = (&stage.film().plan, Frame::default());
        let (outline, mut known) = (&plan.outline, BTreeSet::new());
        let mut is_seen = |actor: usize, time: Time| {
            stage.sample_actors(outline.shot_at(time), time, &[actor], &mut frame);
            let state = &frame.actors[actor];
            state.visible && !state.rig && (stage.size(&frame, actor) > 0.0 || stage.film().is_character(actor))
        };
        let first_open =
            outline.open_shots.first().zip(outline.lines.first()).map(|(&shot, _)| outline.shots[shot].start)?;
        let pair_of = |line: &Line| {
            let speaker = line.actor.filter(|&actor| is_seen(actor, line.start));
            let listener = line.to.filter(|&to| is_seen(to, line.start));
            speaker.map(|speaker| (speaker, listener)).or(listener.map(|listener| (listener, None)))
        };
        let pairs: Vec<Option<(usize, Option<usize>)>> = outline.lines.iter().map(pair_of).collect();
        let named = pairs.iter().flatten().flat_map(|pair| [Some(pair.0), pair.1]).flatten().filter(|&actor| {
            stage.film().is_character(actor) || outline.lines.iter().any(|line| line.actor == Some(actor))
        });
        let cast: Vec<usize> = named
            .chain(outline.actions.iter().map(|action| action.actor))
            .filter(|&actor| known.insert(actor))
            .take(MOST_IN_WIDE)
            .collect();
        let mut script = Self {
            stage,
            pacing: outline.pacing,
            points: Vec::new(),
            beats: Vec::new(),
            runs: Vec::new(),
            sides: Sides::new(stage, &pairs),
            cast,
            wait: outline.passages.last()?.wait,
            ending,
            opening,
        };
        let (past, to_come) = pairs.split_at(outline.lines.partition_point(|line| line.end <= first_open));
        let first_pair = to_come
            .iter()
            .chain(past.iter().rev())
            .flatten()
            .next()
            .copied()
            .or(Some((*script.cast.first()?, None)))?;
        script.find_points();
        script.describe(&pairs, first_pair);
        Some(script)
    }

    fn find_points(&mut self) {
        let outline = &self.stage.film().plan.outline;
        let (rate, mut moments) = (outline.rate, vec![(Time::ZERO, String::new())]);
        let named = outline
            .lines
            .iter()
            .map(|line| (&line.id, [line.start, line.end]))
            .chain(outline.actions.iter().filter_map(|action| Some((action.name.as_ref()?, action.span))));
        named.for_each(|(name, [start, end])| {
            moments.extend([(start, format!("{name}.start")), (end, format!("{name}.end"))])
        });
        moments.sort_by_key(|moment| moment.0);
        // A cut is timed from the moment before it, so that it follows a new recording or language.
        let point = |time: Time| {
            let (base, name) = &moments[moments.partition_point(|moment| moment.0 <= time).max(1) - 1];
            let frames = rate.frame_at(time - *base).round() as i64;
            let words = match (name.is_empty(), frames) {
                (true, _) => format!("{frames}f"),
                (false, 0) => name.clone(),
                (false, _) => format!("{name} + {frames}f"),
            };
            Point { time: *base + rate.time_at(frames as f64), words }
        };
        let wanted = self.wanted_times();
        for &index in &outline.open_shots {
            let (shot, first) = (&outline.shots[index], self.points.len());
            let edge =
                |time, other: &crate::data::Shot, edge: &str| Point { time, words: format!("{}.{edge}", other.name) };
            let last =
                outline.shots.get(index + 1).map_or_else(|| point(shot.end), |next| edge(shot.end, next, "start"));
            let opens_passage = outline.passages[outline.passage_at(shot.start)].start == shot.start;
            self.points.push(
                match (
                    index.checked_sub(1),
                    outline.lines.get(outline.lines.partition_point(|line| line.start < shot.start)),
                ) {
                    (None, _) => point(Time::ZERO),
                    (Some(_), Some(line)) if opens_passage => {
                        Point { time: shot.start, words: format!("{}.start", line.id) }
                    }
                    (Some(before), _) => edge(shot.start, &outline.shots[before], "end"),
                },
            );
            let inside = wanted[wanted.partition_point(|&time| time <= shot.start)..].iter().take_while(|&&time| {
                time < last.time && self.wait.is_none_or(|wait| (wait - time).seconds() > BEFORE_WAIT)
            });
            for next in inside.map(|&time| point(time)).filter(|next| (last.time - next.time).seconds() > 0.25) {
                if self.points.last().is_some_and(|before| (next.time - before.time).seconds() > 0.25) {
                    self.points.push(next);
                }
            }
            self.points.push(last);
            self.runs.push((index, first..self.points.len()));
        }
    }

    /// Just after each voice starts, in the pauses of a long line, at the edges of actions, and through long silences.
    fn wanted_times(&self) -> Vec<Time> {
        let (outline, seconds) = (&self.stage.film().plan.outline, Time::from_seconds);
        let (speech, mut times) = (Intervals::new(outline.lines.iter().map(|line| [line.start, line.end])), Vec::new());
        let long = LONG / self.pacing.pace.max(1.0);
        for line in &outline.lines {
            let (length, mouth) = ((line.end - line.start).seconds(), &line.delivery.mouth);
            times.push(line.start + seconds(AFTER_VOICE));
            let parts = if length > long { (1.5 * length / long).ceil() as u32 } else { 1 };
            for part in 1..parts {
                let near = (-15..=15).map(|step| length * f64::from(part) / f64::from(parts) + f64::from(step) / 25.0);
                let noise = |at: &f64| Mouth::opening(&mouth.at(*at).0) + mouth.at(*at).1;
                times
                    .extend(near.min_by(|a, b| noise(a).total_cmp(&noise(b))).map(|pause| line.start + seconds(pause)));
            }
        }
        let edges = outline
            .actions
            .iter()
            .filter(|action| action.kind != "face")
            .flat_map(|action| [action.span[0] + seconds(AFTER_VOICE), action.span[1]]);
        let ends = outline.lines.iter().map(|line| line.end + seconds(0.1));
        let is_quiet = |time: &Time| speech.meeting([*time, *time + seconds(0.5)]).next().is_none();
        times.extend(edges.chain(ends).filter(is_quiet));
        times.sort_unstable();
        // Long silences are divided from their own starts, so that an earlier line does not move the cuts in them.
        let edges: Vec<Time> =
            [Time::ZERO].into_iter().chain(times.iter().copied()).chain([outline.length()]).collect();
        for pair in edges.windows(2) {
            let parts = ((pair[1] - pair[0]).seconds() / LONG_SILENCE) as i64;
            times.extend(
                (1..parts)
                    .map(|part| pair[0] + Time::from_ticks((pair[1] - pair[0]).ticks() / parts * part))
                    .filter(is_quiet),
            );
        }
        times.sort_unstable();
        times
    }

    fn describe(&mut self, pairs: &[Option<(usize, Option<usize>)>], mut pair: (usize, Option<usize>)) {
        let outline = &self.stage.film().plan.outline;
        let speech = Intervals::new(outline.lines.iter().map(|line| [line.start, line.end]));
        let business = Intervals::new(outline.actions.iter().map(|action| action.span));
        let mut calm_since = 0;
        for (index, point) in self.points.iter().enumerate() {
            let span = [point.time, self.points.get(index + 1).map_or(point.time, |next| next.time)];
            let seconds = (span[1] - span[0]).seconds().max(1e-6);
            let share = |[start, end]: [Time; 2]| (end.min(span[1]) - start.max(span[0])).seconds().max(0.0) / seconds;
            let heard =
                speech.meeting(span).map(|line| (line, share([outline.lines[line].start, outline.lines[line].end])));
            let heard = heard.filter(|heard| heard.1 * seconds > 1.5 * AFTER_VOICE).max_by(|a, b| a.1.total_cmp(&b.1));
            let actions =
                business.meeting(span).map(|action| (&outline.actions[action], share(outline.actions[action].span)));
            let actions: Vec<_> = actions
                .filter(|(action, share)| action.kind != "face" && share * seconds > 1.5 * AFTER_VOICE)
                .collect();
            let begun = outline.lines.partition_point(|line| line.start <= span[0]);
            calm_since = if actions.is_empty() { calm_since } else { begun };
            pair = heard.and_then(|heard| pairs[heard.0]).unwrap_or(pair);
            let line = heard.map(|(line, share)| (&outline.lines[line], share));
            let seed = noise::hash(self.pacing.seed, noise::hash_text(&outline.lines[begun.max(1) - 1].id));
            let is_late = line.is_some_and(|(line, _)| (span[0] - line.start).seconds() > 2.0);
            self.beats.push(Beat {
                seconds,
                line,
                is_late,
                is_opening: span[0].seconds() < 3.0,
                pair,
                actions,
                heat: ((begun - calm_since) as f64 / 5.0).min(1.0),
                seed,
            });
        }
    }
}
