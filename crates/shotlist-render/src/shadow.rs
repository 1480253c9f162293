//! A sun's shadows.
//!
//! One map could not serve a glove, a floor and a distant ship. So casters that are close together and want a like
//! sharpness share a map, fitted to them, and a surface looks in each map that lies between it and the sun. Rings and
//! the largest spheres need no map.

mod eclipse;
mod map;
mod plan;

use crate::draw::{Draw, Form};
use crate::shade::Surface;
use crate::view::ViewSpace;
use eclipse::Eclipser;
use glam::{DMat3, DVec3};
use map::Map;
use plan::Footprint;
use rayon::prelude::*;
use shotlist_scene::lanes::*;

/// How many spheres and rings cast exact shadows.
const ECLIPSERS: usize = 8;

/// Memory for one light's maps, in one block, since blocks of changing sizes would scatter the heap.
type Pages = Vec<[f32; 8]>;

/// Memory for every light's maps.
#[derive(Default)]
pub struct Texels(Vec<Pages>);

impl Texels {
    pub fn for_lights(&mut self, count: usize) -> impl Iterator<Item = &mut Pages> {
        self.0.resize_with(count, Pages::new);
        self.0.iter_mut()
    }
}

pub struct Shadows<'a> {
    maps: Vec<Map<'a>>,
    eclipsers: Vec<Eclipser<'a>>,
    /// For each draw, a bit for each map and then for each eclipser that may shade it.
    shaded_by: Vec<(u32, u32)>,
}

impl<'a> Shadows<'a> {
    /// `towards` is the direction of the sun in the world, and `disc` its angular radius.
    pub fn cast(
        towards: DVec3,
        disc: f64,
        rig_only: bool,
        draws: &'a [Draw<'a>],
        view: &ViewSpace,
        pages: &'a mut Pages,
    ) -> Self {
        // These axes are fixed to the world, so that texels do not crawl as the camera turns.
        let (across, up) = towards.any_orthonormal_pair();
        let to_light = (view.turn * DMat3::from_cols(across, up, towards)).transpose();
        let towards = view.turn * towards;
        let sides = view.sides(0.0);
        let casts = |&index: &usize| {
            let (draw, (centre, radius)) = (&draws[index], draws[index].extent());
            let falls_outside = |side: &DVec3| centre.dot(*side) < -radius && towards.dot(*side) >= 0.0;
            // A lamp or a star is not in the way of its own light, and nor is a dome around the scene.
            let open = draw.material.emission.max_element() >= 1.0
                || draw.material.opacity < 0.5
                || matches!(draw.form, Form::Ball(ball) if ball.surrounds_eye());
            !open && (draw.rig || (!rig_only && !sides.iter().any(falls_outside)))
        };
        let (mut round, mut mapped): (Vec<_>, Vec<_>) =
            (0..draws.len()).filter(casts).partition(|&index| !matches!(draws[index].form, Form::Triangles));
        round.sort_by(|&a, &b| draws[b].extent().1.total_cmp(&draws[a].extent().1));
        mapped.extend(round.drain(round.len().min(ECLIPSERS)..));

        let footprints: Vec<_> = draws.iter().map(|draw| Footprint::new(draw, to_light)).collect();
        let plans = plan::plan(&mapped, draws, &footprints, to_light, view);
        let receives = |plan: &plan::Plan, index: usize| plan.shades(index, draws, &footprints, towards);

        let eclipsers: Vec<_> = round.iter().map(|&index| Eclipser::new(&draws[index], towards, disc, view)).collect();
        let shaded_by = |index: usize| {
            let eclipses =
                |caster: usize| caster != index && footprints[caster].shades(&footprints[index], eclipse::spread(disc));
            (bits(plans.iter().map(|plan| receives(plan, index))), bits(round.iter().map(|&caster| eclipses(caster))))
        };
        let shaded_by = (0..draws.len()).map(shaded_by).collect();
        let cells = plans.iter().map(Map::cells).sum();
        if pages.len() < cells {
            // The old block goes first, and the new one costs nothing until it is written.
            *pages = Vec::new();
            *pages = vec![[0.0; 8]; cells.next_power_of_two()];
        }
        let mut rest = &mut pages[..];
        let pages: Vec<_> = plans.iter().filter_map(|plan| rest.split_off_mut(..Map::cells(plan))).collect();
        let maps = plans
            .par_iter()
            .zip(pages)
            .map(|(plan, page)| Map::draw(plan, draws, &footprints, to_light, page))
            .collect();
        Self { maps, eclipsers, shaded_by }
    }

    /// The share of the sun that reaches points of a draw.
    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, draw: usize, surface: &Surface<S>) -> F<S> {
        let (mut maps, mut eclipsers) = self.shaded_by[draw];
        let mut light = splat(simd, 1.0);
        while maps != 0 {
            light *= self.maps[maps.trailing_zeros() as usize].light(simd, surface);
            maps &= maps - 1;
        }
        while eclipsers != 0 {
            light *= self.eclipsers[eclipsers.trailing_zeros() as usize].light(simd, surface);
            eclipsers &= eclipsers - 1;
        }
        light
    }
}

fn bits(flags: impl Iterator<Item = bool>) -> u32 {
    flags.enumerate().map(|(bit, set)| u32::from(set) << bit).sum()
}
