//! Why something could not be read, measured or fitted.

use std::fmt::Display;
use std::path::Path;

/// A failure, worded for the user: the file and place where there is one, then the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn in_file(file: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", file.display()))
    }
}
