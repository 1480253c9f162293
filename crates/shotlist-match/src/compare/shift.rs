//! Whether ours is simply early or late.

use super::{Channel, Pairing, Tolerance};
use crate::Track;

/// The farthest shift that is tried, in rows.
const REACH: i64 = 48;
/// A shift is believed if it leaves less than this share of the error.
const CONVINCING: f64 = 0.7;

/// The shift in time that best lays our track on the reference.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// What was matched: `"motion"`, the subject's centroid and width, or `"luminance"`.
    pub of: &'static str,
    /// How many frames late ours is: negative if it is early, and 0 if no shift clearly helps.
    pub late: i64,
    /// The share of the error that is left after shifting.
    pub remains: f64,
}

pub(super) fn best(ours: &Track, pairings: &[Pairing], channels: &[Channel], tolerance: &Tolerance) -> Vec<Shift> {
    let motion = [Channel::Centroid(0), Channel::Centroid(1), Channel::Width];
    let (step, reach) = (i64::from(ours.step()), REACH.min(pairings.len() as i64 / 2));
    let shift = |(of, group): (&'static str, &[Channel])| {
        // Both errors are taken over the same frames, so sliding an event off the end gains nothing.
        let errors = |late: i64| {
            let (mut shifted, mut unshifted, mut count) = (0.0, 0.0, 0);
            for pairing in pairings {
                let moved = Pairing { rows: [ours.row(pairing.frame + late), pairing.rows[1]], ..*pairing };
                for channel in group {
                    let error =
                        |p: &Pairing| Some(channel.error(p.values(channel))?.abs() / tolerance.of(channel).max(1e-9));
                    if let (Some(after), Some(before)) = (error(&moved), error(pairing)) {
                        (shifted, unshifted, count) = (shifted + after, unshifted + before, count + 1);
                    }
                }
            }
            (shifted, unshifted, count)
        };
        let (_, whole, count) = errors(0);
        let mut best = Shift { of, late: 0, remains: 1.0 };
        for late in (1..=reach).flat_map(|rows| [rows * step, -rows * step]).filter(|_| whole > 0.01 * f64::from(count))
        {
            let (shifted, unshifted, _) = errors(late);
            let remains = shifted / unshifted;
            if unshifted > 0.5 * whole && remains < best.remains.min(CONVINCING) - 1e-9 {
                best = Shift { of, late, remains };
            }
        }
        (count > 0 && channels.contains(&group[0])).then_some(best)
    };
    [("motion", &motion[..]), ("luminance", &[Channel::Luminance])].into_iter().filter_map(shift).collect()
}
