//! The staged effects that the preview knows by name.

mod flares;
mod halo;

pub use flares::Flares;
pub use halo::Halo;

use crate::view::rgb;
use glam::Vec3;
use shotlist::{EffectState, Frame};
use shotlist_host::effect_color;

/// One frame's effects. Those that the film never names are zero.
#[derive(Default)]
pub struct Effects {
    pub blackout: EffectState,
    pub whiteout: EffectState,
    pub flash: EffectState,
    pub halo: EffectState,
    pub streak: EffectState,
    pub spike: EffectState,
    pub exposure: EffectState,
    pub letterbox: EffectState,
}

impl Effects {
    pub fn new(names: &[String], frame: &Frame) -> Self {
        let mut effects = Self::default();
        for (name, state) in names.iter().zip(&frame.effects).filter(|(_, state)| state.value.is_finite()) {
            *match name.as_str() {
                "blackout" => &mut effects.blackout,
                "whiteout" => &mut effects.whiteout,
                "flash" => &mut effects.flash,
                "halo" => &mut effects.halo,
                "streak" => &mut effects.streak,
                "spike" => &mut effects.spike,
                "exposure" => &mut effects.exposure,
                "letterbox" => &mut effects.letterbox,
                _ => continue,
            } = *state;
        }
        effects
    }

    /// What the scene's light is multiplied by.
    pub fn gain(&self, frame: &Frame) -> f32 {
        ((frame.lens.exposure + self.exposure.value).clamp(-40.0, 40.0).exp2() * frame.transmission) as f32
    }

    /// Whiteout, and blackout over it.
    pub fn fade(&self) -> Fade {
        let mut fade = Fade { keep: 1.0, add: Vec3::ZERO };
        for (effect, name) in [(&self.whiteout, "whiteout"), (&self.blackout, "blackout")] {
            let share = effect.value.clamp(0.0, 1.0) as f32;
            fade = Fade {
                keep: fade.keep * (1.0 - share),
                add: fade.add.lerp(encode(effect.color.unwrap_or(effect_color(name))), share),
            };
        }
        fade
    }
}

/// Takes a finished colour to `color × keep + add`. Fades work on sRGB values, where they look even.
#[derive(Clone, Copy)]
pub struct Fade {
    pub keep: f32,
    pub add: Vec3,
}

/// A linear colour as sRGB, from 0 to 255.
pub fn encode(color: shotlist::Color) -> Vec3 {
    let curve = |x: f32| if x <= 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
    (rgb(color).clamp(Vec3::ZERO, Vec3::ONE).map(curve) * 255.0).round()
}

/// An effect's light: its colour, or the usual one, times its drive.
fn light(effect: &EffectState, name: &str) -> Option<Vec3> {
    (effect.value > 0.0).then(|| rgb(effect.color.unwrap_or(effect_color(name))) * effect.value.min(100.0) as f32)
}

/// The mark at which to draw an effect; `None` if it is tied to something behind the camera.
fn mark(effect: &EffectState) -> Option<[f64; 2]> {
    effect.screen.or(effect.actor.is_none().then_some([0.5; 2]))
}
