//! From fragments to light, a lane for each.

mod air;
mod bounce;
mod facet;
mod light;
mod markings;
mod surface;

pub use air::Air;
pub use facet::Facet;
pub use light::Lighting;
pub use surface::Surface;

use crate::raster::{SAMPLES_X, SAMPLES_Y};
use crate::scene::Scene;
use crate::tile::{self, Colors, Plane};
use crate::view::Rect;
use shotlist_scene::lanes::*;
use shotlist_scene::wide;

/// The samples of one pixel that one triangle or round form covers.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// Its entry's place in the list being drawn.
    pub id: u32,
    /// Counted in rows across the tile.
    pub pixel: u16,
    /// A bit for each.
    pub samples: u8,
    /// How many samples it stands for: its own, and those of fragments merged into it.
    pub count: u8,
}

impl Fragment {
    #[inline(always)]
    pub fn whole(id: u32, pixel: usize) -> Self {
        Self { id, pixel: pixel as u16, samples: u8::MAX, count: 8 }
    }
}

/// Leaves one fragment where neighbouring triangles of a smooth surface share a pixel. If it has markings they must
/// share a vertex too, since there may be a seam in those where they do not.
pub fn merge(fragments: &mut Vec<Fragment>, facets: &[Facet], is_marked: bool) {
    fragments.dedup_by(|next, kept| {
        let alike = next.pixel == kept.pixel && {
            let (a, b) = (&facets[next.id as usize], &facets[kept.id as usize]);
            a.continues(b) && (!is_marked || a.touches(b))
        };
        if alike {
            *kept =
                Fragment { count: kept.count + next.count, ..*if next.count > kept.count { &*next } else { &*kept } };
        }
        alike
    });
}

/// Shaded fragments, each multiplied by the share of its pixel that it hides.
#[derive(Default)]
pub struct Layer {
    pub colors: Box<Colors>,
    pub cover: Box<Plane>,
}

impl Layer {
    pub fn clear(&mut self) {
        self.colors.0.iter_mut().chain([&mut *self.cover]).for_each(|plane| plane.0.fill([0.0; LANES]));
    }
}

/// For each set of samples: their middle, padded for `transpose`.
///
/// Shading at the middle keeps to the triangle, where the pixel's centre might lie far off a thin one's edge.
static CENTROIDS: [[f32; 4]; 256] = {
    let mut table = [[0.0; 4]; 256];
    let mut at = 8;
    while at < 8 * 256 {
        let (samples, sample) = (at / 8, at % 8);
        if samples >> sample & 1 == 1 {
            let count = (samples as u8).count_ones() as f32;
            table[samples][0] += SAMPLES_X[sample] / count;
            table[samples][1] += SAMPLES_Y[sample] / count;
        }
        at += 1;
    }
    table
};

/// Adds one draw's fragments to a layer.
pub fn shade(scene: &Scene, draw: usize, area: &Rect, fragments: &[Fragment], facets: &[Facet], layer: &mut Layer) {
    let probe = surface::Probe::new(&scene.draws[draw], &scene.view, area, facets);
    let airs: Vec<_> = scene.airs.iter().filter_map(|air| air.over(area)).collect();
    wide!(simd => for group in fragments.chunks(LANES) {
        let padded;
        let lanes: &[Fragment; LANES] = match group.try_into() {
            Ok(lanes) => lanes,
            Err(_) => {
                padded = std::array::from_fn(|lane| group[lane.min(group.len() - 1)]);
                &padded
            }
        };
        let (x, y, share, in_a_row) = locate(simd, lanes);
        let surface = probe.surface(simd, lanes, x, y);
        let mut color = scene.lighting.light(simd, draw, &surface);
        for air in &airs {
            color = air.seen_through(simd, x, y, surface.depth, color);
        }
        let cover = share * surface.opacity;
        let color = color * cover;
        let [r, g, b] = &mut layer.colors.0;
        for (plane, values) in [(r, color.x), (g, color.y), (b, color.z), (&mut *layer.cover, cover)] {
            let plane = plane.0.as_flattened_mut();
            if in_a_row {
                let run = &mut plane[usize::from(lanes[0].pixel)..][..LANES];
                (F::from_slice(simd, run) + values).store_slice(run);
            } else {
                for (fragment, value) in group.iter().zip(values.to_array()) {
                    plane[usize::from(fragment.pixel) % tile::PIXELS] += value;
                }
            }
        }
    });
}

/// Where fragments are in the tile, their shares of a pixel, and whether they are pixels in a row.
#[inline(always)]
fn locate<S: Simd>(simd: S, lanes: &[Fragment; LANES]) -> (F<S>, F<S>, F<S>, bool) {
    let (mut words, mut whole) = ([0; LANES], u8::MAX);
    for (word, fragment) in words.iter_mut().zip(lanes) {
        *word = i32::from(fragment.pixel) | i32::from(fragment.count) << 16;
        whole &= fragment.samples;
    }
    let words = i32x16::load_array(simd, words);
    let pixels = words & 0xFFFF;
    let in_a_row = (pixels - i32::from(lanes[0].pixel)).simd_eq(ramp(simd).whole()).all_true();
    let x: F<S> = (pixels & (tile::WIDTH as i32 - 1)).to_float();
    let y: F<S> = (pixels >> tile::WIDTH.ilog2()).to_float();
    if whole == u8::MAX {
        return (x + 0.5, y + 0.5, splat(simd, 1.0), in_a_row);
    }
    let mut rows = [f32x4::splat(simd, 0.0); LANES];
    for (row, fragment) in rows.iter_mut().zip(lanes) {
        *row = f32x4::load_array_ref(simd, &CENTROIDS[usize::from(fragment.samples)]);
    }
    let [across, down, ..] = transpose(&rows);
    (x + across, y + down, (words >> 16).to_float::<F<S>>() * 0.125, in_a_row)
}
