//! Puts the shots of a film with lines in order, and marks what is left between them for the director.

use crate::data::{PassageSpan, WarningKind};
use crate::kit::{Fields, Outline, Reader};
use shotlist_math::Time;

/// The seconds that a scene holds after its last line and action, and after a last choice that leads to neither.
const HOLD: f64 = 1.3;
const BRIEF_HOLD: f64 = 0.3;
/// A gap shorter than this many seconds would be a flash, so the written shot beside it fills it.
const SHORTEST_GAP: f64 = 1.0;

/// A shot that plays: its index among those that are written, and its span. One with no index is the director's to cut.
pub(crate) type Slot = (Option<usize>, [Time; 2]);

/// Every choice is a cut, so each passage is arranged by itself.
pub(crate) fn arrange(c: &mut Reader, shots: &[Fields], spans: &[[Time; 2]]) -> Vec<Slot> {
    let ends = c.outline.lines.iter().map(|line| line.end).chain(c.outline.actions.iter().map(|action| action.span[1]));
    let (rest, mut order, mut played) =
        (ends.max().unwrap_or_default(), Vec::from_iter(0..shots.len()), Vec::<Slot>::new());
    order.sort_by_key(|&shot| spans[shot][0]);
    for index in 0..c.outline.passages.len() {
        let mut passage = c.outline.passages[index];
        let is_silent = index > 0 && passage.wait.map_or(rest <= passage.start, |wait| wait == passage.start);
        if passage.wait.is_none() {
            passage.end = if is_silent {
                passage.start + Time::from_seconds(BRIEF_HOLD)
            } else {
                rest + Time::from_seconds(HOLD)
            };
        }
        let before = |time: Time| order.partition_point(|&shot| spans[shot][0] < time);
        let own = order[before(passage.start)..passage.wait.map_or(order.len(), before)]
            .iter()
            .map(|&shot| (shot, spans[shot]));
        let own = arrange_passage(c, shots, own, passage);
        match played.last_mut() {
            Some(last) if is_silent && own.iter().all(|slot| slot.0.is_none()) => last.1[1] = passage.end,
            _ => played.extend(own),
        }
        c.outline.passages[index].end = played.last().map_or(passage.end, |last| last.1[1]);
    }
    played
}

fn arrange_passage(
    c: &mut Reader,
    shots: &[Fields],
    own: impl Iterator<Item = (usize, [Time; 2])>,
    passage: PassageSpan,
) -> Vec<Slot> {
    let mut played = Vec::<Slot>::new();
    for (shot, mut span @ [start, _]) in own {
        match played.last_mut() {
            Some((Some(earlier), [_, end])) if (start - *end).seconds() < SHORTEST_GAP => {
                let lost = (std::mem::replace(end, start) - start).seconds();
                if lost > 0.0 {
                    let [earlier, later] = [*earlier, shot]
                        .map(|shot| shots[shot].get("name").and_then(|name| name.text()).unwrap_or_default());
                    let message = format!("shot `{later}` cuts in {lost:.2} s before `{earlier}` ends");
                    c.warn(
                        WarningKind::ShotsOverlap,
                        (start, shots[shot].node.place),
                        message,
                        "end the first sooner, or start the second later",
                    );
                }
            }
            None if (start - passage.start).seconds() < SHORTEST_GAP => span[0] = passage.start,
            last => {
                let from = last.map_or(passage.start, |last| last.1[1]);
                played.push((None, [from, start]));
            }
        }
        played.pop_if(|(_, [start, end])| start == end);
        played.push((Some(shot), span));
    }
    // A shot that is on as the options come up, or nearly, stays on until one is taken.
    let is_last = |last: &&mut Slot| (passage.wait.unwrap_or(passage.end) - last.1[1]).seconds() < SHORTEST_GAP;
    let from = played.last().map_or(passage.start, |last| last.1[1]);
    match played.last_mut().filter(is_last) {
        Some(last) => last.1[1] = passage.wait.map_or(from, |_| passage.end),
        None => played.push((None, [from, passage.end])),
    }
    played
}

/// The times that a passage's cut is stretched between, to fit another route: its start, and the edges of its lines.
pub(crate) fn landmarks(outline: &Outline, passage: usize) -> Vec<Time> {
    let PassageSpan { start, end, .. } = outline.passages[passage];
    let [first, after] = [start, end].map(|time| outline.lines.partition_point(|line| line.start < time));
    let mut times: Vec<Time> =
        outline.lines[first..after].iter().flat_map(|line| [line.start, line.end]).chain([start]).collect();
    times.sort_unstable();
    times
}

/// Where a time among some landmarks falls among others.
pub(crate) fn stretched(time: Time, from: &[Time], to: &[Time]) -> Time {
    let count = from.len().min(to.len());
    let last = from[..count].partition_point(|&landmark| landmark <= time).saturating_sub(1);
    let gap = |times: &[Time]| (times[last + 1] - times[last]).ticks() as f64;
    let factor = if last + 1 < count && gap(from) > 0.0 { gap(to) / gap(from) } else { 1.0 };
    to[last] + Time::from_ticks(((time - from[last]).ticks() as f64 * factor).round() as i64)
}
