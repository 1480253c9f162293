//! glTF models: geometry, materials, skeletons and clips.
//!
//! The `gltf` crate supplies the schema only. Its readers trust indices and lengths, so every look-up here is checked.

mod accessor;
mod clip;
mod container;
mod draco;
mod file;
mod hulls;
mod instancing;
mod material;
mod meshopt;
mod part;
mod schema;
mod skeleton;
mod texture;

pub use clip::Sampler;
pub use file::GltfFile;
pub use material::{Alpha, Material};
pub use part::Part;
pub use texture::Texture;

use crate::AssetError;
use crate::assets::Store;
use clip::Clip;
use container::Container;
use glam::{DAffine3, DQuat, DVec3};
use hulls::Hulls;
use shotlist::{ClipState, Model, Pose};
use skeleton::{Skeleton, Skin};
use std::path::{Path, PathBuf};
use texture::LazyTexture;

/// A model from a `.glb` or `.gltf` file, in the file's own axes.
pub struct Gltf {
    file: PathBuf,
    other_files: Vec<PathBuf>,
    ignored_extensions: Vec<String>,
    parts: Vec<Part>,
    bounds: [[f64; 3]; 2],
    hulls: Hulls,
    skeleton: Skeleton,
    skins: Vec<Skin>,
    clips: Vec<Clip>,
    clip_lengths: Vec<(String, f64)>,
    textures: Vec<LazyTexture>,
}

impl Gltf {
    /// Reads and checks a model. Its pictures are decoded later, when first asked for.
    pub fn open(file: &Path) -> Result<Self, AssetError> {
        Self::open_in(&Store::Disk, file)
    }

    pub(crate) fn open_in(store: &Store, file: &Path) -> Result<Self, AssetError> {
        Self::read(store, file).map_err(|cause| AssetError::new(file, cause))
    }

    fn read(store: &Store, file: &Path) -> Result<Self, String> {
        let mut container = Container::open(store, file)?;
        let ignored_extensions = schema::check_extensions(&container.root)?;
        container.unpack_meshes()?;
        let skeleton = Skeleton::read(&container.root)?;
        let skins = each(&container.root.skins, "skin", |_, skin| Skin::read(&container, skin))?;
        let clips = each(&container.root.animations, "animation", |_, clip| Clip::read(&container, clip))?;
        let names = unique_names(container.root.animations.iter().map(|clip| clip.name.as_deref()));
        let clip_lengths = names.into_iter().zip(clips.iter().map(|clip| clip.length)).collect();
        let mut textures = Vec::new();
        let mut parts = part::read_all(&container, &skeleton, &skins, &clips, &mut textures)?;
        let mut model = Self {
            file: file.to_owned(),
            other_files: container.files(),
            ignored_extensions,
            parts: Vec::new(),
            bounds: [[0.0; 3]; 2],
            hulls: Hulls::default(),
            skeleton,
            skins,
            clips,
            clip_lengths,
            textures,
        };
        let rest = model.posture(&[]);
        for part in &mut parts {
            part.settle(&rest)?;
        }
        let points = || parts.iter().flat_map(|part| &part.positions).map(|&point| DVec3::from(point.map(f64::from)));
        model.bounds = [DVec3::min, DVec3::max].map(|pick| points().reduce(pick).unwrap_or_default().to_array());
        parts.iter().for_each(|part| part.add_to(&mut model.hulls, &model.skins));
        model.parts = parts;
        Ok(model)
    }

    /// The files, besides its own, that hold its buffers and pictures.
    #[doc(hidden)]
    pub fn other_files(&self) -> &[PathBuf] {
        &self.other_files
    }

    /// Its triangles in the rest pose: one part for each primitive of each node in the scene.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The picture that a [`Material`] names. Panics if no material names it.
    pub fn texture(&self, index: usize) -> Result<&Texture, AssetError> {
        self.textures[index].get().map_err(|cause| AssetError::new(&self.file, cause))
    }

    /// A node's translation, rotation and scale in its parent, under a mix of clips. Panics if there is no such node.
    #[doc(hidden)]
    pub fn local(&self, node: usize, clips: &[ClipState]) -> ([f64; 3], [f64; 4], [f64; 3]) {
        clip::mix(&self.clips, clips, node, self.skeleton.nodes[node].rest).parts()
    }

    /// The weight of one of a node's morph targets under a mix of clips, given its weight at rest.
    #[doc(hidden)]
    pub fn morph(&self, node: usize, target: usize, rest: f64, clips: &[ClipState]) -> f64 {
        clip::mix_morph(&self.clips, clips, node, target, rest)
    }

    /// The whole skeleton under one actor's mix of clips.
    pub fn posture<'a>(&'a self, clips: &'a [ClipState]) -> Posture<'a> {
        let mut nodes = vec![DAffine3::IDENTITY; self.skeleton.nodes.len()];
        for &index in &self.skeleton.parents_first {
            let node = &self.skeleton.nodes[index];
            let local = clip::mix(&self.clips, clips, index, node.rest).matrix();
            nodes[index] = node.parent.map_or(local, |parent| nodes[parent] * local);
        }
        Posture { model: self, clips, nodes }
    }
}

impl Model for Gltf {
    fn bounds(&self) -> [[f64; 3]; 2] {
        self.bounds
    }

    fn clips(&self) -> &[(String, f64)] {
        &self.clip_lengths
    }

    fn bones(&self) -> &[String] {
        &self.skeleton.names
    }

    fn bone(&self, bone: usize, clips: &[ClipState]) -> Pose {
        self.bone_and_mirror(bone, clips).0
    }

    fn bone_and_mirror(&self, bone: usize, clips: &[ClipState]) -> (Pose, bool) {
        let (mut position, mut rotation, mut mirrored) = (DVec3::ZERO, DQuat::IDENTITY, false);
        let mut next = Some(bone).filter(|&bone| bone < self.skeleton.nodes.len());
        while let Some(index) = next {
            let node = &self.skeleton.nodes[index];
            let local = clip::mix(&self.clips, clips, index, node.rest);
            position = local.translation + local.rotation * (local.scale * position);
            (rotation, mirrored) = flip(local.scale, rotation, mirrored);
            rotation = local.rotation * rotation;
            next = node.parent;
        }
        if !position.is_finite() {
            position = DVec3::ZERO;
        }
        (Pose::new(position.to_array(), rotation.normalize().to_array()), mirrored)
    }

    fn ignored_extensions(&self) -> &[String] {
        &self.ignored_extensions
    }

    fn posed_bounds(&self, clips: &[ClipState]) -> [[f64; 3]; 2] {
        self.hulls.bounds(&self.posture(clips).nodes).map_or(self.bounds, |corners| corners.map(Into::into))
    }
}

/// Applies the signs of a parent's scale to axes that are a rotation, and then perhaps a mirror along their own X. It
/// gives the result in the same form.
fn flip(scale: DVec3, mut rotation: DQuat, mut mirrored: bool) -> (DQuat, bool) {
    // Any signs are a half turn or none, and then a mirror along X if an odd number of them is negative.
    let [x, y, z] = scale.to_array().map(|factor| factor < 0.0);
    if x ^ y ^ z {
        (rotation, mirrored) = (DQuat::from_array(shotlist_math::rotation::mirror(rotation.to_array())), !mirrored);
    }
    let half_turn = match (y, z) {
        (false, false) => return (rotation, mirrored),
        (true, true) => DVec3::X,
        (false, true) => DVec3::Y,
        (true, false) => DVec3::Z,
    };
    (DQuat::from_vec4(half_turn.extend(0.0)) * rotation, mirrored)
}

/// A model's skeleton at one instant. Get one from [`Gltf::posture`].
pub struct Posture<'a> {
    model: &'a Gltf,
    clips: &'a [ClipState],
    nodes: Vec<DAffine3>,
}

impl Posture<'_> {
    /// Overwrites `positions` and `normals` with a part's, morphed, skinned and posed. Panics if there is no such part.
    pub fn deform(&self, part: usize, positions: &mut Vec<[f32; 3]>, normals: &mut Vec<[f32; 3]>) {
        self.model.parts[part].deform(self, positions, normals);
    }
}

/// Reads every item of a list, saying which one was at fault.
fn each<T, U>(items: &[T], kind: &str, mut read: impl FnMut(usize, &T) -> Result<U, String>) -> Result<Vec<U>, String> {
    let read = |(index, item)| read(index, item).map_err(|cause| format!("{kind} {index}: {cause}"));
    items.iter().enumerate().map(read).collect()
}

/// Follows one of the file's references.
fn lookup<'a, T>(items: &'a [T], index: gltf::json::Index<T>, kind: &str) -> Result<&'a T, String> {
    let index = index.value();
    items.get(index).ok_or_else(|| format!("it names {kind} {index}, but the file has {}", items.len()))
}

/// Names that a film can tell apart: an item with no name, or with one already taken, is named by its index.
fn unique_names<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let name = |(index, name): (usize, Option<&'a str>)| match name {
        Some(name) if !name.is_empty() && taken.insert(name) => name.to_owned(),
        _ => index.to_string(),
    };
    names.enumerate().map(name).collect()
}
