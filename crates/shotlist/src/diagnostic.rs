//! Errors and warnings that point at the film's text.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A stretch of a film's text. [`Document::locate`](crate::Document::locate) turns it into a file and line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    file: u32,
    start: u32,
    end: u32,
}

impl Place {
    pub(crate) fn new(file: usize, bytes: Range<usize>) -> Self {
        Self { file: file as u32, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// An index into [`Document::files`](crate::Document::files).
    pub fn file(self) -> usize {
        self.file as usize
    }

    /// Its bytes in that file's [text](TextFile::text).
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

/// One text file of a film.
#[derive(Clone, Debug)]
pub struct TextFile {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
}

/// Bytes of a line that an excerpt shows from its place on.
const CONTEXT: usize = 240;
/// An excerpt runs from the start of its line, so a place more bytes along it than this has none.
const FURTHEST_EXCERPT: usize = 64 << 10;

impl TextFile {
    pub(crate) fn new(path: PathBuf, text: String) -> Self {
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

    pub(crate) fn diagnose(&self, severity: Severity, place: Place, message: String, hint: String) -> Diagnostic {
        let location = self.locate(place);
        let line_start = self.line_starts[location.line - 1];
        let line = self.text[line_start..].lines().next().unwrap_or("");
        let [start, end] =
            [place.start, place.end].map(|at| line.floor_char_boundary((at as usize).saturating_sub(line_start)));
        let shown = &line[..line.floor_char_boundary(start + CONTEXT)];
        let excerpt = (start <= FURTHEST_EXCERPT).then(|| (shown.to_owned(), start..end.clamp(start, shown.len())));
        Diagnostic { severity, message, hint, location, excerpt }
    }
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The film works, but perhaps not as meant.
    Warning,
    /// The film does not work.
    Error,
}

/// Something wrong, where it is, and how to mend it. It displays with an underlined excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// Where it is.
    pub location: Location,
    excerpt: Option<(String, Range<usize>)>,
}

impl Diagnostic {
    /// An error about a file as a whole.
    pub(crate) fn about(file: &Path, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let location = Location { file: file.to_owned(), line: 0, column: 0 };
        Self { severity: Severity::Error, message: message.into(), hint: hint.into(), location, excerpt: None }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let path = self.location.file.display().to_string();
        let help = Level::HELP.message(printable(&self.hint));
        let group = match &self.excerpt {
            Some((line, underline)) => {
                let snippet = Snippet::source(line).line_start(self.location.line).path(&path);
                let snippet = snippet.annotation(AnnotationKind::Primary.span(underline.clone()));
                level.primary_title(printable(&self.message)).element(snippet).element(help)
            }
            None => {
                let Location { line, column, .. } = self.location;
                let place = if line > 0 { format!("{path}:{line}:{column}") } else { path.clone() };
                level.primary_title(printable(&format!("{place}: {}", self.message))).element(help)
            }
        };
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// Names are quoted in messages, and must not be able to drive the terminal.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// One or more errors, in the order of the text.
#[derive(Clone, PartialEq, Eq)]
pub struct Errors(Vec<Diagnostic>);

impl Errors {
    /// `Ok` if the list is empty.
    pub(crate) fn check(mut list: Vec<Diagnostic>) -> Result<(), Self> {
        list.sort_by_key(|error| (error.location.file.clone(), error.location.line, error.location.column));
        list.dedup();
        if list.is_empty() { Ok(()) } else { Err(Self(list)) }
    }

    /// The errors.
    pub fn list(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Errors {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, error) in self.0.iter().enumerate() {
            write!(f, "{}{error}", if index > 0 { "\n\n" } else { "" })?;
        }
        if self.0.len() >= crate::limits::ERRORS {
            write!(f, "\n\nstopped after {} errors", self.0.len())?;
        }
        Ok(())
    }
}

/// As `Display`, so that `unwrap` and `?` in `main` show the excerpts.
impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Errors {}

/// Why some text or a take cannot be used. It names no file, which the caller knows better.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(pub(crate) String);

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}

/// A hint for an unknown word: the nearest known one, and the rest if they are few.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>, what: &str) -> String {
    let clip = |text: &str| text.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let mut known: Vec<&str> = known.into_iter().collect();
    let word = clip(word);
    let Some((distance, nearest)) = known.iter().map(|name| (strsim::osa_distance(&word, &clip(name)), *name)).min()
    else {
        return format!("no {what} is defined");
    };
    known.sort_unstable();
    known.dedup();
    if distance <= word.len().div_ceil(3) {
        format!("did you mean `{nearest}`?")
    } else if known.len() <= 30 {
        format!("the nearest is `{nearest}`; the choices are {}", quoted(known))
    } else {
        format!("the nearest {what} is `{nearest}`")
    }
}

/// `` `a`, `b`, `c` ``.
pub(crate) fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}
