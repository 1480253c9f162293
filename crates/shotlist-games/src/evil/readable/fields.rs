//! Reading a TOML table key by key, with errors that name the line.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike, Value};

use crate::error::{Error, Result, suggestion};
use crate::evil::AssetId;
use crate::evil::id::parse_hex;

/// A value, or what was expected instead.
type Parsed<T> = std::result::Result<T, String>;

pub(super) fn parse(text: &str) -> Result<Document<&str>> {
    Document::parse(text).map_err(|error| Error::on_line(line_of(text, error.span()), error.message()))
}

pub(super) struct Fields<'a> {
    text: &'a str,
    table: &'a dyn TableLike,
    span: Option<Range<usize>>,
    known: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a str, table: &'a dyn TableLike) -> Self {
        Self { text, table, span: None, known: Vec::new() }
    }

    pub fn get<T>(&mut self, key: &'static str, read: impl Fn(&Value) -> Parsed<T>) -> Result<Option<T>> {
        self.known.push(key);
        let parsed = self.table.get(key).map(|item| item.as_value().map_or(Err("a value, not a table".into()), read));
        parsed.transpose().map_err(|expected| self.error(key, format!("should be {expected}")))
    }

    /// Overwrites `value` if the key is there.
    pub fn update<T>(&mut self, key: &'static str, value: &mut T, read: impl Fn(&Value) -> Parsed<T>) -> Result<()> {
        if let Some(found) = self.get(key, read)? {
            *value = found;
        }
        Ok(())
    }

    pub fn require<T>(&mut self, key: &'static str, read: impl Fn(&Value) -> Parsed<T>) -> Result<T> {
        let typed = self.table.iter().map(|(typed, _)| typed);
        let mistyped =
            typed.filter(|typed| !self.known.contains(typed)).find(|typed| !suggestion(typed, [key]).is_empty());
        self.get(key, read)?.ok_or_else(|| match mistyped {
            Some(typed) => self.error(typed, format!("is here, but `{key}` is missing")),
            None => self.error(key, "is missing"),
        })
    }

    /// Reads a list of tables, written either inline or as `[[key]]`.
    pub fn each<T>(&mut self, key: &'static str, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.known.push(key);
        let tables: Option<Vec<(&dyn TableLike, _)>> = match self.table.get(key) {
            None => Some(Vec::new()),
            Some(Item::ArrayOfTables(tables)) => Some(tables.iter().map(|table| (table as _, table.span())).collect()),
            Some(item) => item.as_array().and_then(|array| {
                array.iter().map(|value| Some((value.as_inline_table()? as _, value.span()))).collect()
            }),
        };
        let read_one = |(table, span)| {
            let mut fields = Self { span, ..Self::new(self.text, table) };
            let value = read(&mut fields)?;
            fields.finish().map(|()| value)
        };
        tables.ok_or_else(|| self.error(key, "should be a list of tables"))?.into_iter().map(read_one).collect()
    }

    /// Refuses any key that nobody asked for.
    pub fn finish(&self) -> Result<()> {
        match self.table.iter().find(|(key, _)| !self.known.contains(key)) {
            Some((key, _)) => Err(self.error(key, format!("is not a key here{}", suggestion(key, self.known.clone())))),
            None => Ok(()),
        }
    }

    pub fn error(&self, key: &str, problem: impl AsRef<str>) -> Error {
        let span = self.table.key(key).and_then(|key| key.span()).or(self.span.clone());
        Error::on_line(line_of(self.text, span), format!("`{}` {}", key.escape_debug(), problem.as_ref()))
    }
}

fn line_of(text: &str, span: Option<Range<usize>>) -> usize {
    1 + text.bytes().take(span.map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count()
}

pub(super) fn integer<T: TryFrom<i64>>(value: &Value) -> Parsed<T> {
    let number = value.as_integer().and_then(|number| T::try_from(number).ok());
    number.ok_or_else(|| format!("a whole number that fits {} bits", 8 * size_of::<T>()))
}

/// A number, or its bits in quotes.
pub(super) fn float(value: &Value) -> Parsed<f32> {
    let number = value.as_float().or(value.as_integer().map(|number| number as f64)).map(|number| number as f32);
    let bits = value.as_str().and_then(parse_hex).map(f32::from_bits);
    number.filter(|number| number.is_finite()).or(bits).ok_or_else(|| "a finite number".to_owned())
}

pub(super) fn floats<const N: usize>(value: &Value) -> Parsed<[f32; N]> {
    array(float)(value)
}

/// A name, a `0x` id, or `""` for none.
pub(super) fn id(value: &Value) -> Parsed<AssetId> {
    let expected = || "an asset's name, or its id as \"0x\" and up to eight hex digits".to_owned();
    match value.as_str() {
        Some(text) if text.starts_with("0x") || text.starts_with("0X") => AssetId::from_hex(text).ok_or_else(expected),
        Some(name) => Ok(AssetId::of(name)),
        None => integer(value).map(AssetId::new).map_err(|_| expected()),
    }
}

pub(super) fn list<T>(read: impl Fn(&Value) -> Parsed<T>) -> impl Fn(&Value) -> Parsed<Vec<T>> {
    move |value| {
        let items = value.as_array().ok_or("a list in square brackets")?.iter().map(&read);
        items.collect::<Parsed<_>>().map_err(|expected| format!("a list in which each is {expected}"))
    }
}

pub(super) fn array<T, const N: usize>(read: impl Fn(&Value) -> Parsed<T>) -> impl Fn(&Value) -> Parsed<[T; N]> {
    move |value| {
        list(&read)(value)?.try_into().map_err(|found: Vec<T>| format!("a list of {N}, not of {}", found.len()))
    }
}

/// The index of one of `names`, in any letter case.
pub(super) fn choice(names: &[&str]) -> impl Fn(&Value) -> Parsed<usize> {
    move |value| {
        let typed = value.as_str().unwrap_or_default();
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(typed));
        index.ok_or_else(|| format!("one of {}{}", names.join(", "), suggestion(typed, names.iter().copied())))
    }
}

/// A number, or one of `names`, whose index `number` turns into one.
pub(super) fn named<T: TryFrom<i64>>(names: &[&str], number: impl Fn(usize) -> T) -> impl Fn(&Value) -> Parsed<T> {
    move |value| if value.is_integer() { integer(value) } else { choice(names)(value).map(&number) }
}
