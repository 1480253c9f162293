//! A cue's entries, and the queries that everything driven by a cue shares.

use shotlist_math::{Time, noise};

/// The entries that fire, in rising time.
#[derive(Clone)]
pub(crate) struct CueList {
    pub times: Vec<Time>,
    pub strengths: Vec<f64>,
    pub seeds: Vec<u64>,
    /// The times of all its entries, with those that a hold silences. A name such as `fire.3` counts these.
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

    /// A number in −1..1 that is always the same for this entry and salt, and unrelated to any other.
    pub fn variation(&self, entry: usize, salt: u64) -> f64 {
        noise::signed(noise::hash(self.seeds[entry], salt))
    }
}
