//! Contact sheets: a few frames of every shot, labelled, on one page.

use crate::{Options, Picture, RenderError, Renderer};
use shotlist::{Film, Shot, Stage, Time, Timecode};
use shotlist_scene::{Assets, Font};
use std::ops::Range;

const PAPER: [u8; 3] = [20, 22, 27];
const CARD: [u8; 3] = [34, 37, 45];
const INK: [u8; 3] = [236, 238, 242];
const FAINT: [u8; 3] = [146, 153, 168];
const ALARM: [u8; 3] = [226, 58, 48];
/// Shots take these in turn, on their cards and on the timeline.
const TAGS: [[u8; 3]; 4] = [[240, 178, 74], [92, 190, 196], [226, 120, 110], [150, 160, 240]];

// In pixels.
const MARGIN: u32 = 28;
const HEADER: u32 = 116;
const GUTTER: u32 = 16;
const PADDING: u32 = 6;
const CAPTION: u32 = 32;
const FOOTNOTE: u32 = 24;

/// How a contact sheet is laid out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SheetOptions {
    /// How each frame is drawn, its size included.
    pub picture: Options,
    /// The shots to show, as indices.
    pub shots: Range<usize>,
    /// Frames of each shot, spread from near its start to near its end.
    pub per_shot: u32,
    /// Shots side by side.
    pub columns: u32,
    /// Instants to point out, each with a label. They are shown in place of the nearest of their shots' frames.
    pub marks: Vec<(Time, String)>,
}

impl SheetOptions {
    /// Three frames of every shot, two shots to a row.
    pub fn new(film: &Film, picture: Options) -> Self {
        Self { picture, shots: 0..film.shots().len(), per_shot: 3, columns: 2, marks: Vec::new() }
    }

    fn card(&self) -> [u64; 2] {
        let [width, height] = self.picture.size.map(u64::from);
        let strip = u64::from(self.per_shot.max(1)).saturating_mul(width + u64::from(PADDING));
        [strip.saturating_add(PADDING.into()), u64::from(CAPTION + FOOTNOTE) + height]
    }

    fn columns(&self) -> u64 {
        u64::from(self.columns).min(self.shots.len() as u64).max(1)
    }

    /// The width and height of the whole page, in pixels.
    pub fn size(&self) -> [u32; 2] {
        let ([width, height], columns) = (self.card(), self.columns());
        let rows = (self.shots.len() as u64).div_ceil(columns);
        [(columns, width, MARGIN), (rows, height, HEADER)].map(|(cards, side, before)| {
            let run = cards.saturating_mul(side.saturating_add(GUTTER.into()));
            u32::try_from(run.saturating_add((before + MARGIN - GUTTER).into())).unwrap_or(u32::MAX)
        })
    }
}

/// Draws a contact sheet, calling `progress` after each frame. The page has the same limits as any picture.
pub fn contact_sheet(
    stage: &Stage,
    assets: &Assets,
    options: &SheetOptions,
    mut progress: impl FnMut(),
) -> Result<Picture, RenderError> {
    let film = stage.film();
    Options::new(options.size()).validate()?;
    let mut renderer = Renderer::new(stage, assets, options.picture.clone())?;
    let [width, height] = options.size();
    let mut page = Page { size: [width, height], rgb: PAPER.repeat((width * height) as usize), font: Font::built_in() };
    page.header(film, &options.shots);

    let ([card_width, card_height], columns) = (options.card().map(|side| side as u32), options.columns() as u32);
    let (mut frame, mut picture) = (stage.frame(), Picture::default());
    for (place, (index, shot)) in
        (0..).zip(film.shots().iter().enumerate().take(options.shots.end).skip(options.shots.start))
    {
        let (left, top) =
            (MARGIN + place % columns * (card_width + GUTTER), HEADER + place / columns * (card_height + GUTTER));
        page.fill([left, top, card_width, card_height], CARD);
        let (right, baseline) = (left + card_width - 2 * PADDING, top + CAPTION - 10);
        let length = (shot.end - shot.start).seconds();
        let facts = format!(
            "{}   {} s",
            Timecode::of(film.rate().frames_before(shot.start), film.rate(), false),
            trim(length, 2)
        );
        let right = if card_width >= 300 { page.text_before(&facts, [right, baseline], 9.0, FAINT) } else { right };
        let after =
            page.text(&(index + 1).to_string(), [left + 2 * PADDING, baseline], right, 11.0, TAGS[index % TAGS.len()]);
        page.text(&shot.name, [after + 10, baseline], right.saturating_sub(10), 11.0, INK);

        for (step, (time, labels)) in (0..).zip(moments(film, index, options)) {
            renderer.render(time, &mut picture);
            stage.sample(time, &mut frame);
            let [width, height] = picture.size();
            let (left, top) = (left + PADDING + step * (width + PADDING), top + CAPTION);
            page.paste(&picture, [left, top]);
            page.mark([left, top, width, height], &labels);
            let (right, baseline) = (left + width.saturating_sub(PADDING), top + height + FOOTNOTE - 8);
            let right = if width >= 120 {
                page.text_before(&format!("{} mm", trim(frame.lens.focal, 1)), [right, baseline], 8.0, FAINT)
            } else {
                right
            };
            page.text(
                &format!("{}f", trim(film.rate().frame_at(time), 2)),
                [left + PADDING, baseline],
                right,
                8.0,
                FAINT,
            );
            progress();
        }
    }
    picture.reset(page.size);
    picture.rgb_mut().copy_from_slice(&page.rgb);
    Ok(picture)
}

/// The times of a shot's frames, each with the labels of the marks that it stands for.
fn moments<'a>(film: &Film, shot: usize, options: &'a SheetOptions) -> Vec<(Time, Vec<&'a str>)> {
    let usual = |step| (moment(film, &film.shots()[shot], step, options.per_shot), Vec::new());
    let mut moments: Vec<(Time, Vec<&str>)> = (0..options.per_shot.max(1)).map(usual).collect();
    for (time, label) in options.marks.iter().filter(|mark| film.shot_at(mark.0) == shot) {
        // A mark shares a frame only with one at the same instant, or when none is left.
        let rank =
            |(own, labels): &&mut (Time, Vec<&str>)| (own != time && !labels.is_empty(), (*own - *time).ticks().abs());
        let Some((own, labels)) = moments.iter_mut().min_by_key(rank) else { continue };
        *own = if labels.is_empty() { *time } else { *own };
        labels.push(label);
    }
    moments.sort_by_key(|moment| moment.0);
    moments
}

/// The time of one of a shot's frames. The very ends are avoided, since fades often leave them black.
fn moment(film: &Film, shot: &Shot, step: u32, steps: u32) -> Time {
    let share = if steps > 1 { 0.1 + 0.8 * f64::from(step) / f64::from(steps - 1) } else { 0.5 };
    let [first, end] = [shot.start, shot.end].map(|time| film.rate().frames_before(time));
    if first == end {
        return shot.start;
    }
    film.rate().time_of(first + (share * (end - first) as f64) as i64)
}

/// A number with at most so many decimals.
fn trim(number: f64, decimals: usize) -> String {
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

struct Page {
    size: [u32; 2],
    rgb: Vec<u8>,
    font: Font,
}

impl Page {
    fn header(&mut self, film: &Film, shown: &Range<usize>) {
        let (right, count) = (self.size[0] - MARGIN, film.shots().len());
        self.text(
            if film.title().is_empty() { "Untitled" } else { film.title() },
            [MARGIN, MARGIN + 20],
            right,
            20.0,
            INK,
        );
        let facts = format!(
            "{count} shot{}   ·   {} s   ·   {} frames at {} fps   ·   {}:1",
            if count == 1 { "" } else { "s" },
            trim(film.length().seconds(), 2),
            film.frame_count(),
            trim(film.rate().fps(), 3),
            trim(film.aspect(), 2),
        );
        self.text(&facts, [MARGIN, MARGIN + 46], right, 10.0, FAINT);
        let x = |time: Time| MARGIN + (f64::from(right - MARGIN + 2) * time.seconds() / film.length().seconds()) as u32;
        for (index, shot) in film.shots().iter().enumerate() {
            let color = if shown.contains(&index) { TAGS[index % TAGS.len()] } else { CARD };
            self.fill([x(shot.start), MARGIN + 64, (x(shot.end) - x(shot.start)).saturating_sub(2).max(1), 6], color);
        }
    }

    fn row(&mut self, left: u32, y: u32, width: u32) -> &mut [[u8; 3]] {
        &mut self.rgb.as_chunks_mut().0[(y * self.size[0] + left) as usize..][..width as usize]
    }

    fn fill(&mut self, [left, top, width, height]: [u32; 4], color: [u8; 3]) {
        (top..top + height).for_each(|y| self.row(left, y, width).fill(color));
    }

    /// Draws a border round a frame and writes labels down it, if there are any.
    fn mark(&mut self, [left, top, width, height]: [u32; 4], labels: &[&str]) {
        const LINE: u32 = 18;
        let edges = [
            [left - 3, top - 3, width + 6, 3],
            [left - 3, top + height, width + 6, 3],
            [left - 3, top, 3, height],
            [left + width, top, 3, height],
        ];
        edges.into_iter().filter(|_| !labels.is_empty()).for_each(|edge| self.fill(edge, ALARM));
        for (row, label) in (0..height / LINE).zip(labels) {
            let length = (self.font.line(label).bounds()[2] * 9.0) as u32 + 2 * PADDING;
            self.fill([left, top + row * LINE, length.min(width), LINE], ALARM);
            self.text(label, [left + PADDING, top + row * LINE + 13], left + width, 9.0, INK);
        }
    }

    fn paste(&mut self, picture: &Picture, [left, top]: [u32; 2]) {
        let width = picture.size()[0];
        for (y, row) in (top..).zip(picture.rgb().as_chunks().0.chunks(width as usize)) {
            self.row(left, y, width).copy_from_slice(row);
        }
    }

    /// Writes one line from a point on its baseline, cut off at `limit`, and returns where it ends.
    fn text(&mut self, text: &str, [left, baseline]: [u32; 2], limit: u32, size: f64, color: [u8; 3]) -> u32 {
        let line = self.font.line(&text.replace(['\n', '\r'], " "));
        let mask = line.fill([left.into(), baseline.into()], size, [limit, self.size[1]]);
        for (y, coverage) in (mask.top..).zip(mask.coverage.chunks(mask.width.max(1) as usize)) {
            for (pixel, &share) in self.row(mask.left, y, mask.width).iter_mut().zip(coverage) {
                let mix = |under: u8, over: u8| {
                    u32::from(under) * u32::from(255 - share) + u32::from(over) * u32::from(share)
                };
                *pixel = [0, 1, 2].map(|channel| (mix(pixel[channel], color[channel]) / 255) as u8);
            }
        }
        left + mask.width
    }

    /// Writes one line that ends at a point on its baseline, and returns where it starts.
    fn text_before(&mut self, text: &str, [right, baseline]: [u32; 2], size: f64, color: [u8; 3]) -> u32 {
        let left = right.saturating_sub((self.font.line(text).bounds()[2] * size).ceil() as u32);
        self.text(text, [left, baseline], right, size, color);
        left
    }
}
