//! Writes every actor into a frame. Each pass does one kind of work, which keeps its loop tight.

use super::Sampler;
use super::placing::{Placed, Shown};
use crate::role::Who;
use crate::roster::{Look, Part, Tinted};
use crate::{ActorState, Frame};

pub(super) fn fill(cx: &mut Sampler, frame: &mut Frame) {
    let roster = &cx.plan.roster;
    roster.free.iter().for_each(|(actor, _)| cx.settle(Who::actor(*actor)));
    for (actor, look) in &roster.free {
        write(cx, &cx.work.placed[Who::actor(*actor).slot()].1, look, &mut frame.actors[*actor]);
    }
    for family in &roster.families {
        write_family(cx, &roster.parts[family.clone()], &mut frame.actors);
    }
    for Tinted { actor, body, on_model, material } in &roster.tinted {
        let state = &mut frame.actors[*actor];
        (state.body, state.surface) = (*body, material.eval(&mut cx.signals, *on_model));
    }
    roster.dressed.iter().for_each(|&actor| dress(cx, actor, frame));
    for &(actor, body, other) in &roster.copies {
        (frame.actors[actor].body, frame.actors[actor].surface) = (body, frame.actors[other].surface);
    }
}

/// Writes one actor, without its light or its clips.
pub(super) fn fill_one(cx: &mut Sampler, actor: usize, state: &mut ActorState) {
    let placed = cx.placed(Who::actor(actor));
    write(cx, &placed, &None, state);
    paint(cx, Who::actor(actor), state);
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
fn write_family(cx: &mut Sampler, parts: &[Part], states: &mut [ActorState]) {
    let parent = cx.under(&parts[0].fitting);
    if !parent.has_even_scale() {
        for part in parts {
            let placed = cx.placed(Who::actor(part.actor));
            write(cx, &placed, &part.look, &mut states[part.actor]);
        }
    } else if let Some(plain) = parent.if_plain() {
        carry_all(cx, &plain, parts, states);
    } else {
        carry_all(cx, &parent, parts, states);
    }
}

#[inline(always)]
fn carry_all(cx: &mut Sampler, parent: &Placed, parts: &[Part], states: &mut [ActorState]) {
    let axes = parent.axes();
    for Part { actor, fitting, is_parent, look } in parts {
        let (who, moved) = (Who::actor(*actor), &mut None);
        let placed = parent.carry(&axes, fitting.seat(who, cx, moved));
        write(cx, &placed, look, &mut states[*actor]);
        if *is_parent {
            cx.work.placed[who.slot()] = (cx.signals.stamp, placed);
        }
    }
}

#[inline(always)]
fn paint(cx: &mut Sampler, who: Who, state: &mut ActorState) {
    let role = cx.role(who);
    let material = &role.dressed_as.map_or(role, |other| cx.role(other)).material;
    state.surface = material.eval(&mut cx.signals, cx.plan.is_model(role.body));
    (state.held, state.live, state.body) = (cx.hold(who).is_some(), role.live, role.body);
}

/// Writes an actor's material, and adds its light and its clips.
#[inline(never)]
fn dress(cx: &mut Sampler, actor: usize, frame: &mut Frame) {
    let (who, state) = (Who::actor(actor), &mut frame.actors[actor]);
    let role = cx.role(who);
    paint(cx, who, state);
    if let Some(lamp) = role.lamp.as_ref().filter(|_| state.visible) {
        frame.lights.extend(lamp.eval(cx, who));
    }
    if role.clips.is_some() {
        let (playing, count) = cx.clips(who);
        frame.clips.extend_from_slice(&playing[..count]);
    }
}
