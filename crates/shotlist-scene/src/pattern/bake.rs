//! Patterns as a texture, for engines and files that cannot work them out.

use super::{Coat, Paint, Spot};
use crate::Mesh;
use crate::lanes::*;
use glam::{Vec2, Vec3};
use shotlist::Color;

/// Where a texel lies on the body.
#[derive(Clone, Copy, Default)]
struct Texel {
    position: Vec3,
    normal: Vec3,
    reach: Vec3,
    /// How far outside its triangle it is, in texels.
    outside: f32,
}

/// Texels this near a triangle are painted too, so that filtering finds no gaps at the edges.
const BLEED: f32 = 2.0;

impl Paint {
    /// Paints over `base` and lays the result out by the mesh's UVs: rows of sRGB red, green, blue and straight alpha
    /// from the top. The mesh must be of the shape that this was fitted to. Each side is clamped to 1..=4096.
    pub fn bake(&self, mesh: &Mesh, base: Color, size: [u32; 2]) -> Vec<u8> {
        let [width, height] = size.map(|side| side.clamp(1, 4096) as usize);
        let base = Vec3::from(base.map(|part| part as f32));
        let mut rows = vec![Vec::new(); height];
        let in_texels = |corner: u32| Vec2::from(mesh.uvs[corner as usize]) * Vec2::new(width as f32, height as f32);
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| in_texels(corner).y);
            let span = (a.min(b).min(c) - BLEED) as usize..((a.max(b).max(c) + BLEED) as usize + 1).min(height);
            rows.get_mut(span).into_iter().flatten().for_each(|row| row.push(triangle));
        }
        let mut pixels = Vec::with_capacity(4 * width * height);
        let mut texels = Vec::new();
        for (y, triangles) in rows.iter().enumerate() {
            texels.clear();
            texels.resize(width, Texel { outside: BLEED, ..Texel::default() });
            for triangle in triangles {
                locate(mesh, triangle, triangle.map(in_texels), y as f32 + 0.5, self.ring, &mut texels);
            }
            for group in texels.chunks(LANES) {
                let painted = crate::wide!(simd => self.paint_texels(simd, group, base));
                pixels.extend((0..group.len()).flat_map(|lane| {
                    let [r, g, b, alpha] = painted.map(|channel| channel[lane].clamp(0.0, 1.0));
                    [encode(r), encode(g), encode(b), alpha].map(|part| (255.0 * part + 0.5) as u8)
                }));
            }
        }
        pixels
    }

    #[inline(always)]
    fn paint_texels<S: Simd>(&self, simd: S, texels: &[Texel], base: Vec3) -> [[f32; LANES]; 4] {
        let mut fields = [V::splat(simd, Vec3::ZERO); 3];
        for (lane, texel) in texels.iter().enumerate() {
            for (field, value) in fields.iter_mut().zip([texel.position, texel.normal, texel.reach]) {
                [field.x[lane], field.y[lane], field.z[lane]] = value.into();
            }
        }
        let [position, normal, reach] = fields;
        let mut coat = Coat::plain(V::splat(simd, base), splat(simd, 1.0));
        self.apply(simd, &Spot { position, normal: normal.normalize(), reach, blur: reach.peak() }, &mut coat);
        [coat.color.x.into(), coat.color.y.into(), coat.color.z.into(), coat.opacity.into()]
    }
}

/// Claims the texels of one row that are nearer to this triangle than to any before it.
fn locate(mesh: &Mesh, triangle: &[u32; 3], [a, b, c]: [Vec2; 3], y: f32, ring: bool, row: &mut [Texel]) {
    let area = (b - a).perp_dot(c - a);
    if area == 0.0 {
        return;
    }
    let gradients = [c - b, a - c, b - a].map(|edge| edge.perp() / area);
    let blend = |values: &[[f32; 3]], weights: [f32; 3]| -> Vec3 {
        triangle.iter().zip(weights).map(|(&corner, weight)| Vec3::from(values[corner as usize]) * weight).sum()
    };
    let steps = [0, 1].map(|axis| blend(&mesh.positions, gradients.map(|gradient| gradient[axis])));
    // A ring's texels are long the way its stripes run, which should not blur them.
    let reach = if ring { steps[1].abs() } else { steps[0].abs().max(steps[1].abs()) };
    let heights = Vec3::from(gradients.map(Vec2::length_recip));
    let (left, right) = (a.min(b).min(c).x - BLEED, a.max(b).max(c).x + BLEED);
    for (x, texel) in row.iter_mut().enumerate().take(right as usize + 1).skip(left as usize) {
        let at = Vec2::new(x as f32 + 0.5, y);
        let weights = [gradients[0].dot(at - b), gradients[1].dot(at - c), gradients[2].dot(at - a)];
        let outside = -(Vec3::from(weights) * heights).min_element();
        if outside < texel.outside {
            *texel = Texel {
                position: blend(&mesh.positions, weights),
                normal: blend(&mesh.normals, weights),
                reach,
                outside,
            };
        }
    }
}

fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}
