//! The choices that one text can be played with.

use std::collections::BTreeMap;

/// How a film is to differ from its text. Give it to [`Film::with_options`](crate::Film::with_options).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub(crate) cast: BTreeMap<String, String>,
}

impl Options {
    /// The film as it is written.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has one of the film's `[characters]` play an actor.
    pub fn cast(mut self, actor: &str, character: &str) -> Self {
        self.cast.insert(actor.to_owned(), character.to_owned());
        self
    }
}
