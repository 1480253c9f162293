//! How one triangle's values vary over a tile.

use crate::draw::Draw;
use crate::view::Rect;
use glam::{DVec2, Vec2, Vec3, Vec4};
use shotlist_scene::Texture;

/// Anything that varies evenly over a triangle, once multiplied by nearness, varies evenly over the screen. Such values
/// are kept as their change per pixel across, their change per pixel down, and their value at the tile's corner.
#[derive(Clone, Copy)]
pub struct Facet {
    /// The shading normal times nearness, then nearness.
    pub smooth: [[f32; 4]; 3],
    /// The unit normal of its plane, on the side that is seen.
    pub flat: [f32; 4],
    /// The three corners' weights, times nearness.
    weights: [Vec3; 3],
    corners: [u32; 3],
}

impl Facet {
    pub fn new(draw: &Draw, triangle: u32, tile: &Rect) -> Self {
        let (geometry, rays) = (&draw.geometry, &draw.placement.rays);
        let corners = geometry.triangles[triangle as usize];
        let point = |i: usize| Vec3::from(geometry.positions[corners[i] as usize]).as_dvec3();
        let (from_eye, first, second) = (point(0) - draw.placement.eye, point(1) - point(0), point(2) - point(0));
        let normal = first.cross(second);
        let per_volume = 1.0 / from_eye.dot(normal);
        let axes = [normal * per_volume, second.cross(from_eye) * per_volume, from_eye.cross(first) * per_volume];
        let side = if per_volume > 0.0 { -1.0 } else { 1.0 };
        let smooth = |i: usize| (Vec3::from(geometry.normals[corners[i] as usize]) * side).extend(1.0);
        let base = smooth(0);
        let changes = [smooth(1) - base, smooth(2) - base];
        let flat = (normal * (f64::from(side) / normal.length())).as_vec3().extend(0.0).into();
        let mut facet = Self { smooth: [[0.0; 4]; 3], flat, weights: [Vec3::ZERO; 3], corners };
        let corner = rays.at(DVec2::new(tile.left as f64, tile.top as f64));
        for (i, ray) in [rays.per_x, rays.per_y, corner].into_iter().enumerate() {
            let (nearness, b, c) = (ray.dot(axes[0]) as f32, ray.dot(axes[1]) as f32, ray.dot(axes[2]) as f32);
            facet.smooth[i] = (base * nearness + changes[0] * b + changes[1] * c).into();
            facet.weights[i] = Vec3::new(nearness - b - c, b, c);
        }
        facet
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
        let blend = |by: Vec3| (uvs[1] - uvs[0]) * by.y + (uvs[2] - uvs[0]) * by.z;
        let change = |step: Vec3| (blend(step - weights * step.element_sum()) * depth).length_squared();
        // A slanted texture stays sharp, at the price of a little aliasing along the slant.
        let (across, down) = (change(per_x), change(per_y));
        let footprint = across.min(down).max(0.3 * across.max(down)).sqrt();
        let uv = (uvs[0] + blend(weights)).into();
        let sample =
            |texture: Option<&Texture>| texture.map_or(Vec4::ONE, |texture| texture.sample(uv, footprint).into());
        [color * sample(material.texture), sample(material.glow_texture), sample(material.roughness_texture)]
    }
}
