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

pub(crate) use pass::PASS;
pub(crate) use screen::{Beats, KNOT};
pub(crate) use travel::Travel;

use crate::aim::Attitude;
use crate::compile::{Compiler, Provenance, Quantity, Variant};
use crate::inspect::PositionKind;
use crate::role::Who;
use crate::stage::{At, Sampler};
use crate::track::Track;
use glam::DVec3;
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::schema::Ty;

pub(crate) const POSITION: Ty = Ty::Any(&[
    Ty::Point,
    Ty::Table(&keyed::KEYED),
    Ty::Table(&screen::SCREEN),
    Ty::Table(&line::ON_LINE),
    Ty::Table(&travel::TRAVEL),
    Ty::Table(&follow::FOLLOW),
    Ty::Table(&shoulder::SHOULDER),
    Ty::Table(&orbit::ORBIT),
    Ty::Table(&coverage::COVERAGE),
    Ty::Table(&stations::STATIONS),
    Ty::Table(&pass::REUSE),
]);

type Read = Box<dyn PositionForm>;

const VARIANTS: [Variant<Read>; 12] = [
    Variant { key: "screen", form: &screen::SCREEN, read: screen::read },
    Variant { key: "line", form: &line::ON_LINE, read: line::read },
    Variant { key: "path", form: &travel::TRAVEL, read: travel::read },
    Variant { key: "follow", form: &follow::FOLLOW, read: follow::read },
    Variant { key: "shoulder", form: &shoulder::SHOULDER, read: shoulder::read },
    Variant { key: "orbit", form: &orbit::ORBIT, read: orbit::read },
    Variant { key: "cover", form: &coverage::COVERAGE, read: coverage::read },
    Variant { key: "stations", form: &stations::STATIONS, read: stations::read },
    Variant { key: "pass", form: &pass::REUSE, read: pass::read },
    Variant { key: "value", form: &keyed::KEYED, read: keyed::read },
    Variant { key: "keys", form: &keyed::KEYED, read: keyed::read },
    Variant { key: "signal", form: &keyed::KEYED, read: keyed::read },
];

form! { RIDE "Riding along", "Keys that carry a position along with a moving actor." {
    "ride": Text => "An actor whose displacement is added to the position.",
    "ride_from": Point => "Where that displacement is measured from. Default: where the film puts the actor at time 0.",
}}

pub(crate) trait PositionForm: Send + Sync {
    fn eval(&self, cx: &mut Sampler, at: At) -> Spot;

    fn kind(&self) -> PositionKind;

    /// Whether it is in the parent's axes, rather than the world's.
    fn is_carried(&self) -> bool {
        false
    }

    /// Whether its spots have a facing, which is then the default aim.
    fn has_heading(&self) -> bool {
        false
    }

    /// The shot whose opening camera it is laid out from.
    fn opening(&self) -> Option<usize> {
        None
    }

    /// An attitude that comes with the move.
    fn attitude(&self) -> Option<&Attitude> {
        None
    }

    /// The track that it is, if it is nothing more.
    fn track(&self) -> Option<&Track<3>> {
        None
    }

    /// Itself, if it is that of something spawned.
    fn flight(&self) -> Option<&crate::parts::Flight> {
        None
    }

    /// The point, if it is one that never moves.
    fn fixed(&self) -> Option<DVec3> {
        self.track()?.constant().map(Into::into)
    }

    fn as_travel(&self) -> Option<&Travel> {
        None
    }
}

/// What a position works out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    pub position: DVec3,
    pub facing: Option<[f64; 4]>,
    /// The point that lens compensation scales about, where it is not the usual one.
    pub pivot: Option<DVec3>,
    /// A further scale along its own Z.
    pub stretch: Option<f64>,
}

impl Spot {
    #[inline]
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    #[inline]
    pub fn facing(position: impl Into<DVec3>, rotation: [f64; 4]) -> Self {
        Self { facing: Some(rotation), ..Self::at(position) }
    }
}

pub(crate) struct Position {
    pub form: Box<dyn PositionForm>,
    /// The actor ridden with, and where its displacement is measured from if that is written.
    pub ride: Option<(Who, Option<DVec3>)>,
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
}

impl Compiler<'_> {
    pub(crate) fn position(&mut self, node: &Node) -> Option<Position> {
        let ((form, ride), source) = self.traced(node.place, |c| {
            if !node.is_table() {
                let form: Read = Box::new(keyed::Keyed { track: c.track(node, Quantity::LENGTH)?, relative_to: None });
                return Some((form, None));
            }
            let form = c.variant(node, "position", &VARIANTS)?;
            if let Some(stray) = node.get("ride_from").filter(|_| node.get("ride").is_none()) {
                return c.error(stray.place, "`ride_from` goes with `ride`", "name the actor to ride along with");
            }
            let from = node.get("ride_from").and_then(|node| c.point(node));
            Some((form, node.get("ride").and_then(|node| c.located(node)).map(|who| (who, from))))
        })?;
        Some(Position { form, ride, source })
    }
}
