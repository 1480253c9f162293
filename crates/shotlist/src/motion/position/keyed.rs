//! A track: in the world, in the parent's axes, or in another actor's.

use super::{AnyPosition, PositionForm, RIDE};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Changes, Fields, Quantity, Reader, Sampler, TRACK, Track, Variant};
use shotlist_text::form;

form! { KEYED "Keyed position" + TRACK + RIDE, "A track of points: in the world, or in the axes of the parent where there is one." {
    "relative_to": Text => "An actor, or `\"camera\"`, in whose axes the track is an offset. It does not affect the aim.",
}}

pub(super) struct Keyed {
    pub track: Track<3>,
    pub relative_to: Option<RoleId>,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["value", "keys", "signal"], form: &KEYED, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let relative_to = c.optional(fields, "relative_to", Reader::posed);
    Some(Box::new(Keyed { track: c.track_in(fields, Quantity::LENGTH)?, relative_to }))
}

impl PositionForm for Keyed {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let point = self.track.eval(cx);
        Positioned::at(self.relative_to.map_or(point, |other| cx.shown(other).to_world(point)))
    }

    fn kind(&self) -> PositionKind {
        match self.relative_to {
            Some(other) => PositionKind::Relative { to: other.index() },
            None if self.track.constant().is_some() => PositionKind::Fixed,
            None => PositionKind::Track,
        }
    }

    fn note_changes(&self, changes: &mut Changes) {
        if self.relative_to.is_some() { changes.always() } else { changes.with_track(&self.track) }
    }

    fn is_carried(&self) -> bool {
        self.relative_to.is_none()
    }
}
