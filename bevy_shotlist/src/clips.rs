//! Animation clips: played from the film's own model, or through the game's animation graph.

use crate::asset::LoadedFilm;
use crate::placement::{quat, with_descendants};
use crate::scene::{narrow, set};
use bevy::gltf::GltfNode;
use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use shotlist::{ClipState, Film, Shape};
use std::collections::HashMap;
use std::sync::Arc;

/// Names the nodes of an actor's `AnimationGraph`, so that a film can play them. Put it on the entity that plays the
/// actor; the `AnimationPlayer` may be on a descendant.
///
/// The film still gives the actor a `model` with clips of those names, which sets their lengths. This is not needed
/// where the game shows that same model.
#[derive(Component, Clone, Debug, Default)]
pub struct Clips(HashMap<String, AnimationNodeIndex>);

impl<Name: Into<String>> FromIterator<(Name, AnimationNodeIndex)> for Clips {
    fn from_iter<I: IntoIterator<Item = (Name, AnimationNodeIndex)>>(nodes: I) -> Self {
        Self(nodes.into_iter().map(|(name, node)| (name.into(), node)).collect())
    }
}

/// Holds the game's `AnimationPlayer` while the film has put its own in its place.
#[derive(Default)]
pub(crate) struct GraphOverride(Option<(Entity, AnimationPlayer)>);

impl GraphOverride {
    /// Holds the actor's animation graph at the times and weights of `clips`. Returns false if it has no [`Clips`].
    pub fn play(&mut self, world: &mut World, actor: Entity, film: &Film, clips: &[ClipState]) -> bool {
        let Some(Clips(nodes)) = world.get(actor) else { return false };
        if clips.is_empty() {
            self.release(world);
            return true;
        }
        let find = || {
            with_descendants(world, actor)
                .into_iter()
                .find_map(|part| Some((part, world.get::<AnimationPlayer>(part)?.clone())))
        };
        self.0 = self.0.take().or_else(find);
        let Some((entity, _)) = self.0 else { return true };
        let mut player = AnimationPlayer::default();
        for clip in clips {
            let Some(&node) = nodes.get(&film.clips()[clip.name]) else {
                warn_once!(
                    "a film plays the clip `{}`, which its actor's Clips does not name",
                    film.clips()[clip.name]
                );
                continue;
            };
            player.play(node).set_seek_time(clip.time as f32).set_weight(clip.weight as f32).pause();
        }
        crate::scene::insert(world, entity, player);
        true
    }

    pub fn release(&mut self, world: &mut World) {
        if let Some((entity, player)) = self.0.take() {
            crate::scene::insert(world, entity, player);
        }
    }
}

/// The entities of a model's nodes. They are posed by the same code that aims the camera at a bone, so the two agree.
pub(crate) struct Skeleton {
    model: Arc<shotlist_scene::Gltf>,
    /// Each node's index, its entity, and its morph weights at rest.
    nodes: Vec<(usize, Entity, Vec<f32>)>,
}

impl Skeleton {
    /// `None` unless the body is a model with clips, and its nodes are below `root`.
    pub fn find(world: &World, root: Entity, loaded: &LoadedFilm, body: usize) -> Option<Self> {
        let Shape::Model { file } = &loaded.film.bodies()[body].shape else { return None };
        let gltf =
            world.resource::<Assets<Gltf>>().get(&loaded.models[file]).filter(|model| !model.animations.is_empty())?;
        let mut unclaimed = with_descendants(world, root).split_off(1);
        // The scene's own entity may share a node's name, and comes before it.
        unclaimed.reverse();
        let mut claim = |node: &GltfNode| {
            let named = |&entity: &Entity| {
                world.get::<Name>(entity).is_some_and(|name| name.as_str() == node.name)
                    && world.get::<Mesh3d>(entity).is_none()
            };
            let at_rest = |entity: &Entity| named(entity) && world.get(*entity) == Some(&node.transform);
            let entity =
                unclaimed.remove(unclaimed.iter().position(at_rest).or_else(|| unclaimed.iter().position(named))?);
            let weights = world.get::<MorphWeights>(entity).map_or(Vec::new(), |weights| weights.weights().to_vec());
            Some((node.index, entity, weights))
        };
        let described = world.resource::<Assets<GltfNode>>();
        let mut nodes: Vec<_> = gltf.nodes.iter().filter_map(|node| claim(described.get(node)?)).collect();
        let model = loaded.files.gltf(file).ok()?;
        nodes.retain(|&(index, ..)| index < shotlist::Model::bones(&*model).len());
        (!nodes.is_empty()).then_some(Self { model, nodes })
    }

    pub fn pose(&self, world: &mut World, clips: &[ClipState]) {
        for (node, entity, rest) in &self.nodes {
            let (translation, rotation, scale) = self.model.local(*node, clips);
            set(
                world,
                *entity,
                Transform { translation: narrow(translation), rotation: quat(rotation), scale: narrow(scale) },
            );
            if let Some(mut weights) = world.get_mut::<MorphWeights>(*entity) {
                for (target, (weight, &rest)) in weights.weights_mut().iter_mut().zip(rest).enumerate() {
                    *weight = self.model.morph(*node, target, rest.into(), clips) as f32;
                }
            }
        }
    }
}
