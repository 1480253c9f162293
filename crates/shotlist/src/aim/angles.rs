//! Yaw, pitch and roll.

use super::{AimForm, Read};
use crate::compile::{Compiler, Fields, Quantity};
use crate::inspect::AimKind;
use crate::schema::form;
use crate::stage::{At, Sampler};
use crate::track::Track;
use shotlist_math::rotation;

form! { ANGLES "Angle aim", "`Ry(yaw)·Rx(pitch)·Rz(roll)`, in the parent's axes. Angles are taken as written, so 0 to 720 turns twice." {
    "yaw": Track(&Number) => "Turns left.",
    "pitch": Track(&Number) => "Looks up.",
    "roll": Track(&Number) => "Lifts the right side.",
}}

struct Angles([Track<1>; 3]);

pub(super) struct Fixed(pub [f64; 4]);

pub(super) fn read(c: &mut Compiler, fields: Fields) -> Option<Read> {
    let tracks = ["yaw", "pitch", "roll"].map(|key| c.track_or(fields, key, Quantity::ANY, [0.0]));
    Some(match tracks.each_ref().map(Track::constant) {
        [Some([yaw]), Some([pitch]), Some([roll])] => Box::new(Fixed(rotation::from_angles([yaw, pitch, roll]))),
        _ => Box::new(Angles(tracks)),
    })
}

impl AimForm for Angles {
    fn eval(&self, cx: &mut Sampler, at: At) -> [f64; 4] {
        rotation::from_angles(self.0.each_ref().map(|track| track.get(&mut cx.signals, at.time)))
    }

    fn kind(&self) -> AimKind {
        AimKind::Angles
    }

    fn is_carried(&self) -> bool {
        true
    }
}

impl AimForm for Fixed {
    fn eval(&self, _: &mut Sampler, _: At) -> [f64; 4] {
        self.0
    }

    fn kind(&self) -> AimKind {
        AimKind::Fixed
    }

    fn fixed(&self) -> Option<[f64; 4]> {
        Some(self.0)
    }

    fn is_carried(&self) -> bool {
        true
    }
}
