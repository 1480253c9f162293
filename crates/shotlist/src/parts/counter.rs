//! A seven-segment counter, canted to the eye.

use super::fixed_to;
use crate::aim::{Aim, AimForm};
use crate::compile::{Compiler, Fields, Provenance, Quantity};
use crate::film::Plan;
use crate::inspect::{AimKind, Counter};
use crate::material::Material;
use crate::role::{Role, Who};
use crate::stage::{At, Sampler};
use crate::track::{Change, Track};
use crate::{Body, Shape};
use glam::DVec3;
use shotlist_math::{Time, rotation};
use shotlist_text::Node;
use shotlist_text::form;
use std::iter::successors;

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
pub(crate) struct Segment {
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

/// A rotation that preparing solves.
pub(crate) struct Cant {
    pub who: Who,
    pub time: Time,
}

impl Cant {
    /// In the parent's axes.
    pub fn solve(&self, cx: &mut Sampler) -> [f64; 4] {
        let (eye, centre) = (cx.placed(Who::CAMERA).pose, cx.position(self.who));
        let facing = rotation::look(
            (centre - DVec3::from(eye.position)).into(),
            rotation::rotate(eye.rotation, [0.0, 1.0, 0.0]),
        );
        let carrier = cx.carrier(self.who).map_or(rotation::IDENTITY, |(pose, _)| pose.rotation);
        facing.map_or(rotation::IDENTITY, |facing| rotation::compose(rotation::inverse(carrier), facing))
    }
}

impl Plan {
    /// Whether it is a canted counter, or is carried by one at this time.
    pub fn is_canted(&self, who: Who, time: Time) -> bool {
        let shot = Some(self.shot_at(time));
        let mut carriers = successors(Some(who), |&who| Some(self.role_in(shot, who).parent.as_ref()?.who));
        carriers.any(|who| self.cants.iter().any(|cant| cant.who == who))
    }
}

struct Canted(usize);

impl AimForm for Canted {
    fn eval(&self, cx: &mut Sampler, _: At) -> [f64; 4] {
        cx.set.cants.get(self.0).copied().unwrap_or(rotation::IDENTITY)
    }

    fn kind(&self) -> AimKind {
        AimKind::Fixed
    }

    fn is_carried(&self) -> bool {
        true
    }
}

impl Compiler<'_> {
    fn digits(&mut self, fields: Fields) -> usize {
        self.optional(fields, "digits", |c, node| c.whole(node, 1, 9)).unwrap_or(2)
    }

    /// The parts that an actor with these fields has by being a counter.
    pub(super) fn segment_names(&mut self, actor: Fields) -> Vec<String> {
        let digits =
            self.optional(actor, "counter", |c, node| c.open(node, &COUNTER)).map_or(0, |fields| self.digits(fields));
        (1..=digits).flat_map(|place| LAYOUT.map(|(letter, ..)| format!("{place}{letter}"))).collect()
    }

    pub(super) fn counter(&mut self, node: &Node, role: &mut Role) -> Option<()> {
        let (fields, who) = (self.open(node, &COUNTER)?, self.who());
        let (digits, height) = (self.digits(fields), self.scalar_or(fields, "height", Quantity::SIZE, 0.012));
        let glows = [("unlit", 0.04), ("glow", 2.0)]
            .map(|(key, usual)| [self.scalar_or(fields, key, Quantity::ANY.within(0.0, 1e6), usual)]);
        let zeros = self.optional(fields, "zeros", Self::flag).unwrap_or(true);
        let color = self.track_or(fields, "color", Quantity::COLOR, [1.0, 0.32, 0.04]);
        let (recess, margin) = (self.length_or(fields, "recess", 0.0), self.length_or(fields, "margin", 0.25 * height));
        let signal = self.required(fields, "signal", Self::signal)?;
        if let Some(time) = self.optional(fields, "face_eye_at", Self::moment) {
            role.aim = Some(Aim::generated(Canted(self.plan.cants.len()), Provenance::default()).into());
            self.plan.cants.push(Cant { who, time });
        }
        let body = role.body.map(|body| &self.plan.bodies[body]);
        let face = body.and_then(|body| Some(body.turned(body.shape.bounds()?))).map_or(0.0, |[_, most]| most.z);
        for (place, (bit, (letter, x, y, upright))) in
            (0..digits).flat_map(|place| (0..).zip(LAYOUT).map(move |segment| (place, segment)))
        {
            let size = if upright { [STROKE, 0.34, 0.04] } else { [0.36, STROKE, 0.04] }.map(|side| side * height);
            let body = self.intern(Body { shape: Shape::Box { size, bevel: 0.0 }, turn: rotation::IDENTITY });
            let across = x + PITCH * (0.5 * (digits - 1) as f64 - place as f64);
            let segment = Segment { unit: 10u64.pow(place as u32), bit, zeros };
            let material = Material {
                color: Some(Track::Constant([0.004; 3])),
                // Black metal has no shine to outdo an unlit segment.
                metallic: Track::of(1.0),
                roughness: Track::of(1.0),
                glow: Track::changing(Change::Segment { signal, segment, values: glows }, Quantity::AMOUNT),
                glow_color: Some(color.clone()),
                ..Material::default()
            };
            let part = self.part(&format!("{}{letter}", place + 1))?;
            self.plan.roles[part.slot()] = Role {
                body: Some(body),
                material,
                ..fixed_to(who, [across * height, y * height, face + 0.02 * height], node.place)
            };
        }
        let viewing_angle = if recess > 0.0 { libm::atan(margin / recess).to_degrees() } else { 90.0 };
        self.plan.counters.push(Counter {
            actor: who.index()?,
            signal,
            digits,
            size: [PITCH * digits as f64 * height, height],
            viewing_angle,
        });
        Some(())
    }
}
