//! Files that appear whole or not at all.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The scratch folder of every live [`Draft`]; `None` once they have been abandoned.
static SCRATCH: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

fn scratch_folders() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    SCRATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Why a file was not written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot write {}: {cause}", file.display())]
#[non_exhaustive]
pub struct OutputError {
    /// The file or folder, which is as it was.
    pub file: PathBuf,
    /// What went wrong.
    pub cause: String,
}

impl OutputError {
    pub(crate) fn new(file: &Path, cause: impl ToString) -> Self {
        Self { file: file.to_owned(), cause: cause.to_string() }
    }
}

/// A file or folder in the making. It is written in a hidden folder on the same disk, takes its real name at
/// [`commit`](Self::commit), and is removed if dropped before then.
#[derive(Debug)]
pub struct Draft {
    /// The name that it will have, as the user wrote it.
    name: PathBuf,
    /// The real path that the name leads to.
    target: PathBuf,
    scratch: PathBuf,
    path: PathBuf,
}

impl Draft {
    /// Starts a file. Folders missing above it are made when it is committed.
    pub fn file(name: &Path) -> Result<Self, OutputError> {
        match fs::metadata(name) {
            Ok(old) if !old.is_file() => Err(OutputError::new(name, "it is there already, and is not a plain file")),
            Ok(old) if old.permissions().readonly() => Err(OutputError::new(name, "it is read-only")),
            _ => Self::new(name).map_err(|error| OutputError::new(name, error)),
        }
    }

    /// Starts a folder of files. If there is one already, they replace their namesakes in it and the rest stay.
    pub fn folder(name: &Path) -> Result<Self, OutputError> {
        if name.components().as_path().is_file() {
            return Err(OutputError::new(name, "it is there already, and is not a folder"));
        }
        let draft = Self::new(name).and_then(|draft| fs::create_dir(&draft.path).map(|()| draft));
        draft.map_err(|error| OutputError::new(name, error))
    }

    fn new(name: &Path) -> io::Result<Self> {
        let target = real_path(name)?;
        let home = target.ancestors().find(|above| above.is_dir() || above.exists() && *above != target);
        let mut live = scratch_folders();
        let live = live.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let scratch = tempfile::Builder::new().prefix(".shotlist-").tempdir_in(home.unwrap_or(Path::new(".")));
        // The library's message would name a folder that the user has never heard of.
        let scratch = scratch.map_err(|error| error.kind())?.keep();
        live.push(scratch.clone());
        let path = scratch.join("draft").with_extension(name.extension().unwrap_or_default());
        Ok(Self { name: name.to_owned(), target, scratch, path })
    }

    /// Where to write it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A place for a working file, which goes when the draft does.
    pub(crate) fn working_file(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    pub(crate) fn error(&self, cause: impl ToString) -> OutputError {
        OutputError::new(&self.name, cause)
    }

    /// Gives it its real name.
    pub fn commit(self) -> Result<(), OutputError> {
        self.flush().and_then(|()| self.move_into_place()).map_err(|error| self.error(error))
    }

    /// Like [`commit`](Self::commit), for work that is costly to do again. If the finished draft cannot take its name,
    /// as when a player on Windows has the old video open, it is kept under another name, which the error gives.
    pub(crate) fn commit_or_keep(self) -> Result<(), OutputError> {
        self.flush().map_err(|error| self.error(error))?;
        self.move_into_place().map_err(|error| match self.keep() {
            Some(kept) if kept.is_dir() => {
                self.error(format!("{error}; the files not yet moved are in {}", kept.display()))
            }
            Some(kept) => self.error(format!("{error}; the finished file is kept as {}", kept.display())),
            None => self.error(error),
        })
    }

    /// Moves the draft to a free name beside its scratch folder or, if that fails too, leaves it in that folder.
    /// Returns where it is, or `None` if an interrupt has removed it.
    fn keep(&self) -> Option<PathBuf> {
        let mut live = scratch_folders();
        let live = live.as_mut().filter(|_| self.path.exists())?;
        let named = |attempt: u32| {
            let mut name = self.target.file_stem().unwrap_or_default().to_owned();
            name.push(if attempt == 1 { " (new)".into() } else { format!(" (new {attempt})") });
            self.scratch.with_file_name(name).with_added_extension(self.target.extension().unwrap_or_default())
        };
        let free = (1..1000).map(named).find(|name| name.symlink_metadata().is_err());
        free.filter(|free| fs::rename(&self.path, free).is_ok()).or_else(|| {
            live.retain(|scratch| *scratch != self.scratch);
            Some(self.path.clone())
        })
    }

    fn flush(&self) -> io::Result<()> {
        if self.path.is_file() {
            // A full disk may only show when the data is flushed, and that must come before the old file goes.
            fs::OpenOptions::new().write(true).open(&self.path)?.sync_data()?;
            if let Some(old) = fs::metadata(&self.target).ok().filter(fs::Metadata::is_file) {
                fs::set_permissions(&self.path, old.permissions())?;
            }
        }
        Ok(())
    }

    fn move_into_place(&self) -> io::Result<()> {
        // Holding the lock makes an interrupt wait until every file has moved.
        let live = scratch_folders();
        live.as_ref().ok_or(io::ErrorKind::Interrupted)?;
        if self.path.is_dir() && self.target.is_dir() {
            let names =
                fs::read_dir(&self.path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
            if let Some(name) = names.iter().find(|name| self.target.join(name).is_dir()) {
                return Err(io::Error::other(format!("{} in it is a folder", name.display())));
            }
            return names.iter().try_for_each(|name| fs::rename(self.path.join(name), self.target.join(name)));
        }
        self.target.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(&self.path, &self.target)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // A folder that is no longer listed holds finished work, and must stay.
        if let Some(live) = scratch_folders().as_mut().filter(|live| live.contains(&self.scratch)) {
            remove(&self.scratch);
            live.retain(|scratch| *scratch != self.scratch);
        }
    }
}

/// Another thread may add a file while the folder is being emptied, so this tries more than once.
fn remove(scratch: &Path) {
    let _ = (0..8).any(|_| fs::remove_dir_all(scratch).is_ok());
}

/// Writes a file whole or not at all. If only the last rename fails, the error says where the new file was kept.
pub fn write_whole(file: &Path, bytes: &[u8]) -> Result<(), OutputError> {
    let draft = Draft::file(file)?;
    fs::write(draft.path(), bytes).map_err(|error| draft.error(error))?;
    draft.commit_or_keep()
}

/// The absolute path at which a file of this name is, or would be written: links are followed and `..` is resolved.
/// Unlike [`fs::canonicalize`], it allows for a file and folders that are not there yet.
#[doc(hidden)]
pub fn real_path(name: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(name).or_else(|_| {
        let mut real = PathBuf::new();
        for part in std::path::absolute(name)?.components() {
            match part {
                Component::ParentDir => _ = real.pop(),
                Component::Normal(part) => {
                    real.push(part);
                    real = fs::canonicalize(&real).unwrap_or(real);
                }
                root => real.push(root),
            }
        }
        Ok(real)
    })
}

/// Removes every uncommitted [`Draft`] and refuses new ones. Call it from an interrupt handler, just before exiting.
pub fn abandon_drafts() {
    let mut live = scratch_folders();
    live.take().iter().flatten().for_each(|scratch| remove(scratch));
}
