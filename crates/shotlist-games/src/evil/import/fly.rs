//! A FLY as shots, with only the keys that make a difference.

use shotlist::build::{self, Table, Value};
use shotlist_math::rotation;

use super::{Draft, angles};
use crate::convert::rounded;
use crate::error::{Error, Result};
use crate::evil::view::GAMEPLAY_FOV;
use crate::evil::{Fly, View};

/// Half an hour.
const MAX_KEYS: usize = 54_000;
/// How far a dropped key may be from the straight run that replaces it, in units and in degrees.
const POSITION_TOLERANCE: f64 = 1e-4;
const ANGLE_TOLERANCE: f64 = 1e-3;
/// The most keys that one straight run replaces, which bounds the search.
const MAX_RUN: usize = 60;

impl Draft {
    pub(super) fn flight(&mut self, fly: &Fly, name: &str) -> Result<()> {
        if fly.keys.len() > MAX_KEYS {
            return Err(Error::new(format!("the flight has {} keys, and the limit is {MAX_KEYS}", fly.keys.len())));
        }
        let Some(last) = fly.keys.len().checked_sub(1) else {
            self.warn("left-out", format!("flight {name} has no keys"));
            return Ok(());
        };
        let usable =
            |view: View| if (0.1..179.9).contains(&view.fov) { view } else { View { fov: GAMEPLAY_FOV, ..view } };
        let views: Vec<View> = fly.keys.iter().map(|key| usable(key.view())).collect();
        if views.iter().any(|view| (view.fov - GAMEPLAY_FOV).abs() > 0.01) {
            let message =
                format!("flight {name} has the lens it was made with; the game ignores that, and keeps hfov = 75");
            self.warn("ignored-lens", message);
        }
        // A key that the game cuts away from is held for its thirtieth of a second. The last key is never shown.
        let mut start = 0;
        for end in (0..=last).filter(|&key| key == last || fly.cuts_after(key)) {
            if start < last || start == 0 {
                let name = if start == 0 { name.to_owned() } else { format!("{name}-key-{start}") };
                let keys = (end - start + usize::from(end < last)).max(1);
                let shot = build::shot(&self.names.claim(&name, "flight"), frames(keys));
                self.shots.push(with_camera(shot, &views[start..=end]));
            }
            start = end + 1;
        }
        Ok(())
    }
}

fn with_camera(shot: Table, views: &[View]) -> Table {
    let positions: Vec<[f64; 3]> = views.iter().map(|view| view.film_pose().position).collect();
    let rotations: Vec<[f64; 4]> = views.iter().map(|view| view.film_pose().rotation).collect();
    let lenses: Vec<[f64; 1]> = views.iter().map(|view| [view.fov.into()]).collect();
    let turns = essential(&rotations, |from, to, share, at| {
        rotation::between(rotation::slerp(from, to, share), at) <= ANGLE_TOLERANCE
    });
    let aim = match track(&turns, |key| angles(&views[key])) {
        Ok(keys) => keys,
        Err(angles) => Table::new().set("value", angles),
    };
    let position = track(&essential(&positions, on_line(POSITION_TOLERANCE)), |key| positions[key]);
    let lens = track(&essential(&lenses, on_line(ANGLE_TOLERANCE)), |key| rounded(lenses[key][0], 3));
    shot.set("lens.hfov", lens.map_or_else(Value::from, Value::from))
        .set("camera.position", position.map_or_else(Value::from, Value::from))
        .set("camera.aim", aim)
        .set("effects.letterbox", 0.1)
}

/// Straight runs through `keys`, or else the one value that they all have.
fn track<V: Into<Value> + PartialEq>(keys: &[usize], value: impl Fn(usize) -> V) -> std::result::Result<Table, V> {
    if keys.iter().all(|&key| value(key) == value(0)) {
        return Err(value(0));
    }
    Ok(build::keys(keys.iter().map(|&key| (frames(key), value(key)))).set("spline", "linear"))
}

/// The indices of the values that the rest lie between.
fn essential<T: Copy>(values: &[T], is_between: impl Fn(T, T, f64, T) -> bool) -> Vec<usize> {
    let is_straight = |from: usize, to: usize| {
        (from + 1..to)
            .all(|key| is_between(values[from], values[to], (key - from) as f64 / (to - from) as f64, values[key]))
    };
    let next = |&from: &usize| (from + 1..values.len()).take(MAX_RUN).take_while(|&to| is_straight(from, to)).last();
    std::iter::successors(Some(0), next).collect()
}

fn on_line<const N: usize>(tolerance: f64) -> impl Fn([f64; N], [f64; N], f64, [f64; N]) -> bool {
    move |from, to, share, at| {
        (0..N).all(|axis| (from[axis] + (to[axis] - from[axis]) * share - at[axis]).abs() <= tolerance)
    }
}

/// A time in the film's frames, which are keys.
fn frames(keys: usize) -> String {
    format!("{keys}f")
}
