//! Going from one instant to the next at the cost of only the actors that change.

use super::Stage;
use crate::data::Frame;
use shotlist_math::Time;

/// Remembers which instant a frame shows. It belongs with one frame and one stage, and nothing else may write that
/// frame's actors or lights.
#[derive(Clone, Debug, Default)]
pub struct ChangeTracker {
    /// The frame is right for some instant from the first of these times to the second.
    shown: Option<[Time; 2]>,
    /// The actors that the last sample wrote, in rising order, unless it wrote them all.
    written: Vec<usize>,
    wrote_all: bool,
}

impl ChangeTracker {
    /// The actors that the last sample may have changed, in rising order. It is `None` for all of them.
    pub fn written(&self) -> Option<&[usize]> {
        (!self.wrote_all).then_some(&self.written)
    }

    /// Says that the stage's history has been worked out anew after `kept`, or from its start.
    pub(crate) fn distrust_after(&mut self, kept: Option<Time>) {
        self.shown = self.shown.zip(kept).map(|([first, last], kept)| [first.min(kept), last]);
    }

    /// Works out which actors `frame` needs written to show `time`. It gives `None` if that is so many that the passes
    /// over the whole cast would be quicker.
    pub(super) fn plan(&mut self, stage: &Stage, time: Time, frame: &Frame) -> Option<&[usize]> {
        let most = stage.film().actors().len() / 3;
        self.written.clear();
        self.written.reserve(most + 1);
        self.wrote_all = self.shown.replace([time; 2]).is_none_or(|[first, last]| {
            // The list of lights is made afresh for each frame, so every lamp that is on must be visited.
            let lit = frame.lights.iter().filter_map(|light| light.actor);
            let changing = stage.lifetimes().changing([first.min(time), last.max(time)]);
            self.written.extend(lit.chain(changing).take(most + 1));
            self.written.len() > most
        });
        if !self.wrote_all {
            self.written.sort_unstable();
            self.written.dedup();
        }
        self.written()
    }
}
