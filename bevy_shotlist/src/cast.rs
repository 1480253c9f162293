//! Gives each actor an entity: one of the game's, or one spawned from the film.

use crate::body::Body;
use crate::clips::{GraphOverride, Skeleton, is_posed};
use crate::cutscene::Cutscene;
use crate::placement::{Placement, fresh_transform, put, quat, with_descendants, world_pose};
use crate::scene::{Scene, narrow, set, shown};
use crate::surface::Lighting;
use bevy::camera::primitives::Aabb;
use bevy::math::DQuat;
use bevy::prelude::*;
use shotlist::{ActorState, Film, Frame, Landmark, Model, Player, Pose, Shape, Stage};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// On an entity while a shot holds its actor still. Filter the game's movement and AI by `Without<Held>`.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Held;

/// The game's entities that a film may name.
pub(crate) struct Names(HashMap<String, Entity>);

impl Names {
    pub fn gather(world: &mut World, cutscene: &Cutscene) -> Self {
        if cutscene.standalone {
            return Self(HashMap::new());
        }
        let mut named = world.query_filtered::<(Entity, &Name), With<Transform>>();
        let mut named: Vec<_> = named.iter(world).collect();
        // Where names clash, the entity nearest the top of the hierarchy wins: a character, not a node of its model.
        let depth = |entity| std::iter::successors(world.get::<ChildOf>(entity), |up| world.get(up.parent())).count();
        named.sort_by_cached_key(|&(entity, _)| std::cmp::Reverse(depth(entity)));
        Self(named.into_iter().map(|(entity, name)| (name.to_string(), entity)).chain(cutscene.cast.clone()).collect())
    }
}

/// The game's world, as a film sees it when it is prepared.
pub(crate) struct GameWorld<'a> {
    pub world: &'a World,
    pub names: Names,
    pub placement: Placement,
    pub files: &'a shotlist_scene::Assets,
}

impl shotlist::World for GameWorld<'_> {
    fn landmark(&self, name: &str) -> Option<Landmark> {
        let entity = *self.names.0.get(name)?;
        let pose = self.placement.to_film(&world_pose(self.world, entity)?);
        let side = |part| {
            let scale = fresh_transform(self.world, part)?.scale().abs();
            Some(2.0 * f64::from((Vec3::from(self.world.get::<Aabb>(part)?.half_extents) * scale).max_element()))
        };
        let size = with_descendants(self.world, entity)
            .into_iter()
            .filter_map(side)
            .reduce(f64::max)
            .filter(|&size| size > 0.0);
        Some(size.into_iter().fold(Landmark::at(pose.position).turned(pose.rotation), Landmark::sized))
    }

    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        self.files.model(file)
    }

    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        self.files.sound_length(file)
    }

    fn mouth(&self, voice: &Path) -> Result<Option<Arc<shotlist::inspect::Mouth>>, String> {
        self.files.mouth(voice)
    }
}

pub(crate) struct Cast(Vec<Member>);

struct Member {
    entity: Entity,
    role: Role,
    /// Whether the entity is the game's, or the actor is a part of one that is. Then the film draws no body for it.
    drawn_by_game: bool,
}

enum Role {
    /// The film moves one of the game's entities.
    Borrowed(Borrowed),
    /// The game's entity gave the actor its place, and is never moved.
    Landmark,
    /// The film spawned the entity, and despawns it at the end.
    Spawned(Box<Spawned>),
}

struct Borrowed {
    scale: Vec3,
    visibility: Option<Visibility>,
    /// From the entity's axes to the actor's, if the entity is the root of a model that faces another way.
    turn: DQuat,
    skeleton: Option<Skeleton>,
    graph: GraphOverride,
    /// Whether the game's own animation graph plays its clips.
    uses_graph: bool,
}

struct Spawned {
    /// Its parent, which carries lens compensation: a shear that one `Transform` cannot hold.
    mount: Entity,
    body: Option<Body>,
    /// Whether its model was last left anywhere but at rest.
    was_posed: bool,
}

impl Cast {
    pub fn assemble(world: &mut World, cutscene: &Cutscene, stage: &Stage, root: Entity) -> Self {
        let (Names(names), film, frame) = (Names::gather(world, cutscene), stage.film(), stage.frame());
        let mut members: Vec<Member> = Vec::with_capacity(film.actors().len());
        for (actor, state) in film.actors().iter().zip(&frame.actors) {
            let landmark = actor.world.as_deref().and_then(|name| names.get(name));
            let named =
                names.get(&actor.name).and_then(|&entity| Some((entity, world.get::<Transform>(entity)?.scale)));
            members.push(if let Some(&entity) = landmark {
                Member { entity, role: Role::Landmark, drawn_by_game: true }
            } else if let Some((entity, scale)) = named {
                let body = state.body.map(|body| &film.bodies()[body]);
                let model = body.filter(|body| matches!(body.shape, Shape::Model { .. }));
                let turn = model.zip(world.get::<WorldAssetRoot>(entity)).map_or(DQuat::IDENTITY, |(body, scene)| {
                    DQuat::from_array(body.turn) * loaders_turn(world, scene).unwrap_or_default().inverse()
                });
                let visibility = world.get(entity).copied();
                let borrowed =
                    Borrowed { scale, visibility, turn, skeleton: None, graph: default(), uses_graph: false };
                Member { entity, role: Role::Borrowed(borrowed), drawn_by_game: true }
            } else {
                let mount = world.spawn((Transform::IDENTITY, Visibility::Inherited, ChildOf(root))).id();
                let parts = (Name::new(actor.name.clone()), Transform::IDENTITY, Visibility::Inherited, ChildOf(mount));
                let drawn_by_game =
                    actor.owner.and_then(|owner| members.get(owner)).is_some_and(|owner| owner.drawn_by_game);
                Member {
                    entity: world.spawn(parts).id(),
                    role: Role::Spawned(Box::new(Spawned { mount, body: None, was_posed: false })),
                    drawn_by_game,
                }
            });
        }
        Self(members)
    }

    pub fn entity(&self, actor: usize) -> Entity {
        self.0[actor].entity
    }

    /// Tells the player where the game has its live actors.
    pub fn report(&self, world: &World, film: &Film, placement: &Placement, now: shotlist::Time, player: &mut Player) {
        for (actor, member) in film.actors().iter().zip(&self.0).filter(|(actor, _)| actor.live) {
            let Role::Borrowed(borrowed) = &member.role else { continue };
            let pose =
                world_pose(world, member.entity).map(|pose| placement.to_film(&turned(&pose, borrowed.turn.inverse())));
            if pose.is_none_or(|pose| player.report(&actor.name, now, pose).is_err()) {
                player.vanish(&actor.name);
            }
        }
    }

    /// Moves, shows and holds the game's own entities. Once the film has finished they are placed one last time.
    pub fn place_borrowed(&mut self, world: &mut World, frame: &Frame, placement: &Placement, running: bool) {
        for (member, state) in self.0.iter().zip(&frame.actors) {
            let Ok(mut entity) = world.get_entity_mut(member.entity) else { continue };
            match (state.held, entity.contains::<Held>()) {
                (true, false) if running => _ = entity.insert(Held),
                (false, true) => _ = entity.remove::<Held>(),
                _ => {}
            }
            let Role::Borrowed(borrowed) = &member.role else { continue };
            if let Some(own) = borrowed.visibility {
                set(world, member.entity, if state.visible { own } else { Visibility::Hidden });
            }
            if !state.live {
                put(world, member.entity, placement.transform(&turned(&state.pose, borrowed.turn)));
                if let Some(mut transform) = world.get_mut::<Transform>(member.entity) {
                    transform.scale = borrowed.scale * narrow(state.scale);
                }
            }
        }
        if !running {
            self.release(world);
        }
    }

    pub fn show(&mut self, world: &mut World, scene: &Scene, running: bool) {
        let lighting = Lighting::of(scene);
        for (actor, (member, state)) in self.0.iter_mut().zip(&scene.frame.actors).enumerate() {
            match &mut member.role {
                Role::Spawned(spawned) => {
                    spawned.place(world, member.entity, state, scene);
                    if !member.drawn_by_game {
                        spawned.show_body(world, member.entity, state, scene, &lighting);
                    }
                }
                Role::Borrowed(borrowed) if running => {
                    let film = scene.stage.film();
                    borrowed.uses_graph = borrowed.graph.play(world, member.entity, film, scene.frame.clips_of(actor));
                    let hides = state.body.is_some_and(|body| !film.bodies()[body].hide.is_empty());
                    if (hides || is_posed(scene.frame, actor)) && borrowed.skeleton.is_none() {
                        borrowed.skeleton =
                            state.body.and_then(|body| Skeleton::find(world, member.entity, scene.loaded, body));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn pose_models(&mut self, world: &mut World, frame: &Frame, running: bool) {
        for (actor, member) in self.0.iter_mut().enumerate().filter(|&(actor, _)| frame.actors[actor].visible) {
            let is_posed = is_posed(frame, actor);
            let (skeleton, moves) = match &mut member.role {
                Role::Spawned(spawned) => {
                    let was_posed = std::mem::replace(&mut spawned.was_posed, is_posed);
                    (spawned.body.as_mut().and_then(|body| body.skeleton.as_mut()), is_posed || was_posed)
                }
                Role::Borrowed(borrowed) if running => (borrowed.skeleton.as_mut(), is_posed && !borrowed.uses_graph),
                _ => continue,
            };
            skeleton.into_iter().for_each(|skeleton| skeleton.pose(world, frame, actor, moves));
        }
    }

    /// Gives the game its entities back, where the film has left them but otherwise as they were.
    pub fn release(&mut self, world: &mut World) {
        for member in &mut self.0 {
            let Ok(mut entity) = world.get_entity_mut(member.entity) else { continue };
            entity.remove::<Held>();
            if let Role::Borrowed(borrowed) = &mut member.role {
                entity.get_mut::<Transform>().into_iter().for_each(|mut transform| transform.scale = borrowed.scale);
                borrowed.visibility.into_iter().for_each(|visibility| _ = entity.insert(visibility));
                borrowed.graph.release(world);
                borrowed.skeleton.take().into_iter().for_each(|skeleton| skeleton.release(world));
                member.role = Role::Landmark;
            }
        }
    }
}

impl Spawned {
    fn place(&self, world: &mut World, entity: Entity, state: &ActorState, scene: &Scene) {
        set(world, entity, shown(state.visible));
        let own = scene.placement.transform(&state.pose).with_scale(narrow(state.scale));
        let (mount, own) = if state.squeeze == 1.0 {
            (Transform::IDENTITY, own)
        } else {
            let view = quat(scene.placement.to_game(&scene.frame.camera).rotation);
            let squeeze = Vec2::splat(state.squeeze as f32).extend(1.0);
            let inner = Transform { translation: Vec3::ZERO, rotation: view.inverse() * own.rotation, ..own };
            (Transform { translation: own.translation, rotation: view, scale: squeeze }, inner)
        };
        set(world, self.mount, mount);
        set(world, entity, own);
    }

    fn show_body(&mut self, world: &mut World, entity: Entity, state: &ActorState, scene: &Scene, lighting: &Lighting) {
        if !state.visible || world.get_entity(entity).is_err() {
            return;
        }
        if let Some(replaced) = self.body.take_if(|body| Some(body.index) != state.body) {
            world.try_despawn(replaced.entity).ok();
        }
        if let Some(index) = state.body {
            self.body
                .get_or_insert_with(|| Body::spawn(world, scene, index, entity))
                .paint(world, scene, state, lighting);
        }
    }
}

fn turned(pose: &Pose, turn: DQuat) -> Pose {
    Pose::new(pose.position, (DQuat::from_array(pose.rotation) * turn).to_array())
}

/// The turn that Bevy's loader has given a scene, if the game has set `rotate_scene_entity`.
fn loaders_turn(world: &World, scene: &WorldAssetRoot) -> Option<DQuat> {
    let scene = &world.resource::<Assets<WorldAsset>>().get(&scene.0)?.world;
    let root = scene
        .iter_entities()
        .filter(|entity| !entity.contains::<ChildOf>())
        .find_map(|root| root.get::<Transform>())?;
    Some(root.rotation.as_dquat())
}
