//! Files that are named on the command line.

use anyhow::{Context, bail};
use std::path::Path;

/// The largest file that is read whole. No file on a disc of either game engine is this large.
const MAX_FILE_BYTES: u64 = 1 << 30;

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

/// The way from a folder to a file, as a film writes it. Neither need be there yet.
pub fn relative(file: &Path, folder: &Path) -> anyhow::Result<String> {
    let whole = |path: &Path| {
        let path = std::path::absolute(Path::new(".").join(path))?;
        let there = path.ancestors().find_map(|part| Some((part.canonicalize().ok()?, path.strip_prefix(part).ok()?)));
        std::io::Result::Ok(
            there.map_or(path.clone(), |(real, rest)| real.components().chain(rest.components()).collect()),
        )
    };
    let (file, folder): (std::path::PathBuf, _) = (whole(file)?, whole(folder)?);
    Ok(pathdiff::diff_paths(&file, folder).unwrap_or(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

pub const MODEL_EXTENSIONS: [&str; 5] = ["glb", "gltf", "vrm", "fbx", "obj"];
