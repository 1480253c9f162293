//! A model's textures and vertex colours.

use super::facet::SLANT_BLUR;
use super::{Facet, Fragment, Surface};
use crate::draw::{Draw, Mapped};
use glam::Vec2;
use shotlist_scene::Map;
use shotlist_scene::lanes::*;

/// Where fragments are in their tile, and on which triangles.
pub struct Places<'a, S: Simd> {
    pub draw: &'a Draw<'a>,
    pub facets: &'a [Facet],
    pub lanes: &'a [Fragment; LANES],
    /// The triangle that they are all on, if they are.
    pub only: Option<&'a Facet>,
    pub x: F<S>,
    pub y: F<S>,
}

/// Places in a texture, and the width there of a pixel.
type Coordinates<S> = ([F<S>; 2], F<S>);

impl<S: Simd> Places<'_, S> {
    /// Multiplies a surface by the markings. `normal` is its smooth normal in the body's axes.
    #[inline(always)]
    pub fn mark(&self, simd: S, normal: V<S>, surface: &mut Surface<S>) {
        let (material, colors) = (&self.draw.material, self.draw.geometry.colors);
        if !colors.is_empty() {
            let mut rows = [f32x4::splat(simd, 1.0); LANES];
            for (lane, row) in rows.iter_mut().enumerate() {
                *row = f32x4::load_array(
                    simd,
                    self.facet(lane).color(colors, Vec2::new(self.x[lane], self.y[lane])).into(),
                );
            }
            self.tint(transpose(&rows), surface);
        }
        let mut known: Option<(&[[f32; 2]], Coordinates<S>)> = None;
        for map in Map::ALL {
            let Some(mapped) = material.map(map) else { continue };
            let (uv, footprint) = match known {
                Some((uvs, coordinates)) if std::ptr::eq(uvs, mapped.uvs) => coordinates,
                _ => self.coordinates(simd, known.map(|_| mapped.uvs)),
            };
            known = Some((mapped.uvs, (uv, footprint)));
            let texel @ [red, green, blue, _] =
                mapped.texture.sample_lanes(simd, uv, footprint, map == Map::Color && material.blended);
            match map {
                Map::Color => self.tint(texel, surface),
                Map::Emission => surface.emission = V::new(red, green, blue) * material.glow + material.emission,
                Map::Roughness => {
                    (surface.roughness, surface.metallic) = (surface.roughness * green, surface.metallic * blue)
                }
                Map::Normal => surface.normal = self.tilt(simd, mapped, normal, V::new(red, green, blue) * 2.0 - 1.0),
                Map::Occlusion => surface.openness = (red - 1.0).mul_add(material.occlusion_strength, 1.0),
            }
        }
    }

    #[inline(always)]
    fn facet(&self, lane: usize) -> &Facet {
        &self.facets[self.lanes[lane].id as usize]
    }

    #[inline(always)]
    fn tint(&self, [red, green, blue, alpha]: [F<S>; 4], surface: &mut Surface<S>) {
        surface.color = surface.color * V::new(red, green, blue);
        if self.draw.material.blended {
            surface.opacity *= alpha.unit();
        }
    }

    /// `uvs` is `None` for those of the first map.
    #[inline(always)]
    fn coordinates(&self, simd: S, uvs: Option<&[[f32; 2]]>) -> Coordinates<S> {
        let [[ux, vx, nx, first_u], [uy, vy, ny, first_v], [u, v, nearness, _]] =
            match self.only.filter(|_| uvs.is_none()) {
                Some(Facet { first_coordinates: [per_x, per_y, corner], .. }) => {
                    [spread(simd, per_x), spread(simd, per_y), spread(simd, corner)]
                }
                None => {
                    let mut rows = [[f32x4::splat(simd, 0.0); LANES]; 3];
                    for lane in 0..LANES {
                        let own = if let Some(uvs) = uvs {
                            self.facet(lane).coordinates(uvs)
                        } else {
                            self.facet(lane).first_coordinates
                        };
                        for (rows, row) in rows.iter_mut().zip(own) {
                            rows[lane] = f32x4::load_array(simd, row);
                        }
                    }
                    [transpose(&rows[0]), transpose(&rows[1]), transpose(&rows[2])]
                }
            };
        let depth = 1.0 / nx.mul_add(self.x, ny.mul_add(self.y, nearness));
        let (u, v) =
            (ux.mul_add(self.x, uy.mul_add(self.y, u)) * depth, vx.mul_add(self.x, vy.mul_add(self.y, v)) * depth);
        let (u_across, v_across, u_down, v_down) = (ux - u * nx, vx - v * nx, uy - u * ny, vy - v * ny);
        let (across, down) = (u_across.mul_add(u_across, v_across * v_across), u_down.mul_add(u_down, v_down * v_down));
        ([u + first_u, v + first_v], across.min(down).max(across.max(down) * SLANT_BLUR).sqrt() * depth)
    }

    /// The normal that a normal map gives, in view space. Its axes follow each triangle's own texture coordinates.
    #[inline(always)]
    fn tilt(&self, simd: S, mapped: Mapped, normal: V<S>, texel: V<S>) -> V<S> {
        let (mut rows, mut last) = ([[f32x4::splat(simd, 0.0); LANES]; 2], None);
        for (lane, fragment) in self.lanes.iter().enumerate() {
            let (_, tangents) = *last.insert(match last {
                Some(same @ (id, _)) if id == fragment.id => same,
                _ => (fragment.id, self.facet(lane).tangents(&self.draw.geometry.positions, mapped.uvs)),
            });
            for (rows, tangent) in rows.iter_mut().zip(tangents) {
                rows[lane] = f32x4::load_array(simd, tangent.extend(0.0).into());
            }
        }
        let normal = normal.normalize();
        let mut tilted = normal * texel.z.max(0.01);
        for (rows, share) in [(&rows[0], texel.x), (&rows[1], texel.y)] {
            let [x, y, z, _] = transpose(rows);
            let tangent = V::new(x, y, z);
            let along_surface = normal.mul_add(-normal.dot(tangent), tangent).normalize();
            tilted = along_surface.mul_add(share * self.draw.material.normal_scale, tilted);
        }
        tilted.turn(&self.draw.placement.normals).normalize()
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, &[a, b, c, d]: &[f32; 4]) -> [F<S>; 4] {
    [splat(simd, a), splat(simd, b), splat(simd, c), splat(simd, d)]
}
