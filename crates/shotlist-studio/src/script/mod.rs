//! A TOML file as text, with the bytes of every value known, so that an edit can leave all other bytes alone.

mod layout;
pub mod spelling;
mod surgery;

use serde::{Deserialize, Serialize};
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub const GONE: &str = "that part of the film is no longer there";

/// One step from a table or list to something in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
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

/// A value in one of a film's files, which need not be written yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub file: usize,
    pub path: Vec<Step>,
}

impl Target {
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
}

#[derive(Debug)]
pub struct Script {
    pub text: String,
    pub root: Node,
}

#[derive(Debug)]
pub struct Node {
    /// Its key in its table; empty in a list.
    pub key: String,
    key_span: Range<usize>,
    /// A value's bytes; for a table that is not inline, those of its header or first key.
    pub span: Range<usize>,
    /// From the first byte of anything in it to the last.
    pub reach: Range<usize>,
    pub kind: Kind,
    /// In the order written.
    pub children: Vec<Node>,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Text(String),
    Number(f64),
    /// A flag or a date.
    Word,
    List,
    /// A list written as `[[headers]]`.
    Sections,
    Inline,
    /// A table under a header of its own, or the file itself.
    Section,
    /// A table that only the dots in keys and headers make.
    Dotted,
}

impl Script {
    pub fn parse(text: String) -> Result<Self, String> {
        let table = DeTable::parse(&text).map_err(|error| error.message().to_owned())?.into_inner();
        let children = entries(table, &text);
        let (key, kind) = (String::new(), Kind::Section);
        let root = Node { key, key_span: 0..0, span: 0..0, reach: 0..text.len(), kind, children };
        Ok(Self { text, root })
    }

    pub fn get(&self, path: &[Step]) -> Option<&Node> {
        path.iter().try_fold(&self.root, Node::step)
    }

    /// A value as it is written.
    pub fn source(&self, node: &Node) -> &str {
        &self.text[node.span.clone()]
    }

    /// The path to the innermost value or key that has exactly these bytes.
    pub fn find(&self, bytes: &Range<usize>) -> Option<Vec<Step>> {
        let mut path = self.root.find(bytes)?;
        path.reverse();
        Some(path)
    }

    /// Counted from 1.
    pub fn line(&self, byte: usize) -> usize {
        self.text.as_bytes()[..byte].iter().filter(|&&byte| byte == b'\n').count() + 1
    }
}

impl Node {
    pub fn is_table(&self) -> bool {
        matches!(self.kind, Kind::Inline | Kind::Section | Kind::Dotted)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::Sections)
    }

    /// Whether it is one stretch of text after an `=`, or in one.
    pub fn is_value(&self) -> bool {
        !matches!(self.kind, Kind::Sections | Kind::Section | Kind::Dotted)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| self.is_table() && child.key == key)
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    fn step(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Index(index) => self.children.get(*index).filter(|_| self.is_list()),
            Step::Key(key) => self.get(key),
        }
    }

    /// Its children, each with the step that leads to it.
    pub fn steps(&self) -> impl Iterator<Item = (Step, &Self)> {
        let step = |index, child: &Self| if self.is_list() { Step::Index(index) } else { child.key.as_str().into() };
        self.children.iter().enumerate().map(move |(index, child)| (step(index, child), child))
    }

    /// Visits it and everything in it. `path` is its own path.
    pub fn walk<'a>(&'a self, path: &mut Vec<Step>, visit: &mut impl FnMut(&[Step], &'a Self)) {
        visit(path, self);
        for (step, child) in self.steps() {
            path.push(step);
            child.walk(path, visit);
            path.pop();
        }
    }

    /// The path comes back last step first.
    fn find(&self, bytes: &Range<usize>) -> Option<Vec<Step>> {
        if bytes.start < self.reach.start || bytes.end > self.reach.end {
            return None;
        }
        let inner = self.children.iter().enumerate().find_map(|(index, child)| {
            let mut path = child.find(bytes)?;
            path.push(if self.is_list() { index.into() } else { child.key.as_str().into() });
            Some(path)
        });
        inner.or_else(|| (self.span == *bytes || self.key_span == *bytes).then(Vec::new))
    }
}

fn entries(table: DeTable, text: &str) -> Vec<Node> {
    let mut nodes: Vec<Node> =
        table.into_iter().map(|(key, value)| node(key.get_ref().to_string(), key.span(), value, text)).collect();
    nodes.sort_by_key(|node| node.key_span.start);
    nodes
}

fn node(key: String, key_span: Range<usize>, value: Spanned<DeValue>, text: &str) -> Node {
    let span = value.span();
    let (kind, children) = match value.into_inner() {
        DeValue::String(text) => (Kind::Text(text.into_owned()), Vec::new()),
        DeValue::Integer(n) => {
            (Kind::Number(i128::from_str_radix(n.as_str(), n.radix()).map_or(f64::NAN, |n| n as f64)), Vec::new())
        }
        DeValue::Float(n) => (Kind::Number(n.as_str().parse().unwrap_or(f64::NAN)), Vec::new()),
        DeValue::Boolean(_) | DeValue::Datetime(_) => (Kind::Word, Vec::new()),
        DeValue::Array(items) => {
            let items: Vec<Node> = items.into_iter().map(|item| node(String::new(), item.span(), item, text)).collect();
            let headed = items.first().is_some_and(|first| first.kind == Kind::Section);
            (if headed { Kind::Sections } else { Kind::List }, items)
        }
        DeValue::Table(table) => match text.as_bytes().get(span.start) {
            Some(b'{') => (Kind::Inline, entries(table, text)),
            Some(b'[') => (Kind::Section, entries(table, text)),
            _ => (Kind::Dotted, entries(table, text)),
        },
    };
    let parts = children.iter().map(|child| &child.reach).chain([&key_span]);
    let reach = parts.fold(span.clone(), |all, part| all.start.min(part.start)..all.end.max(part.end));
    Node { key, key_span, span, reach, kind, children }
}
