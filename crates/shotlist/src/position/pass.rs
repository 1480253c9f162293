//! A named move, flown again: mirrored, or shifted in time.

use super::{PositionForm, RIDE, Read, Spot, VARIANTS, line, screen};
use crate::aim::{ATTITUDE, Attitude};
use crate::compile::{Compiler, Fields, Scope};
use crate::inspect::PositionKind;
use crate::stage::{At, Sampler};
use shotlist_math::Time;
use shotlist_text::form;

form! { PASS "Pass", "A move that can be used again. Its times count from the span that uses it." {
    "position": Any(&[Table(&screen::SCREEN), Table(&line::ON_LINE)]) => "Screen beats or a line.",
    "attitude": Table(&ATTITUDE) => "The pitch and bank that go with it.",
}}

form! { REUSE "Reused pass" + RIDE, "A named pass." {
    "pass": Text => "Its name.",
    "mirror": Flag => "Swaps left and right: in marks, anchor, direction, heading and bank.",
    "shift": Duration => "Flies it this much later; negative is earlier.",
}}

struct Pass {
    form: Read,
    attitude: Option<Attitude>,
}

pub(super) fn read(c: &mut Compiler, fields: Fields) -> Option<Read> {
    let mirror = c.optional(fields, "mirror", Compiler::flag).unwrap_or(false);
    let shift = c.optional(fields, "shift", Compiler::duration).unwrap_or(Time::ZERO);
    let (_, node) = c.required(fields, "pass", |c, node| c.lookup(node, "passes"))?;
    c.within(Scope { mirror, shift, ..c.scope.clone() }, |c| {
        let fields = c.open(node, &PASS)?;
        let attitude = c.optional(fields, "attitude", Compiler::attitude);
        let position = c.required(fields, "position", |_, node| Some(node))?;
        if let Some(ride) = position.get("ride") {
            return c.error(
                ride.place,
                "a pass cannot ride along by itself",
                "put `ride` beside `pass`, where it is used",
            );
        }
        Some(Box::new(Pass { form: c.variant(position, "pass", &VARIANTS[..2])?, attitude }) as Read)
    })
}

impl PositionForm for Pass {
    fn eval(&self, cx: &mut Sampler, at: At) -> Spot {
        self.form.eval(cx, at)
    }

    fn kind(&self) -> PositionKind {
        self.form.kind()
    }

    fn is_carried(&self) -> bool {
        self.form.is_carried()
    }

    fn has_heading(&self) -> bool {
        true
    }

    fn opening(&self) -> Option<usize> {
        self.form.opening()
    }

    fn attitude(&self) -> Option<&Attitude> {
        self.attitude.as_ref()
    }
}
