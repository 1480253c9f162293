//! How one triangle's values vary over a tile.

use crate::draw::Draw;
use crate::raster::Triangle;
use crate::view::Rect;
use glam::{DMat3, Vec2, Vec3A, Vec4};
use shotlist_scene::Texture;

/// Anything that varies evenly over a triangle, once multiplied by nearness, varies evenly over the screen. Such values
/// are kept as their change per pixel across, their change per pixel down, and their value at the tile's corner.
#[derive(Clone, Copy, Default)]
pub struct Facet {
    /// The shading normal times nearness, then nearness.
    pub smooth: [[f32; 4]; 3],
    /// The unit normal of its plane, on the side that is seen.
    pub flat: [f32; 4],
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
        Self { smooth, flat: flat.extend(0.0).into(), weights, corners }
    }

    /// Whether the two face so nearly the same way that a pixel which they share can be shaded once.
    pub fn continues(&self, other: &Self) -> bool {
        Vec4::from(self.flat).dot(other.flat.into()) > 0.97
    }

    /// What a model's textures and vertex colours multiply its colour, its glow, and (in green and blue) its
    /// roughness and metalness by, at a place in the tile.
    pub fn markings(&self, draw: &Draw, at: Vec2) -> [Vec4; 3] {
        let (geometry, material) = (&draw.geometry, &draw.material);
        let [per_x, per_y, corner] = self.weights;
        let weights = per_x * at.x + per_y * at.y + corner;
        let depth = 1.0 / weights.element_sum();
        let weights = weights * depth;
        let [a, b, c] = self.corners.map(|corner| corner as usize);
        let mut color = Vec4::ONE;
        if !geometry.colors.is_empty() {
            let corner = |i: usize| Vec4::from(geometry.colors[i]);
            color = corner(a) * weights.x + corner(b) * weights.y + corner(c) * weights.z;
        }
        let uvs = if geometry.uvs.is_empty() { [Vec2::ZERO; 3] } else { [a, b, c].map(|i| geometry.uvs[i].into()) };
        let blend = |by: Vec3A| (uvs[1] - uvs[0]) * by.y + (uvs[2] - uvs[0]) * by.z;
        let change = |step: Vec3A| (blend(step - weights * step.element_sum()) * depth).length_squared();
        // A slanted texture stays sharp, at the price of a little aliasing along the slant.
        let (across, down) = (change(per_x), change(per_y));
        let footprint = across.min(down).max(0.3 * across.max(down)).sqrt();
        let uv = (uvs[0] + blend(weights)).into();
        let sample =
            |texture: Option<&Texture>| texture.map_or(Vec4::ONE, |texture| texture.sample(uv, footprint).into());
        [color * sample(material.texture), sample(material.glow_texture), sample(material.roughness_texture)]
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
