//! Gives each shot its place in time.

use crate::data::Shot;
use crate::kit::{Change, Quantity, Scope, Track};
use crate::kit::{Fields, Holds, Reader, ShotIndex, Wait};
use crate::limits;
use shotlist_math::Time;
use shotlist_text::Node;

/// The greatest `speed`.
const FASTEST: f64 = 16.0;

/// The shots, as far as they have been laid end to end. One with a `from` or an `until` may have to wait for that moment.
pub(crate) struct Layout<'a, 'd> {
    shots: &'a [Fields<'d>],
    /// Their names, less any that will not do.
    names: Vec<Option<&'d str>>,
    pub spans: Vec<[Time; 2]>,
    /// The index of the last shot whose speed has been set, and when it starts and ends.
    slowed: Option<(usize, Time, Option<Time>)>,
}

impl<'a, 'd> Layout<'a, 'd> {
    pub fn new(c: &mut Reader, shots: &'a [Fields<'d>]) -> Self {
        let name = |shot: &Fields<'d>| {
            shot.get("name").and_then(|node| node.text().filter(|name| c.name_span(name, "shot", node.place)))
        };
        let names = shots.iter().map(name).collect();
        c.outline.speeds.is_used = shots.iter().any(|shot| shot.has("speed"));
        Self { shots, names, spans: Vec::with_capacity(shots.len()), slowed: None }
    }

    /// Lays out as many shots as it can, and says what the next one is waiting for.
    pub fn advance(&mut self, c: &mut Reader) -> Result<(), Vec<String>> {
        while let Some(&shot) = self.shots.get(self.spans.len()) {
            let (from, name) = (
                shot.get("from").map(|from| c.moment_if_settled(from)).transpose()?.flatten(),
                self.names[self.spans.len()].unwrap_or_default(),
            );
            let start = from.or(self.spans.last().map(|span| span[1])).unwrap_or_default().max(Time::ZERO);
            c.moments.settle(name, [Some(start), None]);
            self.start_speed(c, shot, start)?;
            let end = shot_end(c, shot, start)?;
            if shot.has("speed") {
                self.end_speed(c, end);
            }
            c.moments.settle(name, [Some(start), Some(end)]);
            if start.seconds() <= limits::SECONDS && end.seconds() > limits::SECONDS {
                c.error::<()>(shot.node.place, "the film runs past the limit of 24 hours", "shorten it or split it");
            }
            self.spans.push([start, end]);
        }
        Ok(())
    }

    /// Sets a shot's speed as soon as it has a start, since its end may be timed from an action that it slows down.
    fn start_speed(&mut self, c: &mut Reader, shot: Fields, start: Time) -> Result<(), Vec<String>> {
        let index = self.spans.len();
        if self.slowed.is_some_and(|(slowed, ..)| slowed == index) {
            return Ok(());
        }
        let is_in_order = self.slowed.is_none_or(|(_, earlier, _)| earlier <= start);
        if is_in_order {
            self.end_speed(c, start);
        }
        let Some(node) = shot.get("speed") else { return Ok(()) };
        if !is_in_order {
            c.error::<()>(
                node.place,
                "this shot starts before an earlier one with a `speed`",
                "write such shots in the order that they play",
            );
        }
        let scope = Scope { span: [start; 2], shot: Some(index), ..c.scope.clone() };
        for at in node.get("keys").into_iter().flat_map(Node::items).filter_map(|key| key.get("at")) {
            c.within(scope.clone(), |c| c.moment_if_settled(at))?;
        }
        let tracks = c.outline.tracks.len();
        let speed =
            c.within(scope, |c| c.optional(shot, "speed", |c, node| c.track(node, Quantity::ANY.within(0.0, FASTEST))));
        // The shots have yet to get the indices that a listed track goes by.
        c.outline.tracks.truncate(tracks);
        match speed {
            Some(Track::Constant([rate])) => c.outline.speeds.set(start, rate),
            Some(Track::Changing(track)) => match &track.change {
                Change::Keys(_, keys) => c.outline.speeds.set_keys(start, keys, FASTEST),
                _ => {
                    _ = c.error::<()>(
                        node.place,
                        "a shot's speed cannot follow a signal",
                        "give it a number, or `keys`",
                    )
                }
            },
            None => {}
        }
        self.slowed = Some((index, start, None));
        Ok(())
    }

    /// Brings the action back to its own speed, unless it is there by then.
    pub fn end_speed(&mut self, c: &mut Reader, time: Time) {
        if let Some((_, start, end)) = self.slowed.as_mut().filter(|(.., end)| end.is_none_or(|end| time < end)) {
            c.outline.speeds.set(*end.insert(time.max(*start)), 1.0);
        }
    }

    /// Reports a shot that waits for an action which it has itself frozen.
    pub fn report_freeze(&self, c: &mut Reader) -> Option<()> {
        let (index, ..) = self.slowed.filter(|(.., end)| end.is_none())?;
        let until = self.shots[index].get("until")?;
        let message = format!("`{}` never comes, because this shot's `speed` has frozen the action", until.text()?);
        c.error::<()>(until.place, message, "give the shot a `length`, or key its speed back up");
        Some(())
    }

    pub fn wait(&mut self, c: &mut Reader) -> Option<Wait> {
        let links = self.advance(c).err()?;
        let later = &self.names[self.spans.len()..];
        let shot = self.shots[self.spans.len()];
        let awaited = shot
            .get("from")
            .filter(|from| c.moment_if_settled(from).is_err())
            .or(shot.get("until"))
            .or(shot.get("speed"));
        let (who, place) = (format!("shot `{}`", later[0].unwrap_or_default()), awaited?.place);
        Some(Wait { who, place, links, holds_up: later.iter().flatten().map(|&name| name.into()).collect() })
    }
}

fn shot_end(c: &mut Reader, shot: Fields, start: Time) -> Result<Time, Vec<String>> {
    let rate = c.outline.rate;
    let Some(until) = shot.get("until") else {
        // Where a frame is not a whole number of ticks, adding rounded lengths would drift off the frames.
        let length = shot_length(c, shot);
        let frames =
            [start, length].map(|time| Some(rate.frame_containing(time)).filter(|&frame| rate.time_of(frame) == time));
        return Ok(frames[0].zip(frames[1]).map_or(start + length, |(start, length)| rate.time_of(start + length)));
    };
    let end = c.moment_if_settled(until)?;
    c.at_most_one(shot, &["length", "until"]);
    if let Some(end) = end.filter(|&end| end <= start) {
        let message =
            format!("this shot starts at {:.3} s, so it cannot end at {:.3} s", start.seconds(), end.seconds());
        c.mistimed(until.place, message, "`until` is a film time; end it later, or shorten the shots before it");
    }
    Ok(end.filter(|&end| end > start).unwrap_or(start + rate.time_of(1)))
}

pub(crate) fn shot_length(c: &mut Reader, shot: Fields) -> Time {
    if let Some(&length) = c.sequence_lengths.get(&shot.node.place) {
        return length;
    }
    let length = c.required(shot, "length", |c, node| match c.duration(node)? {
        length if length > Time::ZERO => Some(length),
        _ => {
            c.error(node.place, "a shot's length must be more than zero", "give it a frame at least: `length = \"1f\"`")
        }
    });
    // A stand-in keeps later shots from piling up further errors.
    length.unwrap_or(Time::from_seconds(1.0))
}

/// Reads what other parts of the film need to know of the shots: when they play and whom they hold.
pub(crate) fn describe_shots(c: &mut Reader, shots: &[Fields], spans: &[[Time; 2]]) {
    let mut parts = vec![Vec::new(); c.outline.actors.len()];
    for (part, actor) in c.outline.actors.iter().enumerate() {
        actor.owner.into_iter().for_each(|owner| parts[owner].push(part));
    }
    for (&fields, &[start, end]) in shots.iter().zip(spans) {
        let mut held = c.optional(fields, "hold", Reader::members).unwrap_or_default();
        // Holding an actor holds its parts, and their parts in turn.
        let mut next = 0;
        while next < held.len() && c.count_items(1, fields.node.place).is_some() {
            held.extend_from_slice(&parts[held[next]]);
            next += 1;
        }
        held.sort_unstable();
        held.dedup();
        let shot = Shot {
            name: c.required(fields, "name", Reader::string).unwrap_or_default(),
            start,
            end,
            hard_cut: c.optional(fields, "cut", |c, node| c.choice(node, &[("hard", ())])).is_some(),
            blend: Time::ZERO,
            dissolve: c.span_or(fields, "dissolve", Time::ZERO),
            held,
            expectations: Vec::new(),
            allow: c.optional(fields, "allow", |c, node| c.each(node.items(), Reader::string)).unwrap_or_default(),
            place: fields.node.place,
        };
        c.outline.shots.push(shot);
    }
    c.outline.shot_index = ShotIndex::new(spans.iter().map(|span| span[0]).collect());
    c.outline.holds = Holds::new(&c.outline.shots, &c.outline.speeds);
}
