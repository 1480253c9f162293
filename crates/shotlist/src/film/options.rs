//! The choices that one text can be played with.

use std::collections::BTreeMap;

/// How a film is to differ from its text. Give it to [`Film::with_options`](crate::Film::with_options).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub(crate) cast: BTreeMap<String, String>,
    pub(crate) language: Option<String>,
    pub(crate) voice_language: Option<String>,
}

impl Options {
    /// The film as it is written.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays it in one of its languages: the subtitles, the voices, and so the timing.
    pub fn language(self, language: &str) -> Self {
        Self { language: Some(language.to_owned()), ..self }
    }

    /// Takes the voices and the timing from another language than the subtitles.
    pub fn voice_language(self, language: &str) -> Self {
        Self { voice_language: Some(language.to_owned()), ..self }
    }

    /// Has one of the film's `[characters]` play an actor.
    pub fn cast(mut self, actor: &str, character: &str) -> Self {
        self.cast.insert(actor.to_owned(), character.to_owned());
        self
    }
}
