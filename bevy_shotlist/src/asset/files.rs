//! Lets Shotlist, which reads synchronously, read from Bevy's asset sources, which do not.

use bevy::asset::{AssetPath, LoadContext};
use shotlist::Source;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A file's bytes, or why there are none. `None` while it has been asked for but not yet fetched.
type Contents = Option<Result<Vec<u8>, String>>;

#[derive(Default)]
pub(super) struct Files(Mutex<HashMap<PathBuf, Contents>>);

impl Files {
    pub fn starting_with(path: &Path, bytes: Vec<u8>) -> Self {
        let files = Self::default();
        files.lock().insert(files.identity(path), Some(Ok(bytes)));
        files
    }

    /// Repeats `attempt`, fetching what it asked for in between, until it asks for nothing new. Bevy notes each file
    /// fetched, and reloads the film when one changes.
    pub async fn settle<T>(&self, cx: &mut LoadContext<'_>, attempt: impl Fn() -> T) -> T {
        loop {
            let wanted: Vec<PathBuf> = {
                let result = attempt();
                let files = self.lock();
                if files.values().all(Option::is_some) {
                    return result;
                }
                files.iter().filter(|(_, contents)| contents.is_none()).map(|(path, _)| path.clone()).collect()
            };
            for path in wanted {
                let contents = match asset_path(&path, cx) {
                    outside if outside.is_unapproved() => Err("it is outside the assets folder".to_owned()),
                    inside => cx.read_asset_bytes(inside).await.map_err(|error| error.to_string()),
                };
                self.lock().insert(path, Some(contents));
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<PathBuf, Contents>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.lock().entry(self.identity(path)).or_default() {
            Some(contents) => contents.clone().map_err(io::Error::other),
            None => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}

/// A file in the same asset source as the film being loaded.
pub(super) fn asset_path(file: &Path, cx: &LoadContext) -> AssetPath<'static> {
    AssetPath::from(Files::default().identity(file)).with_source(cx.path().source().clone_owned())
}
