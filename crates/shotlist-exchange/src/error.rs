//! Why a file could not be read or written.

/// A failure, worded for the user: the place where there is one, then the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl From<shotlist_scene::AssetError> for Error {
    fn from(error: shotlist_scene::AssetError) -> Self {
        Self(error.to_string())
    }
}
