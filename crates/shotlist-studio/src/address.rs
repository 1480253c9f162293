//! Where a value is in a film's text, as the page and the server name it to each other.

use serde::{Deserialize, Serialize};
use shotlist_text::Step;

/// A value in one of a film's files, which need not be written yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    pub file: usize,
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
}
