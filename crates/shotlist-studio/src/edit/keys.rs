//! Adding keys and cues.

use super::values::{DISTANCES, MARK_STEP};
use super::{Desk, Done, GONE};
use crate::report::curve::Curve;
use crate::script::spelling::{self, Rounding};
use crate::script::{Node, Target};
use shotlist::Time;
use shotlist_math::rotation;

/// Times this close are the same key, since times in seconds are written to a millisecond.
const SAME: f64 = 0.001;

impl Desk<'_> {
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
        let (script, node) = self.read(&target)?;
        let values = Curve::new(track).eval(time);
        let at = script.time_like(self.film, node.get("at").ok_or(GONE)?, time - neighbour.time, Rounding::Tidy)?;

        let mut fields = vec![("at", at)];
        if let Some(old) = node.get("value") {
            let step = values.iter().fold(0.0, |most, value| value.abs().max(most)).clamp(1e-6, 1.0) * 0.001;
            let value = match <[f64; 4]>::try_from(&values[..]) {
                Ok(turn) if old.children.len() == 3 => script.value_like(old, &rotation::to_angles(turn), 0.01),
                _ => script.value_like(old, &values, step),
            };
            fields.push(("value", value));
        } else if let ([x, y, range], [_, _, was_range]) = (&values[..], &neighbour.value[..]) {
            let written = |keys: &[&str]| {
                let part = version.beat_part(&target, keys)?;
                let node = version.node(&part)?;
                Some((version.script(part.file)?, node, spelling::measure(node)?.0))
            };
            let mirrored = version.is_mirrored(track);
            let (script, old, was) = written(&DISTANCES).ok_or(GONE)?;
            let distance = if old.key == "range" { *range } else { was * was_range / range };
            fields.push(("x", spelling::number(if mirrored { 1.0 - x } else { *x }, MARK_STEP)));
            fields.push(("y", spelling::number(*y, MARK_STEP)));
            fields.push((&old.key, script.number_like(old, distance, distance * 0.001)));
        } else {
            let others =
                node.children.iter().filter(|child| !["at", "ease"].contains(&&*child.key) && child.is_value());
            fields.extend(others.map(|child| (child.key.as_str(), script.source(child).to_owned())));
        }
        // Half of a straight or held run is one too; half of any other ease is not that ease.
        let ease = node.get("ease").filter(|ease| index > 0 && matches!(ease.text(), Some("linear" | "hold")));
        fields.extend(ease.map(|ease| ("ease", script.source(ease).to_owned())));
        let script = script.insert_table(&target.parent().path, index, &fields)?;
        self.changed.insert(target.file, script);
        Ok(())
    }

    pub(super) fn animate(&mut self, target: &Target, time: Time) -> Done {
        let (script, old) = self.read(target)?;
        let at = spelling::seconds(self.film, time - self.version.origin(target), Rounding::Tidy);
        let key = spelling::table(&[("at", at), ("value", script.source(old).to_owned())]);
        self.set(target, &format!("{{ keys = [{key}] }}"))
    }

    /// Gives a track this value at `time`. A constant becomes keys, and is kept as the key at its span's start.
    pub(super) fn put_key(&mut self, track: &Target, time: Time, values: &[f64], step: f64) -> Done {
        let (origin, keys, wrapped) = (self.version.origin(track), track.join("keys"), track.join("value"));
        let new = match values {
            [value] => spelling::number(*value, step),
            _ => spelling::numbers(values, step),
        };
        if !self.has(&keys) {
            let constant = if self.has(&wrapped) { &wrapped } else { track };
            let (script, old) = self.read(constant)?;
            let first = spelling::table(&[("at", "0".into()), ("value", script.source(old).to_owned())]);
            let list = format!("[\n  {first},\n]");
            if constant == track {
                self.set(track, &format!("{{ keys = {list} }}"))?;
            } else {
                self.set(&keys, &list)?;
                self.remove(&wrapped)?;
            }
        }
        let (script, list) = self.read(&keys)?;
        let time_of = |key: &Node| self.version.moment(key.get("at")?, origin);
        let times: Vec<Time> = list.children.iter().map(time_of).collect::<Option<_>>().ok_or(GONE)?;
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
        let [at, old] = ["at", "value"].map(|key| list.children.get(beside)?.get(key));
        let at = script.time_like(self.film, at.ok_or(GONE)?, time - times[beside], Rounding::Tidy)?;
        let alike = old.filter(|old| old.children.len().max(1) == values.len());
        let value = alike.map_or(new, |old| script.value_like(old, values, step));
        self.change(keys.file, |script| script.insert_table(&keys.path, index, &[("at", at), ("value", value)]))
    }

    /// Another entry of a cue, or a new cue.
    pub(super) fn add_cue(&mut self, name: &str, time: Time) -> Done {
        let Some(list) = self.version.definition("cues", name).map(|cue| cue.join("at")) else {
            let at = spelling::seconds(self.film, time, Rounding::Tidy);
            return self.set(&Target::default().join("cues").join(name).join("at"), &format!("[{at}]"));
        };
        let (script, old) = self.read(&list)?;
        if !old.is_list() && old.is_value() {
            self.set(&list, &format!("[{}]", script.source(old)))?;
        }
        let (script, entries) = self.read(&list)?;
        let written: Vec<&Node> = entries.children.iter().map(|entry| entry.get("at").unwrap_or(entry)).collect();
        let times: Vec<Time> = written.iter().filter_map(|at| self.version.moment(at, Time::ZERO)).collect();
        let index = times.partition_point(|&at| at <= time);
        let beside = index.saturating_sub(1);
        let Some(&beside_time) = times.get(beside) else {
            return self.set(&list, &spelling::numbers(&[time.seconds()], 0.001));
        };
        let at = script.time_like(self.film, written[beside], time - beside_time, Rounding::Tidy)?;
        let (headed, renumbers) = (!entries.is_value(), index < times.len());
        self.note = renumbers.then(|| format!("later entries of `{name}` now have higher numbers"));
        self.change(list.file, |script| match headed {
            true => script.insert_table(&list.path, index, &[("at", at)]),
            false => script.insert_item(&list.path, index, &at),
        })
    }
}
