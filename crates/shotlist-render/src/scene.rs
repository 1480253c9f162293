//! One sample of the film, projected and sorted into tiles so that each tile can be painted on its own.

use crate::body_cache::BodyCache;
use crate::draw::{self, Draw, Form};
use crate::effects::{Effects, Flares};
use crate::raster::{self, Cover, Triangle};
use crate::shade::{Air, Lighting};
use crate::shadow::ShadowCache;
use crate::sky::{Background, Stars};
use crate::tile::{self, Grid};
use crate::view::{Rect, ViewSpace};
use rayon::prelude::*;
use shotlist::Frame;

/// Something that may cover part of a tile: a draw and, unless it is round, one of its projected triangles.
#[derive(Clone, Copy)]
pub struct Entry {
    pub draw: u32,
    pub triangle: u32,
    /// Whether it is known to have no edge in the tile.
    pub whole: bool,
}

/// Buffers that are reused from one sample to the next. Only the star chart and the shadows keep their contents.
#[derive(Default)]
pub struct SceneBuffers {
    triangles: Vec<Vec<Triangle>>,
    bins: Vec<Vec<Entry>>,
    shadows: ShadowCache,
    stars: Stars,
}

pub struct Scene<'a> {
    pub view: ViewSpace,
    pub grid: Grid,
    pub draws: &'a [Draw<'a>],
    /// The projected triangles of each draw.
    pub triangles: &'a [Vec<Triangle>],
    /// The entries that may cover each tile, draw by draw, with the opaque ones first.
    pub bins: &'a [Vec<Entry>],
    pub lighting: Lighting<'a>,
    pub airs: Vec<Air>,
    pub background: Background,
    pub flares: Flares,
}

impl SceneBuffers {
    /// Builds the scene for a frame, and passes it to `use_scene`.
    pub fn build(
        &mut self,
        frame: &Frame,
        effects: &Effects,
        cache: &BodyCache,
        view: ViewSpace,
        use_scene: impl FnOnce(&Scene),
    ) {
        let grid = Grid::new(view.area.size());
        let draws = draw::list(frame, cache, &view);
        let Self { triangles, bins, shadows, stars } = self;
        let (lighting, background) = rayon::join(
            || Lighting::new(frame, cache, &draws, &view, shadows),
            || {
                project(&draws, &view, triangles);
                sort(&draws, triangles, &view, grid, bins);
                Background::new(frame, effects, &draws, &view, grid, stars)
            },
        );
        let airs = Air::list(frame, cache, &draws);
        let flares = Flares::new(effects, &draws, &view);
        use_scene(&Scene { view, grid, draws: &draws, triangles, bins, lighting, airs, background, flares });
    }
}

fn project(draws: &[Draw], view: &ViewSpace, triangles: &mut Vec<Vec<Triangle>>) {
    triangles.resize_with(draws.len(), Vec::new);
    triangles.par_iter_mut().zip(draws).for_each(|(triangles, draw)| {
        triangles.clear();
        // This list may have belonged to a larger draw. Without shrinking, every list would grow to the largest.
        triangles.shrink_to(2 * draw.geometry.triangles.len());
        if draw.area.is_some() && matches!(draw.form, Form::Triangles) {
            raster::project(draw, draw.placement.seen, view, triangles);
        }
    });
}

fn sort(draws: &[Draw], triangles: &[Vec<Triangle>], view: &ViewSpace, grid: Grid, bins: &mut Vec<Vec<Entry>>) {
    bins.resize_with(grid.count(), Vec::new);
    // Opaque things go from near to far, so that what they hide can be passed over.
    let mut order: Vec<usize> = (0..draws.len()).collect();
    let opaque = draws.partition_point(|draw| !draw.material.translucent());
    order[..opaque].sort_by_cached_key(|&index| draws[index].placement.distance(draws[index].bounds).to_bits());
    let rows = grid.rows.div_ceil(rayon::current_num_threads());
    bins.par_chunks_mut(rows * grid.columns).enumerate().for_each(|(band, bins)| {
        bins.iter_mut().for_each(Vec::clear);
        let (top, first) = (band * rows * tile::HEIGHT, band * rows * grid.columns);
        let band = Rect { top, bottom: view.area.bottom.min(top + rows * tile::HEIGHT), ..view.area };
        for &index in &order {
            visit_tiles(&draws[index], &triangles[index], grid, band, |tile, triangle, cover| {
                if cover != Cover::None {
                    let whole = cover == Cover::Whole;
                    bins[tile - first].push(Entry { draw: index as u32, triangle: triangle as u32, whole });
                }
            });
        }
    });
}

/// Says how much each piece of a draw covers of each tile that it may touch, within a band of whole tiles.
fn visit_tiles(draw: &Draw, triangles: &[Triangle], grid: Grid, band: Rect, mut add: impl FnMut(usize, usize, Cover)) {
    let Some(area) = draw.area else { return };
    // A pixel's margin allows for triangles that rounding puts outside the draw's area.
    if area.bottom < band.top || area.top > band.bottom {
        return;
    }
    let area = Rect { top: area.top.max(band.top), bottom: area.bottom.min(band.bottom), ..area };
    match &draw.form {
        Form::Ball(ball) => grid.each(area, |tile| add(tile, 0, ball.cover(&grid.area(tile)))),
        Form::Annulus(annulus) => grid.each(area, |tile| add(tile, 0, annulus.cover(&grid.area(tile)))),
        Form::Triangles => {
            for (index, triangle) in triangles.iter().enumerate() {
                let (least, greatest) = triangle.bounds();
                if let Some(area) = band.touched(least, greatest) {
                    let large = greatest.y - least.y > tile::HEIGHT as f32 && draw.material.cutoff.is_none();
                    grid.each(area, |tile| {
                        add(tile, index, if large { triangle.cover(&grid.area(tile)) } else { Cover::Part })
                    });
                }
            }
        }
    }
}
