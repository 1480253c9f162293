//! Waiting for a film's files to change.

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

/// Network drives send no notice of a change, so a wait ends after this long regardless.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// A save is several operations, such as emptying the file and then writing it. This lets them finish.
const SETTLE: Duration = Duration::from_millis(5);

pub struct Watcher {
    notices: Receiver<()>,
    /// It is `None` if the system has no watches to spare.
    system: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new() -> Self {
        let (sender, notices) = sync_channel(1);
        // Our own reading of the files must not wake us.
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = sender.try_send(());
            }
        });
        Self { notices, system: system.ok(), folders: BTreeSet::new() }
    }

    /// Watches the folders of these files. A watch on a file itself would end when an editor saves it by renaming.
    pub fn follow<'a>(&mut self, files: impl Iterator<Item = &'a Path>) {
        let Some(system) = &mut self.system else { return };
        let real_paths = files.filter_map(|file| file.canonicalize().or_else(|_| std::path::absolute(file)).ok());
        for folder in real_paths.filter_map(|file| Some(file.parent()?.to_owned())) {
            if !self.folders.contains(&folder) && system.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder);
            }
        }
    }

    /// Returns when something may have changed.
    pub fn wait(&self) {
        if self.system.is_none() {
            std::thread::sleep(LONGEST_WAIT);
        } else if self.notices.recv_timeout(LONGEST_WAIT).is_ok() {
            std::thread::sleep(SETTLE);
        }
    }
}
