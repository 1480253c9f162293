//! A camera's samples, written as a film.

use crate::thin::thin;
use crate::{Error, RotationOrder};
use shotlist::build::{self, Table, Value};
use shotlist::{Document, Film, Pose, Rate, Time, limits};

/// The most samples in one import, or lines in one `.chan`.
pub(crate) const MOST_SAMPLES: usize = 1_000_000;
/// More keys than this cannot fit in a film's file, since none is written in fewer than 24 bytes.
const MOST_KEYS: usize = limits::FILE_BYTES / 24;
/// How far leaving out a key may move the camera, as a share of how far it moves in all.
const POSITION_TOLERANCE: f64 = 1e-6;
/// How far it may turn the camera or change its lens, as a share of the field of view: 0.02 px at 1080p.
const ANGLE_TOLERANCE: f64 = 2e-5;

/// The camera at a time in its shot.
#[derive(Clone, Copy)]
pub(crate) struct CameraSample {
    pub at: Time,
    pub pose: Pose,
    pub fov: f64,
}

/// A shot, with at least one sample, in strictly rising time.
pub(crate) struct SampledShot {
    pub name: String,
    pub length: Time,
    pub samples: Vec<CameraSample>,
}

/// What a film says besides its shots.
pub(crate) struct FilmHeader<'a> {
    pub title: &'a str,
    pub note: &'a str,
    pub rate: Rate,
    pub aspect: Option<f64>,
    /// The path of a model to add to the film as the actor `set`, placed as it is in its own file.
    pub set: Option<&'a str>,
}

impl FilmHeader<'_> {
    /// The film's text, which has been checked to load.
    pub fn write(&self, shots: &[SampledShot]) -> Result<String, Error> {
        let fps = if self.rate.ratio().1 == 1 { Value::from(self.rate.fps()) } else { self.rate.to_string().into() };
        let mut film = build::film().comment(self.note).set("title", self.title).set("fps", fps);
        if let Some(aspect) = self.aspect {
            let ratio = [(16, 9), (9, 16), (4, 3), (21, 9)]
                .into_iter()
                .find(|&(w, h)| (aspect - f64::from(w) / f64::from(h)).abs() < 1e-5);
            film = film.set("aspect", ratio.map_or(Value::from(tidy(aspect, 6)), |(w, h)| format!("{w}:{h}").into()));
        }
        let mut keys = 0;
        for shot in shots {
            film = film.shot(self.shot(shot, &mut keys)?);
        }
        // The text is sound TOML, so it can only be refused for its size.
        let document = Document::parse("<imported>", &film.to_toml()).map_err(|_| too_many_keys())?;
        if let Err(errors) = Film::compile(&document) {
            let cause = errors.list().first().map(|error| error.message.clone()).unwrap_or_default();
            return Err(Error(format!("its camera does not make a film: {cause}")));
        }
        if let Some(file) = self.set {
            film = film.entry("actors", "set", Table::new().set("model.file", file).set("model.forward", "-z"));
        }
        Ok(film.to_toml())
    }

    /// `keys` counts the keys that the whole film has so far.
    fn shot(&self, shot: &SampledShot, keys: &mut usize) -> Result<Table, Error> {
        let samples = &shot.samples;
        let positions: Vec<[f64; 3]> = samples.iter().map(|sample| sample.pose.position).collect();
        let travel = positions
            .iter()
            .map(|&position| glam::DVec3::from(position).distance(positions[0].into()))
            .fold(0.0, f64::max);
        let metres = (POSITION_TOLERANCE * travel).clamp(1e-6, 1e-4);
        let degrees = ANGLE_TOLERANCE * samples.iter().map(|sample| sample.fov).fold(90.0, f64::min);
        let mut before = None;
        let angles: Vec<[f64; 3]> = samples
            .iter()
            .map(|sample| *before.insert(RotationOrder::default().angles(sample.pose.rotation, before)))
            .collect();
        let position = self.track(samples, &positions, metres, keys)?;
        let mut scalar = |values: Vec<[f64; 1]>| self.track(samples, &values, degrees, keys);
        let [pitch, yaw, roll] = [0, 1, 2].map(|axis| scalar(angles.iter().map(|angles| [angles[axis]]).collect()));
        Ok(build::shot(&shot.name, self.time(shot.length))
            .set("lens.fov", scalar(samples.iter().map(|sample| [sample.fov]).collect())?)
            .set("camera.position", position)
            .set("camera.aim", Table::new().set("yaw", yaw?).set("pitch", pitch?).set("roll", roll?)))
    }

    /// Writes values as a constant if they never change, or else as the fewest linear keys that stay within `tolerance`.
    fn track<const N: usize>(
        &self,
        samples: &[CameraSample],
        values: &[[f64; N]],
        tolerance: f64,
        keys: &mut usize,
    ) -> Result<Value, Error> {
        let decimals = (1.0 - libm::log10(tolerance)).ceil() as usize;
        let written = |index: usize| -> Value {
            let numbers = values[index].map(|value| tidy(value, decimals));
            if N == 1 { numbers[0].into() } else { numbers.into() }
        };
        let miss = |from: usize, to: usize, index: usize| {
            let [start, end, time] = [from, to, index].map(|index| samples[index].at.seconds());
            let share = if from == to { 0.0 } else { (time - start) / (end - start) };
            let off = |i: usize| (values[from][i] - values[index][i] + share * (values[to][i] - values[from][i])).abs();
            (0..N).map(off).fold(0.0, f64::max) / tolerance
        };
        if (0..values.len()).all(|index| miss(0, 0, index) <= 1.0) {
            return Ok(written(0));
        }
        let kept = thin(values.len(), miss);
        *keys += kept.len();
        if *keys > MOST_KEYS {
            return Err(too_many_keys());
        }
        let kept = kept.into_iter().map(|index| (self.time(samples[index].at), written(index)));
        Ok(build::keys(kept).set("spline", "linear").into())
    }

    /// Writes a time in frames if it falls on a frame, or else in seconds.
    fn time(&self, time: Time) -> Value {
        let frame = self.rate.frame_containing(time);
        if self.rate.time_of(frame) == time { format!("{frame}f").into() } else { tidy(time.seconds(), 10).into() }
    }
}

fn too_many_keys() -> Error {
    Error(format!(
        "its camera needs more keys than fit in a film's file of {} MiB. A camera that never moves in a straight line \
         needs keys on every frame, and about 100,000 such frames fit: split the move into shorter files",
        limits::FILE_BYTES >> 20
    ))
}

/// Rounds a number to so many decimal places. The result is never −0.
pub(crate) fn tidy(value: f64, decimals: usize) -> f64 {
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}
