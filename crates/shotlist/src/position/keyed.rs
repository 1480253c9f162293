//! A track: in the world, in the parent's axes, or in another actor's.

use super::{PositionForm, RIDE, Read, Spot};
use crate::compile::{Compiler, Fields, Quantity};
use crate::inspect::PositionKind;
use crate::role::Who;
use crate::stage::{At, Sampler};
use crate::track::{TRACK, Track};
use shotlist_text::form;

form! { KEYED "Keyed position" + TRACK + RIDE, "A track of points: in the world, or in the axes of the parent where there is one." {
    "relative_to": Text => "An actor, or `\"camera\"`, in whose axes the track is an offset. It does not affect the aim.",
}}

pub(super) struct Keyed {
    pub track: Track<3>,
    pub relative_to: Option<Who>,
}

pub(super) fn read(c: &mut Compiler, fields: Fields) -> Option<Read> {
    let relative_to = c.optional(fields, "relative_to", Compiler::posed);
    Some(Box::new(Keyed { track: c.track_in(fields, Quantity::LENGTH)?, relative_to }))
}

impl PositionForm for Keyed {
    fn eval(&self, cx: &mut Sampler, at: At) -> Spot {
        let point = self.track.eval(&mut cx.signals, at.time);
        Spot::at(self.relative_to.map_or(point, |other| cx.shown(other).pose.to_world(point)))
    }

    fn kind(&self) -> PositionKind {
        match self.relative_to {
            Some(other) => PositionKind::Relative { to: other.index() },
            None if self.track.constant().is_some() => PositionKind::Fixed,
            None => PositionKind::Track,
        }
    }

    fn track(&self) -> Option<&Track<3>> {
        self.relative_to.is_none().then_some(&self.track)
    }

    fn is_carried(&self) -> bool {
        self.relative_to.is_none()
    }
}
