//! The checker, on small films.

mod expectations;
mod findings;
mod ordinary;
mod twins;

use shotlist::Film;
use shotlist_check::Finding;
use shotlist_scene::Assets;

fn check_film(film: &Film) -> Vec<Finding> {
    let assets = Assets::new();
    shotlist_check::check(&assets.keep_in_view(&film.prepare(&assets).unwrap()).unwrap(), &assets)
}

/// Checks a film that is given without its `format` line.
fn check(text: &str) -> Vec<Finding> {
    check_film(&Film::parse(&format!("format = 1\n{text}")).unwrap())
}

#[track_caller]
fn assert_codes(findings: &[Finding], expected: &[&str]) {
    let shown: String = findings.iter().map(|finding| format!("\n{}: {}", finding.code, finding.diagnostic)).collect();
    assert_eq!(findings.iter().map(|finding| finding.code).collect::<Vec<_>>(), expected, "{shown}");
}

#[track_caller]
fn assert_clean(text: &str) {
    assert_codes(&check(text), &[]);
}

/// The one finding of a film.
#[track_caller]
fn only(code: &str, text: &str) -> Finding {
    let mut findings = check(text);
    assert_codes(&findings, &[code]);
    findings.remove(0)
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64, within: f64) {
    assert!(found.is_some_and(|found| (found - expected).abs() <= within), "{found:?} is not {expected}");
}
