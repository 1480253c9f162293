//! One state of the film that works, and what is worked out from it on demand.

use crate::address::Address;
use crate::files::Texts;
use crate::picture::RendererPool;
use crate::spelling;
use shotlist::inspect::KeyedTrack;
use shotlist::{Diagnostic, Document, Errors, Film, Place, Severity, Sound, Stage, Time};
use shotlist_check::Finding;
use shotlist_scene::Assets;
use shotlist_text::edit::ParsedFile;
use shotlist_text::{Node, Step};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// Why a film does not work.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    pub hint: String,
    pub file: PathBuf,
    /// 0 when the whole file is meant.
    pub line: usize,
    pub severity: Severity,
}

impl Fault {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { message, hint, location, severity, .. } = diagnostic.clone();
        Self { message, hint, file: location.file, line: location.line, severity }
    }

    pub fn all(errors: Errors) -> Vec<Self> {
        errors.list().iter().map(Self::of).collect()
    }
}

pub struct Version {
    /// No two versions of a run share one.
    pub id: u64,
    pub stage: Stage,
    pub assets: Arc<Assets>,
    /// Rises whenever a model, font or sound file changes.
    pub assets_age: u64,
    pub texts: Texts,
    pub renderers: RendererPool,
    parsed_files: Vec<OnceLock<Option<ParsedFile>>>,
    tracks: OnceLock<Vec<KeyedTrack>>,
    findings: OnceLock<Vec<Finding>>,
}

impl Version {
    pub fn new(
        document: &Document,
        options: &shotlist::Options,
        texts: Texts,
        assets: Arc<Assets>,
        assets_age: u64,
    ) -> Result<Self, Vec<Fault>> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let stage = Film::compile_for(document, options)
            .and_then(|film| Ok(film.prepare_route(&*assets)?.unanchored()))
            .map_err(Fault::all)?;
        let unusable = |message: String| {
            let file = document.files()[0].path().to_owned();
            vec![Fault { message, hint: String::new(), file, line: 0, severity: Severity::Error }]
        };
        let stage = assets.keep_in_view(&stage).map_err(|error| unusable(error.to_string()))?;
        Ok(Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            renderers: RendererPool::new(&stage, &assets).map_err(unusable)?,
            parsed_files: document.files().iter().map(|_| OnceLock::new()).collect(),
            tracks: OnceLock::new(),
            findings: OnceLock::new(),
            stage,
            assets,
            assets_age,
            texts,
        })
    }

    pub fn film(&self) -> &Film {
        self.stage.film()
    }

    pub fn tracks(&self) -> &[KeyedTrack] {
        self.tracks.get_or_init(|| self.stage.tracks())
    }

    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| shotlist_check::check(&self.stage, &self.assets))
    }

    /// One of the film's files, parsed on first use. It is `None` for a subtitle file.
    pub fn parsed(&self, file: usize) -> Option<&ParsedFile> {
        let parse = || ParsedFile::parse(self.film().document().files()[file].text().to_owned()).ok();
        self.parsed_files.get(file)?.get_or_init(parse).as_ref()
    }

    pub fn parsed_files(&self) -> impl Iterator<Item = (usize, &ParsedFile)> {
        (0..self.parsed_files.len()).filter_map(|file| Some((file, self.parsed(file)?)))
    }

    pub fn node(&self, target: &Address) -> Option<&Node> {
        self.parsed(target.file)?.get(&target.path)
    }

    pub fn target(&self, place: Place) -> Option<Address> {
        Some(Address { file: place.file(), path: self.parsed(place.file())?.root().path_to(&place.bytes())? })
    }

    /// A sound's table. Its own place is that of its file's name.
    pub fn sound(&self, sound: &Sound) -> Option<Address> {
        self.target(sound.place).map(|file| file.parent())
    }

    /// `table.name`, in whichever file defines it.
    pub fn definition(&self, table: &str, name: &str) -> Option<Address> {
        let path: Vec<Step> = vec![table.into(), name.into()];
        self.parsed_files().find(|(_, toml)| toml.get(&path).is_some()).map(|(file, _)| Address { file, path })
    }

    /// The start of the span that something is written in: its shot, or the film.
    pub fn origin(&self, target: &Address) -> Time {
        let shot = || {
            let node = self.parsed(target.file)?.get(target.path.get(..2)?)?;
            let is = |place: Place| place.file() == target.file && place.bytes() == node.span();
            self.film().shots().iter().find(|shot| is(shot.place))
        };
        shot().map_or(Time::ZERO, |shot| shot.start)
    }

    /// The film time of a time that is written in a span which starts at `origin`.
    pub fn moment(&self, node: &Node, origin: Time) -> Option<Time> {
        Some(spelling::time(self.film(), node)? + if spelling::is_plain(node) { origin } else { Time::ZERO })
    }

    /// Whether a track's beats belong to a pass that is flown with left and right swapped.
    pub fn is_mirrored(&self, track: &KeyedTrack) -> bool {
        let written = || {
            let position = self.target(self.film().blocking(track.shot.unwrap_or(0), track.actor).position_place?)?;
            Some(self.parsed(position.file)?.source(self.node(&position)?.get("mirror")?))
        };
        written() == Some("true")
    }

    /// Where a beat's `x`, `y` or distance is written: in the beat, or else in its knot.
    pub fn beat_part(&self, beat: &Address, keys: &[&str]) -> Option<Address> {
        let written = |table: &Address| keys.iter().map(|&key| table.join(key)).find(|part| self.node(part).is_some());
        written(beat).or_else(|| written(&self.definition("knots", self.node(beat)?.get("knot")?.text()?)?))
    }
}
