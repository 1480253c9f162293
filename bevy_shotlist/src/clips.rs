//! Animation clips: played from the film's own model, or through the game's animation graph.

use crate::asset::LoadedFilm;
use crate::placement::{quat, with_descendants};
use crate::scene::{insert, narrow, set, shown};
use bevy::gltf::GltfNode;
use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use shotlist::inspect::{BodyPose, Rig};
use shotlist::{ClipState, Film, Shape};
use std::collections::HashMap;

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

/// Holds the game's animation while the film has put its own in its place.
#[derive(Default)]
pub(crate) struct GraphOverride(Option<Box<Borrowed>>);

struct Borrowed {
    entity: Entity,
    player: AnimationPlayer,
    /// Left in place, it would set the weights back on every frame.
    transitions: Option<AnimationTransitions>,
    graph: Option<AnimationGraphHandle>,
    /// A player has one time for each node. To fade a clip into itself, this copy of the graph has a twin of each.
    doubled: Option<AnimationGraphHandle>,
    twins: HashMap<AnimationNodeIndex, AnimationNodeIndex>,
}

impl Borrowed {
    fn take(world: &mut World, actor: Entity, nodes: &Clips) -> Option<Self> {
        let has_player = |part| Some((part, world.get::<AnimationPlayer>(part)?.clone()));
        let (entity, player) = with_descendants(world, actor).into_iter().find_map(has_player)?;
        let (graph, mut twins) = (world.get::<AnimationGraphHandle>(entity).cloned(), HashMap::new());
        let copy = graph.as_ref().and_then(|graph| world.resource::<Assets<AnimationGraph>>().get(graph).cloned());
        let doubled = copy.map(|mut copy| {
            for &node in nodes.0.values() {
                let parent = copy.nodes().find(|&parent| copy.graph.contains_edge(parent, node));
                if let Some((parent, own)) = parent.zip(copy.get(node).cloned()) {
                    let twin = copy.graph.add_node(own);
                    copy.add_edge(parent, twin);
                    twins.insert(node, twin);
                }
            }
            AnimationGraphHandle(world.add_asset(copy))
        });
        Some(Self { entity, player, transitions: world.entity_mut(entity).take(), graph, doubled, twins })
    }
}

impl GraphOverride {
    /// Holds the actor's animation graph at the times and weights of `clips`. Returns false if it has no [`Clips`].
    pub fn play(&mut self, world: &mut World, actor: Entity, film: &Film, clips: &[ClipState]) -> bool {
        let Some(nodes) = world.get::<Clips>(actor).cloned() else { return false };
        if clips.is_empty() {
            self.release(world);
            return true;
        }
        self.0 = self.0.take().or_else(|| Borrowed::take(world, actor, &nodes).map(Box::new));
        let Some(borrowed) = &self.0 else { return true };
        let (mut player, mut graph) = (AnimationPlayer::default(), &borrowed.graph);
        for clip in clips {
            let Some(&node) = nodes.0.get(&film.clips()[clip.name]) else {
                warn_once!(
                    "a film plays the clip `{}`, which its actor's Clips does not name",
                    film.clips()[clip.name]
                );
                continue;
            };
            let twin = borrowed.twins.get(&node).filter(|_| player.is_playing_animation(node));
            graph = twin.map_or(graph, |_| &borrowed.doubled);
            player.play(*twin.unwrap_or(&node)).set_seek_time(clip.time as f32).set_weight(clip.weight as f32).pause();
        }
        insert(world, borrowed.entity, player);
        graph.iter().for_each(|graph| set(world, borrowed.entity, graph.clone()));
        true
    }

    pub fn release(&mut self, world: &mut World) {
        if let Some(Borrowed { entity, player, transitions, graph, .. }) = self.0.take().map(|boxed| *boxed) {
            insert(world, entity, player);
            transitions.into_iter().for_each(|transitions| insert(world, entity, transitions));
            graph.into_iter().for_each(|graph| set(world, entity, graph));
        }
    }
}

/// The entities of a model's nodes. They are posed by the same code that aims the camera at a bone, so the two agree.
pub(crate) struct Skeleton {
    /// Each node's index and entity, and how visible that was before the film hid it, if it has.
    nodes: Vec<(usize, Entity, Option<Visibility>)>,
}

impl Skeleton {
    /// `None` unless the body is a model, and its nodes are below `root`.
    pub fn find(world: &World, root: Entity, loaded: &LoadedFilm, body: &shotlist::Body) -> Option<Self> {
        let Shape::Model { file } = &body.shape else { return None };
        let gltf = world.resource::<Assets<Gltf>>().get(loaded.models.get(file)?)?;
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
            Some((node.index, entity, None))
        };
        let described = world.resource::<Assets<GltfNode>>();
        let nodes: Vec<_> = gltf.nodes.iter().filter_map(|node| claim(described.get(node)?)).collect();
        (!nodes.is_empty()).then_some(Self { nodes })
    }

    /// Poses the nodes as a frame has them. If `moves` is false, it only hides and shows them.
    pub fn pose(&mut self, world: &mut World, rig: &Rig, pose: &BodyPose, moves: bool) {
        for (node, entity, before) in self.nodes.iter_mut().filter(|node| node.0 < pose.locals.len()) {
            if pose.hidden.get(*node) == Some(&true) {
                *before = before.or(world.get(*entity).copied());
                set(world, *entity, shown(false));
            } else if let Some(before) = before.take() {
                set(world, *entity, before);
            }
            if !moves {
                continue;
            }
            let (translation, rotation, scale) = pose.locals[*node].parts();
            set(
                world,
                *entity,
                Transform { translation: narrow(translation), rotation: quat(rotation), scale: narrow(scale) },
            );
            if let Some(mut weights) = world.get_mut::<MorphWeights>(*entity) {
                weights
                    .weights_mut()
                    .iter_mut()
                    .zip(&pose.morphs[rig.morphs_of(*node)])
                    .for_each(|(weight, &own)| *weight = own as f32);
            }
        }
    }

    /// Shows again whatever the film has hidden.
    pub fn release(self, world: &mut World) {
        for (_, entity, before) in self.nodes {
            before.into_iter().for_each(|before| set(world, entity, before));
        }
    }
}
