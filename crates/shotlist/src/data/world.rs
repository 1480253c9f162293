//! What a film asks of its host, once, when it is prepared.

use super::ClipState;
use shotlist_math::Pose;
use shotlist_pose::{Clip, Mouth, Rig, Solid};
use std::path::Path;
use std::sync::Arc;

/// The host's knowledge of the world. Every question is optional; `()` answers none.
pub trait World {
    /// Where the thing is that an actor names with `world`, and how large.
    fn landmark(&self, _name: &str) -> Option<Landmark> {
        None
    }

    /// What is in a model's file. `Ok(None)` means that this host does not open models; `Err` gives the cause.
    fn model(&self, _file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        Ok(None)
    }

    /// A sound file's length in seconds. `Ok(None)` means that this host does not know; `Err` gives the cause.
    fn sound_length(&self, _file: &Path) -> Result<Option<f64>, String> {
        Ok(None)
    }

    /// How a mouth moves through a recording of speech.
    #[doc(hidden)]
    fn mouth(&self, _voice: &Path) -> Result<Option<Arc<Mouth>>, String> {
        Ok(None)
    }

    /// Says which files it is about to be asked about, so that it may open several at once.
    #[doc(hidden)]
    fn expect_files(&self, _models: &[&Path], _sounds: &[&Path]) {}
}

impl World for () {}

/// Something in the host's world that an actor takes its place from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landmark {
    /// Where it is.
    pub position: [f64; 3],
    /// Which way it faces; `None` keeps the film's aim.
    pub rotation: Option<[f64; 4]>,
    /// Its longest side, or a sphere's diameter; `None` keeps the film's size.
    pub size: Option<f64>,
}

impl Landmark {
    /// A landmark with a position only.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, rotation: None, size: None }
    }

    /// The same, with a size.
    pub fn sized(self, size: f64) -> Self {
        Self { size: Some(size), ..self }
    }

    /// The same, with a rotation.
    pub fn turned(self, rotation: [f64; 4]) -> Self {
        Self { rotation: Some(rotation), ..self }
    }
}

/// The measurements and skeleton of a model, in the file's own axes.
pub trait Model: Send + Sync {
    /// The least and greatest corner in the rest pose.
    fn bounds(&self) -> [[f64; 3]; 2];

    /// Each clip's name and its length in seconds. A clip with no name is named by its index.
    fn clips(&self) -> &[(String, f64)];

    /// Each node's name. A node with no name is named by its index.
    fn bones(&self) -> &[String];

    /// A node's pose under a mix of clips. This runs while sampling, so it must be pure and must not allocate.
    fn bone(&self, bone: usize, clips: &[ClipState]) -> Pose;

    /// The same, and whether negative scales have mirrored the node. The pose's Y and Z axes are then still the node's,
    /// and the node's X axis points the other way. By default no node is mirrored.
    fn bone_and_mirror(&self, bone: usize, clips: &[ClipState]) -> (Pose, bool) {
        (self.bone(bone, clips), false)
    }

    /// A box that holds the model under a mix of clips. Sampling never asks for it. By default it is the box at rest.
    fn posed_bounds(&self, _clips: &[ClipState]) -> [[f64; 3]; 2] {
        self.bounds()
    }

    /// Extensions that its file requires, and that it is drawn without.
    #[doc(hidden)]
    fn ignored_extensions(&self) -> &[String] {
        &[]
    }

    /// Textures and materials that its file names, and that it is drawn without.
    #[doc(hidden)]
    fn missing_files(&self) -> &[String] {
        &[]
    }

    /// Its nodes and morph targets, in the order of [`bones`](Self::bones). A film can pose only a model that has them.
    #[doc(hidden)]
    fn rig(&self) -> Option<&Arc<Rig>> {
        None
    }

    /// Its triangles. Characters find their way round them, and coverage looks past them.
    #[doc(hidden)]
    fn solid(&self) -> Option<&Solid> {
        None
    }

    /// The keys of a clip, or why they cannot be read. Only the first call may allocate.
    #[doc(hidden)]
    fn keys(&self, _clip: usize) -> Option<Result<&Arc<Clip>, &String>> {
        None
    }
}
