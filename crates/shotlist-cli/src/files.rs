//! Files that are named on the command line, and the options that go with each kind.

use anyhow::{Context, bail};
use std::path::Path;

/// More than a disc of either game engine holds in one file.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// An option's name, whether it was given, and the extensions that it is for.
pub type Scope = (&'static str, bool, &'static [&'static str]);

/// A file's extension in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn name(file: &Path) -> String {
    file.display().to_string()
}

pub fn read(file: &Path) -> anyhow::Result<Vec<u8>> {
    let about = file.metadata().with_context(|| name(file))?;
    // Opening a pipe or a device could wait for ever.
    if !about.is_file() || about.len() > MAX_FILE_BYTES {
        bail!("{}: expected a plain file of at most {} MiB", file.display(), MAX_FILE_BYTES >> 20);
    }
    std::fs::read(file).with_context(|| name(file))
}

/// Refuses an option that was given, but is for other kinds of file.
pub fn refuse_strays(file: &Path, scopes: &[Scope]) -> anyhow::Result<()> {
    let kind = extension(file);
    match scopes.iter().find(|(_, given, kinds)| *given && !kinds.contains(&&*kind)) {
        Some((name, _, kinds)) => bail!("{name} is for .{} files, not .{kind}", kinds.join(" and .")),
        None => Ok(()),
    }
}

/// Whether writing a file would replace one of `sources`, by whatever path.
pub fn is_among<'a>(file: &Path, mut sources: impl Iterator<Item = &'a Path>) -> bool {
    file.canonicalize().is_ok_and(|file| sources.any(|source| source.canonicalize().is_ok_and(|source| source == file)))
}
