//! Titles and subtitles: shaped once into outlines, then drawn at any size and sub-pixel position.

mod block;
mod font;
mod machine;
mod script;

pub use block::{Mask, TextBlock};
pub use font::Font;

use font::{Line, Setting};
use shotlist::{Align, Color, Title, Viewport};

/// From one baseline to the next, in heights of a capital.
const LEADING: f64 = 1.75;
/// The height of a subtitle's capitals, as a share of the picture's height.
const SUBTITLE_SIZE: f64 = 0.03;
/// The share of the picture, each way, that subtitles stay inside.
const SAFE_AREA: f64 = 0.9;
/// How far the dark edge under a subtitle reaches, in picture heights.
const EDGE: f64 = 0.003;

impl Font {
    /// Lays out a title and its label, in frame heights from its mark. The mark is midway between the top of the first
    /// line's capitals and the last line's baseline.
    pub fn title(&self, title: &Title) -> TextBlock {
        let Title { size, label_size, label_rise, tracking, align, .. } = *title;
        let label = title.label.as_deref().map(|text| Label { text, size: label_size, rise: label_rise });
        self.set_title(&title.text, size, tracking, align, label)
    }

    fn set_title(&self, text: &str, size: f64, tracking: f64, align: Align, label: Option<Label>) -> TextBlock {
        let setting = Setting { tracking, wrap: None };
        let lines = self.shape(text, setting);
        let left = |line: &Line| match align {
            Align::Left => 0.0,
            Align::Right => -line.width * size,
            _ => -0.5 * line.width * size,
        };
        let top = -0.5 * size * depth(&lines);
        let mut block = TextBlock::default();
        for (line, down) in lines.iter().zip(baselines(&lines)) {
            block.add(line, [left(line), top + size * (0.5 + down)], size);
        }
        if let Some(Label { text, size, rise }) = label {
            for (row, line) in self.shape(text, setting).iter().rev().enumerate() {
                block.add(
                    line,
                    [lines.first().map_or(0.0, left), top - rise + size * (0.5 - LEADING * row as f64)],
                    size,
                );
            }
        }
        block
    }

    /// Lays out plain text, in heights of a capital from the left end of its first baseline.
    pub fn line(&self, text: &str) -> TextBlock {
        let mut block = TextBlock::default();
        for (row, line) in self.shape(text, Setting { tracking: 0.0, wrap: None }).iter().enumerate() {
            block.add(line, [0.0, LEADING * row as f64], 1.0);
        }
        block
    }

    /// Lays out a subtitle for a picture of the given aspect, in picture heights from the middle of its bottom edge.
    /// Lines are centred, wrapped to even lengths, and kept inside the middle 90% of the picture.
    pub fn subtitle(&self, text: &str, aspect: f64) -> TextBlock {
        let mut size = SUBTITLE_SIZE * aspect.clamp(1e-3, 1.0);
        let mut lines = self.wrap(text, SAFE_AREA * aspect / size);
        while (depth(&lines) + LEADING) * size > SAFE_AREA {
            size *= (SAFE_AREA / ((depth(&lines) + LEADING) * size)).sqrt().min(0.9);
            lines = self.wrap(text, SAFE_AREA * aspect / size);
        }
        // Latin descenders reach about a third of a capital below the baseline.
        let descent = lines.last().map_or(0.0, |line| line.reach()[1]).max(0.4);
        let first = -0.5 * (1.0 - SAFE_AREA) - size * (descent + depth(&lines));
        let mut block = TextBlock::default();
        for (line, down) in lines.iter().zip(baselines(&lines)) {
            block.add(line, [-0.5 * line.width * size, first + size * down], size);
        }
        block
    }

    /// A subtitle drawn for a display: its edge and then its letters, each with a colour and an opacity.
    #[doc(hidden)]
    pub fn subtitle_layers(&self, text: &str, viewport: &Viewport, display: [u32; 2]) -> [(Mask, Color, f64); 2] {
        let [left, top, width, height] = viewport.picture;
        let (block, origin) = (self.subtitle(text, width / height), [left + 0.5 * width, top + height]);
        [
            (block.outline(origin, height, display, EDGE), [0.0; 3], 0.85),
            (block.fill(origin, height, display), [0.913; 3], 1.0),
        ]
    }

    /// Breaks each paragraph into as few lines as fit in `width`, then evens them out.
    fn wrap(&self, text: &str, width: f64) -> Vec<Line> {
        let paragraph = |text: &str| {
            let at = |width| self.shape(text, Setting { tracking: 0.0, wrap: Some(width) });
            let mut best = at(width);
            if (2..=4).contains(&best.len()) {
                let (mut narrow, mut wide) = (0.5 * width, width);
                for _ in 0..6 {
                    let middle = 0.5 * (narrow + wide);
                    match at(middle) {
                        lines if lines.len() == best.len() && lines.iter().all(|line| !line.splits_word) => {
                            (best, wide) = (lines, middle);
                        }
                        _ => narrow = middle,
                    }
                }
            }
            best
        };
        text.lines().flat_map(paragraph).collect()
    }
}

/// How far each line's baseline is below the first, in heights of a capital. Lines move apart where their marks would
/// touch, as those of Thai and Hindi do.
fn baselines(lines: &[Line]) -> impl Iterator<Item = f64> {
    let gaps = lines.windows(2).map(|pair| LEADING.max(pair[0].reach()[1] + pair[1].reach()[0] + 0.1));
    [0.0].into_iter().chain(gaps).scan(0.0, |down, gap| {
        *down += gap;
        Some(*down)
    })
}

/// From the first baseline to the last.
fn depth(lines: &[Line]) -> f64 {
    baselines(lines).last().unwrap_or(0.0)
}

struct Label<'a> {
    text: &'a str,
    size: f64,
    rise: f64,
}

#[cfg(test)]
mod tests;
