//! Gives each actor an entity: one of the game's, or one spawned from the film.

use crate::body::Body;
use crate::clips::{GraphOverride, Skeleton};
use crate::cutscene::Cutscene;
use crate::placement::{Placement, fresh_transform, put, quat, with_descendants, world_pose};
use crate::scene::{Scene, narrow, set, shown};
use crate::surface::Lighting;
use bevy::camera::primitives::Aabb;
use bevy::math::DQuat;
use bevy::prelude::*;
use shotlist::inspect::BodyPose;
use shotlist::{ActorState, Film, Frame, Landmark, Model, Player, Pose, Shape, Stage};
use shotlist_host::{ActorChange, Binding};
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

pub(crate) struct Cast {
    members: Vec<Member>,
    /// Working memory for poses.
    room: [BodyPose; 2],
}

struct Member {
    entity: Entity,
    role: Role,
    /// Set while its model is yet to be posed in this frame, to whether its nodes move as well as hide.
    pose_due: Option<bool>,
}

enum Role {
    /// The film moves one of the game's entities.
    Borrowed(Borrowed),
    /// The entity is the game's, and is left alone.
    Untouched,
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
}

impl Cast {
    /// It also gives the host layer's record of who plays whom.
    pub fn assemble(
        world: &mut World,
        cutscene: &Cutscene,
        stage: &Stage,
        root: Entity,
    ) -> (Self, shotlist_host::Cast) {
        let (Names(mut names), film, frame) = (Names::gather(world, cutscene), stage.film(), stage.frame());
        names.retain(|_, entity| world.get::<Transform>(*entity).is_some());
        let bound = shotlist_host::Cast::bind(film, |name| names.contains_key(name));
        let member = |(index, actor): (usize, &shotlist::Actor)| {
            let (entity, role) = match (bound.binding(index), &actor.world) {
                (Binding::Landmark, Some(landmark)) => (names[landmark], Role::Untouched),
                (Binding::Borrowed, _) => {
                    let body = frame.actors[index].body.map(|body| &film.bodies()[body]);
                    (names[&actor.name], Role::Borrowed(Borrowed::take(world, names[&actor.name], body)))
                }
                _ => {
                    let mount = world.spawn((Transform::IDENTITY, Visibility::Inherited, ChildOf(root))).id();
                    let parts =
                        (Name::new(actor.name.clone()), Transform::IDENTITY, Visibility::Inherited, ChildOf(mount));
                    (world.spawn(parts).id(), Role::Spawned(Box::new(Spawned { mount, body: None })))
                }
            };
            Member { entity, role, pose_due: None }
        };
        (Self { members: film.actors().iter().enumerate().map(member).collect(), room: default() }, bound)
    }

    pub fn entity(&self, actor: usize) -> Entity {
        self.members[actor].entity
    }

    /// Tells the player where the game has its live actors.
    pub fn report(&self, world: &World, film: &Film, placement: &Placement, now: shotlist::Time, player: &mut Player) {
        for (actor, member) in film.actors().iter().zip(&self.members).filter(|(actor, _)| actor.live) {
            let Role::Borrowed(borrowed) = &member.role else { continue };
            let pose =
                world_pose(world, member.entity).map(|pose| placement.to_film(&turned(&pose, borrowed.turn.inverse())));
            if pose.is_none_or(|pose| player.report(&actor.name, now, pose).is_err()) {
                player.vanish(&actor.name);
            }
        }
    }

    /// Makes the changes that the host layer asks for. The film's own entities are left if it shows no more.
    pub fn change(&mut self, world: &mut World, changes: &[(usize, ActorChange)], at: Instant, scene: Option<&Scene>) {
        let (film, lighting) = (at.stage.film(), scene.map(Lighting::of));
        for &(actor, change) in changes {
            let (member, state) = (&mut self.members[actor], &at.frame.actors[actor]);
            let Ok(mut entity) = world.get_entity_mut(member.entity) else { continue };
            match (change, &mut member.role, scene.zip(lighting.as_ref())) {
                (ActorChange::Hold(true), ..) => _ = entity.insert(Held),
                (ActorChange::Hold(false), ..) => _ = entity.remove::<Held>(),
                (ActorChange::Draw(body), Role::Spawned(spawned), Some((scene, _))) => {
                    spawned.body = Some(Body::spawn(world, scene, body, member.entity));
                }
                (ActorChange::Erase, Role::Spawned(spawned), _) => {
                    spawned.body.take().into_iter().for_each(|body| _ = world.try_despawn(body.entity));
                }
                (ActorChange::Place, Role::Spawned(spawned), Some((scene, lighting))) => {
                    spawned.place(world, member.entity, state, scene);
                    spawned
                        .body
                        .iter_mut()
                        .filter(|_| state.visible)
                        .for_each(|body| body.paint(world, scene, state, lighting));
                }
                (ActorChange::Place, Role::Borrowed(borrowed), _) => {
                    borrowed.place(world, member.entity, state, at.placement);
                    borrowed.uses_graph = borrowed.graph.play(world, member.entity, film, at.frame.clips_of(actor));
                }
                (ActorChange::Pose(moves), role, _) => {
                    if let Role::Borrowed(Borrowed { skeleton: skeleton @ None, .. }) = role {
                        *skeleton = state
                            .body
                            .and_then(|body| Skeleton::find(world, member.entity, at.loaded, &film.bodies()[body]));
                    }
                    member.pose_due = Some(moves);
                }
                (ActorChange::Restore, ..) => {
                    member.pose(world, at.stage, at.frame, actor, &mut self.room);
                    member.restore(world);
                }
                _ => {}
            }
        }
    }

    pub fn pose_models(&mut self, world: &mut World, stage: &Stage, frame: &Frame) {
        for (actor, member) in self.members.iter_mut().enumerate() {
            member.pose(world, stage, frame, actor, &mut self.room);
        }
    }

    /// Gives the game its entities back, where the film has left them but otherwise as they were.
    pub fn release(&mut self, world: &mut World) {
        for member in &mut self.members {
            world.get_entity_mut(member.entity).into_iter().for_each(|mut entity| _ = entity.remove::<Held>());
            member.restore(world);
        }
    }
}

/// A frame that entities are to be put in, whether or not the film still has the camera.
#[derive(Clone, Copy)]
pub(crate) struct Instant<'a> {
    pub loaded: &'a crate::asset::LoadedFilm,
    pub stage: &'a Stage,
    pub frame: &'a Frame,
    pub placement: &'a Placement,
}

impl Member {
    fn pose(
        &mut self,
        world: &mut World,
        stage: &Stage,
        frame: &Frame,
        actor: usize,
        room: &mut [BodyPose; 2],
    ) -> Option<()> {
        let moves = self.pose_due.take()?;
        let (skeleton, moves) = match &mut self.role {
            Role::Spawned(spawned) => (spawned.body.as_mut()?.skeleton.as_mut()?, moves),
            Role::Borrowed(borrowed) => (borrowed.skeleton.as_mut()?, moves && !borrowed.uses_graph),
            Role::Untouched => return None,
        };
        skeleton.pose(world, stage.rig(frame.actors[actor].body?)?, stage.whole_pose(frame, actor, room)?, moves);
        Some(())
    }

    fn restore(&mut self, world: &mut World) {
        let Role::Borrowed(borrowed) = &mut self.role else { return };
        if let Ok(mut entity) = world.get_entity_mut(self.entity) {
            entity.get_mut::<Transform>().into_iter().for_each(|mut transform| transform.scale = borrowed.scale);
            borrowed.visibility.into_iter().for_each(|visibility| _ = entity.insert(visibility));
        }
        borrowed.graph.release(world);
        borrowed.skeleton.take().into_iter().for_each(|skeleton| skeleton.release(world));
        self.role = Role::Untouched;
    }
}

impl Borrowed {
    fn take(world: &World, entity: Entity, body: Option<&shotlist::Body>) -> Self {
        let model = body.filter(|body| matches!(body.shape, Shape::Model { .. }));
        let turn = model.zip(world.get::<WorldAssetRoot>(entity)).map_or(DQuat::IDENTITY, |(body, scene)| {
            DQuat::from_array(body.turn) * loaders_turn(world, scene).unwrap_or_default().inverse()
        });
        let scale = world.get::<Transform>(entity).map_or(Vec3::ONE, |transform| transform.scale);
        Self {
            scale,
            visibility: world.get(entity).copied(),
            turn,
            skeleton: None,
            graph: default(),
            uses_graph: false,
        }
    }

    fn place(&self, world: &mut World, entity: Entity, state: &ActorState, placement: &Placement) {
        if let Some(own) = self.visibility {
            set(world, entity, if state.visible { own } else { Visibility::Hidden });
        }
        if !state.live {
            put(world, entity, placement.transform(&turned(&state.pose, self.turn)));
            if let Some(mut transform) = world.get_mut::<Transform>(entity) {
                transform.scale = self.scale * narrow(state.scale);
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
