//! Yaw, pitch and roll.

use super::{AimForm, AnyAim};
use crate::data::{AimKind, RoleId};
use crate::kit::{Changes, Fields, Quantity, Reader, Sampler, Timed, Track, Variant};
use shotlist_math::rotation;
use shotlist_text::form;

form! { ANGLES "Angle aim", "`Ry(yaw)·Rx(pitch)·Rz(roll)`, in the parent's axes. Angles are taken as written, so 0 to 720 turns twice." {
    "yaw": Track(&Number) => "Turns left.",
    "pitch": Track(&Number) => "Looks up.",
    "roll": Track(&Number) => "Lifts the right side.",
}}

#[derive(Clone)]
pub(crate) struct Angles([Track<1>; 3]);

pub(super) struct Fixed(pub [f64; 4]);

pub(super) const VARIANT: Variant<AnyAim> = Variant { keys: &["yaw", "pitch", "roll"], form: &ANGLES, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAim> {
    let tracks = ["yaw", "pitch", "roll"].map(|key| c.track_or(fields, key, Quantity::ANY, [0.0]));
    Some(match tracks.each_ref().map(Track::constant) {
        [Some([yaw]), Some([pitch]), Some([roll])] => Box::new(Fixed(rotation::from_angles([yaw, pitch, roll]))),
        _ => Box::new(Angles(tracks)),
    })
}

impl Angles {
    #[inline(always)]
    pub fn rotation(&self, cx: &mut (impl Timed + ?Sized)) -> [f64; 4] {
        let [yaw, pitch, roll] = &self.0;
        rotation::from_angles([yaw.get(cx), pitch.get(cx), roll.get(cx)])
    }
}

impl AimForm for Angles {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> [f64; 4] {
        self.rotation(cx)
    }

    fn note_changes(&self, changes: &mut Changes) {
        self.0.iter().for_each(|track| changes.with_track(track));
    }

    fn kind(&self) -> AimKind {
        AimKind::Angles
    }

    fn is_carried(&self) -> bool {
        true
    }
}

impl AimForm for Fixed {
    fn eval(&self, _: &mut dyn Sampler, _: RoleId) -> [f64; 4] {
        self.0
    }

    fn note_changes(&self, _: &mut Changes) {}

    fn kind(&self) -> AimKind {
        AimKind::Fixed
    }

    fn is_carried(&self) -> bool {
        true
    }
}
