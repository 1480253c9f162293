//! Paints one tile: finds what is nearest, shades each thing once for each pixel that shows it, and lays that over the
//! sky.

use crate::draw::Form;
use crate::raster::{Occlusion, SampleBuffer};
use crate::scene::{Entry, Scene};
use crate::shade::{self, Facet, Fragment, Layer};
use crate::tile::{self, Colors, PIXELS, RUNS};
use crate::view::Rect;
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

/// The id of a sample that nothing covers.
const NOTHING: u32 = u32::MAX;

/// One value for each sample of a tile, in cells of eight. See [`crate::raster`].
#[repr(align(32))]
struct Cells<T>([[T; 8]; PIXELS]);

/// The buffers that one thread reuses from tile to tile.
pub struct TilePainter {
    /// Whether the tile being painted is anti-aliased.
    antialias: bool,
    /// The depth buffer of the opaque things. It holds nearness, which is one over depth.
    nearness: Box<Cells<f32>>,
    /// A copy of `nearness`, into which one translucent thing is then drawn.
    translucent_nearness: Box<Cells<f32>>,
    /// For each sample, the index of the nearest of the entries being drawn, or `NOTHING`.
    ids: Box<Cells<u32>>,
    /// For each entry, the index in `fragments` of the list that belongs to its draw.
    lists: Vec<u32>,
    fragments: Vec<Vec<Fragment>>,
    /// For each entry, whether any of it shows.
    shown: Vec<bool>,
    /// For each triangle that shows, the values needed to shade it.
    facets: Vec<Facet>,
    layer: Layer,
    pub colors: Box<Colors>,
}

impl TilePainter {
    pub fn new() -> Self {
        Self {
            antialias: false,
            nearness: Box::new(Cells([[0.0; 8]; PIXELS])),
            translucent_nearness: Box::new(Cells([[0.0; 8]; PIXELS])),
            ids: Box::new(Cells([[NOTHING; 8]; PIXELS])),
            lists: Vec::new(),
            fragments: Vec::new(),
            shown: Vec::new(),
            facets: Vec::new(),
            layer: Layer::default(),
            colors: Box::default(),
        }
    }

    /// Paints a tile, and leaves its linear colours in `colors`.
    pub fn paint(&mut self, scene: &Scene, tile: usize, antialias: bool) {
        let (area, bin) = (scene.grid.area(tile), &scene.bins[tile]);

        let solid = bin.partition_point(|entry| !scene.draws[entry.draw as usize].material.translucent());
        let (opaque, translucent) = bin.split_at(solid);
        // Anti-aliasing is skipped in a tile that has no edge in it, as in most tiles of a floor, a planet or its
        // rings.
        let uncrossed =
            translucent.iter().all(|entry| matches!(scene.draws[entry.draw as usize].form, Form::Annulus(_)));
        self.antialias = antialias && !(opaque.len() <= 1 && uncrossed && bin.iter().all(|entry| entry.whole));
        let cells = if self.antialias { PIXELS } else { PIXELS / 8 };
        if !bin.is_empty() {
            self.nearness.0[..cells].fill([0.0; 8]);
        }
        let covered = !opaque.is_empty() && self.draw(scene, area, opaque, false);
        if covered {
            std::mem::swap(&mut self.colors, &mut self.layer.colors);
        } else {
            scene.background.paint(scene, tile, &mut self.colors);
            if !opaque.is_empty() {
                self.lay_over();
            }
        }
        // Each translucent thing shows only its nearest surface, over everything before it.
        for entries in translucent.chunk_by(|a, b| a.draw == b.draw) {
            self.translucent_nearness.0[..cells].copy_from_slice(&self.nearness.0[..cells]);
            self.draw(scene, area, entries, true);
            self.lay_over();
        }
        scene.flares.paint(&area, &mut self.colors);
    }

    /// Draws entries into the layer, and says whether they cover the tile.
    fn draw(&mut self, scene: &Scene, area: Rect, entries: &[Entry], translucent: bool) -> bool {
        let (antialias, stride) = (self.antialias, if self.antialias { tile::WIDTH } else { tile::WIDTH / 8 });
        let ids = &mut self.ids.0[..stride * tile::HEIGHT];
        ids.fill([NOTHING; 8]);
        let nearness = if translucent { &mut self.translucent_nearness.0 } else { &mut self.nearness.0 };
        let mut target = SampleBuffer { area, antialias, stride, nearness, ids };
        // First rasterise every entry, so that each sample knows which is nearest.
        let draws = || entries.chunk_by(|a, b| a.draw == b.draw);
        self.lists.clear();
        for (list, entries) in draws().enumerate() {
            self.lists.extend(std::iter::repeat_n(list as u32, entries.len()));
            if self.fragments.len() == list {
                self.fragments.push(Vec::new());
            }
            self.fragments[list].clear();
        }
        wide!(simd => fill_all(simd, scene, entries, &mut target));

        // Then sort the samples into fragments, and shade those one draw at a time.
        let covered = wide!(simd => self.gather(simd, area));
        self.shown.clear();
        self.shown.resize(entries.len(), false);
        self.facets.resize(entries.len().max(self.facets.len()), Facet::default());
        self.layer.clear();
        let mut end = 0;
        for (own, fragments) in draws().zip(&mut self.fragments) {
            let (index, ids) = (own[0].draw as usize, end..end + own.len());
            let draw = &scene.draws[index];
            end = ids.end;
            if fragments.is_empty() {
                continue;
            }
            if matches!(draw.form, Form::Triangles) {
                fragments.iter().for_each(|fragment| self.shown[fragment.id as usize] = true);
                for id in ids.filter(|&id| self.shown[id]) {
                    self.facets[id] = Facet::new(draw, &scene.triangles[index][entries[id].triangle as usize], &area);
                }
                if antialias && own.len() > 2 {
                    shade::merge(fragments, &self.facets, draw.marked());
                }
            }
            shade::shade(scene, index, &area, fragments, &self.facets, &mut self.layer);
        }
        covered
    }

    /// Sorts the samples into each draw's fragments, and says whether every one is covered.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, area: Rect) -> bool {
        let [width, height] = area.size();
        let (lists, fragments) = (&self.lists[..], &mut self.fragments[..]);
        let mut covered = true;

        for row in 0..height {
            let end = row * tile::WIDTH + width;
            for first in (row * tile::WIDTH..end).step_by(8) {
                let cells = if self.antialias { &self.ids.0[first..][..8] } else { &self.ids.0[first / 8..][..1] };
                let (id, pixels) = (cells[0][0], first..end.min(first + 8));
                let mut alike = mask32x8::splat(simd, true);
                for cell in cells {
                    alike &= u32x8::load_array_ref(simd, cell).simd_eq(id);
                }
                if alike.all_true() {
                    match lists.get(id as usize) {
                        Some(&list) => fragments[list as usize].extend(pixels.map(|pixel| Fragment::whole(id, pixel))),
                        None => covered = false,
                    }
                    continue;
                }
                // A draw's ids are consecutive, so if the least and greatest id belong to one draw, all of them do.
                let list_of = |id: Option<&u32>| lists.get(*id? as usize);
                if !self.antialias
                    && let Some(&list) = list_of(cells[0].iter().max())
                    && list_of(cells[0].iter().min()) == Some(&list)
                {
                    fragments[list as usize].extend(pixels.zip(cells[0]).map(|(pixel, id)| Fragment::whole(id, pixel)));
                    continue;
                }
                let mut add = |id: u32, pixel: usize, samples: u8| match lists.get(id as usize) {
                    Some(&list) => fragments[list as usize].push(Fragment {
                        id,
                        pixel: pixel as u16,
                        samples,
                        count: samples.count_ones() as u8,
                    }),
                    None => covered = false,
                };
                if !self.antialias {
                    pixels.zip(cells[0]).for_each(|(pixel, id)| add(id, pixel, u8::MAX));
                    continue;
                }
                for (pixel, ids) in pixels.zip(cells) {
                    let mut left = u8::MAX;
                    while left != 0 {
                        let id = ids[left.trailing_zeros() as usize];
                        let samples = u32x8::load_array_ref(simd, ids).simd_eq(id).to_bitmask() as u8;
                        add(id, pixel, samples);
                        left &= !samples;
                    }
                }
            }
        }
        covered
    }

    /// Composites the layer over `colors`.
    fn lay_over(&mut self) {
        wide!(simd => for run in 0..RUNS {
            let through = (1.0 - F::load_array_ref(simd, &self.layer.cover.0[run])).max(0.0);
            self.colors.set(run, self.colors.get(simd, run).mul_add(through, self.layer.colors.get(simd, run)));
        });
    }
}

/// Rasterises entries, with their indices for ids. The backs of triangles go last, when most are known to be hidden.
#[inline(always)]
fn fill_all<S: Simd>(simd: S, scene: &Scene, entries: &[Entry], target: &mut SampleBuffer) {
    let mut occlusion = Occlusion::default();
    for backs in [false, true] {
        let mut first = 0;
        for own in entries.chunk_by(|a, b| a.draw == b.draw) {
            if !backs || scene.draws[own[0].draw as usize].geometry.double_sided {
                occlusion.refresh(simd, target);
                fill(simd, scene, (own, first, backs), &mut occlusion, target);
            }
            first += own.len() as u32;
        }
    }
}

/// Rasterises the fronts or the backs among one draw's entries, whose ids count up from `first`.
#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    scene: &Scene,
    (entries, first, backs): (&[Entry], u32, bool),
    occlusion: &mut Occlusion,
    target: &mut SampleBuffer,
) {
    let index = entries[0].draw as usize;
    let (draw, near, tile) = (&scene.draws[index], scene.view.near as f32, target.area);
    let area = draw.area.unwrap_or(tile);
    match &draw.form {
        Form::Ball(_) | Form::Annulus(_) if backs => {}
        Form::Ball(ball) => ball.fill(simd, target, &area, near, first),
        Form::Annulus(annulus) => annulus.fill(simd, target, &area, near, first),
        Form::Triangles => {
            for (id, entry) in (first..).zip(entries) {
                let triangle = &scene.triangles[index][entry.triangle as usize];
                if triangle.back != backs || (target.antialias && !occlusion.may_show(triangle, target)) {
                    continue;
                }
                if let Some(cutoff) = draw.material.cutoff {
                    let facet = Facet::new(draw, triangle, &tile);
                    let corner = glam::Vec2::new(tile.left as f32, tile.top as f32);
                    triangle.fill(simd, target, id, Some(&|at| facet.alpha(draw, at - corner) < cutoff));
                } else {
                    triangle.fill(simd, target, id, None);
                }
            }
        }
    }
}
