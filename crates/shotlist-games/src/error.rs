//! What stops a file from being used, and what only deserves a mention.

use std::fmt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file cannot be read, or a request cannot be met. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    within: Option<String>,
    place: Place,
    cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Anywhere,
    Offset(usize),
    Line(usize),
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { within: None, place: Place::Anywhere, cause: cause.into() }
    }

    pub(crate) fn at(offset: usize, cause: impl Into<String>) -> Self {
        Self { place: Place::Offset(offset), ..Self::new(cause) }
    }

    pub(crate) fn on_line(line: usize, cause: impl Into<String>) -> Self {
        Self { place: Place::Line(line), ..Self::new(cause) }
    }

    /// Names the part of the file that the offset counts from, or a part around the one that is named already.
    pub(crate) fn within(self, part: impl Into<String>) -> Self {
        let inner = self.within.map_or(String::new(), |inner| format!(": {inner}"));
        Self { within: Some(part.into() + &inner), ..self }
    }

    /// The byte at fault in binary data. Inside an archive's member or compressed data, it counts from that part's start.
    pub fn offset(&self) -> Option<usize> {
        match self.place {
            Place::Offset(offset) => Some(offset),
            _ => None,
        }
    }

    /// The line at fault in text, counted from 1.
    pub fn line(&self) -> Option<usize> {
        match self.place {
            Place::Line(line) => Some(line),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(part) = &self.within {
            write!(f, "{part}: ")?;
        }
        match self.place {
            Place::Anywhere => {}
            Place::Offset(offset) => write!(f, "at offset {offset} (0x{offset:X}): ")?,
            Place::Line(line) => write!(f, "line {line}: ")?,
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

/// Something untidy in a file, something the game would do badly, or something a conversion had to leave out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// A lasting name for the kind of warning, such as `lost-marker`.
    pub code: &'static str,
    /// What happened and where.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.message, self.code)
    }
}

/// A clause that offers the known name nearest to a mistyped one, or nothing when none is close.
pub(crate) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score > 0.75 => format!("; did you mean {name:?}?"),
        _ => String::new(),
    }
}
