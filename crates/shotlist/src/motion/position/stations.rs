//! Moving between stations: other actors, or sockets on them, whose poses are taken in turn.

use super::{AnyPosition, PositionForm, RIDE};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Fields, KEY, MixedKeys, Reader, Sampler, TimedKey, Variant};
use shotlist_math::Interpolation;
use shotlist_text::form;

form! { STATIONS "Station position" + RIDE, "Takes both position and aim from another actor: a station, or a socket on a prop." {
    "stations": Any(&[Text, List(&Table(&KEY))]) => "One actor, or keys whose values are actors. It moves smoothly from each to the next.",
}}

struct Stations(MixedKeys<RoleId>);

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["stations"], form: &STATIONS, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    c.required(fields, "stations", |c, node| {
        let keys = match node.text() {
            Some(_) => vec![TimedKey { at: c.span()[0], value: c.posed(node)?, ease: None, place: node.place }],
            None => {
                let keys = c.keys(node, Reader::posed)?;
                c.record_track(node.place, &keys, |_| Vec::new(), Interpolation::Monotone, false);
                keys
            }
        };
        Some(Box::new(Stations(c.mixed(keys, Interpolation::Monotone))) as AnyPosition)
    })
}

impl PositionForm for Stations {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let (&from, &to, share) = self.0.around(cx);
        let [from, to] = [from, to].map(|station| cx.placed(station));
        let pose = from.pose.mix(&to.pose, share);
        Positioned { pivot: Some(from.pivot.lerp(to.pivot, share)), ..Positioned::facing(pose.position, pose.rotation) }
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Stations { stations: self.0.keys.iter().map(|key| (key.at, key.value.index())).collect() }
    }

    fn has_facing(&self) -> bool {
        true
    }
}
