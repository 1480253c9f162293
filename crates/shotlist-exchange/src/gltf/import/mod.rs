//! A film from a file's cameras.

mod chain;

use super::FORMAT;
use super::json::{index, items};
use crate::baked::{CameraSample, FilmHeader, MOST_SAMPLES, SampledShot};
use crate::{Error, Import, Imported};
use chain::{CameraChain, Drivers};
use serde_json::Value;
use shotlist::{Rate, Time, limits};
use shotlist_math::{Interpolation, Key, Spline};
use shotlist_scene::GltfFile;
use std::collections::HashSet;
use std::path::Path;

/// Seconds for a camera that never moves, in a file where nothing does.
const STILL: f64 = 2.0;
/// The rates that key times are tried against, the likeliest first.
const RATES: [(u32, u32); 10] =
    [(24, 1), (30, 1), (25, 1), (24_000, 1001), (30_000, 1001), (48, 1), (50, 1), (60, 1), (60_000, 1001), (120, 1)];

/// A node with a perspective camera.
struct Camera<'a> {
    name: String,
    /// What Shotlist's own export says of it.
    about: &'a Value,
    aspect: Option<f64>,
    chain: CameraChain,
}

/// A shot for each perspective camera, over the time that it moves. A file that Shotlist exported gets its cut back.
pub fn import(path: &Path, import: &Import) -> Result<Imported, Error> {
    let file = GltfFile::open(path)?;
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    read(&file, &title, import).map_err(|Error(cause)| match cause.starts_with(&*path.to_string_lossy()) {
        true => Error(cause),
        false => Error(format!("{}: {cause}", path.display())),
    })
}

fn read(file: &GltfFile, title: &str, import: &Import) -> Result<Imported, Error> {
    let root = file.json();
    let own = &root["asset"]["extras"]["shotlist"];
    if let Some(format) = own.get("format").filter(|format| *format != FORMAT) {
        return Err(Error(format!(
            "its notes on the cut are of format {format}, and this Shotlist reads format {FORMAT}"
        )));
    }
    let mut warnings = Vec::new();
    let mut drivers = Drivers::new(root, import.animation.as_deref())?;
    let mut cameras = cameras(file, root, &mut drivers, import, &mut warnings)?;
    let is_shot = |camera: &Camera| camera.about["start"].is_number() && camera.about["end"].is_number();
    if cameras.iter().any(is_shot) {
        // The camera that makes the cuts would only repeat them.
        cameras.retain(|camera| is_shot(camera) || camera.name != "camera");
        cameras.sort_by(|a, b| start_of(a).total_cmp(&start_of(b)));
    }

    let stated = own["fps"].as_str().and_then(Rate::parse);
    let rate = import.rate.or(stated).unwrap_or_else(|| likely_rate(&cameras));
    let (mut shots, mut names, mut budget) = (Vec::new(), HashSet::new(), MOST_SAMPLES);
    for camera in &cameras {
        let mut shot = sample_shot(camera, rate, &mut budget)
            .map_err(|Error(cause)| Error(format!("camera `{}`: {cause}", camera.name)))?;
        while !names.insert(shot.name.clone()) {
            shot.name = format!("{} {}", shot.name, shots.len() + 1);
        }
        shots.push(shot);
    }
    let aspects: Vec<f64> = cameras.iter().filter_map(|camera| camera.aspect).collect();
    if import.aspect.is_none() && aspects.iter().any(|aspect| (aspect / aspects[0] - 1.0).abs() > 1e-3) {
        warnings.push("the cameras differ in aspect, so the film takes the first one's".into());
    }
    let title = root["scenes"][0]["name"].as_str().filter(|name| stated.is_some() && !name.is_empty()).unwrap_or(title);
    let (aspect, set) = (import.aspect.or(aspects.first().copied()), import.set.as_deref());
    Ok(Imported {
        film: FilmHeader { title, note: "From the cameras of a glTF file.", rate, aspect, set }.write(&shots)?,
        warnings,
    })
}

fn start_of(camera: &Camera) -> f64 {
    camera.about["start"].as_f64().unwrap_or(f64::MAX)
}

fn cameras<'a>(
    file: &GltfFile,
    root: &'a Value,
    drivers: &mut Drivers,
    import: &Import,
    warnings: &mut Vec<String>,
) -> Result<Vec<Camera<'a>>, Error> {
    let (mut cameras, mut others) = (Vec::new(), Vec::new());
    for (node, entry) in items(&root["nodes"]).enumerate() {
        let Some(lens) = index(&entry["camera"]) else { continue };
        let camera = root["cameras"]
            .get(lens)
            .ok_or_else(|| Error(format!("node {node} names camera {lens}, which is not there")))?;
        let about = &entry["extras"]["shotlist"];
        let name = [&about["shot"], &entry["name"], &camera["name"]]
            .into_iter()
            .filter_map(Value::as_str)
            .find(|n| !n.is_empty());
        let name = name.map_or_else(|| format!("camera {lens}"), str::to_owned);
        if import
            .camera
            .as_ref()
            .is_some_and(|wanted| *wanted != name && entry["name"] != **wanted && camera["name"] != **wanted)
        {
            others.push(name);
        } else if camera["type"] == "orthographic" {
            warnings.push(format!("the camera `{name}` is orthographic, so it is left out"));
        } else {
            let fov = camera["perspective"]["yfov"].as_f64().filter(|fov| *fov > 0.0 && *fov < std::f64::consts::PI);
            let fov =
                fov.ok_or_else(|| Error(format!("cameras[{lens}].perspective.yfov must be radians, between 0 and π")))?;
            let aspect = camera["perspective"]["aspectRatio"].as_f64().filter(|aspect| *aspect > 0.0);
            cameras.push(Camera {
                name,
                about,
                aspect,
                chain: CameraChain::new(file, node, lens, fov, drivers, warnings)?,
            });
        }
    }
    match (&import.camera, cameras.is_empty()) {
        (Some(wanted), true) if !others.is_empty() => {
            Err(Error(format!("it has no perspective camera `{wanted}`; it has {}", others.join(", "))))
        }
        (_, true) => {
            Err(Error("it has no perspective camera; to use its geometry, name it as an actor's `model`".into()))
        }
        _ => Ok(cameras),
    }
}

/// The frame that a 32-bit time stands for, if it is on one.
fn frame_of(seconds: f64, rate: Rate) -> Option<i64> {
    let frame = (seconds * rate.fps()).round();
    ((seconds - frame / rate.fps()).abs() <= 2e-6 + 2e-7 * seconds.abs()).then_some(frame as i64)
}

fn likely_rate(cameras: &[Camera]) -> Rate {
    let fits = |rate: &Rate| {
        cameras.iter().flat_map(|c| c.chain.keys()).all(|(time, _)| frame_of(time.into(), *rate).is_some())
    };
    RATES
        .into_iter()
        .filter_map(|(numerator, denominator)| Rate::new(numerator, denominator))
        .find(fits)
        .unwrap_or_default()
}

fn sample_shot(camera: &Camera, rate: Rate, budget: &mut usize) -> Result<SampledShot, Error> {
    let snap = |seconds: f64| frame_of(seconds, rate).map_or(Time::from_seconds(seconds), |frame| rate.time_of(frame));
    let keyed = || camera.chain.keys().map(|(time, _)| f64::from(time));
    let (start, end) =
        match (camera.about["start"].as_f64().zip(camera.about["end"].as_f64()), keyed().reduce(f64::min)) {
            (Some((start, end)), _) => (Time::from_seconds(start), Time::from_seconds(end)),
            // The last key is a frame to be shown, too.
            (None, Some(first)) => (snap(first), snap(keyed().fold(first, f64::max)) + rate.time_of(1)),
            (None, None) => (Time::ZERO, Time::from_seconds(STILL)),
        };
    if start >= end || start.seconds().abs().max(end.seconds()) > limits::SECONDS {
        let [start, end] = [start, end].map(Time::seconds);
        return Err(Error(format!(
            "it runs from {start} s to {end} s; expected rising times within {} s",
            limits::SECONDS
        )));
    }
    let frames = rate.frames_before(start)..rate.frames_before(end);
    let cost = (frames.end - frames.start) as usize + 2 * keyed().count();
    *budget = budget
        .checked_sub(cost)
        .ok_or_else(|| Error(format!("the cameras have over {MOST_SAMPLES} frames and keys")))?;

    // Each time in the film, with the time at which to read the file. Keys come first, to win over equal frames.
    let mut times: Vec<(Time, f64)> = Vec::new();
    for (key, steps) in camera.chain.keys() {
        times.push((snap(key.into()), key.into()));
        times.extend(steps.then(|| (snap(key.into()) - Time::from_seconds(1e-5), f64::from(key.next_down()))));
    }
    times.extend(frames.map(|frame| rate.time_of(frame)).chain([start, end]).map(|time| (time, time.seconds())));
    times.retain(|(time, _)| (start..=end).contains(time));
    times.sort_by_key(|(time, _)| *time);
    times.dedup_by_key(|(time, _)| *time);

    let origin = origin(camera.about)?;
    let sample = |(time, seconds): (Time, f64)| {
        let (mut pose, fov) =
            camera.chain.sample(seconds).ok_or_else(|| Error(format!("it has no direction at {seconds} s")))?;
        pose.position = (glam::DVec3::from(pose.position) + glam::DVec3::from(origin.eval(time))).into();
        Ok(CameraSample { at: time - start, pose, fov })
    };
    Ok(SampledShot {
        name: camera.name.clone(),
        length: end - start,
        samples: times.into_iter().map(sample).collect::<Result<_, Error>>()?,
    })
}

/// Where the file's origin was in the world that was exported.
fn origin(about: &Value) -> Result<Spline<3>, Error> {
    let numbers = |key: &str| items(&about[key]).filter_map(Value::as_f64).collect::<Vec<f64>>();
    let key = |&[time, x, y, z]: &[f64; 4]| Key::new(Time::from_seconds(time), [x, y, z], None);
    let mut keys: Vec<Key<3>> = numbers("origins").as_chunks().0.iter().map(key).collect();
    keys.dedup_by_key(|key| key.at);
    if keys.is_empty() {
        keys.push(Key::new(Time::ZERO, numbers("origin").try_into().unwrap_or_default(), None));
    }
    Spline::new(&keys, Interpolation::Linear)
        .ok_or_else(|| Error("the times of its `extras.shotlist.origins` must rise".into()))
}
