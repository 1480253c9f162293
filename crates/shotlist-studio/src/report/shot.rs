//! One shot in detail: its keys, what can be dragged in its frame, and where things go.

use super::outline::Key;
use crate::address::Address;
use crate::edit;
use crate::reference::Reference;
use crate::spelling;
use crate::version::Version;
use serde::Serialize;
use shotlist::inspect::{AimKind, KeyedTrack, PositionKind, TrackKey};
use shotlist::{Place, Time};
use shotlist_text::Node;

/// The most points in a path, and the most paths.
const POINTS: i64 = 160;
const PATHS: usize = 48;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Detail {
    version: u64,
    index: usize,
    actors: Vec<Trail>,
    camera: Vec<[f64; 3]>,
    tracks: Vec<Track>,
    handles: Vec<Handle>,
    reference: Vec<Option<[f64; 2]>>,
    waypoints: Vec<Waypoint>,
    /// The other standard shots that could stand in its place.
    alternatives: Vec<String>,
}

/// Where an actor goes, in the frame and in the world.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Trail {
    index: usize,
    name: String,
    staged: bool,
    marks: Vec<Option<[f32; 2]>>,
    points: Vec<Option<[f64; 3]>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Track {
    index: usize,
    owner: String,
    property: String,
    /// Whether it spans the film.
    wide: bool,
    target: Address,
    keys: Vec<Key>,
}

/// A beat or a mark.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Handle {
    #[cfg_attr(test, ts(type = r#""beat" | "mark""#))]
    kind: &'static str,
    name: String,
    mark: [f64; 2],
    time: Option<f64>,
    target: Address,
    /// What to select in its place.
    select: Option<Address>,
    actor: Option<usize>,
    range: Option<f64>,
    knot: Option<String>,
    mirrored: bool,
    /// Whether the camera aims by it, which it does before its `attitude` turns it.
    aims: bool,
}

/// A point that a walk goes to or through.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Waypoint {
    actor: String,
    point: [f64; 3],
    target: Address,
}

pub fn shot(version: &Version, index: usize, reference: &Reference) -> Option<Detail> {
    let film = version.film();
    let shot = film.shots().get(index)?;
    let overridden = film.overridden_actors(index);
    let mut cast: Vec<usize> = (0..film.actors().len()).filter(|&actor| film.actors()[actor].owner.is_none()).collect();
    cast.sort_by_key(|actor| !overridden.contains(actor));
    cast.truncate(PATHS);

    let steps = film.rate().frames_before(shot.end - shot.start).clamp(1, POINTS);
    let (mut frame, mut camera) = (version.stage.frame(), Vec::new());
    let mut paths = vec![(Vec::new(), Vec::new()); cast.len()];
    for step in 0..=steps {
        let time = shot.start + Time::from_ticks((shot.end - shot.start).ticks() * step / steps);
        version.stage.sample_shot(index, time, &mut frame);
        camera.push(frame.camera.position);
        for (&actor, (marks, points)) in cast.iter().zip(&mut paths) {
            let state = &frame.actors[actor];
            marks.push(frame.screen(actor).filter(|_| state.visible).map(|mark| mark.map(|part| part as f32)));
            points.push((state.visible && !state.rig).then_some(state.pose.position));
        }
    }
    let actors = cast.iter().zip(paths).map(|(&actor, (marks, points))| Trail {
        index: actor,
        name: film.actors()[actor].name.clone(),
        marks,
        points,
        staged: overridden.contains(&actor),
    });

    let listed = version.tracks().iter().enumerate().filter(|(_, track)| track.shot.is_none_or(|own| own == index));
    let mut tracks: Vec<_> = listed.collect();
    tracks.sort_by_key(|(_, track)| track.shot.is_none());
    tracks.dedup_by_key(|(_, track)| (track.place, track.keys.first().map(|key| key.time)));
    Some(Detail {
        version: version.id,
        index,
        actors: actors.collect(),
        camera,
        tracks: tracks.iter().filter_map(|&(index, track)| keys(version, index, track)).collect(),
        handles: handles(version, index, &cast),
        reference: reference.path(film, [shot.start, shot.end]),
        waypoints: waypoints(version),
        alternatives: edit::alternatives(film, index).into_iter().map(|alternative| alternative.label).collect(),
    })
}

fn point(node: &Node) -> Option<[f64; 3]> {
    node.list()?.iter().map(|part| Some(spelling::measure(part)?.0)).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn waypoints(version: &Version) -> Vec<Waypoint> {
    let mut found = Vec::new();
    for action in version.film().actions().iter().filter(|action| ["walk", "run"].contains(&action.kind)) {
        let Some(goal) = version.target(action.place).map(|target| target.join(action.kind)) else { continue };
        let path = version.node(&goal).and_then(|goal| version.definition("paths", goal.text()?));
        let items =
            |list: Address| (0..version.node(&list).map_or(0, Node::child_count)).map(move |index| list.join(index));
        let on_path = path.iter().flat_map(|path| {
            items(path.join("points")).chain(items(path.join("knots")).map(|knot| knot.join("point")))
        });
        let actor = &version.film().actors()[action.actor].name;
        let waypoint =
            |target: Address| Some(Waypoint { actor: actor.clone(), point: point(version.node(&target)?)?, target });
        found.extend(on_path.chain([goal]).filter_map(waypoint));
    }
    found
}

fn keys(version: &Version, index: usize, track: &KeyedTrack) -> Option<Track> {
    let owner = track.actor.map_or(track.name.as_str(), |actor| &version.film().actors()[actor].name);
    let list = version.target(track.keys.first()?.place)?.parent();
    let key = |(slot, key): (usize, &TrackKey)| {
        let target = list.join(slot);
        Key { time: key.time.seconds(), at: target.join("at"), target }
    };
    let keys = track.keys.iter().enumerate().map(key).collect();
    Some(Track {
        index,
        owner: owner.to_owned(),
        property: track.property.to_string(),
        wide: track.shot.is_none(),
        target: list,
        keys,
    })
}

fn handles(version: &Version, index: usize, cast: &[usize]) -> Vec<Handle> {
    let (film, mut handles) = (version.film(), Vec::new());
    let shot = &film.shots()[index];
    for &actor in cast {
        let PositionKind::Screen { track } = film.blocking(index, Some(actor)).position else { continue };
        let track = &version.tracks()[track];
        let mirrored = version.is_mirrored(track);
        for key in track.keys.iter().filter(|key| track.shot.is_some() || (shot.start..=shot.end).contains(&key.time)) {
            let (Some(target), [x, y, range]) = (version.target(key.place), &key.value[..]) else { continue };
            let knot = version.node(&target).and_then(|beat| beat.get("knot")?.text());
            handles.push(Handle {
                kind: "beat",
                name: film.actors()[actor].name.clone(),
                actor: Some(actor),
                mark: [*x, *y],
                range: Some(*range),
                time: Some(key.time.seconds()),
                knot: knot.map(str::to_owned),
                mirrored,
                target,
                ..Handle::default()
            });
        }
    }
    let mut mark = |name: &str, place: Option<Place>, inner: &[&str], centred: bool| {
        let Some(table) = place.and_then(|place| version.target(place)) else { return };
        let table = inner.iter().fold(table, |table, &key| table.join(key));
        if version.node(&table).is_some() {
            let aims = table.path.contains(&"aim".into());
            handles.extend(marks(version, name, &table, centred).into_iter().map(|handle| Handle { aims, ..handle }));
        }
    };
    let camera = film.blocking(index, None);
    if let AimKind::LookAt { subjects, .. } = &camera.aim {
        let name = |nth: usize| subjects.get(nth).map_or("aim", |&actor| &film.actors()[actor].name);
        mark(name(0), camera.aim_place, &[], true);
        mark(name(1), camera.aim_place, &["second"], true);
    }
    for title in film.titles().iter().filter(|title| title.window[0] < shot.end && title.window[3] > shot.start) {
        mark(&title.name, Some(title.place), &[], true);
    }
    for effect in film.effects() {
        mark(effect, Some(shot.place), &["effects", effect], false);
    }
    handles
}

/// The `screen` of a table: one mark, or one for each key. `centred` is whether it has a default.
fn marks(version: &Version, name: &str, table: &Address, centred: bool) -> Vec<Handle> {
    let screen = table.join("screen");
    let handle = |target: Address, select: &Address, time: Option<Time>| {
        let mark = match version.node(&target) {
            Some(pair) => pair
                .children()
                .map(|part| Some(spelling::measure(part)?.0))
                .collect::<Option<Vec<_>>>()?
                .try_into()
                .ok()?,
            None => centred.then_some([0.5, 0.5])?,
        };
        let time = time.map(Time::seconds);
        Some(Handle {
            kind: "mark",
            name: name.to_owned(),
            mark,
            time,
            target,
            select: Some(select.clone()),
            ..Handle::default()
        })
    };
    let written = version.node(&screen);
    if let Some(keys) = written.and_then(|screen| screen.get("keys")) {
        let origin = version.origin(table);
        let keyed = keys.steps().filter_map(|(step, key)| {
            let target = screen.join("keys").join(step);
            handle(target.join("value"), &target, version.moment(key.get("at")?, origin))
        });
        return keyed.collect();
    }
    let constant = match written {
        Some(track) if track.is_table() => track.get("value").map(|_| screen.join("value")),
        _ => Some(screen),
    };
    constant.and_then(|target| handle(target, table, None)).into_iter().collect()
}
