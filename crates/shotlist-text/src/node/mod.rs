//! TOML values that remember where and how they were written. Compiling and editing both work on this one tree.

mod parse;
mod size;

use crate::place::Place;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Node {
    /// A value's bytes. For a table that is not inline, those of its header or of its first key.
    pub place: Place,
    pub data: Data,
    pub layout: Layout,
    /// From the first byte of its key, or of anything in it, to the last.
    reach: [u32; 2],
}

/// How a value is set out in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// It is one stretch of text, after an `=` or inside another such value.
    Inline,
    /// It is a table under a header of its own, or the file itself.
    Section,
    /// It is a list written as `[[headers]]`.
    Sections,
    /// It is a table that exists only through the dots in keys and headers.
    Dotted,
}

/// One step from a table or list to something in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(untagged))]
pub enum Step {
    Index(usize),
    Key(String),
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

#[derive(Clone, Debug)]
pub enum Data {
    Text(String),
    Number(f64),
    Flag(bool),
    Date,
    List(Vec<Node>),
    /// The entries are in the order written.
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    /// The bytes of the key.
    pub place: Place,
    pub node: Node,
}

impl Node {
    /// A table that is not written as such, and answers to `place` in messages.
    pub fn table(place: Place, entries: Vec<Entry>) -> Self {
        Self { place, data: Data::Table(entries), layout: Layout::Section, reach: [0; 2] }
    }

    /// A value that is not written as TOML, and answers to `place` in messages.
    pub fn new(place: Place, data: Data) -> Self {
        Self { data, ..Self::table(place, Vec::new()) }
    }

    /// Makes it, and all that is in it, answer to one place.
    pub fn move_to(&mut self, place: Place) {
        self.place = place;
        match &mut self.data {
            Data::List(items) => items.iter_mut().for_each(|item| item.move_to(place)),
            Data::Table(entries) => entries.iter_mut().for_each(|entry| {
                entry.place = place;
                entry.node.move_to(place);
            }),
            _ => {}
        }
    }

    pub fn span(&self) -> Range<usize> {
        self.place.bytes()
    }

    /// The bytes from the start of its key, or of anything in it, to the end of the last thing in it.
    pub fn reach(&self) -> Range<usize> {
        self.reach[0] as usize..self.reach[1] as usize
    }

    pub fn is_inline(&self) -> bool {
        self.layout == Layout::Inline
    }

    pub fn number(&self) -> Option<f64> {
        if let Data::Number(number) = self.data { Some(number) } else { None }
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

    pub fn entries_mut(&mut self) -> &mut [Entry] {
        if let Data::Table(entries) = &mut self.data { entries } else { &mut [] }
    }

    /// The same table with a key set. Any other value is left as it is.
    pub fn with(mut self, key: &str, node: Node) -> Self {
        if let Data::Table(entries) = &mut self.data {
            match entries.iter_mut().find(|entry| entry.key == key) {
                Some(entry) => entry.node = node,
                None => entries.push(Entry { key: key.to_owned(), place: node.place, node }),
            }
        }
        self
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    /// The entries of the table under `key`.
    pub fn section(&self, key: &str) -> &[Entry] {
        self.get(key).map_or(&[], Self::entries)
    }

    /// The items of a list, or the values of a table.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.list().unwrap_or_default().iter().chain(self.entries().iter().map(|entry| &entry.node))
    }

    pub fn child_count(&self) -> usize {
        self.list().map_or(self.entries().len(), <[_]>::len)
    }

    /// Its children, each with the step that leads to it.
    pub fn steps(&self) -> impl Iterator<Item = (Step, &Node)> {
        self.children().enumerate().map(|(index, child)| (self.step_to(index), child))
    }

    fn step_to(&self, child: usize) -> Step {
        self.entries().get(child).map_or(Step::Index(child), |entry| entry.key.as_str().into())
    }

    /// What a path leads to.
    pub fn at(&self, path: &[Step]) -> Option<&Node> {
        path.iter().try_fold(self, |node, step| match step {
            Step::Index(index) => node.list()?.get(*index),
            Step::Key(key) => node.get(key),
        })
    }

    /// Visits it and everything in it. `path` is its own path.
    pub fn walk<'a>(&'a self, path: &mut Vec<Step>, visit: &mut impl FnMut(&[Step], &'a Node)) {
        visit(path, self);
        for (step, child) in self.steps() {
            path.push(step);
            child.walk(path, visit);
            path.pop();
        }
    }

    /// The path to the innermost value or key that has exactly these bytes.
    pub fn path_to(&self, bytes: &Range<usize>) -> Option<Vec<Step>> {
        if bytes.start < self.reach().start || bytes.end > self.reach().end {
            return None;
        }
        let inner = self.children().enumerate().find_map(|(index, child)| {
            let is_key = || self.entries().get(index).is_some_and(|entry| entry.place.bytes() == *bytes);
            let mut path = child.path_to(bytes).or_else(|| is_key().then(Vec::new))?;
            path.insert(0, self.step_to(index));
            Some(path)
        });
        inner.or_else(|| (self.span() == *bytes).then(Vec::new))
    }

    /// What it is, in words that can follow "found" in a message.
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
