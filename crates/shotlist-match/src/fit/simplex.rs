//! Nelder and Mead's downhill simplex, which needs no gradient and so copes with a cost that jumps.

use std::array::from_fn;

const STEPS: usize = 600;

/// A low point of `cost` and its value, searching from the origin with first steps of `stride`.
pub(super) fn minimise<const N: usize>(stride: f64, cost: impl Fn([f64; N]) -> f64) -> ([f64; N], f64) {
    let scored = |point: [f64; N]| (point, cost(point));
    let mut corners: Vec<_> =
        (0..=N).map(|corner| scored(from_fn(|i| if i == corner { stride } else { 0.0 }))).collect();
    for _ in 0..STEPS {
        corners.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (best, worst) = (corners[0], corners[N]);
        if worst.1 - best.1 <= 1e-9 * best.1 + 1e-18 {
            break;
        }
        let centre: [f64; N] = from_fn(|i| corners[..N].iter().map(|corner| corner.0[i]).sum::<f64>() / N as f64);
        let beyond = |by: f64| scored(from_fn(|i| centre[i] + by * (centre[i] - worst.0[i])));
        let reflected = beyond(1.0);
        if reflected.1 < best.1 {
            let expanded = beyond(2.0);
            corners[N] = if expanded.1 < reflected.1 { expanded } else { reflected };
        } else if reflected.1 < corners[N - 1].1 {
            corners[N] = reflected;
        } else {
            let contracted = beyond(if reflected.1 < worst.1 { 0.5 } else { -0.5 });
            if contracted.1 < worst.1.min(reflected.1) {
                corners[N] = contracted;
            } else {
                for corner in &mut corners[1..] {
                    *corner = scored(from_fn(|i| best.0[i].midpoint(corner.0[i])));
                }
            }
        }
    }
    corners.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("a simplex has corners")
}
