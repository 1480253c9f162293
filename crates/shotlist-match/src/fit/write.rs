//! A fit as TOML, alone or in a film.

use super::{Beats, Line};
use crate::Error;
use shotlist_math::{Interpolation, Rate};
use toml_edit::{Decor, DocumentMut, Item, Key, RawString, Table, TableLike, Value};

/// How a track's frames become times in a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The track's frame on which the shot starts.
    pub start: f64,
    /// The track's rate, to write seconds; `None` writes frames, for a film of the same rate.
    pub rate: Option<Rate>,
}

impl Timing {
    /// Times counted from a frame of the track.
    pub fn new(start: f64, rate: Option<Rate>) -> Self {
        Self { start, rate }
    }

    fn at(&self, frame: f64) -> String {
        let tidy = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        match self.rate {
            Some(rate) => number(tidy((frame - self.start) / rate.fps())),
            None => format!("\"{}f\"", tidy(frame - self.start)),
        }
    }
}

/// A fit as an actor's `position`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The keys of `position`, with their values as TOML.
    entries: Vec<(&'static str, String)>,
}

impl Beats {
    /// The beats as a `position`.
    pub fn placement(&self, timing: &Timing) -> Placement {
        let beats = list(self.beats.iter().map(|beat| {
            let [x, y, range] = [beat.mark[0], beat.mark[1], beat.range].map(number);
            format!("at = {}, x = {x}, y = {y}, range = {range}", timing.at(beat.frame as f64))
        }));
        let spline = match self.spline {
            Interpolation::CatmullRom => Some("catmull-rom"),
            Interpolation::Linear => Some("linear"),
            Interpolation::Step => Some("step"),
            _ => None,
        };
        Placement {
            entries: [("screen", beats)]
                .into_iter()
                .chain(spline.map(|name| ("spline", format!("\"{name}\""))))
                .collect(),
        }
    }
}

impl Line {
    /// The line as a `position`.
    pub fn placement(&self, timing: &Timing) -> Placement {
        let [anchor, direction] = [self.anchor, self.direction].map(|vector| vector.map(number).join(", "));
        let advance =
            list(self.advance.iter().map(|&(frame, s)| format!("at = {}, value = {}", timing.at(frame), number(s))));
        let line = format!("{{ anchor = [{anchor}], direction = [{direction}], advance = {advance} }}");
        Placement { entries: vec![("line", line)] }
    }
}

fn list(tables: impl Iterator<Item = String>) -> String {
    format!("[\n{}]", tables.map(|table| format!("  {{ {table} }},\n")).collect::<String>())
}

/// A whole number has no point, unless TOML's integers could not hold it.
fn number(value: f64) -> String {
    if value.abs() < 1e15 { (value + 0.0).to_string() } else { format!("{value:e}") }
}

impl Placement {
    /// Lines to paste under a `[[shots]]`.
    pub fn to_toml(&self, actor: &str) -> String {
        self.entries
            .iter()
            .map(|(key, value)| format!("actors.{}.position.{key} = {value}\n", Key::new(actor)))
            .collect()
    }

    /// A film's text with this as an actor's position in a shot, which is counted among those of that text alone.
    ///
    /// Everything else keeps its comments and layout. Comments in the position that is replaced move above the new one.
    pub fn write_into(&self, film: &str, shot: usize, actor: &str) -> Result<String, Error> {
        let mut document: DocumentMut = film.parse().map_err(|error| Error::new(format!("{error}")))?;
        let no_table = || Error::new(format!("shot {} is not a table in which `actors.{actor}` can be set", shot + 1));
        let mut item = document.get_mut("shots").and_then(|shots| shots.get_mut(shot)).ok_or_else(no_table)?;
        for key in ["actors", actor] {
            let inline = item.is_inline_table();
            item = item.as_table_like_mut().ok_or_else(no_table)?.entry(key).or_insert(dotted(inline));
        }
        let inline = item.is_inline_table();
        let holder = item.as_table_like_mut().ok_or_else(no_table)?;

        let mut notes = String::new();
        if let Some((key, old)) = holder.get_key_value("position") {
            gather(key, old, &mut notes);
        }
        let mut position = if inline { Item::Value(toml_edit::InlineTable::new().into()) } else { dotted(false) };
        let table = position.as_table_like_mut().ok_or_else(no_table)?;
        for (index, (key, text)) in self.entries.iter().enumerate() {
            // An inline table has no lines of its own, so there the comments go into the list.
            let noted =
                if inline && index == 0 { text.replacen("[\n", &format!("[\n{notes}"), 1) } else { text.clone() };
            table.insert(key, Item::Value(noted.parse().map_err(|error| Error::new(format!("{error}")))?));
            if let Some(mut key) = table.key_mut(key).filter(|_| !inline && index == 0) {
                key.leaf_decor_mut().set_prefix(notes.clone());
            }
        }
        holder.insert("position", position);
        let text = document.to_string();
        Ok(if film.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text })
    }
}

/// An empty table that is written as a dotted key.
fn dotted(inline: bool) -> Item {
    let mut item = if inline { Item::Value(toml_edit::InlineTable::new().into()) } else { Item::Table(Table::new()) };
    if let Some(table) = item.as_table_like_mut() {
        table.set_dotted(true);
    }
    item
}

/// Adds every comment in and around an entry to `notes`, one to a line.
fn gather(key: &Key, item: &Item, notes: &mut String) {
    note(key.leaf_decor().prefix(), notes);
    let tables: Vec<&Table> = match item {
        Item::Value(value) => return gather_value(value, notes),
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter().collect(),
        Item::None => Vec::new(),
    };
    for table in tables {
        within(table.decor(), notes, |notes| gather_table(table, notes));
    }
}

fn gather_table(table: &dyn TableLike, notes: &mut String) {
    for (key, item) in table.iter().filter_map(|(key, _)| table.get_key_value(key)) {
        gather(key, item, notes);
    }
}

fn gather_value(value: &Value, notes: &mut String) {
    within(value.decor(), notes, |notes| match value {
        Value::Array(array) => {
            array.iter().for_each(|value| gather_value(value, notes));
            note(Some(array.trailing()), notes);
        }
        Value::InlineTable(table) => {
            gather_table(table, notes);
            note(Some(table.trailing()), notes);
        }
        _ => {}
    });
}

fn within(decor: &Decor, notes: &mut String, inside: impl FnOnce(&mut String)) {
    note(decor.prefix(), notes);
    inside(notes);
    note(decor.suffix(), notes);
}

fn note(space: Option<&RawString>, notes: &mut String) {
    let lines = space.and_then(RawString::as_str).unwrap_or_default().lines().map(str::trim);
    notes.extend(lines.filter(|line| line.starts_with('#')).flat_map(|line| [line, "\n"]));
}
