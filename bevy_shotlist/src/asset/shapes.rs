//! Makes the meshes and textures of a film's generated shapes.

use super::textures::{BakedTextures, Baker};
use bevy::asset::{LoadContext, RenderAssetUsages};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use shotlist::{Shape, Stage};
use std::collections::HashMap;

/// A body larger than this many metres is taken for a planet. Its edge may fill the frame, so it gets more detail.
const VAST: f64 = 2000.0;

pub(crate) struct GeneratedShapes {
    /// The mesh of each body, or `None` for one that is a model.
    pub meshes: Vec<Option<ShapeMesh>>,
    /// The textures for each pair of body and finish that the film shows.
    pub textures: HashMap<(usize, usize), BakedTextures>,
}

#[derive(Clone)]
pub(crate) struct ShapeMesh {
    pub mesh: Handle<Mesh>,
    pub double_sided: bool,
    pub vast: bool,
}

impl ShapeMesh {
    /// For a shape that the film has only with other options, or on another route. It gets no patterns.
    pub fn plain(shape: &Shape, world: &mut World) -> Option<Self> {
        let mesh = triangles(shape)?;
        Some(Self { double_sided: mesh.double_sided, vast: is_vast(shape), mesh: world.add_asset(convert(mesh)) })
    }
}

fn triangles(shape: &Shape) -> Option<shotlist_scene::Mesh> {
    shotlist_scene::Mesh::with_sides(shape, if is_vast(shape) { 256 } else { 40 })
}

impl GeneratedShapes {
    pub(super) fn make(stage: &Stage, anisotropy: u16, cx: &mut LoadContext) -> Self {
        let film = stage.film();

        let meshes: Vec<_> = film.bodies().iter().map(|body| triangles(&body.shape)).collect();

        // A shot may change an actor's finish, so sample each shot's start to find every pair that is used.
        let (mut textures, mut frame) = (HashMap::new(), stage.frame());
        for (index, shot) in film.shots().iter().enumerate() {
            stage.sample_shot(index, shot.start, &mut frame);
            for actor in &frame.actors {
                let Some(key @ (body, finish)) = actor.body.zip(actor.surface.finish) else { continue };
                let Some(mesh) = meshes[body].as_ref().filter(|_| !textures.contains_key(&key)) else { continue };
                let shape = &film.bodies()[body].shape;
                let size = if is_vast(shape) { [2048, 1024] } else { [512, 512] };
                let baker = Baker { label: format!("{body}.{finish}"), shape, mesh, size, anisotropy };
                textures.extend(baker.paint(&film.finishes()[finish], &actor.surface, cx).map(|baked| (key, baked)));
            }
        }

        let shape_mesh = |(body, mesh): (usize, Option<shotlist_scene::Mesh>)| {
            let (double_sided, vast) = (mesh.as_ref()?.double_sided, is_vast(&film.bodies()[body].shape));
            Some(ShapeMesh { mesh: cx.add_labeled_asset(format!("Mesh{body}"), convert(mesh?)), double_sided, vast })
        };
        Self { meshes: meshes.into_iter().enumerate().map(shape_mesh).collect(), textures }
    }
}

fn is_vast(shape: &Shape) -> bool {
    shape.bounds().is_some_and(|[low, high]| (0..3).any(|axis| high[axis] - low[axis] > VAST))
}

fn convert(mesh: shotlist_scene::Mesh) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, mesh.uvs)
        .with_inserted_indices(Indices::U32(mesh.triangles.into_flattened()))
}
