//! The shot and the actor that a fit is for.

use crate::measure::options::RangeOptions;
use crate::measure::source::{self, LoadedFilm};
use crate::{load, output, print};
use anyhow::{Context, Result, bail};
use shotlist::{Disk, Document, Film, Frame, Rate, Source, Stage, Time};
use shotlist_match::{Placement, Residuals, Sighting, Timing, Track, View};
use shotlist_text::encode_like;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub struct Destination {
    path: PathBuf,
    loaded: LoadedFilm,
    shot: usize,
    actor: usize,
    /// The track's rate, and its frame on which the shot starts.
    rate: Rate,
    start: f64,
}

impl Destination {
    pub fn open(path: &Path, shot: Option<&str>, actor: &str, track: &Track, start: Option<i64>) -> Result<Self> {
        let loaded = LoadedFilm::open(path)?;
        let film = loaded.stage.film();
        let shot = match shot {
            Some(name) => load::shot(film, name)?,
            None if film.shots().len() == 1 => 0,
            None => bail!("the film has {} shots: say which with --shot", film.shots().len()),
        };
        let rate = track.rate.filter(|rate| !source::is_same_rate(*rate, film.rate())).unwrap_or(film.rate());
        let start = start.map_or(rate.frame_at(film.shots()[shot].start), |start| start as f64);
        Ok(Self { path: load::film_path(path), shot, actor: load::actor(film, actor)?, rate, start, loaded })
    }

    fn film(&self) -> &Film {
        self.loaded.stage.film()
    }

    pub fn timing(&self) -> Timing {
        Timing::new(self.start, Some(self.rate).filter(|rate| *rate != self.film().rate()))
    }

    /// The track's frames that fall in the shot.
    pub fn frames(&self) -> Range<i64> {
        let shot = &self.film().shots()[self.shot];
        let [start, end] = [Time::ZERO, shot.end - shot.start]
            .map(|time| (self.start + self.rate.frame_at(time) - 1e-6).ceil() as i64);
        start..end
    }

    /// What a stage shows on one of the track's frames.
    fn sample(&self, stage: &Stage, frame: i64) -> Frame {
        let mut sample = stage.frame();
        stage.sample_shot(
            self.shot,
            self.film().shots()[self.shot].start + self.rate.time_at(frame as f64 - self.start),
            &mut sample,
        );
        sample
    }

    pub fn view(&self, frame: i64, ranging: &RangeOptions) -> View {
        let Frame { camera, lens, .. } = self.sample(&self.loaded.stage, frame);
        View::new(camera, ranging.fov.unwrap_or(lens.fov), ranging.aspect.unwrap_or(lens.aspect))
    }

    /// The actor's longest side.
    pub fn length(&self) -> Option<f64> {
        let actor = self.sample(&self.loaded.stage, self.frames().start).actors[self.actor];
        let [least, most] = self.loaded.stage.bounds(actor.body?)?;
        (0..3)
            .map(|axis| (most[axis] - least[axis]) * actor.scale[axis].abs())
            .reduce(f64::max)
            .filter(|length| *length > 0.0)
    }

    /// Puts a fit in the file that has the shot, if the film then does what was fitted. Returns that file.
    pub fn write(&self, placement: &Placement, sightings: &[Sighting], fitted: &Residuals) -> Result<PathBuf> {
        let (film, frames) = (self.film(), self.frames());
        let (index, actor) = (film.shots()[self.shot].place.file(), &film.actors()[self.actor].name);
        let file = &film.document().files()[index];
        let ordinal = film.shots()[..self.shot].iter().filter(|shot| shot.place.file() == index).count();
        let refusal = || format!("{} is left as it was", file.path().display());
        let text = placement.write_into(file.text(), ordinal, actor).with_context(refusal)?;

        let edited = Edited { path: file.path(), text: &text };
        let stage = Document::load(&self.path, &edited)
            .and_then(|document| Film::compile(&document)?.prepare(&self.loaded.assets));
        let stage = stage.map_err(|errors| {
            anyhow::anyhow!("{}: with the fit in it, the film would not load\n{errors}", refusal())
        })?;
        let stage = self.loaded.assets.keep_in_view(&stage)?;
        let shown: Vec<Sighting> =
            sightings.iter().filter(|sighting| frames.contains(&sighting.frame)).copied().collect();
        let played = Residuals::of(&shown, |sighting| {
            let frame = self.sample(&stage, sighting.frame);
            (frame.screen(self.actor), frame.range(self.actor))
        });
        if shown.is_empty() || played.rms > fitted.worst + 0.01 {
            bail!(
                "{}: in the film the fit would miss by rms {:.4}, on {} rows. Check --start and --fov; a line needs an \
                 actor with no parent, and a camera that does not follow it",
                refusal(),
                played.rms,
                shown.len()
            );
        }
        print::message(format_args!(
            "in the film: rms {:.4}, worst {:.4} on frame {}",
            played.rms, played.worst, played.worst_frame
        ));
        output::update(file.path(), &encode_like(&std::fs::read(file.path())?, &text))?;
        Ok(file.path().into())
    }
}

/// The disk, with one file as it is about to be.
struct Edited<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Source for Edited<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if self.identity(path) == self.identity(self.path) { Ok(self.text.into()) } else { Disk.read(path) }
    }

    fn exists(&self, path: &Path) -> bool {
        Disk.exists(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
