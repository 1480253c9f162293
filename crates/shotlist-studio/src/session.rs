//! The film as it now stands on disk, and every change to it.

use crate::edit::{self, Edit};
use crate::files::{self, Recorder, Refusal, Texts, Unsaved, Watched};
use crate::history::{History, Way};
use crate::version::{Fault, Version};
use shotlist::Document;
use shotlist_scene::Assets;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Two saves this close together may bear the same date, so for this long the bytes themselves are compared.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// What a page needs to know of the session.
#[derive(Clone, Default)]
pub struct Status {
    /// Rises with every change.
    pub serial: u64,
    pub film: PathBuf,
    /// The last version that worked.
    pub version: Option<Arc<Version>>,
    /// What is wrong with the files as they are now.
    pub faults: Vec<Fault>,
    /// The files as they are now.
    pub texts: Texts,
    /// The labels of the next edits to undo and to redo.
    pub history: [Option<&'static str>; 2],
}

/// An edit that compiles, and may or may not be written.
pub struct Outcome {
    pub before: Arc<Version>,
    pub after: Arc<Version>,
    pub label: &'static str,
    /// What else the author should know.
    pub note: Option<String>,
}

#[derive(Default)]
pub struct Session {
    status: Status,
    options: shotlist::Options,
    history: History,
    read_at: Option<Instant>,
    watched_texts: Watched,
    watched_assets: Watched,
    assets: Arc<Assets>,
    assets_age: u64,
}

impl Session {
    pub fn open(film: &Path, options: shotlist::Options) -> Self {
        let mut session = Self { options, ..Self::default() };
        session.status.film = film.to_owned();
        session.reload();
        session
    }

    pub fn status(&self) -> Status {
        let history = [Way::Undo, Way::Redo].map(|way| Some(self.history.peek(way, &self.status.texts)?.0));
        Status { history, ..self.status.clone() }
    }

    /// Every file that the film has been read from, or is waiting for.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.watched_texts.paths().chain(self.watched_assets.paths())
    }

    pub fn is_stale(&self) -> bool {
        let is_fresh = self.read_at.is_some_and(|at| at.elapsed() < COARSEST_CLOCK);
        let rewritten = is_fresh && files::first_changed(&self.status.texts).is_some();
        rewritten || self.watched_texts.has_changed() || self.watched_assets.has_changed()
    }

    /// Reads the files again. Models are kept unless one of them has changed.
    pub fn reload(&mut self) {
        let new_assets = self.watched_assets.has_changed();
        if new_assets {
            (self.assets, self.watched_assets, self.assets_age) =
                (Arc::default(), Watched::default(), self.assets_age + 1);
        }
        self.read_at = Some(Instant::now());
        let recorder = Recorder::default();
        let document = Document::load(&self.status.film, &recorder).map_err(Fault::all);
        let texts;
        (texts, self.watched_texts) = recorder.finish();
        document.iter().flat_map(Document::assets).for_each(|asset| self.watched_assets.add_asset(asset));
        if !new_assets && texts == self.status.texts && self.status.faults.is_empty() && self.status.serial > 0 {
            return;
        }
        self.status.texts = texts.clone();
        self.status.serial += 1;
        match document
            .and_then(|document| Version::new(&document, &self.options, texts, self.assets.clone(), self.assets_age))
        {
            Ok(version) => (self.status.version, self.status.faults) = (Some(Arc::new(version)), Vec::new()),
            Err(faults) => self.status.faults = faults,
        }
    }

    /// Works out an edit of the version `base`, without writing it.
    pub fn preview(&mut self, base: u64, edit: &Edit) -> Result<Outcome, Refusal> {
        let before = self.editable(base)?;
        let (texts, note) = edit::apply(&before, edit)?;
        let after = if texts == before.texts { before.clone() } else { self.compile(texts)? };
        Ok(Outcome { note: edit::remark(edit, &before, &after).or(note), before, after, label: edit.label() })
    }

    /// Makes an edit of the version `base`, if that is still the film on disk and the result works.
    pub fn edit(&mut self, base: u64, edit: &Edit) -> Result<Outcome, Refusal> {
        let outcome = self.preview(base, edit)?;
        if outcome.after.id != outcome.before.id {
            self.write(&outcome)?;
            self.history.record(outcome.label, &outcome.before.texts, &outcome.after.texts);
        }
        Ok(outcome)
    }

    pub fn travel(&mut self, base: u64, way: Way) -> Result<Outcome, Refusal> {
        let before = self.editable(base)?;
        let (label, texts) = self.history.peek(way, &before.texts).ok_or_else(|| {
            Refusal::Conflict("there is no edit to go back over since the film was last changed on disk".into())
        })?;
        let outcome = Outcome { after: self.compile(texts)?, before, label, note: None };
        self.write(&outcome)?;
        self.history.step(way);
        Ok(outcome)
    }

    fn editable(&mut self, base: u64) -> Result<Arc<Version>, Refusal> {
        if self.is_stale() {
            self.reload();
        }
        let version = self.status.version.clone().filter(|_| self.status.faults.is_empty());
        match version {
            Some(version) if version.id == base => Ok(version),
            Some(_) => Err(Refusal::Conflict("the film has changed on disk, so the edit was not made".into())),
            None => Err(Refusal::Conflict("the film on disk has errors; mend them before editing here".into())),
        }
    }

    fn compile(&self, texts: Texts) -> Result<Arc<Version>, Refusal> {
        let explain = |faults: Vec<Fault>| match &faults[0] {
            Fault { message, hint, .. } if hint.is_empty() => message.clone(),
            Fault { message, hint, .. } => format!("{message}; {hint}"),
        };
        let document = Document::load(&self.status.film, &Unsaved(&texts)).map_err(Fault::all).map_err(explain)?;
        if !document.assets().all(|asset| self.watched_assets.holds(asset)) {
            return Err(files::NO_NEW_FILES.to_owned().into());
        }
        Ok(Arc::new(
            Version::new(&document, &self.options, texts, self.assets.clone(), self.assets_age).map_err(explain)?,
        ))
    }

    fn write(&mut self, outcome: &Outcome) -> Result<(), Refusal> {
        if let Err(refusal) = files::replace(&outcome.before.texts, &outcome.after.texts) {
            self.reload();
            return Err(refusal);
        }
        // The watcher will read the files once more, and find them as they are here.
        self.status.texts = outcome.after.texts.clone();
        self.status.version = Some(outcome.after.clone());
        self.status.serial += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
