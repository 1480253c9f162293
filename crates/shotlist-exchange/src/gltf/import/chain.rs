//! A camera's node, its ancestors, and the animation that moves them.

use crate::Error;
use crate::baked::MOST_SAMPLES;
use crate::gltf::json::{index, items};
use glam::{DAffine3, DQuat, DVec3};
use serde_json::Value;
use shotlist::Pose;
use shotlist_math::{lens, rotation};
use shotlist_scene::{GltfFile, Sampler};
use std::collections::HashMap;

/// Each is worked out on every frame, so this bounds the time that an import takes.
const MOST_ANCESTORS: usize = 256;

pub(super) struct Drivers {
    /// For each animated property, by its JSON pointer, the samplers that drive it.
    by_pointer: HashMap<String, Vec<Driver>>,
    /// Cameras that share a parent each load its keys, so a small file could otherwise fill the memory.
    keys_loaded: usize,
}

struct Driver {
    animation: usize,
    /// The animation's name.
    name: String,
    sampler: usize,
    steps: bool,
}

impl Drivers {
    /// Of one animation, or of all: Blender writes an animation for each object, to be played together.
    pub fn new(root: &Value, only: Option<&str>) -> Result<Self, Error> {
        let (mut drivers, mut names) = (HashMap::<String, Vec<Driver>>::new(), Vec::new());
        for (animation, entry) in items(&root["animations"]).enumerate() {
            let name = entry["name"].as_str().map_or_else(|| animation.to_string(), str::to_owned);
            for channel in items(&entry["channels"]).filter(|_| only.is_none_or(|only| only == name)) {
                let target = &channel["target"];
                let pointer = match (
                    target["extensions"]["KHR_animation_pointer"]["pointer"].as_str(),
                    target["path"].as_str(),
                ) {
                    (Some(pointer), _) => pointer.to_owned(),
                    (None, path) => format!("/nodes/{}/{}", target["node"], path.unwrap_or_default()),
                };
                let sampler = index(&channel["sampler"])
                    .ok_or_else(|| Error(format!("a channel of animation {animation} has no sampler")))?;
                let steps = entry["samplers"][sampler]["interpolation"] == "STEP";
                drivers.entry(pointer).or_default().push(Driver { animation, name: name.clone(), sampler, steps });
            }
            names.push(name);
        }
        match only.filter(|only| !names.iter().any(|name| name == only)) {
            Some(only) if names.is_empty() => Err(Error(format!("it has no animation `{only}`, nor any other"))),
            Some(only) => Err(Error(format!("it has no animation `{only}`; it has {}", names.join(", ")))),
            None => Ok(Self { by_pointer: drivers, keys_loaded: 0 }),
        }
    }

    /// The keys of the first animation that drives a property of `width` numbers.
    fn load(
        &mut self,
        file: &GltfFile,
        pointer: &str,
        width: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Driven, Error> {
        let Some([first, rest @ ..]) = self.by_pointer.get(pointer).map(Vec::as_slice) else { return Ok(None) };
        for other in rest {
            let (first, other) = (&first.name, &other.name);
            let warning =
                format!("the animations `{first}` and `{other}` move the same camera, so only the first is played");
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        let sampler = file.sampler(first.animation, first.sampler, width)?;
        self.keys_loaded += sampler.times().len();
        if self.keys_loaded > MOST_SAMPLES {
            return Err(Error(format!("the cameras have over {MOST_SAMPLES} keys; import them one at a time")));
        }
        Ok(Some((sampler, first.steps)))
    }
}

/// A sampler, and whether it steps.
type Driven = Option<(Sampler, bool)>;

pub(super) struct CameraChain {
    /// From the camera's node up to the root.
    links: Vec<Link>,
    fov: f64,
    zoom: Driven,
}

struct Link {
    rest: ([f64; 3], [f64; 4], [f64; 3]),
    /// Translation, rotation and scale.
    driven: [Driven; 3],
}

impl CameraChain {
    pub fn new(
        file: &GltfFile,
        node: usize,
        camera: usize,
        fov: f64,
        drivers: &mut Drivers,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let lineage = std::iter::successors(Some(node), |&node| file.parent(node));
        if lineage.clone().nth(MOST_ANCESTORS + 1).is_some() {
            return Err(Error(format!("node {node} has a camera and over {MOST_ANCESTORS} ancestors")));
        }
        let mut links = Vec::new();
        for node in lineage {
            let mut of = |path: &str, width| drivers.load(file, &format!("/nodes/{node}/{path}"), width, warnings);
            links.push(Link {
                rest: file.rest(node),
                driven: [of("translation", 3)?, of("rotation", 4)?, of("scale", 3)?],
            });
        }
        let zoom = drivers.load(file, &format!("/cameras/{camera}/perspective/yfov"), 1, warnings)?;
        Ok(Self { links, fov, zoom })
    }

    /// The time of every key, and whether the value steps there.
    pub fn keys(&self) -> impl Iterator<Item = (f32, bool)> {
        let samplers = self.links.iter().flat_map(|link| &link.driven).chain([&self.zoom]).flatten();
        samplers.flat_map(|(sampler, steps)| sampler.times().iter().map(|&time| (time, *steps)))
    }

    /// The pose in the world, and the field of view in degrees; `None` if a scale of 0 leaves it facing nowhere.
    pub fn sample(&self, time: f64) -> Option<(Pose, f64)> {
        let local = |Link { rest, driven: [translation, rotation, scale] }: &Link| {
            let vector = |driven: &Driven, rest: [f64; 3]| {
                DVec3::from(driven.as_ref().map_or(rest, |(keys, _)| keys.eval(time, 0)))
            };
            let rotation = DQuat::from_array(rotation.as_ref().map_or(rest.1, |(keys, _)| keys.rotation(time)));
            DAffine3::from_scale_rotation_translation(vector(scale, rest.2), rotation, vector(translation, rest.0))
        };
        let world = self.links.iter().fold(DAffine3::IDENTITY, |below, link| local(link) * below);
        let rotation = rotation::look((-world.matrix3.z_axis).into(), world.matrix3.y_axis.try_normalize()?.into())?;
        let fov = self.zoom.as_ref().map_or(self.fov, |(keys, _)| keys.eval::<1>(time, 0)[0]).to_degrees();
        Some((Pose::new(world.translation.into(), rotation), fov.clamp(lens::FOV_RANGE[0], lens::FOV_RANGE[1])))
    }
}
