//! Measurements of a picture, frame by frame.

use crate::{Detector, Error};
use serde::{Deserialize, Serialize};
use shotlist_math::Rate;
use std::collections::BTreeMap;
use std::ops::Range;

/// The highest frame number in a track: over four days at 24 frames a second.
pub(crate) const LAST_FRAME: i64 = 10_000_000;

/// Measurements of a video, a folder of frames or a film. It never holds pixels or sound.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// What was measured.
    pub source: String,
    /// The program that measured it.
    pub produced_by: String,
    /// What a reader should beware of.
    pub caveats: Vec<String>,
    /// The length of the whole source, where that is known.
    pub frames: Option<i64>,
    /// The source's frame rate.
    pub rate: Option<Rate>,
    /// The width and height of the pictures, in pixels.
    pub size: Option<[u32; 2]>,
    /// The frame's width over its height.
    pub aspect: Option<f64>,
    /// How Shotlist measured it; `None` for another program's track.
    pub method: Option<Method>,
    pub(crate) rows: Vec<Row>,
}

/// How a track was measured, so that another source can be measured alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Method {
    /// Whether the source was a film, which makes the track a baseline.
    pub film: bool,
    /// The actor whose outline was taken from the film's geometry; `None` if the subject was found in pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// What was looked for in the pictures; `None` if there were none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detector: Option<Detector>,
}

/// One frame's measurements. Positions and sizes are shares of the frame, from its top left.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// From 0.
    pub frame: i64,
    /// `None` where nothing was detected.
    pub subject: Option<Subject>,
    /// The subject's distance from the lens, in metres.
    pub range: Option<f64>,
    /// The vertical field of view.
    pub fov: Option<f64>,
    /// The mean luminance of the whole picture, 0 to 255.
    pub luminance: Option<f64>,
    /// The share of the picture that is burnt out to white.
    pub clipped: Option<f64>,
    /// Named marks.
    pub landmarks: BTreeMap<String, [f64; 2]>,
}

/// The outline of what was detected.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subject {
    /// The centre of its area, which is not the centre of its box.
    pub centroid: [f64; 2],
    /// The width and height of its box.
    pub size: [f64; 2],
    /// Its share of the frame.
    pub area: f64,
    /// Its major axis over its minor: 99 for a line.
    pub elongation: Option<f64>,
    /// Its box's height over its width, in pixels.
    pub aspect: Option<f64>,
    /// Its major axis, 0..180° from +x towards +y; `None` if it is too round to have one.
    pub angle: Option<f64>,
}

impl Subject {
    /// A subject of no known shape.
    pub fn new(centroid: [f64; 2], size: [f64; 2], area: f64) -> Self {
        Self { centroid, size, area, elongation: None, aspect: None, angle: None }
    }
}

impl Row {
    /// A row with nothing else measured.
    pub fn new(frame: i64, subject: Option<Subject>) -> Self {
        Self { frame, subject, ..Self::default() }
    }

    /// Finds a landmark by its exact name or, failing that, in another letter case. A spreadsheet or another program
    /// may have put the names of a table's columns in capitals.
    pub(crate) fn landmark(&self, name: &str) -> Option<[f64; 2]> {
        let in_another_case = || self.landmarks.iter().find(|(own, _)| is_same_name(own, name)).map(|(_, mark)| mark);
        self.landmarks.get(name).or_else(in_another_case).copied()
    }
}

/// Whether two names differ only in letter case.
fn is_same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_uppercase).eq(b.chars().flat_map(char::to_uppercase))
}

/// Which frames to measure: the first of a range, and every so many after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    pub(crate) range: Range<i64>,
    step: i64,
}

impl Selection {
    /// Every frame.
    pub const ALL: Self = Self { range: 0..LAST_FRAME + 1, step: 1 };

    /// The frames of `range` that are a multiple of `step` away from frame `phase`.
    pub fn new(range: Range<i64>, step: u32, phase: i64) -> Self {
        let (step, [start, end]) =
            (i64::from(step.max(1)), [range.start, range.end].map(|f| f.clamp(0, LAST_FRAME + 1)));
        Self { range: start + (phase.rem_euclid(step) - start).rem_euclid(step)..end, step }
    }

    /// Whether a frame is selected.
    pub fn contains(&self, frame: i64) -> bool {
        self.range.contains(&frame) && (frame - self.range.start) % self.step == 0
    }

    /// The selected frames of a source `length` frames long.
    pub(crate) fn within(&self, length: i64) -> impl Iterator<Item = i64> {
        (self.range.start..self.range.end.min(length)).step_by(self.step as usize)
    }

    /// Refuses a run that would lose frames of the track that it is to replace.
    /// `length` is the source's, if that is known: frames past the end of a shortened film are no loss.
    pub fn may_replace(&self, old: &Track, length: Option<i64>) -> Result<(), Error> {
        old.refuse_loss(|frame| self.contains(frame), length)
    }
}

impl Track {
    /// A track of rows in strictly rising order of frame.
    pub fn new(rows: Vec<Row>) -> Result<Self, Error> {
        if let Some(row) = rows.iter().find(|row| !(0..=LAST_FRAME).contains(&row.frame)) {
            return Err(Error::new(format!("frame {} is outside 0..{LAST_FRAME}", row.frame)));
        }
        match rows.windows(2).find(|pair| pair[0].frame >= pair[1].frame) {
            Some([a, b]) => Err(Error::new(format!("frame {} follows frame {}: frames must rise", b.frame, a.frame))),
            _ => Ok(Self { rows, ..Self::default() }),
        }
    }

    pub(crate) fn measured(source: String, method: Method, rows: Vec<Row>) -> Self {
        let produced_by = concat!("shotlist ", env!("CARGO_PKG_VERSION")).into();
        Self { source, produced_by, method: Some(method), rows, ..Self::default() }
    }

    /// The rows, in rising order of frame.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A frame's row.
    pub fn row(&self, frame: i64) -> Option<&Row> {
        self.rows.binary_search_by_key(&frame, |row| row.frame).ok().map(|index| &self.rows[index])
    }

    /// Whether it was measured from a film.
    pub fn is_baseline(&self) -> bool {
        self.method.as_ref().is_some_and(|method| method.film)
    }

    /// Whether its outlines come from a film's geometry, and so hold no false readings.
    pub(crate) fn is_exact(&self) -> bool {
        self.method.as_ref().is_some_and(|method| method.actor.is_some())
    }

    /// The spacing of the rows: 1, unless only every so many frames were measured.
    pub fn step(&self) -> u32 {
        let divisor = |mut a: i64, mut b: i64| {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        };
        self.rows.windows(2).map(|pair| pair[1].frame - pair[0].frame).fold(0, divisor).max(1) as u32
    }

    /// The frames that were looked at, in rising order.
    ///
    /// Shotlist keeps a row for each. Other programs leave out those in which they found nothing, so there it is
    /// the whole source, or failing that the frames from the first row to the last.
    pub fn examined(&self) -> Vec<i64> {
        match (&self.method, self.rows.first(), self.rows.last()) {
            (None, Some(first), Some(last)) => {
                let range = self.frames.map_or(first.frame..last.frame + 1, |frames| 0..frames.max(last.frame + 1));
                Selection::new(range, self.step(), first.frame).within(i64::MAX).collect()
            }
            _ => self.rows.iter().map(|row| row.frame).collect(),
        }
    }

    /// Refuses to replace a track that covers frames which this one does not.
    pub fn may_replace(&self, old: &Self) -> Result<(), Error> {
        // Only a film knows its own length: a folder of frames may be an interrupted capture.
        let (examined, length) = (self.examined(), self.frames.filter(|_| self.is_baseline()));
        old.refuse_loss(|frame| examined.binary_search(&frame).is_ok(), length)
    }

    fn refuse_loss(&self, kept: impl Fn(i64) -> bool, length: Option<i64>) -> Result<(), Error> {
        let frames = self.examined();
        let mut lost = frames.iter().filter(|&&frame| !kept(frame) && length.is_none_or(|length| frame < length));
        let Some(first) = lost.next() else { return Ok(()) };
        Err(Error::new(format!(
            "this run leaves out {} of the {} frames in it, starting with frame {first}, and a partial run never \
             replaces a track: write to another file, or measure every frame",
            1 + lost.count(),
            frames.len()
        )))
    }
}
