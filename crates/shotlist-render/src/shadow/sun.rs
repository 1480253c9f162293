//! A sun's shadows.
//!
//! One map could not serve a glove, a floor and a distant ship. So casters that are close together and want a like
//! sharpness share a map, fitted to them, and a surface looks in each map that lies between it and the sun. Rings and
//! the largest spheres need no map, and a model too large for one gets a cascade of them.

use super::canvas::Canvas;
use super::eclipse::{self, Eclipser};
use super::map::Map;
use super::plan::{self, Footprint};
use super::{cascade, is_open};
use crate::draw::{Draw, Form};
use crate::shade::Surface;
use crate::view::ViewSpace;
use glam::{DMat3, DVec3};
use rayon::prelude::*;
use shotlist_scene::lanes::*;

/// How many spheres and rings cast exact shadows.
const ECLIPSERS: usize = 8;

pub struct SunShadows<'a> {
    maps: Vec<Map<'a>>,
    /// The maps of the vast casters, from the finest to the coarsest.
    cascade: Vec<Map<'a>>,
    eclipsers: Vec<Eclipser<'a>>,
    /// For each draw, a bit for each map and then for each eclipser that may shade it.
    shaded_by: Vec<(u32, u32)>,
}

impl<'a> SunShadows<'a> {
    /// `towards` is the direction of the sun in the world, and `disc` its angular radius.
    pub fn cast(
        towards: DVec3,
        disc: f64,
        rig_only: bool,
        draws: &'a [Draw<'a>],
        view: &ViewSpace,
        canvases: &'a mut Vec<Canvas>,
    ) -> Self {
        // These axes are fixed to the world, so that texels do not crawl as the camera turns.
        let (across, up) = towards.any_orthonormal_pair();
        let axes = DMat3::from_cols(across, up, towards).transpose();
        let to_light = axes * view.turn.transpose();
        let towards = view.turn * towards;
        let sides = view.sides(0.0);
        let casts = |&index: &usize| {
            let (draw, (centre, radius)) = (&draws[index], draws[index].extent());
            let falls_outside = |side: &DVec3| centre.dot(*side) < -radius && towards.dot(*side) >= 0.0;
            !is_open(draw) && (draw.rig || (!rig_only && !sides.iter().any(falls_outside)))
        };
        let (mut round, mut mapped): (Vec<_>, Vec<_>) =
            (0..draws.len()).filter(casts).partition(|&index| !matches!(draws[index].form, Form::Triangles));
        round.sort_by(|&a, &b| draws[b].extent().1.total_cmp(&draws[a].extent().1));
        mapped.extend(round.drain(round.len().min(ECLIPSERS)..));

        let footprints: Vec<_> = draws.iter().map(|draw| Footprint::new(draw, to_light)).collect();
        let vast: Vec<_> =
            mapped.extract_if(.., |&mut index| cascade::is_vast(&draws[index], &footprints[index], view)).collect();
        let cascade = cascade::plan(&vast, draws, &footprints, to_light, view);
        let plans = plan::plan(&mapped, draws, &footprints, to_light, view);
        let receives = |plan: &plan::Plan, index: usize| plan.shades(index, draws, &footprints, towards);

        let eclipsers: Vec<_> = round.iter().map(|&index| Eclipser::new(&draws[index], towards, disc, view)).collect();
        let shaded_by = |index: usize| {
            let eclipses =
                |caster: usize| caster != index && footprints[caster].shades(&footprints[index], eclipse::spread(disc));
            (bits(plans.iter().map(|plan| receives(plan, index))), bits(round.iter().map(|&caster| eclipses(caster))))
        };
        let shaded_by = (0..draws.len()).map(shaded_by).collect();
        canvases.resize_with(plans.len() + cascade.len(), Canvas::default);
        let draw = |(plan, canvas)| Map::draw(plan, draws, &footprints, axes, view, canvas);
        let mut maps: Vec<_> = plans.par_iter().chain(&cascade).zip(canvases).map(draw).collect();
        let cascade = maps.split_off(plans.len());
        Self { maps, cascade, eclipsers, shaded_by }
    }

    /// The share of the sun that reaches points of a draw.
    #[inline(always)]
    pub fn light<S: Simd>(&self, simd: S, draw: usize, surface: &Surface<S>) -> F<S> {
        let (mut maps, mut eclipsers) = self.shaded_by[draw];
        // `unseen` is the share of each point that no finer map of the cascade has answered for.
        let (mut light, mut unseen) = (splat(simd, 1.0), splat(simd, 1.0));
        let mut cascade = self.cascade.iter();
        // One loop serves both kinds of map, since each use of `Map::light` is a large copy of it.
        loop {
            let next = cascade.next().filter(|_| unseen.simd_gt(0.0).any_true());
            let Some(map) = next.or_else(|| self.maps.get(maps.trailing_zeros() as usize)) else { break };
            let (own, inside) = map.light(simd, surface);
            if next.is_some() {
                let share = if cascade.len() == 0 { unseen } else { unseen * inside };
                (light, unseen) = (light - (1.0 - own) * share, unseen - share);
            } else {
                (light, maps) = (light * own, maps & (maps - 1));
            }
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
