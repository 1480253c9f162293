//! Yaw, pitch and roll.

use super::{AimForm, Read};
use crate::compile::{Compiler, Fields, Quantity};
use crate::inspect::AimKind;
use crate::signal::Signals;
use crate::stage::{At, Sampler};
use crate::track::Track;
use shotlist_math::{Time, rotation};
use shotlist_text::form;

form! { ANGLES "Angle aim", "`Ry(yaw)·Rx(pitch)·Rz(roll)`, in the parent's axes. Angles are taken as written, so 0 to 720 turns twice." {
    "yaw": Track(&Number) => "Turns left.",
    "pitch": Track(&Number) => "Looks up.",
    "roll": Track(&Number) => "Lifts the right side.",
}}

#[derive(Clone)]
pub(crate) struct Angles([Track<1>; 3]);

pub(super) struct Fixed(pub [f64; 4]);

pub(super) fn read(c: &mut Compiler, fields: Fields) -> Option<Read> {
    let tracks = ["yaw", "pitch", "roll"].map(|key| c.track_or(fields, key, Quantity::ANY, [0.0]));
    Some(match tracks.each_ref().map(Track::constant) {
        [Some([yaw]), Some([pitch]), Some([roll])] => Box::new(Fixed(rotation::from_angles([yaw, pitch, roll]))),
        _ => Box::new(Angles(tracks)),
    })
}

impl Angles {
    #[inline(always)]
    pub fn rotation(&self, signals: &mut Signals, time: Time) -> [f64; 4] {
        let [yaw, pitch, roll] = &self.0;
        rotation::from_angles([yaw.get(signals, time), pitch.get(signals, time), roll.get(signals, time)])
    }
}

impl AimForm for Angles {
    fn eval(&self, cx: &mut Sampler, at: At) -> [f64; 4] {
        self.rotation(&mut cx.signals, at.time)
    }

    fn angles(&self) -> Option<&Angles> {
        Some(self)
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
