//! Puts the shots of a film with lines in order, and marks what is left between them for the director.

use crate::data::WarningKind;
use crate::kit::{Fields, Reader};
use shotlist_math::Time;

/// The seconds that a scene holds after its last line and action.
const HOLD: f64 = 1.3;
/// A gap shorter than this many seconds would be a flash, so the written shot beside it fills it.
const SHORTEST_GAP: f64 = 1.0;

/// Each shot that plays, as its index among `shots` and its span. One with no index is the director's to cut.
pub(crate) fn arrange(c: &mut Reader, shots: &[Fields], spans: &[[Time; 2]]) -> Vec<(Option<usize>, [Time; 2])> {
    let ends = c.outline.lines.iter().map(|line| line.end).chain(c.outline.actions.iter().map(|action| action.span[1]));
    let end = ends.max().unwrap_or_default() + Time::from_seconds(HOLD);
    let (mut order, mut played) = (Vec::from_iter(0..shots.len()), Vec::<(Option<usize>, [Time; 2])>::new());
    order.sort_by_key(|&shot| spans[shot][0]);
    for (shot, mut span @ [start, _]) in order.into_iter().map(|shot| (shot, spans[shot])) {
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
            None if start.seconds() < SHORTEST_GAP => span[0] = Time::ZERO,
            last => {
                let from = last.map_or(Time::ZERO, |last| last.1[1]);
                played.push((None, [from, start]));
            }
        }
        played.pop_if(|(_, [start, end])| start == end);
        played.push((Some(shot), span));
    }
    let from = played.last().map_or(Time::ZERO, |last| last.1[1]);
    played.extend(((end - from).seconds() >= SHORTEST_GAP).then_some((None, [from, end])));
    played
}
