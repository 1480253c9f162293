//! Where a value is in a film's text, as the page and the server name it to each other.

use serde::{Deserialize, Serialize};
use shotlist_text::{Node, Step};

/// A value in one of a film's files, which need not be written yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Address {
    pub file: usize,
    #[cfg_attr(test, ts(type = "(string | number)[]"))]
    pub path: Vec<Step>,
}

impl Address {
    pub fn join(&self, step: impl Into<Step>) -> Self {
        let mut inner = self.clone();
        inner.path.push(step.into());
        inner
    }

    pub fn parent(&self) -> Self {
        Self { file: self.file, path: self.path[..self.path.len().saturating_sub(1)].to_vec() }
    }

    pub fn key(&self) -> Option<&str> {
        if let Step::Key(key) = self.path.last()? { Some(key) } else { None }
    }

    /// The index of an item of a list.
    pub fn index(&self) -> Option<usize> {
        if let Step::Index(index) = self.path.last()? { Some(*index) } else { None }
    }

    /// Whether another is this or lies in it.
    pub fn holds(&self, inner: &Self) -> bool {
        self.file == inner.file && inner.path.starts_with(&self.path)
    }

    /// Whether it is an entry of one of these tables or lists.
    pub fn is_in(&self, tables: &[&str]) -> bool {
        self.parent().key().is_some_and(|key| tables.contains(&key))
    }

    /// The shot that it is written in, or is.
    pub fn shot(&self) -> Option<Self> {
        Some(Self { file: self.file, path: self.path.get(..2)?.to_vec() }).filter(|shot| shot.is_in(&["shots"]))
    }

    /// What it is, as a message would say: "`length` of shot `chase`". `root` is its file.
    pub fn describe(&self, root: &Node) -> String {
        let word = |step: &Step| match step {
            Step::Key(key) => key.clone(),
            Step::Index(index) => (index + 1).to_string(),
        };
        let dotted = |steps: &[Step]| steps.iter().map(word).collect::<Vec<_>>().join(".");
        let [Step::Key(table), entry, rest @ ..] = &self.path[..] else { return format!("`{}`", dotted(&self.path)) };
        let Some(kind) = table.strip_suffix('s').filter(|_| table != "lens") else {
            return format!("`{}`", dotted(&self.path));
        };
        let own = root.at(&self.path[..2]).and_then(|node| node.get("name").or(node.get("id"))?.text());
        let thing = format!("{kind} `{}`", own.map_or(word(entry), str::to_owned));
        if rest.is_empty() { thing } else { format!("`{}` of {thing}", dotted(rest)) }
    }
}
