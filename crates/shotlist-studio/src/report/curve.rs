//! A track's values between its keys.

use crate::address::Address;
use crate::spelling;
use crate::version::Version;
use serde::Serialize;
use shotlist::inspect::KeyedTrack;
use shotlist::{Ease, Time};
use shotlist_math::{Interpolation, Key, Spline, rotation};

const POINTS: i64 = 240;

/// The splines that the film joins a track's keys with.
pub struct Curve<'a> {
    track: &'a KeyedTrack,
    /// For each component, with the sign of one that is splined as a logarithm.
    splines: Vec<(Spline<1>, Option<f64>)>,
}

impl<'a> Curve<'a> {
    pub fn new(track: &'a KeyedTrack) -> Self {
        let width = track.keys.iter().map(|key| key.value.len()).min().unwrap_or(0);
        let spline = |part: usize| {
            let sign = (track.logarithmic && part + 1 == width).then(|| track.keys[0].value[part].signum());
            let value = |value: f64| if sign.is_some() { value.abs().max(1e-300).ln() } else { value };
            let keys: Vec<_> =
                track.keys.iter().map(|key| Key::new(key.time, [value(key.value[part])], key.ease)).collect();
            Spline::new(&keys, track.spline).map(|spline| (spline, sign))
        };
        Self { track, splines: (0..width).filter_map(spline).collect() }
    }

    /// Only rotations have four components.
    fn is_rotation(&self) -> bool {
        self.splines.len() == 4
    }

    pub fn eval(&self, time: Time) -> Vec<f64> {
        if self.is_rotation() {
            return self.turn(time).into();
        }
        let part = |(spline, sign): &(Spline<1>, Option<f64>)| {
            let [value] = spline.eval(time);
            sign.map_or(value, |sign| sign * value.exp())
        };
        self.splines.iter().map(part).collect()
    }

    fn turn(&self, time: Time) -> [f64; 4] {
        let keys = &self.track.keys;
        let next = keys.partition_point(|key| key.time <= time);
        let (from, to) = (&keys[next.saturating_sub(1)], &keys[next.min(keys.len() - 1)]);
        let ease = from.ease.unwrap_or(match self.track.spline {
            Interpolation::Linear => Ease::Linear,
            Interpolation::Step => Ease::Hold,
            _ => Ease::Smooth,
        });
        let share = ((time - from.time).seconds() / (to.time - from.time).seconds().max(1e-12)).clamp(0.0, 1.0);
        let [from, to] = [from, to].map(|key| std::array::from_fn(|part| key.value[part]));
        rotation::slerp(from, to, ease.eval(share))
    }

    /// As a person would read it: a rotation is yaw, pitch and roll.
    pub fn shown(&self, time: Time) -> Vec<f64> {
        if self.is_rotation() { rotation::to_angles(self.turn(time)).into() } else { self.eval(time) }
    }
}

/// A track, as the page plots it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Graph {
    from: f64,
    to: f64,
    beats: bool,
    mirrored: bool,
    parts: Vec<Part>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Part {
    name: &'static str,
    logarithmic: bool,
    samples: Vec<f64>,
    keys: Vec<PartKey>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PartKey {
    value: f64,
    target: Option<Address>,
}

pub fn curve(version: &Version, index: usize) -> Option<Graph> {
    let track = version.tracks().get(index)?;
    let (curve, first, last) = (Curve::new(track), track.keys.first()?, track.keys.last()?);
    let list = version.target(first.place)?.parent();
    let is_beats = list.key() == Some("screen");
    let [from, to] = match track.shot.map(|shot| &version.film().shots()[shot]) {
        Some(shot) => [shot.start.min(first.time), shot.end.max(last.time)],
        None if first.time < last.time => [first.time, last.time],
        None => [Time::ZERO, version.film().length()],
    };
    let times = (0..=POINTS).map(|step| from + Time::from_ticks((to - from).ticks() * step / POINTS));
    let samples: Vec<Vec<f64>> = times.map(|time| curve.shown(time)).collect();
    let at_keys: Vec<Vec<f64>> = track.keys.iter().map(|key| curve.shown(key.time)).collect();
    let names: &[&'static str] = match samples[0].len() {
        _ if is_beats => &["x", "y", "range"],
        _ if curve.is_rotation() => &["yaw", "pitch", "roll"],
        3 if track.property.ends_with("color") => &["red", "green", "blue"],
        1 => &["value"],
        _ => &["x", "y", "z", "w", "v"],
    };
    // Where a key's component is written as a number, so that it can be dragged.
    let written = |key: usize, part: usize| -> Option<Address> {
        let value = list.join(key).join("value");
        let value = if samples[0].len() == 1 { value } else { value.join(part) };
        let (number, ..) = version.node(&value).and_then(spelling::measure)?;
        ((number - at_keys[key][part]).abs() <= 1e-6 * number.abs().max(1.0)).then_some(value)
    };
    let parts = names.iter().take(samples[0].len()).enumerate().map(|(part, name)| {
        let key = |(key, values): (usize, &Vec<f64>)| PartKey { value: values[part], target: written(key, part) };
        Part {
            name,
            logarithmic: curve.splines[part].1.is_some(),
            samples: samples.iter().map(|values| values[part]).collect(),
            keys: at_keys.iter().enumerate().map(key).collect(),
        }
    });
    Some(Graph {
        from: from.seconds(),
        to: to.seconds(),
        beats: is_beats,
        mirrored: is_beats && version.is_mirrored(track),
        parts: parts.collect(),
    })
}
