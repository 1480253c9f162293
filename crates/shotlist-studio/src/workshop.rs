//! Turns texts into a version of the film.

use crate::fault::{Fault, guarded};
use crate::files::{NO_NEW_FILES, Texts, Unsaved};
use crate::project::Project;
use crate::version::Version;
use crate::view::View;
use shotlist::{Document, Film, Options, Stage};
use shotlist_scene::Assets;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// All that a version depends on, apart from its texts.
#[derive(Clone, Default)]
pub struct Workshop {
    pub film: PathBuf,
    pub project: Project,
    /// What the command line asked for, and then what the page has.
    pub options: Options,
    pub view: View,
    pub assets: Arc<Assets>,
    /// Rises whenever a model, font or sound file changes.
    pub assets_age: u64,
    /// The models, fonts and sounds that the film on disk has named. They may lie outside the project's folder.
    pub known: Arc<BTreeSet<PathBuf>>,
}

impl Workshop {
    /// Reads texts that are not written yet.
    pub fn load(&self, texts: &Texts) -> Result<Document, Vec<Fault>> {
        let document = guarded(&self.film, || Document::load(&self.film, &Unsaved(texts)).map_err(Fault::all))?;
        self.admit(document.assets())?;
        Ok(document)
    }

    fn admit<'a>(&self, mut files: impl Iterator<Item = &'a Path>) -> Result<(), Vec<Fault>> {
        let is_free =
            |file: &Path| self.known.contains(file) || shotlist::inspect::is_host_id(file) || self.project.admits(file);
        files.find(|file| !is_free(file)).map_or(Ok(()), |file| {
            Err(Fault::about(&self.film, format!("cannot use {}", file.display()), NO_NEW_FILES))
        })
    }

    /// What is wrong with a document on any of its routes.
    pub fn faults(&self, document: &Document) -> Vec<Fault> {
        let prepared = || Film::compile(document).and_then(|film| film.prepare(&*self.assets)).map_err(Fault::all);
        guarded(&self.film, prepared).err().unwrap_or_default()
    }

    pub fn rebuild(&self, texts: Texts) -> Result<Version, Vec<Fault>> {
        let version = self.build(&self.load(&texts)?, texts)?;
        // Recordings are found by a pattern, so the document does not list them.
        self.admit(version.stage.sounds().iter().map(|sound| &*sound.file).filter(|file| file.exists()))?;
        Ok(version)
    }

    /// If the film no longer has the language, place or route that was being looked at, it is shown as written.
    pub fn build(&self, document: &Document, texts: Texts) -> Result<Version, Vec<Fault>> {
        guarded(&self.film, || match self.stage(document) {
            Err(_) if self.view != View::default() => {
                Self { view: View::default(), ..self.clone() }.build(document, texts)
            }
            stage => Version::new(self.clone(), stage?, texts),
        })
    }

    fn stage(&self, document: &Document) -> Result<Stage, Vec<Fault>> {
        let mut film = Film::compile_for(document, &self.options).map_err(Fault::all)?;
        if self.view != View::default() {
            film = film.with_options(&self.view.options(&self.options, &film)).map_err(Fault::all)?;
        }
        let stage = film.prepare_route(&*self.assets).map_err(Fault::all)?.unanchored();
        self.assets.keep_in_view(&stage).map_err(|error| Fault::of_asset(document, error.to_string()))
    }
}
