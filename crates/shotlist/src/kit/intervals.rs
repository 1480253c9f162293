//! Finding which of many half-open intervals hold a time, at a cost that follows how many do.

use shotlist_math::Time;

const NEVER: Time = Time::from_ticks(i64::MIN);

#[derive(Default)]
pub(crate) struct Intervals {
    starts: Vec<Time>,
    /// A binary tree in which node `n` has the children `2n` and `2n + 1`. The leaves are the intervals' ends, and each
    /// other node holds the latest end under it, so a search can pass over whole runs of intervals that are over.
    ends: Vec<Time>,
}

impl Intervals {
    /// The intervals must come in order of their starts.
    pub fn new(intervals: impl Iterator<Item = [Time; 2]>) -> Self {
        let (starts, leaves): (Vec<Time>, Vec<Time>) = intervals.map(|[start, end]| (start, end)).unzip();
        let width = starts.len().next_power_of_two();
        let mut ends = vec![NEVER; 2 * width];
        ends[width..][..leaves.len()].copy_from_slice(&leaves);
        for node in (1..width).rev() {
            ends[node] = ends[2 * node].max(ends[2 * node + 1]);
        }
        Self { starts, ends }
    }

    /// The indices of the intervals that hold a time, in rising order.
    #[inline]
    pub fn holding(&self, time: Time) -> impl Iterator<Item = usize> {
        self.meeting([time; 2])
    }

    /// The indices of the intervals that hold any time from `first` to `last`, in rising order.
    #[inline]
    pub fn meeting(&self, [first, last]: [Time; 2]) -> impl Iterator<Item = usize> {
        let mut from = 0;
        std::iter::from_fn(move || {
            self.starts.get(from).filter(|&&start| start <= last)?;
            let found = self.next_open(from, first).filter(|&index| self.starts[index] <= last)?;
            from = found + 1;
            Some(found)
        })
    }

    /// The first interval, from the index `from` on, that ends after `time`.
    fn next_open(&self, from: usize, time: Time) -> Option<usize> {
        let width = self.ends.len() / 2;
        let mut node = width + from;
        // Move to the next subtree on the right until one has such an end. Past the last there is none.
        while self.ends[node] <= time {
            node >>= node.trailing_ones();
            node = (node > 0).then_some(node + 1)?;
        }
        // Then go down to its first such leaf.
        while node < width {
            node = 2 * node + usize::from(self.ends[2 * node] <= time);
        }
        Some(node - width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_agrees_with_looking_at_every_interval() {
        let all = [[0, 40], [1, 2], [1, 1], [3, 9], [4, 5], [8, 30], [12, 13], [12, 20], [25, 26]];
        for count in 0..=all.len() {
            for list in [&all[..count], &all[all.len() - count..]] {
                let intervals = Intervals::new(list.iter().map(|interval| interval.map(Time::from_ticks)));
                for (first, last) in (-1..42).flat_map(|first| [(first, first), (first, first + 3)]) {
                    let expected = (0..count).filter(|&index| list[index][0] <= last && list[index][1] > first);
                    assert!(intervals.meeting([first, last].map(Time::from_ticks)).eq(expected), "{first} in {list:?}");
                }
            }
        }
    }
}
