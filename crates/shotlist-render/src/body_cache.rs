//! Keeps what does not change from frame to frame: each body's meshes or model, and its paint.

use rayon::prelude::*;
use shotlist::{Body, Finish, Frame, Shape};
use shotlist_scene::{AssetError, Assets, Figure, Map, Mesh, Paint};
use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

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
    pub figure: Option<Figure>,
    /// The least and greatest corner of each of the model's parts, at rest.
    pub part_bounds: Vec<[[f64; 3]; 2]>,
    meshes: [OnceLock<Mesh>; SIDES.len()],
}

impl BodyCache {
    /// Opens every model and texture now, so that drawing cannot fail.
    pub fn new(bodies: &[Body], finishes: &[Finish], assets: &Assets) -> Result<Self, AssetError> {
        let cached = |body: &Body| {
            let figure = Figure::of(body, assets)?;
            let parts = figure.iter().flat_map(|figure| figure.model.parts());
            let part_bounds = parts.map(|part| bounds(&part.positions)).collect();
            Ok(CachedBody { body: body.clone(), figure, part_bounds, meshes: Default::default() })
        };
        let bodies: Vec<CachedBody> = bodies.iter().map(cached).collect::<Result<_, AssetError>>()?;
        let mut textures = Vec::new();
        for model in bodies.iter().flat_map(|cached| &cached.figure).map(|figure| &figure.model) {
            let used: BTreeSet<usize> = model
                .parts()
                .iter()
                .flat_map(|part| Map::ALL.map(|map| part.material.texture_of(map)))
                .flatten()
                .collect();
            textures.extend(used.into_iter().map(|texture| (model, texture)));
        }
        let decoded: Vec<_> =
            textures.par_iter().with_max_len(1).map(|(model, texture)| model.texture(*texture)).collect();
        decoded.into_iter().try_for_each(|texture| texture.map(drop))?;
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
