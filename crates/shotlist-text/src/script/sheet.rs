//! Sheets with a row for each line, as spreadsheets save them.

use super::{Fault, Scene, entry};
use crate::node::{Data, Entry, Node};
use crate::place::Place;
use csv::{Reader, ReaderBuilder, StringRecord, Trim};
use std::collections::HashMap;

const TEXTS: [&str; 12] =
    ["id", "who", "to", "voice", "gesture", "expression", "size", "direction", "next", "on_timeout", "if", "unless"];
const TIMES: [&str; 4] = ["gap", "at", "length", "timeout"];
const FLAGS: [&str; 3] = ["off_screen", "together", "once"];

pub(super) const DELIMITERS: &[u8] = b",;\t|";
/// The header may come after this many rows of titles.
const TITLE_ROWS: usize = 30;
/// It stands for a line break inside a workbook's cell, so that lines are still counted as rows are.
pub(super) const CELL_BREAK: &str = "\u{2028}";

pub(super) fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes())
}

/// Whether a spreadsheet would take a cell for a formula, once any apostrophes that guard it are gone.
fn is_like_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Text as a CSV cell that no spreadsheet runs, and that reads back as it was.
pub fn as_text_cell(text: &str) -> String {
    if is_like_formula(text) { format!("'{text}") } else { text.to_owned() }
}

/// The key that a column's title stands for, if any.
pub(super) fn key_of(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    if let Some(language) = title.strip_prefix("text.").map(str::trim).filter(|language| !language.is_empty()) {
        // A region is in capitals, and a script has one, as in `pt-BR` and `zh-Hant`.
        let capitals = |(index, part): (usize, &str)| match part.len() {
            2 | 4 if index > 0 && part.is_ascii() => {
                let (upper, lower) = part.split_at(if part.len() == 2 { 2 } else { 1 });
                upper.to_uppercase() + lower
            }
            _ => part.to_owned(),
        };
        return Some(format!(
            "text.{}",
            language.split_inclusive(['-', '_']).enumerate().map(capitals).collect::<String>()
        ));
    }
    let key = title.replace([' ', '-'], "_");
    TEXTS
        .iter()
        .chain(&TIMES)
        .chain(&FLAGS)
        .chain(&["text", "scene", "language"])
        .any(|known| *known == key)
        .then_some(key)
}

fn is_header(row: &StringRecord) -> bool {
    let has = |test: fn(&str) -> bool| row.iter().filter_map(key_of).any(|key| test(&key));
    has(|key| key.starts_with("text")) && has(|key| key == "who" || key == "id")
}

/// The header, and a reader at the row after it. The separator is whichever one makes a header.
pub(super) fn find_header(text: &str) -> Option<(StringRecord, Reader<&[u8]>)> {
    DELIMITERS.iter().find_map(|&delimiter| header_with(text, delimiter))
}

pub(super) fn header_with(text: &str, delimiter: u8) -> Option<(StringRecord, Reader<&[u8]>)> {
    let mut reader = reader(text, delimiter);
    let header = reader.records().take(TITLE_ROWS).flatten().find(is_header)?;
    Some((header, reader))
}

pub(super) fn parse(text: &str, file: usize) -> Result<Vec<Scene>, Fault> {
    let place_of = |row: &StringRecord| {
        let from = text.floor_char_boundary(row.position().map_or(0, |position| position.byte() as usize));
        let rest = text[from..].trim_start_matches(['\r', '\n']);
        Place::new(
            file,
            text.len() - rest.len()..text.len() - rest.len() + rest.find(['\r', '\n']).unwrap_or(rest.len()),
        )
    };
    let Some((header, mut reader)) = find_header(text) else {
        let hint = "title the columns `who` and `text`, or `text.en`, `text.fr` and so on; `id` is optional";
        return Err((
            place_of(&StringRecord::new()),
            "no row of this sheet titles both a `who` and a `text` column".to_owned(),
            hint.to_owned(),
        ));
    };
    let keys: Vec<Option<String>> = header.iter().map(key_of).collect();
    let mut known = std::collections::HashSet::new();
    if let Some(twice) = keys.iter().flatten().find(|key| !known.insert(*key)) {
        return Err((
            place_of(&header),
            format!("two columns are titled `{twice}`"),
            "remove or rename one".to_owned(),
        ));
    }
    let (mut scenes, mut by_heading, mut current, mut row) =
        (vec![Scene::default()], HashMap::new(), 0, StringRecord::new());
    while reader
        .read_record(&mut row)
        .map_err(|error| (place_of(&row), error.to_string(), "save it again as CSV".to_owned()))?
    {
        let (place, end) = (place_of(&row), text.floor_char_boundary(reader.position().byte() as usize));
        let written = text.get(place.bytes().start..end).unwrap_or_default();
        if row.iter().any(|cell| cell.contains('\n')) && written.matches('"').count() % 2 == 1
            || written.split('"').count() == 2 && !row.iter().any(|cell| cell.contains('"'))
        {
            return Err((
                place,
                "a quotation mark in this row is never closed".to_owned(),
                "close it, and write \"\" for one inside a cell".to_owned(),
            ));
        }
        if row.iter().skip(keys.len()).any(|cell| !cell.is_empty()) {
            return Err((
                place,
                format!("this row has {} cells, and the header has {}", row.len(), keys.len()),
                "put text that holds the separator in \"quotation marks\"".to_owned(),
            ));
        }
        if row.iter().eq(&header) {
            continue;
        }
        // An empty text is kept, since the columns give the film its languages and their order.
        let cells = keys
            .iter()
            .zip(row.iter().chain(std::iter::repeat("")))
            .filter_map(|(key, cell)| Some((key.as_deref()?, cell)))
            .filter(|(key, cell)| !cell.is_empty() || key.starts_with("text"));
        let (headings, cells): (Vec<_>, Vec<_>) = cells.partition(|(key, _)| *key == "scene");
        // A scene's name holds for the rows below it, as it does in merged cells.
        for (_, heading) in headings {
            current = *by_heading.entry(heading.to_owned()).or_insert(scenes.len());
            let number = heading.parse().unwrap_or(current).to_string();
            scenes.extend((current == scenes.len()).then(|| Scene {
                number,
                heading: heading.to_owned(),
                lines: Vec::new(),
            }));
        }
        if cells.iter().any(|cell| !cell.1.is_empty()) {
            scenes[current].lines.push(line(place, &cells));
        }
    }
    scenes.retain(|scene| !scene.lines.is_empty());
    Ok(scenes)
}

/// What a cell or a note gives a key. Reading the line reports one that is still of the wrong kind.
fn value(key: &str, cell: &str) -> Data {
    let number =
        cell.trim_start_matches('\'').replace(',', ".").replace('−', "-").parse().ok().filter(|_| TIMES.contains(&key));
    match (&*cell.to_lowercase(), number) {
        (_, Some(number)) => Data::Number(number),
        ("true" | "yes" | "y" | "x" | "1", _) if FLAGS.contains(&key) => Data::Flag(true),
        ("false" | "no" | "n" | "0", _) if FLAGS.contains(&key) || key == "gesture" => Data::Flag(false),
        ("false", _) if key == "next" => Data::Flag(false),
        (lower, _) if key == "size" => Data::Text(lower.replace([' ', '_'], "-")),
        _ => Data::Text(
            cell.strip_prefix('\'')
                .filter(|_| is_like_formula(cell))
                .unwrap_or(cell)
                .replace("\r\n", "\n")
                .replace(CELL_BREAK, "\n"),
        ),
    }
}

/// Plain `text` is kept under the row's `language`, or else under the language with no name.
pub(super) fn line(place: Place, cells: &[(&str, &str)]) -> Node {
    let (mut entries, mut texts) = (Vec::<Entry>::new(), Vec::new());
    let own = cells.iter().find(|cell| cell.0 == "language").map_or("", |cell| cell.1);
    for &(key, cell) in cells.iter().filter(|cell| cell.0 != "language") {
        match key.strip_prefix("text") {
            Some("") => texts.push(entry(place, own, value(key, cell))),
            Some(language) => texts.push(entry(place, language.trim_start_matches('.'), value(key, cell))),
            None => entries.push(entry(place, key, value(key, cell))),
        }
    }
    entries.extend((!texts.is_empty()).then(|| entry(place, "text", Data::Table(texts))));
    Node::table(place, entries)
}

/// The key and the value of a note such as `gap: 1`, if it is about a key of a line.
pub(super) fn setting(note: &str) -> Option<(String, &str)> {
    let (title, cell) = note.split_once(':')?;
    Some((key_of(title.trim()).filter(|key| key != "scene" && key != "text")?, cell.trim()))
}
