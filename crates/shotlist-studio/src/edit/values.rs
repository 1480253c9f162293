//! Changing values that are written already, and adding plain ones.

use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::spelling::{self, Rounding};
use shotlist::Time;
use shotlist_text::Step;
use shotlist_text::edit::ParsedFile;
use shotlist_text::quote;

/// Marks are written to a thousandth of the frame.
pub const MARK_STEP: f64 = 0.001;
pub const DISTANCES: [&str; 3] = ["range", "width", "projected_width"];

/// Keys of a lens that replace one another.
const ANGLES_OF_VIEW: [&str; 3] = ["fov", "hfov", "focal"];

/// Whether the text is one TOML value and nothing more.
fn is_value(text: &str) -> bool {
    let toml = ParsedFile::parse(format!("value = {text}"));
    toml.is_ok_and(|toml| toml.root().get("value").is_some_and(|node| toml.source(node) == text))
}

impl Rewrite<'_> {
    pub(super) fn set_typed(&mut self, target: &Address, text: &str, plain: bool) -> Done {
        let typed = if plain { text } else { text.trim() };
        let value = match self.read(target) {
            Ok((_, old)) if old.text() == Some(typed) => return Ok(()),
            _ if !plain && is_value(typed) => typed.to_owned(),
            Ok((toml, old)) => spelling::quote_like(toml, old, typed),
            Err(_) => quote::text(typed),
        };
        self.set(target, &value)?;
        let lens = target.parent();
        if let Some(key) = target.key().filter(|key| lens.key() == Some("lens") && ANGLES_OF_VIEW.contains(key)) {
            ANGLES_OF_VIEW
                .iter()
                .filter(|other| **other != key)
                .try_for_each(|&other| self.remove(&lens.join(other)))?;
        }
        Ok(())
    }

    pub(super) fn set_number(&mut self, target: &Address, value: f64, step: f64) -> Done {
        let text = match self.read(target) {
            Ok((toml, old)) => spelling::number_like(toml, old, value, step),
            Err(_) => spelling::number(value, step),
        };
        self.set(target, &text)
    }

    /// Component by component, so that the list's own spacing stays.
    pub(super) fn set_vector(&mut self, target: &Address, values: &[f64], step: f64) -> Done {
        if !self.read(target).is_ok_and(|(_, old)| old.list().is_some() && old.child_count() == values.len()) {
            return self.set(target, &spelling::numbers(values, step));
        }
        values.iter().enumerate().try_for_each(|(index, &value)| self.set_number(&target.join(index), value, step))
    }

    /// Removes something, and the list or table that it leaves empty.
    pub(super) fn delete(&mut self, target: &Address) -> Done {
        self.read(target)?;
        let mut target = target.clone();
        while target.path.len() > 2 && self.read(&target.parent())?.1.child_count() == 1 {
            // An actor or a point of a path is still something when nothing is said of it.
            if target.path.len() == 3 && target.path[0] == Step::from("actors") {
                break;
            }
            target = target.parent();
        }
        self.remove(&target)
    }

    /// What a beat takes from its knot is changed in the knot, so that both sides of a cut move together.
    pub(super) fn move_beat(&mut self, beat: &Address, mark: Option<[f64; 2]>, farther: f64, mirrored: bool) -> Done {
        let version = self.version;
        if let Some([x, y]) = mark {
            for (key, value) in [("x", if mirrored { 1.0 - x } else { x }), ("y", y)] {
                self.set_number(&version.beat_part(beat, &[key]).ok_or(GONE)?, value, MARK_STEP)?;
            }
        }
        if farther != 1.0 {
            let target = version.beat_part(beat, &DISTANCES).ok_or(GONE)?;
            let (was, ..) = version.node(&target).and_then(spelling::measure).ok_or(GONE)?;
            let value = if target.key() == Some("range") { was * farther } else { was / farther };
            self.set_number(&target, value, value * 0.005)?;
        }
        Ok(())
    }

    pub(super) fn retime(&mut self, target: &Address, by: Time) -> Done {
        // A shot may say where it ends, in place of how long it is.
        let until = target.parent().join("until");
        let target = if target.path.last() == Some(&"length".into()) && !self.has(target) { &until } else { target };
        let (toml, old) = self.read(target)?;
        self.set(target, &spelling::time_like(toml, self.film, old, by, Rounding::Tidy)?)
    }

    pub(super) fn move_span(&mut self, span: &Address, from: [Time; 2], to: [Time; 2]) -> Done {
        let [at, until, length] = ["at", "until", "length"].map(|key| span.join(key));
        let [start_by, end_by] = [to[0] - from[0], to[1] - from[1]];
        if self.has(&at) {
            self.retime(&at, start_by)?;
        } else if start_by != Time::ZERO {
            self.set(&at, &spelling::seconds(self.film, to[0] - self.version.origin(span), Rounding::Tidy))?;
        }
        // With no end written, a title lasts out its span and a sound its file; moving either whole leaves that so.
        if self.has(&until) {
            self.retime(&until, end_by)
        } else if self.has(&length) {
            self.retime(&length, end_by - start_by)
        } else if end_by != Time::ZERO && end_by != start_by {
            self.set(&length, &spelling::seconds(self.film, to[1] - to[0], Rounding::Tidy))
        } else {
            Ok(())
        }
    }
}
