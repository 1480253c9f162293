//! A glTF file as it is written, for `shotlist-exchange`, which copies models and reads cameras.

use super::clip::read_keys;
use super::container::{Container, JsonKept, Resource};
use super::lookup;
use super::skeleton::read_skeleton;
use crate::AssetError;
use crate::assets::Store;
use gltf::json::{Index, Value};
use shotlist_pose::{Keys, Skeleton};
use std::path::{Path, PathBuf};

/// A file's JSON, bytes and node tree. Its geometry is not read, so it may need any extension.
#[doc(hidden)]
pub struct GltfFile {
    path: PathBuf,
    container: Container,
    skeleton: Skeleton,
}

impl GltfFile {
    /// Reads a `.glb` or `.gltf` file, and checks its node tree.
    pub fn open(path: &Path) -> Result<Self, AssetError> {
        Self::read(path, false).map_err(|cause| AssetError::new(path, cause))
    }

    /// The same, with its meshes made plain, so that it has the nodes that [`Gltf`](crate::Gltf) has.
    pub fn open_model(path: &Path) -> Result<Self, AssetError> {
        Self::read(path, true).map_err(|cause| AssetError::new(path, cause))
    }

    fn read(path: &Path, is_model: bool) -> Result<Self, String> {
        let mut container = Container::open(&Store::Disk, path, JsonKept::All)?;
        if is_model {
            container.unpack_meshes()?;
            correct_bounds(&mut container);
        }
        Ok(Self { path: path.to_owned(), skeleton: read_skeleton(&container.root)?, container })
    }

    /// Its JSON.
    pub fn json(&self) -> &Value {
        &self.container.json
    }

    /// A buffer view's bytes.
    pub fn view(&self, index: usize) -> Result<&[u8], AssetError> {
        self.container.view(reference(index)).map(|(bytes, _)| bytes).map_err(|cause| self.fault(cause))
    }

    /// The bytes of a data URI, or of a file alongside.
    pub fn resource(&self, uri: &str) -> Result<Vec<u8>, AssetError> {
        match self.container.resolve(uri).map_err(|cause| self.fault(cause))? {
            Resource::Bytes(bytes) => Ok(bytes.to_vec()),
            Resource::File(file) => self.container.store.read(&file).map_err(|cause| AssetError::new(&file, cause)),
        }
    }

    /// One of its pictures as a PNG or JPEG file, which every reader of glTF takes.
    pub fn plain_picture(&self, bytes: Vec<u8>) -> Result<Vec<u8>, AssetError> {
        super::picture::to_plain(bytes).map_err(|cause| self.fault(format!("one of its pictures: {cause}")))
    }

    /// A node's parent. Panics if there is no such node.
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.skeleton.parents[node]
    }

    /// A node's translation, rotation and scale at rest. Panics if there is no such node.
    pub fn rest(&self, node: usize) -> ([f64; 3], [f64; 4], [f64; 3]) {
        self.skeleton.rest[node].parts()
    }

    /// One of an animation's samplers, whose values must have `width` components.
    pub fn sampler(&self, animation: usize, sampler: usize, width: usize) -> Result<Keys, AssetError> {
        lookup(&self.container.root.animations, reference(animation), "animation")
            .and_then(|clip| lookup(&clip.samplers, reference(sampler), "sampler"))
            .and_then(|sampler| read_keys(&self.container, sampler, width))
            .map_err(|cause| self.fault(format!("animation {animation}: sampler {sampler}: {cause}")))
    }

    fn fault(&self, cause: String) -> AssetError {
        AssetError::new(&self.path, cause)
    }
}

/// Compression moves vertices a little, and other programs hold a copy of them to the bounds that it states.
fn correct_bounds(container: &mut Container) {
    for index in 0..container.root.accessors.len() {
        let accessor = &container.json["accessors"][index];
        let states_bounds = accessor["componentType"] == gltf::json::accessor::FLOAT && accessor["min"].is_array();
        let Some(Ok((numbers, width))) = states_bounds.then(|| container.read_flat::<f32>(reference(index))) else {
            continue;
        };
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = |axis| numbers.iter().copied().skip(axis).step_by(width).reduce(pick);
            container.json["accessors"][index][key] = (0..width).map(bound).collect();
        }
    }
}

fn reference<T>(index: usize) -> Index<T> {
    Index::new(index.try_into().unwrap_or(u32::MAX))
}
