//! A straight pass, whose distance from an anchor is splined as a logarithm.

use super::screen::{Knot, read_knot, reflect};
use super::{AnyPosition, PositionForm, RIDE};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Clock, Fields, KEY, Quantity, Reader, SPLINE, Sampler, TimedKey, Variant, spline};
use glam::DVec3;
use shotlist_math::{Interpolation, Pose, Spline, rotation};
use shotlist_text::form;

form! { ON_LINE "Line position" + RIDE, "A straight pass. By default the actor faces along it." {
    "line": Table(&LINE) => "The line.",
}}

form! { LINE "Line", "`anchor + advance × direction`. Give `anchor` or `from`." {
    "anchor": Point => "The point that the advance is measured from. Near the anchor the pass is slow, and far from it fast.",
    "from": Text => "A knot that the line starts on at its first key, as the camera sees it when the span opens.",
    "direction": Point => "The way it flies; any length. With `from` it is in that camera's axes, and by default the knot's heading.",
    "advance": List(&Table(&KEY)) => "Signed distances from the anchor, all on one side of it. Their logarithm is splined.",
    "reanchor": Length => "Slides the anchor this far along the line. The keys stay put, but the pace between them changes.",
    "spline": SPLINE => "How the keys are joined. Default `\"monotone\"`.",
}}

enum Start {
    Anchor(DVec3),
    /// The knot, the advance at which it is passed, and the shot whose opening camera frames it.
    Knot(Knot, f64, usize),
}

struct Line {
    start: Start,
    direction: DVec3,
    facing: [f64; 4],
    sign: f64,
    log_advance: Spline<1>,
    clock: Clock,
    /// The index of its keys among the film's keyed tracks.
    listed: usize,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["line"], form: &ON_LINE, read };

fn read(c: &mut Reader, outer: Fields) -> Option<AnyPosition> {
    c.required(outer, "line", |c, node| {
        let fields = c.open(node, &LINE)?;
        let interpolation = c.interpolation(fields, Interpolation::Monotone);
        let slide = c.scalar_or(fields, "reanchor", Quantity::LENGTH, 0.0);
        let keys = c.required(fields, "advance", |c, node| {
            c.keys(node, |c, value| Some(c.scalar(value, Quantity::LENGTH)? - slide))
        });
        let origin = c.exactly_one(fields, &["anchor", "from"]);
        let knot =
            c.optional(fields, "from", |c, node| c.lookup(node, "knots")).and_then(|(_, node)| read_knot(c, node));
        let anchor = c.optional(fields, "anchor", Reader::point).map(|anchor| reflect(c, anchor));
        let direction = match knot.and_then(|knot| knot.heading).filter(|_| !fields.has("direction")) {
            Some(heading) => heading,
            None if origin == Some("from") && knot.is_none() => return None,
            None => c.required(fields, "direction", Reader::direction).map(|direction| reflect(c, direction))?,
        };
        let keys = keys?;
        let sign = one_side(c, &keys, anchor, direction, slide)?;
        let start = match knot {
            Some(knot) => Start::Knot(knot, keys[0].value, c.scope.shot.unwrap_or(0)),
            None => Start::Anchor(anchor? + slide * direction),
        };
        if knot.is_some_and(|knot| knot.needs_size()) {
            c.needs_size(c.role(), node.place);
        }
        c.trail.push("advance");
        let listed = c.record_track(fields.get("advance")?.place, &keys, |&value| vec![value], interpolation, true);
        c.trail.pop();
        let log_advance = spline(&keys, interpolation, |key| [libm::log(key.value.abs())]);
        let facing = rotation::look(direction.into(), [0.0, 1.0, 0.0])?;
        Some(Box::new(Line { start, direction, facing, sign, log_advance, clock: c.clock(), listed }) as AnyPosition)
    })
}

/// The sign that all the advances share. If there is none, the error proposes an anchor behind them all.
fn one_side(
    c: &mut Reader,
    keys: &[TimedKey<f64>],
    anchor: Option<DVec3>,
    direction: DVec3,
    slide: f64,
) -> Option<f64> {
    let sign = keys[0].value.signum();
    let Some(stray) = keys.iter().find(|key| key.value * sign <= 0.0) else { return Some(sign) };
    let [least, most] =
        [f64::min, f64::max].map(|pick| keys.iter().map(|key| key.value + slide).fold(keys[0].value + slide, pick));
    let back = (least - (most - least).max(1.0)).floor();
    let tidy = |x: f64| (x * 1e6).round() / 1e6 + 0.0;
    let mut hint = format!("move the anchor behind every key: set `reanchor = {back}`");
    if let Some(anchor) = anchor {
        let [x, y, z] = reflect(c, anchor + back * direction).to_array().map(tidy);
        hint += &format!(", or write `anchor = [{x}, {y}, {z}]` and add {} to each advance", tidy(-back));
    }
    c.error(stray.place, "the advance reaches or crosses the line's anchor, where its logarithm has no value", hint)
}

impl PositionForm for Line {
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> Positioned {
        let advance = self.sign * libm::exp(self.log_advance.eval(cx.clock(self.clock))[0].min(60.0));
        match self.start {
            Start::Anchor(anchor) => Positioned::facing(anchor + advance * self.direction, self.facing),
            Start::Knot(knot, passed, shot) => {
                let (camera, lens) = cx.opening(shot);
                let start = DVec3::from(lens.ray(knot.mark)) * knot.range(lens, cx.drawn_extent(id).size);
                let pose = camera.carry(&Pose::new((start + (advance - passed) * self.direction).into(), self.facing));
                Positioned::facing(pose.position, pose.rotation)
            }
        }
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Line { track: self.listed }
    }

    fn is_carried(&self) -> bool {
        self.opening().is_none()
    }

    fn has_facing(&self) -> bool {
        true
    }

    fn opening(&self) -> Option<usize> {
        if let Start::Knot(.., shot) = self.start { Some(shot) } else { None }
    }
}
