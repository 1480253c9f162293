//! Text that cannot be read: cut off, gone too soon, or in letters that the font lacks.

use crate::code::Code;
use crate::report::{Fault, Report};
use crate::staging::Staging;
use crate::survey::Survey;
use crate::sweep::{Log, Watch};
use crate::view::View;
use crate::words;
use shotlist::{Film, Time, Title, TitleState};
use shotlist_scene::{AssetError, Assets};

/// The share of the frame, on each side, that titles keep out of.
const MARGIN: f64 = 0.05;
/// Fainter than this, a title is not being read.
const LEGIBLE: f64 = 0.1;
/// Letters a second, and the least seconds for any text.
const READING_SPEED: f64 = 20.0;
const GLANCE: f64 = 0.4;
/// A title that travels this far across the frame is a crawl, which is meant to pass the edges.
const CRAWL: f64 = 0.25;

struct Layout {
    bounds: [f64; 4],
    missing: Vec<char>,
}

/// Every title laid out, and the titles that each shot may show.
pub struct Lettering {
    layouts: Vec<Result<Layout, AssetError>>,
    by_shot: Vec<Vec<usize>>,
}

impl Lettering {
    pub fn new(film: &Film, assets: &Assets) -> Self {
        let mut by_shot = vec![Vec::new(); film.shots().len()];
        for (index, Title { window: [first, .., gone], .. }) in film.titles().iter().enumerate() {
            // A head start shows it a little before its first moment.
            let lead = film.titles()[index].window[1] - *first;
            (film.shot_at(*first - lead)..=film.shot_at(*gone)).for_each(|shot| by_shot[shot].push(index));
        }
        let layout = |title: &Title| {
            let block = assets.font(title.font.as_deref())?.title(title);
            Ok(Layout { bounds: block.bounds(), missing: block.missing().to_vec() })
        };
        Self { layouts: film.titles().iter().map(layout).collect(), by_shot }
    }
}

/// What was seen of a title, in one shot or in several. Pairs are across and down.
#[derive(Clone, Copy)]
pub struct Glimpse {
    title: usize,
    seconds: f64,
    /// The least and greatest of its marks.
    marks: [[f64; 2]; 2],
    /// The least that it ever stuck out of the safe area, and the most while at rest.
    least: [(f64, Time); 2],
    resting: (f64, Time),
}

impl Glimpse {
    fn none(title: usize) -> Self {
        let marks = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        Self { title, seconds: 0.0, marks, least: [(f64::INFINITY, Time::ZERO); 2], resting: (0.0, Time::ZERO) }
    }

    fn add(&mut self, later: &Self) {
        self.seconds += later.seconds;
        for axis in 0..2 {
            self.marks[0][axis] = self.marks[0][axis].min(later.marks[0][axis]);
            self.marks[1][axis] = self.marks[1][axis].max(later.marks[1][axis]);
            self.least[axis] =
                if later.least[axis].0 < self.least[axis].0 { later.least[axis] } else { self.least[axis] };
        }
        self.resting = if later.resting.0 > self.resting.0 { later.resting } else { self.resting };
    }

    /// How far it is out of the safe area when it is there to be read, and when.
    fn overflow(&self) -> (f64, Time) {
        let crawls = [0, 1].map(|axis| self.marks[1][axis] - self.marks[0][axis] > CRAWL);
        let settled = (0..2).filter(|&axis| !crawls[axis] && self.seconds > 0.0).map(|axis| self.least[axis]);
        settled.fold(self.resting, |worst, next| if next.0 > worst.0 { next } else { worst })
    }
}

pub struct Titles(Vec<Glimpse>);

impl Titles {
    pub fn new(staging: &Staging) -> Self {
        Self(staging.lettering.by_shot[staging.index].iter().map(|&title| Glimpse::none(title)).collect())
    }
}

impl Watch for Titles {
    fn see(&mut self, staging: &Staging, now: &View, before: Option<&View>, _: &mut Log) {
        for glimpse in &mut self.0 {
            let (title, time) = (glimpse.title, now.time());
            let TitleState { screen, opacity, scale, .. } = now.frame.titles[title];
            if opacity < LEGIBLE {
                continue;
            }
            let bounds = staging.lettering.layouts[title].as_ref().map_or([0.0; 4], |layout| layout.bounds);
            let units = [scale / staging.film.aspect(), scale];
            let edges = [0, 1].map(|axis| [0, 2].map(|side| screen[axis] + bounds[axis + side] * units[axis]));
            let over = edges.map(|[low, high]| (MARGIN - low).max(high - (1.0 - MARGIN)));
            let on_screen = edges.iter().all(|&[low, high]| high > 0.0 && low < 1.0);
            let was = before.map(|before| before.frame.titles[title]);
            let rests = on_screen && was.is_some_and(|was| (was.screen, was.scale) == (screen, scale));
            let resting = (if rests { over[0].max(over[1]) } else { 0.0 }, time);
            glimpse.add(&Glimpse {
                title,
                seconds: now.lasts,
                marks: [screen; 2],
                least: over.map(|over| (over, time)),
                resting,
            });
        }
    }

    fn finish(&mut self, _: &Staging, log: &mut Log) {
        log.glimpses.append(&mut self.0);
    }
}

/// Seconds that it takes to read a text.
fn reading_time(text: &str) -> f64 {
    match text.chars().filter(|letter| !letter.is_whitespace()).count() {
        0 => 0.0,
        letters => (letters as f64 / READING_SPEED).max(GLANCE),
    }
}

pub fn check(survey: &Survey, log: &mut Log) {
    let (film, report) = (survey.film, &mut log.report);
    let mut seen: Vec<_> = (0..film.titles().len()).map(Glimpse::none).collect();
    log.glimpses.iter().for_each(|glimpse| seen[glimpse.title].add(glimpse));
    let mut missing_fonts = std::collections::HashSet::new();
    for ((title, glimpse), layout) in film.titles().iter().zip(seen).zip(&survey.lettering.layouts) {
        let (name, start) = (&title.name, title.window[0]);
        let fault = |code, time| Fault::new(code, film.shot_at(time), time, title.place);
        match layout {
            Err(error) if missing_fonts.insert(&error.file) => {
                report.add(fault(Code::MissingFile, start), || {
                    (format!("cannot use the font {error}"), "name a TrueType or OpenType file")
                });
            }
            Ok(Layout { missing, .. }) if !missing.is_empty() => {
                report.add(fault(Code::MissingGlyph, start).high(missing.len() as f64), || {
                    let letters: String = missing.iter().take(12).collect();
                    (
                        format!("title `{name}` has letters that its font lacks, and draws them as boxes: {letters}"),
                        "give it a `font` that has them",
                    )
                });
            }
            _ => {}
        }
        let (over, time) = glimpse.overflow();
        if over > 0.001 {
            report.add(fault(Code::TitleUnsafe, time).high(over), || {
                (
                    format!("title `{name}` reaches {} of the frame past the safe area", words::number(over)),
                    "keep it within 0.05 to 0.95 each way: move its `screen`, lower its `size`, or break the line",
                )
            });
        }
        // A label is a caption to the name under it, and is taken in at a glance.
        let needed = reading_time(&title.text);
        if glimpse.seconds < needed - 0.5 * survey.frame().seconds() {
            report.add(fault(Code::TitleTooBrief, start).low(glimpse.seconds), || {
                let [shown, needed] = [glimpse.seconds, needed].map(words::number);
                (
                    format!("title `{name}` shows for {shown} s, and takes {needed} s to read"),
                    "give it a longer `length` within the film, or fewer words",
                )
            });
        }
    }
    subtitles(survey, report);
}

fn subtitles(survey: &Survey, report: &mut Report) {
    let film = survey.film;
    for (index, line) in film.subtitles().iter().enumerate().filter(|(_, line)| line.start < film.length()) {
        let (shown, needed) = ((line.end.min(film.length()) - line.start).seconds(), reading_time(&line.text));
        if shown < needed - 0.5 * survey.frame().seconds() {
            let (shot, language) = (film.shot_at(line.start), &film.languages()[line.language]);
            let place = survey.place(shot, &["subtitles", language]);
            report.add(Fault::new(Code::SubtitleTooBrief, shot, line.start, place).about(index).low(shown), || {
                let (opening, [shown, needed]) =
                    (line.text.chars().take(40).collect::<String>(), [shown, needed].map(words::number));
                (
                    format!("the `{language}` subtitle {opening:?} shows for {shown} s, and takes {needed} s to read"),
                    "let it stay longer, or shorten it",
                )
            });
        }
    }
}
