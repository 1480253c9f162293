//! Reading times: durations, and moments that name a cue's entry, a marker, or the edge of a shot or an action.

use super::{Fields, Quantity, Reader};
use crate::kit::Names;
use crate::limits;
use shotlist_math::{Rate, Time, Timecode};
use shotlist_text::{Data, Node, Place, suggest};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct CueEntry {
    pub data: crate::data::CueData,
    pub time: Time,
    pub strength: f64,
    pub seed: u64,
}

enum Resolution {
    /// It is being read, and these are the times of its entries so far.
    Underway(Vec<Time>),
    Done(Option<Vec<CueEntry>>),
}

/// Reads the cue with this index, name and table.
pub(crate) type CueReader = fn(&mut Reader, usize, &str, &Node) -> Option<Vec<CueEntry>>;

/// When a marker is first passed.
#[derive(Clone, Copy)]
pub(crate) enum MarkerTime {
    /// A walk will pass it.
    Awaited,
    Walked(Time),
    /// It is known from a rehearsal, in which nothing may have passed it.
    Travelled(Option<Time>),
}

/// Something that cannot be given its time until another has been.
pub(crate) struct Wait {
    pub who: String,
    pub place: Place,
    /// The moment that it waits for, and then the cues through which it does.
    pub links: Vec<String>,
    /// The shots, actions and markers that wait for it in turn.
    pub holds_up: Vec<Arc<str>>,
}

/// The moments that have names. They may be timed from one another, so a cue is read when something first names it.
pub(crate) struct Moments {
    /// The shots, and then the lines and the actions that have names.
    spans: Names,
    /// The start and end of each, once they are settled, and whether it is a shot.
    edges: Vec<([Option<Time>; 2], bool)>,
    pub markers: BTreeMap<Arc<str>, MarkerTime>,
    /// Whether anything so far has been timed from an action or a marker.
    pub(super) are_measured: bool,
    /// The links of a wait, while the reading that ran into it unwinds.
    awaited: Vec<String>,
    read_cue: CueReader,
    /// The cues that have been read, or are being read, by their indices.
    cues: HashMap<usize, Resolution>,
    /// How many cues are being read, one inside another.
    depth: usize,
}

impl Moments {
    pub fn new(read_cue: CueReader) -> Self {
        let (spans, edges, markers, awaited, cues) = Default::default();
        Self { spans, edges, markers, are_measured: false, awaited, read_cue, cues, depth: 0 }
    }

    /// Gives a shot or an action its start, or both its edges.
    pub fn settle(&mut self, name: &str, edges: [Option<Time>; 2]) {
        self.spans.find(name).into_iter().for_each(|span| self.edges[span].0 = edges);
    }

    /// Gives a marker its time, if this is the first walk to pass it.
    pub fn pass(&mut self, marker: Arc<str>, time: Time) {
        self.markers.entry(marker).and_modify(|known| {
            if matches!(known, MarkerTime::Awaited) {
                *known = MarkerTime::Walked(time);
            }
        });
    }

    /// Notes the next entry of a cue that is being read, so that its later entries can name it.
    pub fn add_cue_entry(&mut self, cue: usize, time: Time) {
        if let Some(Resolution::Underway(earlier)) = self.cues.get_mut(&cue) {
            earlier.push(time);
        }
    }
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
    Edge { span: usize, end: bool },
}

/// Reads `fire`, `fire.3` or `chase.start`, given ways to find a cue, and a shot or an action.
pub(crate) fn split_name(
    name: &str,
    cue: impl Fn(&str) -> Option<usize>,
    span: impl Fn(&str) -> Option<usize>,
) -> Option<Named> {
    if let Some(cue) = cue(name) {
        return Some(Named::Entry { cue, count: 1 });
    }
    match name.rsplit_once('.')? {
        (name, edge @ ("start" | "end")) => Some(Named::Edge { span: span(name)?, end: edge == "end" }),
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

impl Reader<'_> {
    /// Names the edges of a shot or an action, and says whether the name will do.
    pub fn name_span(&mut self, name: &str, what: &str, place: Place) -> bool {
        let refusal = match self.moments.spans.add(name) {
            _ if name.is_empty() => Some(("a name cannot be empty".to_owned(), format!("give the {what} a name"))),
            (_, true) => None,
            (span, _) if self.moments.edges[span].1 && what != "shot" => {
                Some((format!("{what} `{name}` has the name of a shot"), "rename one of them".to_owned()))
            }
            _ => Some((format!("{what} `{name}` is defined twice"), "rename one of them".to_owned())),
        };
        self.moments.edges.resize(self.moments.spans.list.len(), ([None; 2], what == "shot"));
        refusal.map(|(message, hint)| self.error::<()>(place, message, hint)).is_none()
    }

    /// Reads a time while the film is being scheduled. The error holds the links of a [`Wait`].
    pub fn moment_if_settled(&mut self, node: &Node) -> Result<Option<Time>, Vec<String>> {
        let time = self.moment(node);
        if self.moments.awaited.is_empty() { Ok(time) } else { Err(std::mem::take(&mut self.moments.awaited)) }
    }

    fn unless_awaited(&mut self, name: &str, time: Option<Time>) -> Option<Time> {
        if time.is_none() && self.moments.awaited.is_empty() {
            self.moments.awaited.push(name.to_owned());
        }
        time
    }

    fn find_marker(&mut self, name: &str, place: Place) -> Option<Option<Time>> {
        let marker = *self.moments.markers.get(name)?;
        (self.moments.are_measured, self.outline.needs_rehearsal) = (true, true);
        Some(match marker {
            MarkerTime::Awaited => self.unless_awaited(name, None),
            MarkerTime::Walked(time) => Some(time),
            MarkerTime::Travelled(time) => {
                self.outline.travelled_markers.push((name.to_owned(), time, place));
                if time.is_none() {
                    self.defer_error(
                        place,
                        format!("nothing ever passes the marker `{name}`"),
                        "have an actor or the camera travel its path",
                    );
                }
                Some(time.unwrap_or(Time::ZERO))
            }
        })
    }

    fn within_a_day(&mut self, time: Time, place: Place) -> Option<Time> {
        if time.seconds().abs() <= limits::SECONDS {
            return Some(time);
        }
        self.error(place, "this time is past the limit of 24 hours", "times are in seconds")
    }

    /// Reads seconds, frames or a timecode. The result may be negative.
    pub fn duration(&mut self, node: &Node) -> Option<Time> {
        let time = match &node.data {
            Data::Number(_) => Some(Ok(Time::from_seconds(self.number(node)?))),
            Data::Text(text) => parse_duration(text, self.outline.rate),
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

    /// Reads a time, and gives it as film time on the scope's clock. A plain one counts from the start of the scope's span.
    pub fn moment(&mut self, node: &Node) -> Option<Time> {
        let time = match &node.data {
            Data::Text(text) if parse_duration(text, self.outline.rate).is_none() => {
                let time = self.named_moment(text, node.place)?;
                self.own_time(time)
            }
            Data::Text(_) | Data::Number(_) => self.span()[0] + self.duration(node)?,
            _ => return self.error(node.place, format!("expected a time, found {}", node.describe()), TIME_HINT),
        };
        Some(time + self.scope.shift)
    }

    fn named_moment(&mut self, text: &str, place: Place) -> Option<Time> {
        if let Some(time) = self.find_moment(text, place) {
            return time;
        }
        let (name, offset) = split_offset(text, self.outline.rate).unwrap_or((text, Time::ZERO));
        if let Some(time) = self.find_moment(name, place) {
            let earliest = self.outline.earliest_for(time?);
            return self.within_a_day(earliest.into_iter().fold(time? + offset, Time::max), place);
        }
        let mut known: Vec<String> = self.definitions("cues").names.list.clone();
        if !self.has_enough_errors() {
            known.extend(
                self.moments
                    .spans
                    .iter()
                    .filter(|span| !span.contains('#'))
                    .flat_map(|span| [format!("{span}.start"), format!("{span}.end")]),
            );
            known.extend(self.moments.markers.keys().map(|marker| marker.to_string()));
        }
        let hint = moment_hint(name, &known);
        self.error(place, format!("unknown cue or shot edge `{name}`"), hint)
    }

    /// It gives `None` if no moment has this name, and `Some(None)` if one has but is in error.
    fn find_moment(&mut self, name: &str, place: Place) -> Option<Option<Time>> {
        let cues = &self.definitions.iter().find(|definitions| definitions.table == "cues")?.names;
        let (cue, count) = match split_name(name, |cue| cues.find(cue), |span| self.moments.spans.find(span)) {
            Some(Named::Entry { cue, count }) => (cue, count),
            Some(Named::Edge { span, end }) => {
                let (edges, is_shot) = self.moments.edges[span];
                self.moments.are_measured |= !is_shot;
                return Some(self.unless_awaited(name, edges[usize::from(end)]));
            }
            None => return self.find_marker(name, place),
        };
        if let Some(Resolution::Underway(earlier)) = self.moments.cues.get(&cue)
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
        let entry = &self.definitions("cues").entries[cue];
        match self.moments.cues.get(&cue) {
            None if self.moments.depth < limits::CHAIN / 2 => {
                self.moments.cues.insert(cue, Resolution::Underway(Vec::new()));
                self.moments.depth += 1;
                let entries = self.within(self.film_scope(), |c| (c.moments.read_cue)(c, cue, &entry.key, &entry.node));
                self.moments.depth -= 1;
                if entries.is_none() && !self.moments.awaited.is_empty() {
                    // It is read again later, when what it waits for may have been settled.
                    self.moments.awaited.push(entry.key.clone());
                    self.moments.cues.remove(&cue);
                    return None;
                }
                self.moments.cues.insert(cue, Resolution::Done(entries));
            }
            Some(Resolution::Done(_)) => {}
            None | Some(Resolution::Underway(_)) => {
                let message = format!("cue `{}` is timed from itself, in a cycle or too long a chain", entry.key);
                return self.error(used_at, message, "give one of these cues a plain time");
            }
        }
        if let Some(Resolution::Done(entries)) = self.moments.cues.get(&cue) { entries.as_deref() } else { None }
    }
}
