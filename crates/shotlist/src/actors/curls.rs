//! A hand's pose: five curls, blended between named poses.

use crate::data::RoleId;
use crate::kit::{MixedKeys, Quantity, Reader, Timed, Track};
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
    Poses(MixedKeys<[f64; 5]>),
    /// The same as another hand's own.
    Like(RoleId),
}

impl Curls {
    /// One digit's curl in a hand. `curls_of` gives what is written of any hand.
    pub fn of<'a>(
        hand: RoleId,
        digit: usize,
        curls_of: impl Fn(RoleId) -> Option<&'a Self>,
        cx: &mut impl Timed,
    ) -> f64 {
        let curls = match curls_of(hand) {
            Some(Self::Like(other)) => curls_of(*other),
            own => own,
        };
        match curls {
            Some(Self::Track(track)) => track.eval(cx)[digit],
            Some(Self::Poses(keys)) => {
                let (from, to, share) = keys.around(cx);
                from[digit] + (to[digit] - from[digit]) * share
            }
            Some(Self::Like(_)) | None => BUILT_IN[1].1[digit],
        }
    }
}

pub(crate) fn read_curls(c: &mut Reader, node: &Node) -> Option<Curls> {
    if node.get("keys").is_some() {
        return c.mixed_keys(node, read_hand_pose, |curls| curls.to_vec()).map(Curls::Poses);
    }
    if node.is_table() { c.track(node, Quantity::SHARE) } else { read_hand_pose(c, node).map(Track::Constant) }
        .map(Curls::Track)
}

fn read_hand_pose(c: &mut Reader, node: &Node) -> Option<[f64; 5]> {
    let Some(name) = node.text() else { return c.vector(node, Quantity::SHARE) };
    if c.definitions("poses").names.find(name).is_some() {
        let (_, curls) = c.lookup(node, "poses")?;
        return c.vector(curls, Quantity::SHARE);
    }
    let own = c.definitions("poses").entries.iter().map(|entry| (entry.key.as_str(), [0.0; 5]));
    c.choice(node, &BUILT_IN.into_iter().chain(own).collect::<Vec<_>>())
}
