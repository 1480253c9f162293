//! The readable form of a FLY: one key a line.

use super::fields::{self, Fields};
use super::text::{Text, float, floats};
use crate::error::Result;
use crate::evil::{Fly, FlyKey, View};

pub(super) fn write(text: &mut Text, fly: &Fly) {
    text.line("\n# Thirty keys a second. The game goes by their order, and ignores frame, focal and aperture.");
    text.line("keys = [");
    for key in &fly.keys {
        let [position, right, up, backward] =
            [key.position, key.right, key.up, key.backward].map(|vector| floats(&vector));
        let (frame, focal, aperture) = (key.frame, float(key.focal), floats(&key.aperture));
        text.line(format_args!(
            "  {{ frame = {frame}, position = {position}, right = {right}, up = {up}, backward = {backward}, \
             focal = {focal}, aperture = {aperture} }},"
        ));
    }
    text.line("]");
}

pub(super) fn read(fields: &mut Fields) -> Result<Fly> {
    let mut count = 0;
    let keys = fields.each("keys", |fields| {
        count += 1;
        let mut key = FlyKey::new(count, View::default());
        fields.update("frame", &mut key.frame, fields::integer)?;
        key.position = fields.require("position", fields::floats)?;
        key.right = fields.require("right", fields::floats)?;
        key.up = fields.require("up", fields::floats)?;
        key.backward = fields.require("backward", fields::floats)?;
        fields.update("focal", &mut key.focal, fields::float)?;
        fields.update("aperture", &mut key.aperture, fields::floats)?;
        Ok(key)
    })?;
    Ok(Fly::new(keys))
}
