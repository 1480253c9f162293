//! Every file here is built by the tests themselves: no game's data is involved.

mod evil;
mod files;
mod mutation;
mod starlancer;
mod survive;

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], within: f32) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within);
    assert!(is_near, "found {found:?}, expected {expected:?} within {within}");
}

fn codes(warnings: &[shotlist_games::Warning]) -> Vec<&'static str> {
    warnings.iter().map(|warning| warning.code).collect()
}

fn stage(film: &str) -> shotlist::Stage {
    let stage = shotlist::Film::parse(film).and_then(|film| film.prepare(&()));
    stage.unwrap_or_else(|errors| panic!("{errors}\n{film}"))
}

fn sample(stage: &shotlist::Stage, seconds: f64) -> shotlist::Frame {
    let mut frame = stage.frame();
    stage.sample(shotlist::Time::from_seconds(seconds), &mut frame);
    frame
}

/// `text` with `old`, which must be there, replaced once.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} in:\n{text}");
    text.replacen(old, new, 1)
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
