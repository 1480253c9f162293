//! Writes every actor into a frame. Each pass does one kind of work, which keeps its loop tight.

use super::placing::Shown;
use super::sampler::ShotSampler;
use super::shortcuts::actor_passes::{ChangingMaterial, Siblings, SimpleEntry};
use super::shortcuts::simple_actor::{axes_of, has_even_scale};
use crate::actors::appearance::Look;
use crate::data::{ActorState, Frame, Placed, RoleId};
use crate::kit::Sampler;
use glam::DVec3;

pub(super) fn fill(cx: &mut ShotSampler, frame: &mut Frame) {
    let passes = &cx.prepared.passes;
    passes.general.iter().for_each(|(actor, _)| cx.ensure_placed(RoleId::actor(*actor)));
    for (actor, look) in &passes.general {
        write_pose(cx, &cx.work.placed[RoleId::actor(*actor).slot()].1, look, &mut frame.actors[*actor]);
    }
    passes.fixed.iter().for_each(|(actor, state)| frame.actors[*actor] = *state);
    for Siblings { range, rigid_leaves } in &passes.siblings {
        write_siblings(cx, &passes.simple[range.clone()], *rigid_leaves, &mut frame.actors);
    }
    for ChangingMaterial { actor, look, on_model, material } in &passes.changing_materials {
        Look { surface: material.eval(cx, *on_model), ..*look }.write(&mut frame.actors[*actor]);
    }
    passes.general_looks.iter().for_each(|&actor| write_appearance(cx, actor, frame));
    // This pass comes last, because it copies what the others wrote.
    for (actor, look, other) in &passes.borrowed_materials {
        Look { surface: frame.actors[*other].surface, ..*look }.write(&mut frame.actors[*actor]);
    }
}

/// Writes some actors, to the same bits as [`fill`] does.
pub(super) fn fill_some(cx: &mut ShotSampler, actors: &[usize], frame: &mut Frame) {
    // Solvers leave notes as they run, so they run in the same order here.
    let passes = &cx.prepared.passes;
    let general = actors.iter().map(|&actor| RoleId::actor(actor)).filter(|&id| passes.simple_actor(id).is_none());
    general.for_each(|id| cx.ensure_placed(id));
    for &actor in actors {
        let placed = cx.placed(RoleId::actor(actor));
        write_pose(cx, &placed, &None, &mut frame.actors[actor]);
        write_appearance(cx, actor, frame);
    }
}

/// Writes an actor's pose, and its look too if that is constant.
#[inline(always)]
fn write_pose(cx: &ShotSampler, placed: &Placed, look: &Option<Look>, state: &mut ActorState) {
    let Shown { pose, scale, squeeze } = cx.compensated(placed);
    (state.pose, state.scale, state.squeeze) = (pose, scale.into(), squeeze);
    (state.visible, state.rig, state.held, state.live) = (placed.visible, placed.rig, false, false);
    if let Some(look) = look {
        look.write(state);
    }
}

#[inline(never)]
fn write_siblings(cx: &mut ShotSampler, siblings: &[SimpleEntry], rigid_leaves: usize, states: &mut [ActorState]) {
    let parent = cx.parent_of(&siblings[0].motion);
    if !has_even_scale(&parent) {
        for entry in siblings {
            let placed = cx.placed(RoleId::actor(entry.actor));
            write_pose(cx, &placed, &entry.look, &mut states[entry.actor]);
        }
    } else if parent.warp.is_none() && parent.scale == DVec3::ONE {
        // Spelling those two out as constants gives the commonest case a loop of its own, with no scaling or warping.
        write_on(cx, &Placed { warp: None, scale: DVec3::ONE, ..parent }, siblings.split_at(rigid_leaves), states);
    } else {
        write_on(cx, &parent, siblings.split_at(rigid_leaves), states);
    }
}

#[inline(always)]
fn write_on(
    cx: &mut ShotSampler,
    parent: &Placed,
    (rigid_leaves, others): (&[SimpleEntry], &[SimpleEntry]),
    states: &mut [ActorState],
) {
    let axes = axes_of(parent);
    // This loop calls nothing, so the parent can stay in registers.
    for SimpleEntry { actor, motion, look, .. } in rigid_leaves {
        write_pose(cx, &motion.rest().on(parent, &axes), look, &mut states[*actor]);
    }
    for SimpleEntry { actor, motion, is_parent, look } in others {
        let (id, room) = (RoleId::actor(*actor), &mut None);
        let placed = motion.placement(id, cx, room).on(parent, &axes);
        write_pose(cx, &placed, look, &mut states[*actor]);
        if *is_parent {
            cx.work.placed[id.slot()] = (cx.now.stamp(), placed);
        }
    }
}

#[inline(always)]
fn write_look(cx: &mut ShotSampler, id: RoleId, state: &mut ActorState) {
    let role = cx.role(id);
    let material = &role.appearance.material_of.map_or(role, |other| cx.role(other)).appearance.material;
    role.appearance.look(material, cx).write(state);
    (state.held, state.live) = (cx.hold(id).is_some(), role.live);
}

/// Writes an actor's look, and adds its light and its clips to the frame.
#[inline(never)]
fn write_appearance(cx: &mut ShotSampler, actor: usize, frame: &mut Frame) {
    let (id, state) = (RoleId::actor(actor), &mut frame.actors[actor]);
    let role = cx.role(id);
    write_look(cx, id, state);
    if let Some(lamp) = role.appearance.lamp.as_ref().filter(|_| state.visible) {
        frame.lights.extend(lamp.eval(cx, id, role.parent.as_ref().map(|parent| parent.id)));
    }
    if role.appearance.clips.is_some() {
        cx.clips(id).with(|playing| frame.clips.extend_from_slice(playing));
    }
    cx.write_pose(actor, frame);
}
