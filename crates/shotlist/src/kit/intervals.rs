//! Finding which of many half-open intervals hold a time.

use shotlist_math::Time;

#[derive(Default)]
pub(crate) struct Intervals {
    /// Each interval's start and end, and the latest end of any interval up to it. That last column only rises, so it
    /// can be searched for the first interval that may still be open.
    rows: Vec<[Time; 3]>,
}

impl Intervals {
    /// The intervals must come in order of their starts.
    pub fn new(intervals: impl Iterator<Item = [Time; 2]>) -> Self {
        let mut latest = Time::from_ticks(i64::MIN);
        let row = |[start, end]: [Time; 2]| {
            latest = latest.max(end);
            [start, end, latest]
        };
        Self { rows: intervals.map(row).collect() }
    }

    /// The indices of the intervals that hold a time, in rising order.
    pub fn holding(&self, time: Time) -> impl Iterator<Item = usize> {
        let first = self.rows.partition_point(|row| row[2] <= time);
        (first..self.rows.partition_point(|row| row[0] <= time)).filter(move |&index| self.rows[index][1] > time)
    }
}
