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

/// Writes the subtitles of one language, or of the one that the film plays in if `language` is `None`.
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
    let Some(language) = language.map_or(film.language(), |wanted| languages.iter().position(|name| name == wanted))
    else {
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
            file += &format!("<v {}>", escape_webvtt(&speaker.replace(['\r', '\n'], " ")));
        }
        // A blank row would end the subtitle.
        let rows: Vec<&str> = line.text.split(['\r', '\n']).filter(|row| !row.trim().is_empty()).collect();
        let text = rows.join("\n");
        file += &if format == Format::WebVtt { escape_webvtt(&text) } else { guard_srt(&text) };
        file += "\n\n";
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

fn escape_webvtt(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Keeps text from being read as markup or as a timing.
///
/// SRT has no escapes, and players built on ffmpeg drop anything that looks like a tag, even `<sighs>`. An invisible
/// word joiner after the opening letter makes them show it. All other text is written exactly as it is.
fn guard_srt(text: &str) -> String {
    let (mut guarded, mut row_is_like_timing) = (String::new(), false);
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        if before.is_empty() || before.ends_with('\n') {
            let first = text[at..].chars().find(|letter| !matches!(letter, ' ' | '\t' | '-'));
            row_is_like_timing = first.is_some_and(|first| first.is_ascii_digit());
        }
        let opens_markup = match letter {
            '<' => {
                let is_closed = after.find(['<', '>']).is_some_and(|end| after[end..].starts_with('>'));
                let is_comparison = after.starts_with(' ') && !after.trim_start().starts_with(char::is_alphabetic);
                is_closed && !is_comparison
            }
            // These are the override codes of SubStation Alpha and of MicroDVD, which SRT players also obey.
            '{' => matches!(after.as_bytes(), [b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', ..]),
            '\\' => after.starts_with(['N', 'n', 'h']),
            '-' => row_is_like_timing && before.ends_with('-') && after.starts_with('>'),
            _ => false,
        };
        guarded.push(letter);
        guarded.extend(opens_markup.then_some('\u{2060}'));
    }
    guarded
}
