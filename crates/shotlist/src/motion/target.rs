//! Things to look at.

use crate::data::RoleId;
use crate::kit::{Channel, Quantity, Reader, Sampler, Track, parse_length};
use glam::DVec3;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};
use std::sync::Arc;

pub(crate) const TARGET: Ty =
    Ty::Any(&[Ty::Text, Ty::List(&Ty::Text), Ty::Track(&Ty::Point), Ty::Table(&BONE), Ty::Table(&FAR)]);

form! { BONE "Bone", "A bone or other node of an actor's model." {
    "actor": Text => "The actor.",
    "bone": Text => "The node's name, or that of a standard bone.",
}}

form! { FAR "Far target", "Something infinitely far away." {
    "direction": Point => "The way to it, in the world.",
    "light": Choice(&["key"]) => "The key light.",
}}

#[derive(Clone)]
pub(crate) enum Target {
    Point(Track<3>),
    Actor(RoleId),
    Bone(RoleId, Arc<str>),
    /// The middle of the box around these actors.
    Group(Arc<[usize]>),
    Direction(DVec3),
    KeyLight,
}

pub(crate) fn read_target(c: &mut Reader, node: &Node) -> Option<Target> {
    if let Some(id) = node.text().and_then(|name| c.find_actor(name)) {
        c.needs.push(Channel::Position(id));
        Some(Target::Actor(id))
    } else if node
        .items()
        .first()
        .and_then(Node::text)
        .is_some_and(|text| node.list().is_none() || parse_length(text).is_none())
    {
        let members = c.members(node)?;
        c.needs.extend(members.iter().map(|&actor| Channel::Position(RoleId::actor(actor))));
        Some(Target::Group(members.into()))
    } else if node.get("actor").or(node.get("bone")).is_some() {
        let fields = c.open(node, &BONE)?;
        let id = c.required(fields, "actor", if fields.has("bone") { Reader::posed } else { Reader::located })?;
        Some(
            c.optional(fields, "bone", |c, node| c.bone_named(id, node))
                .map_or(Target::Actor(id), |bone| Target::Bone(id, bone)),
        )
    } else if node.get("direction").or(node.get("light")).is_some() {
        let fields = c.open(node, &FAR)?;
        if c.exactly_one(fields, &["direction", "light"])? == "direction" {
            return c.required(fields, "direction", Reader::direction).map(Target::Direction);
        }
        c.needs.push(Channel::KeyLight);
        c.required(fields, "light", |c, node| c.choice(node, &[("key", ())])).map(|()| Target::KeyLight)
    } else {
        c.track(node, Quantity::LENGTH).map(Target::Point)
    }
}

/// A target that has a place, and so a distance.
pub(crate) fn read_near_target(c: &mut Reader, node: &Node) -> Option<Target> {
    match read_target(c, node)? {
        target if target.is_far() => {
            c.error(node.place, "a direction or a light has no place to measure from", "name an actor or a point")
        }
        target => Some(target),
    }
}

impl Target {
    /// The one actor that it is, or is on.
    pub fn actor(&self) -> Option<RoleId> {
        if let Self::Actor(id) | Self::Bone(id, _) = self { Some(*id) } else { None }
    }

    pub fn actors(&self) -> Vec<usize> {
        match self {
            Self::Group(members) => members.to_vec(),
            _ => self.actor().and_then(RoleId::index).into_iter().collect(),
        }
    }

    pub fn is_far(&self) -> bool {
        matches!(self, Self::Direction(_) | Self::KeyLight)
    }

    /// From `eye` to the target: in metres, or a unit vector if it is far.
    #[inline]
    pub fn seen_from(&self, eye: DVec3, cx: &mut (impl Sampler + ?Sized)) -> DVec3 {
        match self {
            Self::Point(track) => DVec3::from(track.eval(cx)) - eye,
            Self::Actor(id) => cx.position(*id) - eye,
            Self::Bone(id, bone) => DVec3::from(cx.bone(*id, bone).position) - eye,
            Self::Group(members) => {
                let ids = members.iter().map(|&actor| RoleId::actor(actor));
                middle_of(ids.map(|id| (cx.position(id) - eye, cx.drawn_extent(id).radius)))
            }
            Self::Direction(direction) => *direction,
            Self::KeyLight => cx.key_light(),
        }
    }
}

/// The middle of the box around some spheres, each given by its centre and radius.
pub(crate) fn middle_of(spheres: impl Iterator<Item = (DVec3, f64)>) -> DVec3 {
    let corners = spheres.map(|(centre, radius)| (centre - radius, centre + radius));
    corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map_or(DVec3::ZERO, |(low, high)| 0.5 * (low + high))
}
