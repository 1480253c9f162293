//! For every code, a film with that fault alone and its corrected twin.
//!
//! In each film, `«wrong¦right»` marks where the two differ. The films are the files of `tests/twins`, named
//! `CODE.toml` or `CODE.VARIANT.toml`.

use crate::{assert_codes, check};
use std::collections::BTreeSet;
use std::path::Path;

/// The wrong film (0) or the right one (1).
pub fn pick(text: &str, twin: usize) -> String {
    let choose = |(index, piece): (usize, &str)| piece.split('¦').nth(twin * (index % 2)).unwrap().to_owned();
    text.split(['«', '»']).enumerate().map(choose).collect()
}

pub fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/twins/{name}.toml"))).unwrap()
}

/// Each file's name and code.
fn all() -> Vec<(String, String)> {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/twins")).unwrap();
    let names = files.map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned());
    names.map(|name| (name.clone(), name.split('.').next().unwrap().to_owned())).collect()
}

/// Runs a test on every file, and names all that fail.
fn each(test: fn(&str, &str)) {
    let fails = |(name, code): &(String, String)| std::panic::catch_unwind(|| test(&read(name), code)).is_err();
    assert_eq!(all().into_iter().filter(fails).map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_fault_gives_one_finding() {
    each(|text, code| assert_codes(&check(&pick(text, 0)), &[code]));
}

#[test]
fn each_corrected_twin_is_clean() {
    each(|text, _| assert_codes(&check(&pick(text, 1)), &[]));
}

#[test]
fn each_code_can_be_allowed() {
    each(|text, code| {
        if code != "unknown-code" {
            assert_codes(&check(&pick(text, 0).replace("[[shots]]", &format!("[[shots]]\nallow = [\"{code}\"]"))), &[]);
        }
    });
}

#[test]
fn every_code_has_twins() {
    // `unrepeatable` takes Rust code to cause, and has its twins in `findings`.
    let tested: BTreeSet<String> = all().into_iter().map(|(_, code)| code).chain(["unrepeatable".to_owned()]).collect();
    assert_eq!(tested, shotlist_check::codes().map(str::to_owned).collect());
}

#[test]
fn every_code_is_in_the_manual() {
    let manual = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/checks.md")).unwrap();
    let listed = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | ")).map(|row| row.0);
    let listed: BTreeSet<&str> = listed.collect();
    assert_eq!(shotlist_check::codes().filter(|code| !listed.contains(code)).collect::<Vec<_>>(), [""; 0]);
}
