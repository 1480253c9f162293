//! The ways to say where something is. Each is one file, and one line in `VARIANTS`.

mod coverage;
mod follow;
mod keyed;
mod line;
mod orbit;
mod pass;
mod screen;
mod shoulder;
mod stations;
mod travel;

pub(crate) use coverage::{Coverage, LOOK_ROOM};
pub(crate) use pass::PASS;
pub(crate) use screen::{BeatSplines, Beats, KNOT, read_knot};
pub(crate) use travel::Travel;

use super::aim::Attitude;
use crate::data::{ChaseRig, PositionKind, Positioned, RoleId};
use crate::kit::{Changes, Provenance, Quantity, Reader, Sampler, Track, Variant};
use glam::DVec3;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};
use std::any::Any;

/// A table is read as the first of these that it has an identifying key of.
const VARIANTS: &[Variant<AnyPosition>] = &[
    screen::VARIANT,
    line::VARIANT,
    travel::VARIANT,
    follow::VARIANT,
    shoulder::VARIANT,
    orbit::VARIANT,
    coverage::VARIANT,
    stations::VARIANT,
    pass::VARIANT,
    keyed::VARIANT,
];

pub(crate) const POSITION: Ty =
    Ty::Any(&[Ty::Point, Ty::Tables(|| VARIANTS.iter().map(|variant| variant.form).collect())]);

type AnyPosition = Box<dyn PositionForm>;

form! { RIDE "Riding along", "Keys that carry a position along with a moving actor." {
    "ride": Text => "An actor whose displacement is added to the position.",
    "ride_from": Point => "Where that displacement is measured from. Default: where the film puts the actor at time 0.",
}}

/// One way to say where something is. The defaults suit a position that is worked out in the world's axes and does not
/// turn its owner. A camera rig will also want `has_facing`, and `kind` so that the checks know its subject.
pub(crate) trait PositionForm: Any + Send + Sync {
    /// Where the role `id`, whose position this is, stands now.
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> Positioned;

    /// What the checker and the studio take it for.
    fn kind(&self) -> PositionKind {
        PositionKind::Other
    }

    /// Notes when it may change, if its parent stands still. Sampling leaves an actor alone at other times.
    fn note_changes(&self, changes: &mut Changes) {
        changes.always();
    }

    /// Whether it is in the parent's axes, rather than the world's.
    fn is_carried(&self) -> bool {
        false
    }

    /// Whether `eval` gives a facing, which is then the default aim. If not, aiming need not wait for the position.
    fn has_facing(&self) -> bool {
        false
    }

    /// If it is measured from where the camera is at some shot's first instant, the index of that shot.
    fn opening(&self) -> Option<usize> {
        None
    }

    /// An attitude that comes with the move.
    fn attitude(&self) -> Option<&Attitude> {
        None
    }

    /// Its settings, if it trails an actor as a game's camera does.
    fn chase_rig(&self) -> Option<ChaseRig> {
        None
    }
}

pub(crate) struct Position {
    pub form: Box<dyn PositionForm>,
    /// The actor that it rides along with, and `ride_from` if that is written.
    pub ride: Option<(RoleId, Option<DVec3>)>,
    pub source: Provenance,
}

impl Position {
    /// A fixed point in the parent's axes.
    pub fn at(point: [f64; 3]) -> Self {
        Self::generated(keyed::Keyed { track: Track::Constant(point), relative_to: None }, Provenance::default())
    }

    pub fn generated(form: impl PositionForm + 'static, source: Provenance) -> Self {
        Self { form: Box::new(form), ride: None, source }
    }

    /// Its form, if that is of one given kind.
    pub fn form_as<T: PositionForm>(&self) -> Option<&T> {
        (&*self.form as &dyn Any).downcast_ref()
    }

    /// Its form's track, if that is a track of points in the parent's axes and nothing more.
    pub fn plain_track(&self) -> Option<&Track<3>> {
        let keyed::Keyed { track, relative_to } = self.form_as()?;
        relative_to.is_none().then_some(track)
    }
}

pub(crate) fn read_position(c: &mut Reader, node: &Node) -> Option<Position> {
    c.in_motion(|c| read_position_keys(c, node))
}

fn read_position_keys(c: &mut Reader, node: &Node) -> Option<Position> {
    let ((form, ride), source) = c.with_provenance(node.place, |c| {
        if !node.is_table() {
            let form: AnyPosition =
                Box::new(keyed::Keyed { track: c.track(node, Quantity::LENGTH)?, relative_to: None });
            return Some((form, None));
        }
        let form = c.variant(node, "position", VARIANTS)?;
        if let Some(stray) = node.get("ride_from").filter(|_| node.get("ride").is_none()) {
            return c.error(stray.place, "`ride_from` goes with `ride`", "name the actor to ride along with");
        }
        let from = node.get("ride_from").and_then(|node| c.point(node));
        Some((form, node.get("ride").and_then(|node| c.located(node)).map(|id| (id, from))))
    })?;
    Some(Position { form, ride, source })
}
