//! A hand's pose: five curls, blended between named poses.

use crate::compile::{Compiler, Quantity};
use crate::role::Who;
use crate::stage::Sampler;
use crate::track::{Stops, Track};
use shotlist_text::Node;
use shotlist_text::schema::Ty;

pub(crate) const CURLS: Ty = Ty::Any(&[Ty::Text, Ty::Track(&Ty::Numbers(5))]);

/// Thumb, index, middle, ring and little finger. A film's own poses of these names replace them.
const BUILT_IN: [(&str, [f64; 5]); 5] = [
    ("open", [0.0; 5]),
    ("relaxed", [0.2, 0.18, 0.24, 0.3, 0.36]),
    ("grip", [0.55, 0.6, 0.63, 0.63, 0.6]),
    ("point", [0.7, 0.0, 0.92, 0.95, 0.95]),
    ("fist", [0.85, 1.0, 1.0, 1.0, 1.0]),
];

pub(crate) enum Curls {
    Track(Track<5>),
    Poses(Stops<[f64; 5]>),
    /// The same as another hand's own.
    Like(Who),
}

impl Curls {
    /// One digit's curl in a hand.
    pub fn of(hand: Who, digit: usize, cx: &mut Sampler) -> f64 {
        let curls = match cx.role(hand).curls.as_deref() {
            Some(Self::Like(other)) => cx.role(*other).curls.as_deref(),
            own => own,
        };
        match curls {
            Some(Self::Track(track)) => track.eval(&mut cx.signals, cx.time)[digit],
            Some(Self::Poses(stops)) => {
                let (from, to, share) = stops.around(cx.time);
                from[digit] + (to[digit] - from[digit]) * share
            }
            Some(Self::Like(_)) | None => BUILT_IN[1].1[digit],
        }
    }
}

impl Compiler<'_> {
    pub(crate) fn curls(&mut self, node: &Node) -> Option<Curls> {
        if node.get("keys").is_some() {
            return self.stops(node, Self::hand_pose, |curls| curls.to_vec()).map(Curls::Poses);
        }
        if node.is_table() { self.track(node, Quantity::SHARE) } else { self.hand_pose(node).map(Track::Constant) }
            .map(Curls::Track)
    }

    fn hand_pose(&mut self, node: &Node) -> Option<[f64; 5]> {
        let Some(name) = node.text() else { return self.vector(node, Quantity::SHARE) };
        if self.shelf("poses").names.find(name).is_some() {
            let (_, curls) = self.lookup(node, "poses")?;
            return self.vector(curls, Quantity::SHARE);
        }
        let own = self.shelf("poses").entries.iter().map(|entry| (entry.key.as_str(), [0.0; 5]));
        self.choice(node, &BUILT_IN.into_iter().chain(own).collect::<Vec<_>>())
    }
}
