//! The film's lines and choices, and the subtitles that are written by hand.

use super::outline::Span;
use crate::address::Address;
use crate::edit::Writings;
use crate::version::Version;
use serde::Serialize;
use shotlist::Time;
use shotlist_text::Node;
use std::collections::{BTreeMap, HashMap};

/// A line of the script, or an option after one.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    pub id: String,
    /// It is empty for an option.
    who: String,
    /// Its words as they are written in the language that is shown, and in the film's own.
    text: String,
    original: String,
    /// Its other keys.
    keys: BTreeMap<&'static str, String>,
    /// Each time that it is said on this route.
    spans: Vec<[f64; 2]>,
    voice: Option<String>,
    file: String,
    line: usize,
}

pub fn lines(version: &Version) -> Vec<Line> {
    let (film, writings) = (version.film(), Writings::new(version));
    let mut spans: HashMap<&str, Vec<[f64; 2]>> = HashMap::new();
    film.lines()
        .iter()
        .for_each(|line| spans.entry(&line.id).or_default().push([line.start, line.end].map(Time::seconds)));
    let voices: HashMap<_, _> = film.script(false).into_iter().map(|line| (line.id, line.delivery.voice)).collect();
    let describe = |line: &shotlist::Line| {
        let words = |language| writings.words(&line.id, language);
        let [shown, own] = [film.language().unwrap_or(0), 0].map(words);
        let place = film.document().locate(shown.or(own).map_or(line.place, |(_, words)| words.place));
        let [text, original] =
            [shown, own].map(|words| words.and_then(|(_, words)| words.text()).unwrap_or_default().to_owned());
        Line {
            id: line.id.clone(),
            who: line.who.clone(),
            text,
            original,
            keys: line.delivery.keys.iter().cloned().collect(),
            spans: spans.remove(&*line.id).unwrap_or_default(),
            voice: voices.get(&line.id).and_then(Option::as_ref).map(|file| version.file_name(file)),
            file: version.file_name(&place.file),
            line: place.line,
        }
    };
    writings.lines.iter().map(describe).collect()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    line: String,
    /// When it is offered, and when this route goes on from it.
    start: f64,
    end: f64,
    /// Each one's id and words.
    options: Vec<(String, String)>,
    taken: Option<String>,
}

pub fn choices(version: &Version) -> Vec<Choice> {
    let describe = |choice: &shotlist::Choice| Choice {
        line: choice.line.clone(),
        start: choice.start.seconds(),
        end: choice.made.map_or(version.film().length(), |made| made.1).seconds(),
        options: choice.options.iter().map(|option| (option.id.clone(), option.text.clone())).collect(),
        taken: choice.made.map(|made| choice.options[made.0].id.clone()),
    };
    version.film().choices().iter().map(describe).collect()
}

/// Those of the language that is shown. One that comes from a file of subtitles has no target.
pub fn subtitles(version: &Version, shots: &[Option<Address>]) -> Vec<Span> {
    let film = version.film();
    let Some(language) = film.language() else { return Vec::new() };
    let own = |table: &Address| table.join("subtitles").join(&*film.languages()[language]);
    let files =
        version.parsed_files().map(|(file, _)| (own(&Address { file, path: Vec::new() }).join("lines"), Time::ZERO));
    let in_shots =
        shots.iter().zip(film.shots()).filter_map(|(target, shot)| Some((own(target.as_ref()?), shot.start)));
    let mut written = HashMap::new();
    for (list, origin) in files.chain(in_shots) {
        for (step, node) in version.node(&list).into_iter().flat_map(Node::steps) {
            let start = node.get("at").map_or(Some(origin), |at| version.moment(at, origin));
            written.extend(start.map(|start| (start, list.join(step))));
        }
    }
    let listed = film.subtitles().iter().filter(|subtitle| subtitle.language == language);
    let spans = listed
        .map(|subtitle| Span::new(&subtitle.text, [subtitle.start, subtitle.end], written.remove(&subtitle.start)));
    spans.filter(|span| span.target.is_some() || film.lines().is_empty()).collect()
}
