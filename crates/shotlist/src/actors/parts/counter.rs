//! A seven-segment counter, which can be turned to face the eye.

use super::{find_part, fixed_to, length_or};
use crate::actors::appearance::Appearance;
use crate::actors::body::intern_body;
use crate::actors::material::Material;
use crate::actors::role::Role;
use crate::data::{AimKind, Body, Counter, RoleId, Shape};
use crate::kit::{Change, Fields, Provenance, Quantity, Reader, Sampler, Track};
use crate::motion::aim::{Aim, AimForm};
use glam::DVec3;
use shotlist_math::{Time, rotation};
use shotlist_text::{Node, form};

form! { COUNTER "Counter", "Digits on the +Z face of the actor's body. Each segment is a part, from `1a` to `1g` for the units." {
    "signal": Text => "The signal to show, rounded.",
    "digits": Number => "How many. Default 2.",
    "height": Length => "A digit's height. Default 12 mm.",
    "color": Track(&Color) => "Their colour.",
    "glow": Number => "A lit segment's glow. Default 2.",
    "unlit": Number => "An unlit segment's glow. Default 0.04.",
    "zeros": Flag => "Whether to show leading zeros. Default true.",
    "face_eye_at": Moment => "Cants it, once and for all, so that it squarely faces the camera at this time. It replaces `aim`.",
    "recess": Length => "How deep the digits are set, for `check` to judge the angle that they can be read from.",
    "margin": Length => "How far the recess's wall is from them. Default: a quarter of their height.",
}}

/// Bits 0 to 6 are the segments a to g.
const FIGURES: [u8; 10] = [0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F];

/// Each segment's middle, in digit heights, and whether it stands upright.
const LAYOUT: [(char, f64, f64, bool); 7] = [
    ('a', 0.0, 0.44, false),
    ('b', 0.23, 0.22, true),
    ('c', 0.23, -0.22, true),
    ('d', 0.0, -0.44, false),
    ('e', -0.23, -0.22, true),
    ('f', -0.23, 0.22, true),
    ('g', 0.0, 0.0, false),
];
const PITCH: f64 = 0.78;
const STROKE: f64 = 0.12;

#[derive(Clone, Copy)]
struct Segment {
    /// Ten to the power of the digit's place.
    unit: u64,
    bit: u8,
    zeros: bool,
}

impl Segment {
    #[inline]
    pub fn is_lit(self, value: f64) -> bool {
        let shifted = (value + 0.5) as u64 / self.unit;
        (shifted > 0 || self.zeros || self.unit == 1) && FIGURES[(shifted % 10) as usize] >> self.bit & 1 == 1
    }
}

/// A counter that is turned, once and for all, to face the camera at a given time. Preparing solves that turn.
pub(crate) struct EyeFacing {
    pub id: RoleId,
    pub time: Time,
}

/// The rotation solved for each of the film's [`EyeFacing`]s. It is empty until they have been solved.
#[derive(Default)]
pub(crate) struct EyeFacings(pub Vec<[f64; 4]>);

impl EyeFacing {
    /// The rotation that faces the camera, in the parent's axes.
    pub fn solve(&self, cx: &mut dyn Sampler) -> [f64; 4] {
        let (eye, centre) = (cx.placed(RoleId::CAMERA).pose, cx.position(self.id));
        let facing = rotation::look(
            (centre - DVec3::from(eye.position)).into(),
            rotation::rotate(eye.rotation, [0.0, 1.0, 0.0]),
        );
        let carrier = cx.carrier(self.id).map_or(rotation::IDENTITY, |(pose, _)| pose.rotation);
        facing.map_or(rotation::IDENTITY, |facing| rotation::compose(rotation::inverse(carrier), facing))
    }
}

struct FacingEye(usize);

impl AimForm for FacingEye {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> [f64; 4] {
        cx.prepared().get::<EyeFacings>().0.get(self.0).copied().unwrap_or(rotation::IDENTITY)
    }

    fn kind(&self) -> AimKind {
        AimKind::Fixed
    }

    fn is_carried(&self) -> bool {
        true
    }
}

fn read_digits(c: &mut Reader, fields: Fields) -> usize {
    c.optional(fields, "digits", |c, node| c.whole(node, 1, 9)).unwrap_or(2)
}

/// The parts that an actor with these fields has by being a counter.
pub(super) fn segment_names(c: &mut Reader, actor: Fields) -> Vec<String> {
    let digits =
        c.optional(actor, "counter", |c, node| c.open(node, &COUNTER)).map_or(0, |fields| read_digits(c, fields));
    (1..=digits).flat_map(|place| LAYOUT.map(|(letter, ..)| format!("{place}{letter}"))).collect()
}

pub(super) fn read_counter(c: &mut Reader, node: &Node, role: &mut Role, roles: &mut [Role]) -> Option<()> {
    let (fields, id) = (c.open(node, &COUNTER)?, c.role());
    let (digits, height) = (read_digits(c, fields), c.scalar_or(fields, "height", Quantity::SIZE, 0.012));
    let glows = [("unlit", 0.04), ("glow", 2.0)]
        .map(|(key, usual)| [c.scalar_or(fields, key, Quantity::ANY.within(0.0, 1e6), usual)]);
    let zeros = c.optional(fields, "zeros", Reader::flag).unwrap_or(true);
    let color = c.track_or(fields, "color", Quantity::COLOR, [1.0, 0.32, 0.04]);
    let (recess, margin) = (length_or(c, fields, "recess", 0.0), length_or(c, fields, "margin", 0.25 * height));
    let signal = c.required(fields, "signal", Reader::signal_named)?;
    if let Some(time) = c.optional(fields, "face_eye_at", |c, node| c.on_screen(|c| c.moment(node))) {
        let facings = c.tables.entry::<Vec<EyeFacing>>();
        role.aim = Some(Aim::generated(FacingEye(facings.len()), Provenance::default()).into());
        facings.push(EyeFacing { id, time });
    }
    let body = role.appearance.body.map(|body| &c.outline.bodies[body]);
    let face = body.and_then(|body| Some(body.turned(body.shape.bounds()?))).map_or(0.0, |[_, most]| most.z);
    for (place, (bit, (letter, x, y, upright))) in
        (0..digits).flat_map(|place| (0..).zip(LAYOUT).map(move |segment| (place, segment)))
    {
        let size = if upright { [STROKE, 0.34, 0.04] } else { [0.36, STROKE, 0.04] }.map(|side| side * height);
        let body =
            intern_body(c, Body { shape: Shape::Box { size, bevel: 0.0 }, turn: rotation::IDENTITY, hide: Vec::new() });
        let across = x + PITCH * (0.5 * (digits - 1) as f64 - place as f64);
        let segment = Segment { unit: 10u64.pow(place as u32), bit, zeros };
        let glow = move |value| glows[usize::from(segment.is_lit(value))];
        let material = Material {
            color: Some(Track::Constant([0.004; 3])),
            // Black metal has no shine to outdo an unlit segment.
            metallic: Track::of(1.0),
            roughness: Track::of(1.0),
            glow: Track::changing(Change::Mapped { signal, map: Box::new(glow) }, Quantity::AMOUNT),
            glow_color: Some(color.clone()),
            ..Material::default()
        };
        let part = find_part(c, &format!("{}{letter}", place + 1))?;
        roles[part.slot()] = Role {
            appearance: Appearance::of_part(Some(body), material, None),
            ..fixed_to(id, [across * height, y * height, face + 0.02 * height], node.place)
        };
    }
    let viewing_angle = if recess > 0.0 { libm::atan(margin / recess).to_degrees() } else { 90.0 };
    c.outline.counters.push(Counter {
        actor: id.index()?,
        signal,
        digits,
        size: [PITCH * digits as f64 * height, height],
        viewing_angle,
    });
    Some(())
}
