//! A film's subtitles as an SRT or a WebVTT file.

use crate::{Error, Export, Exported};
use shotlist::{Film, Subtitle, Time};

/// The kinds of subtitle file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// SubRip, `.srt`. It has no place for a speaker.
    Srt,
    /// WebVTT, `.vtt`.
    WebVtt,
}

/// Writes the subtitles of one language, or of the film's first if `language` is `None`.
///
/// With [`Export::shot`], times count from that shot's first frame, so that they match a render of the shot alone.
pub fn export(film: &Film, format: Format, language: Option<&str>, export: &Export) -> Result<Exported, Error> {
    let shot = &film.shots()[export.shots(film)?.start];
    let first_frame = |time| film.rate().time_of(film.rate().frames_before(time));
    let span = match export.shot {
        Some(_) => first_frame(shot.start)..first_frame(shot.end),
        None => Time::ZERO..Time::from_ticks(i64::MAX),
    };
    let languages = film.languages();
    if languages.is_empty() {
        return Err(Error("this film has no subtitles".into()));
    }
    let Some(language) = language.map_or(Some(0), |wanted| languages.iter().position(|name| name == wanted)) else {
        let wanted = language.unwrap_or_default();
        return Err(Error(format!("there are no subtitles in `{wanted}`; the film has {}", languages.join(", "))));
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
    Ok(Exported { bytes: file.into_bytes(), warnings: Vec::new() })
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
