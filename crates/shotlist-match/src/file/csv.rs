//! A plain table, which any spreadsheet opens. What JSON keeps in its header is in one cell of the `header` column.

use super::{Header, LIMITS, OUTLINE, is_measurement, numbers_of, row_from};
use crate::{Row, Track};
use csv::{ReaderBuilder, StringRecord, Trim};
use std::collections::{BTreeMap, BTreeSet};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

pub(super) fn parse(text: &str) -> Result<(Header, Vec<Row>), String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (names_line, delimiter, columns) = find_names(&text)?;
    let table = text.splitn(names_line + 1, '\n').last().unwrap_or_default();
    let (mut header, mut rows) = (Header::default(), Vec::<Row>::new());
    let mut reader = reader(table, delimiter);
    let mut records = reader.records();
    records.next();
    while let Some(record) = records.next() {
        let end = records.reader().position();
        let ended_line = table.as_bytes()[..end.byte() as usize].ends_with(b"\n");
        let line = names_line as u64 + end.line() - u64::from(ended_line);
        let at_line = |cause: String| format!("line {line}: {cause}");
        let record = record.map_err(|error| at_line(error.to_string()))?;
        if record.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(at_line(format!("{} cells, but only {} columns have names", record.len(), columns.len())));
        }
        if record.get(0).is_some_and(|cell| cell.starts_with('#')) || names_of(&record) == columns {
            continue;
        }
        let is_share = |name: &str| OUTLINE.contains(&name);
        let decimal_comma = columns.iter().zip(&record).any(|(name, cell)| is_share(name) && cell.contains(','));
        let mut numbers = BTreeMap::new();
        for (name, cell) in columns.iter().zip(&record).filter(|(_, cell)| !is_absent(cell)) {
            if name == "header" {
                let value = serde_json::from_str(cell).map_err(|error| format!("`header` is not JSON: {error}"));
                header = value.and_then(|value| Header::read(&value)).map_err(at_line)?;
            } else if is_measurement(name) {
                let value = number(name, cell, decimal_comma).ok_or_else(|| {
                    let hint = if cell.contains(',') { "; write it with no thousands separator" } else { "" };
                    at_line(format!("`{name}` is `{cell}`, not a number{hint}"))
                })?;
                numbers.insert(name.as_str(), value);
            }
        }
        if !numbers.is_empty() {
            rows.push(row_from(&numbers, rows.last().map(|row| row.frame)).map_err(at_line)?);
        }
    }
    Ok((header, rows))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes())
}

/// The line that names the columns, which a title may precede; its delimiter; and the names.
fn find_names(text: &str) -> Result<(usize, u8, Vec<String>), String> {
    for (index, line) in text.lines().enumerate().take(100) {
        for delimiter in *b",;\t|" {
            let Some(Ok(record)) = reader(line, delimiter).into_records().next() else { continue };
            let names = names_of(&record);
            let has = |key: &str| names.iter().any(|name| name == key);
            if !has("frame") || names.len() < 2 {
                continue;
            }
            if let Some(missing) = OUTLINE.iter().find(|key| !has(key)) {
                return Err(format!(
                    "line {}: there is no column `{missing}`; expected frame, cx, cy, w, h, area",
                    index + 1
                ));
            }
            let mut seen = BTreeSet::new();
            if let Some(name) = names.iter().find(|name| is_measurement(name) && !seen.insert(*name)) {
                return Err(format!("line {}: two columns are named `{name}`", index + 1));
            }
            return Ok((index, delimiter, names));
        }
    }
    Err("not a track: expected a JSON object, or a table with the columns frame, cx, cy, w, h and area".into())
}

/// Column names, in the case that is read. A landmark keeps the case of its own name.
fn names_of(record: &StringRecord) -> Vec<String> {
    let name = |cell: &str| {
        let cell = cell.trim_matches('"');
        let cell = cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(cell);
        match cell.rsplit_once(['_', ' ']) {
            Some((landmark, axis @ ("x" | "y" | "X" | "Y"))) => format!("{landmark}_{}", axis.to_lowercase()),
            _ => cell.to_lowercase(),
        }
    };
    record.iter().map(name).collect()
}

fn is_absent(cell: &str) -> bool {
    ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// `decimal_comma` is whether the rest of the row shows that a comma is the decimal mark.
fn number(column: &str, cell: &str, decimal_comma: bool) -> Option<f64> {
    let cell = cell.trim_matches('"').replace('\u{2212}', "-");
    let (cell, scale) = cell.strip_suffix('%').map_or((&*cell, 1.0), |percent| (percent.trim_end(), 100.0));
    // Only these columns reach a thousand, so only here could a comma be grouping digits.
    let grouped = ["frame", "range"].contains(&column) && cell.rsplit_once(',').is_some_and(|(_, end)| end.len() == 3);
    let value: f64 = cell.replace(',', ".").parse().ok()?;
    ((decimal_comma || !grouped) && value.is_finite()).then_some(value / scale)
}

impl Track {
    /// The track as CSV. An empty cell is a measurement that is absent.
    pub fn to_csv(&self) -> String {
        let rows: Vec<BTreeMap<String, f64>> =
            self.rows.iter().map(|row| numbers_of(row).into_iter().collect()).collect();
        let used: BTreeSet<&str> = rows.iter().flat_map(BTreeMap::keys).map(String::as_str).chain(OUTLINE).collect();
        let plain = LIMITS.map(|limit| limit.0);
        let marks = used.iter().copied().filter(|key| !plain.contains(key));
        let columns: Vec<&str> = plain.into_iter().filter(|key| used.contains(key)).chain(marks).collect();

        let names = ["frame"].iter().chain(&columns).chain(&["fault", "header"]);
        let mut records: Vec<Vec<String>> =
            vec![names.map(|&name| if name.starts_with(FORMULA) { format!("'{name}") } else { name.into() }).collect()];
        for ((row, numbers), fault) in self.rows.iter().zip(&rows).zip(self.faults()) {
            let cells = columns.iter().map(|&key| numbers.get(key).map(f64::to_string).unwrap_or_default());
            let fault = fault.map(|fault| fault.name().to_owned()).unwrap_or_default();
            records.push([row.frame.to_string()].into_iter().chain(cells).chain([fault, String::new()]).collect());
        }
        records.resize(records.len().max(2), vec![String::new(); columns.len() + 3]);
        records[1][columns.len() + 2] = serde_json::json!(Header::of(self)).to_string();

        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in records {
            writer.write_record(record).expect("the records are equally long, and go to memory");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("the records go to memory")).into_owned()
    }
}
