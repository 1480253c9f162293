//! Screenplays in Fountain. Only headings and speech are kept.

use super::sheet::{line, setting};
use super::{Fault, Scene};
use crate::node::Node;
use crate::place::Place;
use std::ops::Range;

/// Each byte of a note or of cut text is replaced by this, so that everything else keeps its place.
const GONE: char = '\0';
/// The seconds of silence that `(beat)` and `(pause)` ask for.
const PAUSE: &str = "0.9";

/// One line of the file that has something on it.
pub(super) struct Row {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Row {
    pub fn is_remark(&self) -> bool {
        self.text.starts_with('(') && self.text.ends_with(')')
    }
}

/// The rows of a speech after its cue, line by line.
pub(super) fn lines_of(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| a.is_remark() || !b.is_remark())
}

/// Each note, with the byte that it starts at.
type Notes<'a> = Vec<(usize, &'a str)>;

pub(super) fn without_remarks(text: &str, file: usize) -> Result<(String, Notes<'_>), Fault> {
    let (mut kept, mut notes, mut may_be_note) = (String::with_capacity(text.len()), Vec::new(), true);
    for (at, _) in text.match_indices(['/', '[']) {
        let close = match text.get(at..at + 2).filter(|_| at >= kept.len()) {
            Some("/*") => "*/",
            Some("[[") if may_be_note => "]]",
            _ => continue,
        };
        match text[at + 2..].find(close) {
            Some(length) => {
                notes.extend((close == "]]").then(|| (at, &text[at + 2..at + 2 + length])));
                kept += &text[kept.len()..at];
                kept.extend(std::iter::repeat_n(GONE, length + 4));
            }
            None if close == "]]" => may_be_note = false,
            None => {
                return Err((
                    Place::new(file, at..at + 2),
                    "this /* is never closed".to_owned(),
                    "end the cut text with */".to_owned(),
                ));
            }
        }
    }
    kept += &text[kept.len()..];
    Ok((kept, notes))
}

/// The runs of lines between empty ones. A line of two spaces does not end a run.
pub(super) fn paragraphs(text: &str) -> Vec<Vec<Row>> {
    let (mut all, mut at) = (vec![Vec::<Row>::new()], 0);
    let text = text.replace("\r\n", "\0\n").replace('\r', "\n");
    for written in text.split('\n') {
        let (words, bare) = (written.replace(GONE, ""), written.strip_suffix(GONE).unwrap_or(written));
        let rows = all.last_mut().expect("there is one from the start");
        match (words.trim(), rows.last_mut()) {
            ("", Some(last)) if bare == "  " || bare.contains(GONE) => last.bytes.end = at + bare.len(),
            ("", _) => all.push(Vec::new()),
            (words, _) => rows.push(Row { bytes: at..at + bare.len(), text: words.to_owned() }),
        }
        at += written.len() + 1;
    }
    all
}

fn heading(text: &str) -> Option<&str> {
    let opening = text.split(['.', ' ']).next().filter(|word| word.len() < text.len())?.to_uppercase();
    let forced = text.strip_prefix('.').filter(|rest| rest.starts_with(char::is_alphanumeric));
    forced.or((["INT", "EXT", "EST", "INT/EXT", "EXT/INT", "I/E"].contains(&&*opening)
        || text.to_uppercase().starts_with("I./E"))
    .then_some(text))
}

/// The name in a character's cue, and what follows it in brackets.
fn cue(text: &str) -> Option<(&str, &str)> {
    let (name, extension) = text.trim_end_matches('^').split_once('(').unwrap_or((text.trim_end_matches('^'), ""));
    let is_name = name.contains(char::is_uppercase)
        && !name.contains(|letter: char| letter.is_lowercase() || letter == ':')
        && !name.starts_with(['!', '>', '#', '=', '~', '.']);
    name.strip_prefix('@').or((is_name && heading(text).is_none()).then_some(name)).map(|name| (name.trim(), extension))
}

/// Words less the marks of emphasis, which come in pairs.
fn plain(text: &str) -> String {
    let mut text = text.trim_start_matches('~').replace("\\*", "\u{1}").replace("\\_", "\u{2}");
    for mark in ["***", "**", "*", "_"] {
        let (parts, mut kept) = (Vec::from_iter(text.split(mark)), String::new());
        kept += parts[0];
        for pair in parts[1..].chunks(2) {
            let is_emphasis = pair.len() == 2
                && pair[0].trim() == pair[0]
                && !pair[0].is_empty()
                && !kept.ends_with(char::is_alphanumeric);
            pair.iter().for_each(|part| kept.extend([if is_emphasis { "" } else { mark }, part]));
        }
        text = kept;
    }
    text.replace('\u{1}', "*").replace('\u{2}', "_").split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn parse(text: &str, file: usize) -> Result<Vec<Scene>, Fault> {
    let ((text, notes), mut scenes) = (without_remarks(text, file)?, vec![Scene::default()]);
    for rows in paragraphs(&text) {
        if let [row] = &rows[..]
            && let Some(heading) = heading(&row.text)
        {
            let numbered = heading.strip_suffix('#').and_then(|rest| rest.rsplit_once('#'));
            let (heading, number) = numbered
                .map_or((heading, scenes.len().to_string()), |(heading, number)| (heading.trim(), number.to_owned()));
            scenes.push(Scene { number, heading: heading.to_owned(), lines: Vec::new() });
        } else if let (Some(scene), [first, rest @ ..]) = (scenes.last_mut(), &rows[..]) {
            scene.lines.extend(speech(first, rest, &notes, file).unwrap_or_default());
        }
    }
    scenes.retain(|scene| !scene.heading.is_empty() || !scene.lines.is_empty());
    Ok(scenes)
}

/// The lines of one speech. Each parenthetical starts a new one, and is its direction.
fn speech(first: &Row, rest: &[Row], notes: &Notes, file: usize) -> Option<Vec<Node>> {
    let (who, extension) = cue(&first.text)?;
    let letters = extension.to_uppercase().replace(['.', ' '], "");
    let is_off = letters
        .split(['(', ')', ',', '/'])
        .any(|word| ["OS", "VO", "OC", "OFF", "OFFSCREEN", "OFF-SCREEN", "VOICEOVER"].contains(&word));
    let (mut lines, mut from) = (Vec::new(), first.bytes.start);
    for rows in lines_of(rest) {
        let (remarks, said) = rows.split_at(rows.iter().take_while(|row| row.is_remark()).count());
        let Some(last) = said.last() else { continue };
        let text = said.iter().map(|row| plain(&row.text)).collect::<Vec<_>>().join(" ");
        let direction =
            remarks.iter().map(|row| plain(&row.text[1..row.text.len() - 1])).collect::<Vec<_>>().join(", ");
        let pauses = direction
            .split(|letter: char| !letter.is_alphabetic())
            .any(|word| ["beat", "pause"].contains(&&*word.to_lowercase()));
        let own =
            notes[notes.partition_point(|note| note.0 < from)..].iter().take_while(|note| note.0 <= last.bytes.end);
        let settings: Vec<(String, &str)> = own.filter_map(|note| setting(note.1)).collect();
        let usual = [
            ("who", who, true),
            ("text", &text, true),
            ("direction", &direction, !direction.is_empty()),
            ("gap", PAUSE, pauses),
            ("off_screen", "true", is_off),
            ("together", "true", first.text.ends_with('^') && lines.is_empty()),
        ];
        let usual = usual
            .into_iter()
            .filter(|cell| cell.2 && settings.iter().all(|setting| setting.0 != cell.0))
            .map(|cell| (cell.0, cell.1));
        let cells: Vec<(&str, &str)> = usual.chain(settings.iter().map(|(key, cell)| (key.as_str(), *cell))).collect();
        lines.push(line(Place::new(file, if lines.is_empty() { first } else { &said[0] }.bytes.clone()), &cells));
        from = last.bytes.end + 1;
    }
    Some(lines)
}
