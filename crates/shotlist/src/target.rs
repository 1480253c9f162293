//! Things to look at.

use crate::compile::{Channel, Compiler, Quantity};
use crate::role::{BONE, Who};
use crate::stage::Sampler;
use crate::track::Track;
use glam::DVec3;
use shotlist_math::Time;
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::schema::Ty;
use std::sync::Arc;

pub(crate) const TARGET: Ty =
    Ty::Any(&[Ty::Text, Ty::List(&Ty::Text), Ty::Track(&Ty::Point), Ty::Table(&BONE), Ty::Table(&FAR)]);

form! { FAR "Far target", "Something infinitely far away." {
    "direction": Point => "The way to it, in the world.",
    "light": Choice(&["key"]) => "The key light.",
}}

#[derive(Clone)]
pub(crate) enum Target {
    Point(Track<3>),
    Actor(Who),
    Bone(Who, Arc<str>),
    /// The middle of the box around these actors.
    Group(Arc<[usize]>),
    Direction(DVec3),
    KeyLight,
}

impl Compiler<'_> {
    pub(crate) fn target(&mut self, node: &Node) -> Option<Target> {
        if let Some(who) = node.text().and_then(|name| self.find_actor(name)) {
            self.needs.push(Channel::Position(who));
            Some(Target::Actor(who))
        } else if node
            .items()
            .first()
            .and_then(Node::text)
            .is_some_and(|text| node.list().is_none() || crate::compile::parse_length(text).is_none())
        {
            let members = self.troupe(node)?;
            self.needs.extend(members.iter().map(|&actor| Channel::Position(Who::actor(actor))));
            Some(Target::Group(members.into()))
        } else if node.get("actor").or(node.get("bone")).is_some() {
            let fields = self.open(node, &BONE)?;
            let who = self.required(fields, "actor", if fields.has("bone") { Self::posed } else { Self::located })?;
            Some(
                self.optional(fields, "bone", |c, node| c.bone(who, node))
                    .map_or(Target::Actor(who), |bone| Target::Bone(who, bone)),
            )
        } else if node.get("direction").or(node.get("light")).is_some() {
            let fields = self.open(node, &FAR)?;
            if self.exactly_one(fields, &["direction", "light"])? == "direction" {
                return self.required(fields, "direction", Self::direction).map(Target::Direction);
            }
            self.needs.push(Channel::KeyLight);
            self.required(fields, "light", |c, node| c.choice(node, &[("key", ())])).map(|()| Target::KeyLight)
        } else {
            self.track(node, Quantity::LENGTH).map(Target::Point)
        }
    }

    /// A target that has a place, and so a distance.
    pub(crate) fn near_target(&mut self, node: &Node) -> Option<Target> {
        match self.target(node)? {
            target if target.is_far() => self.error(
                node.place,
                "a direction or a light has no place to measure from",
                "name an actor or a point",
            ),
            target => Some(target),
        }
    }
}

impl Target {
    /// The one actor that it is, or is on.
    pub fn actor(&self) -> Option<Who> {
        if let Self::Actor(who) | Self::Bone(who, _) = self { Some(*who) } else { None }
    }

    pub fn actors(&self) -> Vec<usize> {
        match self {
            Self::Group(members) => members.to_vec(),
            _ => self.actor().and_then(Who::index).into_iter().collect(),
        }
    }

    pub fn is_far(&self) -> bool {
        matches!(self, Self::Direction(_) | Self::KeyLight)
    }

    /// From `eye` to the target: in metres, or a unit vector if it is far.
    #[inline]
    pub fn seen_from(&self, eye: DVec3, cx: &mut Sampler, time: Time) -> DVec3 {
        match self {
            Self::Point(track) => DVec3::from(track.eval(&mut cx.signals, time)) - eye,
            Self::Actor(who) => cx.position(*who) - eye,
            Self::Bone(who, bone) => DVec3::from(cx.bone(*who, bone).position) - eye,
            Self::Group(members) => {
                let corners = members.iter().map(|&actor| {
                    let (centre, radius) =
                        (cx.position(Who::actor(actor)) - eye, cx.drawn_extent(Who::actor(actor)).radius);
                    (centre - radius, centre + radius)
                });
                corners
                    .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
                    .map_or(DVec3::ZERO, |(low, high)| 0.5 * (low + high))
            }
            Self::Direction(direction) => *direction,
            Self::KeyLight => cx.key_light(),
        }
    }
}
