//! The actors, sorted ahead of time by the work that a frame takes for each.

use super::simple_actor::{SimpleActor, axes_of, has_even_scale};
use crate::actors::appearance::{KnownLook, Look};
use crate::actors::material::Material;
use crate::data::{ActorState, Placed, RoleId};
use crate::film::Plan;
use glam::DVec3;
use shotlist_math::Pose;
use std::collections::HashSet;
use std::ops::Range;

/// Each actor is in one list for its pose. Its look is written with that pose if it is constant, and otherwise the
/// actor is also in one list for its look.
#[derive(Default)]
pub(crate) struct ActorPasses {
    /// The actors that take the shortcut for their poses, sorted by parent.
    pub simple: Vec<SimpleEntry>,
    /// Those of them that never move, each with its state worked out in advance.
    pub fixed: Vec<(usize, ActorState)>,
    /// The rest of them, in runs that share a parent.
    pub siblings: Vec<Siblings>,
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

impl SimpleEntry {
    /// Whether it only rides its parent, and carries nothing. Most parts of a set or a prop are like that.
    fn is_rigid_leaf(&self) -> bool {
        self.motion.is_rigid() && !self.is_parent
    }

    /// Its state, if it is rigid, on a parent that never moves.
    fn state_on(&self, parent: &Placed) -> ActorState {
        let Placed { pose, scale, visible, rig, .. } = self.motion.rest().on(parent, &axes_of(parent));
        let mut state = ActorState { pose, scale: scale.into(), visible, rig, ..ActorState::default() };
        self.look.iter().for_each(|look| look.write(&mut state));
        state
    }
}

pub(crate) struct Siblings {
    /// Their indices in `simple`.
    pub range: Range<usize>,
    /// How many of them, from the first, are rigid and carry nothing.
    pub rigid_leaves: usize,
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
        passes.sort_simple();
        passes
    }

    /// Sorts the simple actors into those that never move and runs of siblings.
    fn sort_simple(&mut self) {
        self.simple.sort_by_key(|entry| (entry.motion.parent, !entry.is_rigid_leaf()));
        for (index, entry) in (0..).zip(&self.simple) {
            self.simple_index[RoleId::actor(entry.actor).slot()] = Some(index);
        }
        let mut start = 0;
        for run in self.simple.chunk_by(|a, b| a.motion.parent == b.motion.parent) {
            let (mut range, mut rigid_leaves) =
                (start..start + run.len(), run.partition_point(SimpleEntry::is_rigid_leaf));
            start = range.end;
            if let Some(parent) = self.fixed_placing(run[0].motion.parent).filter(has_even_scale) {
                // The rigid parents are left among the siblings, which record where they are for their children.
                self.fixed.extend(run[..rigid_leaves].iter().map(|entry| (entry.actor, entry.state_on(&parent))));
                range.start += std::mem::take(&mut rigid_leaves);
            }
            if !range.is_empty() {
                self.siblings.push(Siblings { range, rigid_leaves });
            }
        }
    }

    /// Where an actor or the world is, if neither it nor anything that carries it ever moves.
    fn fixed_placing(&self, id: Option<RoleId>) -> Option<Placed> {
        let Some(id) = id else { return Some(Placed::alone(Pose::IDENTITY, DVec3::ONE)) };
        let actor = self.simple_actor(id).filter(|actor| actor.is_rigid())?;
        let parent = self.fixed_placing(actor.parent).filter(has_even_scale)?;
        Some(actor.rest().on(&parent, &axes_of(&parent)))
    }

    #[inline]
    pub fn simple_actor(&self, id: RoleId) -> Option<&SimpleActor> {
        self.simple_index[id.slot()].map(|index| &self.simple[index as usize].motion)
    }
}
