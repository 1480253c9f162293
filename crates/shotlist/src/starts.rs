//! Finding the shot that shows at a time, at a cost that does not grow with the film.

use shotlist_math::Time;

#[derive(Default)]
pub(crate) struct Starts {
    pub times: Vec<Time>,
    /// The shot that shows at the start of each stretch of `1 << shift` ticks.
    guide: Vec<u32>,
    shift: u32,
}

impl Starts {
    /// Builds the guide, once every start is known. It has one or two stretches for each shot.
    pub fn finish(&mut self) {
        let Some(last) = self.times.last().map(|last| last.ticks()) else { return };
        let shift = (last / self.times.len() as i64).max(1).ilog2();
        let guide = (0..=(last >> shift) + 1).map(|stretch| self.shot_at(Time::from_ticks(stretch << shift)) as u32);
        (self.guide, self.shift) = (guide.collect(), shift);
    }

    #[inline]
    pub fn shot_at(&self, time: Time) -> usize {
        let stretch = usize::try_from(time.ticks() >> self.shift).ok().and_then(|stretch| self.guide.get(stretch..));
        match stretch {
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
    fn the_guide_agrees_with_counting() {
        for ticks in [&[0][..], &[0, 1, 2, 3, 900], &[0, 64, 128, 129, 130, 256]] {
            let mut starts =
                Starts { times: ticks.iter().copied().map(Time::from_ticks).collect(), ..Starts::default() };
            starts.finish();
            for time in -3..1200 {
                let begun = ticks[1..].iter().filter(|&&start| start <= time).count();
                assert_eq!(starts.shot_at(Time::from_ticks(time)), begun, "{time} in {ticks:?}");
            }
        }
    }
}
