//! Keeps a film whole after something has been renamed, moved or removed.
//!
//! The compiler knows every way that one thing can depend on another, so it is asked: each error is a dependant. Those
//! are repaired, and the film is compiled again until none is left.

use super::shots::{is_moment, moment_near};
use super::values::without;
use crate::address::Address;
use crate::fault::Fault;
use crate::files::Texts;
use crate::spelling::{self, Rounding};
use crate::version::Version;
use crate::workshop::Workshop;
use serde::{Deserialize, Serialize};
use shotlist::{Document, TextFile, Time};
use shotlist_text::edit::ParsedFile;
use shotlist_text::script::{Change, ScriptText, name_key};
use shotlist_text::{Node, encode_like, quote};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

const MOST_ROUNDS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Mend {
    /// Time each dependant from what is left, and put it in order. Only what cannot be kept is removed.
    Move,
    Remove,
}

/// Something that an edit has had to change too.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Repair {
    pub thing: String,
    pub file: String,
    pub line: usize,
    pub change: String,
}

#[derive(PartialEq)]
enum Fix {
    Set(String),
    RenameKey(String),
    /// Gives a span a `length` in place of its `until`.
    Length(String),
    /// Swaps an item of a list with the one before it.
    Raise(usize),
    Remove,
}

struct Mender<'a> {
    before: &'a Version,
    aliases: &'a [(String, String)],
    mend: Option<Mend>,
    repairs: Vec<Repair>,
    /// The pairs of items that have been swapped. Two at the very same time would be swapped for ever.
    swapped: HashSet<[String; 2]>,
}

/// What cannot be repaired is left for compiling to report.
pub fn mended(
    before: &Version,
    workshop: &Workshop,
    mut texts: Texts,
    aliases: &[(String, String)],
    mend: Option<Mend>,
) -> (Texts, Vec<Repair>) {
    let mut mender = Mender { before, aliases, mend, repairs: Vec::new(), swapped: HashSet::new() };
    for _ in (0..MOST_ROUNDS).filter(|_| mend.is_some() || !aliases.is_empty()) {
        let Ok(document) = workshop.load(&texts) else { break };
        let (faults, mut by_file, mut has_changed) = (workshop.faults(&document), BTreeMap::<_, Vec<_>>::new(), false);
        let are_of_order = faults.iter().all(Fault::is_of_order);
        faults
            .iter()
            .filter(|fault| fault.is_of_order() == are_of_order)
            .for_each(|fault| by_file.entry(&fault.file).or_default().push(fault));
        for (path, faults) in by_file {
            let Some((file, bytes)) = document.files().iter().find(|file| file.path() == path).zip(texts.get_mut(path))
            else {
                continue;
            };
            let text = match ParsedFile::parse(file.text().to_owned()) {
                Ok(toml) => mender.mend_toml(toml, path, &faults),
                Err(_) => mender.mend_script(&document, file, &faults),
            };
            if let Some(text) = text.filter(|text| text != file.text()) {
                (*bytes, has_changed) = (encode_like(bytes, &text).into(), true);
            }
        }
        if !has_changed {
            break;
        }
    }
    (texts, mender.repairs)
}

impl Mender<'_> {
    /// Text with a new name in place of the old one that it starts with, if that is what a fault is about.
    fn renamed(&self, text: &str, fault: &Fault) -> Option<String> {
        self.aliases
            .iter()
            .filter(|alias| {
                fault.message.to_lowercase().contains(&alias.0.to_lowercase()) || name_key(text) == name_key(&alias.0)
            })
            .find_map(|(old, new)| {
                let rest = text
                    .strip_prefix(old)
                    .filter(|rest| ["/", ".", " + ", " - "].iter().any(|mark| rest.starts_with(mark)));
                Some(format!("{new}{}", rest.or((name_key(text) == name_key(old)).then_some(""))?))
            })
    }

    fn note(&mut self, thing: String, file: &Path, written: &str, change: String) {
        // The author knows the line by its number in the file as it is saved.
        let saved = self.before.film().document().files().iter().find(|saved| saved.path() == file);
        let line =
            saved.and_then(|saved| saved.text().lines().position(|line| line == written)).map_or(0, |index| index + 1);
        self.repairs.push(Repair { thing, file: self.before.file_name(file), line, change });
    }

    fn mend_toml(&mut self, mut toml: ParsedFile, file: &Path, faults: &[&Fault]) -> Option<String> {
        let mut fixes: Vec<(Address, Fix)> = faults.iter().filter_map(|fault| self.fix(&toml, fault)).collect();
        let moved = Vec::from_iter(
            fixes.iter().filter(|fix| !matches!(fix.1, Fix::Set(_) | Fix::Length(_))).map(|fix| fix.0.clone()),
        );
        fixes.retain(|(target, _)| !moved.iter().any(|outer| outer != target && outer.holds(target)));
        fixes.sort_by_key(|(target, _)| toml.get(&target.path).map(|node| node.span().start));
        fixes.dedup_by(|a, b| a.0 == b.0);
        for (target, fix) in &fixes {
            let change = match fix {
                Fix::Set(value) | Fix::RenameKey(value) => format!("becomes {value}"),
                Fix::Length(length) => format!("becomes a length of {length} s"),
                Fix::Raise(_) => "changes its place in the order".to_owned(),
                Fix::Remove => "is removed".to_owned(),
            };
            let written = toml.text().lines().nth(toml.line(toml.get(&target.path)?.span().start) - 1)?;
            self.note(target.describe(toml.root()), file, written, change);
        }
        // From the last, so that the paths of the others stay true.
        for (target, fix) in fixes.into_iter().rev() {
            let parent = target.parent();
            toml = match fix {
                Fix::Set(value) => toml.set(&target.path, &value),
                Fix::RenameKey(name) => toml.rename_key(&parent.path, target.key()?, &name),
                Fix::Length(length) => {
                    toml.set(&target.path, &length).and_then(|toml| toml.rename_key(&parent.path, "until", "length"))
                }
                Fix::Raise(index) => toml.move_item(&parent.path, index, index - 1),
                Fix::Remove => without(&toml, &target),
            }
            .ok()?;
        }
        Some(toml.text().to_owned())
    }

    fn fix(&mut self, toml: &ParsedFile, fault: &Fault) -> Option<(Address, Fix)> {
        let target = fault.address(toml)?;
        let (node, parent) = (toml.get(&target.path)?, target.parent());
        let key = toml.get(&parent.path)?.entries().iter().find(|entry| Some(entry.place.bytes()) == fault.bytes);
        if let Some(name) = key.and_then(|entry| self.renamed(&entry.key, fault)) {
            return Some((target, Fix::RenameKey(name)));
        }
        if let Some(text) = node.text().and_then(|text| self.renamed(text, fault)) {
            return Some((target, Fix::Set(spelling::quote_like(toml, node, &text))));
        }
        let (moves, film) = (self.mend? == Mend::Move, self.before.film());
        if fault.is_of_order() {
            let item = std::iter::successors(Some(target), |inner| Some(inner.parent()))
                .take(3)
                .find(|outer| outer.index().is_some())?;
            let (index, list) = (item.index().filter(|&index| index > 0)?, toml.get(&item.parent().path)?.list()?);
            let mut pair = [index - 1, index].map(|index| toml.as_inline(&list[index]));
            pair.sort();
            return Some((item, if moves && self.swapped.insert(pair) { Fix::Raise(index) } else { Fix::Remove }));
        }

        let shot = target
            .shot()
            .and_then(|shot| film.shot(toml.get(&shot.path)?.get("name")?.text()?))
            .map(|shot| &film.shots()[shot]);
        let (origin, is_shots) = (shot.map_or(Time::ZERO, |shot| shot.start), target.shot() == Some(parent.clone()));
        let seconds = |time: Time| spelling::seconds(film, time, Rounding::Tidy);
        let was = self.before.moment(node, origin).filter(|_| !spelling::is_plain(node));
        let fix = match (target.key(), was) {
            (Some("until"), _) if is_shots => Fix::Length(seconds(shot?.end - origin)),
            (Some("from"), Some(time)) if is_shots => Fix::Set(self.respelt(time, fault).unwrap_or(seconds(time))),
            (Some("until"), Some(end)) => {
                let start = toml.get(&parent.join("at").path).map_or(Some(origin), |at| self.before.moment(at, origin));
                Fix::Length(seconds(end - start?))
            }
            (_, Some(time)) if moves && is_moment(&target.path) => {
                Fix::Set(self.respelt(time, fault).filter(|_| shot.is_none()).unwrap_or(seconds(time - origin)))
            }
            // Without its time or its speaker, a thing would be something else. A line still has its place in the script.
            (Some("at"), _) if parent.path.len() == 2 && parent.is_in(&["lines"]) => Fix::Remove,
            (Some("at" | "on" | "who"), _) => return Some((parent, Fix::Remove)),
            _ if target.path.len() < 2 || target.path.len() == 2 && target.is_in(&["shots", "actors"]) => return None,
            _ => Fix::Remove,
        };
        Some((target, fix))
    }

    /// A time that has lost its name, from a line or a shot that is still there.
    fn respelt(&self, time: Time, fault: &Fault) -> Option<String> {
        let moment = moment_near(self.before.film(), time)?;
        let name = moment.rsplit_once(".start")?.0;
        (fault.message.starts_with("unknown") && !fault.message.contains(&format!("`{name}.")))
            .then(|| quote::text(&moment))
    }

    fn mend_script(&mut self, document: &Document, file: &TextFile, faults: &[&Fault]) -> Option<String> {
        let mut script = ScriptText::parse(file.clone())?;
        let is_here = |line: &&Node| document.files()[line.place.file()].path() == file.path();
        let mut places = Vec::from_iter(
            faults.iter().filter_map(|fault| Some((script.index_at(fault.bytes.as_ref()?.start)?, *fault))),
        );
        places.dedup_by_key(|place| place.0);
        for (index, fault) in places.into_iter().rev() {
            let line =
                document.scripts().iter().flatten().filter(is_here).find(|line| Some(line.span()) == fault.bytes)?;
            let named = |key| {
                Some((
                    key,
                    line.get(key)?.text().filter(|text| {
                        text.split(' ').next().is_some_and(|name| fault.message.contains(&format!("`{name}")))
                    })?,
                ))
            };
            let (key, old) = ["who", "to", "at", "next", "on_timeout"].into_iter().find_map(named)?;
            let new = self.renamed(old, fault).or(self.mend.map(|_| String::new()))?;
            let (change, words) = match (key, &*new) {
                ("who", "") => (Change::Remove, "is removed".to_owned()),
                (_, "") => (Change::Set(key, ""), format!("loses its `{key}`")),
                _ => (Change::Set(key, &new), format!("has `{key}` {new}")),
            };
            script = script.changed(index, change)?;
            let who = line.get("who").and_then(Node::text).unwrap_or("the script");
            self.repairs.push(Repair {
                thing: format!("a line of {who}"),
                file: self.before.file_name(file.path()),
                line: fault.line,
                change: words,
            });
        }
        Some(script.text().to_owned())
    }
}
