//! A helmet's visor: marks fixed to the eye and laid out from the live lens, and a tint.

use crate::data::{Color, Frame, VisorMark, VisorShape};
use crate::kit::{Clock, Quantity, Reader, Sampler, Track};
use crate::timing::envelope::{ENVELOPE, read_envelope, swell_of};
use shotlist_math::lens::tangent;
use shotlist_text::{Node, form};

form! { VISOR "Visor", "Marks that are fixed to the eye, and a tint that dims everything but them." {
    "color": Track(&Color) => "The marks' colour.",
    "opacity": Track(&Number) => "The marks' opacity. Default 0.6.",
    "depth": Length => "How far from the eye they are, for hosts that draw them as geometry. Default 5 cm.",
    "ring": Any(&[Flag, Table(&RING)]) => "Ticks around the edge of the frame; `false` for none.",
    "reticles": List(&Table(&RETICLE)) => "Circles.",
    "tint": Table(&TINT) => "Darkening.",
}}

form! { RING "Tick ring", "Ticks around the frame, anticlockwise from the right." {
    "ticks": Number => "How many. Default 40.",
    "inset": Number => "Their distance from the middle, as a share of the way to the edge. Default 0.95.",
    "shape": Choice(&["ellipse", "rectangle"]) => "The outline that they follow. Default `\"ellipse\"`.",
    "length": Number => "A tick's length, as a share of the frame's height. Default 0.018.",
    "sweep": Duration => "How long a highlight takes to go round. Default: none.",
}}

form! { RETICLE "Reticle", "A circle. Give `angle` or `share`." {
    "angle": Track(&Number) => "A radius in degrees, which grows on screen under zoom.",
    "share": Track(&Number) => "A radius as a share of half the frame's height, whatever the lens.",
    "screen": Track(&Numbers(2)) => "Its mark. Default: the centre.",
    "opacity": Track(&Number) => "Times the visor's own.",
}}

form! { TINT "Tint" + ENVELOPE, "Stops of darkening: `stops`, plus `depth` × an envelope at each entry of a cue, up to `limit`. The envelope by default rises in 0.04 s and falls in 0.9 s." {
    "stops": Track(&Number) => "Authored darkening.",
    "on": Any(&[Text, List(&Text)]) => "Cues that darken it.",
    "depth": Number => "How far they darken it. Default 1.",
    "limit": Number => "The darkest that it goes. Default 6.",
}}

const THICKNESS: f64 = 0.0028;

#[derive(Clone, Copy)]
struct Tick {
    /// Where it is, as shares of the way from the frame's middle to its right and top edges.
    place: [f64; 2],
    /// Its direction on screen, which depends only on the film's aspect.
    angle: f64,
}

#[derive(Clone)]
struct Ring {
    ticks: std::sync::Arc<[Tick]>,
    length: f64,
    sweep: Option<f64>,
    clock: Clock,
}

#[derive(Clone)]
struct Reticle {
    radius: Track<1>,
    angular: bool,
    mark: Track<2>,
    opacity: Track<1>,
}

#[derive(Clone)]
struct Tint {
    stops: Track<1>,
    cues: Vec<usize>,
    depth: f64,
    limit: f64,
    shape: [f64; 4],
}

#[derive(Clone)]
pub(crate) struct Visor {
    color: Track<3>,
    opacity: Track<1>,
    depth: f64,
    ring: Option<Ring>,
    reticles: Vec<Reticle>,
    tint: Option<Tint>,
}

impl Visor {
    pub fn marks(&self) -> usize {
        self.ring.as_ref().map_or(0, |ring| ring.ticks.len()) + self.reticles.len()
    }

    pub fn eval(&self, cx: &mut impl Sampler, frame: &mut Frame) {
        let (time, [half_width, half_height]) = (cx.clock(Clock::Screen), frame.lens.projection().half_size());
        let (color, opacity): (Color, _) = (self.color.eval(cx), self.opacity.get(cx));
        let mut mark = |shape, [x, y]: [f64; 2], opacity| {
            let position = [x * half_width * self.depth, y * half_height * self.depth, -self.depth];
            frame.visor.push(VisorMark { shape, screen: [0.5 + 0.5 * x, 0.5 - 0.5 * y], position, color, opacity });
        };
        if let Some(ring) = &self.ring {
            let lit = ring.sweep.map(|period| {
                (ring.ticks.len() as f64 * (cx.clock(ring.clock).seconds() / period).rem_euclid(1.0)) as usize
            });
            for (index, &Tick { place, angle }) in ring.ticks.iter().enumerate() {
                let (boost, opacity) =
                    if lit == Some(index) { (1.6, (2.0 * opacity).min(1.0)) } else { (1.0, opacity) };
                mark(
                    VisorShape::Tick { length: ring.length * boost, thickness: THICKNESS * boost, angle },
                    place,
                    opacity,
                );
            }
        }
        for reticle in &self.reticles {
            let (radius, [x, y]) = (reticle.radius.get(cx), reticle.mark.eval(cx));
            let share = if reticle.angular { tangent(2.0 * radius) / half_height } else { radius };
            let opacity = opacity * reticle.opacity.get(cx);
            mark(
                VisorShape::Ring { radius: 0.5 * share, thickness: THICKNESS },
                [2.0 * x - 1.0, 1.0 - 2.0 * y],
                opacity,
            );
        }
        if let Some(tint) = &self.tint {
            let lists = tint.cues.iter().map(|&cue| &cx.outline().cue_lists[cue]);
            let swell =
                lists.map(|list| swell_of(list, time, tint.shape, |entry| list.strengths[entry])).fold(0.0, f64::max);
            frame.transmission = libm::exp2(-tint.limit.min(tint.stops.get(cx) + tint.depth * swell));
        }
    }
}

pub(crate) fn read_visor(c: &mut Reader, node: &Node, base: Option<&Visor>) -> Option<Visor> {
    let fields = c.open(node, &VISOR)?;
    let bare = Visor {
        color: Track::Constant([0.45, 0.85, 1.0]),
        opacity: Track::of(0.6),
        depth: 0.05,
        ring: None,
        reticles: Vec::new(),
        tint: None,
    };
    let mut visor = base.cloned().unwrap_or(bare);
    c.replace_track(fields, "color", Quantity::COLOR, &mut visor.color);
    c.replace_track(fields, "opacity", Quantity::SHARE, &mut visor.opacity);
    visor.depth = c.scalar_or(fields, "depth", Quantity::SIZE, visor.depth);
    visor.ring = c.optional(fields, "ring", |c, node| c.unless_false(node, read_ring)).unwrap_or(visor.ring);
    visor.reticles = c.optional(fields, "reticles", |c, node| c.list(node, 0, read_reticle)).unwrap_or(visor.reticles);
    visor.tint = c.optional(fields, "tint", read_tint).or(visor.tint);
    c.count_items(visor.marks(), node.place).map(|()| visor)
}

fn read_ring(c: &mut Reader, node: &Node) -> Option<Ring> {
    let fields = c.open(node, &RING)?;
    let count = c.optional(fields, "ticks", |c, node| c.whole(node, 1, 720)).unwrap_or(40);
    let inset = c.scalar_or(fields, "inset", Quantity::ANY.within(0.01, 2.0), 0.95);
    let square = c
        .optional(fields, "shape", |c, node| c.choice(node, &[("ellipse", false), ("rectangle", true)]))
        .unwrap_or(false);
    let tick = |index: usize| {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * index as f64 / count as f64);
        let reach = if square { inset / cos.abs().max(sin.abs()) } else { inset };
        Tick { place: [reach * cos, reach * sin], angle: libm::atan2(sin, cos * c.outline.aspect).to_degrees() }
    };
    Some(Ring {
        ticks: (0..count).map(tick).collect(),
        clock: c.clock(),
        length: c.scalar_or(fields, "length", Quantity::SHARE, 0.018),
        sweep: c.optional(fields, "sweep", |c, node| c.scalar(node, Quantity::SOME_SECONDS)),
    })
}

fn read_reticle(c: &mut Reader, node: &Node) -> Option<Reticle> {
    let fields = c.open(node, &RETICLE)?;
    let key = c.exactly_one(fields, &["angle", "share"])?;
    Some(Reticle {
        radius: c.required(fields, key, |c, node| c.track(node, Quantity::ANY.within(0.0, 89.0)))?,
        angular: key == "angle",
        mark: c.track_or(fields, "screen", Quantity::MARK, [0.5; 2]),
        opacity: c.track_or(fields, "opacity", Quantity::SHARE, [1.0]),
    })
}

fn read_tint(c: &mut Reader, node: &Node) -> Option<Tint> {
    let fields = c.open(node, &TINT)?;
    let stops = Quantity::ANY.within(0.0, 60.0);
    Some(Tint {
        stops: c.track_or(fields, "stops", stops, [0.0]),
        cues: c.optional(fields, "on", |c, node| c.each(node.items(), Reader::cue)).unwrap_or_default(),
        depth: c.scalar_or(fields, "depth", stops, 1.0),
        limit: c.scalar_or(fields, "limit", stops, 6.0),
        shape: read_envelope(c, fields, [0.0, 0.04, 0.0, 0.9]),
    })
}
