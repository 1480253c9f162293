//! Edits in place. Each changes as few bytes of a file as it can, so that the author's layout and comments stay.

mod change;
mod layout;
#[cfg(test)]
mod tests;

use crate::file::TextFile;
use crate::node::{Node, Step};
use crate::place::Place;
use std::path::PathBuf;

/// The error for an edit whose path leads nowhere.
pub const GONE: &str = "that part of the film is no longer there";

/// One TOML file with its tree. An edit gives a new one, so a failed edit loses nothing.
#[derive(Debug)]
pub struct ParsedFile {
    file: TextFile,
    root: Node,
}

impl ParsedFile {
    /// The error is the first fault in its syntax.
    pub fn parse(text: String) -> Result<Self, String> {
        let file = TextFile::new(PathBuf::new(), text);
        let root = Node::parse(&file, 0).map_err(|mut errors| errors.swap_remove(0).message)?;
        Ok(Self { file, root })
    }

    pub fn text(&self) -> &str {
        self.file.text()
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    pub fn get(&self, path: &[Step]) -> Option<&Node> {
        self.root.at(path)
    }

    /// A value as it is written.
    pub fn source(&self, node: &Node) -> &str {
        &self.text()[node.span()]
    }

    /// The line that a byte is on, counted from 1.
    pub fn line(&self, byte: usize) -> usize {
        self.file.locate(Place::new(0, byte..byte)).line
    }
}
