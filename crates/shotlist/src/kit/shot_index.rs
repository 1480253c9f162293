//! Finding the shot that shows at a time, at a cost that does not grow with the film.

use shotlist_math::Time;

#[derive(Default)]
pub(crate) struct ShotIndex {
    /// When each shot starts.
    times: Vec<Time>,
    /// The film is cut into buckets of `1 << shift` ticks. This holds the shot that shows at the start of each.
    buckets: Vec<u32>,
    shift: u32,
}

impl ShotIndex {
    /// It makes one or two buckets for each shot, so a search has few starts left to look at.
    pub fn new(times: Vec<Time>) -> Self {
        let last = times.last().map_or(0, |last| last.ticks());
        let shift = (last / times.len().max(1) as i64).max(1).ilog2();
        let bare = Self { times, buckets: Vec::new(), shift };
        let buckets = (0..=(last >> shift) + 1).map(|bucket| bare.shot_at(Time::from_ticks(bucket << shift)) as u32);
        Self { buckets: buckets.collect(), ..bare }
    }

    #[inline]
    pub fn shot_at(&self, time: Time) -> usize {
        let bucket = usize::try_from(time.ticks() >> self.shift).ok().and_then(|bucket| self.buckets.get(bucket..));
        match bucket {
            Some(&[first, last, ..]) => {
                first as usize + self.times[first as usize + 1..=last as usize].partition_point(|&start| start <= time)
            }
            _ => self.times.partition_point(|&start| start <= time).saturating_sub(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_agrees_with_counting() {
        for ticks in [&[0][..], &[0, 1, 2, 3, 900], &[0, 64, 128, 129, 130, 256]] {
            let starts = ShotIndex::new(ticks.iter().copied().map(Time::from_ticks).collect());
            for time in -3..1200 {
                let begun = ticks[1..].iter().filter(|&&start| start <= time).count();
                assert_eq!(starts.shot_at(Time::from_ticks(time)), begun, "{time} in {ticks:?}");
            }
        }
    }
}
