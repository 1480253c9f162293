//! Everything that a film needs to know of its assets and of the host's world.
//!
//! Measurements are kept by file and by name, and know nothing of a compiled film, so any step may be given them.

use super::{Anatomy, Character, ClipState, Landmark, Model, World};
use shotlist_math::Pose;
use shotlist_pose::Mouth;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A host's answer about a file. `Ok(None)` means that it does not open such files, and `Err` gives the cause.
pub(crate) type Answer<T> = Result<Option<T>, String>;

#[derive(Default)]
pub(crate) struct Measurements {
    models: HashMap<PathBuf, Answer<Arc<IndexedModel>>>,
    sound_lengths: HashMap<PathBuf, Answer<f64>>,
    mouths: HashMap<PathBuf, Answer<Arc<Mouth>>>,
    landmarks: HashMap<String, Option<Landmark>>,
    /// They are worked out from the models, when first asked for.
    anatomies: Mutex<HashMap<String, Option<Arc<Anatomy>>>>,
}

impl Measurements {
    /// Asks the world about each of these, once. It is the only place where a world is asked anything.
    pub fn take<'a>(
        world: &dyn World,
        models: impl Iterator<Item = &'a Path>,
        landmarks: impl Iterator<Item = &'a str>,
        sounds: impl Iterator<Item = &'a Path>,
        voices: impl Iterator<Item = &'a Path> + Clone,
    ) -> Self {
        let (mut taken, mut models, mut sounds) =
            (Self::default(), Vec::from_iter(models), Vec::from_iter(sounds.chain(voices.clone())));
        for files in [&mut models, &mut sounds] {
            files.sort_unstable();
            files.dedup();
        }
        world.expect_files(&models, &sounds);
        for file in models {
            let index = |model| Arc::new(IndexedModel::new(model));
            taken.models.entry(file.to_owned()).or_insert_with(|| Ok(world.model(file)?.map(index)));
        }
        for name in landmarks {
            taken.landmarks.entry(name.to_owned()).or_insert_with(|| world.landmark(name));
        }
        for file in sounds {
            let length = || Ok(world.sound_length(file)?.filter(|length| length.is_finite()));
            taken.sound_lengths.entry(file.to_owned()).or_insert_with(length);
        }
        for file in voices.filter(|&file| taken.sound_lengths.get(file).is_some_and(Result::is_ok)) {
            taken.mouths.entry(file.to_owned()).or_insert_with(|| world.mouth(file));
        }
        taken
    }

    pub fn model(&self, file: &Path) -> Answer<Arc<IndexedModel>> {
        self.models.get(file).cloned().unwrap_or(Ok(None))
    }

    /// A model as a body that acts, given the turn from its axes to an actor's.
    pub fn anatomy(&self, file: &Path, turn: [f64; 4], character: Option<&Arc<Character>>) -> Option<Arc<Anatomy>> {
        let make = || {
            let library = character
                .iter()
                .flat_map(|character| &character.library)
                .filter_map(|(file, _)| self.model(file).ok()?);
            Anatomy::new(self.model(file).ok()??, glam::DQuat::from_array(turn), character.cloned(), library.collect())
                .map(Arc::new)
        };
        let key = format!("{file:?} {turn:?} {:?}", character.map(|character| &character.name));
        self.anatomies.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(make).clone()
    }

    pub fn sound_length(&self, file: &Path) -> Answer<f64> {
        self.sound_lengths.get(file).cloned().unwrap_or(Ok(None))
    }

    pub fn mouth(&self, voice: &Path) -> Answer<Arc<Mouth>> {
        self.mouths.get(voice).cloned().unwrap_or(Ok(None))
    }

    pub fn landmark(&self, name: &str) -> Option<Landmark> {
        *self.landmarks.get(name)?
    }
}

/// A model, with its names indexed.
pub(crate) struct IndexedModel {
    pub model: Arc<dyn Model>,
    clips: HashMap<String, usize>,
    bones: HashMap<String, usize>,
    morphs: HashMap<String, Vec<usize>>,
}

impl IndexedModel {
    pub fn new(model: Arc<dyn Model>) -> Self {
        // A clip answers to its index too. Of two with one name, the first wins.
        let by_index = (0..model.clips().len()).map(|index| (index.to_string(), index));
        let clips = by_index
            .chain(model.clips().iter().enumerate().rev().map(|(index, clip)| (clip.0.clone(), index)))
            .collect();
        let bones = model.bones().iter().enumerate().rev().map(|(index, name)| (name.clone(), index)).collect();
        let mut morphs: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, morph) in model.rig().iter().flat_map(|rig| &rig.morphs).enumerate() {
            morphs.entry(morph.name.clone()).or_default().push(index);
        }
        Self { model, clips, bones, morphs }
    }

    /// Whether its format says that it faces −Z.
    pub fn faces_back(&self) -> bool {
        self.model.rig().is_some_and(|rig| rig.faces_back)
    }

    /// A clip's index and length.
    pub fn clip(&self, name: &str) -> Option<(usize, f64)> {
        self.clips.get(name).map(|&index| (index, self.model.clips()[index].1))
    }

    pub fn node(&self, name: &str) -> Option<usize> {
        self.bones.get(name).copied()
    }

    /// The indices of the morph targets with this name, one for each node that has it.
    pub fn morphs(&self, name: &str) -> &[usize] {
        self.morphs.get(name).map_or(&[], Vec::as_slice)
    }

    /// A node's pose, and whether it is mirrored along its own X.
    pub fn bone(&self, name: &str, clips: &[ClipState]) -> Option<(Pose, bool)> {
        self.bones.get(name).map(|&bone| self.model.bone_and_mirror(bone, clips))
    }
}
