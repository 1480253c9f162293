//! What the film ever needs, found before anything is written.

use super::light::{self, Slot};
use super::timeline::Timeline;
use shotlist::{Stage, Surface};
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
    pub plays_clips: bool,
    /// Its first surface.
    pub surface: Option<Surface>,
    pub surface_changes: bool,
    pub translucent: bool,
    /// The brightest that any channel of its emission gets.
    pub glow: f64,
}

impl Survey {
    pub fn new(stage: &Stage, timeline: &Timeline) -> Self {
        let mut frame = stage.frame();
        let mut survey = Self { actors: vec![Needs::default(); stage.film().actors().len()], ..Self::default() };
        for instant in &timeline.instants {
            stage.sample_shot(instant.shot, instant.time, &mut frame);
            for (needs, actor) in survey.actors.iter_mut().zip(&frame.actors) {
                needs.bodies.extend(actor.body);
                needs.roams |= !actor.rig;
                needs.squeezed |= actor.squeeze != 1.0;
                needs.surface_changes |= *needs.surface.get_or_insert(actor.surface) != actor.surface;
                needs.translucent |= actor.surface.opacity < 1.0;
                needs.glow = actor.surface.emission.into_iter().fold(needs.glow, f64::max);
            }
            for clip in &frame.clips {
                survey.actors[clip.actor].plays_clips = true;
            }
            survey.lights.extend(light::slots(&frame).into_keys());
            survey.rig_suns |= frame.lights.iter().any(light::is_rig_sun);
        }
        survey
    }
}
