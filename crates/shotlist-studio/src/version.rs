//! One state of the film that works, and what is worked out from it on demand.

use crate::address::Address;
use crate::fault::Fault;
use crate::files::Texts;
use crate::picture::RendererPool;
use crate::spelling;
use crate::workshop::Workshop;
use shotlist::inspect::KeyedTrack;
use shotlist::{Film, Frame, Place, Sound, Stage, Time};
use shotlist_check::Finding;

use shotlist_text::edit::ParsedFile;
use shotlist_text::{Node, Step};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Version {
    /// No two versions of a run share one.
    pub id: u64,
    pub stage: Stage,
    pub workshop: Workshop,
    pub texts: Texts,
    pub renderers: RendererPool,
    parsed_files: Vec<OnceLock<Option<ParsedFile>>>,
    tracks: OnceLock<Vec<KeyedTrack>>,
    findings: OnceLock<Vec<Finding>>,
}

impl Version {
    pub fn new(workshop: Workshop, stage: Stage, texts: Texts) -> Result<Self, Vec<Fault>> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let document = stage.film().document();
        Ok(Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            renderers: RendererPool::new(&stage, &workshop.assets)
                .map_err(|message| Fault::of_asset(document, message))?,
            parsed_files: document.files().iter().map(|_| OnceLock::new()).collect(),
            tracks: OnceLock::new(),
            findings: OnceLock::new(),
            stage,
            workshop,
            texts,
        })
    }

    pub fn frame_at(&self, time: Time) -> Frame {
        let mut frame = self.stage.frame();
        self.stage.sample(time, &mut frame);
        frame
    }

    pub fn path(&self, file: usize) -> &Path {
        self.film().document().files()[file].path()
    }

    /// Every model, font and sound that it uses, and the recordings that it is waiting for.
    pub fn asset_files(&self) -> impl Iterator<Item = PathBuf> {
        let voices =
            self.film().lines().iter().flat_map(|line| line.delivery.voice.iter().chain([&line.delivery.file]));
        let named = self.film().document().assets().map(Path::to_owned);
        named.chain(voices.cloned()).filter(|file| file.file_name().is_some())
    }

    pub fn shot_written_at(&self, target: &Address) -> Option<usize> {
        (0..self.film().shots().len()).find(|&shot| self.shot(shot).as_ref() == Some(target))
    }

    /// Where a shot is written, unless it is the director's.
    pub fn shot(&self, index: usize) -> Option<Address> {
        self.target(self.film().shots().get(index)?.place).filter(|target| target.shot().as_ref() == Some(target))
    }

    pub fn film(&self) -> &Film {
        self.stage.film()
    }

    pub fn tracks(&self) -> &[KeyedTrack] {
        self.tracks.get_or_init(|| self.stage.tracks())
    }

    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| shotlist_check::check(&self.stage, &self.workshop.assets))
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

    /// A sound's table. Its own place is that of its file's name. A line's voice has none.
    pub fn sound(&self, sound: &Sound) -> Option<Address> {
        self.target(sound.place).map(|file| file.parent()).filter(|table| table.is_in(&["sounds"]))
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
