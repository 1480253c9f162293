//! `check`.

use crate::run::Folder;

const INSIDE: &str = r#"format = 1
actors.rock.shape.sphere = 5

[[shots]]
name = "wide"
length = 1
camera.position = [0, 0, 20]

[[shots]]
name = "close"
length = 1
camera.position = [0, 0, 4]
"#;

#[test]
fn a_warning_fails_only_a_strict_run() {
    let folder = Folder::with_film(INSIDE);
    let ran = folder.ok(&["check", "film.toml"]);
    assert!(ran.out.starts_with("warning[camera-inside]: the camera is 1 m inside `rock` (shot `close`, frame 24)"));
    assert!(ran.out.contains("film.toml:12:") && ran.err.contains("0 errors and 1 warning"), "{}{}", ran.out, ran.err);
    assert_eq!(folder.run(&["check", "film.toml", "--strict"]).status, 1);

    folder.write("film.toml", format!("{INSIDE}allow = [\"camera-inside\"]"));
    assert_eq!(folder.ok(&["check", "film.toml", "--strict"]).out, "");
}

#[test]
fn an_error_fails_the_run_and_json_says_where() {
    let folder = Folder::with_film(&format!("{INSIDE}[[shots.expect]]\nactor = \"rock\"\nat = 0.5\nrange = 5\n"));
    let ran = folder.run(&["check", "film.toml", "--json"]);
    let summary = |line: &serde_json::Value| {
        assert!(["message", "hint"].iter().all(|key| line[key].as_str().is_some_and(|text| !text.is_empty())));
        ["code", "severity", "shot", "frame", "line", "value"].map(|key| line[key].to_string()).join(" ")
    };
    assert_eq!(
        ran.json_lines().iter().map(summary).collect::<Vec<_>>(),
        [r#""camera-inside" "warning" "close" 24 12 -1.0"#, r#""expect" "error" "close" 36 13 4.0"#]
    );
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
}

#[test]
fn a_missing_sound_in_an_included_file_is_reported_once() {
    let folder = Folder::with_film("format = 1\ninclude = ['sound.toml']\nshots = [{ name = 'one', length = 1 }]");
    folder.write("sound.toml", "\nsounds.score.file = 'nowhere.ogg'");
    let ran = folder.ok(&["check", "film.toml", "--json"]);
    let [finding] = &ran.json_lines()[..] else { panic!("{}", ran.out) };
    assert_eq!((&finding["code"], &finding["line"], ran.err.as_str()), (&"missing-file".into(), &2.into(), ""));
    assert!(finding["file"].as_str().unwrap().ends_with("sound.toml"));
}

#[test]
fn a_film_that_does_not_load_is_bad_input() {
    let ran = Folder::with_film("format = 1\nshots = [{ name = 'one' }]").run(&["check", "film.toml"]);
    assert_eq!((ran.status, ran.out.as_str()), (2, ""));
}

#[test]
fn every_example_passes_a_strict_check() {
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let films: Vec<_> =
        examples.map(|entry| entry.unwrap().path().join("film.toml")).filter(|film| film.exists()).collect();
    assert!(films.len() >= 5, "{films:?}");
    for film in films {
        assert_eq!(Folder::with_film("").ok(&["check", film.to_str().unwrap(), "--strict"]).out, "");
    }
}
