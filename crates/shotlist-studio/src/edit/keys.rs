//! Adding keys and cues.

use super::values::{DISTANCES, MARK_STEP};
use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::report::curve::Curve;
use crate::spelling::{self, Rounding};
use shotlist::Time;
use shotlist_math::rotation;
use shotlist_text::Node;
use shotlist_text::quote;

/// Times this close are the same key, since times in seconds are written to a millisecond.
const SAME: f64 = 0.001;

impl Rewrite<'_> {
    /// A key that leaves the track's value at `time` as it is.
    pub(super) fn add_key(&mut self, track: usize, time: Time) -> Done {
        let version = self.version;
        let track = version.tracks().get(track).ok_or(GONE)?;
        if track.keys.iter().any(|key| (key.time - time).seconds().abs() < SAME) {
            return Err("there is a key at this time already".into());
        }
        let index = track.keys.partition_point(|key| key.time < time);
        let neighbour = &track.keys[index.saturating_sub(1)];
        let target = version.target(neighbour.place).ok_or(GONE)?;
        let (toml, node) = self.read(&target)?;
        let values = Curve::new(track).eval(time);
        let at =
            spelling::time_like(toml, self.film, node.get("at").ok_or(GONE)?, time - neighbour.time, Rounding::Tidy)?;

        let mut fields = vec![("at", at)];
        if let Some(old) = node.get("value") {
            let step = values.iter().fold(0.0, |most, value| value.abs().max(most)).clamp(1e-6, 1.0) * 0.001;
            let value = match <[f64; 4]>::try_from(&values[..]) {
                Ok(turn) if old.child_count() == 3 => spelling::value_like(toml, old, &rotation::to_angles(turn), 0.01),
                _ => spelling::value_like(toml, old, &values, step),
            };
            fields.push(("value", value));
        } else if let ([x, y, range], [_, _, was_range]) = (&values[..], &neighbour.value[..]) {
            let written = |keys: &[&'static str]| {
                let part = version.beat_part(&target, keys)?;
                let node = version.node(&part)?;
                let key = keys.iter().copied().find(|&key| part.key() == Some(key))?;
                Some((version.parsed(part.file)?, key, node, spelling::measure(node)?.0))
            };
            let mirrored = version.is_mirrored(track);
            let (toml, key, old, was) = written(&DISTANCES).ok_or(GONE)?;
            let distance = if key == "range" { *range } else { was * was_range / range };
            fields.push(("x", spelling::number(if mirrored { 1.0 - x } else { *x }, MARK_STEP)));
            fields.push(("y", spelling::number(*y, MARK_STEP)));
            fields.push((key, spelling::number_like(toml, old, distance, distance * 0.001)));
        } else {
            let others =
                node.entries().iter().filter(|entry| !["at", "ease"].contains(&&*entry.key) && entry.node.is_inline());
            fields.extend(others.map(|entry| (entry.key.as_str(), toml.source(&entry.node).to_owned())));
        }
        // Half of a straight or held run is one too; half of any other ease is not that ease.
        let ease = node.get("ease").filter(|ease| index > 0 && matches!(ease.text(), Some("linear" | "hold")));
        fields.extend(ease.map(|ease| ("ease", toml.source(ease).to_owned())));
        let toml = toml.insert_table(&target.parent().path, index, &fields)?;
        self.changed.insert(target.file, toml);
        Ok(())
    }

    pub(super) fn animate(&mut self, target: &Address, time: Time) -> Done {
        let (toml, old) = self.read(target)?;
        let at = spelling::seconds(self.film, time - self.version.origin(target), Rounding::Tidy);
        let key = quote::table(&[("at", at), ("value", toml.source(old).to_owned())]);
        self.set(target, &format!("{{ keys = [{key}] }}"))
    }

    /// Gives a track this value at `time`. A constant becomes keys, and is kept as the key at its span's start.
    pub(super) fn put_key(&mut self, track: &Address, time: Time, values: &[f64], step: f64) -> Done {
        let (origin, keys, wrapped) = (self.version.origin(track), track.join("keys"), track.join("value"));
        let new = match values {
            [value] => spelling::number(*value, step),
            _ => spelling::numbers(values, step),
        };
        if !self.has(&keys) {
            let constant = if self.has(&wrapped) { &wrapped } else { track };
            let (toml, old) = self.read(constant)?;
            let first = quote::table(&[("at", "0".into()), ("value", toml.source(old).to_owned())]);
            let list = format!("[\n  {first},\n]");
            if constant == track {
                self.set(track, &format!("{{ keys = {list} }}"))?;
            } else {
                self.set(&keys, &list)?;
                self.remove(&wrapped)?;
            }
        }
        let (toml, list) = self.read(&keys)?;
        let time_of = |key: &Node| self.version.moment(key.get("at")?, origin);
        let times: Vec<Time> = list.children().map(time_of).collect::<Option<_>>().ok_or(GONE)?;
        if let Some(same) = times.iter().position(|&at| (at - time).seconds().abs() < SAME) {
            let value = keys.join(same).join("value");
            return if let [one] = values {
                self.set_number(&value, *one, step)
            } else {
                self.set_vector(&value, values, step)
            };
        }
        let index = times.partition_point(|&at| at < time);
        let beside = index.saturating_sub(1);
        let [at, old] = ["at", "value"].map(|key| list.list()?.get(beside)?.get(key));
        let at = spelling::time_like(toml, self.film, at.ok_or(GONE)?, time - times[beside], Rounding::Tidy)?;
        let alike = old.filter(|old| old.child_count().max(1) == values.len());
        let value = alike.map_or(new, |old| spelling::value_like(toml, old, values, step));
        self.change(keys.file, |toml| toml.insert_table(&keys.path, index, &[("at", at), ("value", value)]))
    }

    /// Turns a track into a constant, if this is its only key. It says whether it was.
    pub(super) fn settle_on(&mut self, key: &Address) -> Result<bool, String> {
        let (list, track, (toml, node)) = (key.parent(), key.parent().parent(), self.read(key)?);
        if key.index().is_none() || self.read(&list)?.1.child_count() > 1 {
            return Ok(false);
        }
        if list.key() == Some("screen") && track.key() == Some("position") {
            let beats = self.version.tracks().iter().find(|beats| {
                beats.keys.iter().any(|beat| beat.place.file() == key.file && beat.place.bytes() == node.span())
            });
            let Some(beats) = beats.filter(|_| track.parent().is_in(&["actors"])) else { return Ok(false) };
            let span = beats.shot.map(|shot| &self.film.shots()[shot]);
            let time =
                span.map_or(beats.keys[0].time, |shot| beats.keys[0].time.clamp(shot.start, shot.end - Time::TICK));
            return self.change_kind(&track, "fixed", time).map(|()| true);
        }
        let Some(value) = node.get("value").filter(|_| list.key() == Some("keys")).map(|value| toml.as_inline(value))
        else {
            return Ok(false);
        };
        let is_bare = self.read(&track)?.1.entries().iter().all(|entry| ["keys", "spline"].contains(&&*entry.key));
        if is_bare && track.key() != Some("aim") {
            self.set(&track, &value)?;
        } else {
            self.set(&track.join("value"), &value)?;
            ["keys", "spline"].into_iter().try_for_each(|key| self.remove(&track.join(key)))?;
        }
        Ok(true)
    }

    /// Another entry of a cue, or a new cue.
    pub(super) fn add_cue(&mut self, name: &str, time: Time) -> Done {
        let Some(list) = self.version.definition("cues", name).map(|cue| cue.join("at")) else {
            let at = spelling::seconds(self.film, time, Rounding::Tidy);
            return self.set(&Address::default().join("cues").join(name).join("at"), &format!("[{at}]"));
        };
        let (toml, old) = self.read(&list)?;
        if old.list().is_none() && old.is_inline() {
            self.set(&list, &format!("[{}]", toml.source(old)))?;
        }
        let (toml, entries) = self.read(&list)?;
        let written: Vec<&Node> = entries.children().map(|entry| entry.get("at").unwrap_or(entry)).collect();
        let times: Vec<Time> = written.iter().filter_map(|at| self.version.moment(at, Time::ZERO)).collect();
        let index = times.partition_point(|&at| at <= time);
        let beside = index.saturating_sub(1);
        let Some(&beside_time) = times.get(beside) else {
            return self.set(&list, &spelling::numbers(&[time.seconds()], 0.001));
        };
        let at = spelling::time_like(toml, self.film, written[beside], time - beside_time, Rounding::Tidy)?;
        let (headed, renumbers) = (!entries.is_inline(), index < times.len());
        self.notes.extend(renumbers.then(|| format!("later entries of `{name}` now have higher numbers")));
        self.change(list.file, |toml| match headed {
            true => toml.insert_table(&list.path, index, &[("at", at)]),
            false => toml.insert_item(&list.path, index, &at),
        })
    }
}
