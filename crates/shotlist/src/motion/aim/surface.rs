//! Aiming at a sphere's horizon or its glint, level with the ground below.

use super::look_at::{Mark, note_level_aim};
use super::{AimForm, AnyAim};
use crate::data::{AimKind, RoleId};
use crate::kit::{Channel, Fields, Reader, Sampler, Variant};
use glam::DVec3;
use shotlist_math::{framing, sphere};
use shotlist_text::form;

form! { SURFACE "Surface aim", "Looks at part of a sphere, with the local vertical as up. Give `horizon` or `glint`." {
    "horizon": Text => "A sphere, to look at its horizon on the side of the key light.",
    "glint": Text => "A sphere, to look at where the key light glints on it.",
    "screen": Track(&Numbers(2)) => "The mark. Default: the centre.",
}}

struct Surface {
    sphere: RoleId,
    glint: bool,
    mark: Mark,
}

pub(super) const VARIANT: Variant<AnyAim> = Variant { keys: &["horizon", "glint"], form: &SURFACE, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAim> {
    let key = c.exactly_one(fields, &["horizon", "glint"])?;
    let sphere = c.required(fields, key, Reader::located)?;
    c.needs_size(sphere, fields.node.place);
    c.needs.push(Channel::KeyLight);
    Some(Box::new(Surface { sphere, glint: key == "glint", mark: Mark::read(c, fields) }))
}

impl AimForm for Surface {
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> [f64; 4] {
        let eye = (cx.position(id) - cx.position(self.sphere)) / cx.drawn_extent(self.sphere).radius.max(1e-12);
        let (up, light) = (eye.normalize_or(DVec3::Y).into(), cx.key_light().into());
        let point = if self.glint { sphere::glint(up, light) } else { sphere::horizon(up, light, eye.length()) };
        let aim = framing::level_aim_about((DVec3::from(point) - eye).into(), self.mark.ray(cx), up);
        note_level_aim(cx, id, aim)
    }

    fn kind(&self) -> AimKind {
        AimKind::Surface { sphere: self.sphere.index() }
    }
}
