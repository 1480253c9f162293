//! Whole rotations, joined by the shortest arc.

use super::angles::Fixed;
use super::{AimForm, AnyAim};
use crate::data::{AimKind, RoleId};
use crate::kit::{Fields, KEY, MixedKeys, Quantity, Reader, SPLINE, Sampler, Variant};
use shotlist_math::{Interpolation, rotation};
use shotlist_text::{Node, form};

form! { KEYS "Keyed aim", "Whole rotations in the parent's axes, each `[yaw, pitch, roll]` or a quaternion `[x, y, z, w]`." {
    "keys": List(&Table(&KEY)) => "Keys, joined by the shortest arc. The turn starts and stops gently at each.",
    "spline": SPLINE => "`\"linear\"` turns at a constant speed instead, and `\"step\"` jumps.",
    "value": List(&Number) => "One rotation.",
}}

struct Keys {
    stops: MixedKeys<[f64; 4]>,
    listed: usize,
}

pub(super) const VARIANT: Variant<AnyAim> = Variant { keys: &["keys", "value"], form: &KEYS, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAim> {
    if c.exactly_one(fields, &["keys", "value"])? == "value" {
        return Some(Box::new(Fixed(c.required(fields, "value", read_rotation)?)));
    }
    let interpolation = c.interpolation(fields, Interpolation::Monotone);
    let keys = c.required(fields, "keys", |c, node| c.keys(node, read_rotation))?;
    let listed = c.record_track(fields.node.place, &keys, |rotation| rotation.to_vec(), interpolation, false);
    Some(Box::new(Keys { stops: c.mixed(keys, interpolation), listed }))
}

fn read_rotation(c: &mut Reader, node: &Node) -> Option<[f64; 4]> {
    if node.items().len() != 4 {
        return c.vector(node, Quantity::ANY).map(rotation::from_angles);
    }
    let unit = glam::DVec4::from(c.vector(node, Quantity::ANY)?).try_normalize().map(Into::into);
    unit.or_else(|| c.error(node.place, "a quaternion cannot be zero", "[0, 0, 0, 1] is no rotation"))
}

impl AimForm for Keys {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> [f64; 4] {
        self.stops.rotation(cx)
    }

    fn kind(&self) -> AimKind {
        AimKind::Keys { track: self.listed }
    }

    fn is_carried(&self) -> bool {
        true
    }
}
