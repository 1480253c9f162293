//! A named move, flown again: mirrored, or shifted in time.

use super::line::ON_LINE;
use super::screen::SCREEN;
use super::{AnyPosition, PositionForm, RIDE, line, screen};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Fields, Reader, Sampler, Scope, Variant};
use crate::motion::aim::{ATTITUDE, Attitude, read_attitude};
use shotlist_math::Time;
use shotlist_text::form;

form! { PASS "Pass", "A move that can be used again. Its times count from the span that uses it." {
    "position": Any(&[Table(&SCREEN), Table(&ON_LINE)]) => "Screen beats or a line.",
    "attitude": Table(&ATTITUDE) => "The pitch and bank that go with it.",
}}

form! { REUSE "Reused pass" + RIDE, "A named pass." {
    "pass": Text => "Its name.",
    "mirror": Flag => "Swaps left and right: in marks, anchor, direction, heading and bank.",
    "shift": Duration => "Flies it this much later; negative is earlier.",
}}

struct Pass {
    form: AnyPosition,
    attitude: Option<Attitude>,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["pass"], form: &REUSE, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let mirror = c.optional(fields, "mirror", Reader::flag).unwrap_or(false);
    let shift = c.optional(fields, "shift", Reader::duration).unwrap_or(Time::ZERO);
    let (_, node) = c.required(fields, "pass", |c, node| c.lookup(node, "passes"))?;
    c.within(Scope { mirror, shift, ..c.scope.clone() }, |c| {
        let fields = c.open(node, &PASS)?;
        let attitude = c.optional(fields, "attitude", read_attitude);
        let position = c.required(fields, "position", |_, node| Some(node))?;
        if let Some(ride) = position.get("ride") {
            return c.error(
                ride.place,
                "a pass cannot ride along by itself",
                "put `ride` beside `pass`, where it is used",
            );
        }
        Some(Box::new(Pass { form: c.variant(position, "pass", &[screen::VARIANT, line::VARIANT])?, attitude })
            as AnyPosition)
    })
}

impl PositionForm for Pass {
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> Positioned {
        self.form.eval(cx, id)
    }

    fn kind(&self) -> PositionKind {
        self.form.kind()
    }

    fn is_carried(&self) -> bool {
        self.form.is_carried()
    }

    fn has_facing(&self) -> bool {
        true
    }

    fn opening(&self) -> Option<usize> {
        self.form.opening()
    }

    fn attitude(&self) -> Option<&Attitude> {
        self.attitude.as_ref()
    }
}
