//! Undo and redo, as whole files before and after each edit.

use crate::files::Texts;
use std::collections::VecDeque;
use std::path::Path;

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

    pub fn label(&self, way: Way) -> Option<&'static str> {
        Some(self.0[way as usize].back()?.label)
    }

    /// The texts that undoing or redoing the next edit would give. What has been saved from elsewhere since is kept, and
    /// the error is a file in which that is too close to the edit to tell them apart.
    pub fn peek(&self, way: Way, now: &Texts) -> Option<Result<Texts, &Path>> {
        let change = self.0[way as usize].back()?;
        let (from, to) = match way {
            Way::Undo => (&change.after, &change.before),
            Way::Redo => (&change.before, &change.after),
        };
        let mut texts = now.clone();
        for (path, wanted) in to {
            let merged = match (from.get(path), now.get(path)) {
                (from, now) if from == now => Some(wanted.clone()),
                (Some(from), Some(now)) => {
                    diffy::merge_bytes(from, now, wanted).ok().filter(|merged| **merged != **now).map(Into::into)
                }
                _ => None,
            };
            let Some(merged) = merged else { return Some(Err(path)) };
            texts.insert(path.clone(), merged);
        }
        Some(Ok(texts))
    }

    pub fn step(&mut self, way: Way) {
        let change = self.0[way as usize].pop_back();
        self.0[1 - way as usize].extend(change);
    }
}
