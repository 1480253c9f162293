//! TOML values that remember where they were written.

use crate::diagnostic::{Diagnostic, Place, Severity, TextFile};
use crate::limits;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub place: Place,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Text(String),
    Number(f64),
    Flag(bool),
    Date,
    List(Vec<Node>),
    /// In the order written.
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

impl Node {
    /// Parses the file that has this index in its document.
    pub fn parse(file: &TextFile, index: usize) -> Result<Self, Vec<Diagnostic>> {
        // A value takes far more memory than its text does.
        if file.text().bytes().filter(|byte| b",=".contains(byte)).count() > limits::FILE_VALUES {
            let message = format!("it has more than the limit of {} values", limits::FILE_VALUES);
            let hint = "use fewer keys, or split it with `include`".to_owned();
            return Err(vec![file.diagnose(Severity::Error, Place::new(index, 0..0), message, hint)]);
        }
        let (table, errors) = DeTable::parse_recoverable(file.text());
        if errors.is_empty() {
            return Ok(Self { place: Place::new(index, 0..0), data: table_data(table.into_inner(), index) });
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

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    pub fn flag(&self) -> Option<bool> {
        if let Data::Flag(flag) = self.data { Some(flag) } else { None }
    }

    pub fn list(&self) -> Option<&[Node]> {
        if let Data::List(items) = &self.data { Some(items) } else { None }
    }

    /// A list's items, or this value alone.
    pub fn items(&self) -> &[Node] {
        self.list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.data, Data::Table(_))
    }

    /// A table's entries; none for any other value.
    pub fn entries(&self) -> &[Entry] {
        if let Data::Table(entries) = &self.data { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    /// The entries of the table under `key`.
    pub fn section(&self, key: &str) -> &[Entry] {
        self.get(key).map_or(&[], Self::entries)
    }

    /// For messages: "found …".
    pub fn describe(&self) -> String {
        match &self.data {
            Data::Text(text) => format!("the text {:?}", text.chars().take(40).collect::<String>()),
            Data::Number(number) => format!("the number {number}"),
            Data::Flag(flag) => format!("`{flag}`"),
            Data::Date => "a date or time of day".to_owned(),
            Data::List(items) => format!("a list of {}", items.len()),
            Data::Table(_) => "a table".to_owned(),
        }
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

fn table_data(table: DeTable, file: usize) -> Data {
    let entry = |(key, value): (Spanned<std::borrow::Cow<str>>, _)| Entry {
        place: Place::new(file, key.span()),
        key: key.into_inner().into_owned(),
        node: convert(value, file),
    };
    let mut entries: Vec<Entry> = table.into_iter().map(entry).collect();
    entries.sort_by_key(|entry| entry.place);
    Data::Table(entries)
}

fn convert(value: Spanned<DeValue>, file: usize) -> Node {
    let place = Place::new(file, value.span());
    let data = match value.into_inner() {
        DeValue::String(text) => Data::Text(text.into_owned()),
        DeValue::Integer(integer) => {
            Data::Number(i128::from_str_radix(integer.as_str(), integer.radix()).map_or(f64::INFINITY, |n| n as f64))
        }
        DeValue::Float(float) => Data::Number(float.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Data::Flag(flag),
        DeValue::Datetime(_) => Data::Date,
        DeValue::Array(items) => Data::List(items.into_iter().map(|item| convert(item, file)).collect()),
        DeValue::Table(table) => table_data(table, file),
    };
    Node { place, data }
}
