//! What only the game knew, kept so that its run can be sampled again.

mod file;
mod route;

use crate::camera::blend::{BlendPlan, ViewMix, Windings};
use crate::data::{Blend, RoleId, View};
use crate::dialogue::Route;
use crate::film::{Film, Options};
use shotlist_math::{Pose, Time};
use std::collections::HashMap;

/// A recording of one run of a film: its options, its choices and live lines, the camera it came from, its live
/// actors' poses, and the host's ray hits.
///
/// [`Player::take`](crate::Player::take) gives one, and [`Stage::with_take`](crate::Stage::with_take) replays it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Take {
    pub(crate) actors: Vec<String>,
    /// A row for each update, in strictly rising film time.
    pub(crate) times: Vec<Time>,
    /// For each row, each actor's pose if the game had given one.
    poses: Vec<Option<Pose>>,
    /// For each row, the share of the sightline that was clear.
    pub(crate) clear: Vec<f64>,
    pub(crate) entry: Option<BlendIn>,
    pub(crate) overflowed: bool,
    /// Those that the film was given, but for its choices, which are in the route.
    pub(crate) options: Options,
    /// It is there if the film has choices or live lines.
    pub(crate) route: Option<Route>,
}

/// The blend from the game's camera.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BlendIn {
    pub start: Time,
    pub from: View,
    pub blend: Blend,
}

impl Take {
    /// Whether it holds the whole run. It does not once it has reached [its limit](crate::limits::TAKE_POSES).
    pub fn is_whole(&self) -> bool {
        !self.overflowed
    }

    /// Some options, with the language, cast, parameters, place and anchor that the game gave the film in their place.
    pub fn options(&self, others: &Options) -> Options {
        others.with(&self.options)
    }

    /// Starts an empty take.
    pub(crate) fn new(actors: Vec<String>, entry: Option<BlendIn>) -> Self {
        Self { actors, entry, ..Self::default() }
    }

    pub(crate) fn push(&mut self, time: Time, poses: impl IntoIterator<Item = Option<Pose>>, clear: f64) {
        self.times.push(time);
        self.poses.extend(poses);
        self.clear.push(clear);
    }

    /// Adds a row with a clear sightline, in place of any at or after its time. Returns the time of the row before.
    pub(crate) fn record(&mut self, time: Time, pose: impl Fn(&str) -> Option<Pose>) -> Option<Time> {
        self.remove(self.times.partition_point(|&row| row < time)..self.times.len());
        let before = self.times.last().copied();
        self.poses.extend(self.actors.iter().map(|name| pose(name)));
        self.push(time, [], 1.0);
        before
    }

    /// Once full, drops the third row from the end: the last two are all that the next update needs.
    pub(crate) fn keep_within(&mut self, poses: usize) {
        let rows = self.times.len();
        if rows > 3 && rows * self.actors.len().max(1) > poses {
            self.remove(rows - 3..rows - 2);
            self.overflowed = true;
        }
    }

    fn remove(&mut self, rows: std::ops::Range<usize>) {
        self.poses.drain(rows.start * self.actors.len()..rows.end * self.actors.len());
        self.times.drain(rows.clone());
        self.clear.drain(rows);
    }

    /// The rows on either side of a time, and the share of the second. They are one row if it is at that time, and
    /// so nothing that is recorded later changes the answer.
    fn around(&self, time: Time) -> Option<(usize, usize, f64)> {
        let after = self.times.partition_point(|&row| row < time).min(self.times.len().checked_sub(1)?);
        if after == 0 || self.times[after] <= time {
            return Some((after, after, 0.0));
        }
        let [from, to] = [self.times[after - 1], self.times[after]];
        Some((after - 1, after, (time - from).ticks() as f64 / (to - from).ticks() as f64))
    }
}

/// A take whose names have been found in a film.
#[derive(Clone)]
pub(crate) struct Recording {
    pub take: Take,
    columns: HashMap<RoleId, usize>,
    blend: Option<BlendPlan>,
    /// The way round that the blend from the game's camera goes.
    pub windings: Windings,
}

impl Recording {
    pub fn new(film: &Film, take: Take) -> Result<Self, String> {
        let column =
            |(column, name): (usize, &String)| match film.actor(name).filter(|&actor| film.actors()[actor].live) {
                Some(actor) => Ok((RoleId::actor(actor), column)),
                None => Err(format!("the take records `{name}`, which is not a live actor of this film")),
            };
        let columns = take.actors.iter().enumerate().map(column).collect::<Result<_, _>>()?;
        let windings =
            take.entry.as_ref().map(|entry| Windings::new(entry.start, entry.blend.length)).unwrap_or_default();
        Ok(Self { columns, windings, blend: take.entry.as_ref().map(|entry| film.plan_of(&entry.blend)), take })
    }

    pub fn pose(&self, id: RoleId, time: Time) -> Option<Pose> {
        let (column, (before, after, share)) = (self.columns.get(&id)?, self.take.around(time)?);
        let [from, to] = [before, after].map(|row| self.take.poses[row * self.take.actors.len() + column]);
        from.map(|from| to.filter(|_| before != after).map_or(from, |to| from.mix(&to, share)))
    }

    /// Only rows inside the shot count, since each shot has a sightline of its own.
    pub fn clear_share(&self, time: Time, [start, end]: [Time; 2]) -> f64 {
        let Some((before, after, share)) = self.take.around(time) else { return 1.0 };
        match [before, after].map(|row| (start..end).contains(&self.take.times[row]).then(|| self.take.clear[row])) {
            [Some(from), Some(to)] => from + (to - from) * share,
            [from, to] => from.or(to).unwrap_or(1.0),
        }
    }

    #[inline]
    pub fn entry(&self, time: Time) -> Option<ViewMix> {
        let (entry, blend) = self.take.entry.as_ref().zip(self.blend)?;
        let share = blend.share(time - entry.start)?;
        Some(ViewMix { other: entry.from, share, around: blend.around, winding: self.windings.before(time) })
    }
}
