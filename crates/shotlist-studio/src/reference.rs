//! What the film is being matched to: a measured track, numbered frames, or both.

use serde::Serialize;
use shotlist::{Film, Time};
use shotlist_match::Track;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Reference {
    track: Option<Track>,
    frames: BTreeMap<i64, PathBuf>,
    /// The film frame at which frame 0 shows.
    start: i64,
}

/// Which kinds of reference there are.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct References {
    track: bool,
    frames: bool,
}

/// What was measured in one frame.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Measured {
    subject: Option<SubjectBox>,
    landmarks: BTreeMap<String, [f64; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SubjectBox {
    mark: [f64; 2],
    size: [f64; 2],
}

/// The media type of a picture that browsers show.
fn picture_type(file: &Path) -> Option<&'static str> {
    match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        "webp" => Some("image/webp"),
        _ => None,
    }
}

/// The number that a picture's name ends in.
fn number(file: &Path) -> Option<i64> {
    let stem = file.file_stem().filter(|_| picture_type(file).is_some())?.to_string_lossy();
    stem[stem.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok()
}

impl Reference {
    pub fn open(paths: &[PathBuf], start: i64) -> Result<Self, String> {
        let mut reference = Self { start: start.clamp(i32::MIN.into(), i32::MAX.into()), ..Self::default() };
        for path in paths {
            let fault = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
            let is_second = if path.is_dir() { !reference.frames.is_empty() } else { reference.track.is_some() };
            if is_second {
                return Err(fault(&"the studio shows one reference track and one folder of frames at most"));
            }
            if path.is_dir() {
                let files = path.read_dir().map_err(|error| fault(&error))?.flatten().map(|entry| entry.path());
                reference.frames = files.filter(|file| file.is_file()).filter_map(|f| Some((number(&f)?, f))).collect();
                if reference.frames.is_empty() {
                    return Err(fault(&"it holds no numbered PNG, JPEG or WebP pictures, such as 00000.png"));
                }
            } else {
                reference.track = Some(Track::load(path).map_err(|error| error.to_string())?);
            }
        }
        Ok(reference)
    }

    pub fn describe(&self) -> References {
        References { track: self.track.is_some(), frames: !self.frames.is_empty() }
    }

    /// The reference's frame that shows at a film time. A track may have a frame rate of its own.
    fn frame_at(&self, film: &Film, time: Time) -> i64 {
        let rate = self.track.as_ref().and_then(|track| track.rate).unwrap_or(film.rate());
        rate.frame_containing(time - film.rate().time_of(self.start))
    }

    /// The subject's box and the landmarks at a time.
    pub fn at(&self, film: &Film, time: Time) -> Option<Measured> {
        let row = self.track.as_ref()?.row(self.frame_at(film, time))?;
        let subject = row.subject.map(|subject| SubjectBox { mark: subject.centroid, size: subject.size });
        Some(Measured { subject, landmarks: row.landmarks.clone() })
    }

    /// The subject's marks between two times, with gaps where it was not seen.
    pub fn path(&self, film: &Film, span: [Time; 2]) -> Vec<Option<[f64; 2]>> {
        let rows = self.track.as_ref().map_or(&[][..], Track::rows);
        let [first, end] = span.map(|time| rows.partition_point(|row| row.frame < self.frame_at(film, time)));
        let rows = rows[first..end].iter().step_by((end - first) / 2000 + 1);
        rows.map(|row| row.subject.map(|subject| subject.centroid)).collect()
    }

    /// The picture at a time, and its media type.
    pub fn picture(&self, film: &Film, time: Time) -> Option<(Vec<u8>, &'static str)> {
        let file = self.frames.get(&self.frame_at(film, time))?;
        Some((std::fs::read(file).ok()?, picture_type(file)?))
    }
}
