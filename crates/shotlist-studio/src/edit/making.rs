//! Adding, renaming and duplicating things.

use super::shots::moment_near;
use super::{Done, GONE, Rewrite, Writings};
use crate::address::Address;
use crate::spelling::{self, Rounding};
use serde::Deserialize;
use serde_json::{Map, Value};
use shotlist::Time;
use shotlist_text::edit::ParsedFile;
use shotlist_text::{Node, Step, quote};

/// A table from a form. In it, `{"$file": name}` is a file of the library, and `{"$time": seconds}` is a film time.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewThing {
    /// A table, or a list if it has no name.
    to: Address,
    name: Option<String>,
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    value: Map<String, Value>,
}

/// `chase` gives `chase-2`, and `chase-2` gives `chase-3`.
pub fn numbered(like: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = like.rsplit_once('-').filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(like, |(stem, _)| stem);
    (2..).map(|count| format!("{stem}-{count}")).find(|name| !is_taken(name)).unwrap_or_default()
}

fn borrowed(fields: &[(String, String)]) -> Vec<(&str, String)> {
    fields.iter().map(|(key, value)| (&**key, value.clone())).collect()
}

impl Rewrite<'_> {
    fn written(&self, value: &Value, home: &Address) -> Result<String, String> {
        Ok(match value {
            Value::String(text) => quote::text(text),
            Value::Number(number) => spelling::number(number.as_f64().unwrap_or(0.0), 1e-6),
            Value::Bool(flag) => flag.to_string(),
            Value::Null => return Err("a value is missing".to_owned()),
            Value::Array(items) => format!(
                "[{}]",
                items.iter().map(|item| self.written(item, home)).collect::<Result<Vec<_>, _>>()?.join(", ")
            ),
            Value::Object(table) => match (value["$file"].as_str(), value["$time"].as_f64()) {
                (Some(name), _) => {
                    quote::text(&self.version.workshop.project.name_from(name, self.version.path(home.file))?)
                }
                (_, Some(seconds)) => self.moment_in(home, Time::from_seconds(seconds.clamp(0.0, 1e6))),
                _ => quote::table(&borrowed(&self.fields(table, home)?)),
            },
        })
    }

    fn fields(&self, table: &Map<String, Value>, home: &Address) -> Result<Vec<(String, String)>, String> {
        table.iter().map(|(key, value)| Ok((quote::key(key), self.written(value, home)?))).collect()
    }

    /// A film time, spelt so that it follows the shot or the line that it falls in.
    fn moment_in(&self, home: &Address, time: Time) -> String {
        let named = moment_near(self.film, time).filter(|_| home.shot().is_none() && time > Time::ZERO);
        named.map_or_else(
            || spelling::seconds(self.film, time - self.version.origin(home), Rounding::Tidy),
            |moment| quote::text(&moment),
        )
    }

    /// Whether a name is in use in a table, in any of the film's files.
    fn is_taken(&self, table: &Address, name: &str) -> bool {
        self.has(&table.join(name))
            || table.path.len() == 1 && self.film.document().root().at(&table.join(name).path).is_some()
    }

    fn check_name(&self, table: &Address, name: &str) -> Done {
        match name {
            "" => Err("a name cannot be empty".to_owned()),
            _ if self.is_taken(table, name) => {
                Err(format!("there is already a {}", table.join(name).describe(self.parsed(table.file)?.root()))
                    .replace(" a actor", " an actor"))
            }
            _ => Ok(()),
        }
    }

    /// Adds a table to the end of a list, and gives its address.
    pub(super) fn append(&mut self, list: &Address, fields: &[(&str, String)]) -> Result<Address, String> {
        let index = self.read(list).map_or(0, |(_, list)| list.child_count());
        self.change(list.file, |toml| toml.insert_or_start(&list.path, index, fields))?;
        Ok(list.join(index))
    }

    pub(super) fn add(&mut self, NewThing { to, name, value }: &NewThing) -> Done {
        self.parsed(to.file)?;
        let fields = self.fields(value, to)?;
        let fields = borrowed(&fields);
        if let Some(name) = name.as_deref().map(str::trim) {
            self.check_name(to, name)?;
            self.made = Some(to.join(name));
            return self.change(to.file, |toml| toml.insert_entry(&to.path, name, &fields));
        }
        if let Some((toml, only)) = self.read(to).ok().filter(|(_, only)| only.list().is_none()) {
            let item =
                if only.is_table() { toml.as_inline(only) } else { quote::table(&[("clip", toml.as_inline(only))]) };
            self.set(to, &format!("[{item}]"))?;
        }
        let (time, origin) =
            (value.get("at").and_then(|at| at["$time"].as_f64()).map(Time::from_seconds), self.version.origin(to));
        let items = self.read(to).ok().and_then(|(_, list)| list.list()).unwrap_or_default();
        let is_later = |item: &Node| {
            time.zip(item.get("at").and_then(|at| self.version.moment(at, origin))).is_some_and(|(new, own)| own > new)
        };
        let index = items.iter().position(is_later).unwrap_or(items.len());
        self.made = Some(to.join(index));
        self.change(to.file, |toml| toml.insert_or_start(&to.path, index, &fields))
    }

    pub(super) fn rename(&mut self, target: &Address, name: &str) -> Done {
        let ((_, node), name) = (self.read(target)?, name.trim());
        let Some(old) = target.key() else {
            let old = node.get("name").and_then(Node::text).map(str::to_owned);
            self.set_typed(&target.join("name"), name, true)?;
            let edges = old
                .iter()
                .flat_map(|old| ["start", "end"].map(|edge| [old, name].map(|name| format!("{name}.{edge}"))));
            edges.into_iter().try_for_each(|[old, new]| self.rename_everywhere(&old, &new))?;
            self.aliases.extend(
                old.filter(|_| self.film.document().scripts().iter().any(|lines| !lines.is_empty()))
                    .map(|old| (old, name.to_owned())),
            );
            return Ok(());
        };
        if old == name {
            return Ok(());
        }
        self.check_name(&target.parent(), name)?;
        if target.path.len() == 2 && target.is_in(&["actors"]) {
            let writings = Writings::new(self.version);
            writings
                .lines
                .iter()
                .filter(|line| line.who == old)
                .try_for_each(|line| self.set_line_in(&writings, &line.id, "who", name))?;
            self.notes.dedup();
        }
        self.aliases.push((old.to_owned(), name.to_owned()));
        self.made = Some(target.parent().join(name));
        self.change(target.file, |toml| toml.rename_key(&target.parent().path, old, name))
    }

    pub(super) fn duplicate(&mut self, target: &Address) -> Done {
        let (list, (toml, node)) = (target.parent(), self.read(target)?);
        let copy = match target.path.last().ok_or(GONE)? {
            Step::Key(old) => list.join(&*numbered(old, |name| self.is_taken(&list, name))),
            Step::Index(index) => list.join(index + 1),
        };
        let fields =
            Vec::from_iter(node.entries().iter().map(|entry| (quote::key(&entry.key), toml.as_inline(&entry.node))));
        let changed = match (copy.key(), copy.index()) {
            _ if !node.is_table() => {
                return Err(format!("{} is a value, and only things can be duplicated", target.describe(toml.root())));
            }
            (Some(name), _) => toml.insert_entry(&list.path, name, &borrowed(&fields)),
            (_, Some(index)) if target.path.len() == 2 => {
                toml.insert_item(&list.path, index, &toml.rework(&target.path, Ok)?.1)
            }
            (_, index) => toml.insert_table(&list.path, index.ok_or(GONE)?, &borrowed(&fields)),
        }?;
        self.changed.insert(target.file, changed);
        self.made = Some(copy.clone());
        self.set_apart(target, &copy)
    }

    /// Gives a copy names of its own, and a place or a time at which it can be told from its original.
    fn set_apart(&mut self, original: &Address, copy: &Address) -> Done {
        let mut names = Vec::new();
        self.read(copy)?.1.walk(&mut copy.path.clone(), &mut |path, node| {
            let table = Address { file: copy.file, path: path.to_vec() };
            names.extend(
                node.get("name")
                    .and_then(Node::text)
                    .filter(|_| table.is_in(&["shots", "do"]))
                    .map(|name| (table.join("name"), name.to_owned())),
            );
        });
        for (target, old) in names {
            let new = self.free_name(&old);
            self.set_typed(&target, &new, true)?;
        }
        for table in ["titles", "sounds"].map(|key| copy.join(key)) {
            let names = self
                .read(&table)
                .map_or(Vec::new(), |(_, table)| table.entries().iter().map(|entry| entry.key.clone()).collect());
            for old in names {
                let is_used = |name: &str| {
                    self.film.titles().iter().any(|title| title.name == name)
                        || self.version.stage.sounds().iter().any(|sound| sound.name == name)
                };
                let new = numbered(&old, |name| is_used(name) || self.has(&table.join(name)));
                self.change(copy.file, |toml| toml.rename_key(&table.path, &old, &new))?;
            }
        }
        let shot = self.version.shot_written_at(original).map(|shot| &self.film.shots()[shot]);
        if let Some(shot) = shot.filter(|_| !self.has(&copy.join("film"))) {
            ["from", "until"].into_iter().try_for_each(|key| self.remove(&copy.join(key)))?;
            if !self.has(&copy.join("length")) {
                self.set(&copy.join("length"), &spelling::seconds(self.film, shot.end - shot.start, Rounding::Tidy))?;
            }
        } else if copy.is_in(&["actors"]) {
            let x = copy.join("position").join(0);
            let was = self.read(&x).ok().and_then(|(_, x)| spelling::measure(x)).map(|x| x.0);
            was.into_iter().try_for_each(|was| self.set_number(&x, was + 1.0, 0.001))?;
            // Two cannot take one seat, or walk to one spot.
            ["seated", "do"].into_iter().try_for_each(|key| self.remove(&copy.join(key)))?;
        } else if copy.index().is_some() && !copy.is_in(&["do"]) {
            let length = self.read(&copy.join("length")).ok().and_then(|(_, length)| spelling::time(self.film, length));
            self.move_span(copy, self.version.origin(original), [length.unwrap_or(Time::from_seconds(1.0)); 2], None)?;
        }
        Ok(())
    }
}

/// Whether a file names a shot or an action so.
pub fn has_span(toml: &ParsedFile, name: &str) -> bool {
    let mut found = false;
    toml.root().walk(&mut Vec::new(), &mut |_, node| found |= node.get("name").and_then(Node::text) == Some(name));
    found
}
