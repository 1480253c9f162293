//! Whole rotations, joined by the shortest arc.

use super::angles::Fixed;
use super::{AimForm, Read};
use crate::compile::{Compiler, Fields, Quantity};
use crate::inspect::AimKind;
use crate::stage::{At, Sampler};
use crate::track::{KEY, SPLINE, Stops};
use shotlist_math::{Interpolation, rotation};
use shotlist_text::Node;
use shotlist_text::form;

form! { KEYS "Keyed aim", "Whole rotations in the parent's axes, each `[yaw, pitch, roll]` or a quaternion `[x, y, z, w]`." {
    "keys": List(&Table(&KEY)) => "Keys, joined by the shortest arc. The turn starts and stops gently at each.",
    "spline": SPLINE => "`\"linear\"` turns at a constant speed instead, and `\"step\"` jumps.",
    "value": List(&Number) => "One rotation.",
}}

struct Keys {
    stops: Stops<[f64; 4]>,
    listed: usize,
}

pub(super) fn read(c: &mut Compiler, fields: Fields) -> Option<Read> {
    if c.exactly_one(fields, &["keys", "value"])? == "value" {
        return Some(Box::new(Fixed(c.required(fields, "value", Compiler::rotation)?)));
    }
    let interpolation = c.interpolation(fields, Interpolation::Monotone);
    let keys = c.required(fields, "keys", |c, node| c.keys(node, Compiler::rotation))?;
    let listed = c.list_track(fields.node.place, &keys, |rotation| rotation.to_vec(), interpolation, false);
    Some(Box::new(Keys { stops: Stops::new(keys, interpolation), listed }))
}

impl Compiler<'_> {
    pub(crate) fn rotation(&mut self, node: &Node) -> Option<[f64; 4]> {
        if node.items().len() != 4 {
            return self.vector(node, Quantity::ANY).map(rotation::from_angles);
        }
        let unit = glam::DVec4::from(self.vector(node, Quantity::ANY)?).try_normalize().map(Into::into);
        unit.or_else(|| self.error(node.place, "a quaternion cannot be zero", "[0, 0, 0, 1] is no rotation"))
    }
}

impl AimForm for Keys {
    fn eval(&self, _: &mut Sampler, at: At) -> [f64; 4] {
        self.stops.rotation(at.time)
    }

    fn kind(&self) -> AimKind {
        AimKind::Keys { track: self.listed }
    }

    fn is_carried(&self) -> bool {
        true
    }
}
