//! The whole film, as the timeline lays it out.

use crate::address::Address;
use crate::version::Version;
use serde_json::{Value, json};
use shotlist::{Place, Time};
use shotlist_text::{Entry, Node};
use std::collections::{BTreeMap, HashMap};

pub fn outline(version: &Version) -> Value {
    let film = version.film();
    let shots: Vec<Option<Address>> = film.shots().iter().map(|shot| version.target(shot.place)).collect();
    let described = film.shots().iter().zip(&shots).map(|(shot, target)| {
        let mut about = span(&shot.name, [shot.start, shot.end], target.as_ref());
        about["first"] = film.rate().frames_before(shot.start).into();
        about["mix"] = shot.blend.max(shot.dissolve).seconds().into();
        about
    });
    let titles = film.titles().iter().map(|title| {
        span(&title.text, [title.window[0], title.window[3].min(film.length())], version.target(title.place).as_ref())
    });
    let mut targets: HashMap<Place, Option<Address>> = HashMap::new();
    let sounds = version.stage.sounds().iter().map(|sound| {
        let target = targets.entry(sound.place).or_insert_with(|| version.sound(sound)).as_ref();
        let mut about = span(&sound.name, [sound.start, sound.end], target);
        about["fixed"] = target.and_then(|target| version.node(target)?.get("on")).is_some().into();
        about
    });
    let cues = film.cues().iter().map(|cue| {
        let target = version.definition("cues", &cue.name);
        let entries = target.as_ref().map_or(Vec::new(), |cue| moments(version, &cue.join("at"), Time::ZERO));
        json!({ "name": cue.name, "target": target, "entries": entries })
    });
    let (numerator, denominator) = film.rate().ratio();
    json!({
        "version": version.id,
        "title": film.title(),
        "rate": [numerator, denominator],
        "aspect": film.aspect(),
        "length": film.length().seconds(),
        "frames": film.frame_count(),
        "shots": described.collect::<Vec<_>>(),
        "cues": cues.collect::<Vec<_>>(),
        "titles": titles.collect::<Vec<_>>(),
        "sounds": sounds.collect::<Vec<_>>(),
        "effects": effects(version, &shots),
        "mix": super::sound::signature(version),
    })
}

fn span(name: &str, [start, end]: [Time; 2], target: Option<&Address>) -> Value {
    json!({ "name": name, "start": start.seconds(), "end": end.seconds(), "target": target })
}

/// The times in a value that is a time, a table with `at`, or a list of either.
fn moments(version: &Version, target: &Address, origin: Time) -> Vec<Value> {
    let entry = |target: Address, node: &Node| {
        let (at, time) = node.get("at").map_or((target.clone(), node), |time| (target.join("at"), time));
        Some(json!({ "time": version.moment(time, origin)?.seconds(), "target": target, "at": at }))
    };
    match version.node(target) {
        Some(list) if list.list().is_some() => {
            list.steps().filter_map(|(step, item)| entry(target.join(step), item)).collect()
        }
        node => node.and_then(|node| entry(target.clone(), node)).into_iter().collect(),
    }
}

/// Each effect, with the envelopes that are staged at a time of their own.
fn effects(version: &Version, shots: &[Option<Address>]) -> Vec<Value> {
    let files = version.parsed_files().map(|(file, _)| (Address { file, path: Vec::new() }, Time::ZERO));
    let shots =
        shots.iter().zip(version.film().shots()).filter_map(|(target, shot)| Some((target.clone()?, shot.start)));
    let mut staged: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for (span, origin) in files.chain(shots) {
        let table = span.join("effects");
        for Entry { key, node: effect, .. } in version.node(&table).map_or(&[][..], Node::entries) {
            if effect.is_table() || effect.children().any(Node::is_table) {
                staged.entry(key).or_default().extend(moments(version, &table.join(&**key), origin));
            }
        }
    }
    let describe = |name: &String| json!({ "name": name, "entries": staged.remove(name.as_str()).unwrap_or_default() });
    version.film().effects().iter().map(describe).collect()
}

/// Each effect's greatest size in each of `columns` equal parts of a span.
pub fn levels(version: &Version, [from, to]: [f64; 2], columns: usize) -> Value {
    /// Enough for every frame of a few minutes.
    const SAMPLES: f64 = 4000.0;
    let (film, columns) = (version.film(), columns.clamp(1, 2000));
    let mut levels = vec![vec![0.0_f64; columns]; film.effects().len()];
    let each = (((to - from) * film.rate().fps()).min(SAMPLES) / columns as f64).ceil().max(1.0) as usize;
    let mut frame = version.stage.frame();
    for step in (0..columns * each).filter(|_| !film.effects().is_empty()) {
        let seconds = from + (to - from) * step as f64 / (columns * each) as f64;
        if (0.0..film.length().seconds()).contains(&seconds) {
            version.stage.sample(Time::from_seconds(seconds), &mut frame);
            for (level, effect) in levels.iter_mut().zip(&frame.effects) {
                level[step / each] = level[step / each].max((effect.value.abs() * 100.0).round() / 100.0);
            }
        }
    }
    json!({ "from": from, "to": to, "levels": levels })
}
