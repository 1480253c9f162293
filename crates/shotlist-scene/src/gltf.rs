//! Models: geometry, materials, skeletons and clips. Every other format is turned into glTF first.
//!
//! The `gltf` crate supplies the schema only. Its readers trust indices and lengths, so every look-up here is checked.

mod accessor;
mod clip;
mod container;
mod draco;
mod fbx;
mod file;
mod instancing;
mod material;
mod mesh;
mod meshopt;
mod part;
mod picture;
mod posture;
mod schema;
mod skeleton;
mod texture;
mod vrm;

pub use file::GltfFile;
pub use material::{Alpha, Map, Material};
pub use part::Part;
pub use posture::{Figure, Posture};
pub use texture::Texture;

use crate::AssetError;
use crate::assets::Store;
use clip::{KeyTimes, LazyClip};
use container::{Container, JsonKept};
use shotlist::inspect::ClipMix;
use shotlist::{ClipState, Model, Pose};
use shotlist_pose::{Clip, Rig, Solid};
use skeleton::{Skin, read_morphs, read_skeleton};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use texture::LazyTexture;

/// A model from a glTF, VRM, FBX or OBJ file. A glTF model keeps its file's axes; the others are given the same.
pub struct Gltf {
    file: PathBuf,
    /// It is kept for the clips, whose keys are read when first needed.
    container: Container,
    other_files: Vec<PathBuf>,
    ignored_extensions: Vec<String>,
    parts: Vec<Part>,
    rig: Arc<Rig>,
    solid: OnceLock<Solid>,
    skins: Vec<Skin>,
    clips: Vec<LazyClip>,
    clip_lengths: Vec<(String, f64)>,
    textures: Vec<LazyTexture>,
}

impl Gltf {
    /// Reads and checks a model. Its pictures and the keys of its clips are decoded later, when first asked for.
    pub fn open(file: &Path) -> Result<Self, AssetError> {
        Self::open_in(&Store::Disk, file)
    }

    pub(crate) fn open_in(store: &Store, file: &Path) -> Result<Self, AssetError> {
        Self::read(store, file).map_err(|cause| AssetError::new(file, cause))
    }

    fn read(store: &Store, file: &Path) -> Result<Self, String> {
        let mut container = Container::open(store, file, JsonKept::Light)?;
        let ignored_extensions = schema::check_extensions(&container.root)?;
        container.unpack_meshes()?;
        let root = &container.root;
        let skeleton = read_skeleton(root)?;
        let skins = each(&root.skins, "skin", |_, skin| Skin::read(&container, skin))?;
        let mut times = KeyTimes::new();
        let clips = each(&root.animations, "animation", |_, clip| LazyClip::new(&container, clip, &mut times))?;
        let names = unique_names(root.animations.iter().map(|clip| clip.name.as_deref()));
        let clip_lengths = names.into_iter().zip(clips.iter().map(|clip| clip.length)).collect();

        let written_names = root.nodes.iter().map(|node| node.name.clone().unwrap_or_default()).collect();
        let mut rig = Rig { skeleton, morphs: read_morphs(&container)?, written_names, ..Rig::default() };
        vrm::declare(&container, &mut rig);
        let mut textures = Vec::new();
        let parts = part::read_all(&container, &rig, &skins, &clips, &mut textures)?;
        rig.pieces = parts.chunk_by(|a, b| a.node() == b.node()).map(|parts| mesh::measure(parts, &skins)).collect();

        let (file, other_files, rig) = (file.to_owned(), container.files(), Arc::new(rig));
        container.keep_only_for_clips();
        Ok(Self {
            file,
            container,
            other_files,
            ignored_extensions,
            parts,
            rig,
            solid: OnceLock::new(),
            skins,
            clips,
            clip_lengths,
            textures,
        })
    }

    /// The files, besides its own, that hold its buffers, materials and pictures.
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

    /// The whole skeleton under one actor's mix of clips.
    pub fn posture<'a>(&'a self, clips: &'a [ClipState]) -> Posture<'a> {
        Posture::of_clips(self, clips, &[])
    }

    fn mix<'a>(&'a self, playing: &'a [ClipState]) -> ClipMix<'a> {
        ClipMix { model: self, rig: &self.rig, playing }
    }
}

impl Model for Gltf {
    fn bounds(&self) -> [[f64; 3]; 2] {
        self.rig.bounds(&[]).unwrap_or_default().map(Into::into)
    }

    fn clips(&self) -> &[(String, f64)] {
        &self.clip_lengths
    }

    fn bones(&self) -> &[String] {
        &self.rig.skeleton.names
    }

    fn bone(&self, bone: usize, clips: &[ClipState]) -> Pose {
        self.bone_and_mirror(bone, clips).0
    }

    fn bone_and_mirror(&self, bone: usize, clips: &[ClipState]) -> (Pose, bool) {
        self.mix(clips).bone(bone)
    }

    fn posed_bounds(&self, clips: &[ClipState]) -> [[f64; 3]; 2] {
        self.mix(clips).bounds()
    }

    fn ignored_extensions(&self) -> &[String] {
        &self.ignored_extensions
    }

    fn missing_files(&self) -> &[String] {
        &self.container.sources.missing
    }

    fn rig(&self) -> Option<&Arc<Rig>> {
        Some(&self.rig)
    }

    fn solid(&self) -> Option<&Solid> {
        Some(self.solid.get_or_init(|| {
            Solid::new(self.parts.iter().flat_map(|part| {
                let corners = |triangle: &[u32; 3]| triangle.map(|corner| part.positions[corner as usize].into());
                part.triangles.iter().map(move |triangle| {
                    ([part.node(), part.source.main_node(&self.skins, triangle)], corners(triangle))
                })
            }))
        }))
    }

    fn keys(&self, clip: usize) -> Option<Result<&Arc<Clip>, &String>> {
        Some(self.clips.get(clip)?.get(&self.container))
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
