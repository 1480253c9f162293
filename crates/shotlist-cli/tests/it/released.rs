//! Films, takes, tracks and baselines that a release saved still open, and give what they gave then.
//! `tests/released/README.md` describes the files.

use serde_json::{Deserializer, Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

/// The keys of a track that name the program's version or hold prose for a reader. They may change.
const FREE_TEXT: [&str; 3] = ["producedBy", "conventions", "fields"];

/// Describes the first place at which `now` differs from `released`. Keys that only `now` has are no difference.
fn difference(released: &Value, now: &Value) -> Option<String> {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => released.iter().find_map(|(key, value)| match now.get(key) {
            Some(_) if FREE_TEXT.contains(&key.as_str()) => None,
            Some(now) => difference(value, now).map(|rest| format!(".{key}{rest}")),
            None => Some(format!(".{key} is missing")),
        }),
        (Value::Array(released), Value::Array(now)) if released.len() != now.len() => {
            Some(format!(" has {} items, and had {}", now.len(), released.len()))
        }
        (Value::Array(released), Value::Array(now)) => (released.iter().zip(now).enumerate())
            .find_map(|(index, (released, now))| difference(released, now).map(|rest| format!("[{index}]{rest}"))),
        _ => (released != now).then(|| format!(" is {now}, and was {released}")),
    }
}

/// A list of all the JSON values in a text.
fn values(text: &[u8]) -> Value {
    Deserializer::from_slice(text).into_iter::<Value>().map(Result::unwrap).collect()
}

/// Runs each command that a folder lists, and compares its output with the release's.
fn assert_same_as_released(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(folder);
    let commands = fs::read_to_string(folder.join("commands.txt")).unwrap();
    assert_eq!(commands.lines().count(), fs::read_dir(folder.join("expected")).unwrap().count());
    for (name, arguments) in commands.lines().map(|line| line.split_once(": ").unwrap()) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shotlist"));
        let ran = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        assert!(ran.status.success(), "shotlist {arguments}: {}", String::from_utf8_lossy(&ran.stderr));
        let released = values(&fs::read(folder.join(format!("expected/{name}.out"))).unwrap());
        assert_ne!(released, json!([]), "nothing is recorded for {name}");
        if let Some(difference) = difference(&released, &values(&ran.stdout)) {
            panic!("shotlist {arguments}: output{difference}");
        }
    }
}

#[test]
fn films_of_format_1_sample_and_play_as_they_did() {
    assert_same_as_released("film-1");
}

#[test]
fn cooked_films_of_format_1_play_as_they_did() {
    assert_same_as_released("cooked-1");
}

#[test]
fn a_take_of_format_1_replays_as_it_did() {
    assert_same_as_released("take-1");
}

#[test]
fn tracks_and_baselines_of_format_1_read_and_compare_as_they_did() {
    assert_same_as_released("track-1");
}

#[test]
fn only_a_new_key_is_no_difference() {
    let differs = |now| difference(&json!({ "a": [{ "b": 0.3 }] }), &now);
    assert_eq!(differs(json!({ "a": [{ "b": 0.3, "c": 1 }], "d": 2 })), None);
    assert_eq!(differs(json!({ "a": [{ "b": 0.1 + 0.2 }] })).unwrap(), ".a[0].b is 0.30000000000000004, and was 0.3");
    assert_eq!(differs(json!({ "a": [{ "c": 0.3 }] })).unwrap(), ".a[0].b is missing");
    assert_eq!(differs(json!({ "a": [] })).unwrap(), ".a has 0 items, and had 1");
}
