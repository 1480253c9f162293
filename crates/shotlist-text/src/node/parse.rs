//! From a file's text to its tree.

use super::size::too_large;
use super::{Data, Entry, Layout, Node};
use crate::diagnostic::{Diagnostic, Severity};
use crate::file::TextFile;
use crate::limits;
use crate::place::Place;
use std::borrow::Cow;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// In a file up to this size, every syntax error is reported. In a larger one, only the first is.
const RECOVERED_BYTES: usize = 1 << 20;

impl Node {
    /// Parses the file that has this index in its document.
    pub fn parse(file: &TextFile, index: usize) -> Result<Self, Vec<Diagnostic>> {
        if let Some(message) = too_large(file.text()) {
            let hint = "use fewer keys, or split it with `include`".to_owned();
            return Err(vec![file.diagnose(Severity::Error, Place::new(index, 0..0), message, hint)]);
        }
        // Going on past an error keeps every later one, and a large file of nonsense has millions.
        let (table, errors) = if file.text().len() <= RECOVERED_BYTES {
            DeTable::parse_recoverable(file.text())
        } else {
            DeTable::parse(file.text())
                .map_or_else(|error| (Spanned::new(0..0, DeTable::new()), vec![error]), |table| (table, Vec::new()))
        };
        if errors.is_empty() {
            let entries = entries(table.into_inner(), file.text(), index);
            return Ok(Self { reach: [0, file.text().len() as u32], ..Self::table(Place::new(index, 0..0), entries) });
        }
        let mut list: Vec<Diagnostic> = Vec::new();
        for error in errors.iter().take(limits::ERRORS) {
            let place = Place::new(index, error.span().unwrap_or(0..0));
            let line = file.locate(place).line;
            // One slip upsets the rest of its line; only the first complaint is of use.
            if list.iter().all(|earlier| earlier.location.line != line) {
                let hint = syntax_hint(error.message(), file.text().lines().nth(line - 1).unwrap_or(""));
                list.push(file.diagnose(Severity::Error, place, error.message().to_owned(), hint.to_owned()));
            }
        }
        Err(list)
    }
}

fn syntax_hint(message: &str, line: &str) -> &'static str {
    let decimal_comma =
        line.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
    if message.contains("duplicate") {
        "each name and key may be defined once; rename or remove one"
    } else if message.contains("escape") || (message.contains("unicode") && line.contains('\\')) {
        "a backslash starts an escape; write paths with `/`, or put them in 'single quotes'"
    } else if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes, not curly ones"
    } else if line.contains('\r') {
        "its lines end in a lone carriage return; save it with LF or CRLF line ends"
    } else if line.contains('\u{a0}') {
        "this line has a non-breaking space; use a plain one"
    } else if line.starts_with("```") {
        "remove the Markdown fence"
    } else if line.contains(';') {
        "separate values with commas, not semicolons, and write decimals with a point"
    } else if decimal_comma {
        "write decimals with a point, not a comma"
    } else {
        "this is TOML: text goes in quotes, lists in [ ] and inline tables in { }, with commas between items"
    }
}

fn entries(table: DeTable, text: &str, file: usize) -> Vec<Entry> {
    let entry = |(key, value): (Spanned<Cow<str>>, _)| {
        let mut node = convert(value, text, file);
        node.reach = union(node.reach, [key.span().start as u32, key.span().end as u32]);
        Entry { place: Place::new(file, key.span()), key: key.into_inner().into_owned(), node }
    };
    let mut entries: Vec<Entry> = table.into_iter().map(entry).collect();
    entries.sort_by_key(|entry| entry.place);
    entries
}

fn convert(value: Spanned<DeValue>, text: &str, file: usize) -> Node {
    let span = value.span();
    let data = match value.into_inner() {
        DeValue::String(value) => {
            Data::Text(with_lf_line_ends(&text[span.clone()]).unwrap_or_else(|| value.into_owned()))
        }
        DeValue::Integer(integer) => {
            Data::Number(i128::from_str_radix(integer.as_str(), integer.radix()).map_or(f64::INFINITY, |n| n as f64))
        }
        DeValue::Float(float) => Data::Number(float.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Data::Flag(flag),
        DeValue::Datetime(_) => Data::Date,
        DeValue::Array(items) => Data::List(items.into_iter().map(|item| convert(item, text, file)).collect()),
        DeValue::Table(table) => Data::Table(entries(table, text, file)),
    };
    // The parser does not say how a table was written, but its first byte does.
    let layout = match (&data, text.as_bytes().get(span.start)) {
        (Data::Table(_), Some(b'{')) => Layout::Inline,
        (Data::Table(_), Some(b'[')) => Layout::Section,
        (Data::Table(_), _) => Layout::Dotted,
        (Data::List(items), _) if items.first().is_some_and(|first| !first.is_inline()) => Layout::Sections,
        _ => Layout::Inline,
    };
    let mut node = Node { reach: [span.start as u32, span.end as u32], place: Place::new(file, span), data, layout };
    if !node.is_inline() {
        node.reach = node.children().map(|child| child.reach).fold(node.reach, union);
    }
    node
}

/// The value of a string that has CRLF line ends in it, as if they were LF. A `\r` that is written as an escape stays.
fn with_lf_line_ends(source: &str) -> Option<String> {
    let source = source.contains('\r').then(|| source.replace("\r\n", "\n"))?;
    DeValue::parse(&source).ok()?.get_ref().as_str().map(str::to_owned)
}

fn union(a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
