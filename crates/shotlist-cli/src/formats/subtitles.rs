//! `shotlist export` to SRT and WebVTT.

use super::converter::{self, Converter, ExportJob, Scope};
use anyhow::{Result, bail};
use shotlist::{Film, Subtitle, Time};
use std::ops::Range;

#[derive(clap::Args)]
#[group(id = "subtitles-export")]
pub struct ExportOptions {
    /// For .srt and .vtt: the subtitles to write [default: the film's first]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

impl Converter<ExportJob> for ExportOptions {
    const FORMATS: &[converter::Format<Self, ExportJob>] = &[
        ("srt", |job, options| export(job, options, Format::Srt)),
        ("vtt", |job, options| export(job, options, Format::WebVtt)),
    ];

    fn scopes(&self) -> Vec<Scope> {
        vec![("--language", self.language.is_some(), &["srt", "vtt"])]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Srt,
    WebVtt,
}

fn export(job: &ExportJob, options: &ExportOptions, format: Format) -> Result<()> {
    let film = job.stage.film();
    // A shot's times count from its first frame, to match the video that `render --shot` writes.
    let first_frame = |time| film.rate().time_of(film.rate().frames_before(time));
    let span = match job.shot.map(|shot| &film.shots()[shot]) {
        Some(shot) => first_frame(shot.start)..first_frame(shot.end),
        None => Time::ZERO..Time::from_ticks(i64::MAX),
    };
    let text = write(film, options.language.as_deref(), span, format)?;
    Ok(shotlist_render::write_whole(&job.output, text.as_bytes())?)
}

/// One language's subtitles over `span`, with times counted from its start.
fn write(film: &Film, language: Option<&str>, span: Range<Time>, format: Format) -> Result<String> {
    let languages = film.languages();
    if languages.is_empty() {
        bail!("this film has no subtitles");
    }
    let Some(language) = language.map_or(Some(0), |wanted| languages.iter().position(|name| name == wanted)) else {
        bail!("there are no subtitles in `{}`; the film has {}", language.unwrap_or_default(), languages.join(", "));
    };
    let shows = |line: &&Subtitle| line.language == language && line.start < span.end && line.end > span.start;
    let mut lines: Vec<_> = film.subtitles().iter().filter(shows).filter(|line| !line.text.trim().is_empty()).collect();
    lines.sort_by_key(|line| line.start);

    let mut file = String::from(if format == Format::WebVtt { "WEBVTT\n\n" } else { "" });
    for (number, line) in (1..).zip(lines) {
        let [start, end] =
            [line.start, line.end].map(|time| milliseconds(time.clamp(span.start, span.end) - span.start));
        file += &format!("{number}\n{} --> {}\n", stamp(start, format), stamp(end.max(start + 1), format));
        if let Some(speaker) = line.speaker.as_ref().filter(|_| format == Format::WebVtt) {
            file += &format!("<v {}>", escape(&speaker.replace(['\r', '\n'], " "), format));
        }
        // A blank row would end the subtitle.
        for row in line.text.split(['\r', '\n']).filter(|row| !row.trim().is_empty()) {
            file += &(escape(row, format) + "\n");
        }
        file.push('\n');
    }
    Ok(file)
}

fn milliseconds(time: Time) -> i64 {
    (time.seconds() * 1000.0).round() as i64
}

fn stamp(milliseconds: i64, format: Format) -> String {
    let (seconds, point) = (milliseconds / 1000, if format == Format::Srt { ',' } else { '.' });
    format!("{:02}:{:02}:{:02}{point}{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, milliseconds % 1000)
}

/// Keeps text from being read as markup or as a timing. Many SRT players show entities as they are written, so there
/// they are used only where the plain letter would be misread.
fn escape(row: &str, format: Format) -> String {
    let mut escaped = String::new();
    let (last_angle, last_semicolon) = (row.rfind('>'), row.rfind(';'));
    for (at, letter) in row.char_indices() {
        let (before, after) = (&row[..at], &row[at + letter.len_utf8()..]);
        let opens = |close: Option<usize>| close > Some(at) && !after.starts_with(' ');
        match letter {
            '&' if format == Format::WebVtt || opens(last_semicolon) => escaped += "&amp;",
            '<' if format == Format::WebVtt || opens(last_angle) => escaped += "&lt;",
            '>' if format == Format::WebVtt || before.ends_with("--") => escaped += "&gt;",
            '{' if format == Format::Srt && after.starts_with('\\') => escaped += "&#123;",
            _ => escaped.push(letter),
        }
    }
    escaped
}
