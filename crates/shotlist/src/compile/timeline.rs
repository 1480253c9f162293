//! Times: durations, shot edges, cues, and the moments that name them.

use super::names::Names;
use super::quantity::Quantity;
use super::{Compiler, Fields};
use crate::limits;
use shotlist_math::{Rate, Time, Timecode, noise};
use shotlist_text::form;
use shotlist_text::{Data, Node};
use shotlist_text::{Place, suggest};

form! { CUE "Cue", "A list of moments. Signals, effects, sounds and the game all follow it." {
    "at": Any(&[Moment, Table(&CUE_ENTRY), List(&Any(&[Moment, Table(&CUE_ENTRY)]))]) => "One time, or a list in rising order.",
    "story": Flag => "Whether it still fires when the film is skipped.",
    "by": Text => "The actor that fires it. Entries that fall while that actor is held are dropped.",
}}

form! { CUE_ENTRY "Cue entry", "One moment of a cue, with more said about it." {
    "at": Moment => "When.",
    "strength": Number => "Scales the pulses, flashes and impulses that it causes. Default 1.",
    "id": Text => "Seeds its variation. By default the time as written does, so other entries never affect it.",
}}

#[derive(Clone, Copy)]
pub(crate) struct CueEntry {
    pub time: Time,
    pub strength: f64,
    pub seed: u64,
}

#[derive(Clone, Default)]
enum Resolution {
    #[default]
    Pending,
    /// With the times of the entries read so far, which later ones may name.
    Underway(Vec<Time>),
    Done(Option<Vec<CueEntry>>),
}

#[derive(Default)]
pub(crate) struct Timeline {
    shots: Names,
    /// Each named shot's start and end.
    edges: Vec<[Time; 2]>,
    cues: Vec<Resolution>,
    depth: usize,
}

/// `None` if the text is not meant as a duration; an error if it is, but is wrong.
pub(crate) fn parse_duration(text: &str, rate: Rate) -> Option<Result<Time, String>> {
    let text = text.trim();
    if text.matches([':', ';']).count() >= 2 && text.chars().all(|c| c.is_ascii_digit() || ":;.".contains(c)) {
        return Some(Timecode::parse(text, rate).map(|frame| rate.time_of(frame)).map_err(|error| error.to_string()));
    }
    let number = |digits: &str| digits.trim_end().parse::<f64>().ok().filter(|number| number.is_finite());
    let time = if let Some(frames) = text.strip_suffix('f') {
        rate.time_at(number(frames)?)
    } else if let Some(milliseconds) = text.strip_suffix("ms") {
        Time::from_seconds(number(milliseconds)? / 1000.0)
    } else {
        Time::from_seconds(number(text.strip_suffix('s').unwrap_or(text))?)
    };
    Some(Ok(time))
}

/// Splits `"chase.end - 2f"` into its moment, and its offset if that can be read.
pub(crate) fn split_offset(text: &str, rate: Rate) -> Option<(&str, Time)> {
    let at = text.rfind(" + ").max(text.rfind(" - "))?;
    let offset = parse_duration(&text[at + 3..], rate)?.ok()?;
    Some((text[..at].trim_end(), if text[at..].starts_with(" - ") { Time::ZERO - offset } else { offset }))
}

/// A moment that has a name.
pub(crate) enum Named {
    Entry { cue: usize, count: usize },
    Edge { shot: usize, end: bool },
}

/// Reads `fire`, `fire.3` or `chase.start`, given ways to find a cue and a shot.
pub(crate) fn split_name(
    name: &str,
    cue: impl Fn(&str) -> Option<usize>,
    shot: impl Fn(&str) -> Option<usize>,
) -> Option<Named> {
    if let Some(cue) = cue(name) {
        return Some(Named::Entry { cue, count: 1 });
    }
    match name.rsplit_once('.')? {
        (name, edge @ ("start" | "end")) => Some(Named::Edge { shot: shot(name)?, end: edge == "end" }),
        (name, count) => Some(Named::Entry { cue: cue(name)?, count: count.parse().ok()? }),
    }
}

const TIME_HINT: &str = "a time is seconds, frames (\"36f\"), a timecode (\"00:00:01:12\"), a cue (\"fire.3\") or a shot's edge (\"chase.end - 2f\")";

pub(crate) fn no_such_entry(name: &str, entries: usize) -> String {
    format!("`{name}` does not exist: the cue has {entries} {}", if entries == 1 { "entry" } else { "entries" })
}

/// What to say of a name that is none of the `known` moments.
pub(crate) fn moment_hint(name: &str, known: &[String]) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        TIME_HINT.to_owned()
    } else if known.iter().any(|moment| name.strip_prefix(moment).is_some_and(|rest| rest.contains(['+', '-']))) {
        "set an offset off by spaces, as in \"chase.end - 2f\"".to_owned()
    } else {
        suggest(name, known.iter().map(String::as_str), "moment")
    }
}

impl Compiler<'_> {
    /// Lays the shots end to end and returns their spans.
    pub(super) fn lay_out(&mut self, shots: &[Fields]) -> Vec<[Time; 2]> {
        let mut end = Time::ZERO;
        let mut spans = Vec::with_capacity(shots.len());
        for &shot in shots {
            let (rate, length) = (self.plan.rate, self.shot_length(shot));
            // Where a frame is not a whole number of ticks, adding rounded lengths would drift off the frames.
            let frames = [end, length]
                .map(|time| Some(rate.frame_containing(time)).filter(|&frame| rate.time_of(frame) == time));
            let span =
                [end, frames[0].zip(frames[1]).map_or(end + length, |(start, length)| rate.time_of(start + length))];
            end = span[1];
            if let Some(node) = shot.get("name").filter(|node| node.text().is_some()) {
                match node.text().unwrap_or_default() {
                    "" => _ = self.error::<()>(node.place, "a name cannot be empty", "give the shot a name"),
                    name if self.timeline.shots.add(name).1 => self.timeline.edges.push(span),
                    name => {
                        _ = self.error::<()>(
                            node.place,
                            format!("shot `{name}` is defined twice"),
                            "rename one of them",
                        )
                    }
                }
            }
            if span[0].seconds() <= limits::SECONDS && end.seconds() > limits::SECONDS {
                self.error::<()>(shot.node.place, "the film runs past the limit of 24 hours", "shorten it or split it");
            }
            spans.push(span);
        }
        self.timeline.cues = vec![Resolution::Pending; self.shelf("cues").entries.len()];
        spans
    }

    pub(super) fn shot_length(&mut self, shot: Fields) -> Time {
        let length = self.required(shot, "length", |c, node| match c.duration(node)? {
            length if length > Time::ZERO => Some(length),
            _ => c.error(
                node.place,
                "a shot's length must be more than zero",
                "give it a frame at least: `length = \"1f\"`",
            ),
        });
        // A stand-in keeps later shots from piling up further errors.
        length.unwrap_or(Time::from_seconds(1.0))
    }

    fn within_a_day(&mut self, time: Time, place: Place) -> Option<Time> {
        if time.seconds().abs() <= limits::SECONDS {
            return Some(time);
        }
        self.error(place, "this time is past the limit of 24 hours", "times are in seconds")
    }

    /// Seconds, frames or a timecode. It may be negative.
    pub fn duration(&mut self, node: &Node) -> Option<Time> {
        let time = match &node.data {
            Data::Number(_) => Some(Ok(Time::from_seconds(self.number(node)?))),
            Data::Text(text) => parse_duration(text, self.plan.rate),
            _ => None,
        };
        match time {
            Some(Ok(time)) => self.within_a_day(time, node.place),
            Some(Err(cause)) => self.error(node.place, cause, "a timecode is \"HH:MM:SS:FF\""),
            None => self.expected(node, "a duration", "1.5, \"36f\" or \"00:00:01:12\""),
        }
    }

    /// An optional duration that is not negative.
    pub fn span_or(&mut self, fields: Fields, key: &'static str, default: Time) -> Time {
        let read = |c: &mut Self, node: &Node| c.scalar(node, Quantity::SECONDS).and_then(|_| c.duration(node));
        self.optional(fields, key, read).unwrap_or(default)
    }

    /// A time, as film time.
    pub fn moment(&mut self, node: &Node) -> Option<Time> {
        let time = match &node.data {
            Data::Text(text) if parse_duration(text, self.plan.rate).is_none() => {
                self.named_moment(text, node.place)?
            }
            Data::Text(_) | Data::Number(_) => self.scope.span[0] + self.duration(node)?,
            _ => return self.error(node.place, format!("expected a time, found {}", node.describe()), TIME_HINT),
        };
        Some(time + self.scope.shift)
    }

    fn named_moment(&mut self, text: &str, place: Place) -> Option<Time> {
        if let Some(time) = self.find_moment(text, place) {
            return time;
        }
        let (name, offset) = split_offset(text, self.plan.rate).unwrap_or((text, Time::ZERO));
        if let Some(time) = self.find_moment(name, place) {
            return self.within_a_day(time? + offset, place);
        }
        let mut known: Vec<String> = self.shelf("cues").names.list.clone();
        if !self.has_enough_errors() {
            known.extend(self.timeline.shots.iter().flat_map(|shot| [format!("{shot}.start"), format!("{shot}.end")]));
        }
        let hint = moment_hint(name, &known);
        self.error(place, format!("unknown cue or shot edge `{name}`"), hint)
    }

    /// The outer `None` means that no moment has this name.
    fn find_moment(&mut self, name: &str, place: Place) -> Option<Option<Time>> {
        let cues = &self.shelves.iter().find(|shelf| shelf.table == "cues")?.names;
        let (cue, count) = match split_name(name, |cue| cues.find(cue), |shot| self.timeline.shots.find(shot))? {
            Named::Entry { cue, count } => (cue, count),
            Named::Edge { shot, end } => return Some(Some(self.timeline.edges[shot][usize::from(end)])),
        };
        if let Resolution::Underway(earlier) = &self.timeline.cues[cue]
            && let Some(&time) = earlier.get(count.wrapping_sub(1))
        {
            return Some(Some(time));
        }
        let Some(entries) = self.cue_entries(cue, place) else { return Some(None) };
        let (time, length) = (entries.get(count.wrapping_sub(1)).map(|entry| entry.time), entries.len());
        Some(time.or_else(|| self.error(place, no_such_entry(name, length), "entries count from 1")))
    }

    /// A cue's entries, resolved on first use since cues may name one another.
    pub(crate) fn cue_entries(&mut self, cue: usize, used_at: Place) -> Option<&[CueEntry]> {
        let entry = &self.shelf("cues").entries[cue];
        match self.timeline.cues[cue] {
            Resolution::Pending if self.timeline.depth < limits::CHAIN / 2 => {
                self.timeline.cues[cue] = Resolution::Underway(Vec::new());
                self.timeline.depth += 1;
                let entries = self.within(self.film_scope(), |c| c.read_cue(cue, &entry.key, &entry.node));
                self.timeline.depth -= 1;
                self.timeline.cues[cue] = Resolution::Done(entries);
            }
            Resolution::Done(_) => {}
            Resolution::Pending | Resolution::Underway(_) => {
                let message = format!("cue `{}` is timed from itself, in a cycle or too long a chain", entry.key);
                return self.error(used_at, message, "give one of these cues a plain time");
            }
        }
        if let Resolution::Done(entries) = &self.timeline.cues[cue] { entries.as_deref() } else { None }
    }

    fn read_cue(&mut self, cue: usize, name: &str, node: &Node) -> Option<Vec<CueEntry>> {
        let fields = self.open(node, &CUE)?;
        let items = self.required(fields, "at", |_, node| Some(node.items()))?;
        let entries = self.each(items, |c, item| {
            let (mut at, mut id, mut strength) = (item, None, 1.0);
            if item.is_table() {
                let fields = c.open(item, &CUE_ENTRY)?;
                strength = c.scalar_or(fields, "strength", Quantity::ANY, 1.0);
                id = c.optional(fields, "id", Self::text);
                at = c.required(fields, "at", |_, node| Some(node))?;
            }
            let time = c.moment(at)?;
            if let Resolution::Underway(earlier) = &mut c.timeline.cues[cue] {
                earlier.push(time);
            }
            let id = id.or(at.text()).map_or(time.ticks() as u64, noise::hash_text);
            Some(CueEntry { time, strength, seed: noise::hash(noise::hash_text(name), id) })
        })?;
        if let Some(late) = entries.windows(2).position(|pair| pair[1].time < pair[0].time) {
            return self.out_of_order(
                "cue entries",
                items[late + 1].place,
                [entries[late].time, entries[late + 1].time],
            );
        }
        Some(entries)
    }

    pub fn out_of_order<T>(&mut self, what: &str, place: Place, times: [Time; 2]) -> Option<T> {
        let [before, this] = times.map(|time| (time - self.scope.span[0]).seconds());
        let message = format!("{what} are out of order: this one is at {this} s, and the one before it at {before} s");
        self.error(place, message, format!("list the {what} in rising time"))
    }
}
