//! A comparison as a picture: for each measurement, both tracks on the left and the error on the right.

mod drawing;

use super::{Comparison, Series};
use drawing::{Anchor, Color, Drawing};

const WIDTH: f64 = 1280.0;
const TOP: f64 = 62.0;
/// From one measurement to the next, and the part of that which is its panels.
const PITCH: f64 = 136.0;
const HEIGHT: f64 = 92.0;
/// The left and right edges of the two panels.
const COLUMNS: [[f64; 2]; 2] = [[70.0, 620.0], [706.0, 1256.0]];
const MOST_PANELS: usize = 40;

const INK: Color = [0x22, 0x26, 0x2c];
const FAINT: Color = [0x6a, 0x71, 0x7c];
const RULE: Color = [0xd5, 0xd9, 0xdf];
const PAPER: Color = [0xf8, 0xf9, 0xfb];
const OURS: Color = [0x14, 0x63, 0xd6];
const THEIRS: Color = [0xe8, 0x8a, 0x10];
const ALLOWED: Color = [0xdd, 0xf0, 0xe0];
const FAILED: Color = [0xfb, 0xdc, 0xda];
const MEAN: Color = [0xc4, 0x22, 0x1c];

/// A rectangle of the picture, with the frames and values at its edges.
struct Panel {
    sides: [f64; 2],
    top: f64,
    frames: [f64; 2],
    values: [f64; 2],
}

impl Comparison {
    /// A plot of it, as SVG.
    pub fn to_svg(&self) -> String {
        self.draw().to_svg()
    }

    /// The same plot, as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        self.draw().to_png()
    }

    fn draw(&self) -> Drawing {
        let shown = &self.series[..self.series.len().min(MOST_PANELS)];
        let mut drawing = Drawing::new([WIDTH, TOP + PITCH * shown.len() as f64 - 14.0]);
        let [[left, _], [right, _]] = COLUMNS;
        for (x, color, label) in
            [(left, OURS, "ours"), (left + 80.0, THEIRS, "reference"), (right, INK, "ours \u{2212} reference")]
        {
            drawing.line(vec![[x, 18.0], [x + 18.0, 18.0]], 2.0, color);
            drawing.text([x + 24.0, 22.0], Anchor::Start, INK, label);
        }
        drawing.line(vec![[right + 150.0, 18.0], [right + 168.0, 18.0]], 2.0, MEAN);
        drawing.text([right + 174.0, 22.0], Anchor::Start, INK, "mean of a band that fails");
        drawing.rectangle([right + 350.0, 12.0, right + 368.0, 24.0], ALLOWED);
        drawing.text([right + 374.0, 22.0], Anchor::Start, INK, "within tolerance");
        for (index, series) in shown.iter().enumerate() {
            self.draw_series(series, TOP + PITCH * index as f64, &mut drawing);
        }
        drawing
    }

    fn draw_series(&self, series: &Series, top: f64, drawing: &mut Drawing) {
        let (Some(first), Some(last)) = (series.values.first(), series.values.last()) else { return };
        let (frames, name) = ([first.0 as f64, last.0 as f64 + 1.0], series.channel.name());
        let [ours, theirs] =
            [0, 1].map(|side| Vec::from_iter(series.values.iter().map(|(frame, values)| (*frame, values[side]))));
        let errors: Vec<_> =
            series.values.iter().map(|&(frame, values)| (frame, series.channel.error(values))).collect();
        let least_reach = series.tolerance.max(1e-6);

        let values = || series.values.iter().flat_map(|(_, values)| values).flatten().copied();
        let [low, high] = [f64::min, f64::max].map(|pick| values().reduce(pick).unwrap_or(0.0));
        let margin = (0.08 * (high - low)).max(least_reach - 0.5 * (high - low));
        let both = Panel { sides: COLUMNS[0], top, frames, values: [low - margin, high + margin] };
        drawing.rectangle(both.area(frames, both.values), PAPER);
        self.rule(&both, drawing);
        both.trace(&theirs, 3.0, THEIRS, drawing);
        both.trace(&ours, 1.4, OURS, drawing);
        drawing.text([COLUMNS[0][0], top - 8.0], Anchor::Start, INK, &name);

        let reach =
            1.15 * errors.iter().filter_map(|(_, error)| *error).map(f64::abs).fold(1.3 * least_reach, f64::max);
        let error = Panel { sides: COLUMNS[1], top, frames, values: [-reach, reach] };
        let bands = self.sections.iter().flat_map(|section| &section.bands);
        let failed: Vec<_> = bands.filter(|band| band.channel == name && !band.passed).collect();
        let span = |band: &super::Band| [band.frames.start as f64, band.frames.end as f64];
        drawing.rectangle(error.area(frames, error.values), PAPER);
        failed.iter().for_each(|band| drawing.rectangle(error.area(span(band), error.values), FAILED));
        drawing.rectangle(error.area(frames, [-series.tolerance, series.tolerance]), ALLOWED);
        self.rule(&error, drawing);
        error.trace(&errors, 1.4, INK, drawing);
        for band in failed {
            drawing.line(span(band).map(|frame| error.point(frame, band.mean)).to_vec(), 2.0, MEAN);
        }
        let [below, above] = series.channel.meanings();
        drawing.text([COLUMNS[1][0], top - 8.0], Anchor::Start, FAINT, &format!("above 0: {above}; below: {below}"));
    }

    /// Draws a panel's scales, and the sections' edges and names.
    fn rule(&self, panel: &Panel, drawing: &mut Drawing) {
        let [left, right] = panel.sides;
        for (value, label) in ticks(panel.values, 6.0, 0.0) {
            let [_, y] = panel.point(0.0, value);
            drawing.line(vec![[left, y], [right, y]], 0.6, RULE);
            drawing.text([left - 6.0, y + 4.0], Anchor::End, FAINT, &label);
        }
        for (frame, label) in ticks(panel.frames, 10.0, 1.0) {
            drawing.text([panel.point(frame, 0.0)[0], panel.top + HEIGHT + 15.0], Anchor::Middle, FAINT, &label);
        }
        for section in self.sections.iter().filter(|_| self.sections.len() > 1) {
            let [start, _, end, _] = panel.area([section.frames.start as f64, section.frames.end as f64], panel.values);
            drawing.line(vec![[start, panel.top], [start, panel.top + HEIGHT]], 0.7, FAINT);
            if panel.top == TOP {
                let name: String = section.name.chars().take(((end - start - 4.0) / 7.0) as usize).collect();
                drawing.text([start + 2.0, TOP - 22.0], Anchor::Start, FAINT, &name);
            }
        }
    }
}

impl Panel {
    fn point(&self, frame: f64, value: f64) -> [f64; 2] {
        let share = |value: f64, [from, to]: [f64; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
        let [left, right] = self.sides;
        [left + (right - left) * share(frame, self.frames), self.top + HEIGHT * (1.0 - share(value, self.values))]
    }

    fn area(&self, [start, end]: [f64; 2], [low, high]: [f64; 2]) -> [f64; 4] {
        let ([left, top], [right, bottom]) = (self.point(start, high), self.point(end, low));
        [left, top, right, bottom]
    }

    /// A line through the values, broken where one is absent.
    fn trace(&self, values: &[(i64, Option<f64>)], width: f64, color: Color, drawing: &mut Drawing) {
        for run in values.split(|(_, value)| value.is_none()).filter(|run| !run.is_empty()) {
            let points: Vec<[f64; 2]> =
                run.iter().map(|&(frame, value)| self.point(frame as f64 + 0.5, value.unwrap_or(0.0))).collect();
            // Of the points in one column of pixels, the highest and lowest are all that can show.
            let extremes = |column: &[[f64; 2]]| {
                let mut ends = [f64::lt, f64::gt]
                    .map(|is| column.iter().fold(column[0], |a, &b| if is(&b[1], &a[1]) { b } else { a }));
                ends.sort_by(|a, b| a[0].total_cmp(&b[0]));
                ends
            };
            let mut points: Vec<[f64; 2]> =
                points.chunk_by(|a, b| a[0].floor() == b[0].floor()).flat_map(extremes).collect();
            points.dedup();
            if let [[x, y]] = points[..] {
                points = vec![[x - 1.0, y], [x + 1.0, y]];
            }
            drawing.line(points, width, color);
        }
    }
}

/// Up to about `count` round numbers in a range, no closer than `finest`, with their labels.
fn ticks([from, to]: [f64; 2], count: f64, finest: f64) -> Vec<(f64, String)> {
    let rough = ((to - from) / count).max(finest);
    let decade = 10f64.powi(libm::log10(rough).floor() as i32);
    let step =
        [1.0, 2.0, 5.0].map(|times| times * decade).into_iter().find(|step| *step >= rough).unwrap_or(10.0 * decade);
    let decimals = (-libm::log10(step)).ceil() as usize;
    let values = ((from / step).ceil() as i64..=(to / step).floor() as i64).map(|index| index as f64 * step);
    values.take(20).map(|value| (value, format!("{value:.decimals$}"))).collect()
}
