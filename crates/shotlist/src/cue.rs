//! Cue lists, and the queries that everything driven by one shares.

use crate::Cue;
use crate::compile::{CUE, Compiler};
use shotlist_math::{Time, noise};

/// A cue's entries, with what is worked out from them ahead of time.
pub(crate) struct CueList {
    pub times: Vec<Time>,
    pub strengths: Vec<f64>,
    pub seeds: Vec<u64>,
    /// Every entry, silenced or not: a name such as `fire.3` counts these.
    pub written: Vec<Time>,
}

impl CueList {
    /// How many entries are at or before `time`.
    #[inline]
    pub fn count(&self, time: Time) -> usize {
        self.times.partition_point(|&at| at <= time)
    }

    /// The index and age in seconds of each entry from `ages[0]` to `ages[1]` old, youngest first.
    #[inline]
    pub fn recent(&self, time: Time, ages: [f64; 2]) -> impl Iterator<Item = (usize, f64)> {
        let begun = self.count(time - Time::from_seconds(ages[0]));
        (0..begun)
            .rev()
            .map(move |entry| (entry, (time - self.times[entry]).seconds()))
            .take_while(move |&(_, age)| age <= ages[1])
    }

    /// An entry's own number in −1..1, for one use.
    pub fn variation(&self, entry: usize, salt: u64) -> f64 {
        noise::signed(noise::hash(self.seeds[entry], salt))
    }
}

impl Compiler<'_> {
    /// Compiles every cue, less the entries fired by an actor while it is held. Unless the film is `whole`,
    /// none fires: a shot made at run time has a clock of its own.
    pub(crate) fn compile_cues(&mut self, whole: bool) {
        for (index, entry) in self.shelf("cues").entries.iter().enumerate() {
            let mut entries = self.cue_entries(index, entry.place).unwrap_or_default().to_vec();
            let written = entries.iter().map(|entry| entry.time).collect();
            if !whole {
                entries.clear();
            }
            let fields = self.open(&entry.node, &CUE);
            let story = fields.and_then(|fields| self.optional(fields, "story", Self::flag)).unwrap_or(false);
            if let Some(actor) = fields.and_then(|fields| self.optional(fields, "by", Self::prop)) {
                entries
                    .retain(|entry| self.plan.shots[self.plan.shot_at(entry.time)].held.binary_search(&actor).is_err());
            }
            let list = CueList {
                times: entries.iter().map(|entry| entry.time).collect(),
                strengths: entries.iter().map(|entry| entry.strength).collect(),
                seeds: entries.iter().map(|entry| entry.seed).collect(),
                written,
            };
            let (name, times, strengths) = (entry.key.clone(), list.times.clone(), list.strengths.clone());
            self.plan.cues.push(Cue { name, times, strengths, story, place: entry.place });
            self.plan.cue_lists.push(list);
        }
    }
}
