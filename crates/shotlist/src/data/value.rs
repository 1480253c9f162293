//! The values that a game and a film pass each other: parameters, and the data of cues.

use shotlist_text::{Data, Node};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// A parameter's value, or an item of a cue's data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Plain text, never markup.
    Text(String),
    /// A finite number.
    Number(f64),
    /// `true` or `false`.
    Flag(bool),
}

/// What a cue carries to the game, by name.
pub type CueData = Arc<[(String, Value)]>;

impl Value {
    pub(crate) fn of(node: &Node) -> Option<Self> {
        Self::from_data(&node.data)
    }

    pub(crate) fn from_data(data: &Data) -> Option<Self> {
        match data {
            Data::Text(text) => Some(Self::Text(text.clone())),
            Data::Number(number) if number.is_finite() => Some(Self::Number(*number)),
            Data::Flag(flag) => Some(Self::Flag(*flag)),
            _ => None,
        }
    }

    pub(crate) fn data(&self) -> Data {
        match self {
            Self::Text(text) => Data::Text(text.clone()),
            Self::Number(number) => Data::Number(*number),
            Self::Flag(flag) => Data::Flag(*flag),
        }
    }

    /// Reads text as a value of the same kind as this one. The error says what was expected.
    pub(crate) fn parse_like(&self, text: &str) -> Result<Self, &'static str> {
        match self {
            Self::Text(_) => Ok(Self::Text(text.to_owned())),
            Self::Number(_) => {
                text.trim().parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Number).ok_or("a number")
            }
            Self::Flag(_) => text.trim().to_lowercase().parse().map(Self::Flag).or(Err("true or false")),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Params(pub BTreeMap<String, Value>);

impl Params {
    /// The value of a text that is one `{name}` and nothing else.
    pub fn whole(&self, text: &str) -> Option<&Value> {
        self.0.get(text.strip_prefix('{')?.strip_suffix('}')?)
    }

    /// Replaces each `{name}` that is declared. It makes one pass, so braces in a value stay as they are.
    pub fn fill<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.0.is_empty() || !text.contains('{') {
            return Cow::Borrowed(text);
        }
        let mut parts = text.split('{');
        let first = parts.next().unwrap_or_default().to_owned();
        Cow::Owned(parts.fold(first, |filled, part| {
            match part.split_once('}').and_then(|(name, rest)| Some((self.0.get(name)?, rest))) {
                Some((value, rest)) => filled + &value.to_string() + rest,
                None => filled + "{" + part,
            }
        }))
    }
}
