//! A text file, with an index of its lines.

use crate::diagnostic::{Diagnostic, Severity};
use crate::place::{Location, Place};
use std::path::{Path, PathBuf};

/// One text file of a film.
#[derive(Clone, Debug)]
pub struct TextFile {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
}

/// An excerpt is cut off this many bytes after the start of what it underlines.
const CONTEXT: usize = 240;
/// An excerpt starts where its line does. A place further along its line than this many bytes gets no excerpt.
const FURTHEST_EXCERPT: usize = 64 << 10;

impl TextFile {
    #[doc(hidden)]
    pub fn new(path: PathBuf, text: String) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { path, text, line_starts }
    }

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its text, less any byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn locate(&self, place: Place) -> Location {
        let start = self.text.floor_char_boundary(place.bytes().start);
        let line = self.line_starts.partition_point(|&line_start| line_start <= start);
        let column = self.text[self.line_starts[line - 1]..start].chars().count() + 1;
        Location { file: self.path.clone(), line, column }
    }

    /// A message about a place in this file, with its line as an excerpt.
    #[doc(hidden)]
    pub fn diagnose(&self, severity: Severity, place: Place, message: String, hint: String) -> Diagnostic {
        let location = self.locate(place);
        let line_start = self.line_starts[location.line - 1];
        let line = self.text[line_start..].lines().next().unwrap_or("");
        let [start, end] =
            [place.bytes().start, place.bytes().end].map(|at| line.floor_char_boundary(at.saturating_sub(line_start)));
        let shown = &line[..line.floor_char_boundary(start + CONTEXT)];
        let excerpt = (start <= FURTHEST_EXCERPT).then(|| (shown.to_owned(), start..end.clamp(start, shown.len())));
        Diagnostic { severity, message, hint, location, range: Some(place.bytes()), excerpt }
    }
}
