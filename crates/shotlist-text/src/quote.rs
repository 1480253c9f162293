//! Names and text as TOML, so that nothing a user typed can turn into more keys.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

/// A name as one TOML key, in quotes only if it needs them.
pub fn key(name: &str) -> String {
    name.to_toml_key()
}

/// Text in double quotes, on one line.
pub fn text(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// Text in single quotes, if those can hold it.
pub fn literal(text: &str) -> Option<String> {
    TomlStringBuilder::new(text).as_literal().map(|literal| literal.to_toml_value())
}

/// An inline table of keys and values that are TOML already.
pub fn table(fields: &[(&str, String)]) -> String {
    format!("{{ {} }}", fields.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", "))
}
