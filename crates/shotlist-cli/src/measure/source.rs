//! The things that can be measured.

use super::options::MeasureOptions;
use crate::load::{self, FilmArgs};
use crate::output::Outputs;
use crate::{files, picture, print};
use anyhow::{Context, Result, bail};
use shotlist::{Film, Rate, Stage};
use shotlist_match::{Method, Selection, Track};
use shotlist_scene::Assets;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The longer side at which a film is rendered to be measured, unless another is asked for.
const LONGER_SIDE: u32 = 640;

pub enum Source {
    Film(Box<LoadedFilm>),
    Track(Box<Track>),
    Folder(PathBuf),
    Video(PathBuf),
}

/// A film that is ready to sample.
pub struct LoadedFilm {
    pub stage: Stage,
    pub assets: Assets,
}

impl LoadedFilm {
    pub fn open(path: &Path) -> Result<Self> {
        let (stage, assets) = FilmArgs { film: path.into(), take: None, options: Default::default() }.open()?;
        Ok(Self { stage, assets })
    }
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let entry = path.metadata().with_context(|| path.display().to_string())?;
        Ok(match &*files::extension(path) {
            _ if path.join("film.toml").is_file() => Self::Film(Box::new(LoadedFilm::open(path)?)),
            _ if entry.is_dir() => Self::Folder(path.into()),
            _ if !entry.is_file() => bail!("{}: it is not a plain file", path.display()),
            "toml" => Self::Film(Box::new(LoadedFilm::open(path)?)),
            "json" | "csv" | "tsv" | "txt" => Self::Track(Box::new(Track::load(path)?)),
            _ => Self::Video(path.into()),
        })
    }

    /// Refuses options that none of the sources can use.
    pub fn check_options(sources: &[&Self], measuring: &MeasureOptions) -> Result<()> {
        if (measuring.actor.is_some() || measuring.size.is_some())
            && sources.iter().all(|source| source.film().is_none())
        {
            bail!("--actor and --size are for measuring a film");
        }
        if measuring.fps.is_some() && sources.iter().all(|source| source.film().is_some()) {
            bail!("a film is measured at its own `fps`: --fps is for a video, a folder or a track");
        }
        if measuring.has_detector_options() && sources.iter().all(|source| source.track().is_some()) {
            bail!("a track has no pictures to look in: measure its source again instead");
        }
        Ok(())
    }

    pub fn film(&self) -> Option<&Film> {
        if let Self::Film(loaded) = self { Some(loaded.stage.film()) } else { None }
    }

    pub fn track(&self) -> Option<&Track> {
        if let Self::Track(track) = self { Some(track) } else { None }
    }

    /// Notes every file that measuring this source reads. `path` is the one that it was opened from.
    pub fn protect(&self, path: &Path, outputs: &mut Outputs) -> Result<()> {
        match self {
            Self::Film(loaded) => outputs.protect_film(&loaded.stage, &loaded.assets),
            Self::Folder(_) => outputs.protect(shotlist_match::frames_in(path)?.into_iter().map(|(_, file)| file)),
            Self::Track(_) | Self::Video(_) => outputs.protect([path]),
        }
        Ok(())
    }

    /// The frames that `--shot` or `--frames` asks for.
    pub fn frames(&self, shot: Option<&str>, frames: Option<Range<i64>>) -> Result<Range<i64>> {
        match (shot, self) {
            (Some(name), Self::Film(loaded)) => {
                Ok(load::frames_of(loaded.stage.film(), load::shot(loaded.stage.film(), name)?))
            }
            (Some(_), _) => bail!("only a film has shots: give --frames instead of --shot"),
            (None, _) => Ok(frames.unwrap_or(0..i64::MAX)),
        }
    }

    /// Measures the source. `like` is the track that the result will be compared with, if any: a video is resampled to
    /// its rate, and a film is rendered at its size.
    pub fn measure(
        &self,
        frames: &Selection,
        method: &Method,
        measuring: &MeasureOptions,
        like: Option<&Track>,
    ) -> Result<Track> {
        let bar = indicatif::ProgressBar::new(0);
        let progress = |done: u64, total: Option<u64>| {
            bar.set_length(total.unwrap_or(done));
            bar.set_position(done);
        };
        let detector = method.detector.clone().unwrap_or_default();
        let track = match self {
            Self::Track(track) => Ok((**track).clone()),
            Self::Folder(folder) => Track::of_folder(folder, frames, &detector, &progress),
            Self::Video(file) => {
                let rate: Option<Rate> = measuring.fps.or(like.and_then(|like| like.rate));
                Track::of_video(file, frames, rate, &detector, &progress)
            }
            Self::Film(loaded) => {
                method.actor.as_deref().map(|name| load::actor(loaded.stage.film(), name)).transpose()?;
                let mut method = method.clone();
                method.detector.iter_mut().for_each(|detector| detector.crop = None);
                let usual = picture::natural_size(loaded.stage.film(), LONGER_SIDE);
                let size = measuring
                    .size
                    .or(like.filter(|like| like.is_baseline()).and_then(|like| like.size))
                    .unwrap_or(usual);
                Track::of_film(&loaded.stage, &loaded.assets, frames, &method, size, &progress)
            }
        };
        bar.finish_and_clear();
        let mut track = track?;
        if let Self::Folder(_) = self {
            track.rate = measuring.fps;
        }
        if let Self::Video(file) = self {
            track.caveats.iter().for_each(|note| print::message(format_args!("note: {}: {note}", file.display())));
        }
        Ok(track)
    }
}

/// Whether two rates have the same frames: 23.976 is 24, played a little slower.
pub fn is_same_rate(a: Rate, b: Rate) -> bool {
    (a.fps() / b.fps() - 1.0).abs() < 0.002
}
