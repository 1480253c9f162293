//! Splits lines into subtitles that can be read at a glance.

use crate::data::Subtitle;
use crate::kit::Outline;
use shotlist_math::Time;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The most columns in one subtitle: two rows of 42. A Chinese, Japanese or Korean letter takes two.
const COLUMNS: usize = 84;
/// A subtitle stays up, into the silence after its line, until it has had a second for this many letters.
const LETTERS_PER_SECOND: f64 = 15.0;

/// Parts of about equal length, each broken at the strongest pause that is near.
fn split(mut text: &str) -> Vec<&str> {
    let (mut parts, mut left) = (Vec::new(), text.width());
    while left > COLUMNS {
        let (even, mut width, mut best) = (left.div_ceil(left.div_ceil(COLUMNS)) as f64, 0, (f64::MAX, text.len()));
        for ((_, letter), (at, next)) in text.char_indices().zip(text.char_indices().skip(1)) {
            width += letter.width().unwrap_or(0);
            if width > COLUMNS {
                break;
            }
            let is_gap = next.is_whitespace()
                && next != '\u{a0}'
                && !text[at..].trim_start().starts_with(['?', '!', ':', ';', '»']);
            let weakness = match letter {
                '。' | '？' | '！' if next.is_alphanumeric() => 0.0,
                '.' | '?' | '!' | '…' | '؟' | '।' if is_gap => 0.0,
                '、' | '，' => 14.0,
                ',' | ';' | ':' | '—' | '،' if is_gap => 14.0,
                _ if is_gap => 32.0,
                _ if next.is_alphanumeric() && next.width() > Some(0) => 100.0,
                _ => 200.0,
            };
            best = std::cmp::min_by(best, (weakness + (width as f64 - even).abs(), at), |a, b| a.0.total_cmp(&b.0));
        }
        let (part, rest) = text.split_at(best.1);
        parts.push(part.trim());
        (text, left) = (rest, left.saturating_sub(part.width()) * usize::from(!rest.is_empty()));
    }
    parts.extend(Some(text.trim()).filter(|rest| !rest.is_empty()));
    parts
}

/// Adds every line's subtitles, in each of the script's languages, which are the first few of the film's.
pub(crate) fn add_subtitles(outline: &mut Outline) {
    let languages = outline.lines.iter().map(|line| line.delivery.texts.len()).max().unwrap_or(0);
    let film_end = outline.length();
    for (index, line) in outline.lines.iter().enumerate() {
        let next = outline.lines[index + 1..]
            .iter()
            .take(8)
            .find(|next| next.start >= line.end)
            .map_or(film_end, |next| next.start);
        // No subtitle takes its pace from what only a player or a game was to decide.
        let (live, wait) =
            (line.delivery.live, outline.passages.get(outline.passage_at(line.start)).and_then(|passage| passage.wait));
        let next = if live.is_some() {
            line.start + Time::from_seconds(3600.0)
        } else {
            wait.map_or(next, |wait| wait.min(next))
        };
        for language in 0..languages {
            let (parts, mut said) = (split(line.words_in(language)), 0);
            let letters: usize = parts.iter().map(|part| part.chars().count()).sum();
            let wanted = line.start + Time::from_seconds((letters as f64 / LETTERS_PER_SECOND).max(0.8));
            let seconds = (wanted.min(next).max(line.planned_end()) - line.start).seconds();
            for part in parts {
                let [start, end] = [said, said + part.chars().count()]
                    .map(|said| line.start + Time::from_seconds(seconds * said as f64 / letters as f64));
                said += part.chars().count();
                let end = if said == letters { end.max(line.end) } else { end };
                let end = live.and_then(|live| live.stopped).map_or(end, |stopped| stopped.min(end));
                let speaker = Some(line.delivery.speaker.clone()).filter(|speaker| !speaker.is_empty());
                outline.subtitles.extend((start < end).then(|| Subtitle {
                    language,
                    start,
                    end,
                    text: part.to_owned(),
                    speaker,
                }));
            }
        }
    }
}
