//! The actors, sorted ahead of time by the work that a frame takes for each.

use super::simple_actor::SimpleActor;
use crate::actors::appearance::{KnownLook, Look};
use crate::actors::material::Material;
use crate::data::RoleId;
use crate::film::Plan;
use std::collections::HashSet;
use std::ops::Range;

/// Each actor is in one list for its pose. Its look is written with that pose if it is constant, and otherwise the
/// actor is also in one list for its look.
#[derive(Default)]
pub(crate) struct ActorPasses {
    /// The actors that take the shortcut for their poses, sorted by parent.
    pub simple: Vec<SimpleEntry>,
    /// The runs of `simple` that share a parent.
    pub siblings: Vec<Range<usize>>,
    /// For each role's slot, its index in `simple` if it is there.
    simple_index: Vec<Option<u32>>,
    /// The actors whose poses take the general path, each with its look if that is constant.
    pub general: Vec<(usize, Option<Look>)>,

    /// The actors whose looks are constant but for their own materials.
    pub changing_materials: Vec<ChangingMaterial>,
    /// The actors whose looks depend on the shot, or that have a light or clips.
    pub general_looks: Vec<usize>,
    /// The actors that show another's material: each with the rest of its look, and that other actor.
    pub borrowed_materials: Vec<(usize, Look, usize)>,
}

pub(crate) struct SimpleEntry {
    pub actor: usize,
    pub motion: SimpleActor,
    /// Whether anything is parented to it, and so will ask for its pose.
    pub is_parent: bool,
    pub look: Option<Look>,
}

pub(crate) struct ChangingMaterial {
    pub actor: usize,
    pub look: Look,
    pub on_model: bool,
    pub material: Material,
}

impl ActorPasses {
    pub fn new(plan: &Plan) -> Self {
        let outline = &plan.outline;
        let (mut overridden, mut is_parent) = (vec![false; plan.roles.len()], vec![false; plan.roles.len()]);
        plan.shot_plans.iter().flat_map(|shot| &shot.roles).for_each(|(id, _)| overridden[id.slot()] = true);
        plan.roles.iter().filter_map(|role| role.parent.as_ref()).for_each(|parent| is_parent[parent.id.slot()] = true);
        // A material with no colour is white on a model and grey on a shape, so a model's surface cannot be copied.
        let has_model: HashSet<RoleId> =
            plan.all_roles().filter(|(.., role)| outline.is_model(role.appearance.body)).map(|(_, id, _)| id).collect();

        let mut passes = Self { simple_index: vec![None; plan.roles.len()], ..Self::default() };
        for (actor, role) in plan.roles.iter().skip(1).enumerate() {
            let (id, appearance) = (RoleId::actor(actor), &role.appearance);
            let varies_by_shot = overridden[id.slot()] || outline.holds.is_ever_held(id);
            let mut constant_look = None;
            // Only the general pass writes `held` and `live`.
            match appearance.known_look(outline).filter(|_| !varies_by_shot && !role.live) {
                Some(KnownLook::Whole(look)) => constant_look = Some(look),
                Some(KnownLook::ExceptMaterial(look)) => {
                    let (on_model, material) = (outline.is_model(look.body), appearance.material.clone());
                    passes.changing_materials.push(ChangingMaterial { actor, look, on_model, material });
                }
                Some(KnownLook::ExceptMaterialOf(look, other)) if !has_model.contains(&other) => {
                    passes.borrowed_materials.extend(other.index().map(|other| (actor, look, other)));
                }
                Some(KnownLook::ExceptMaterialOf(..)) | None => passes.general_looks.push(actor),
            }
            match SimpleActor::of(role).filter(|_| !varies_by_shot) {
                Some(motion) => passes.simple.push(SimpleEntry {
                    actor,
                    motion,
                    is_parent: is_parent[id.slot()],
                    look: constant_look,
                }),
                None => passes.general.push((actor, constant_look)),
            }
        }
        passes.simple.sort_by_key(|entry| entry.motion.parent);
        for siblings in passes.simple.chunk_by(|a, b| a.motion.parent == b.motion.parent) {
            let start = passes.siblings.last().map_or(0, |last| last.end);
            passes.siblings.push(start..start + siblings.len());
        }
        for (index, entry) in (0..).zip(&passes.simple) {
            passes.simple_index[RoleId::actor(entry.actor).slot()] = Some(index);
        }
        passes
    }

    #[inline]
    pub fn simple_actor(&self, id: RoleId) -> Option<&SimpleActor> {
        self.simple_index[id.slot()].map(|index| &self.simple[index as usize].motion)
    }
}
