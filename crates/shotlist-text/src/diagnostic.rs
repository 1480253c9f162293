//! Errors and warnings that point at the film's text.

use crate::place::Location;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::Path;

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
    /// The bytes at fault in that file's [text](crate::TextFile::text); `None` when the whole file is meant.
    pub range: Option<Range<usize>>,
    /// The line to show, and the bytes of it to underline.
    pub(crate) excerpt: Option<(String, Range<usize>)>,
}

impl Diagnostic {
    /// An error about a file as a whole.
    #[doc(hidden)]
    pub fn about(file: &Path, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let location = Location { file: file.to_owned(), line: 0, column: 0 };
        Self {
            severity: Severity::Error,
            message: message.into(),
            hint: hint.into(),
            location,
            range: None,
            excerpt: None,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The film was checked where it was cooked, so a web page is spared the code that draws excerpts.
        if cfg!(target_family = "wasm") {
            let Location { file, line, .. } = &self.location;
            return write!(f, "{}:{line}: {}; {}", file.display(), self.message, self.hint);
        }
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
    /// Sorts a list of errors into the order of the text. It is `Ok` if there are none.
    #[doc(hidden)]
    pub fn check(mut list: Vec<Diagnostic>) -> Result<(), Self> {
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
pub struct InputError(String);

impl InputError {
    #[doc(hidden)]
    pub fn new(cause: String) -> Self {
        Self(cause)
    }
}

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
    let holds_word = |name: &&&str| word.len() > 2 && clip(name).contains(&word);
    if distance <= word.len().div_ceil(3) {
        format!("did you mean `{nearest}`?")
    } else if let holding @ 1.. = known.iter().filter(holds_word).count() {
        // A stock asset's names are often the plain word with something added, such as `Walking_A` for `walk`.
        let mut likely: Vec<&str> = known.iter().filter(holds_word).copied().collect();
        likely.sort_by_key(|name| (!clip(name).starts_with(&word), name.len()));
        format!("did you mean {}{}?", if holding > 1 { "one of " } else { "" }, backticked(likely.into_iter().take(5)))
    } else if known.len() <= 30 {
        format!("the nearest is `{nearest}`; the choices are {}", backticked(known))
    } else {
        format!("the nearest {what} is `{nearest}`")
    }
}

/// Words as a message lists them: each in backticks, with commas between.
pub fn backticked<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}
