//! What both games' importers and exporters share.

use std::collections::HashSet;

use shotlist::build::{self, Table, Value};

use crate::error::{Error, Result, Warning};

/// A film made from a game's file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The film's TOML.
    pub film: String,
    /// What the game would do badly, and what the film leaves out.
    pub warnings: Vec<Warning>,
}

/// A game's asset or file made from a film.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported<T> {
    /// What was made.
    pub made: T,
    /// What the game will do differently, and what could not be carried over.
    pub warnings: Vec<Warning>,
}

impl Imported {
    /// Writes `film` out, once it is known to load.
    pub(crate) fn new(film: &Table, mut warnings: Vec<Warning>) -> Result<Self> {
        let text = film.to_toml();
        if let Err(errors) = shotlist::Film::parse(&text) {
            return Err(Error::new(format!("this does not make a film that loads:\n{errors}")));
        }
        let mut said = HashSet::new();
        warnings.retain(|warning| said.insert(warning.message.clone()));
        Ok(Self { film: text, warnings })
    }
}

/// A film in the shape that both games draw.
pub(crate) fn film(title: &str, fps: u32) -> Table {
    build::film().set("title", title).set("fps", f64::from(fps)).set("aspect", "4:3")
}

/// The short decimal that an `f32` stands for: 0.1, not 0.10000000149.
pub(crate) fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::from(number)) + 0.0
}

pub(crate) fn rounded(number: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (number * scale).round() / scale + 0.0
}

/// A track that runs straight through `keys`: a constant if they all agree, and otherwise in seconds.
pub(crate) fn linear<V: Into<Value> + PartialEq + Copy>(keys: &[(f64, V)]) -> Value {
    match keys.first() {
        Some(&(_, first)) if keys.iter().all(|key| key.1 == first) => first.into(),
        _ => build::keys(keys.iter().copied()).set("spline", "linear").into(),
    }
}

/// Hands out names that no two things share, and that a film accepts.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// `wanted` if it is free, and otherwise that with `tag` after it.
    pub fn claim(&mut self, wanted: &str, tag: &str) -> String {
        // A slash would make it a part of another actor.
        let mut name = wanted.trim().replace('/', "-");
        while name.is_empty() || name == "camera" || !self.0.insert(name.clone()) {
            name = format!("{name} {tag}").trim().to_owned();
        }
        name
    }
}
