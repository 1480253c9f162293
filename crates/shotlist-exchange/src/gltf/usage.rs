//! A first pass over the film, which finds the bodies, lights and changes of surface that the file must provide for.

use super::light::{self, LightId};
use super::on_stage::OnStage;
use super::timeline::Timeline;
use super::tolerance::reach;
use shotlist::{Cone, Film, Shape, Stage, Surface};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct Usage {
    pub actors: Vec<ActorUsage>,
    /// Each has its beam when that is first seen, if it is ever a spot light.
    pub lights: BTreeMap<LightId, Option<Cone>>,
    /// Whether a distant light shines on the camera's rig alone.
    pub rig_suns: bool,
}

/// What one actor uses at any time in the film.
#[derive(Clone, Default)]
pub(super) struct ActorUsage {
    pub bodies: BTreeSet<usize>,
    /// Whether it is ever off the camera's rig.
    pub leaves_rig: bool,
    /// Whether it is ever squeezed by exact lens compensation.
    pub squeezed: bool,
    /// Whether it is ever squeezed differently from its owner.
    pub squeezed_apart: bool,
    /// The most pixels across that it, or any actor with the same bodies, ever is.
    pub pixels: f64,
    /// Whether clips or the film ever pose its model.
    pub is_posed: bool,
    /// For each body and node that the film poses, whether that is ever shown, and whether it is ever hidden.
    pub node_states: BTreeMap<(usize, usize), [bool; 2]>,
    /// Its surface when it is first at its most opaque.
    pub surface: Option<Surface>,
    pub surface_changes: bool,
    /// Whether its colour or opacity is among what changes.
    pub tint_changes: bool,
    pub translucent: bool,
    /// The brightest that each channel of its emission gets.
    pub glow: [f64; 3],
    /// Whether its emission is ever nothing at all.
    pub is_ever_dark: bool,
    /// Whether its emission has more than one value besides nothing.
    pub glow_varies: bool,
}

impl ActorUsage {
    pub fn glows(&self) -> bool {
        self.glow != [0.0; 3]
    }

    pub fn is_textured(&self, film: &Film) -> bool {
        let finish = self.surface.and_then(|surface| surface.finish);
        finish.is_some_and(|finish| !film.finishes()[finish].patterns.is_empty())
            || self.bodies.iter().any(|&body| matches!(film.bodies()[body].shape, Shape::Model { .. }))
    }
}

impl Usage {
    pub fn new(stage: &Stage, timeline: &Timeline) -> Self {
        let mut on_stage = OnStage::new(stage);
        let mut usage = Self { actors: vec![ActorUsage::default(); stage.film().actors().len()], ..Self::default() };
        for instant in 0..timeline.instants.len() {
            timeline.visit(instant, &[], &mut on_stage);
            let frame = on_stage.frame();
            let pixels_per_radian = super::pixels_per_radian(frame);
            for &index in on_stage.actors() {
                let (used, actor) = (&mut usage.actors[index], &frame.actors[index]);
                let owner = stage.film().actors()[index].owner;
                used.squeezed_apart |= owner.is_some_and(|owner| frame.actors[owner].squeeze != actor.squeeze);
                let angle = 2.0 * reach(frame, stage, index) / frame.range(index).max(frame.lens.near);
                used.pixels = used.pixels.max(if actor.visible { angle * pixels_per_radian } else { 0.0 });
                used.bodies.extend(actor.body);
                if let Some((body, pose)) = actor.body.zip(frame.body_pose(index)) {
                    used.is_posed = true;
                    for (node, &hidden) in pose.hidden.iter().enumerate() {
                        used.node_states.entry((body, node)).or_default()[usize::from(hidden)] = true;
                    }
                }
                used.leaves_rig |= !actor.rig;
                used.squeezed |= actor.squeeze != 1.0;
                let surface = used.surface.get_or_insert(actor.surface);
                used.surface_changes |= *surface != actor.surface;
                used.tint_changes |= (surface.color, surface.opacity) != (actor.surface.color, actor.surface.opacity);
                if actor.surface.opacity > surface.opacity {
                    *surface = actor.surface;
                }
                used.translucent |= actor.surface.opacity < 1.0;
                let emission = actor.surface.emission;
                used.is_ever_dark |= emission == [0.0; 3];
                used.glow_varies |= used.glows() && emission != [0.0; 3] && emission != used.glow;
                used.glow = [0, 1, 2].map(|i| used.glow[i].max(emission[i]));
            }
            for clip in &frame.clips {
                usage.actors[clip.actor].is_posed = true;
            }
            for (slot, light) in light::slots(frame) {
                let cone = usage.lights.entry(slot).or_default();
                *cone = cone.or(light.cone);
            }
            usage.rig_suns |= frame.lights.iter().any(light::is_rig_sun);
        }
        let mut largest = vec![0.0; stage.film().bodies().len()];
        for used in &usage.actors {
            used.bodies.iter().for_each(|&body| largest[body] = used.pixels.max(largest[body]));
        }
        for used in &mut usage.actors {
            used.pixels = used.bodies.iter().map(|&body| largest[body]).fold(0.0, f64::max);
        }
        usage
    }
}
