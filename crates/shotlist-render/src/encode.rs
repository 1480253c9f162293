//! Pictures to files: MP4, GIF, PNG, or a folder of PNGs. Encoding runs on a thread of its own.

mod ffmpeg;
mod gif;
mod h264;
mod level;
mod mp4;
mod opus;
mod png;
mod yuv;

pub use ffmpeg::Ffmpeg;
pub use png::frame_name;

use crate::{Draft, OutputError};
use shotlist::Rate;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

const SOUNDTRACK: &str = "soundtrack.wav";

/// Kinds of file that an [`Encoder`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// H.264. An odd width or height gains a copy of the last column or row, since players need even ones.
    Mp4,
    /// A looping animation, at 50 frames a second at most.
    Gif,
    /// One picture.
    Png,
    /// A folder of PNG files, each named by its frame: `00000.png`.
    Frames,
}

/// What an [`Encoder`] is to write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encoding {
    /// The kind of file.
    pub format: Format,
    /// Every picture's width and height in pixels.
    pub size: [u32; 2],
    /// The frame rate.
    pub rate: Rate,
    /// The number of the first frame, for [`Format::Frames`].
    pub first_frame: i64,
    /// Encodes an MP4 better and faster than the built-in encoder. Its sound is AAC, where the built-in one's is Opus.
    pub ffmpeg: Option<Ffmpeg>,
}

impl Encoding {
    /// From frame 0, without ffmpeg.
    pub fn new(format: Format, size: [u32; 2], rate: Rate) -> Self {
        Self { format, size, rate, first_frame: 0, ffmpeg: None }
    }
}

/// The writer of one format. Its errors hold only the cause, to which [`OutputError`] adds the file's name.
trait Sink {
    fn write(&mut self, rgb: &[u8]) -> Result<(), String>;
    fn finish(self: Box<Self>) -> Result<(), String>;
}

fn open_sink(path: PathBuf, soundtrack: PathBuf, encoding: &Encoding) -> Result<Box<dyn Sink>, String> {
    let Encoding { size, rate, .. } = *encoding;
    Ok(match (encoding.format, &encoding.ffmpeg) {
        (Format::Mp4, Some(ffmpeg)) if ffmpeg.has_x264() => Box::new(ffmpeg.encode(&path, size, rate)?),
        (Format::Mp4, ffmpeg) => {
            Box::new(h264::Movie::create(&path, size, rate, ffmpeg.is_none().then_some(soundtrack))?)
        }
        (Format::Gif, _) => Box::new(gif::Animation::create(&path, size, rate)?),
        (Format::Png, _) => Box::new(png::Stills { path, size, next: None }),
        (Format::Frames, _) => Box::new(png::Stills { path, size, next: Some(encoding.first_frame) }),
    })
}

enum Job {
    Picture(Vec<u8>),
    Finish,
}

/// Writes pictures to a file while the caller renders the next. Dropped unfinished, it leaves nothing behind.
pub struct Encoder {
    // Declared first so that it stops before the draft is removed.
    worker: Worker,
    draft: Draft,
    encoding: Encoding,
    pictures: u64,
}

struct Worker {
    jobs: Option<SyncSender<Job>>,
    spare_buffers: Receiver<Vec<u8>>,
    thread: Option<JoinHandle<Result<(), String>>>,
}

impl Encoder {
    /// Starts a file, or a folder for [`Format::Frames`].
    pub fn create(file: &Path, encoding: Encoding) -> Result<Self, OutputError> {
        if encoding.size.contains(&0) {
            return Err(OutputError::new(file, "the picture has no pixels"));
        }
        let draft = if encoding.format == Format::Frames { Draft::folder(file) } else { Draft::file(file) }?;
        let (jobs, queue) = mpsc::sync_channel(2);
        let (give_back, spare_buffers) = mpsc::channel();
        let (path, soundtrack, settings) = (draft.path().to_owned(), draft.working_file(SOUNDTRACK), encoding.clone());
        let work = move || {
            let mut sink = open_sink(path, soundtrack, &settings)?;
            for job in queue {
                let Job::Picture(rgb) = job else { return sink.finish() };
                sink.write(&rgb)?;
                let _ = give_back.send(rgb);
            }
            Ok(())
        };
        let thread =
            std::thread::Builder::new().name("encoder".into()).spawn(work).map_err(|error| draft.error(error))?;
        Ok(Self {
            worker: Worker { jobs: Some(jobs), spare_buffers, thread: Some(thread) },
            draft,
            encoding,
            pictures: 0,
        })
    }

    /// Adds the next picture: sRGB bytes, three to a pixel, from the top row down. It waits if the encoder is behind.
    pub fn push(&mut self, rgb: &[u8]) -> Result<(), OutputError> {
        let expected = 3 * self.encoding.size[0] as usize * self.encoding.size[1] as usize;
        if rgb.len() != expected {
            return Err(self.draft.error(format!("expected a picture of {expected} bytes, found {}", rgb.len())));
        }
        if self.encoding.format == Format::Png && self.pictures > 0 {
            return Err(self.draft.error("a PNG file holds only one picture"));
        }
        let mut buffer = self.worker.spare_buffers.try_recv().unwrap_or_default();
        rgb.clone_into(&mut buffer);
        self.pictures += 1;
        self.worker.send(Job::Picture(buffer)).map_err(|cause| self.draft.error(cause))
    }

    /// Where to write a 48 kHz WAV file, before [`finish`](Self::finish), for it to become the soundtrack. `None`
    /// unless this is an MP4.
    pub fn soundtrack(&self) -> Option<PathBuf> {
        (self.encoding.format == Format::Mp4).then(|| self.draft.working_file(SOUNDTRACK))
    }

    /// Completes the file and gives it its name. If only that last step fails, the error says where the file was kept.
    pub fn finish(mut self) -> Result<(), OutputError> {
        self.complete().map_err(|cause| self.draft.error(cause))?;
        self.draft.commit_or_keep()
    }

    fn complete(&mut self) -> Result<(), String> {
        if self.pictures == 0 {
            return Err("there are no frames to write".into());
        }
        self.worker.send(Job::Finish)?;
        self.worker.stop()?;
        if let (Some(ffmpeg), Some(sound)) = (&self.encoding.ffmpeg, self.soundtrack().filter(|sound| sound.exists())) {
            let silent = self.draft.working_file("silent.mp4");
            std::fs::rename(self.draft.path(), &silent).map_err(|error| error.to_string())?;
            ffmpeg.add_sound(&silent, &sound, self.draft.path())?;
        }
        Ok(())
    }
}

impl Worker {
    fn send(&mut self, job: Job) -> Result<(), String> {
        match self.jobs.as_ref().map(|jobs| jobs.send(job)) {
            Some(Ok(())) => Ok(()),
            _ => self.stop().and(Err("the encoder has stopped".into())),
        }
    }

    fn stop(&mut self) -> Result<(), String> {
        self.jobs = None;
        self.thread.take().map_or(Ok(()), |thread| thread.join().unwrap_or_else(|_| Err("the encoder crashed".into())))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

/// Turns any error into the text of a cause, for use with `map_err`.
fn cause(error: impl ToString) -> String {
    error.to_string()
}

/// Frames between key frames: about two seconds, so that scrubbing is quick.
fn key_interval(rate: Rate) -> u32 {
    (2.0 * rate.fps()).ceil() as u32
}
