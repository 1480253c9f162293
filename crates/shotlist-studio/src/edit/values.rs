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

/// Numbers that are typed with only commas or spaces between them, as a list.
fn as_numbers(text: &str) -> Option<String> {
    let parts = Vec::from_iter(text.split([',', ' ']).filter(|part| !part.is_empty()));
    // "1,5" may be one number.
    let is_list = parts.len() > 2 || parts.len() == 2 && text.contains(' ');
    let list = format!("[{}]", parts.join(", "));
    (is_list && parts.iter().all(|part| part.parse::<f64>().is_ok()) && is_value(&list)).then_some(list)
}

/// A file without something, and without the list or table that it leaves empty.
pub fn without(toml: &ParsedFile, target: &Address) -> Result<ParsedFile, String> {
    let mut target = target.clone();
    while target.path.len() > 2 && toml.get(&target.parent().path).is_some_and(|parent| parent.child_count() == 1) {
        // An actor or a point of a path is still something when nothing is said of it.
        if target.path.len() == 3 && target.path[0] == Step::from("actors") {
            break;
        }
        target = target.parent();
    }
    toml.remove(&target.path)
}

impl Rewrite<'_> {
    pub(super) fn set_typed(&mut self, target: &Address, text: &str, plain: bool) -> Done {
        let typed = if plain { text } else { text.trim() };
        let value = match self.read(target) {
            Ok((_, old)) if old.text() == Some(typed) => return Ok(()),
            _ if !plain && is_value(typed) => typed.to_owned(),
            _ if !plain && let Some(list) = as_numbers(typed) => list,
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

    pub(super) fn delete(&mut self, target: &Address) -> Done {
        if self.settle_on(target)? {
            return Ok(());
        }
        if target.shot().as_ref() == Some(target) && self.film.lines().is_empty() {
            let names = Vec::from_iter(self.film.shots().iter().map(|shot| &*shot.name));
            self.close_gap(&names, self.version.shot_written_at(target));
        }
        self.change(target.file, |toml| without(toml, target))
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

    /// It gives how far it has moved, once that is rounded.
    pub(super) fn retime(&mut self, target: &Address, by: Time, rounding: Rounding) -> Result<Time, String> {
        // A shot may say where it ends, in place of how long it is.
        let until = target.parent().join("until");
        let target = if target.key() == Some("length") && !self.has(target) { &until } else { target };
        let time = |this: &Self| spelling::time(this.film, this.read(target)?.1).ok_or("that is not a time".to_owned());
        let (was, (toml, old)) = (time(self)?, self.read(target)?);
        self.set(target, &spelling::time_like(toml, self.film, old, by, rounding)?)?;
        Ok(time(self)? - was)
    }

    pub(super) fn retime_all<'t>(&mut self, moves: impl Iterator<Item = (&'t Address, Time)>) -> Done {
        let mut last = None;
        for (target, by) in moves {
            match last.filter(|&(asked, _)| asked + by == Time::ZERO) {
                // A shot that ends on a moment stays there by itself.
                Some(_) if !self.has(target) => {}
                // It gives up exactly what the one before has gained, so that nothing later moves.
                Some((_, moved)) => _ = self.retime(target, Time::ZERO - moved, Rounding::Exact)?,
                None => last = Some((by, self.retime(target, by, Rounding::Tidy)?)),
            }
        }
        Ok(())
    }

    /// `start` and `new_length` are used only if it does not write its own.
    pub(super) fn move_span(
        &mut self,
        span: &Address,
        start: Time,
        [start_by, end_by]: [Time; 2],
        new_length: Option<Time>,
    ) -> Done {
        let [at, until, length] = ["at", "until", "length"].map(|key| span.join(key));
        if self.has(&at) {
            self.retime(&at, start_by, Rounding::Tidy)?;
        } else if start_by != Time::ZERO {
            self.set(&at, &spelling::seconds(self.film, start + start_by - self.version.origin(span), Rounding::Tidy))?;
        }
        // With no end written, a sound lasts out its file wherever it is. Anything else would end where its shot does.
        let keeps_length = span.is_in(&["sounds"]) && !self.has(&span.join("loop")) && end_by == start_by;
        if self.has(&until) {
            self.retime(&until, end_by, Rounding::Tidy)?;
        } else if self.has(&length) {
            self.retime(&length, end_by - start_by, Rounding::Tidy)?;
        } else if let Some(new) = new_length.filter(|_| end_by != Time::ZERO && !keeps_length) {
            self.set(&length, &spelling::seconds(self.film, new, Rounding::Tidy))?;
        }
        Ok(())
    }
}
