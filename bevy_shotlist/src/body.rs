//! The meshes of an actor that is spawned from the film.

use crate::asset::{BakedTextures, ShapeMesh};
use crate::clips::Skeleton;
use crate::placement::{quat, with_descendants};
use crate::scene::{Scene, insert, linear, narrow};
use crate::surface::{Lighting, SurfaceMaterial};
use bevy::ecs::entity::EntityHashMap;
use bevy::light::NotShadowCaster;
use bevy::material::OpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use shotlist::{ActorState, Shape, Surface};

/// Metals are made only this metallic, as in the preview, because a film gives them so little to reflect.
const METAL: f32 = 0.75;

pub(crate) struct Body {
    /// The same body among those that were loaded, whose indices other options may have changed.
    loaded: Option<usize>,
    shape: Option<ShapeMesh>,
    pub entity: Entity,
    pub skeleton: Option<Skeleton>,
    /// Each mesh, with its model's own material if it has one.
    meshes: Vec<(Entity, Option<StandardMaterial>, Handle<SurfaceMaterial>)>,
    /// What the materials were last made from, so that they are rebuilt only when that changes.
    painted: Option<(Surface, Lighting)>,
}

impl Body {
    pub fn spawn(world: &mut World, scene: &Scene, index: usize, actor: Entity) -> Self {
        let body = &scene.stage.film().bodies()[index];
        let entity =
            world.spawn((Transform::from_rotation(quat(body.turn)), Visibility::Inherited, ChildOf(actor))).id();
        let known = scene.loaded.film.bodies();
        let loaded = [index].into_iter().chain(0..known.len()).find(|&other| known.get(other) == Some(body));
        let shape =
            loaded.map_or_else(|| ShapeMesh::plain(&body.shape, world), |own| scene.loaded.shapes.meshes[own].clone());
        if let Some(shape_mesh) = &shape {
            world.entity_mut(entity).insert(Mesh3d(shape_mesh.mesh.clone()));
        } else if let Shape::Model { file } = &body.shape
            && let Err(cause) = spawn_model(world, scene.loaded.models.get(file), entity)
        {
            error!("cannot spawn {}: {cause}", file.display());
        }

        let mut meshes = Vec::new();
        for part in with_descendants(world, entity) {
            let handle = world.resource::<Assets<SurfaceMaterial>>().reserve_handle();
            let mut part = world.entity_mut(part);
            part.get_mut::<Camera>().into_iter().for_each(|mut camera| camera.is_active = false);
            // The preview and the checks know only the film's own lights.
            part.remove::<(PointLight, SpotLight, DirectionalLight)>();
            if part.insert(scene.layers.clone()).contains::<Mesh3d>() {
                let own = part.take::<MeshMaterial3d<StandardMaterial>>();
                let part = part.insert(MeshMaterial3d(handle.clone())).id();
                let own = own.and_then(|own| world.resource::<Assets<StandardMaterial>>().get(&own.0).cloned());
                meshes.push((part, own, handle));
            }
        }
        Self {
            loaded,
            shape,
            entity,
            skeleton: Skeleton::find(world, entity, scene.loaded, body),
            meshes,
            painted: None,
        }
    }

    pub fn paint(&mut self, world: &mut World, scene: &Scene, state: &ActorState, lighting: &Lighting) {
        let (surface, mut lighting) = (state.surface, lighting.on(state));
        let vast = self.shape.as_ref().is_some_and(|shape_mesh| shape_mesh.vast);
        if vast && self.baked(scene, &surface).is_some_and(|baked| baked.has_gaps) {
            lighting = lighting.on_rings(scene, state);
        }
        if self.painted.replace((surface, lighting)) == Some((surface, lighting)) {
            return;
        }
        for (entity, own, handle) in &self.meshes {
            let mut base = own.clone().unwrap_or_else(|| self.generated(scene, &surface));
            let color = base.base_color.to_linear();
            base.base_color =
                linear(color.to_vec3() * narrow(surface.color)).with_alpha(color.alpha * surface.opacity as f32).into();
            base.emissive = linear((base.emissive.to_vec3() + narrow(surface.emission)) * scene.unit);
            base.emissive_exposure_weight = 1.0;
            base.metallic *= METAL;
            base.opaque_render_method = OpaqueRendererMethod::Forward;
            if surface.opacity < 1.0 {
                base.alpha_mode = AlphaMode::Blend;
            }
            if base.alpha_mode == AlphaMode::Blend {
                insert(world, *entity, NotShadowCaster);
            } else if let Ok(mut entity) = world.get_entity_mut(*entity) {
                entity.remove::<NotShadowCaster>();
            }
            let material = SurfaceMaterial { base, extension: lighting.into() };
            world.resource_mut::<Assets<SurfaceMaterial>>().insert(handle, material).ok();
        }
    }

    fn baked<'a>(&self, scene: &Scene<'a>, surface: &Surface) -> Option<&'a BakedTextures> {
        let finish = &scene.stage.film().finishes()[surface.finish?];
        let mut same = scene.loaded.film.finishes().iter().enumerate().filter(|(_, known)| *known == finish);
        same.find_map(|(finish, _)| scene.loaded.shapes.textures.get(&(self.loaded?, finish)))
    }

    /// A generated shape's material, before the actor's colour, opacity and emission.
    fn generated(&self, scene: &Scene, surface: &Surface) -> StandardMaterial {
        let double_sided = self.shape.as_ref().is_some_and(|shape_mesh| shape_mesh.double_sided);
        let mut material = StandardMaterial {
            metallic: surface.metallic as f32,
            perceptual_roughness: surface.roughness as f32,
            double_sided,
            cull_mode: (!double_sided).then_some(Face::Back),
            ..default()
        };
        if let Some(baked) = self.baked(scene, surface) {
            // The actor's colour is baked into the texture, and `paint` multiplies by it again, so divide it out.
            material.base_color = linear(narrow(baked.base).max(Vec3::splat(1e-6)).recip()).into();
            material.base_color_texture = Some(baked.color.clone());
            if let Some(roughness) = &baked.roughness {
                (material.metallic_roughness_texture, material.perceptual_roughness) = (Some(roughness.clone()), 1.0);
            }
            if baked.has_gaps {
                // A surface with gaps is a planet's rings. They are dust, so they have no shine and let light through.
                (material.alpha_mode, material.reflectance, material.diffuse_transmission) =
                    (AlphaMode::Blend, 0.0, 0.3);
            }
        }
        material
    }
}

/// Spawns a model at once. Bevy's own spawner would leave it out of its first frame.
fn spawn_model(world: &mut World, model: Option<&Handle<Gltf>>, parent: Entity) -> Result<(), String> {
    let model = model.and_then(|model| world.resource::<Assets<Gltf>>().get(model)).ok_or("it is not loaded")?;
    let scene = model.default_scene.as_ref().or(model.scenes.first()).ok_or("it has no scene")?.clone();
    let (types, mut spawned) = (world.resource::<AppTypeRegistry>().clone(), EntityHashMap::default());
    world.resource_scope(|world, scenes: Mut<Assets<WorldAsset>>| {
        let scene = scenes.get(&scene).ok_or("its scene is not loaded")?;
        scene.write_to_world_with(world, &mut spawned, &types).map_err(|error| error.to_string())
    })?;
    for &entity in spawned.values() {
        if world.get::<Transform>(entity).is_some() && world.get::<ChildOf>(entity).is_none() {
            // The body's own turn faces it forward, so it must not have that of `rotate_scene_entity` too.
            world.entity_mut(entity).insert((ChildOf(parent), Transform::IDENTITY));
        }
    }
    Ok(())
}
