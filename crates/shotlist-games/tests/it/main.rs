//! Every file here is built by the tests themselves: no game's data is involved.

mod evil;
mod files;
mod mutation;
mod starlancer;

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], within: f32) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within);
    assert!(is_near, "found {found:?}, expected {expected:?} within {within}");
}

fn codes(warnings: &[shotlist_games::Warning]) -> Vec<&'static str> {
    warnings.iter().map(|warning| warning.code).collect()
}
