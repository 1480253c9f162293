//! When something may change, so that it can be left alone at all other times.

use super::{Change, Track};
use shotlist_math::Time;

/// Past this many keys or spans, one span from the first to the last stands for them all. That bounds the cost of a
/// long track that many actors share.
const MOST_SPANS: usize = 64;

/// Spans of time on screen, each with both its ends included. It is always safe to add too much.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    always: bool,
    spans: Vec<[Time; 2]>,
}

impl Changes {
    pub fn always(&mut self) {
        self.always = true;
    }

    pub fn during(&mut self, span: [Time; 2]) {
        self.spans.push(span);
    }

    pub fn with_track<const N: usize>(&mut self, track: &Track<N>) {
        let Track::Changing(changing) = track else { return };
        match &changing.change {
            Change::Keys(clock, spline) | Change::Growth(clock, spline) if clock.keeps_screen_time() => {
                match spline.times() {
                    times @ [first, .., last] if times.len() > MOST_SPANS => self.during([*first, *last]),
                    _ => self.spans.extend(spline.changes()),
                }
            }
            _ => self.always(),
        }
    }

    /// Adds the changes of something that it depends on, which have been [merged](Self::merge).
    pub fn with(&mut self, other: &Self) {
        self.always |= other.always;
        match &other.spans[..] {
            spans @ [first, .., last] if spans.len() > MOST_SPANS => self.during([first[0], last[1]]),
            spans => self.spans.extend(spans),
        }
    }

    /// Puts the spans in order, and joins those that touch.
    pub fn merge(&mut self) {
        self.spans.sort_unstable();
        self.spans.dedup_by(|later, earlier| {
            let touches = later[0] <= earlier[1];
            earlier[1] = if touches { earlier[1].max(later[1]) } else { earlier[1] };
            touches
        });
    }

    /// It is `None` if there is no time at which it is known to stand still.
    pub fn spans(&self) -> Option<&[[Time; 2]]> {
        (!self.always).then_some(&self.spans)
    }
}
