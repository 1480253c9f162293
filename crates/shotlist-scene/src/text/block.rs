//! Laid-out text, and its coverage of pixels.

use super::font::{Line, Outline};
use std::sync::Arc;
use zeno::{Command, Join, PathData, Stroke, Style, Transform};

/// Glyphs larger than this many pixels are past the rasteriser's range, and are left out.
const LARGEST_GLYPH: f64 = 50_000.0;

/// Text that has been laid out about an origin, with Y down. Get one from [`Font`](crate::Font), which states its units.
#[derive(Clone, Debug, Default)]
pub struct TextBlock {
    glyphs: Vec<Glyph>,
    missing: Vec<char>,
}

#[derive(Clone, Debug)]
struct Glyph {
    outline: Arc<Outline>,
    origin: [f64; 2],
    scale: f64,
}

/// How much of each pixel in a rectangle of the display is covered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mask {
    /// Its first column on the display.
    pub left: u32,
    /// Its first row on the display.
    pub top: u32,
    /// In pixels; 0 when nothing shows.
    pub width: u32,
    /// In pixels; 0 when nothing shows.
    pub height: u32,
    /// Row by row, from 0 to 255.
    pub coverage: Vec<u8>,
}

impl Glyph {
    fn bounds(&self) -> [f64; 4] {
        let ([x, y], ink) = (self.origin, self.outline.bounds);
        let [left, top, right, bottom] =
            [ink.min.x, ink.max.y, ink.max.x, ink.min.y].map(|at| f64::from(at) * self.scale);
        [x + left, y - top, x + right, y - bottom]
    }
}

fn union(boxes: impl Iterator<Item = [f64; 4]>) -> [f64; 4] {
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default()
}

impl TextBlock {
    /// Adds a line whose capitals are `size` high, with the left end of its baseline at `[left, baseline]`.
    pub(super) fn add(&mut self, line: &Line, [left, baseline]: [f64; 2], size: f64) {
        self.glyphs.extend(line.glyphs.iter().map(|(outline, [x, y])| Glyph {
            outline: Arc::clone(outline),
            origin: [left + x * size, baseline + y * size],
            scale: line.scale * size,
        }));
        self.missing.extend(&line.missing);
        self.missing.sort_unstable();
        self.missing.dedup();
    }

    /// The left, top, right and bottom of its ink; all 0 if it has none.
    pub fn bounds(&self) -> [f64; 4] {
        union(self.glyphs.iter().map(Glyph::bounds))
    }

    /// The letters that no font had, in rising order. Each is drawn as a box.
    pub fn missing(&self) -> &[char] {
        &self.missing
    }

    /// Draws it with its origin at a pixel position, `scale` pixels to a unit, on a display of the given size.
    pub fn fill(&self, origin: [f64; 2], scale: f64, display: [u32; 2]) -> Mask {
        self.draw(origin, scale, display, None)
    }

    /// Like [`fill`](Self::fill), but draws a band that reaches `reach` units to each side of every edge.
    pub fn outline(&self, origin: [f64; 2], scale: f64, display: [u32; 2], reach: f64) -> Mask {
        self.draw(origin, scale, display, Some((reach * scale).clamp(0.0, 1000.0)))
    }

    fn draw(&self, origin: [f64; 2], scale: f64, display: [u32; 2], reach: Option<f64>) -> Mask {
        let margin = reach.unwrap_or(0.0);
        let pixels = |glyph: &Glyph| {
            let bounds = glyph.bounds();
            std::array::from_fn(|side| {
                origin[side % 2] + bounds[side] * scale + if side < 2 { -margin } else { margin }
            })
        };
        let shows = |glyph: &&Glyph| {
            let [left, top, right, bottom]: [f64; 4] = pixels(glyph);
            let on_display = right > 0.0 && bottom > 0.0 && left < display[0].into() && top < display[1].into();
            scale > 0.0 && on_display && (right - left).max(bottom - top) < LARGEST_GLYPH
        };
        let area = union(self.glyphs.iter().filter(shows).map(pixels));
        let [left, top] = [0, 1].map(|axis| area[axis] as u32);
        let [right, bottom] = [0, 1].map(|axis| (area[axis + 2].ceil() as u32).min(display[axis]));
        if right <= left || bottom <= top {
            return Mask::default();
        }
        let mut path: Vec<Command> = Vec::new();
        for glyph in self.glyphs.iter().filter(shows) {
            let size = (glyph.scale * scale) as f32;
            let [x, y] = [(0, left), (1, top)]
                .map(|(axis, corner)| (origin[axis] + glyph.origin[axis] * scale - f64::from(corner)) as f32);
            let place = Transform::new(size, 0.0, 0.0, -size, x, y);
            path.extend((&glyph.outline.commands[..]).commands().map(|command| command.transform(&place)));
        }
        let style = reach.map_or(Style::default(), |reach| (*Stroke::new(2.0 * reach as f32).join(Join::Round)).into());
        let (width, height) = (right - left, bottom - top);
        let (coverage, _) = zeno::Mask::new(&path[..]).style(style).size(width, height).render();
        Mask { left, top, width, height, coverage }
    }
}
