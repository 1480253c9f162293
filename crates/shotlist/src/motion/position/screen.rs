//! Beats in the frame: a mark and a range, splined in time.

use super::{AnyPosition, PositionForm};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Channel, Clock, Fields, MixedKeys, Quantity, Reader, SPLINE, Sampler, TimedKey, Variant, spline};
use glam::DVec3;
use shotlist_math::{Interpolation, Projection, Spline, Time, rotation};
use shotlist_text::{Node, form};

form! { SCREEN "Screen position", "Beats in the frame. The actor rides the camera, and by default faces as it does." {
    "screen": List(&Table(&BEAT)) => "The beats. Their `x`, `y` and the logarithm of their range are splined.",
    "spline": SPLINE => "How beats are joined. Default `\"monotone\"`.",
}}

form! { KNOT "Knot", "A place in the frame. Give one of `range`, `width` and `projected_width`." {
    "x": Number => "From 0 at the frame's left to 1 at its right.",
    "y": Number => "From 0 at the frame's top to 1 at its bottom.",
    "range": Length => "The straight-line distance from the lens.",
    "width": Number => "The nominal share of the frame's width that the actor's `size` takes: true near the middle of the frame.",
    "projected_width": Number => "The same, allowing for how a lens widens things towards the edges.",
    "heading": Point => "The way the actor faces there, in the camera's axes.",
}}

form! { BEAT "Beat" + KNOT, "A place in the frame at a time." {
    "at": Moment => "When.",
    "knot": Text => "A named knot. Keys beside it replace the knot's.",
    "ease": Curve => "Replaces the spline from here to the next beat by an eased straight run.",
}}

#[derive(Clone, Copy)]
enum Distance {
    Range(f64),
    Width(f64),
    ProjectedWidth(f64),
}

#[derive(Clone, Copy)]
pub(crate) struct Knot {
    pub mark: [f64; 2],
    distance: Distance,
    pub heading: Option<DVec3>,
}

impl Knot {
    pub fn needs_size(&self) -> bool {
        !matches!(self.distance, Distance::Range(_))
    }

    pub fn range(&self, lens: Projection, size: f64) -> f64 {
        let range = match self.distance {
            Distance::Range(range) => return range,
            Distance::Width(width) => lens.range_for_width(size, width),
            Distance::ProjectedWidth(width) => lens.range_for_width(size, width / lens.widening(self.mark)),
        };
        range.clamp(Quantity::SIZE.range[0], Quantity::SIZE.range[1])
    }
}

pub(crate) fn read_knot(c: &mut Reader, node: &Node) -> Option<Knot> {
    let fields = c.open(node, &KNOT)?;
    read_knot_over(c, fields, None).map(|knot| mirrored(c, knot))
}

/// Reads the keys of a knot. Those that are left out come from `base`.
fn read_knot_over(c: &mut Reader, fields: Fields, base: Option<Knot>) -> Option<Knot> {
    let [x, y] = [(0, "x"), (1, "y")].map(|(axis, key)| match base {
        Some(base) => Some(c.scalar_or(fields, key, Quantity::MARK, base.mark[axis])),
        None => c.scalar_at(fields, key, Quantity::MARK),
    });
    let keys = ["range", "width", "projected_width"];
    let distance = match if base.is_some() { c.at_most_one(fields, &keys) } else { c.exactly_one(fields, &keys) } {
        Some("range") => Distance::Range(c.scalar_at(fields, "range", Quantity::SIZE)?),
        Some("width") => Distance::Width(c.scalar_at(fields, "width", Quantity::POSITIVE)?),
        Some(key) => Distance::ProjectedWidth(c.scalar_at(fields, key, Quantity::POSITIVE)?),
        None => base?.distance,
    };
    let heading = c.optional(fields, "heading", Reader::direction).or(base.and_then(|base| base.heading));
    Some(Knot { mark: [x?, y?], distance, heading })
}

fn mirrored(c: &Reader, knot: Knot) -> Knot {
    let x = if c.scope.mirror { 1.0 - knot.mark[0] } else { knot.mark[0] };
    Knot { mark: [x, knot.mark[1]], heading: knot.heading.map(|heading| reflect(c, heading)), ..knot }
}

/// Flips a vector left to right if the pass being read is mirrored.
pub(super) fn reflect(c: &Reader, vector: DVec3) -> DVec3 {
    if c.scope.mirror { vector.with_x(-vector.x) } else { vector }
}

fn read_beat(c: &mut Reader, fields: Fields) -> Option<Knot> {
    let base = match fields.get("knot") {
        Some(name) => {
            let (_, node) = c.lookup(name, "knots")?;
            let fields = c.open(node, &KNOT)?;
            Some(read_knot_over(c, fields, None)?)
        }
        None => None,
    };
    read_knot_over(c, fields, base).map(|knot| mirrored(c, knot))
}

/// Beats as written. Widths become ranges when the film is prepared, since only then is an actor's size known.
pub(crate) struct Beats {
    keys: Vec<TimedKey<Knot>>,
    interpolation: Interpolation,
    pub id: RoleId,
    pub shot: Option<usize>,
    /// Their index among the film's keyed tracks.
    pub listed: usize,
}

/// What preparing makes of each of the film's [`Beats`].
#[derive(Default)]
pub(crate) struct BeatSplines(pub Vec<Spline<3>>);

impl Beats {
    /// The spline of x, y and the logarithm of range. `measure` gives the lens and the actor's size at a time.
    pub fn resolve(&self, mut measure: impl FnMut(Time) -> (Projection, f64)) -> Spline<3> {
        spline(&self.keys, self.interpolation, |key| {
            let (lens, size) = measure(key.at);
            let [x, y] = key.value.mark;
            [x, y, libm::log(key.value.range(lens, size))]
        })
    }
}

struct Screen {
    /// Its index among the film's [`Beats`], and so among the [`BeatSplines`].
    beats: usize,
    clock: Clock,
    listed: usize,
    headings: Option<MixedKeys<[f64; 4]>>,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["screen"], form: &SCREEN, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let interpolation = c.interpolation(fields, Interpolation::Monotone);
    let (keys, listed) = c.required(fields, "screen", |c, node| {
        let keys = c.timed(node, &BEAT, read_beat)?;
        let listed = c.record_track(node.place, &keys, |_| Vec::new(), interpolation, true);
        Some((keys, listed))
    })?;
    c.needs.extend(Channel::STEADY_CAMERA);
    if let Some(key) = keys.iter().find(|key| key.value.needs_size()) {
        c.needs_size(c.role(), key.place);
    }
    let heading = |key: &TimedKey<Knot>| {
        let value = rotation::look(key.value.heading?.into(), [0.0, 1.0, 0.0])?;
        Some(TimedKey { at: key.at, value, ease: None, place: key.place })
    };
    let headings: Vec<_> = keys.iter().filter_map(heading).collect();
    let headings = (!headings.is_empty()).then(|| c.mixed(headings, interpolation));
    let beats = Beats { keys, interpolation, id: c.role(), shot: c.scope.shot, listed };
    let all = c.tables.entry::<Vec<Beats>>();
    all.push(beats);
    Some(Box::new(Screen { beats: all.len() - 1, clock: c.clock(), listed, headings }))
}

impl PositionForm for Screen {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let [x, y, log_range] = cx.prepared().get::<BeatSplines>().0[self.beats].eval(cx.clock(self.clock));
        let camera = cx.steady(RoleId::CAMERA);
        // A Catmull-Rom overshoot must not overflow.
        let offset = DVec3::from(cx.projection().ray([x, y])) * libm::exp(log_range.min(60.0));
        let heading = self.headings.as_ref().map(|headings| rotation::compose(camera.rotation, headings.rotation(cx)));
        Positioned::facing(camera.to_world(offset.into()), heading.unwrap_or(camera.rotation))
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Screen { track: self.listed }
    }

    fn has_facing(&self) -> bool {
        true
    }
}
