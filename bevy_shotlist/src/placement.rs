//! Converts between the film's axes, in `f64`, and the game's, in `f32`.

use crate::cutscene::Cutscene;
use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;
use shotlist::Pose;

/// A standalone film's origin moves in steps of this many metres, so that shadows hold still between steps.
const STRIDE: f64 = 32.0;

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    anchor: Option<Entity>,
    /// Where the anchor is in the game's world.
    pose: Pose,
    /// The point of the film that is at the anchor.
    origin: DVec3,
    /// Whether `origin` follows the camera, as it does in a standalone film.
    floating: bool,
}

impl Placement {
    pub fn new(world: &World, cutscene: &Cutscene) -> Self {
        let anchor = cutscene.anchor.filter(|_| !cutscene.standalone);
        let mut placement = Self { anchor, pose: Pose::IDENTITY, origin: DVec3::ZERO, floating: cutscene.standalone };
        placement.follow(world);
        placement
    }

    /// Catches up with the anchor. If that is gone, the film stays where it was.
    pub fn follow(&mut self, world: &World) {
        self.pose = self.anchor.and_then(|anchor| world_pose(world, anchor)).unwrap_or(self.pose);
    }

    /// Keeps a standalone film's camera near the game's origin, where `f32` is exact enough.
    pub fn centre_on(&mut self, camera: [f64; 3]) {
        if self.floating {
            self.origin = (DVec3::from(camera) / STRIDE).round() * STRIDE;
        }
    }

    pub fn to_game(self, pose: &Pose) -> Pose {
        self.pose.carry(&Pose::new((DVec3::from(pose.position) - self.origin).into(), pose.rotation))
    }

    pub fn to_film(self, pose: &Pose) -> Pose {
        let rotation = self.turn().inverse() * DQuat::from_array(pose.rotation);
        Pose::new((DVec3::from(self.pose.to_local(pose.position)) + self.origin).into(), rotation.to_array())
    }

    pub fn transform(&self, pose: &Pose) -> Transform {
        let Pose { position, rotation, .. } = self.to_game(pose);
        Transform::from_translation(DVec3::from(position).as_vec3()).with_rotation(quat(rotation))
    }

    pub fn point(&self, point: [f64; 3]) -> Vec3 {
        self.transform(&Pose::at(point)).translation
    }

    pub fn direction(&self, direction: [f64; 3]) -> Vec3 {
        (self.turn() * DVec3::from(direction)).normalize_or_zero().as_vec3()
    }

    pub fn turn(&self) -> DQuat {
        DQuat::from_array(self.pose.rotation)
    }
}

pub(crate) fn quat(rotation: [f64; 4]) -> Quat {
    DQuat::from_array(rotation).as_quat().normalize()
}

/// Where an entity is now. Its `GlobalTransform` is still last frame's.
pub(crate) fn fresh_transform(world: &World, entity: Entity) -> Option<GlobalTransform> {
    let local = *world.get::<Transform>(entity)?;
    Some(parent_transform(world, entity).map_or(local.into(), |parent| parent * local))
}

fn parent_transform(world: &World, entity: Entity) -> Option<GlobalTransform> {
    fresh_transform(world, world.get::<ChildOf>(entity)?.parent())
}

pub(crate) fn world_pose(world: &World, entity: Entity) -> Option<Pose> {
    let (_, rotation, position) = fresh_transform(world, entity)?.to_scale_rotation_translation();
    let rotation = if rotation.is_finite() { rotation.as_dquat().normalize() } else { DQuat::IDENTITY };
    position.is_finite().then(|| Pose::new(position.as_dvec3().into(), rotation.to_array()))
}

/// Moves an entity to a place in the game's world, whatever it is a child of. Its scale is left alone.
pub(crate) fn put(world: &mut World, entity: Entity, place: Transform) {
    let local =
        parent_transform(world, entity).map_or(place, |parent| GlobalTransform::from(place).reparented_to(&parent));
    if let Some(mut transform) = world.get_mut::<Transform>(entity).filter(|_| local.is_finite()) {
        (transform.translation, transform.rotation) = (local.translation, local.rotation);
    }
}

/// An entity and all below it.
pub(crate) fn with_descendants(world: &World, root: Entity) -> Vec<Entity> {
    let (mut found, mut next) = (vec![root], 0);
    while let Some(&entity) = found.get(next) {
        found.extend(world.get::<Children>(entity).into_iter().flatten());
        next += 1;
    }
    found
}
