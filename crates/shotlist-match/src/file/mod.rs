//! Tracks as JSON and CSV. Both are a header and rows of named numbers.

mod csv;
mod json;

use crate::track::LAST_FRAME;
use crate::{Error, Method, Row, Subject, Track};
use serde::{Deserialize, Serialize};
use shotlist_math::Rate;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

/// The version of the files that this code writes, and the newest that it reads.
const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 512 << 20;

/// The keys that a row with a subject cannot do without.
const OUTLINE: [&str; 5] = ["cx", "cy", "w", "h", "area"];
/// Each measurement, with the least and the most that it can be.
const LIMITS: [(&str, f64, f64); 12] = [
    ("cx", -10.0, 10.0),
    ("cy", -10.0, 10.0),
    ("w", 0.0, 10.0),
    ("h", 0.0, 10.0),
    ("area", 0.0, 1.0),
    ("elong", 0.0, 1e12),
    ("aspect", 0.0, 1e12),
    ("angle", -360.0, 360.0),
    ("range", 1e-9, 1e30),
    ("fov", 0.01, 179.99),
    ("luminance", 0.0, 255.0),
    ("clipped", 0.0, 1.0),
];
/// How far outside the frame a landmark may be, in frames.
pub(crate) const FARTHEST_MARK: f64 = 10.0;

impl Track {
    /// Reads a file of JSON or CSV, whichever it holds.
    pub fn load(file: &Path) -> Result<Self, Error> {
        let fail = |cause: String| Error::in_file(file, cause);
        // A pipe has no length to ask for beforehand.
        let mut bytes = Vec::new();
        let read = std::fs::File::open(file).and_then(|opened| opened.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        if read.map_err(|error| fail(error.to_string()))? as u64 > LARGEST_FILE {
            return Err(fail(format!("a track may be {} MiB at most", LARGEST_FILE >> 20)));
        }
        let text = shotlist::decode_text(&bytes).map_err(|error| fail(error.to_string()))?;
        Self::parse(&text).map_err(|error| fail(error.to_string()))
    }

    /// Reads JSON or CSV, whichever the text is. Unknown keys are ignored.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let is_json = text.trim_start().starts_with(['{', '[']);
        let (header, rows) = if is_json { json::parse(text) } else { csv::parse(text) }.map_err(Error::new)?;
        header.around(rows)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Header {
    format: Option<u32>,
    source: String,
    produced_by: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fps: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture_size: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame_aspect: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    measured_with: Option<Method>,
    caveats: Vec<String>,
}

impl Header {
    fn of(track: &Track) -> Self {
        Self {
            format: Some(FORMAT),
            source: track.source.clone(),
            produced_by: track.produced_by.clone(),
            frames: track.frames,
            fps: track.rate.map(|rate| rate.to_string().into()),
            picture_size: track.size,
            frame_aspect: track.aspect,
            measured_with: track.method.clone(),
            caveats: track.caveats.clone(),
        }
    }

    fn read(value: &serde_json::Value) -> Result<Self, String> {
        // The version comes first, since a newer file may differ in any other way.
        if let Some(format) =
            value.get("format").filter(|format| format.as_u64().is_some_and(|own| own != u64::from(FORMAT)))
        {
            return Err(format!("this is a track of format {format}, and this Shotlist reads format {FORMAT}"));
        }
        serde_path_to_error::deserialize(value).map_err(|error| format!("`{}`: {}", error.path(), error.inner()))
    }

    fn around(self, rows: Vec<Row>) -> Result<Track, Error> {
        let wrong = |key: &str, expected: &str| Error::new(format!("`{key}` must be {expected}"));
        if self.frames.is_some_and(|frames| !(0..=LAST_FRAME + 1).contains(&frames)) {
            return Err(wrong("frames", &format!("from 0 to {LAST_FRAME}")));
        }
        if self.frame_aspect.is_some_and(|aspect| !(0.01..=100.0).contains(&aspect)) {
            return Err(wrong("frameAspect", "from 0.01 to 100"));
        }
        if self.picture_size.is_some_and(|size| size.iter().any(|side| !(1..=16_384).contains(side))) {
            return Err(wrong("pictureSize", "from 1 to 16384 pixels each way"));
        }
        let rate = self.fps.map(|fps| {
            let text = fps.as_str().map_or_else(|| fps.to_string(), str::to_owned);
            Rate::parse(&text).ok_or_else(|| wrong("fps", "a frame rate, such as 24 or \"24000/1001\""))
        });
        Ok(Track {
            source: self.source,
            produced_by: self.produced_by,
            caveats: self.caveats,
            frames: self.frames,
            rate: rate.transpose()?,
            size: self.picture_size,
            aspect: self.frame_aspect,
            method: self.measured_with,
            ..Track::new(rows)?
        })
    }
}

/// Whether a key is one that is read, so that its value has to be a number.
fn is_measurement(key: &str) -> bool {
    key == "frame" || LIMITS.iter().any(|limit| limit.0 == key) || key.ends_with("_x") || key.ends_with("_y")
}

/// A row from its numbers. `before` is the frame of the row above.
fn row_from(numbers: &BTreeMap<&str, f64>, before: Option<i64>) -> Result<Row, String> {
    let get = |key: &str| numbers.get(key).copied();
    let frame = get("frame").ok_or("there is no `frame`")?;
    if frame.fract() != 0.0 || !(0.0..=LAST_FRAME as f64).contains(&frame) {
        return Err(format!("`frame` is {frame}; expected a whole number from 0 to {LAST_FRAME}"));
    }
    if let Some(before) = before.filter(|&before| before >= frame as i64) {
        return Err(format!("frame {frame} follows frame {before}: sort the rows by frame, with one row for each"));
    }
    for (&key, value) in numbers.iter().filter(|(key, _)| **key != "frame") {
        let limit = LIMITS.iter().find(|limit| limit.0 == key);
        let &(_, least, most) = limit.unwrap_or(&("", -FARTHEST_MARK, FARTHEST_MARK));
        if !(least..=most).contains(value) {
            let unit =
                if limit.is_none() || OUTLINE.contains(&key) { " (a share of the frame, not pixels)" } else { "" };
            return Err(format!("`{key}` is {value}; expected {least} to {most}{unit}"));
        }
    }
    let subject = match OUTLINE.map(get) {
        [None, None, None, None, None] => None,
        [Some(cx), Some(cy), Some(w), Some(h), Some(area)] => Some(Subject {
            elongation: get("elong"),
            aspect: get("aspect"),
            angle: get("angle"),
            ..Subject::new([cx, cy], [w, h], area)
        }),
        _ => {
            let missing = OUTLINE.iter().find(|key| get(key).is_none()).unwrap_or(&"");
            return Err(format!("there is no `{missing}`: a subject needs all of cx, cy, w, h and area"));
        }
    };
    let landmarks = numbers.iter().filter_map(|(key, &x)| {
        let name = key.strip_suffix("_x")?;
        Some((name.to_owned(), [x, get(&format!("{name}_y"))?]))
    });
    Ok(Row {
        frame: frame as i64,
        subject,
        range: get("range"),
        fov: get("fov"),
        luminance: get("luminance"),
        clipped: get("clipped"),
        landmarks: landmarks.collect(),
    })
}

/// A row's measurements by key, without its frame, rounded for writing.
fn numbers_of(row: &Row) -> Vec<(String, f64)> {
    let of = |part: fn(&Subject) -> Option<f64>| row.subject.as_ref().and_then(part);
    let values = [
        of(|s| Some(s.centroid[0])),
        of(|s| Some(s.centroid[1])),
        of(|s| Some(s.size[0])),
        of(|s| Some(s.size[1])),
        of(|s| Some(s.area)),
        of(|s| s.elongation),
        of(|s| s.aspect),
        of(|s| s.angle),
        row.range,
        row.fov,
        row.luminance,
        row.clipped,
    ];
    let plain = LIMITS.iter().zip(values).filter_map(|(limit, value)| Some((limit.0.to_owned(), value?)));
    let marks = row.landmarks.iter().flat_map(|(name, &[x, y])| [(format!("{name}_x"), x), (format!("{name}_y"), y)]);
    plain.chain(marks).map(|(key, value)| (key, crate::rounded(value, 6))).collect()
}
