//! What the film ever needs, found before anything is written.

use super::light::{self, Slot};
use super::slack::reach;
use super::timeline::Timeline;
use shotlist::{Film, Shape, Stage, Surface};
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Survey {
    pub actors: Vec<Needs>,
    pub lights: BTreeSet<Slot>,
    /// Whether a distant light shines on the camera's rig alone.
    pub rig_suns: bool,
}

/// What one actor ever needs.
#[derive(Clone, Default)]
pub(super) struct Needs {
    pub bodies: BTreeSet<usize>,
    /// Whether it is ever off the camera's rig.
    pub roams: bool,
    /// Whether it is ever squeezed by exact lens compensation.
    pub squeezed: bool,
    /// Whether it is ever squeezed differently from its owner.
    pub strays: bool,
    /// The most pixels across that it, or any actor with the same bodies, ever is.
    pub pixels: f64,
    pub plays_clips: bool,
    /// Its surface when it is first at its most opaque.
    pub surface: Option<Surface>,
    pub surface_changes: bool,
    /// Whether its colour or opacity is among what changes.
    pub tint_changes: bool,
    pub translucent: bool,
    /// The brightest that any channel of its emission gets.
    pub glow: f64,
}

impl Needs {
    pub fn is_textured(&self, film: &Film) -> bool {
        let finish = self.surface.and_then(|surface| surface.finish);
        finish.is_some_and(|finish| !film.finishes()[finish].patterns.is_empty())
            || self.bodies.iter().any(|&body| matches!(film.bodies()[body].shape, Shape::Model { .. }))
    }
}

impl Survey {
    pub fn new(stage: &Stage, timeline: &Timeline) -> Self {
        let mut frame = stage.frame();
        let mut survey = Self { actors: vec![Needs::default(); stage.film().actors().len()], ..Self::default() };
        for instant in &timeline.instants {
            stage.sample_shot(instant.shot, instant.time, &mut frame);
            let pixels_per_radian = super::pixels_per_radian(&frame);
            for (index, (needs, actor)) in survey.actors.iter_mut().zip(&frame.actors).enumerate() {
                let owner = stage.film().actors()[index].owner;
                needs.strays |= owner.is_some_and(|owner| frame.actors[owner].squeeze != actor.squeeze);
                let angle = 2.0 * reach(&frame, stage, index) / frame.range(index).max(frame.lens.near);
                needs.pixels = needs.pixels.max(if actor.visible { angle * pixels_per_radian } else { 0.0 });
                needs.bodies.extend(actor.body);
                needs.roams |= !actor.rig;
                needs.squeezed |= actor.squeeze != 1.0;
                let surface = needs.surface.get_or_insert(actor.surface);
                needs.surface_changes |= *surface != actor.surface;
                needs.tint_changes |= (surface.color, surface.opacity) != (actor.surface.color, actor.surface.opacity);
                if actor.surface.opacity > surface.opacity {
                    *surface = actor.surface;
                }
                needs.translucent |= actor.surface.opacity < 1.0;
                needs.glow = actor.surface.emission.into_iter().fold(needs.glow, f64::max);
            }
            for clip in &frame.clips {
                survey.actors[clip.actor].plays_clips = true;
            }
            survey.lights.extend(light::slots(&frame).into_keys());
            survey.rig_suns |= frame.lights.iter().any(light::is_rig_sun);
        }
        let mut largest = vec![0.0; stage.film().bodies().len()];
        for needs in &survey.actors {
            needs.bodies.iter().for_each(|&body| largest[body] = needs.pixels.max(largest[body]));
        }
        for needs in &mut survey.actors {
            needs.pixels = needs.bodies.iter().map(|&body| largest[body]).fold(0.0, f64::max);
        }
        survey
    }
}
