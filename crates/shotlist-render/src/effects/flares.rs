//! Light that arises in the lens, and so lies over the scene: flashes, spikes and a halo at a mark.

use super::{Effects, Halo, light, mark};
use crate::draw::Draw;
use crate::tile::{self, Colors, RUNS};
use crate::view::{Rect, ViewSpace};
use glam::{Vec2, Vec3};
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

pub struct Flares {
    flash: Option<Flare>,
    /// Whether the flash has a mark, and stays near it.
    local: bool,
    spike: Option<Flare>,
    halo: Option<Halo>,
    height: f32,
}

struct Flare {
    centre: Vec2,
    light: Vec3,
    drive: f32,
}

impl Flares {
    pub fn new(effects: &Effects, draws: &[Draw], view: &ViewSpace) -> Self {
        let flare = |effect, name| {
            Some(Flare {
                light: light(effect, name)?,
                centre: view.pixel(mark(effect)?),
                drive: effect.value.min(4.0) as f32,
            })
        };
        Self {
            flash: flare(&effects.flash, "flash"),
            local: effects.flash.screen.is_some(),
            spike: flare(&effects.spike, "spike"),
            halo: Halo::at_mark(effects, draws, view),
            height: view.height(),
        }
    }

    pub fn paint(&self, area: &Rect, colors: &mut Colors) {
        if let Some(halo) = &self.halo {
            halo.paint(area, colors);
        }
        if let Some(flash) = &self.flash {
            wide!(simd => for run in 0..RUNS {
                let (x, y) = self.offset(simd, flash, area, run);
                let square = x.mul_add(x, y * y);
                let (glow, lift) = if self.local {
                    let near = 1.0 / square.mul_add(1.0 / (0.002 + 0.004 * flash.drive), 1.0);
                    (near * near.sqrt() * 2.5, near * 4.0)
                } else {
                    // The scene is overexposed under a veil that thins towards the corners, so shapes still show.
                    let near = 1.0 / square.mul_add(3.5, 1.0);
                    ((near * near).mul_add(1.5, 0.22) * flash.drive.min(1.0), near.mul_add(3.0, 2.0))
                };
                let scene = colors.get(simd, run);
                colors.set(run, scene.mul_add(lift, V::grey(glow)) * flash.light + scene);
            });
        }
        if let Some(spike) = &self.spike {
            let thin = (0.0022f32).max(0.8 / self.height);
            let length = 0.1 + 0.16 * spike.drive;
            wide!(simd => for run in 0..RUNS {
                let (x, y) = self.offset(simd, spike, area, run);
                let (rising, falling) = ((x + y) * 0.707, (x - y) * 0.707);
                let rays = ray(x, y, length, thin) * 3.0
                    + ray(x, y, 0.8 * length, 7.0 * thin) * 0.22
                    + ray(y, x, 0.22 * length, thin) * 1.6
                    + (ray(rising, falling, 0.08 * length, thin) + ray(falling, rising, 0.08 * length, thin)) * 0.8;
                let near = 1.0 / x.mul_add(x, y * y).mul_add(5000.0, 1.0);
                let core = near * near.sqrt() * (7.0 * spike.light.max_element());
                colors.add(run, V::scaled(spike.light, rays + near * 0.5) + core);
            });
        }
    }

    /// From a flare's centre to a run of pixels, in frame heights.
    #[inline(always)]
    fn offset<S: Simd>(&self, simd: S, flare: &Flare, area: &Rect, run: usize) -> (F<S>, F<S>) {
        let (x, y) = tile::centres(simd, run);
        let corner = Vec2::new(area.left as f32, area.top as f32) - flare.centre;
        ((x + corner.x) * (1.0 / self.height), (y + corner.y) * (1.0 / self.height))
    }
}

/// A line of light through the origin that fades along its length.
#[inline(always)]
fn ray<S: Simd>(along: F<S>, across: F<S>, length: f32, width: f32) -> F<S> {
    let edge = (across * across).mul_add(0.5 / (width * width), 1.0);
    (along.abs() * (1.0 / length)).decay() / (edge * edge)
}
