//! The choices that one text can be played with.

use std::collections::BTreeMap;

/// How a film is to differ from its text. Give it to [`Film::with_options`](crate::Film::with_options).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub(crate) cast: BTreeMap<String, String>,
    pub(crate) language: Option<String>,
    pub(crate) voice_language: Option<String>,
    pub(crate) choices: Vec<String>,
    pub(crate) params: BTreeMap<String, String>,
    /// A position and a yaw.
    pub(crate) anchor: Option<[f64; 4]>,
    pub(crate) place: Option<String>,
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

    /// Makes the next choice in advance, after a short wait: by an option's id, or by its number from 1. At the rest,
    /// a [`Player`](crate::Player) waits, and a stage takes the first option that it has not tried.
    pub fn choose(mut self, option: &str) -> Self {
        self.choices.push(option.to_owned());
        self
    }

    /// Sets one of the film's `params`. The value is read as text, a number or a flag, as the film has declared it.
    pub fn param(mut self, name: &str, value: impl ToString) -> Self {
        self.params.insert(name.to_owned(), value.to_string());
        self
    }

    /// Puts the film's origin at a point of the world, turned some degrees about Y.
    pub fn anchor(self, [x, y, z]: [f64; 3], yaw: f64) -> Self {
        Self { anchor: Some([x, y, z, yaw]), ..self }
    }

    /// Plays it in one of its `places`: at that anchor, and among that level's walls.
    pub fn place(self, name: &str) -> Self {
        Self { place: Some(name.to_owned()), ..self }
    }

    /// The language that has been asked for, if any has.
    #[doc(hidden)]
    pub fn asked_language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The same with these choices, in place of any that have been made.
    #[doc(hidden)]
    pub fn route(self, choices: Vec<String>) -> Self {
        Self { choices, ..self }
    }

    /// These options, with any of some others in their place.
    pub(crate) fn with(&self, others: &Self) -> Self {
        let (mut all, others) = (self.clone(), others.clone());
        all.cast.extend(others.cast);
        all.params.extend(others.params);
        (all.language, all.voice_language) =
            (others.language.or(all.language), others.voice_language.or(all.voice_language));
        (all.anchor, all.place) = (others.anchor.or(all.anchor), others.place.or(all.place));
        all
    }
}
