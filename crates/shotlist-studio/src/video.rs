//! Renders a version to an MP4 while the page goes on working. The page downloads it, so the project gains no file.

use crate::lock;
use crate::version::Version;
use serde::Serialize;
use shotlist::Time;
use shotlist_render::{Encoder, Encoding, Ffmpeg, Format, Options, Picture, Renderer, mix_to_wav};
use std::error::Error;
use std::sync::{Arc, Mutex, Weak};

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    done: i64,
    frames: i64,
    ready: bool,
    fault: Option<String>,
}

/// Dropping it stops the work, and removes the file.
pub struct Video {
    folder: Arc<tempfile::TempDir>,
    progress: Arc<Mutex<Progress>>,
}

const NAME: &str = "film.mp4";

impl Video {
    /// `side` is the longer one, in pixels.
    pub fn start(version: Arc<Version>, side: u32, chores: Arc<rayon::ThreadPool>) -> std::io::Result<Self> {
        let progress = Arc::new(Mutex::new(Progress { frames: version.film().frame_count(), ..Progress::default() }));
        let (folder, shared) = (Arc::new(tempfile::tempdir()?), Arc::downgrade(&progress));
        let video = Self { folder: folder.clone(), progress };
        std::thread::Builder::new().name("video".into()).spawn(move || {
            let fault = render(&version, side, &folder, &chores, &shared).err().map(|error| error.to_string());
            if let Some(progress) = shared.upgrade() {
                let mut progress = lock(&progress);
                (progress.ready, progress.fault) = (fault.is_none(), fault);
            }
        })?;
        Ok(video)
    }

    pub fn progress(&self) -> Progress {
        lock(&self.progress).clone()
    }

    pub fn bytes(&self) -> std::io::Result<Vec<u8>> {
        std::fs::read(self.folder.path().join(NAME))
    }
}

fn render(
    version: &Version,
    side: u32,
    folder: &tempfile::TempDir,
    chores: &rayon::ThreadPool,
    progress: &Weak<Mutex<Progress>>,
) -> Result<(), Box<dyn Error>> {
    let (film, stage, assets) = (version.film(), &version.stage, &version.workshop.assets);
    let size = [film.aspect().min(1.0), film.aspect().recip().min(1.0)]
        .map(|share| 2 * (0.5 * share * f64::from(side.clamp(64, 3840))).round().max(1.0) as u32);
    let (mut options, mut encoding) = (Options::new(size), Encoding::new(Format::Mp4, size, film.rate()));
    (options.fit, encoding.ffmpeg) = (Some(shotlist::Fit::Width), Ffmpeg::find("ffmpeg"));
    let (mut renderer, mut picture) = (Renderer::new(stage, assets, options)?, Picture::default());
    let mut encoder = Encoder::create(&folder.path().join(NAME), encoding)?;
    if let Some(soundtrack) = encoder.soundtrack().filter(|_| !stage.sounds().is_empty()) {
        mix_to_wav(stage, assets, Time::ZERO..film.rate().time_of(film.frame_count()), &soundtrack)?;
    }
    for frame in 0..film.frame_count() {
        chores.install(|| renderer.render(film.rate().time_of(frame), &mut picture));
        encoder.push(picture.rgb())?;
        lock(&*progress.upgrade().ok_or("it was cancelled")?).done = frame + 1;
    }
    Ok(encoder.finish()?)
}
