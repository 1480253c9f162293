//! Shadows. Their maps are kept from one picture to the next, so that what stands still is not drawn into them again.

mod canvas;
mod cascade;
mod eclipse;
mod filter;
mod lamp;
mod map;
mod plan;
mod sun;

use crate::draw::{Draw, Form};
use crate::shade::Surface;
use crate::view::ViewSpace;
use canvas::Canvas;
use glam::DVec3;
use lamp::LampShadows;
use rayon::prelude::*;
use shotlist::{Frame, Light, LightKind};
use shotlist_scene::lanes::*;
use sun::SunShadows;

/// The most point and spot lights that cast shadows at once. Those first in the film do.
const LAMPS: usize = 8;

/// The maps of each light that casts shadows, with the actor that carries it.
#[derive(Default)]
pub struct ShadowCache(Vec<(Option<usize>, Vec<Canvas>)>);

pub enum Shadows<'a> {
    Sun(SunShadows<'a>),
    Lamp(Box<LampShadows<'a>>),
}

impl ShadowCache {
    /// The shadows of each of a frame's lights.
    pub fn cast<'a>(&'a mut self, frame: &Frame, draws: &'a [Draw<'a>], view: &ViewSpace) -> Vec<Option<Shadows<'a>>> {
        let mut lamps = 0..LAMPS;
        let mut casts = |light: &Light| {
            light.shadows
                && light.intensity > 0.0
                && (matches!(light.kind, LightKind::Sun { .. }) || lamps.next().is_some())
        };
        let casting: Vec<bool> = frame.lights.iter().map(&mut casts).collect();
        let mut kept = std::mem::take(&mut self.0);
        kept.retain(|(_, canvases)| !canvases.is_empty());
        let mut reclaim = |light: &Light| Some(kept.swap_remove(kept.iter().position(|own| own.0 == light.actor)?).1);
        self.0.extend(
            frame
                .lights
                .iter()
                .zip(&casting)
                .map(|(light, &casts)| (light.actor, casts.then(|| reclaim(light)).flatten().unwrap_or_default())),
        );
        let cast = |((light, casts), (_, canvases)): ((&Light, bool), &'a mut (_, Vec<Canvas>))| match light.kind {
            LightKind::Sun { towards, disc } if casts => Some(Shadows::Sun(SunShadows::cast(
                DVec3::from(towards).try_normalize()?,
                disc,
                light.rig_only,
                draws,
                view,
                canvases,
            ))),
            LightKind::Point { position } if casts => {
                let seen = view.place_light(frame, light, position);
                let is_squeezed = seen != view.place(position);
                let position = if is_squeezed { view.to_world().transform_point3(seen) } else { position.into() };
                Some(Shadows::Lamp(Box::new(LampShadows::cast(light, position, draws, view, canvases))))
            }
            _ => None,
        };
        frame.lights.par_iter().zip(casting).zip(&mut self.0).map(cast).collect()
    }
}

impl Shadows<'_> {
    /// The share of the light that reaches points of a draw.
    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, draw: usize, surface: &Surface<S>) -> F<S> {
        match self {
            Self::Sun(sun) => sun.light(simd, draw, surface),
            Self::Lamp(lamp) => lamp.light(simd, surface),
        }
    }
}

/// Whether light passes a draw. A lamp or a star is not in the way of its own light, and nor is a dome around the scene.
fn is_open(draw: &Draw) -> bool {
    draw.material.emission.max_element() >= 1.0
        || draw.material.opacity < 0.5
        || matches!(draw.form, Form::Ball(ball) if ball.surrounds_eye())
}
