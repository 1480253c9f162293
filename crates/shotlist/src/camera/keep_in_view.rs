//! Keeping a subject in view by pulling the camera in past whatever hides it.

use crate::data::{RoleId, Sightline};
use crate::kit::{Filter, Quantity, Reader, Sampler};
use glam::DVec3;
use shotlist_text::{Node, form};

form! { KEEP_IN_VIEW "Keep in view", "Pulls the camera along its line to the subject, at once, and lets it back out gently. The host casts the rays." {
    "subject": Text => "The actor.",
    "offset": Point => "From the actor to the point that must be seen, in world axes.",
    "margin": Length => "How far in front of an obstacle to stay. Default 0.2.",
    "recover": Duration => "The lag with which it goes back out. Default 0.4.",
}}

#[derive(Clone, Copy)]
pub(crate) struct KeepInView {
    pub subject: RoleId,
    pub shot: Option<usize>,
    offset: DVec3,
    margin: f64,
    recover: f64,
    pub filter: Filter,
}

pub(crate) fn read_keep_in_view(c: &mut Reader, node: &Node) -> Option<KeepInView> {
    let (subject, offset, margin, recover) = if node.is_table() {
        let fields = c.open(node, &KEEP_IN_VIEW)?;
        (
            c.required(fields, "subject", Reader::actor_index)?,
            c.optional(fields, "offset", Reader::point),
            c.optional(fields, "margin", |c, node| c.scalar(node, Quantity::EXTENT)),
            c.optional(fields, "recover", |c, node| c.scalar(node, Quantity::SOME_SECONDS)),
        )
    } else {
        (c.actor_index(node)?, None, None, None)
    };
    Some(KeepInView {
        subject: RoleId::actor(subject),
        shot: c.scope.shot,
        offset: offset.unwrap_or_default(),
        margin: margin.unwrap_or(0.2),
        recover: recover.unwrap_or(0.4),
        filter: c.filter(),
    })
}

impl KeepInView {
    /// The share of the sightline in use now.
    pub fn share(&self, cx: &mut impl Sampler) -> f64 {
        let clear = cx.clear_share();
        let state = self.filter.step(cx, RoleId::CAMERA, DVec3::ZERO, DVec3::splat(clear), |before, seconds| {
            DVec3::splat(clear.min(clear + (before.state.x - clear) * libm::exp(-seconds / self.recover)))
        });
        state.x
    }

    /// The camera's position after pulling in, and the line that it was pulled along.
    pub fn pull(&self, eye: [f64; 3], cx: &mut impl Sampler) -> ([f64; 3], Sightline) {
        let from = cx.position(self.subject) + self.offset;
        let pulled = DVec3::from(eye) + (from - DVec3::from(eye)) * (1.0 - self.share(cx));
        (
            pulled.into(),
            Sightline { from: from.into(), to: eye, subject: self.subject.index().unwrap_or(0), margin: self.margin },
        )
    }
}
