//! Text that cannot be read: cut off, gone too soon, or in letters that the font lacks.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::{Fault, Report};
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::title_layouts::Layout;
use crate::title_stats::TitleStats;
use crate::words;
use shotlist::{Film, Subtitle, Time, TitleState};

/// The share of the frame, on each side, that titles keep out of.
const MARGIN: f64 = 0.05;
/// Fainter than this, a title is not being read.
const LEGIBLE: f64 = 0.1;
/// Viewers read this many letters a second.
const READING_SPEED: f64 = 20.0;
/// Even the shortest text needs this many seconds.
const LEAST_READING_TIME: f64 = 0.4;

pub struct Titles(Vec<TitleStats>);

impl Titles {
    pub fn new(context: &ShotContext) -> Self {
        Self(context.title_layouts.by_shot[context.index].iter().map(|&title| TitleStats::none(title)).collect())
    }
}

impl ShotCheck for Titles {
    fn observe(&mut self, context: &ShotContext, now: &Sample, before: Option<&Sample>, _: &mut Log) {
        for stats in &mut self.0 {
            let (title, time) = (stats.title, now.time());
            let TitleState { screen, opacity, scale, .. } = now.frame.titles[title];
            if opacity < LEGIBLE {
                continue;
            }
            let bounds = context.title_layouts.layouts[title].as_ref().map_or([0.0; 4], |layout| layout.bounds);
            let units = [scale / context.film.aspect(), scale];
            let edges = [0, 1].map(|axis| [0, 2].map(|side| screen[axis] + bounds[axis + side] * units[axis]));
            let over = edges.map(|[low, high]| (MARGIN - low).max(high - (1.0 - MARGIN)));
            let on_screen = edges.iter().all(|&[low, high]| high > 0.0 && low < 1.0);
            let was = before.map(|before| before.frame.titles[title]);
            let rests = on_screen && was.is_some_and(|was| (was.screen, was.scale) == (screen, scale));
            let resting = (if rests { over[0].max(over[1]) } else { 0.0 }, time);
            stats.add(&TitleStats {
                title,
                seconds: now.lasts,
                marks: [screen; 2],
                least: over.map(|over| (over, time)),
                resting,
            });
        }
    }

    fn finish(&mut self, _: &ShotContext, log: &mut Log) {
        log.title_stats.append(&mut self.0);
    }
}

/// Seconds that it takes to read a text.
fn reading_time(text: &str) -> f64 {
    match text.chars().filter(|letter| !letter.is_whitespace()).count() {
        0 => 0.0,
        letters => (letters as f64 / READING_SPEED).max(LEAST_READING_TIME),
    }
}

pub fn check(context: &FilmContext, log: &mut Log) {
    let (film, report) = (context.film, &mut log.report);
    let mut seen: Vec<_> = (0..film.titles().len()).map(TitleStats::none).collect();
    log.title_stats.iter().for_each(|stats| seen[stats.title].add(stats));
    let mut missing_fonts = std::collections::HashSet::new();
    for ((title, stats), layout) in film.titles().iter().zip(seen).zip(&context.title_layouts.layouts) {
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
                        format!("title `{name}` has letters that no font has, and draws them as boxes: {letters}"),
                        "give it a `font` that has them",
                    )
                });
            }
            _ => {}
        }
        let (over, time) = stats.overflow();
        if over > 0.001 {
            report.add(fault(Code::TitleUnsafe, time).high(over), || {
                (
                    format!("title `{name}` reaches {} of the frame past the safe area", words::number(over)),
                    "keep it within 0.05 to 0.95 each way: move its `screen`, lower its `size`, or break the line",
                )
            });
        }
        // A title's `label` is a short caption above its text, so it adds nothing to the reading time.
        let needed = reading_time(&title.text);
        if stats.seconds < needed - 0.5 * context.frame().seconds() {
            report.add(fault(Code::TitleTooBrief, start).low(stats.seconds), || {
                let [shown, needed] = [stats.seconds, needed].map(words::number);
                (
                    format!("title `{name}` shows for {shown} s, and takes {needed} s to read"),
                    "give it a longer `length` within the film, or fewer words",
                )
            });
        }
    }
    subtitles(context, report);
    subtitle_glyphs(context, report);
    subtitles_outside(context, report);
}

fn subtitles(context: &FilmContext, report: &mut Report) {
    let film = context.film;
    // Another language would retime the lines, so its subtitles are judged when it is the one that plays.
    let is_shown = |language| film.lines().is_empty() || film.language() == Some(language);
    for (index, line) in
        film.subtitles().iter().enumerate().filter(|(_, line)| is_shown(line.language) && !is_outside(film, line))
    {
        let (shown, needed) = ((line.end.min(film.length()) - line.start).seconds(), reading_time(&line.text));
        if shown < needed - 0.5 * context.frame().seconds() {
            let (shot, language) = (film.shot_at(line.start), &film.languages()[line.language]);
            let place = context.place(shot, &["subtitles", language]);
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

fn subtitle_glyphs(context: &FilmContext, report: &mut Report) {
    let film = context.film;
    for (index, (language, missing)) in
        film.languages().iter().zip(&context.title_layouts.missing_in_subtitles).enumerate()
    {
        let fault = |code, time| {
            Fault::new(code, film.shot_at(time), time, context.place(film.shot_at(time), &["subtitles", language]))
                .about(index)
        };
        match missing {
            Err(error) => report.add(fault(Code::MissingFile, Time::ZERO), || (format!("cannot use the font {error}"), "name a TrueType or OpenType file")),
            Ok(Some((time, letters))) => report.add(fault(Code::MissingGlyph, *time).high(letters.len() as f64), || {
                let letters: String = letters.iter().take(12).collect();
                (format!("the `{language}` subtitles have letters that no font has, and draw them as boxes: {letters}"), "give the language a `font` that has them")
            }),
            Ok(None) => {}
        }
    }
}

fn is_outside(film: &Film, line: &Subtitle) -> bool {
    line.start >= film.length() || line.end <= Time::ZERO
}

/// A file whose times are offset, as by a timeline that starts at one hour, has one cause for all its lines.
fn subtitles_outside(context: &FilmContext, report: &mut Report) {
    let film = context.film;
    let mut outside: Vec<&Subtitle> = film.subtitles().iter().filter(|line| is_outside(film, line)).collect();
    outside.sort_by_key(|line| line.language);
    for lines in outside.chunk_by(|a, b| a.language == b.language) {
        let (first, language) = (lines[0], &film.languages()[lines[0].language]);
        let shot = film.shot_at(first.start);
        let fault =
            Fault::new(Code::SubtitleOutsideFilm, shot, first.start, context.place(shot, &["subtitles", language]));
        report.add(fault.about(first.language).high(lines.len() as f64), || {
            let opening: String = first.text.chars().take(40).collect();
            let others = if lines.len() > 1 { format!(", nor do {} more", lines.len() - 1) } else { String::new() };
            let [start, length] = [first.start, film.length()].map(|time| words::number(time.seconds()));
            (
                format!("the `{language}` subtitle {opening:?} is at {start} s in a film of {length} s, so it never shows{others}"),
                "mend its time; or, if a file's times start from an hour, set `at = -3600` beside `file`",
            )
        });
    }
}
