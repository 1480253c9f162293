//! Keeps what does not change from frame to frame: each body's meshes or model, and its paint.

use shotlist::{Body, Finish, Frame, Shape};
use shotlist_scene::{AssetError, Assets, Gltf, Mesh, Paint};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// The number of sides that a circle has, in each level of detail.
const SIDES: [u32; 4] = [16, 32, 64, 128];

pub struct BodyCache {
    pub bodies: Vec<CachedBody>,
    pub finishes: Vec<Finish>,
    /// The paint for each pair of finish and body that has been drawn, or `None` if it has no patterns.
    paints: HashMap<(usize, usize), Option<Paint>>,
}

pub struct CachedBody {
    pub body: Body,
    pub model: Option<Arc<Gltf>>,
    /// The least and greatest corner of each of the model's parts, at rest.
    pub part_bounds: Vec<[[f64; 3]; 2]>,
    meshes: [OnceLock<Mesh>; SIDES.len()],
}

impl BodyCache {
    /// Opens every model and texture now, so that drawing cannot fail.
    pub fn new(bodies: &[Body], finishes: &[Finish], assets: &Assets) -> Result<Self, AssetError> {
        let cached = |body: &Body| {
            let mut cached =
                CachedBody { body: body.clone(), model: None, part_bounds: Vec::new(), meshes: Default::default() };
            if let Shape::Model { file } = &body.shape {
                let model = assets.gltf(file)?;
                for part in model.parts() {
                    let own = &part.material;
                    for texture in [own.texture, own.emission_texture, own.roughness_texture].into_iter().flatten() {
                        model.texture(texture)?;
                    }
                    cached.part_bounds.push(bounds(&part.positions));
                }
                cached.model = Some(model);
            }
            Ok(cached)
        };
        let bodies = bodies.iter().map(cached).collect::<Result<_, AssetError>>()?;
        Ok(Self { bodies, finishes: finishes.to_vec(), paints: HashMap::new() })
    }

    /// Makes the paint for each pair of finish and body in the frame, unless it is cached already.
    pub fn prepare_paints(&mut self, frame: &Frame) {
        for actor in &frame.actors {
            if let (Some(finish), Some(body)) = (actor.surface.finish, actor.body) {
                let fit = || Paint::new(self.finishes.get(finish)?, &self.bodies.get(body)?.body.shape);
                self.paints.entry((finish, body)).or_insert_with(fit);
            }
        }
    }

    pub fn paint(&self, finish: Option<usize>, body: usize) -> Option<&Paint> {
        self.paints.get(&(finish?, body))?.as_ref()
    }
}

impl CachedBody {
    /// The coarsest mesh whose curves stray by under a quarter of a pixel, at this many pixels to the metre.
    pub fn mesh(&self, pixels: f64) -> &Mesh {
        let radius = match &self.body.shape {
            Shape::Sphere { radius } | Shape::Cylinder { radius, .. } | Shape::Capsule { radius, .. } => *radius,
            Shape::Cone { radius, top, .. } => radius.max(*top),
            Shape::Torus { radius, tube } => radius + tube,
            Shape::Box { bevel, .. } => *bevel,
            Shape::Loft { sections } => sections
                .iter()
                .map(|section| 0.5 * section.round * section.size[0].max(section.size[1]))
                .fold(0.0, f64::max),
            _ => 0.0,
        };
        let wanted = 4.4 * (radius * pixels).sqrt();
        let level = SIDES.iter().position(|&sides| f64::from(sides) >= wanted).unwrap_or(SIDES.len() - 1);
        self.meshes[level].get_or_init(|| Mesh::with_sides(&self.body.shape, SIDES[level]).unwrap_or_default())
    }
}

pub fn bounds(positions: &[[f32; 3]]) -> [[f64; 3]; 2] {
    let points = || positions.iter().map(|&point| glam::Vec3::from(point));
    [points().reduce(glam::Vec3::min), points().reduce(glam::Vec3::max)]
        .map(|corner| corner.unwrap_or_default().as_dvec3().into())
}
