//! How one triangle's values vary over a tile.

use crate::draw::Draw;
use crate::raster::Triangle;
use crate::view::Rect;
use glam::{DMat3, Vec2, Vec3A, Vec4, Vec4Swizzles};
use shotlist_scene::Map;
use shotlist_scene::lanes::*;

/// The share of a pixel's longer footprint, squared, that blurs a texture. A slanted one stays sharp, at the price of a
/// little aliasing along the slant.
pub const SLANT_BLUR: f32 = 0.3;

/// Anything that varies evenly over a triangle, once multiplied by nearness, varies evenly over the screen. Such values
/// are kept as their change per pixel across, their change per pixel down, and their value at the tile's corner.
#[derive(Clone, Copy, Default)]
pub struct Facet {
    /// The shading normal times nearness, then nearness.
    pub smooth: [[f32; 4]; 3],
    /// The unit normal of its plane, on the side that is seen.
    pub flat: [f32; 4],
    /// The [`coordinates`](Self::coordinates) of its draw's first map, which the others mostly share.
    pub first_coordinates: [[f32; 4]; 3],
    /// The three corners' weights, times nearness.
    weights: [Vec3A; 3],
    corners: [u32; 3],
}

impl Facet {
    pub fn new(draw: &Draw, triangle: &Triangle, tile: &Rect) -> Self {
        let geometry = &draw.geometry;
        let corners = geometry.triangles[triangle.index as usize];
        let of = |values: &[[f32; 3]], i: usize| Vec3A::from(values[corners[i] as usize]);
        let [a, b, c] = [of(&geometry.positions, 0), of(&geometry.positions, 1), of(&geometry.positions, 2)];
        let weights =
            if triangle.clipped { weights_by_rays(draw, [a, b, c], tile) } else { weights_on_screen(triangle, tile) };
        let side = if triangle.back { -1.0 } else { 1.0 };
        let normal = |i: usize| (of(&geometry.normals, i) * side).extend(1.0);
        let normals = [normal(0), normal(1), normal(2)];
        let smooth = |by: Vec3A| (normals[0] * by.x + normals[1] * by.y + normals[2] * by.z).into();
        // Scaled first, as the square of a moon-sized triangle's area is too much for an `f32`.
        let area = (b - a).cross(c - a);
        let flat = (area * (side / area.abs().max_element())).normalize_or(normals[0].truncate().into());
        let smooth = [smooth(weights[0]), smooth(weights[1]), smooth(weights[2])];
        let mut facet = Self { smooth, flat: flat.extend(0.0).into(), weights, corners, ..Self::default() };
        if let Some(map) = draw.material.maps.iter().flatten().next() {
            facet.first_coordinates = facet.coordinates(map.uvs);
        }
        facet
    }

    /// Whether the two face so nearly the same way that a pixel which they share can be shaded once.
    pub fn continues(&self, other: &Self) -> bool {
        Vec4::from(self.flat).dot(other.flat.into()) > 0.97
    }

    /// One component of [`smooth`](Self::smooth) at places in the tile.
    #[inline(always)]
    pub fn smooth_part<S: Simd>(&self, part: usize, x: F<S>, y: F<S>) -> F<S> {
        x.mul_add(self.smooth[0][part], y.mul_add(self.smooth[1][part], self.smooth[2][part]))
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.corners.iter().any(|corner| other.corners.contains(corner))
    }

    /// How some texture coordinates vary. Each row has the change in U and V since the first corner, times nearness, and
    /// then nearness. The first two rows end with that corner's own U and V.
    #[inline(always)]
    pub fn coordinates(&self, uvs: &[[f32; 2]]) -> [[f32; 4]; 3] {
        let [first, second, third] = self.of_corners(uvs).map(Vec2::from);
        let row = |by: Vec3A, last: f32| {
            ((second - first) * by.y + (third - first) * by.z).extend(by.element_sum()).extend(last).into()
        };
        [row(self.weights[0], first.x), row(self.weights[1], first.y), row(self.weights[2], 0.0)]
    }

    #[inline(always)]
    fn of_corners<T: Copy>(&self, values: &[T]) -> [T; 3] {
        [values[self.corners[0] as usize], values[self.corners[1] as usize], values[self.corners[2] as usize]]
    }

    /// The mix of its vertices' colours at a place in the tile.
    #[inline(always)]
    pub fn color(&self, colors: &[[f32; 4]], at: Vec2) -> Vec4 {
        let weights = self.weights[0] * at.x + self.weights[1] * at.y + self.weights[2];
        let [a, b, c] = self.of_corners(colors);
        (Vec4::from(a) * weights.x + Vec4::from(b) * weights.y + Vec4::from(c) * weights.z) / weights.element_sum()
    }

    /// The ways in which a normal map's red and green point, in the body's axes and of no set length.
    pub fn tangents(&self, positions: &[[f32; 3]], uvs: &[[f32; 2]]) -> [Vec3A; 2] {
        let ([a, b, c], [p, q, r]) =
            (self.of_corners(positions).map(Vec3A::from), self.of_corners(uvs).map(Vec2::from));
        let (first, second) = (q - p, r - p);
        let side = first.perp_dot(second).signum() * (b - a).cross(c - a).dot(Vec3A::from_slice(&self.flat)).signum();
        [(b - a) * second.y - (c - a) * first.y, (b - a) * second.x - (c - a) * first.x]
            .map(|way| way.normalize_or_zero() * side)
    }

    /// The alpha of a model's colour map and vertex colours at a place in the tile.
    pub fn alpha(&self, draw: &Draw, at: Vec2) -> f32 {
        let painted = if draw.geometry.colors.is_empty() { 1.0 } else { self.color(draw.geometry.colors, at).w };
        let Some(map) = draw.material.map(Map::Color) else { return painted };
        let [per_x, per_y, corner] = self.first_coordinates.map(Vec4::from);
        let here = per_x * at.x + per_y * at.y + corner;
        let moved = here.xy() / here.z;
        let [across, down] = [per_x, per_y].map(|step| ((step.xy() - moved * step.z) / here.z).length_squared());
        let footprint = across.min(down).max(SLANT_BLUR * across.max(down)).sqrt();
        painted * map.texture.sample((moved + Vec2::new(per_x.w, per_y.w)).into(), footprint)[3]
    }
}

fn weights_on_screen(triangle: &Triangle, tile: &Rect) -> [Vec3A; 3] {
    let [a, b, c] = triangle.corners;
    let (b, c) = if triangle.swapped { (c, b) } else { (b, c) };
    let (per_x, per_y) = (Vec3A::new(b.y - c.y, c.y - a.y, a.y - b.y), Vec3A::new(c.x - b.x, a.x - c.x, b.x - a.x));
    let scale = Vec3A::new(a.z, b.z, c.z) / (per_x.y * per_y.z - per_x.z * per_y.y);
    let (per_x, per_y, to_corner) = (per_x * scale, per_y * scale, tile.corners()[0] - a.truncate());
    [per_x, per_y, per_x * to_corner.x + per_y * to_corner.y + Vec3A::X * a.z]
}

/// For a triangle whose corners have no place on screen.
fn weights_by_rays(draw: &Draw, corners: [Vec3A; 3], tile: &Rect) -> [Vec3A; 3] {
    let (rays, [a, b, c]) = (&draw.placement.rays, corners.map(|corner| corner.as_dvec3() - draw.placement.eye));
    let inverse = DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose() / a.dot((b - a).cross(c - a));
    [rays.per_x, rays.per_y, rays.at(tile.corners()[0].as_dvec2())].map(|ray| (inverse * ray).as_vec3a())
}
