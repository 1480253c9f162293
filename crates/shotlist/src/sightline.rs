//! Keeping a subject in view by pulling the camera in past whatever hides it.

use crate::compile::{Compiler, Quantity};
use crate::role::Who;
use crate::stage::{Filter, Sampler};
use glam::DVec3;
use shotlist_text::Node;
use shotlist_text::form;

form! { KEEP_IN_VIEW "Keep in view", "Pulls the camera along its line to the subject, at once, and lets it back out gently. The host casts the rays." {
    "subject": Text => "The actor.",
    "offset": Point => "From the actor to the point that must be seen, in world axes.",
    "margin": Length => "How far in front of an obstacle to stay. Default 0.2.",
    "recover": Duration => "The lag with which it goes back out. Default 0.4.",
}}

/// A ray that the film wants cast: from the subject out to where the camera would be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sightline {
    /// The point on the subject.
    pub from: [f64; 3],
    /// The camera before it is pulled in.
    pub to: [f64; 3],
    /// The subject, which the ray should pass through, parts and all.
    pub subject: usize,
    margin: f64,
}

impl Sightline {
    /// The share of the line that the camera may use, given the distance to the first hit.
    pub(crate) fn clear_share(&self, hit: Option<f64>) -> f64 {
        let length = DVec3::from(self.from).distance(self.to.into());
        // The camera never comes all the way in, where it would have no direction.
        hit.filter(|hit| *hit < length && length > 0.0)
            .map_or(1.0, |hit| ((hit - self.margin) / length).clamp(0.02, 1.0))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct KeepInView {
    pub subject: Who,
    pub shot: Option<usize>,
    offset: DVec3,
    margin: f64,
    recover: f64,
    filter: Filter,
}

impl Compiler<'_> {
    pub(crate) fn keep_in_view(&mut self, node: &Node) -> Option<KeepInView> {
        let (subject, offset, margin, recover) = if node.is_table() {
            let fields = self.open(node, &KEEP_IN_VIEW)?;
            (
                self.required(fields, "subject", Self::prop)?,
                self.optional(fields, "offset", Self::point),
                self.optional(fields, "margin", |c, node| c.scalar(node, Quantity::EXTENT)),
                self.optional(fields, "recover", |c, node| c.scalar(node, Quantity::SOME_SECONDS)),
            )
        } else {
            (self.prop(node)?, None, None, None)
        };
        Some(KeepInView {
            subject: Who::actor(subject),
            shot: self.scope.shot,
            offset: offset.unwrap_or_default(),
            margin: margin.unwrap_or(0.2),
            recover: recover.unwrap_or(0.4),
            filter: self.filter(),
        })
    }
}

impl KeepInView {
    /// The share of the sightline in use now.
    pub fn share(&self, cx: &mut Sampler) -> f64 {
        let clear = cx.clear_share();
        let state = cx.step(self.filter, Who::CAMERA, DVec3::ZERO, DVec3::splat(clear), |before, seconds| {
            DVec3::splat(clear.min(clear + (before.state.x - clear) * libm::exp(-seconds / self.recover)))
        });
        state.x
    }

    /// The camera's position after pulling in, and the line that it was pulled along.
    pub fn pull(&self, eye: [f64; 3], cx: &mut Sampler) -> ([f64; 3], Sightline) {
        let from = cx.position(self.subject) + self.offset;
        let pulled = DVec3::from(eye) + (from - DVec3::from(eye)) * (1.0 - self.share(cx));
        (
            pulled.into(),
            Sightline { from: from.into(), to: eye, subject: self.subject.index().unwrap_or(0), margin: self.margin },
        )
    }
}
