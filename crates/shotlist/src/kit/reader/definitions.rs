//! Finding actors, groups and named definitions by the names that a film uses for them.

use super::{Channel, Fields, Reader};
use crate::data::RoleId;
use crate::kit::{Mention, Names};
use crate::limits;
use shotlist_text::{Entry, Node, Place, suggest};

/// The top-level tables whose entries are referred to by name, and what one entry is called.
const TABLES: [(&str, &str); 12] = [
    ("characters", "character"),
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

/// One of those tables, with a note of which entries anything has named.
pub(crate) struct Definitions<'d> {
    pub table: &'static str,
    noun: &'static str,
    pub entries: &'d [Entry],
    pub names: Names,
    pub used: Vec<bool>,
}

impl<'d> Reader<'d> {
    pub fn index_definitions(&mut self, film: Fields<'d>) {
        self.definitions.clear();
        for (table, noun) in TABLES {
            let entries = self.named(film, table);
            self.definitions.push(Definitions {
                table,
                noun,
                entries,
                names: Names::of(entries),
                used: vec![false; entries.len()],
            });
        }
    }

    pub fn definitions(&mut self, table: &str) -> &mut Definitions<'d> {
        self.definitions.iter_mut().find(|definitions| definitions.table == table).expect("the table is one of SHELVES")
    }

    /// The index and definition of the entry of a top-level table that `node` names.
    pub fn lookup(&mut self, node: &Node, table: &str) -> Option<(usize, &'d Node)> {
        let name = self.text(node)?;
        let quiet = self.has_enough_errors();
        let definitions = self.definitions(table);
        if let Some(index) = definitions.names.find(name) {
            definitions.used[index] = true;
            return Some((index, &definitions.entries[index].node));
        }
        let hint = match definitions.entries {
            [] => format!("define it under [{table}]"),
            _ if quiet => String::new(),
            _ => suggest(name, definitions.names.iter(), definitions.noun),
        };
        let message = format!("unknown {} `{name}`", definitions.noun);
        self.error(node.place, message, hint)
    }

    /// A signal, which is noted as one that the thing being read depends on.
    pub fn signal_named(&mut self, node: &Node) -> Option<usize> {
        let (index, _) = self.lookup(node, "signals")?;
        self.reads.push(index);
        Some(index)
    }

    /// A bone's name, which only preparing can confirm.
    pub fn bone_named(&mut self, id: RoleId, node: &Node) -> Option<std::sync::Arc<str>> {
        let name = self.text(node)?;
        self.outline.needed_bones.push((Mention { id, shot: self.scope.shot, place: node.place }, name.to_owned()));
        self.needs.push(Channel::Body(id));
        Some(name.into())
    }

    pub fn cue(&mut self, node: &Node) -> Option<usize> {
        self.lookup(node, "cues").map(|found| found.0)
    }

    /// An actor or the camera. Inside a part tree, the tree's own names come first.
    pub fn find_actor(&self, name: &str) -> Option<RoleId> {
        if name == "camera" {
            return Some(RoleId::CAMERA);
        }
        let sibling = self.scope.owner.and_then(|owner| {
            self.outline.actor_names.find(&format!("{}/{name}", self.outline.actor_names.list[owner]))
        });
        sibling.or_else(|| self.outline.actor_names.find(name)).map(RoleId::actor)
    }

    pub fn actor(&mut self, node: &Node) -> Option<RoleId> {
        let name = self.text(node)?;
        self.find_actor(name).or_else(|| self.unknown_actor(name, node.place))
    }

    pub fn unknown_actor<T>(&mut self, name: &str, place: Place) -> Option<T> {
        let quiet = self.has_enough_errors();
        let hint = match self.outline.actor_names.list[..] {
            [] => "declare it at top level, under [actors]".to_owned(),
            _ if quiet => String::new(),
            _ => suggest(name, self.outline.actor_names.iter().chain(["camera"]), "actor"),
        };
        self.error(place, format!("unknown actor `{name}`"), hint)
    }

    /// The index of an actor, where the camera will not do.
    pub fn actor_index(&mut self, node: &Node) -> Option<usize> {
        let id = self.actor(node)?;
        id.index().or_else(|| self.error(node.place, "the camera cannot be used here", "name an actor"))
    }

    /// The members of an actor, a group, or a list of them, each once and in rising order.
    pub fn members(&mut self, node: &Node) -> Option<Vec<usize>> {
        let mut members = Vec::new();
        self.gather(node, &mut Vec::new(), &mut members)?;
        members.sort_unstable();
        members.dedup();
        Some(members)
    }

    /// An actor that is named where a group would also do, so that a misspelling is compared with both.
    fn member(&mut self, name: &str, node: &Node) -> Option<usize> {
        let groups = self.definitions("groups").entries;
        if groups.is_empty() || self.has_enough_errors() || self.find_actor(name).is_some() {
            return self.actor_index(node);
        }
        let known = self.outline.actor_names.iter().chain(groups.iter().map(|group| group.key.as_str()));
        let hint = suggest(name, known, "actor or group");
        self.error(node.place, format!("unknown actor or group `{name}`"), hint)
    }

    fn gather(&mut self, names: &Node, open: &mut Vec<usize>, members: &mut Vec<usize>) -> Option<()> {
        self.count_items(names.items().len(), names.place)?;
        for node in names.items() {
            let name = self.text(node)?;
            let Some(group) = self.definitions("groups").names.find(name) else {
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
