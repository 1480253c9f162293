//! A shadow map's texels, and a record of what is drawn in them.
//!
//! A texel keeps the greatest value that it is offered, in any order. So a map that has been kept and touched up has the
//! same bits as one drawn afresh.

use crate::draw::Draw;
use crate::raster::{SampleBuffer, Triangle};
use crate::view::Rect;
use glam::{Affine2, DAffine3, Vec2, Vec3};
use rayon::prelude::*;
use shotlist_scene::Map;
use shotlist_scene::lanes::*;
use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A draw, as one map sees it.
pub struct Caster<'a> {
    pub draw: &'a Draw<'a>,
    /// From the draw's axes to the map's.
    pub transform: DAffine3,
    /// The texels that it may touch.
    pub area: Rect,
}

impl Caster<'_> {
    /// Casters with the same key give the same texels. One that has been deformed for this picture has none.
    fn key(&self) -> Option<u64> {
        let Cow::Borrowed(positions) = self.draw.geometry.positions else { return None };
        let mut hasher = DefaultHasher::new();
        (positions.as_ptr(), self.transform.to_cols_array().map(f64::to_bits)).hash(&mut hasher);
        Some(hasher.finish())
    }

    /// Draws one of its triangles, less any holes that its texture cuts.
    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, triangle: &Triangle, target: &mut SampleBuffer) {
        let material = &self.draw.material;
        let cut_out = material.cutoff.or(material.blended.then_some(0.5)).zip(material.map(Map::Color));
        let Some((cutoff, map)) = cut_out.filter(|_| !triangle.clipped) else {
            return triangle.fill(simd, target, 0, None);
        };
        let [a, b, c] =
            self.draw.geometry.triangles[triangle.index as usize].map(|corner| Vec2::from(map.uvs[corner as usize]));
        let span = |[a, b, c]: [Vec2; 3]| Affine2::from_cols(b - a, c - a, a);
        let to_uv = span(if triangle.swapped { [a, c, b] } else { [a, b, c] })
            * span(triangle.corners.map(Vec3::truncate)).inverse();
        let footprint = to_uv.matrix2.determinant().abs().sqrt();
        let holes = |at| map.texture.sample(to_uv.transform_point2(at).into(), footprint)[3] < cutoff;
        triangle.fill(simd, target, 0, Some(&holes));
    }
}

#[derive(Default)]
pub struct Canvas {
    /// The width is a multiple of eight.
    size: [usize; 2],
    cells: Vec<[f32; 8]>,
    /// The keys of the casters of the last picture, in rising order.
    last: Vec<u64>,
    /// The keys of those that were standing still. Only they are drawn outside `touched`.
    still: Vec<u64>,
    /// The texels that moving casters were drawn over, and what they held before.
    touched: Vec<Rect>,
    under: Vec<[f32; 8]>,
}

impl Canvas {
    /// Makes it show these casters and no others. `fill` draws one into one of so many bands of the map.
    pub fn update(
        &mut self,
        size: [usize; 2],
        bands: usize,
        casters: &[Caster],
        fill: impl Fn(&Caster, &mut SampleBuffer) + Sync,
    ) -> &[f32] {
        let keys: Vec<Option<u64>> = casters.iter().map(Caster::key).collect();
        let is_still = |key: &Option<u64>| key.is_some_and(|key| self.last.binary_search(&key).is_ok());
        let (still, moving): (Vec<_>, Vec<_>) = casters.iter().zip(&keys).partition(|(_, key)| is_still(key));
        let still_keys = sorted(still.iter().map(|(_, key)| **key));
        if size == self.size && still_keys == self.still {
            let mut under = &self.under[..];
            for &area in &self.touched {
                for row in rows(&mut self.cells, size, area) {
                    match under.split_off(..row.len()) {
                        Some(saved) => row.copy_from_slice(saved),
                        None => row.fill([0.0; 8]),
                    }
                }
            }
        } else {
            self.size = size;
            self.cells.clear();
            self.cells.resize(size[0] / 8 * size[1], [0.0; 8]);
            // This may have been a far larger map.
            self.cells.shrink_to(2 * self.cells.len());
            self.draw(bands, &still, &fill);
        }
        let of_actors = moving.chunk_by(|a, b| a.0.draw.actor == b.0.draw.actor);
        self.touched =
            of_actors.filter_map(|parts| parts.iter().map(|(caster, _)| caster.area).reduce(Rect::join)).collect();
        let whole = self.touched.iter().copied().reduce(Rect::join).unwrap_or_default();
        let texels = |area: &Rect| area.size()[0] * area.size()[1];
        if self.touched.iter().map(texels).sum::<usize>() > texels(&whole) {
            self.touched = vec![whole];
        }
        self.under.clear();
        for &area in self.touched.iter().filter(|_| !still.is_empty()) {
            rows(&mut self.cells, size, area).for_each(|row| self.under.extend_from_slice(row));
        }
        self.draw(bands, &moving, &fill);
        (self.still, self.last) = (still_keys, sorted(keys.iter().copied()));
        self.cells.as_flattened()
    }

    fn draw(
        &mut self,
        bands: usize,
        casters: &[(&Caster, &Option<u64>)],
        fill: &(impl Fn(&Caster, &mut SampleBuffer) + Sync),
    ) {
        let ([width, height], stride) = (self.size, self.size[0] / 8);
        let rows = height.div_ceil(bands).max(64);
        self.cells.par_chunks_mut(stride * rows).enumerate().for_each(|(band, nearness)| {
            let (top, bottom) = (band * rows, band * rows + nearness.len() / stride);
            let mut target = SampleBuffer {
                area: Rect { left: 0, top, right: width, bottom },
                antialias: false,
                stride,
                nearness,
                ids: &mut [],
            };
            for (caster, _) in casters.iter().filter(|(caster, _)| caster.area.top < bottom && caster.area.bottom > top)
            {
                fill(caster, &mut target);
            }
        });
    }
}

fn sorted(keys: impl Iterator<Item = Option<u64>>) -> Vec<u64> {
    let mut keys: Vec<u64> = keys.flatten().collect();
    keys.sort_unstable();
    keys
}

/// The cells that hold an area and a texel all round it, a row at a time.
fn rows(cells: &mut [[f32; 8]], [width, _]: [usize; 2], area: Rect) -> impl Iterator<Item = &mut [[f32; 8]]> {
    let columns = area.left.saturating_sub(1) / 8..(area.right + 1).min(width).div_ceil(8);
    cells
        .chunks_mut(width / 8)
        .take(area.bottom + 1)
        .skip(area.top.saturating_sub(1))
        .map(move |row| &mut row[columns.clone()])
}
