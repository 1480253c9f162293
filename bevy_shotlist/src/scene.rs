//! One instant of a film, with all that is needed to show it in the game's world.

use crate::asset::LoadedFilm;
use crate::placement::Placement;
use bevy::camera::visibility::RenderLayers;
use bevy::math::DVec3;
use bevy::prelude::*;
use shotlist::{Shape, Viewport};
use shotlist_host::Shown;

/// The camera's viewport in pixels, and where the film lands on it.
#[derive(Clone, Copy)]
pub(crate) struct Display {
    pub size: UVec2,
    pub viewport: Viewport,
    pub aspect: f64,
}

impl Display {
    /// The viewport's height in heights of the film's frame. The scene fills it all, and bars are painted over it.
    pub fn spread(&self) -> f64 {
        f64::from(self.size.y) / self.viewport.frame[3]
    }
}

pub(crate) struct Scene<'a> {
    pub loaded: &'a LoadedFilm,
    pub shown: Shown<'a>,
    pub placement: &'a Placement,
    pub display: Display,
    /// The parent of everything spawned.
    pub root: Entity,

    /// Seconds since the last picture.
    pub step: f64,
    /// The luminance that the game's camera shows as white.
    pub unit: f32,
    pub layers: RenderLayers,
}

impl<'a> std::ops::Deref for Scene<'a> {
    type Target = Shown<'a>;

    fn deref(&self) -> &Shown<'a> {
        &self.shown
    }
}

impl Scene<'_> {
    /// What the film multiplies the picture's light by.
    pub fn gain(&self) -> f32 {
        self.stops().exp2() as f32
    }

    /// If an actor is a visible sphere, returns the vector from the eye to its centre, measured in its own radii, and
    /// its radius in metres.
    pub fn sphere(&self, actor: usize) -> Option<(DVec3, f64)> {
        let state = Some(&self.frame.actors[actor]).filter(|state| state.visible)?;
        let Shape::Sphere { radius } = self.stage.film().bodies()[state.body?].shape else { return None };
        let radius = radius * DVec3::from(state.scale).abs().max_element();
        let offset = DVec3::from(state.pose.position) - DVec3::from(self.view.camera.position);
        (radius > 0.0).then(|| (self.placement.turn() * offset / radius, radius))
    }

    /// Spawns part of the film's set.
    pub fn spawn(&self, world: &mut World, parts: impl Bundle) -> Entity {
        world.spawn((parts, self.layers.clone(), ChildOf(self.root))).id()
    }
}

/// Converts the film's `f64` to Bevy's `f32`.
pub(crate) fn narrow(wide: [f64; 3]) -> Vec3 {
    DVec3::from(wide).as_vec3()
}

pub(crate) fn linear(color: Vec3) -> LinearRgba {
    LinearRgba::from_vec3(color)
}

/// Writes a component only if that changes it, so that Bevy does no work for what stands still.
pub(crate) fn set<C: Component<Mutability = bevy::ecs::component::Mutable> + PartialEq>(
    world: &mut World,
    entity: Entity,
    value: C,
) {
    if let Some(mut component) = world.get_mut::<C>(entity) {
        component.set_if_neq(value);
    }
}

/// Inserts components, unless the game has despawned the entity.
pub(crate) fn insert(world: &mut World, entity: Entity, parts: impl Bundle) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert(parts);
    }
}

pub(crate) fn shown(visible: bool) -> Visibility {
    if visible { Visibility::Inherited } else { Visibility::Hidden }
}
