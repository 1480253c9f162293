//! The ways to say which way something faces. Each is one file, and one line in `VARIANTS`.

mod angles;
mod keys;
mod look_at;
mod surface;

pub(crate) use angles::Angles;
pub(crate) use look_at::AT_EYE;

use crate::compile::{Compiler, Provenance, Quantity, Variant};
use crate::inspect::AimKind;
use crate::signal::Signals;
use crate::stage::{At, Sampler};
use crate::target::Target;
use crate::track::Track;
use shotlist_math::{Time, rotation};
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::schema::Ty;

pub(crate) const AIM: Ty = Ty::Any(&[
    Ty::Table(&look_at::LOOK_AT),
    Ty::Table(&angles::ANGLES),
    Ty::Table(&keys::KEYS),
    Ty::Table(&surface::SURFACE),
]);

type Read = Box<dyn AimForm>;

const VARIANTS: [Variant<Read>; 8] = [
    Variant { key: "look_at", form: &look_at::LOOK_AT, read: look_at::read },
    Variant { key: "horizon", form: &surface::SURFACE, read: surface::read },
    Variant { key: "glint", form: &surface::SURFACE, read: surface::read },
    Variant { key: "keys", form: &keys::KEYS, read: keys::read },
    Variant { key: "value", form: &keys::KEYS, read: keys::read },
    Variant { key: "yaw", form: &angles::ANGLES, read: angles::read },
    Variant { key: "pitch", form: &angles::ANGLES, read: angles::read },
    Variant { key: "roll", form: &angles::ANGLES, read: angles::read },
];

pub(crate) trait AimForm: Send + Sync {
    fn eval(&self, cx: &mut Sampler, at: At) -> [f64; 4];

    fn kind(&self) -> AimKind;

    /// The rotation in the parent's axes, if it never changes.
    fn fixed(&self) -> Option<[f64; 4]> {
        None
    }

    /// Its yaw, pitch and roll, if it is nothing more.
    fn angles(&self) -> Option<&Angles> {
        None
    }

    /// The target and its mark, if all that it does is keep one on the other with the horizon level.
    fn plain_sight(&self) -> Option<(&Target, Option<[f64; 2]>)> {
        None
    }

    /// Whether it is in the parent's axes, rather than the world's.
    fn is_carried(&self) -> bool {
        false
    }
}

pub(crate) struct Aim {
    pub form: Box<dyn AimForm>,
    pub source: Provenance,
}

impl Aim {
    pub fn generated(form: impl AimForm + 'static, source: Provenance) -> Self {
        Self { form: Box::new(form), source }
    }
}

form! { ATTITUDE "Attitude", "Laid over the aim, as `aim·Rx(pitch)·Rz(bank)`." {
    "pitch": Track(&Number) => "Lifts the nose.",
    "bank": Track(&Number) => "Lifts the right side.",
}}

pub(crate) struct Attitude {
    pitch: Track<1>,
    bank: Track<1>,
    mirrored: bool,
    pub film_wide: bool,
}

impl Attitude {
    /// Pitch and bank.
    pub fn angles(&self, signals: &mut Signals, time: Time) -> [f64; 2] {
        let bank = self.bank.get(signals, time);
        [self.pitch.get(signals, time), if self.mirrored { -bank } else { bank }]
    }

    pub fn over(&self, aim: [f64; 4], signals: &mut Signals, time: Time) -> [f64; 4] {
        let [pitch, bank] = self.angles(signals, time);
        rotation::compose(aim, rotation::from_angles([0.0, pitch, bank]))
    }
}

impl Compiler<'_> {
    pub(crate) fn aim(&mut self, node: &Node) -> Option<Aim> {
        let (form, source) = self.traced(node.place, |c| match node.entries() {
            [] if node.is_table() => Some(Box::new(angles::Fixed(rotation::IDENTITY)) as Read),
            _ => c.variant(node, "aim", &VARIANTS),
        })?;
        Some(Aim { form, source })
    }

    pub(crate) fn attitude(&mut self, node: &Node) -> Option<Attitude> {
        let fields = self.open(node, &ATTITUDE)?;
        let [pitch, bank] = ["pitch", "bank"].map(|key| self.track_or(fields, key, Quantity::ANY, [0.0]));
        Some(Attitude { pitch, bank, mirrored: self.scope.mirror, film_wide: self.scope.shot.is_none() })
    }
}
