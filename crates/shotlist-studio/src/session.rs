//! The film as it now stands on disk, and every change to it.

use crate::address::Address;
use crate::edit::{self, Edit, Mend, Repair};
use crate::fault::{self, Fault};
use crate::files::{self, Recorder, Refusal, Texts, Watched};
use crate::history::{History, Way};
use crate::identity::Identities;
use crate::project::Project;
use crate::report::file_name;
use crate::version::Version;
use crate::view::View;
use crate::workshop::Workshop;
use shotlist::Document;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Two saves this close together may bear the same date, so for this long the bytes themselves are compared.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);
/// A page may be this many versions behind, and still keep its selection.
const LINEAGE: usize = 64;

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
    /// Why there is nothing to undo, if there would be but for a save from elsewhere.
    pub blocked: Option<String>,
    /// The ids of the latest versions' values, the newest first.
    lineage: VecDeque<(u64, Arc<Identities>)>,
}

impl Status {
    /// Where what was at an address in some version is in the latest.
    pub fn follow(&self, version: u64, address: &Address) -> Option<Address> {
        self.lineage.front()?.1.follow(&self.lineage.iter().find(|known| known.0 == version)?.1, address)
    }
}

/// An edit that compiles, and may or may not be written.
pub struct Outcome {
    pub before: Arc<Version>,
    pub after: Arc<Version>,
    pub label: &'static str,
    /// What else the author should know.
    pub note: Option<String>,
    /// What else has had to change.
    pub repairs: Vec<Repair>,
    /// What it has added.
    pub made: Option<Address>,
}

impl Outcome {
    fn plain(before: Arc<Version>, after: Arc<Version>, label: &'static str) -> Self {
        Self { before, after, label, note: None, repairs: Vec::new(), made: None }
    }
}

#[derive(Default)]
pub struct Session {
    status: Status,
    workshop: Workshop,
    history: History,
    read_at: Option<Instant>,
    watched_texts: Watched,
    watched_assets: Watched,
}

impl Session {
    pub fn open(film: &Path, project: Project, options: shotlist::Options) -> Self {
        let workshop = Workshop { film: film.to_owned(), project, options, ..Workshop::default() };
        let mut session = Self { workshop, ..Self::default() };
        session.status.film = film.to_owned();
        session.reload();
        session
    }

    pub fn status(&self) -> Status {
        let [undo, redo] = [Way::Undo, Way::Redo].map(|way| self.retraced(way).map(|(label, _)| label));
        let blocked = undo.clone().err().filter(|_| self.history.label(Way::Undo).is_some());
        Status { history: [undo.ok(), redo.ok()], blocked, ..self.status.clone() }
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
            (self.workshop.assets, self.watched_assets) = Default::default();
            self.workshop.assets_age += 1;
        }
        self.read_at = Some(Instant::now());
        let (film, recorder) = (self.status.film.clone(), Recorder::default());
        let document = fault::guarded(&film, || Document::load(&film, &recorder).map_err(Fault::all));
        let texts;
        (texts, self.watched_texts) = recorder.finish();
        document.iter().flat_map(Document::assets).for_each(|asset| self.watch(asset));
        if !new_assets && texts == self.status.texts && self.status.faults.is_empty() && self.status.serial > 0 {
            return;
        }
        match document.and_then(|document| self.workshop.build(&document, texts.clone())) {
            Ok(version) => self.adopt(Arc::new(version)),
            Err(faults) => {
                (self.status.texts, self.status.faults, self.status.serial) = (texts, faults, self.status.serial + 1)
            }
        }
    }

    fn watch(&mut self, asset: &Path) {
        // If this fails, so will loading the model, which is reported.
        _ = fault::guarded(asset, || {
            self.watched_assets.add_asset(asset);
            Ok(())
        });
        if !self.workshop.known.contains(asset) {
            Arc::make_mut(&mut self.workshop.known).insert(asset.to_owned());
        }
    }

    fn adopt(&mut self, version: Arc<Version>) {
        version.asset_files().for_each(|asset| self.watch(&asset));
        self.workshop.view.clone_from(&version.workshop.view);
        let status = &mut self.status;
        let identities = Identities::new(&version, status.lineage.front().map(|latest| &*latest.1));
        status.lineage.push_front((version.id, Arc::new(identities)));
        status.lineage.truncate(LINEAGE);
        (status.texts, status.faults, status.serial) = (version.texts.clone(), Vec::new(), status.serial + 1);
        status.version = Some(version);
    }

    /// Shows the film in another language, cast, place or route. No file changes.
    pub fn look_at(&mut self, view: &View) -> Result<Outcome, Refusal> {
        let before = self.editable(self.status.version.as_ref().map_or(0, |version| version.id))?;
        let workshop = Workshop { view: view.clone(), ..self.workshop.clone() };
        let after = workshop.build(before.film().document(), before.texts.clone());
        let after = Arc::new(after.map_err(|faults| fault::explain(&faults, &workshop.film, &before.texts))?);
        let note = (after.workshop.view != *view)
            .then(|| "the film does not work that way, so it is shown as written".to_owned());
        self.adopt(after.clone());
        Ok(Outcome { note, ..Outcome::plain(before, after, "change the view") })
    }

    /// Works out an edit of the version `base`, without writing it.
    pub fn preview(&mut self, base: u64, edit: &Edit, mend: Option<Mend>) -> Result<Outcome, Refusal> {
        let before = self.editable(base)?;
        let edit::Applied { texts, note, repairs, made } = edit::apply(&before, &self.workshop, edit, mend)?;
        let after = if texts == before.texts { before.clone() } else { self.compile(texts)? };
        let notes = Vec::from_iter(note.into_iter().chain(edit::remark(edit, &before, &after)));
        Ok(Outcome {
            note: (!notes.is_empty()).then(|| notes.join("; ")),
            before,
            after,
            label: edit.label(),
            repairs,
            made,
        })
    }

    /// Makes an edit of the version `base`, if that is still the film on disk and the result works.
    pub fn edit(&mut self, base: u64, edit: &Edit, mend: Option<Mend>) -> Result<Outcome, Refusal> {
        let outcome = self.preview(base, edit, mend)?;
        if outcome.after.id != outcome.before.id {
            self.write(&outcome)?;
            self.history.record(outcome.label, &outcome.before.texts, &outcome.after.texts);
        }
        Ok(outcome)
    }

    fn retraced(&self, way: Way) -> Result<(&'static str, Texts), String> {
        let verb = ["undo", "redo"][way as usize];
        let (label, texts) = self
            .history
            .label(way)
            .zip(self.history.peek(way, &self.status.texts))
            .ok_or(format!("there is nothing to {verb}"))?;
        let blocked = |file| {
            format!(
                "cannot {verb} \"{label}\", because those lines of {} have been changed elsewhere",
                file_name(&self.status.film, file)
            )
        };
        Ok((label, texts.map_err(blocked)?))
    }

    pub fn travel(&mut self, base: u64, way: Way) -> Result<Outcome, Refusal> {
        let before = self.editable(base)?;
        let (label, texts) = self.retraced(way).map_err(Refusal::Conflict)?;
        let outcome = Outcome::plain(before, self.compile(texts)?, label);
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
        Ok(Arc::new(
            self.workshop
                .rebuild(texts.clone())
                .map_err(|faults| fault::explain(&faults, &self.status.film, &texts))?,
        ))
    }

    fn write(&mut self, outcome: &Outcome) -> Result<(), Refusal> {
        if let Err(refusal) = files::replace(&outcome.before.texts, &outcome.after.texts) {
            self.reload();
            return Err(refusal);
        }
        // The watcher will read the files once more, and find them as they are here.
        self.adopt(outcome.after.clone());
        Ok(())
    }
}

#[cfg(test)]
mod tests;
