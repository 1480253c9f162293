//! One state of the film that works, and what is worked out from it on demand.

use crate::files::Texts;
use crate::picture::Darkroom;
use crate::script::{Node, Script, Step, Target, spelling};
use shotlist::inspect::KeyedTrack;
use shotlist::{Diagnostic, Document, Errors, Film, Place, Severity, Sound, Stage, Time};
use shotlist_check::Finding;
use shotlist_scene::Assets;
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
    pub darkroom: Darkroom,
    scripts: Vec<OnceLock<Option<Script>>>,
    tracks: OnceLock<Vec<KeyedTrack>>,
    findings: OnceLock<Vec<Finding>>,
}

impl Version {
    pub fn new(document: &Document, texts: Texts, assets: Arc<Assets>, assets_age: u64) -> Result<Self, Vec<Fault>> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let stage = Film::compile(document).and_then(|film| film.prepare(&*assets)).map_err(Fault::all)?;
        let unusable = |message: String| {
            let file = document.files()[0].path().to_owned();
            vec![Fault { message, hint: String::new(), file, line: 0, severity: Severity::Error }]
        };
        let stage = assets.keep_in_view(&stage).map_err(|error| unusable(error.to_string()))?;
        Ok(Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            darkroom: Darkroom::new(&stage, &assets).map_err(unusable)?,
            scripts: document.files().iter().map(|_| OnceLock::new()).collect(),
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

    /// `None` for a subtitle file.
    pub fn script(&self, file: usize) -> Option<&Script> {
        let parse = || Script::parse(self.film().document().files()[file].text().to_owned()).ok();
        self.scripts.get(file)?.get_or_init(parse).as_ref()
    }

    pub fn scripts(&self) -> impl Iterator<Item = (usize, &Script)> {
        (0..self.scripts.len()).filter_map(|file| Some((file, self.script(file)?)))
    }

    pub fn node(&self, target: &Target) -> Option<&Node> {
        self.script(target.file)?.get(&target.path)
    }

    pub fn target(&self, place: Place) -> Option<Target> {
        Some(Target { file: place.file(), path: self.script(place.file())?.find(&place.bytes())? })
    }

    /// A sound's table. Its own place is that of its file's name.
    pub fn sound(&self, sound: &Sound) -> Option<Target> {
        self.target(sound.place).map(|file| file.parent())
    }

    /// `table.name`, in whichever file defines it.
    pub fn definition(&self, table: &str, name: &str) -> Option<Target> {
        let path: Vec<Step> = vec![table.into(), name.into()];
        self.scripts().find(|(_, script)| script.get(&path).is_some()).map(|(file, _)| Target { file, path })
    }

    /// The start of the span that something is written in: its shot, or the film.
    pub fn origin(&self, target: &Target) -> Time {
        let shot = || {
            let node = self.script(target.file)?.get(target.path.get(..2)?)?;
            let is = |place: Place| place.file() == target.file && place.bytes() == node.span;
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
            Some(self.script(position.file)?.source(self.node(&position)?.get("mirror")?))
        };
        written() == Some("true")
    }

    /// Where a beat's `x`, `y` or distance is written: in the beat, or else in its knot.
    pub fn beat_part(&self, beat: &Target, keys: &[&str]) -> Option<Target> {
        let written = |table: &Target| keys.iter().map(|&key| table.join(key)).find(|part| self.node(part).is_some());
        written(beat).or_else(|| written(&self.definition("knots", self.node(beat)?.get("knot")?.text()?)?))
    }
}
