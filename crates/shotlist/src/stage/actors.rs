//! Writes every actor into a frame. Each pass does one kind of work, which keeps its loop tight.

use super::Sampler;
use super::placing::{Placed, Shown};
use crate::fitting::{Leaf, Look};
use crate::role::Who;
use crate::{ActorState, Frame};

pub(super) fn fill(cx: &mut Sampler, frame: &mut Frame) {
    let fittings = &cx.plan.fittings;
    fittings.branches.iter().for_each(|(actor, _)| cx.settle(Who::actor(*actor)));
    for (actor, look) in &fittings.branches {
        write(cx, &cx.work.placed[Who::actor(*actor).slot()].1, look, &mut frame.actors[*actor]);
    }
    for (parent, leaves) in &fittings.leaves {
        write_leaves(cx, *parent, leaves, &mut frame.actors);
    }
    fittings.changing.iter().for_each(|&actor| dress(cx, actor, frame));
    for &(actor, body, other) in &fittings.copies {
        (frame.actors[actor].body, frame.actors[actor].surface) = (body, frame.actors[other].surface);
    }
}

#[inline(always)]
fn write(cx: &Sampler, placed: &Placed, look: &Option<Look>, state: &mut ActorState) {
    let Shown { pose, scale, squeeze } = cx.show(placed);
    (state.pose, state.scale, state.squeeze) = (pose, scale.into(), squeeze);
    (state.visible, state.rig, state.held, state.live) = (placed.visible, placed.rig, false, false);
    if let Some(look) = look {
        (state.body, state.surface) = (look.body, look.surface);
    }
}

#[inline(never)]
fn write_leaves(cx: &mut Sampler, parent: Who, leaves: &[Leaf], states: &mut [ActorState]) {
    let parent = cx.placed(parent);
    if parent.even_scale().is_none() {
        for leaf in leaves {
            let placed = cx.placed(Who::actor(leaf.actor));
            write(cx, &placed, &leaf.look, &mut states[leaf.actor]);
        }
        return;
    }
    let axes = parent.axes();
    for Leaf { actor, rigid, look } in leaves {
        write(cx, &parent.carry(&axes, rigid), look, &mut states[*actor]);
    }
}

/// Writes an actor's material, and adds its light and its clips.
#[inline(never)]
fn dress(cx: &mut Sampler, actor: usize, frame: &mut Frame) {
    let (who, state) = (Who::actor(actor), &mut frame.actors[actor]);
    let role = cx.role(who);
    let material = &role.dressed_as.map_or(role, |other| cx.role(other)).material;
    state.surface = material.eval(&mut cx.signals, cx.plan.is_model(role.body));
    (state.held, state.live, state.body) = (cx.hold(who).is_some(), role.live, role.body);
    if let Some(lamp) = role.lamp.as_ref().filter(|_| state.visible) {
        frame.lights.extend(lamp.eval(cx, who));
    }
    if role.clips.is_some() {
        let (playing, count) = cx.clips(who);
        frame.clips.extend_from_slice(&playing[..count]);
    }
}
