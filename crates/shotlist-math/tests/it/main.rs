//! The mathematics against closed forms and worked numbers. Unless stated, the lens is 45° on a 16:9 frame.

mod curves;
mod optics;
mod solvers;
mod timing;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 512, ..Config::default() }
}

#[track_caller]
fn near<const N: usize>(found: [f64; N], expected: [f64; N], within: f64) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within), "{found:?} is not {expected:?}");
}

fn usual_lens() -> shotlist_math::Projection {
    shotlist_math::Projection::new(45.0, 16.0 / 9.0)
}
