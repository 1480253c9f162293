//! One shot in detail: its keys, what can be dragged in its frame, and where things go.

use crate::address::Address;
use crate::reference::Reference;
use crate::spelling;
use crate::version::Version;
use serde_json::{Value, json};
use shotlist::inspect::{AimKind, KeyedTrack, PositionKind, TrackKey};
use shotlist::{Place, Time};

/// The most points in a path, and the most paths.
const POINTS: i64 = 160;
const PATHS: usize = 48;

pub fn shot(version: &Version, index: usize, reference: &Reference) -> Option<Value> {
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
    let actors = cast.iter().zip(paths).map(|(&actor, (marks, points))| {
        json!({ "index": actor, "name": film.actors()[actor].name, "marks": marks, "points": points, "staged": overridden.contains(&actor) })
    });

    let listed = version.tracks().iter().enumerate().filter(|(_, track)| track.shot.is_none_or(|own| own == index));
    let mut tracks: Vec<_> = listed.collect();
    tracks.sort_by_key(|(_, track)| track.shot.is_none());
    tracks.dedup_by_key(|(_, track)| (track.place, track.keys.first().map(|key| key.time)));
    Some(json!({
        "version": version.id,
        "index": index,
        "actors": actors.collect::<Vec<_>>(),
        "camera": camera,
        "tracks": tracks.iter().filter_map(|&(index, track)| keys(version, index, track)).collect::<Vec<_>>(),
        "handles": handles(version, index, &cast),
        "reference": reference.path(film, [shot.start, shot.end]),
    }))
}

fn keys(version: &Version, index: usize, track: &KeyedTrack) -> Option<Value> {
    let owner = track.actor.map_or(track.name.as_str(), |actor| &version.film().actors()[actor].name);
    let list = version.target(track.keys.first()?.place)?.parent();
    let key = |(slot, key): (usize, &TrackKey)| {
        let target = list.join(slot);
        json!({ "time": key.time.seconds(), "target": target, "at": target.join("at") })
    };
    Some(json!({
        "index": index,
        "owner": owner,
        "property": track.property,
        "wide": track.shot.is_none(),
        "target": list,
        "keys": track.keys.iter().enumerate().map(key).collect::<Vec<_>>(),
    }))
}

fn handles(version: &Version, index: usize, cast: &[usize]) -> Vec<Value> {
    let (film, mut handles) = (version.film(), Vec::new());
    let shot = &film.shots()[index];
    for &actor in cast {
        let PositionKind::Screen { track } = film.blocking(index, Some(actor)).position else { continue };
        let track = &version.tracks()[track];
        let mirrored = version.is_mirrored(track);
        for key in track.keys.iter().filter(|key| track.shot.is_some() || (shot.start..=shot.end).contains(&key.time)) {
            let (Some(target), [x, y, range]) = (version.target(key.place), &key.value[..]) else { continue };
            let knot = version.node(&target).and_then(|beat| beat.get("knot")?.text());
            handles.push(json!({
                "kind": "beat", "name": film.actors()[actor].name, "actor": actor, "mark": [x, y], "range": range,
                "time": key.time.seconds(), "knot": knot, "mirrored": mirrored, "target": target,
            }));
        }
    }
    let mut mark = |name: &str, place: Option<Place>, inner: &[&str], centred: bool| {
        let Some(table) = place.and_then(|place| version.target(place)) else { return };
        let table = inner.iter().fold(table, |table, &key| table.join(key));
        if version.node(&table).is_some() {
            handles.extend(marks(version, name, &table, centred));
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
fn marks(version: &Version, name: &str, table: &Address, centred: bool) -> Vec<Value> {
    let screen = table.join("screen");
    let handle = |target: Address, select: &Address, time: Option<Time>| {
        let mark = match version.node(&target) {
            Some(pair) => pair.children().map(|part| Some(spelling::measure(part)?.0)).collect::<Option<_>>()?,
            None => centred.then(|| vec![0.5, 0.5])?,
        };
        let time = time.map(Time::seconds);
        Some(json!({ "kind": "mark", "name": name, "mark": mark, "time": time, "target": target, "select": select }))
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
