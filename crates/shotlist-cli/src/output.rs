//! The rule for replacing a file, which every command that writes one goes through.
//!
//! Without `--force`, a command never replaces:
//!
//! - one of its inputs;
//! - a file that the user did not name, such as a frame in a folder, unless it is just as Shotlist wrote it;
//! - a text file, unless it is just as Shotlist wrote it.
//!
//! A file is known to be as Shotlist wrote it if the [`Journal`] says so, or if it already holds what is about to be
//! written. The second test lets any command run twice, even where there is no journal.

mod journal;

use anyhow::{Result, bail};
use journal::Journal;
use shotlist::{Shape, Stage};
use shotlist_render::{real_path, write_whole};
use shotlist_scene::Assets;
use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The option that lifts the rule.
#[derive(clap::Args, Clone, Copy)]
pub struct ForceArgs {
    /// Replace the output even if it is an input, or holds work that Shotlist did not write
    #[arg(long)]
    force: bool,
}

/// Writes one command's files, and knows which files that command reads.
pub struct Outputs {
    force: bool,
    /// Maps the real path of each input to the words that say why it is one.
    inputs: HashMap<PathBuf, &'static str>,
}

impl Outputs {
    pub fn new(ForceArgs { force }: ForceArgs) -> Self {
        Self { force, inputs: HashMap::new() }
    }

    /// Notes files that the command reads.
    pub fn protect(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.add_inputs(files, "which this command reads");
    }

    /// Notes every file that a film reads: its text, subtitles, fonts, sounds and models, and the models' own files.
    pub fn protect_film(&mut self, stage: &Stage, assets: &Assets) {
        const REASON: &str = "which the film reads";
        let (film, document) = (stage.film(), stage.film().document());
        self.add_inputs(document.files().iter().map(|file| file.path()).chain(document.assets()), REASON);
        self.add_inputs(film.lines().iter().flat_map(|line| &line.delivery.voice), REASON);
        for body in film.bodies() {
            if let Shape::Model { file } = &body.shape {
                self.add_inputs(assets.gltf(file).iter().flat_map(|model| model.other_files()), REASON);
            }
        }
    }

    fn add_inputs(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>, reason: &'static str) {
        self.inputs.extend(files.into_iter().filter_map(|file| Some((file.as_ref().canonicalize().ok()?, reason))));
    }

    /// Whether `--force` was given.
    pub fn is_forced(&self) -> bool {
        self.force
    }

    /// Refuses to replace `file`, unless `--force` was given. `reason` follows the file's name in the error.
    pub fn refuse(&self, file: &Path, reason: &str) -> Result<()> {
        if !self.force {
            bail!("this would replace {}, {reason}; choose another output, or add --force", file.display());
        }
        Ok(())
    }

    /// Checks a file that the user named, before the work of making it. That is all that a picture or a sound needs.
    pub fn check_named(&self, file: &Path) -> Result<()> {
        let reason = real_path(file).ok().and_then(|real| self.inputs.get(&real));
        reason.map_or(Ok(()), |reason| self.refuse(file, reason))
    }

    /// Checks files that the command itself chose the names of. Call [`remember`] once they are written.
    ///
    /// `is_same` is asked, with an index into `files`, whether a file that the journal does not know already holds what
    /// is about to be written.
    pub fn check_unnamed(&self, files: &[PathBuf], mut is_same: impl FnMut(usize) -> Result<bool>) -> Result<()> {
        let mut journal = Journal::default();
        for (index, file) in files.iter().enumerate().filter(|_| !self.force) {
            let Some(old) = with_content(file) else { continue };
            self.check_named(file)?;
            if !journal.has_unchanged(&old) && !is_same(index)? {
                self.refuse(file, "which you did not name, and which is not as Shotlist wrote it")?;
            }
        }
        Ok(())
    }

    /// Writes a file that the user named, if the rule allows it.
    pub fn write(&self, file: &Path, bytes: &[u8]) -> Result<()> {
        self.check_named(file)?;
        if let Some(old) = with_content(file).filter(|old| is_text(&start_of(old)))
            && !Journal::default().has_unchanged(&old)
            && !holds(&old, bytes)
        {
            self.refuse(file, "whose text Shotlist did not write, or which has been edited since")?;
        }
        write_whole(file, bytes)?;
        if is_text(&bytes[..bytes.len().min(SNIFFED_BYTES)]) {
            remember(&[file.to_owned()]);
        }
        Ok(())
    }
}

/// Writes a new version of a file that the user asked to have updated, as with `fit --write`.
///
/// The caller must have read the old version and kept what it holds. The file does not become Shotlist's to replace.
pub fn update(file: &Path, bytes: &[u8]) -> Result<()> {
    Ok(write_whole(file, bytes)?)
}

/// Notes that Shotlist wrote these files, so that a later run may replace them as long as they are unchanged.
pub fn remember(files: &[PathBuf]) {
    journal::record(files.iter().filter_map(|file| with_content(file)));
}

/// Whether two paths lead to the same file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((real_path(a), real_path(b)), (Ok(a), Ok(b)) if a == b)
}

/// The real path of a plain file that is not empty. Anything else has nothing to lose, or cannot be written anyway.
fn with_content(file: &Path) -> Option<PathBuf> {
    real_path(file).ok().filter(|real| real.metadata().is_ok_and(|about| about.is_file() && about.len() > 0))
}

/// Whether a file holds exactly these bytes.
pub fn holds(file: &Path, bytes: &[u8]) -> bool {
    file.metadata().is_ok_and(|about| about.len() == bytes.len() as u64)
        && std::fs::read(file).is_ok_and(|old| old == bytes)
}

/// How much of a file is looked at to tell whether it is text.
const SNIFFED_BYTES: usize = 8000;

/// A file that cannot be read gives no bytes, and so is protected as text is.
fn start_of(file: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = std::fs::File::open(file).and_then(|file| file.take(SNIFFED_BYTES as u64).read_to_end(&mut start));
    start
}

/// Text in any 8-bit encoding has no zero byte, and UTF-16 text has no pair of them that makes up one letter.
fn is_text(start: &[u8]) -> bool {
    start.as_chunks::<2>().0.iter().all(|pair| *pair != [0, 0])
}
