//! Finding the subject, the titles and the landmarks in one picture.

use super::patch::{Patch, patches};
use crate::{Error, Row};
use serde::{Deserialize, Serialize};

/// The floor is stated for a picture of this many pixels.
const FULL_HD: f64 = 1920.0 * 1080.0;
/// A pixel with every channel at or over this is burnt out.
const BURNT: u8 = 250;
/// How far two colours may differ in any channel, once both are scaled to full brightness, and still match.
const LIKENESS: f32 = 0.25;

/// What to look for in a picture. Colours are 8-bit sRGB, and boxes `[left, top, right, bottom]` in shares of the frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Detector {
    /// A pixel is lit if its luminance, 0 to 255, is over this. Default 40.
    pub threshold: f64,
    /// Whether the subject is what is not lit: a dark thing against a bright sky.
    pub dark: bool,
    /// The subject's colour, at any brightness; `None` for any colour.
    pub color: Option<[u8; 3]>,
    /// The smallest patch that is not a star or noise, in pixels of a 1920×1080 picture. Default 400.
    pub floor: f64,
    /// The part of the picture that is the frame, where the footage has black bars.
    pub crop: Option<[f64; 4]>,
    /// Boxes in which nothing is detected, such as a channel's logo.
    pub ignore: Vec<[f64; 4]>,
    /// Patches of this colour are titles, not the subject.
    pub title_color: Option<[u8; 3]>,
    /// Patches in this box are titles, not the subject. With a colour as well, they must be both.
    pub title_box: Option<[f64; 4]>,
    /// Landmarks to find by their colour.
    pub spots: Vec<Spot>,
}

/// A landmark that has a colour of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spot {
    /// Its name.
    pub name: String,
    /// Its colour, at any brightness.
    pub color: [u8; 3],
    /// Whether there are two of it. They are named `NAME_a` and `NAME_b`, from left to right.
    pub twin: bool,
}

impl Spot {
    /// A landmark, or two alike.
    pub fn new(name: &str, color: [u8; 3], twin: bool) -> Self {
        Self { name: name.into(), color, twin }
    }
}

impl Default for Detector {
    fn default() -> Self {
        Self {
            threshold: 40.0,
            dark: false,
            color: None,
            floor: 400.0,
            crop: None,
            ignore: Vec::new(),
            title_color: None,
            title_box: None,
            spots: Vec::new(),
        }
    }
}

impl Detector {
    /// Measures a picture of `[width, height]` pixels, three bytes to each, row by row from the top.
    pub fn measure(&self, frame: i64, size: [u32; 2], rgb: &[u8]) -> Result<Row, Error> {
        let (pixels, stride) = (rgb.as_chunks::<3>().0, size[0] as usize);
        if rgb.is_empty() || rgb.len() as u128 != 3 * u128::from(size[0]) * u128::from(size[1]) {
            return Err(Error::new(format!("{} bytes are not a picture of {}x{}", rgb.len(), size[0], size[1])));
        }
        let [left, top, width, height] = self.window(size).map(|side| side as usize);
        let pixel = |x: usize, y: usize| pixels[(top + y) * stride + left + x];
        let extent = [width as f64, height as f64];
        let inside = |&[l, t, r, b]: &[f64; 4], x: usize, y: usize| {
            (l..r).contains(&((x as f64 + 0.5) / extent[0])) && (t..b).contains(&((y as f64 + 0.5) / extent[1]))
        };
        let watched = |x, y| !self.ignore.iter().any(|area| inside(area, x, y));
        let shows = |x, y, color| {
            let pixel = pixel(x, y);
            f64::from(brightest(pixel)) > self.threshold && alike(pixel, color)
        };
        let is_title = |x, y| {
            (self.title_color.is_some() || self.title_box.is_some())
                && self.title_box.is_none_or(|area| inside(&area, x, y))
                && self.title_color.is_none_or(|color| shows(x, y, color))
        };
        let is_lit = |x, y| match self.color {
            Some(color) => shows(x, y, color) || self.title_color.is_some() && is_title(x, y),
            None => (luminance(pixel(x, y)) > self.threshold) != self.dark,
        };

        let mut row = Row::new(frame, None);
        let floor = (self.floor * extent[0] * extent[1] / FULL_HD).max(1.0);
        let (mut subject, mut title) = (Patch::EMPTY, Patch::EMPTY);
        for patch in patches([width, height], |x, y| (is_lit(x, y) && watched(x, y)).then(|| is_title(x, y))) {
            if 2.0 * patch.marked > patch.pixels {
                title = title.join(patch);
            } else if patch.pixels >= floor {
                subject = subject.join(patch);
            }
        }
        row.subject = subject.subject(extent);
        row.landmarks
            .extend(title.subject(extent).filter(|_| title.pixels >= floor).map(|t| ("title".into(), t.centroid)));

        for spot in &self.spots {
            let mut found =
                patches([width, height], |x, y| (shows(x, y, spot.color) && watched(x, y)).then_some(false));
            found.sort_by(|a, b| b.pixels.total_cmp(&a.pixels));
            let ends: &[&str] = if spot.twin { &["_a", "_b"] } else { &[""] };
            let largest = found.iter().take(ends.len()).filter(|patch| patch.pixels > 1.0);
            let mut marks: Vec<[f64; 2]> = largest.filter_map(|patch| Some(patch.subject(extent)?.centroid)).collect();
            marks.sort_by(|a, b| a[0].total_cmp(&b[0]));
            row.landmarks.extend(ends.iter().map(|end| format!("{}{end}", spot.name)).zip(marks));
        }

        let (mut light, mut burnt) = (0.0, 0.0);
        for pixel in (0..height).flat_map(|y| &pixels[(top + y) * stride + left..][..width]) {
            light += luminance(*pixel);
            burnt += f64::from(pixel.iter().all(|&channel| channel >= BURNT));
        }
        row.luminance = Some((light / (extent[0] * extent[1])).min(255.0));
        row.clipped = Some(burnt / (extent[0] * extent[1]));
        Ok(row)
    }

    /// The left, top, width and height of the frame, in the pixels of a picture.
    pub(super) fn window(&self, size: [u32; 2]) -> [u32; 4] {
        let crop = self.crop.unwrap_or([0.0, 0.0, 1.0, 1.0]);
        let [[left, width], [top, height]] = [0, 1].map(|axis| {
            let edge = |share: f64| (share * f64::from(size[axis])).round() as u32;
            let start = edge(crop[axis]).min(size[axis] - 1);
            [start, edge(crop[axis + 2]).clamp(start + 1, size[axis]) - start]
        });
        [left, top, width, height]
    }

    /// A track of the rows that this detector found in pictures of a size.
    pub(super) fn track(&self, source: String, size: [u32; 2], rows: Vec<Row>) -> crate::Track {
        let method = crate::Method { detector: Some(self.clone()), ..Default::default() };
        let [.., width, height] = self.window(size);
        let mut track = crate::Track::measured(source, method, rows);
        (track.size, track.aspect) = (Some([width, height]), Some(f64::from(width) / f64::from(height)));
        track
    }
}

/// Rec. 709 luma.
fn luminance([red, green, blue]: [u8; 3]) -> f64 {
    f64::from(2126 * u32::from(red) + 7152 * u32::from(green) + 722 * u32::from(blue)) / 10_000.0
}

fn brightest([red, green, blue]: [u8; 3]) -> u8 {
    red.max(green).max(blue)
}

fn alike(a: [u8; 3], b: [u8; 3]) -> bool {
    let [a, b] = [a, b].map(|color| color.map(|channel| f32::from(channel) / f32::from(brightest(color).max(1))));
    (0..3).all(|channel| (a[channel] - b[channel]).abs() <= LIKENESS)
}
