//! Writing TOML that reads back to the same bits.

use std::fmt::{Display, Write};

use crate::evil::{Archive, AssetId};

pub(super) struct Text<'a> {
    text: String,
    names: Option<&'a Archive>,
}

impl<'a> Text<'a> {
    pub fn new(names: Option<&'a Archive>) -> Self {
        Self { text: String::new(), names }
    }

    pub fn line(&mut self, line: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{line}");
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        self.line(format_args!("{key} = {value}"));
    }

    pub fn explain(&mut self, key: &str, value: impl Display, comment: &str) {
        self.set(key, format_args!("{value}  # {comment}"));
    }

    /// Writes bytes of no known meaning, unless they are as `usual`.
    pub fn bytes(&mut self, key: &str, bytes: &[u8], usual: &[u8]) {
        if bytes != usual {
            self.set(key, format_args!("{bytes:?}"));
        }
    }

    pub fn id(&self, id: AssetId) -> String {
        let name = self.names.and_then(|archive| archive.get(id)).map(|asset| asset.name());
        match name.filter(|name| AssetId::of(name) == id && AssetId::from_hex(name).is_none()) {
            Some(name) => toml_edit::Value::from(name).to_string(),
            None if id == AssetId::NONE => "\"\"".to_owned(),
            None => format!("\"{id}\""),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// A number where one reads back exactly, and otherwise the bits.
pub(super) fn float(value: f32) -> String {
    let decimal = format!("{value:?}");
    let reads_back = decimal.parse::<f64>().is_ok_and(|wide| (wide as f32).to_bits() == value.to_bits());
    if value.is_finite() && reads_back { decimal } else { bits(value.to_bits()) }
}

pub(super) fn floats(values: &[f32]) -> String {
    list(values.iter().map(|&value| float(value)))
}

pub(super) fn bits(word: u32) -> String {
    format!("\"0x{word:08X}\"")
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

/// A name where there is one, and otherwise the number.
pub(super) fn named(name: Option<&str>, number: impl Display) -> String {
    name.map_or_else(|| number.to_string(), |name| format!("\"{name}\""))
}
