//! The project's folder: the only place from which the page may bring a new file into the film.

use serde::Serialize;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

/// The most files that are listed, and the most that are looked at to find them.
const MOST_LISTED: usize = 5000;
const MOST_SEEN: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum AssetKind {
    Model,
    Sound,
    Font,
}

impl AssetKind {
    pub fn of(file: &Path) -> Option<Self> {
        match &*file.extension()?.to_str()?.to_ascii_lowercase() {
            "glb" | "gltf" | "vrm" | "fbx" | "obj" => Some(Self::Model),
            "wav" | "flac" | "ogg" | "oga" | "opus" | "mp3" | "m4a" | "aac" | "aif" | "aiff" | "caf" => {
                Some(Self::Sound)
            }
            "ttf" | "otf" | "ttc" => Some(Self::Font),
            _ => None,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Library {
    /// Each file's path from the project's folder.
    files: Vec<(String, AssetKind)>,
    /// Whether there are too many to list them all.
    partial: bool,
    /// The way to the project's folder from the film's, which is empty or ends in a slash.
    prefix: String,
}

/// A folder, with its links resolved.
#[derive(Clone, Default)]
pub struct Project(PathBuf);

fn folder_of(file: &Path) -> std::io::Result<PathBuf> {
    Path::new(".").join(file).parent().unwrap_or(Path::new(".")).canonicalize()
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Project {
    /// By default it is the film's own folder.
    pub fn new(film: &Path, folder: Option<&Path>) -> Result<Self, String> {
        let found =
            folder.map_or_else(|| folder_of(film), |folder| folder.read_dir().and_then(|_| folder.canonicalize()));
        found
            .map(Self)
            .map_err(|error| format!("{}: cannot open the project's folder: {error}", folder.unwrap_or(film).display()))
    }

    /// Whether a file is a model, sound or font that is really under the folder, and is not hidden.
    pub fn admits(&self, file: &Path) -> bool {
        let is_shown = |part: Component| !part.as_os_str().as_encoded_bytes().starts_with(b".");
        let real = file.canonicalize().ok().filter(|real| real.is_file() && AssetKind::of(real).is_some());
        real.is_some_and(|real| real.strip_prefix(&self.0).is_ok_and(|inside| inside.components().all(is_shown)))
    }

    /// The file that the page means by a name in the library.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        Some(self.0.join(name))
            .filter(|file| self.admits(file))
            .ok_or(format!("the project's folder has no model, sound or font `{name}`"))
    }

    /// How one of the film's files would name a file of the library.
    pub fn name_from(&self, name: &str, film: &Path) -> Result<String, String> {
        let (file, folder) = (self.find(name)?, folder_of(film).map_err(|error| error.to_string())?);
        Ok(with_slashes(&pathdiff::diff_paths(&file, folder).unwrap_or(file)))
    }

    pub fn library(&self, film: &Path) -> Library {
        let walk = WalkDir::new(&self.0).min_depth(1).sort_by_file_name().into_iter();
        let mut entries = walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).flatten();
        let listed = |entry: walkdir::DirEntry| {
            let kind = AssetKind::of(entry.path()).filter(|_| self.admits(entry.path()))?;
            Some((with_slashes(entry.path().strip_prefix(&self.0).ok()?), kind))
        };
        let files = entries.by_ref().take(MOST_SEEN).filter_map(listed).take(MOST_LISTED).collect();
        let way = folder_of(film).ok().and_then(|folder| pathdiff::diff_paths(&self.0, folder)).unwrap_or_default();
        Library { files, partial: entries.next().is_some(), prefix: with_slashes(&way.join("")) }
    }
}
