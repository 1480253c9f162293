//! Changes one line of a script, and leaves the rest of its file as it is.

use super::{Script, extension, fountain, name_key, sheet};
use crate::file::TextFile;
use crate::node::Node;
use csv::{StringRecord, WriterBuilder};
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// A key as a sheet would title it, and its value. An empty value removes it.
    Set(&'a str, &'a str),
    /// A new line after this one: its speaker, the key of its words, and those words.
    AddAfter(&'a str, &'a str, &'a str),
    Remove,
}

/// A script's file, with the lines of all its scenes in the order written.
pub struct ScriptText {
    file: TextFile,
    lines: Vec<Node>,
}

type Splice = (Range<usize>, String);

impl ScriptText {
    pub fn parse(file: TextFile) -> Option<Self> {
        let mut lines = Vec::from_iter(Script::parse(&file, 0).ok()?.scenes.into_iter().flat_map(|scene| scene.lines));
        lines.sort_by_key(|line| line.span().start);
        Some(Self { file, lines })
    }

    pub fn text(&self) -> &str {
        self.file.text()
    }

    /// The index of the line that starts at a byte.
    pub fn index_at(&self, byte: usize) -> Option<usize> {
        self.lines.binary_search_by_key(&byte, |line| line.span().start).ok()
    }

    /// It is `None` if this kind of file cannot hold the change, so that it would not read back as it was meant.
    pub fn changed(&self, index: usize, change: Change) -> Option<Self> {
        let (text, line) = (self.text(), self.lines.get(index)?);
        let mut splices = match &*extension(self.file.path()) {
            "csv" | "tsv" => in_sheet(text, line, change),
            "fountain" => in_screenplay(text, line, change).map(|splice| vec![splice]),
            "yarn" => in_yarn(text, line, change).map(|splice| vec![splice]),
            _ => None,
        }?;
        let (mut new, newline) = (text.to_owned(), if text.contains("\r\n") { "\r\n" } else { "\n" });
        splices.sort_by_key(|splice| splice.0.start);
        for (bytes, words) in splices.into_iter().rev() {
            new.replace_range(bytes, &words.replace("\r\n", "\n").replace('\n', newline));
        }
        let new = Self::parse(TextFile::new(self.file.path().to_owned(), new))?;
        let (count, written) = match change {
            Change::Set(key, value) => (self.lines.len(), Some((index, key, value))),
            Change::AddAfter(_, key, words) => (self.lines.len() + 1, Some((index + 1, key, words))),
            Change::Remove => (self.lines.len() - 1, None),
        };
        let reads_back = |(index, key, value): (usize, &str, &str)| match new.lines[index].get(key).and_then(Node::text)
        {
            _ if key.starts_with("text") => {
                texts(&new.lines[index]).any(|text| text.split_whitespace().eq(value.split_whitespace()))
            }
            Some(own) => name_key(own) == name_key(value),
            None => value.is_empty() == new.lines[index].get(key).is_none(),
        };
        (new.lines.len() == count && written.is_none_or(reads_back)).then_some(new)
    }
}

fn texts(line: &Node) -> impl Iterator<Item = &str> {
    line.get("text").into_iter().flat_map(|text| text.children().chain([text])).filter_map(Node::text)
}

/// The cells of the row that starts at a byte, as they are written, and its bytes less its line break.
fn row_at(text: &str, start: usize, delimiter: u8) -> Option<(Vec<String>, Range<usize>)> {
    let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).from_reader(&text.as_bytes()[start..]);
    let mut row = StringRecord::new();
    reader.read_record(&mut row).ok()?;
    let written = text.get(start..start + reader.position().byte() as usize)?.trim_end_matches(['\r', '\n']);
    Some((row.iter().map(str::to_owned).collect(), start..start + written.len()))
}

fn in_sheet(text: &str, line: &Node, change: Change) -> Option<Vec<Splice>> {
    let (delimiter, (header, _)) =
        sheet::DELIMITERS.iter().find_map(|&own| Some((own, sheet::header_with(text, own)?)))?;
    let (_, header_bytes) = row_at(text, header.position()?.byte() as usize, delimiter)?;
    let (mut cells, bytes) = row_at(text, line.span().start, delimiter)?;
    let (mut keys, mut splices) = (Vec::from_iter(header.iter().map(sheet::key_of)), Vec::new());
    let column = |keys: &[Option<String>], key: &str| {
        keys.iter().position(|own| own.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(key)))
    };
    // A sheet may give the language of its one `text` column in each row.
    let own_text =
        column(&keys, "language").and_then(|column| cells.get(column)).map(|cell| format!("text.{}", cell.trim()));
    let values = match change {
        Change::Set(key, value) => vec![(key, value)],
        Change::AddAfter(who, key, words) => {
            let is_language = |index: usize| column(&keys, "language") == Some(index);
            cells.iter_mut().enumerate().filter(|cell| !is_language(cell.0)).for_each(|cell| cell.1.clear());
            vec![("who", who), (key, words)]
        }
        // The rows below would lose their scene with this row's.
        Change::Remove => {
            match column(&keys, "scene").filter(|&scene| cells.get(scene).is_some_and(|cell| !cell.is_empty())) {
                Some(scene) => {
                    cells.iter_mut().enumerate().filter(|cell| cell.0 != scene).for_each(|cell| cell.1.clear());
                    Vec::new()
                }
                None => return Some(vec![(without_line_break(text, bytes), String::new())]),
            }
        }
    };
    for (key, value) in values {
        let key = if own_text.as_deref() == Some(key) { "text" } else { key };
        let index = column(&keys, key).unwrap_or_else(|| {
            splices.push((header_bytes.end..header_bytes.end, format!("{}{key}", char::from(delimiter))));
            keys.push(Some(key.to_owned()));
            keys.len() - 1
        });
        cells.resize(cells.len().max(index + 1), String::new());
        cells[index] = sheet::as_text_cell(value);
    }
    let mut writer = WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(&cells).ok()?;
    let row = String::from_utf8(writer.into_inner().ok()?).ok()?.trim_end_matches('\n').to_owned();
    splices.push(if let Change::AddAfter(..) = change {
        (bytes.end..bytes.end, format!("\n{row}"))
    } else {
        (bytes, row)
    });
    Some(splices)
}

/// Some rows, with the line break before them.
fn without_line_break(text: &str, rows: Range<usize>) -> Range<usize> {
    let before = text[..rows.start].trim_end_matches([' ', '\t']);
    let before = before.strip_suffix('\n').unwrap_or(before);
    before.strip_suffix('\r').unwrap_or(before).len()..rows.end
}

fn in_screenplay(text: &str, line: &Node, change: Change) -> Option<Splice> {
    let ((bare, notes), at) = (fountain::without_remarks(text, 0).ok()?, line.span().start);
    let speech = fountain::paragraphs(&bare).into_iter().find(|rows| rows.iter().any(|row| row.bytes.start == at))?;
    let (cue, lines) = (&speech[0], Vec::from_iter(fountain::lines_of(&speech[1..])));
    let index = lines.iter().position(|rows| rows.iter().any(|row| row.bytes.start >= at))?;
    let (rows, last) = (lines[index], lines[index].last()?.bytes.end);
    // A row's own bytes may stop short of the end of a note.
    let end = text[last..].find(['\r', '\n']).map_or(text.len(), |rest| last + rest);
    let (said, start) =
        (rows.iter().find(|row| !row.is_remark())?.bytes.start, if index == 0 { cue } else { &rows[0] }.bytes.start);
    let notes_from = |from: usize| notes.iter().filter(move |note| (from..end).contains(&note.0));
    let escaped =
        |words: &str| words.split_whitespace().collect::<Vec<_>>().join(" ").replace('*', "\\*").replace('_', "\\_");
    let as_cue = |who: &str| {
        if who.contains(char::is_lowercase) || who.contains(char::is_uppercase) {
            who.to_uppercase()
        } else {
            format!("@{who}")
        }
    };
    Some(match change {
        Change::Set("text", words) => {
            (said..end, notes_from(said).fold(escaped(words), |all, note| format!("{all} [[{}]]", note.1)))
        }
        Change::Set(key, value) => match notes_from(start)
            .find(|note| sheet::setting(note.1).is_some_and(|setting| setting.0 == key))
        {
            Some(&(at, note)) if value.is_empty() => {
                (text[..at].trim_end_matches(' ').len()..at + note.len() + 4, String::new())
            }
            Some(&(at, note)) => (at + 2..at + 2 + note.len(), format!("{key}: {value}")),
            None if key == "who" && lines.len() == 1 => {
                let written = &text[cue.bytes.clone()];
                let name = written[..written.find(['(', '^', '[']).unwrap_or(written.len())].trim_end();
                (cue.bytes.start + name.len() - name.trim_start().len()..cue.bytes.start + name.len(), as_cue(value))
            }
            None => (end..end, format!(" [[{key}: {value}]]")),
        },
        Change::AddAfter(who, _, words) => {
            let resumed =
                if index + 1 < lines.len() { format!("\n\n{}", cue.text.trim_end_matches('^')) } else { String::new() };
            (end..end, format!("\n\n{}\n{}{resumed}", as_cue(who), escaped(words)))
        }
        Change::Remove if lines.len() == 1 => (text[..start].trim_end().len()..end, String::new()),
        Change::Remove => (without_line_break(text, rows[0].bytes.start..end), String::new()),
    })
}

fn in_yarn(text: &str, line: &Node, change: Change) -> Option<Splice> {
    let row = line.span().start..line.span().start + text[line.span()].trim_end().len();
    let escaped = |words: &str| {
        words
            .chars()
            .flat_map(|letter| "\\#<>/".contains(letter).then_some('\\').into_iter().chain([letter]))
            .collect::<String>()
    };
    Some(match change {
        Change::Set("text", words) => {
            let old = texts(line).next()?;
            let start = row.start + text[row].rfind(old)?;
            (start..start + old.len(), escaped(words))
        }
        Change::Set("id", id) if line.get("id").is_none() => (row.end..row.end, format!(" #line:{id}")),
        Change::Set(..) => return None,
        Change::AddAfter(who, _, words) => {
            let indent = &text[text[..row.start].rfind('\n').map_or(0, |at| at + 1)..row.start];
            (row.end..row.end, format!("\n{indent}{who}: {}", escaped(words)))
        }
        Change::Remove => (without_line_break(text, row), String::new()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(name: &str, text: &str, index: usize, change: Change) -> Option<String> {
        let script = ScriptText::parse(TextFile::new(name.into(), text.to_owned())).unwrap();
        script.changed(index, change).map(|script| script.text().to_owned())
    }

    #[test]
    fn a_sheet_changes_in_one_row() {
        const SHEET: &str = "Act one\r\n\r\nScene;Who;Text;Notes\r\n1;Ana;\"Two\r\nrows\"; kept \r\n;Bo;No.;\r\n";
        for (index, change, old, new) in [
            (0, Change::Set("text", "=A1; \"so\""), "\"Two\r\nrows\"", "\"'=A1; \"\"so\"\"\""),
            (0, Change::AddAfter("Cy", "text", "Yes."), "kept \r\n", "kept \r\n;Cy;Yes.;\r\n"),
            (0, Change::Remove, "Ana;\"Two\r\nrows\"; kept ", ";;"),
            (1, Change::Remove, ";Bo;No.;\r\n", ""),
        ] {
            assert_eq!(changed("a.csv", SHEET, index, change), Some(SHEET.replace(old, new)));
        }
        let translated = SHEET.replace("Notes", "Notes;text.fr").replace("No.;", "No.;;Non.");
        assert_eq!(changed("a.csv", SHEET, 1, Change::Set("text.fr", "Non.")), Some(translated));
    }

    #[test]
    fn a_screenplay_keeps_its_notes_and_directions() {
        const PLAY: &str =
            "INT. ROOM\n\nANA\nOne *two*\nthree. [[id: a]]\n(beat)\nFour.\n\nBO (O.S.)\nNo.\n\nThey leave.\n";
        for (index, change, old, new) in [
            (0, Change::Set("text", "2 * 3"), "One *two*\nthree.", "2 \\* 3"),
            (0, Change::Set("id", "b"), "id: a", "id: b"),
            (1, Change::Set("size", "wide"), "Four.", "Four. [[size: wide]]"),
            (2, Change::Set("who", "cy"), "BO", "CY"),
            (0, Change::AddAfter("bo", "text", "Wait."), "\n(beat)", "\n\nBO\nWait.\n\nANA\n(beat)"),
            (1, Change::Remove, "\n(beat)\nFour.", ""),
            (2, Change::Remove, "BO (O.S.)\nNo.\n\n", ""),
        ] {
            assert_eq!(changed("a.fountain", PLAY, index, change), Some(PLAY.replace(old, new)));
        }
        for markup in ["(only a remark)", "a [[who: cy]]"] {
            assert_eq!(changed("a.fountain", PLAY, 2, Change::Set("text", markup)), None);
        }
    }
}
