//! The files that each film was cooked from, so that it is cooked again when one of them is saved.

use godot::classes::{ConfigFile, FileAccess, ProjectSettings};
use godot::prelude::*;
use shotlist::{Disk, Source};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// It has a section for each film, with the stamp of each of its files.
const RECORD: &str = "res://.godot/shotlist_sources.cfg";

/// The project's files. It notes each one that it is asked for, whether or not that is there.
pub struct ProjectFiles {
    folder: PathBuf,
    stamps: Mutex<BTreeMap<String, String>>,
}

/// What changes when a file is saved, made or removed.
fn stamp(file: &Path) -> String {
    file.metadata().map(|about| format!("{} {:?}", about.len(), about.modified().ok())).unwrap_or_default()
}

fn record() -> Gd<ConfigFile> {
    let mut record = ConfigFile::new_gd();
    if FileAccess::file_exists(RECORD) {
        record.load(RECORD);
    }
    record
}

impl ProjectFiles {
    pub fn new() -> Self {
        Self {
            folder: ProjectSettings::singleton().globalize_path("res://").to_string().into(),
            stamps: Mutex::default(),
        }
    }

    fn on_disk(&self, file: &Path) -> PathBuf {
        // Taking the folder of a model leaves only one of the two slashes.
        let name = file.to_string_lossy();
        name.strip_prefix("res:").map_or(file.to_owned(), |rest| self.folder.join(rest.trim_start_matches(['/', '\\'])))
    }

    fn noted(&self, file: &Path) -> PathBuf {
        let real = self.on_disk(file);
        self.stamps.lock().unwrap_or_else(PoisonError::into_inner).insert(file.to_string_lossy().into(), stamp(&real));
        real
    }

    pub fn remember_for(&self, film: &GString) {
        let (mut record, mut stamps) = (record(), VarDictionary::new());
        for (file, stamp) in self.stamps.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            stamps.set(file.as_str(), stamp.as_str());
        }
        record.set_value(film, "stamps", &stamps.to_variant());
        record.save(RECORD);
    }
}

impl Source for ProjectFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let real = self.noted(path);
        if real.is_file() { std::fs::read(real) } else { Disk.read(&real) }
    }

    fn exists(&self, path: &Path) -> bool {
        Disk.exists(&self.noted(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(&self.on_disk(path))
    }
}

/// The films whose files have changed. They are forgotten until they are imported again.
pub fn take_stale() -> PackedStringArray {
    let (mut record, files) = (record(), ProjectFiles::new());
    let has_changed = |film: &&GString| {
        let stamps: VarDictionary = record.get_value(*film, "stamps").try_to().unwrap_or_default();
        stamps
            .iter_shared()
            .any(|(file, before)| stamp(&files.on_disk(file.to_string().as_ref())) != before.to_string())
    };
    let stale: Vec<GString> = record.get_sections().as_slice().iter().filter(has_changed).cloned().collect();
    if !stale.is_empty() {
        stale.iter().for_each(|film| record.erase_section(film));
        record.save(RECORD);
    }
    stale.into_iter().filter(|film| FileAccess::file_exists(film)).collect()
}
