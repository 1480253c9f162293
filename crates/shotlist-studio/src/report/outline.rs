//! The whole film, as the timeline lays it out.

use super::{cast, script};
use crate::address::Address;
use crate::version::Version;
use serde::Serialize;
use shotlist::{Place, Time};
use shotlist_text::{Entry, Node};
use std::collections::{BTreeMap, HashMap};

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Span {
    pub name: String,
    pub start: f64,
    pub end: f64,
    pub target: Option<Address>,
    /// Whether something else gives it its time.
    fixed: bool,
}

impl Span {
    pub fn new(name: &str, [start, end]: [Time; 2], target: Option<Address>) -> Self {
        Self { name: name.to_owned(), start: start.seconds(), end: end.seconds(), fixed: target.is_none(), target }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Shot {
    #[serde(flatten)]
    span: Span,
    /// Its first frame.
    first: i64,
    /// The seconds of its blend or dissolve.
    mix: f64,
    directed: bool,
}

/// Something at one time: where it is written, and where that time is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Key {
    pub time: f64,
    pub target: Address,
    pub at: Address,
}

/// A cue or an effect.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Series {
    name: String,
    target: Option<Address>,
    entries: Vec<Key>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    version: u64,
    title: String,
    rate: [u32; 2],
    aspect: f64,
    length: f64,
    frames: i64,
    shots: Vec<Shot>,
    cues: Vec<Series>,
    titles: Vec<Span>,
    sounds: Vec<Span>,
    effects: Vec<Series>,
    /// It changes when the sound does.
    mix: String,
    subtitles: Vec<Span>,
    lines: Vec<script::Line>,
    choices: Vec<script::Choice>,
    actors: Vec<cast::Member>,
    characters: Vec<(String, Address)>,
    paths: Vec<(String, Address)>,
    languages: Vec<String>,
    language: Option<usize>,
    castings: Vec<Vec<(String, String)>>,
    places: Vec<String>,
}

pub fn outline(version: &Version) -> Outline {
    let film = version.film();
    let shots: Vec<Option<Address>> = (0..film.shots().len()).map(|index| version.shot(index)).collect();
    let described = film.shots().iter().zip(&shots).enumerate().map(|(index, (shot, target))| Shot {
        span: Span::new(&shot.name, [shot.start, shot.end], target.clone()),
        first: film.rate().frames_before(shot.start),
        mix: shot.blend.max(shot.dissolve).seconds(),
        directed: film.directed_shot(index).is_some(),
    });
    let titles = film.titles().iter().map(|title| {
        Span::new(&title.text, [title.window[0], title.window[3].min(film.length())], version.target(title.place))
    });
    let mut targets: HashMap<Place, Option<Address>> = HashMap::new();
    let sounds = version.stage.sounds().iter().map(|sound| {
        let target = targets.entry(sound.place).or_insert_with(|| version.sound(sound)).clone();
        let fixed = target.as_ref().is_none_or(|target| version.node(&target.join("on")).is_some());
        Span { fixed, ..Span::new(&sound.name, [sound.start, sound.end], target) }
    });
    let cues = film.cues().iter().map(|cue| {
        let target = version.definition("cues", &cue.name);
        let entries = target.as_ref().map_or(Vec::new(), |cue| moments(version, &cue.join("at"), Time::ZERO));
        Series { name: cue.name.clone(), target, entries }
    });
    Outline {
        version: version.id,
        title: film.title().to_owned(),
        rate: film.rate().ratio().into(),
        aspect: film.aspect(),
        length: film.length().seconds(),
        frames: film.frame_count(),
        shots: described.collect(),
        cues: cues.collect(),
        titles: titles.collect(),
        sounds: sounds.collect(),
        effects: effects(version, &shots),
        mix: super::sound::signature(version),
        subtitles: script::subtitles(version, &shots),
        lines: script::lines(version),
        choices: script::choices(version),
        actors: cast::members(version),
        characters: cast::definitions(version, "characters"),
        paths: cast::definitions(version, "paths"),
        languages: film.languages().to_vec(),
        language: film.language(),
        castings: film.castings().to_vec(),
        places: film.places().map(str::to_owned).collect(),
    }
}

/// The times in a value that is a time, a table with `at`, or a list of either.
fn moments(version: &Version, target: &Address, origin: Time) -> Vec<Key> {
    let entry = |target: Address, node: &Node| {
        let (at, time) = node.get("at").map_or((target.clone(), node), |time| (target.join("at"), time));
        Some(Key { time: version.moment(time, origin)?.seconds(), target, at })
    };
    match version.node(target) {
        Some(list) if list.list().is_some() => {
            list.steps().filter_map(|(step, item)| entry(target.join(step), item)).collect()
        }
        node => node.and_then(|node| entry(target.clone(), node)).into_iter().collect(),
    }
}

/// Each effect, with the envelopes that are staged at a time of their own.
fn effects(version: &Version, shots: &[Option<Address>]) -> Vec<Series> {
    let files = version.parsed_files().map(|(file, _)| (Address { file, path: Vec::new() }, Time::ZERO));
    let shots =
        shots.iter().zip(version.film().shots()).filter_map(|(target, shot)| Some((target.clone()?, shot.start)));
    let mut staged: BTreeMap<&str, Vec<Key>> = BTreeMap::new();
    for (span, origin) in files.chain(shots) {
        let table = span.join("effects");
        for Entry { key, node: effect, .. } in version.node(&table).map_or(&[][..], Node::entries) {
            if effect.is_table() || effect.children().any(Node::is_table) {
                staged.entry(key).or_default().extend(moments(version, &table.join(&**key), origin));
            }
        }
    }
    let describe = |name: &String| Series {
        name: name.clone(),
        target: None,
        entries: staged.remove(name.as_str()).unwrap_or_default(),
    };
    version.film().effects().iter().map(describe).collect()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Levels {
    from: f64,
    to: f64,
    levels: Vec<Vec<f64>>,
}

/// Each effect's greatest size in each of `columns` equal parts of a span.
pub fn levels(version: &Version, [from, to]: [f64; 2], columns: usize) -> Levels {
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
    Levels { from, to, levels }
}
