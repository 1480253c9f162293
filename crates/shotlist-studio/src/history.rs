//! Undo and redo, as whole files before and after each edit.

use crate::files::Texts;
use std::collections::VecDeque;

/// The most text that undo keeps, in bytes.
const BUDGET: usize = 256 << 20;
const DEPTH: usize = 1000;

/// The files that one edit changed.
pub struct Change {
    pub label: &'static str,
    before: Texts,
    after: Texts,
}

#[derive(Clone, Copy)]
pub enum Way {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History([VecDeque<Change>; 2]);

impl History {
    pub fn record(&mut self, label: &'static str, before: &Texts, after: &Texts) {
        let differing = |these: &Texts, those: &Texts| {
            these.clone().into_iter().filter(|(path, bytes)| those.get(path) != Some(bytes)).collect()
        };
        let [done, undone] = &mut self.0;
        undone.clear();
        done.push_back(Change { label, before: differing(before, after), after: differing(after, before) });
        let size = |change: &Change| change.before.values().map(|bytes| bytes.len()).sum::<usize>();
        while done.len() > DEPTH || done.iter().map(size).sum::<usize>() > BUDGET {
            done.pop_front();
        }
    }

    /// The next edit to undo or redo, and the texts that would result. There is none once someone else has changed
    /// one of its files, since their work would go with it.
    pub fn peek(&self, way: Way, now: &Texts) -> Option<(&'static str, Texts)> {
        let change = self.0[way as usize].back()?;
        let (from, to) = match way {
            Way::Undo => (&change.after, &change.before),
            Way::Redo => (&change.before, &change.after),
        };
        let untouched = from.iter().all(|(path, bytes)| now.get(path) == Some(bytes));
        untouched.then(|| (change.label, now.clone().into_iter().chain(to.clone()).collect()))
    }

    pub fn step(&mut self, way: Way) {
        let change = self.0[way as usize].pop_back();
        self.0[1 - way as usize].extend(change);
    }
}
