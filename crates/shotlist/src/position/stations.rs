//! Moving between stations: other actors, or sockets on them, whose poses are taken in turn.

use super::{PositionForm, Read, Spot};
use crate::compile::{Compiler, Fields};
use crate::inspect::PositionKind;
use crate::role::Who;
use crate::stage::{At, Sampler};
use crate::track::{KEY, Stops, Written};
use shotlist_math::Interpolation;
use shotlist_text::form;

form! { STATIONS "Station position" + super::RIDE, "Takes both position and aim from another actor: a station, or a socket on a prop." {
    "stations": Any(&[Text, List(&Table(&KEY))]) => "One actor, or keys whose values are actors. It moves smoothly from each to the next.",
}}

struct Stations(Stops<Who>);

pub(super) fn read(c: &mut Compiler, fields: Fields) -> Option<Read> {
    c.required(fields, "stations", |c, node| {
        let keys = match node.text() {
            Some(_) => vec![Written { at: c.scope.span[0], value: c.posed(node)?, ease: None, place: node.place }],
            None => {
                let keys = c.keys(node, Compiler::posed)?;
                c.list_track(node.place, &keys, |_| Vec::new(), Interpolation::Monotone, false);
                keys
            }
        };
        Some(Box::new(Stations(Stops::new(keys, Interpolation::Monotone))) as Read)
    })
}

impl PositionForm for Stations {
    fn eval(&self, cx: &mut Sampler, at: At) -> Spot {
        let (&from, &to, share) = self.0.around(at.time);
        let [from, to] = [from, to].map(|station| cx.placed(station));
        let pose = from.pose.mix(&to.pose, share);
        Spot { pivot: Some(from.pivot.lerp(to.pivot, share)), ..Spot::facing(pose.position, pose.rotation) }
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Stations { stations: self.0.keys.iter().map(|key| (key.at, key.value.index())).collect() }
    }

    fn has_heading(&self) -> bool {
        true
    }
}
