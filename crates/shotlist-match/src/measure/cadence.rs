//! A video's frame rate, judged from the times of its frames.
//!
//! ffprobe's `r_frame_rate` is the lowest rate on whose grid every frame falls. For footage of a variable rate, as
//! phones record, that is the rate of the camera's clock, which may be several times the rate of the pictures.

use shotlist_math::Rate;

/// The rates that uneven footage is rounded to, if one is within [`NEAR`] of its own.
const COMMON: [u32; 10] = [15, 24, 25, 30, 48, 50, 60, 90, 120, 240];
const NEAR: f64 = 0.02;
/// A gap this many times the median is a pause, and says nothing of the rate.
const PAUSE: f64 = 2.5;

/// The rate at which to number a video's frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cadence {
    pub rate: Rate,
    /// Whether each frame follows the last at that rate, so that none has to be dropped or repeated.
    pub is_even: bool,
}

impl Cadence {
    /// `stated` is the file's `r_frame_rate`, and `times` are its frames' times in seconds, in any order.
    pub fn judge(stated: Option<Rate>, mut times: Vec<f64>) -> Option<Self> {
        times.sort_by(f64::total_cmp);
        let mut gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 0.0).collect();
        gaps.sort_by(f64::total_cmp);
        let Some(&median) = gaps.get(gaps.len() / 2) else { return stated.map(|rate| Self { rate, is_even: true }) };

        // A container may round times to a millisecond, so gaps are judged by their mean and not one by one.
        let rate_of = |gaps: &[f64]| gaps.len() as f64 / gaps.iter().sum::<f64>();
        let single = |rate: Rate| Vec::from_iter(gaps.iter().copied().filter(|gap| (gap * rate.fps()).round() == 1.0));
        let is_near = |fps: f64, rate: Rate| (fps / rate.fps() - 1.0).abs() <= NEAR;
        // The stated rate stands if at least half of the frames keep to it, as in steady footage with some dropped.
        let holds = |&rate: &Rate| {
            let single = single(rate);
            2 * single.len() >= gaps.len() && (single.len() < 4 || is_near(rate_of(&single), rate))
        };
        let rate = stated.filter(holds).or_else(|| {
            let fps = rate_of(&gaps[..gaps.partition_point(|gap| *gap <= PAUSE * median)]);
            // The NTSC rates differ from whole ones by a thousandth, so only an exact match can show one.
            let ntsc = COMMON.iter().filter_map(|whole| Rate::new(1000 * whole, 1001));
            let exact = ntsc.into_iter().find(|rate| (fps / rate.fps() - 1.0).abs() < 1e-4);
            let whole = || COMMON.iter().filter_map(|&whole| Rate::new(whole, 1)).find(|&rate| is_near(fps, rate));
            exact.or_else(whole).or_else(|| Rate::from_fps(fps.round().max(1.0)))
        })?;
        let drift = (times[times.len() - 1] - times[0]) * rate.fps() - gaps.len() as f64;
        Some(Self { rate, is_even: single(rate).len() == gaps.len() && drift.abs() < 0.5 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges 121 frames whose gaps, in ticks of a clock, repeat a pattern.
    fn judge(stated: &str, clock: f64, pattern: &[u32]) -> (String, bool) {
        let mut ticks = 0;
        let later = pattern.iter().cycle().take(120).map(|gap| {
            ticks += gap;
            f64::from(ticks) / clock
        });
        let cadence = Cadence::judge(Rate::parse(stated), later.chain([0.0]).collect()).unwrap();
        (cadence.rate.to_string(), cadence.is_even)
    }

    #[test]
    fn steady_footage_keeps_its_stated_rate() {
        assert_eq!(judge("24000/1001", 24_000.0, &[1001]), ("24000/1001".into(), true));
        assert_eq!(judge("120", 1000.0, &[8, 9, 8]), ("120".into(), true));
        assert_eq!(judge("30", 30.0, &[1, 1, 1, 2]), ("30".into(), false));
    }

    #[test]
    fn a_fine_clock_is_not_taken_for_the_rate() {
        assert_eq!(judge("120", 120.0, &[3, 5]), ("30".into(), true));
        assert_eq!(judge("120", 120.0, &[3, 3, 6]), ("30".into(), false));
        assert_eq!(judge("120", 120.0, &[4, 4, 4, 600]), ("30".into(), false));
        assert_eq!(judge("90000", 90_000.0, &[3003]), ("30000/1001".into(), true));
        assert_eq!(judge("50", 50.0, &[2]), ("25".into(), true));
    }
}
