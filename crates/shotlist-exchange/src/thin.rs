//! Leaving out the keys that a straight run between their neighbours stands for.

/// No run spans more keys than this, which keeps the cost in proportion to the length.
const LONGEST: usize = 4096;

/// The indices to keep of `count` keys. `error(from, to, index)` is how far a run from one key to another misses a
/// key between them, in tolerances.
pub(crate) fn thin(count: usize, error: impl Fn(usize, usize, usize) -> f64) -> Vec<usize> {
    let mut kept = Vec::from_iter((count > 0).then_some(0));
    let mut from = 0;
    while from + 1 < count {
        let holds = |to: usize| (from + 1..to).all(|index| error(from, to, index) <= 1.0);
        // Gallop to a run that is too long, then bisect.
        let (mut good, mut bad) = (from + 1, count.min(from + LONGEST + 1));
        while good + 1 < bad {
            let trial = (2 * good - from).min(good.midpoint(bad));
            if holds(trial) { good = trial } else { bad = trial }
        }
        kept.push(good);
        from = good;
    }
    kept
}
