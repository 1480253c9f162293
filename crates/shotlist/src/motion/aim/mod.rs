//! The ways to say which way something faces. Each is one file, and one line in `VARIANTS`.

mod angles;
mod keys;
mod look_at;
mod surface;

pub(crate) use angles::Angles;
pub(crate) use look_at::{AT_EYE, LookAt};

use crate::data::{AimKind, RoleId};
use crate::kit::{Changes, Provenance, Quantity, Reader, Sampler, Timed, Track, Variant};
use shotlist_math::rotation;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};
use std::any::Any;

/// A table is read as the first of these that it has an identifying key of.
const VARIANTS: &[Variant<AnyAim>] = &[look_at::VARIANT, surface::VARIANT, keys::VARIANT, angles::VARIANT];

pub(crate) const AIM: Ty = Ty::Tables(|| VARIANTS.iter().map(|variant| variant.form).collect());

type AnyAim = Box<dyn AimForm>;

/// One way to say which way something faces. Only `eval` is needed.
pub(crate) trait AimForm: Any + Send + Sync {
    /// The rotation now of the role `id`, whose aim this is.
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> [f64; 4];

    /// What the checker and the studio take it for.
    fn kind(&self) -> AimKind {
        AimKind::Generated
    }

    /// Notes when it may change, if its parent stands still. Sampling leaves an actor alone at other times.
    fn note_changes(&self, changes: &mut Changes) {
        changes.always();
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

    /// Its form, if that is of one given kind.
    pub fn form_as<T: AimForm>(&self) -> Option<&T> {
        (&*self.form as &dyn Any).downcast_ref()
    }

    /// The rotation in the parent's axes, if it never changes.
    pub fn fixed(&self) -> Option<[f64; 4]> {
        self.form_as().map(|angles::Fixed(rotation)| *rotation)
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
}

impl Attitude {
    pub fn over(&self, aim: [f64; 4], cx: &mut (impl Timed + ?Sized)) -> [f64; 4] {
        let (pitch, bank) = (self.pitch.get(cx), self.bank.get(cx));
        rotation::compose(aim, rotation::from_angles([0.0, pitch, if self.mirrored { -bank } else { bank }]))
    }
}

pub(crate) fn read_aim(c: &mut Reader, node: &Node) -> Option<Aim> {
    let (form, source) = c.with_provenance(node.place, |c| match node.entries() {
        [] if node.is_table() => Some(Box::new(angles::Fixed(rotation::IDENTITY)) as AnyAim),
        _ => c.in_motion(|c| c.variant(node, "aim", VARIANTS)),
    })?;
    Some(Aim { form, source })
}

pub(crate) fn read_attitude(c: &mut Reader, node: &Node) -> Option<Attitude> {
    let fields = c.open(node, &ATTITUDE)?;
    let [pitch, bank] = ["pitch", "bank"].map(|key| c.in_motion(|c| c.track_or(fields, key, Quantity::ANY, [0.0])));
    Some(Attitude { pitch, bank, mirrored: c.scope.mirror })
}
