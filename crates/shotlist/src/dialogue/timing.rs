//! Gives the lines of a route their times, a passage at a time.

use super::live;
use super::plot::Plot;
use super::route::{Passage, Route, USUAL_WAIT};
use super::script::Draft;
use crate::data::{Choice, Event, EventKind, PassageSpan};
use crate::kit::{Reader, Wait};
use crate::limits;
use shotlist_math::Time;
use std::collections::{HashMap, VecDeque};

/// The seconds from a passage's last line or action to its options, and from a choice to the next line or action.
/// Looks, gestures and ducking start ahead of a line and outlast it, and none of them may straddle a choice.
const BEFORE_OPTIONS: f64 = 0.45;
const AFTER_CHOICE: f64 = 0.6;

/// The name of a line, an action or a shot in a passage. It has its own name only the first time that it comes up.
pub(crate) fn span_name(name: &str, is_first: bool, passage: usize) -> String {
    if is_first { name.to_owned() } else { format!("{name}#{passage}") }
}

/// The lines while they are being timed. Those that have been are in the outline.
pub(crate) struct Dialogue<'a> {
    passages: &'a [Passage],
    route: &'a Route,
    /// Each line that is still to come, with its passage and the name of its moments.
    drafts: VecDeque<(usize, String, Draft)>,
    /// The index in the outline of this passage's first line.
    first: usize,
    /// The end of the line before, or of the longer of two that are said together.
    end: Time,
}

impl<'a> Dialogue<'a> {
    pub fn new(c: &mut Reader, plot: &Plot, passages: &'a [Passage], route: &'a Route) -> Self {
        let (mut drafts, mut last_said, mut recent) = (VecDeque::new(), HashMap::new(), [None; 2]);
        for (index, passage) in passages.iter().enumerate() {
            // `#1.start` is when passage 1 may begin to act, and `#1.end` when it begins to wait.
            c.name_span(&format!("#{index}"), "passage", Default::default());
            for said in &passage.said {
                let mut draft = plot.worded(&plot.drafts[said.line], said.texts.as_ref());
                draft.gap = draft.gap + said.pause;
                if draft.line.actor.is_some() {
                    recent = if recent[0] == draft.line.actor { recent } else { [draft.line.actor, recent[0]] };
                    draft.line.to = recent[1].filter(|_| !draft.names_listener).or(draft.line.to);
                }
                let before = last_said.insert(said.line, index);
                let name = span_name(&draft.line.id, before.is_none(), index);
                let is_named = before != Some(index) && c.name_span(&name, "line", draft.line.place);
                drafts.push_back((index, if is_named { name } else { String::new() }, draft));
            }
        }
        c.moments.settle("#0", [Some(Time::ZERO), None]);
        c.outline.passages.extend(plot.has_lines().then(PassageSpan::default));
        if plot.is_live {
            live::lay_out(c, route);
        }
        Self { passages, route, drafts, first: 0, end: Time::ZERO }
    }

    /// Times as many of this passage's lines as it can, and says what the next one is waiting for.
    pub fn advance(&mut self, c: &mut Reader) -> Result<(), Vec<String>> {
        while let Some((passage, _, draft)) = self.drafts.front().filter(|next| next.0 < c.outline.passages.len()) {
            let earliest =
                draft.at.as_ref().map(|at| c.moment_if_settled(at)).transpose()?.flatten().unwrap_or(Time::ZERO);
            let earliest = earliest.max(c.outline.passages[*passage].earliest);
            let Some((_, name, Draft { mut line, gap, length, is_together, .. })) = self.drafts.pop_front() else {
                break;
            };
            let before = c.outline.lines.last().map_or(Time::ZERO, |before| before.start);
            line.start = if is_together { before } else { (self.end + gap).max(before) }.max(earliest);
            line.end = line.start + length.unwrap_or_default();
            if self.end.seconds() <= limits::SECONDS && line.end.seconds() > limits::SECONDS {
                c.error::<()>(line.place, "the film runs past the limit of 24 hours", "choose one scene of the script");
            }
            self.end = if is_together { self.end.max(line.end) } else { line.end };
            c.moments.settle(&name, [Some(line.start), Some(line.end)]);
            c.outline.lines.push(line);
        }
        Ok(())
    }

    /// When this passage would begin to wait, if it ends in a choice and has had all its lines. `rest` is when the
    /// last action ends.
    pub fn due_choice(&self, c: &Reader, rest: Time) -> Option<Time> {
        let (index, span) = (c.outline.passages.len().checked_sub(1)?, c.outline.passages.last()?);
        self.passages[index]
            .fork
            .as_ref()
            .filter(|_| span.wait.is_none() && self.drafts.front().is_none_or(|next| next.0 > index))?;
        let quiet = c.outline.lines[self.first..].iter().map(|line| line.end).fold(rest, Time::max);
        Some(if quiet > span.start { quiet + Time::from_seconds(BEFORE_OPTIONS) } else { span.start })
    }

    /// Offers this passage's choice, and goes on to the next passage if the route has made it.
    pub fn offer(&mut self, c: &mut Reader, start: Time) -> Option<()> {
        self.fire_commands(c, start);
        let index = c.outline.passages.len() - 1;
        let (Passage { fork, taken, .. }, span) = (&self.passages[index], &mut c.outline.passages[index]);
        let (fork, made) = (fork.as_ref()?, taken.map(|(option, wait)| (option, start + wait)));
        span.wait = Some(start);
        span.end = made.map_or((start + USUAL_WAIT).max(self.route.waits_until.unwrap_or_default()), |made| made.1);
        c.moments.settle(&format!("#{index}"), [Some(span.earliest), Some(start)]);
        let (line, timeout) = (c.outline.lines.last(), fork.timeout.map(|(after, option)| (start + after, option)));
        let line = line.map(|line| line.id.clone()).unwrap_or_default();
        c.outline.choices.push(Choice { line, options: fork.options.clone(), start, timeout, made });

        let start = made?.1;
        let earliest = start + Time::from_seconds(AFTER_CHOICE);
        c.outline.passages.push(PassageSpan { start, earliest, wait: None, end: start });
        c.moments.settle(&format!("#{}", index + 1), [Some(earliest), None]);
        (self.first, self.end) = (c.outline.lines.len(), start);
        Some(())
    }

    /// Each command of this passage fires as the line before it ends, and at the latest by some time.
    pub fn fire_commands(&self, c: &mut Reader, latest: Time) -> Option<()> {
        let (passage, span) = (&self.passages[c.outline.passages.len().checked_sub(1)?], c.outline.passages.last()?);
        for (said, name, data) in passage.commands.iter().filter(|_| span.wait.is_none()) {
            let time =
                said.checked_sub(1).map_or(span.start, |before| c.outline.lines[self.first + before].end).min(latest);
            c.outline.commands.push(Event {
                story: true,
                data: data.clone(),
                ..Event::new(EventKind::Cue, name.as_str(), time, 0)
            });
        }
        Some(())
    }

    pub fn wait(&mut self, c: &mut Reader) -> Option<Wait> {
        let links = self.advance(c).err()?;
        let (next, holds_up) =
            (&self.drafts.front()?.2, self.drafts.iter().map(|draft| draft.1.as_str().into()).collect());
        Some(Wait { who: format!("line `{}`", next.line.id), place: next.at.as_ref()?.place, links, holds_up })
    }
}
