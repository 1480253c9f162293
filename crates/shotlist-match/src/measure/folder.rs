//! A folder of numbered pictures.

use super::{Progress, name_of};
use crate::track::LAST_FRAME;
use crate::{Detector, Error, Selection, Track};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

impl Track {
    /// Measures the PNG and JPEG files in a folder. The last number in a file's name is its frame.
    pub fn of_folder(
        folder: &Path,
        frames: &Selection,
        detector: &Detector,
        progress: Progress,
    ) -> Result<Self, Error> {
        let mut files = frames_in(folder)?;
        let (Some(&(first, _)), Some(&(last, _))) = (files.first(), files.last()) else {
            return Err(Error::in_file(folder, "there are no numbered PNG or JPEG files here, such as 00000.png"));
        };
        files.retain(|(frame, _)| frames.contains(*frame));
        let Some((_, sample)) = files.first() else {
            return Err(Error::in_file(folder, format!("none of its frames, {first}..{}, was asked for", last + 1)));
        };
        let size = open(sample)?.dimensions();
        let done = AtomicU64::new(0);
        let measure = |(frame, file): &(i64, PathBuf)| {
            let picture = open(file)?;
            if picture.dimensions() != size {
                let [found, expected] = [picture.dimensions(), size].map(|(width, height)| format!("{width}x{height}"));
                return Err(Error::in_file(file, format!("this frame is {found}, but the first is {expected}")));
            }
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, Some(files.len() as u64));
            detector.measure(*frame, size.into(), &picture)
        };
        let rows = files.par_iter().map(measure).collect::<Result<_, _>>()?;
        Ok(Self { frames: Some(last + 1), ..detector.track(name_of(folder), size.into(), rows) })
    }
}

/// The pictures that are a folder's frames, each with its number, in order.
#[doc(hidden)]
pub fn frames_in(folder: &Path) -> Result<Vec<(i64, PathBuf)>, Error> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(|error| Error::in_file(folder, error))? {
        let file = entry.map_err(|error| Error::in_file(folder, error))?.path();
        let name = name_of(&file).to_lowercase();
        let Some((stem, "png" | "jpg" | "jpeg")) = name.rsplit_once('.').filter(|_| !name.starts_with('.')) else {
            continue;
        };
        let Some(digits) = stem.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()) else {
            continue;
        };
        match digits.parse() {
            Ok(frame @ 0..=LAST_FRAME) => files.push((frame, file)),
            _ => return Err(Error::in_file(&file, format!("{digits} is too large to be a frame number"))),
        }
    }
    files.sort();
    match files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some([(frame, a), (_, b)]) => {
            Err(Error::in_file(folder, format!("{} and {} are both frame {frame}", name_of(a), name_of(b))))
        }
        _ => Ok(files),
    }
}

/// A picture, laid over black where it is transparent.
fn open(file: &Path) -> Result<image::RgbImage, Error> {
    let reader = image::ImageReader::open(file).and_then(image::ImageReader::with_guessed_format);
    let picture = reader.map_err(|error| Error::in_file(file, error))?.decode().map_err(|error| match error {
        image::ImageError::Limits(_) => Error::in_file(file, "it unpacks to more than the limit of 512 MiB"),
        error => Error::in_file(file, error),
    })?;
    if !picture.color().has_alpha() {
        return Ok(picture.into_rgb8());
    }
    let picture = picture.into_rgba8();
    Ok(image::RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u16::from);
        [red, green, blue].map(|channel| (channel * alpha / 255) as u8).into()
    }))
}
