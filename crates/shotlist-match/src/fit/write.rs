//! A fit as TOML, alone or in a film.

use super::{Beats, Line};
use crate::Error;
use shotlist_math::{Interpolation, Rate};
use shotlist_text::edit::ParsedFile;
use shotlist_text::quote;

/// How a track's frames become times in a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The track's frame on which the shot starts.
    pub start: f64,
    /// The track's rate, to write seconds; `None` writes frames, for a film of the same rate.
    pub rate: Option<Rate>,
}

impl Timing {
    /// Times counted from a frame of the track.
    pub fn new(start: f64, rate: Option<Rate>) -> Self {
        Self { start, rate }
    }

    fn at(&self, frame: f64) -> String {
        let tidy = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        match self.rate {
            Some(rate) => number(tidy((frame - self.start) / rate.fps())),
            None => format!("\"{}f\"", tidy(frame - self.start)),
        }
    }
}

/// A fit as an actor's `position`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The keys of `position`, with their values as TOML.
    entries: Vec<(&'static str, String)>,
}

impl Beats {
    /// The beats as a `position`.
    pub fn placement(&self, timing: &Timing) -> Placement {
        let beats = list(self.beats.iter().map(|beat| {
            let [x, y, range] = [beat.mark[0], beat.mark[1], beat.range].map(number);
            format!("at = {}, x = {x}, y = {y}, range = {range}", timing.at(beat.frame as f64))
        }));
        let spline = match self.spline {
            Interpolation::CatmullRom => Some("catmull-rom"),
            Interpolation::Linear => Some("linear"),
            Interpolation::Step => Some("step"),
            _ => None,
        };
        Placement {
            entries: [("screen", beats)]
                .into_iter()
                .chain(spline.map(|name| ("spline", format!("\"{name}\""))))
                .collect(),
        }
    }
}

impl Line {
    /// The line as a `position`.
    pub fn placement(&self, timing: &Timing) -> Placement {
        let [anchor, direction] = [self.anchor, self.direction].map(|vector| vector.map(number).join(", "));
        let advance =
            list(self.advance.iter().map(|&(frame, s)| format!("at = {}, value = {}", timing.at(frame), number(s))));
        let line = format!("{{ anchor = [{anchor}], direction = [{direction}], advance = {advance} }}");
        Placement { entries: vec![("line", line)] }
    }
}

fn list(tables: impl Iterator<Item = String>) -> String {
    format!("[\n{}]", tables.map(|table| format!("  {{ {table} }},\n")).collect::<String>())
}

/// A whole number has no point, unless TOML's integers could not hold it.
fn number(value: f64) -> String {
    if value.abs() < 1e15 { (value + 0.0).to_string() } else { format!("{value:e}") }
}

impl Placement {
    /// Lines to paste under a `[[shots]]`.
    pub fn to_toml(&self, actor: &str) -> String {
        self.entries
            .iter()
            .map(|(key, value)| format!("actors.{}.position.{key} = {value}\n", quote::key(actor)))
            .collect()
    }

    /// A film's text with this as an actor's position in a shot, which is counted among those of that text alone.
    ///
    /// Everything else keeps its comments and layout. Comments in the position that is replaced move above the new one.
    pub fn write_into(&self, film: &str, shot: usize, actor: &str) -> Result<String, Error> {
        let path = ["shots".into(), shot.into(), "actors".into(), actor.into(), "position".into()];
        let film = ParsedFile::parse(film.to_owned()).map_err(Error::new)?;
        let no_table = |_| Error::new(format!("shot {} is not a table in which `actors.{actor}` can be set", shot + 1));
        Ok(film.replace_table(&path, &self.entries).map_err(no_table)?.text().to_owned())
    }
}
