//! Lists of names that can be looked up both ways.

use shotlist_text::Entry;
use std::collections::HashMap;

/// Names in the order they were added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub list: Vec<String>,
    index: HashMap<String, usize>,
}

impl Names {
    pub fn of(entries: &[Entry]) -> Self {
        let mut names = Self::default();
        entries.iter().for_each(|entry| _ = names.add(&entry.key));
        names
    }

    /// The name's index, and whether it is new.
    pub fn add(&mut self, name: &str) -> (usize, bool) {
        if let Some(index) = self.find(name) {
            return (index, false);
        }
        self.index.insert(name.to_owned(), self.list.len());
        self.list.push(name.to_owned());
        (self.list.len() - 1, true)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(String::as_str)
    }
}
