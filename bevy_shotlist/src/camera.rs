//! Borrowing the game's camera, driving it, and giving it back as it was.

use crate::cutscene::Cutscene;
use crate::overlay::Finishing;
use crate::placement::{Placement, put, world_pose};
use crate::scene::{Display, Scene, linear};
use crate::surface::SkyLight;
use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, Hdr};
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::Skybox;
use bevy::post_process::bloom::{Bloom, BloomPrefilter};
use bevy::post_process::dof::{DepthOfField, DepthOfFieldMode};
use bevy::post_process::motion_blur::MotionBlur;
use bevy::prelude::*;
use shotlist::{Film, Lens, Pose, View};
use shotlist_math::lens::GAUGE;

/// The render layer that a standalone film has to itself.
const OWN_LAYER: usize = 29;
/// Depth is reversed and unbounded, so this limits only culling.
const FAR: f32 = 1e15;
/// The share of each level of Bevy's bloom that is taken from the next wider one. It is set to match the preview's
/// bloom.
const BLOOM_SPREAD: f32 = 0.9;

/// A view in the game's world, with a field of view that spans the whole viewport.
#[derive(Clone, Copy)]
pub(crate) struct WorldView {
    pose: Pose,
    /// The tangent of half the vertical field of view.
    tangent: f64,
    lens: Lens,
}

impl WorldView {
    /// The same picture, as a film would describe it.
    pub fn view(&self, placement: &Placement, display: &Display) -> View {
        let framing = Lens::new(2.0 * (self.tangent / display.spread()).atan().to_degrees(), display.aspect);
        let mut lens = self.lens;
        (lens.fov, lens.focal, lens.aspect) = (framing.fov, framing.focal, framing.aspect);
        View::new(placement.to_film(&self.pose), lens)
    }
}

/// Puts one component of the camera back as it was.
type Undo = Box<dyn FnOnce(&mut EntityWorldMut) + Send + Sync>;

/// The game's camera while a film drives it, with the game's own settings to restore afterwards.
pub(crate) struct BorrowedCamera {
    entity: Entity,
    /// The game's own view, while the film's is on the camera.
    view: Option<(Transform, Projection)>,
    undo: Vec<Undo>,
    exposure: Exposure,
    bloom: f32,
    focus: Option<DepthOfField>,
    ambient: AmbientLight,
    layers: RenderLayers,
}

/// Notes a component's value, or its absence, and returns the function that restores it.
fn save<C: Component + Clone>(camera: &EntityWorldMut) -> Undo {
    let before = camera.get::<C>().cloned();
    Box::new(move |camera| match before {
        Some(before) => _ = camera.insert(before),
        None => _ = camera.remove::<C>(),
    })
}

impl BorrowedCamera {
    pub fn take(world: &mut World, cutscene: &Cutscene) -> Result<Self, &'static str> {
        let mut cameras = world.query_filtered::<(Entity, &Camera), With<Camera3d>>();
        let chosen =
            |(entity, camera): &(Entity, &Camera)| cutscene.camera.map_or(camera.is_active, |asked| asked == *entity);
        let first = cameras.iter(world).filter(chosen).min_by_key(|(_, camera)| (camera.order < 0, camera.order));
        let entity = first.ok_or("there is no Camera3d to play it on")?.0;
        let global = world.get_resource::<GlobalAmbientLight>().cloned().unwrap_or_default();
        let camera = &mut world.entity_mut(entity);

        let savers = [save::<Exposure>, save::<DepthOfField>, save::<Bloom>, save::<MotionBlur>, save::<AmbientLight>];
        let mut undo: Vec<Undo> = savers.iter().map(|save| save(camera)).collect();
        if cutscene.standalone {
            undo.extend(isolate(camera));
        }
        let ambient = AmbientLight { color: global.color, brightness: global.brightness, ..default() };
        Ok(Self {
            entity,
            view: None,
            undo,
            exposure: camera.get().copied().unwrap_or_default(),
            bloom: camera.get::<Bloom>().map_or(0.0, |bloom| bloom.intensity),
            focus: camera.get().copied(),
            ambient: camera.get().cloned().unwrap_or(ambient),
            layers: camera.get().cloned().unwrap_or_default(),
        })
    }

    /// The luminance that the game's camera shows as white.
    pub fn unit(&self) -> f32 {
        self.exposure.exposure().recip()
    }

    pub fn layers(&self) -> RenderLayers {
        self.layers.clone()
    }

    pub fn display(&self, world: &World, film: &Film) -> Display {
        // A camera has no size until the end of the frame in which it is spawned.
        let size = world.get::<Camera>(self.entity).and_then(Camera::physical_viewport_size);
        let size = size.unwrap_or(UVec2::new((720.0 * film.aspect()) as u32, 720)).max(UVec2::ONE);
        Display { size, viewport: film.fit().viewport(film.aspect(), size.as_dvec2().into()), aspect: film.aspect() }
    }

    /// Where the game has put its camera; `None` if it has despawned it.
    pub fn game_view(&self, world: &World) -> Option<WorldView> {
        let perspective = match world.get::<Projection>(self.entity)? {
            Projection::Perspective(perspective) => perspective.clone(),
            _ => default(),
        };
        let mut lens = Lens::default();
        lens.near = perspective.near.into();
        if let Some(focus) = self.focus {
            (lens.focus, lens.f_number) = (Some(focus.focal_distance.into()), focus.aperture_f_stops.into());
        }
        Some(WorldView {
            pose: world_pose(world, self.entity)?,
            tangent: (0.5 * f64::from(perspective.fov)).tan(),
            lens,
        })
    }

    pub fn show(&mut self, world: &mut World, scene: &Scene, finishing: Finishing) -> WorldView {
        let (lens, spread) = (scene.view.lens, scene.display.spread());
        let tangent = (0.5 * lens.fov.to_radians()).tan() * spread;
        self.view = world.get(self.entity).copied().zip(world.get(self.entity).cloned());
        put(world, self.entity, scene.placement.transform(&scene.view.camera));

        let (camera, near) = (&mut world.entity_mut(self.entity), lens.near as f32);
        let projection = Projection::Perspective(PerspectiveProjection {
            fov: 2.0 * tangent.atan() as f32,
            aspect_ratio: scene.display.size.x as f32 / scene.display.size.y as f32,
            near,
            far: FAR,
            near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -near),
        });
        camera.insert((
            projection,
            Exposure { ev100: self.exposure.ev100 - scene.stops() as f32 },
            self.ambient(scene),
            finishing,
        ));
        match lens.focus {
            Some(focus) => camera.insert(DepthOfField {
                mode: self.focus.map_or(DepthOfFieldMode::Gaussian, |own| own.mode),
                focal_distance: focus as f32,
                sensor_height: (GAUGE / 1000.0 * spread) as f32,
                aperture_f_stops: lens.f_number as f32,
                max_circle_of_confusion_diameter: 0.04 * scene.display.size.y as f32,
                max_depth: (1000.0 * focus) as f32,
            }),
            None => camera.remove::<DepthOfField>(),
        };
        if let Some(mut blur) = camera.get_mut::<MotionBlur>() {
            let smooth = !scene.cut && scene.step > 0.0;
            blur.shutter_angle = if smooth { (lens.shutter / scene.step).min(2.0) as f32 } else { 0.0 };
        }
        if let Some(mut bloom) = camera.get_mut::<Bloom>() {
            bloom.intensity = self.bloom * 1.0.lerp(scene.frame.sky.bloom, scene.share) as f32;
            if scene.standalone {
                bloom.low_frequency_boost = BLOOM_SPREAD - bloom.intensity;
            }
        }
        if scene.cut {
            forget_history(camera);
        }
        WorldView { pose: scene.placement.to_game(&scene.view.camera), tangent, lens }
    }

    fn ambient(&self, scene: &Scene) -> AmbientLight {
        let Some(sky) = scene.sky() else { return self.ambient.clone() };
        let own = self.ambient.color.to_linear().to_vec3() * self.ambient.brightness;
        let light = own.lerp(SkyLight::of(sky).level * scene.unit, scene.share as f32);
        AmbientLight { color: linear(light).into(), brightness: 1.0, ..self.ambient.clone() }
    }

    pub fn give_back_view(&mut self, world: &mut World) {
        if let Some(view) = self.view.take() {
            crate::scene::insert(world, self.entity, view);
        }
    }

    pub fn give_back(&mut self, world: &mut World) {
        self.give_back_view(world);
        if let Ok(camera) = &mut world.get_entity_mut(self.entity) {
            self.undo.drain(..).for_each(|undo| undo(camera));
            forget_history(camera.remove::<Finishing>());
        }
    }
}

fn forget_history(camera: &mut EntityWorldMut) {
    if let Some(mut smoothing) = camera.get_mut::<TemporalAntiAliasing>() {
        smoothing.reset = true;
    }
}

/// Sets a camera up to see only the film, as the preview does.
fn isolate(camera: &mut EntityWorldMut) -> Vec<Undo> {
    let savers = [
        save::<Hdr>,
        save::<DepthPrepass>,
        save::<MotionVectorPrepass>,
        save::<Tonemapping>,
        save::<RenderLayers>,
        save::<DistanceFog>,
        save::<Skybox>,
        save::<EnvironmentMapLight>,
    ];
    let undo = savers.iter().map(|save| save(camera)).collect();
    let prefilter = BloomPrefilter { threshold: 0.85, threshold_softness: 0.4 };
    camera.remove::<(DistanceFog, Skybox, EnvironmentMapLight)>().insert((
        Tonemapping::None,
        RenderLayers::layer(OWN_LAYER),
        DepthPrepass,
        MotionBlur { shutter_angle: 0.0, samples: 4 },
        Bloom { intensity: 0.16, max_mip_dimension: 256, prefilter, ..Bloom::OLD_SCHOOL },
    ));
    undo
}
