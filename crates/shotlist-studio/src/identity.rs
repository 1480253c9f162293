//! Ids that stay with each value of a film as its text changes, so that a selection never passes to a neighbour.

use crate::address::Address;
use crate::version::Version;
use shotlist_text::{Data, Node, Step};
use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

struct Thing {
    id: u64,
    /// Its key, unless it is an item of a list.
    key: Option<String>,
    /// Hashes that tell it from its neighbours, the surest first: of its name, of all that it holds, and of its time.
    marks: [Option<u64>; 3],
    children: Vec<Arc<Thing>>,
}

const NAME: usize = 0;
const CONTENTS: usize = 1;

impl Thing {
    fn new(node: &Node, key: Option<String>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let child = |(step, node)| Arc::new(Self::new(node, if let Step::Key(key) = step { Some(key) } else { None }));
        let (children, mut hasher) = (Vec::from_iter(node.steps().map(child)), DefaultHasher::new());
        (node.text(), node.number().map(f64::to_bits), node.flag(), matches!(node.data, Data::List(_)))
            .hash(&mut hasher);
        children.iter().for_each(|child| (&child.key, child.marks[CONTENTS]).hash(&mut hasher));
        let part = |key: &str| children.iter().find(|child| child.key.as_deref() == Some(key))?.marks[CONTENTS];
        let marks = [part("name").or(part("id")), Some(hasher.finish()), part("at")];
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), key, marks, children }
    }

    /// The same, with the ids of what it used to be. What has not changed is shared.
    fn after(self: &Arc<Self>, old: &Arc<Self>) -> Arc<Self> {
        if (&self.key, self.marks) == (&old.key, old.marks) {
            return old.clone();
        }
        let child = |(child, was): (&Arc<Self>, Option<usize>)| {
            was.map_or(child.clone(), |was| child.after(&old.children[was]))
        };
        let children = self.children.iter().zip(pair(&self.children, &old.children)).map(child).collect();
        Arc::new(Self { id: old.id, key: self.key.clone(), marks: self.marks, children })
    }
}

/// For each new thing, the index of the old one that it is.
fn pair(new: &[Arc<Thing>], old: &[Arc<Thing>]) -> Vec<Option<usize>> {
    let (mut pairs, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for pass in 0..3 {
        let sign = |thing: &Thing| match &thing.key {
            Some(key) if pass == NAME => Some((Some(key.clone()), 0)),
            _ => Some((None, thing.marks[pass]?)),
        };
        let mut free: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, thing) in old.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            free.entry(sign(thing)).or_default().push_back(index);
        }
        for (pair, thing) in pairs.iter_mut().zip(new).filter(|(pair, _)| pair.is_none()) {
            *pair = sign(thing).and_then(|sign| free.get_mut(&Some(sign))?.pop_front());
            pair.iter().for_each(|&index| is_taken[index] = true);
        }
    }
    // What is left has been changed where it stands, if as many have come as have gone.
    let gone = Vec::from_iter((0..old.len()).filter(|&index| !is_taken[index]));
    if pairs.iter().filter(|pair| pair.is_none()).count() == gone.len() {
        pairs.iter_mut().filter(|pair| pair.is_none()).zip(gone).for_each(|(pair, index)| *pair = Some(index));
    }
    pairs
}

/// The ids of one version, file by file.
pub struct Identities(Vec<Option<(PathBuf, Arc<Thing>)>>);

impl Identities {
    pub fn new(version: &Version, earlier: Option<&Self>) -> Self {
        let file = |(index, file): (usize, &shotlist::TextFile)| {
            let own = Arc::new(Thing::new(version.parsed(index)?.root(), None));
            let old = earlier.and_then(|earlier| earlier.0.iter().flatten().find(|old| old.0 == file.path()));
            Some((file.path().to_owned(), old.map_or(own.clone(), |old| own.after(&old.1))))
        };
        Self(version.film().document().files().iter().enumerate().map(file).collect())
    }

    /// Where what was at an address in an earlier version is now, unless it has gone.
    pub fn follow(&self, earlier: &Self, address: &Address) -> Option<Address> {
        let (name, root) = earlier.0.get(address.file)?.as_ref()?;
        let file = self.0.iter().position(|file| file.as_ref().is_some_and(|file| file.0 == *name))?;
        let (mut was, mut is, mut path) = (root, &self.0[file].as_ref()?.1, Vec::new());
        for step in &address.path {
            was = match step {
                Step::Index(index) => was.children.get(*index),
                Step::Key(key) => was.children.iter().find(|child| child.key.as_ref() == Some(key)),
            }?;
            let index = is.children.iter().position(|child| child.id == was.id)?;
            is = &is.children[index];
            path.push(is.key.clone().map_or(Step::Index(index), Step::Key));
        }
        Some(Address { file, path })
    }
}
