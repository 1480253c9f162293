//! The actors, sorted ahead of time by the work that a frame takes for each.

use crate::film::Plan;
use crate::fitting::Fitting;
use crate::material::Material;
use crate::role::Who;
use crate::{Shape, Surface};
use std::collections::HashSet;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Roster {
    /// The actors that are fittings, in order of their parents.
    pub parts: Vec<Part>,
    /// The runs of those that share a parent.
    pub families: Vec<Range<usize>>,
    /// Beside each film-wide role, its place in `parts`.
    places: Vec<Option<u32>>,
    /// Every other actor, with its look if that never changes.
    pub free: Vec<(usize, Option<Look>)>,
    /// Actors whose material changes, and nothing else of their look.
    pub tinted: Vec<Tinted>,
    /// Actors whose look depends on the shot, or that have a light or clips.
    pub dressed: Vec<usize>,
    /// Actors that show another's material, each with its body and that actor.
    pub copies: Vec<(usize, Option<usize>, usize)>,
}

pub(crate) struct Part {
    pub actor: usize,
    pub fitting: Fitting,
    pub is_parent: bool,
    pub look: Option<Look>,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub body: Option<usize>,
    pub surface: Surface,
}

pub(crate) struct Tinted {
    pub actor: usize,
    pub body: Option<usize>,
    pub on_model: bool,
    pub material: Material,
}

impl Roster {
    pub fn new(plan: &Plan) -> Self {
        let (mut varies, mut carries) = (vec![false; plan.roles.len()], vec![false; plan.roles.len()]);
        let recast = plan.shot_plans.iter().flat_map(|shot| shot.roles.iter().map(|recast| recast.0));
        recast.chain(plan.pauses.keys().copied()).for_each(|who| varies[who.slot()] = true);
        plan.roles.iter().filter_map(|role| role.parent.as_ref()).for_each(|parent| carries[parent.who.slot()] = true);
        // A model's default colour is not its parts'.
        let has_model: HashSet<Who> =
            plan.all_roles().filter(|(.., role)| plan.is_model(role.body)).map(|(_, who, _)| who).collect();

        let mut roster = Self { places: vec![None; plan.roles.len()], ..Self::default() };
        for (actor, role) in plan.roles.iter().skip(1).enumerate() {
            let (slot, body, on_model) = (Who::actor(actor).slot(), role.body, plan.is_model(role.body));
            let is_plain = !varies[slot] && !role.live && role.lamp.is_none() && role.clips.is_none();
            let mut look = None;
            match (role.dressed_as, role.material.constant(on_model)) {
                (None, Some(surface)) if is_plain => look = Some(Look { body, surface }),
                (None, None) if is_plain => {
                    roster.tinted.push(Tinted { actor, body, on_model, material: role.material.clone() });
                }
                (other, _) => match other.filter(|other| is_plain && !has_model.contains(other)).and_then(Who::index) {
                    Some(other) => roster.copies.push((actor, body, other)),
                    None => roster.dressed.push(actor),
                },
            }
            match Fitting::of(role).filter(|_| !varies[slot]) {
                Some(fitting) => roster.parts.push(Part { actor, fitting, is_parent: carries[slot], look }),
                None => roster.free.push((actor, look)),
            }
        }
        roster.parts.sort_by_key(|part| part.fitting.parent);
        for family in roster.parts.chunk_by(|a, b| a.fitting.parent == b.fitting.parent) {
            let start = roster.families.last().map_or(0, |last| last.end);
            roster.families.push(start..start + family.len());
        }
        for (place, part) in (0..).zip(&roster.parts) {
            roster.places[Who::actor(part.actor).slot()] = Some(place);
        }
        roster
    }

    #[inline]
    pub fn fitting(&self, who: Who) -> Option<&Fitting> {
        self.places[who.slot()].map(|place| &self.parts[place as usize].fitting)
    }
}

impl Plan {
    #[inline]
    pub fn is_model(&self, body: Option<usize>) -> bool {
        body.is_some_and(|body| matches!(self.bodies[body].shape, Shape::Model { .. }))
    }
}
