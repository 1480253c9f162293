//! Writes a built table as TOML that a person would be happy to edit.

use super::{Inner, Table, Value};
use shotlist_text::quote;
use std::fmt::Write;

/// Longer lines are broken, a list item to a line.
const WIDTH: usize = 120;

impl Table {
    /// It as a readable TOML file. Every number reads back to the same bits.
    pub fn to_toml(&self) -> String {
        let mut text = self.comment.clone();
        let is_section =
            |(key, value): &&(String, Value)| value.table().is_some() || (key == "shots" && value.tables().is_some());
        self.entries
            .iter()
            .filter(|entry| !is_section(entry))
            .for_each(|(key, value)| write_pair(&mut text, &quote::key(key), value));
        // Shots come last, as an author would write them.
        for (key, table) in self.entries.iter().filter_map(|(key, value)| Some((key, value.table()?))) {
            let by_name = !["camera", "lens", "light", "effects", "signals", "visor"].contains(&key.as_str());
            match table.entries.iter().map(|(name, value)| Some((name, value.table()?))).collect::<Option<Vec<_>>>() {
                Some(named) if by_name => named.iter().for_each(|(name, table)| {
                    table.write_section(&mut text, &format!("[{}.{}]", quote::key(key), quote::key(name)))
                }),
                _ => table.write_section(&mut text, &format!("[{}]", quote::key(key))),
            }
        }
        let shots = self.entries.iter().filter(|(key, _)| key == "shots").filter_map(|(_, shots)| shots.tables());
        shots.flatten().for_each(|shot| shot.write_section(&mut text, "[[shots]]"));
        text
    }

    fn write_section(&self, text: &mut String, header: &str) {
        _ = writeln!(text, "\n{}{header}", self.comment);
        for (key, value) in &self.entries {
            let depth = match (header, key.as_str()) {
                ("[[shots]]", "actors") => 2,
                ("[[shots]]", "camera" | "effects" | "overlays" | "titles") => 1,
                _ => 0,
            };
            write_dotted(text, quote::key(key), value, depth);
        }
    }
}

impl Value {
    fn tables(&self) -> Option<Vec<&Table>> {
        if let Inner::List(items) = &self.0 { items.iter().map(Self::table).collect() } else { None }
    }

    fn write(&self, text: &mut String, broken: bool) {
        match &self.0 {
            Inner::Number(number) if number.is_nan() => text.push_str("nan"),
            Inner::Number(number)
                if number.fract() == 0.0 && number.abs() < 1e15 && number.to_bits() != (-0.0f64).to_bits() =>
            {
                _ = write!(text, "{number}")
            }
            Inner::Number(number) => _ = write!(text, "{number:?}"),
            Inner::Flag(flag) => _ = write!(text, "{flag}"),
            Inner::Text(words) => text.push_str(&quote::text(words)),
            Inner::List(items)
                if broken && items.iter().any(|item| matches!(item.0, Inner::Table(_) | Inner::List(_))) =>
            {
                text.push_str("[\n");
                for item in items {
                    text.push_str("  ");
                    item.write(text, false);
                    text.push_str(",\n");
                }
                text.push(']');
            }
            Inner::List(items) => {
                text.push('[');
                for (index, item) in items.iter().enumerate() {
                    text.push_str(if index > 0 { ", " } else { "" });
                    item.write(text, false);
                }
                text.push(']');
            }
            Inner::Table(table) => {
                text.push('{');
                for (index, (key, value)) in table.entries.iter().enumerate() {
                    _ = write!(text, "{} {} = ", if index > 0 { "," } else { "" }, quote::key(key));
                    value.write(text, broken);
                }
                text.push_str(if table.entries.is_empty() { "}" } else { " }" });
            }
        }
    }
}

fn write_dotted(text: &mut String, path: String, value: &Value, depth: usize) {
    match value.table().filter(|table| depth > 0 && !table.entries.is_empty()) {
        Some(table) => table
            .entries
            .iter()
            .for_each(|(key, value)| write_dotted(text, format!("{path}.{}", quote::key(key)), value, depth - 1)),
        None => write_pair(text, &path, value),
    }
}

fn write_pair(text: &mut String, key: &str, value: &Value) {
    let start = text.len();
    for broken in [false, true] {
        text.truncate(start);
        _ = write!(text, "{key} = ");
        value.write(text, broken);
        if text.len() - start <= WIDTH {
            break;
        }
    }
    text.push('\n');
}
