//! The film's files on disk: noticing changes, and replacing them without losing anyone's work.

use shotlist::{Disk, Source};
use shotlist_render::Draft;
use shotlist_scene::GltfFile;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// The bytes of text files, by the path that the film names them with.
pub type Texts = BTreeMap<PathBuf, Arc<[u8]>>;

/// What a file looked like from outside: when it was written and made, and its size. `None` if it was not there.
type Stamp = Option<([Option<SystemTime>; 2], u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|about| ([about.modified().ok(), about.created().ok()], about.len()))
}

/// Files, each with how it looked when it was read.
#[derive(Default)]
pub struct Watched(BTreeMap<PathBuf, Stamp>);

impl Watched {
    /// Call it before reading the file, so that a change during the read is noticed. True if the file is new here.
    pub fn add(&mut self, path: &Path) -> bool {
        !self.holds(path) && self.0.insert(path.to_owned(), stamp(path)).is_none()
    }

    /// Adds a model, font or sound, and the buffers and pictures that a model names.
    pub fn add_asset(&mut self, path: &Path) {
        let is_model =
            path.extension().is_some_and(|e| e.eq_ignore_ascii_case("gltf") || e.eq_ignore_ascii_case("glb"));
        if !(self.add(path) && is_model) {
            return;
        }
        // A model that does not open may be waiting for one of these very files.
        let json = GltfFile::open(path).ok().map(|model| model.json().clone());
        let json = json.or_else(|| serde_json::from_slice(&Disk.read(path).ok()?).ok()).unwrap_or_default();
        let parts = ["buffers", "images"].into_iter().filter_map(|list| json[list].as_array()).flatten();
        for uri in parts.filter_map(|part| part["uri"].as_str()).filter(|uri| !uri.starts_with("data:")) {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
            self.add(&path.parent().unwrap_or(Path::new("")).join(name));
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    fn holds(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn has_changed(&self) -> bool {
        self.0.iter().any(|(path, was)| stamp(path) != *was)
    }
}

/// The disk, with a record of what was read from it.
#[derive(Default)]
pub struct Recorder(RefCell<(Texts, Watched)>);

impl Recorder {
    pub fn finish(self) -> (Texts, Watched) {
        self.0.into_inner()
    }
}

impl Source for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (texts, watched) = &mut *self.0.borrow_mut();
        watched.add(path);
        Disk.read(path).inspect(|bytes| _ = texts.insert(path.to_owned(), bytes.as_slice().into()))
    }

    fn exists(&self, path: &Path) -> bool {
        Disk.exists(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}

/// Texts that are not written yet. No other text can be read through it.
pub struct Unsaved<'a>(pub &'a Texts);

pub const NO_NEW_FILES: &str = "the studio opens only files that the film names already, and the models, sounds and fonts under the project's folder";

impl Source for Unsaved<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).map(|bytes| bytes.to_vec()).ok_or_else(|| io::Error::other(NO_NEW_FILES))
    }

    fn exists(&self, path: &Path) -> bool {
        Disk.exists(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}

/// Why an edit was not made. The files are as they were.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// Someone else has changed the film.
    Conflict(String),
    Invalid(String),
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Invalid(cause)
    }
}

/// A file whose bytes on disk are no longer these.
pub fn first_changed(texts: &Texts) -> Option<&PathBuf> {
    texts.iter().find(|(path, bytes)| Disk.read(path).ok().as_deref() != Some(bytes)).map(|(path, _)| path)
}

/// Writes the files that differ, each atomically, provided that the disk still holds all of `before`.
pub fn replace(before: &Texts, after: &Texts) -> Result<(), Refusal> {
    let mut drafts = Vec::new();
    for (path, bytes) in after.iter().filter(|(path, bytes)| before.get(*path) != Some(bytes)) {
        let draft = Draft::file(path).map_err(|error| error.to_string())?;
        // Flushing now leaves the least time between the last look at the disk and the rename.
        std::fs::File::create(draft.path())
            .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_data()))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        drafts.push(draft);
    }
    if let Some(path) = first_changed(before) {
        return Err(Refusal::Conflict(format!("{} has changed on disk, so the edit was not made", path.display())));
    }
    drafts.into_iter().try_for_each(|draft| draft.commit().map_err(|error| error.to_string().into()))
}
