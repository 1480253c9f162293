//! Finding things by name.

use super::Compiler;
use crate::limits;
use crate::role::Who;
use shotlist_text::suggest;
use shotlist_text::{Entry, Node};
use std::collections::HashMap;

/// Names in the order they were added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub list: Vec<String>,
    index: HashMap<String, usize>,
}

impl Names {
    pub fn of(entries: &[Entry]) -> Self {
        let mut names = Self::default();
        entries.iter().for_each(|entry| _ = names.add(&entry.key));
        names
    }

    /// The name's index, and whether it is new.
    pub fn add(&mut self, name: &str) -> (usize, bool) {
        if let Some(index) = self.find(name) {
            return (index, false);
        }
        self.index.insert(name.to_owned(), self.list.len());
        self.list.push(name.to_owned());
        (self.list.len() - 1, true)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(String::as_str)
    }
}

/// The top-level tables whose entries are referred to by name, and what one entry is called.
const SHELVES: [(&str, &str); 11] = [
    ("cues", "cue"),
    ("signals", "signal"),
    ("knots", "knot"),
    ("paths", "path"),
    ("passes", "pass"),
    ("setups", "set-up"),
    ("groups", "group"),
    ("shapes", "shape"),
    ("materials", "material"),
    ("parts", "part tree"),
    ("poses", "pose"),
];

/// One of those tables.
pub(crate) struct Shelf<'d> {
    pub table: &'static str,
    noun: &'static str,
    pub entries: &'d [Entry],
    pub names: Names,
    pub used: Vec<bool>,
}

impl<'d> Compiler<'d> {
    pub(super) fn stock_shelves(&mut self, film: super::Fields<'d>) {
        for (table, noun) in SHELVES {
            let entries = self.named(film, table);
            self.shelves.push(Shelf {
                table,
                noun,
                entries,
                names: Names::of(entries),
                used: vec![false; entries.len()],
            });
        }
    }

    pub fn shelf(&mut self, table: &str) -> &mut Shelf<'d> {
        self.shelves.iter_mut().find(|shelf| shelf.table == table).expect("the table is one of SHELVES")
    }

    /// The index and definition of the entry of a top-level table that `node` names.
    pub fn lookup(&mut self, node: &Node, table: &str) -> Option<(usize, &'d Node)> {
        let name = self.text(node)?;
        let quiet = self.has_enough_errors();
        let shelf = self.shelf(table);
        if let Some(index) = shelf.names.find(name) {
            shelf.used[index] = true;
            return Some((index, &shelf.entries[index].node));
        }
        let hint = match shelf.entries {
            [] => format!("define it under [{table}]"),
            _ if quiet => String::new(),
            _ => suggest(name, shelf.names.iter(), shelf.noun),
        };
        let message = format!("unknown {} `{name}`", shelf.noun);
        self.error(node.place, message, hint)
    }

    pub fn cue(&mut self, node: &Node) -> Option<usize> {
        self.lookup(node, "cues").map(|found| found.0)
    }

    /// An actor or the camera. Inside a part tree, the tree's own names come first.
    pub fn find_actor(&self, name: &str) -> Option<Who> {
        if name == "camera" {
            return Some(Who::CAMERA);
        }
        let sibling =
            self.scope.owner.and_then(|owner| self.actors.find(&format!("{}/{name}", self.actors.list[owner])));
        sibling.or_else(|| self.actors.find(name)).map(Who::actor)
    }

    pub fn actor(&mut self, node: &Node) -> Option<Who> {
        let name = self.text(node)?;
        self.find_actor(name).or_else(|| self.unknown_actor(name, node.place))
    }

    pub fn unknown_actor<T>(&mut self, name: &str, place: crate::Place) -> Option<T> {
        let quiet = self.has_enough_errors();
        let hint = match self.actors.list[..] {
            [] => "declare it at top level, under [actors]".to_owned(),
            _ if quiet => String::new(),
            _ => suggest(name, self.actors.iter().chain(["camera"]), "actor"),
        };
        self.error(place, format!("unknown actor `{name}`"), hint)
    }

    /// An actor that is not the camera.
    pub fn prop(&mut self, node: &Node) -> Option<usize> {
        let who = self.actor(node)?;
        who.index().or_else(|| self.error(node.place, "the camera cannot be used here", "name an actor"))
    }

    /// The members of an actor, a group, or a list of them, each once and in rising order.
    pub fn troupe(&mut self, node: &Node) -> Option<Vec<usize>> {
        let mut members = Vec::new();
        self.gather(node, &mut Vec::new(), &mut members)?;
        members.sort_unstable();
        members.dedup();
        Some(members)
    }

    /// An actor, named where a group could have been.
    fn member(&mut self, name: &str, node: &Node) -> Option<usize> {
        let groups = self.shelf("groups").entries;
        if groups.is_empty() || self.has_enough_errors() || self.find_actor(name).is_some() {
            return self.prop(node);
        }
        let known = self.actors.iter().chain(groups.iter().map(|group| group.key.as_str()));
        let hint = suggest(name, known, "actor or group");
        self.error(node.place, format!("unknown actor or group `{name}`"), hint)
    }

    fn gather(&mut self, names: &Node, open: &mut Vec<usize>, members: &mut Vec<usize>) -> Option<()> {
        self.spend(names.items().len(), names.place)?;
        for node in names.items() {
            let name = self.text(node)?;
            let Some(group) = self.shelf("groups").names.find(name) else {
                members.push(self.member(name, node)?);
                continue;
            };
            if open.contains(&group) || open.len() >= limits::NESTING {
                let message = format!("group `{name}` contains itself, or nests more than {} deep", limits::NESTING);
                return self.error(node.place, message, "list the actors instead");
            }
            open.push(group);
            let (_, inner) = self.lookup(node, "groups")?;
            self.gather(inner, open, members)?;
            open.pop();
        }
        Some(())
    }
}
