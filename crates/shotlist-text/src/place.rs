//! Places in a film's text.

use std::ops::Range;
use std::path::PathBuf;

/// A stretch of a film's text. [`Document::locate`](crate::Document::locate) turns it into a file and line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    file: u32,
    start: u32,
    end: u32,
}

impl Place {
    #[doc(hidden)]
    pub fn new(file: usize, bytes: Range<usize>) -> Self {
        Self { file: file as u32, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// An index into [`Document::files`](crate::Document::files).
    pub fn file(self) -> usize {
        self.file as usize
    }

    /// Its bytes in that file's [text](crate::TextFile::text).
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file and a position in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file.
    pub file: PathBuf,
    /// Counted from 1; 0 when the whole file is meant.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}
