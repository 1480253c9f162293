//! Aiming at a sphere's horizon or its glint, level with the ground below.

use super::look_at::{Mark, note_level_aim};
use super::{AimForm, Read};
use crate::compile::{Channel, Compiler, Fields};
use crate::inspect::AimKind;
use crate::role::Who;
use crate::stage::{At, Sampler};
use glam::DVec3;
use shotlist_math::{framing, sphere};
use shotlist_text::form;

form! { SURFACE "Surface aim", "Looks at part of a sphere, with the local vertical as up. Give `horizon` or `glint`." {
    "horizon": Text => "A sphere, to look at its horizon on the side of the key light.",
    "glint": Text => "A sphere, to look at where the key light glints on it.",
    "screen": Track(&Numbers(2)) => "The mark. Default: the centre.",
}}

struct Surface {
    sphere: Who,
    glint: bool,
    mark: Mark,
}

pub(super) fn read(c: &mut Compiler, fields: Fields) -> Option<Read> {
    let key = c.exactly_one(fields, &["horizon", "glint"])?;
    let sphere = c.required(fields, key, Compiler::located)?;
    c.needs_size(sphere, fields.node.place);
    c.needs.push(Channel::KeyLight);
    Some(Box::new(Surface { sphere, glint: key == "glint", mark: Mark::read(c, fields) }))
}

impl AimForm for Surface {
    fn eval(&self, cx: &mut Sampler, at: At) -> [f64; 4] {
        let eye = (cx.position(at.who) - cx.position(self.sphere)) / cx.drawn_extent(self.sphere).radius.max(1e-12);
        let (up, light) = (eye.normalize_or(DVec3::Y).into(), cx.key_light().into());
        let point = if self.glint { sphere::glint(up, light) } else { sphere::horizon(up, light, eye.length()) };
        let aim = framing::level_aim_about((DVec3::from(point) - eye).into(), self.mark.ray(cx, at.time), up);
        note_level_aim(cx, at.who, aim)
    }

    fn kind(&self) -> AimKind {
        AimKind::Surface { sphere: self.sphere.index() }
    }
}
