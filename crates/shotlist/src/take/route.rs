//! The part of a take's file that says how the film was played: its options, its choices and its live lines.

use super::file::{Read, field, name, numbers, ticks};
use crate::build::Table;
use crate::data::Cover;
use crate::dialogue::{LiveLine, LiveShot, Route, Turn};
use crate::film::Options;
use crate::limits;
use shotlist_math::Time;
use shotlist_pose::Mouth;
use shotlist_text::Node;
use std::collections::BTreeMap;
use std::sync::Arc;

fn with_texts<const N: usize>(table: Table, texts: [(&str, Option<&str>); N]) -> Table {
    texts.into_iter().fold(table, |table, (key, text)| text.into_iter().fold(table, |table, text| table.set(key, text)))
}

pub(super) fn write_options(mut file: Table, options: &Options) -> Table {
    let Options { cast, language, voice_language, choices: _, params, anchor, place } = options;
    for (key, names) in [("cast", cast), ("params", params)] {
        file = names.iter().fold(file, |file, (name, value)| file.entry(key, name, value.as_str()));
    }
    let file = anchor.iter().fold(file, |file, &anchor| file.set("anchor", anchor));
    with_texts(
        file,
        [("language", language.as_deref()), ("voice_language", voice_language.as_deref()), ("place", place.as_deref())],
    )
}

pub(super) fn write_route(file: Table, route: &Route) -> Table {
    let choice =
        |(id, wait): &(String, Time)| Table::new().set("option", id.as_str()).set("waited", wait.ticks() as f64);
    file.set("until", route.waits_until.unwrap_or_default().ticks() as f64)
        .set("choices", route.choices.iter().map(choice).collect::<Vec<_>>())
        .set("turns", route.turns.iter().map(|turn| write_turn(turn)).collect::<Vec<_>>())
}

fn write_turn(turn: &Turn) -> Table {
    let mut table = Table::new().set("tick", turn.at.ticks() as f64).set("places", turn.places.as_flattened().to_vec());
    if let Some(LiveLine { id, who, to, text, voice, length, mouth, is_held }) = &turn.line {
        let lips: String = mouth.iter().flat_map(|mouth| mouth.bytes()).map(|byte| format!("{byte:02x}")).collect();
        let line = Table::new().set("text", text.as_str()).set("ticks", length.ticks() as f64).set("held", *is_held);
        let voice = voice.as_ref().map(|voice| voice.to_string_lossy());
        let texts = [
            ("id", id.as_deref()),
            ("who", who.as_deref()),
            ("to", to.as_deref()),
            ("voice", voice.as_deref()),
            ("lips", Some(&*lips)),
        ];
        table = table.set("line", with_texts(line, texts));
    }
    if let Some(LiveShot { cover, people, is_left, view }) = &turn.shot {
        let shot = Table::new().set("cover", cover.name()).set("people", people.clone()).set("left", *is_left);
        table = table.set("shot", view.iter().fold(shot, |shot, &view| shot.set("view", view)));
    }
    table
}

fn text<'a>(table: &'a Node, key: &str) -> Read<'a, Option<String>> {
    table.get(key).map(name).transpose()
}

fn is_set(table: &Node, key: &str) -> bool {
    table.get(key).and_then(Node::flag) == Some(true)
}

/// A time that is not negative, and is within the limit of a film.
fn span<'a>(table: &'a Node, key: &str) -> Read<'a, Time> {
    let is_sane = |time: &Time| (0.0..=limits::SECONDS).contains(&time.seconds());
    Some(ticks(table, key)?).filter(is_sane).ok_or((field(table, key)?, "a time within 24 hours".into()))
}

pub(super) fn read_options(root: &Node) -> Read<'_, Options> {
    let names = |key| {
        root.section(key)
            .iter()
            .map(|entry| Ok((entry.key.clone(), name(&entry.node)?)))
            .collect::<Read<BTreeMap<_, _>>>()
    };
    Ok(Options {
        cast: names("cast")?,
        language: text(root, "language")?,
        voice_language: text(root, "voice_language")?,
        choices: Vec::new(),
        params: names("params")?,
        anchor: root.get("anchor").map(numbers).transpose()?,
        place: text(root, "place")?,
    })
}

pub(super) fn read_route(root: &Node) -> Read<'_, Option<Route>> {
    let Some(choices) = root.get("choices") else { return Ok(None) };
    let choices = choices
        .items()
        .iter()
        .map(|choice| Ok((name(field(choice, "option")?)?, span(choice, "waited")?)))
        .collect::<Read<_>>()?;
    let mut turns: Vec<Arc<Turn>> = Vec::new();
    for table in field(root, "turns")?.items() {
        let (at, [a, b, c, x, y, z]) = (span(table, "tick")?, numbers(field(table, "places")?)?);
        if turns.last().is_some_and(|before| before.at >= at) {
            return Err((table, "a later turn".into()));
        }
        let (line, shot) =
            (table.get("line").map(read_line).transpose()?, table.get("shot").map(read_shot).transpose()?);
        turns.push(Arc::new(Turn { at, line, places: [[a, b, c], [x, y, z]], shot }));
    }
    Ok(Some(Route { choices, turns, waits_until: Some(span(root, "until")?) }))
}

fn read_line(table: &Node) -> Read<'_, LiveLine> {
    let lips = field(table, "lips")?;
    let byte = |digits: &[u8]| u8::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok();
    let bytes: Option<Vec<u8>> = name(lips)?.as_bytes().chunks(2).map(byte).collect();
    Ok(LiveLine {
        id: text(table, "id")?,
        who: text(table, "who")?,
        to: text(table, "to")?,
        text: name(field(table, "text")?)?,
        voice: text(table, "voice")?.map(Into::into),
        length: span(table, "ticks")?,
        mouth: Some(Arc::new(Mouth::from_bytes(&bytes.ok_or((lips, "hexadecimal digits".into()))?))),
        is_held: is_set(table, "held"),
    })
}

fn read_shot(table: &Node) -> Read<'_, LiveShot> {
    let cover = field(table, "cover")?;
    Ok(LiveShot {
        cover: Cover::ALL
            .into_iter()
            .find(|known| cover.text() == Some(known.name()))
            .ok_or((cover, "a kind of shot".into()))?,
        people: field(table, "people")?.items().iter().map(name).collect::<Read<_>>()?,
        is_left: is_set(table, "left"),
        view: table.get("view").map(numbers).transpose()?,
    })
}
