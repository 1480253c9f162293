//! `new`, `sample`, `probe`, `play`, `schema`, and how every command fails.

use crate::run::Folder;

const FILM: &str = r#"
format = 1
actors.ball = { shape.sphere = 1, position = [0, 0, -10] }
cues.fire.at = [0, 1.25, 3]
signals.rounds = { count = "fire", from = 12, step = -1 }
shots = [{ name = "one", length = 1 }, { name = "two", length = 2, effects.haze = 0.5, camera.aim.yaw = 180 }]
"#;

#[test]
fn sample_answers_in_the_order_asked() {
    let lines =
        Folder::with_film(FILM).ok(&["sample", "film.toml", "--at", "fire.2", "--at", "12f", "--json"]).json_lines();
    let [late, early] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((&late["time"], &late["frame"], &late["shot"]), (&1.25.into(), &30.0.into(), &"two".into()));
    assert_eq!((&late["signals"]["rounds"], &late["effects"]["haze"]), (&10.0.into(), &0.5.into()));
    assert!(late["actors"]["ball"]["screen"].is_null());
    assert_eq!(early["actors"]["ball"]["screen"], serde_json::json!([0.5, 0.5]));
    assert_eq!((&early["actors"]["ball"]["range"], &early["effects"]["haze"]), (&10.0.into(), &0.0.into()));
}

#[test]
fn sample_covers_every_frame_or_a_half_open_range() {
    let folder = Folder::with_film(FILM);
    assert_eq!(folder.ok(&["sample", "film.toml", "--json"]).json_lines().len(), 72);
    let frames: Vec<_> = folder.ok(&["sample", ".", "--frames", "23..25", "--json"]).json_lines();
    assert_eq!(frames.iter().map(|line| line["shot"].as_str().unwrap()).collect::<Vec<_>>(), ["one", "two"]);
}

#[test]
fn probe_measures_a_sphere() {
    let folder = Folder::with_film(FILM);
    let ball = folder.ok(&["probe", "film.toml", "--at", "0", "--json"]).json_lines()[0]["actors"]["ball"].clone();
    let top = 0.5 - 0.5 / 99.0_f64.sqrt() / 22.5_f64.to_radians().tan();
    assert_eq!((&ball["sphere"]["radii"], &ball["in_frame"]), (&10.0.into(), &true.into()));
    assert!((ball["sphere"]["limb"]["top"].as_f64().unwrap() - top).abs() < 1e-12);
    assert!(folder.ok(&["probe", "film.toml", "--at", "two.start"]).out.contains("out of frame"));
}

#[test]
fn play_prints_the_same_events_at_any_rate() {
    let folder = Folder::with_film(FILM);
    for rate in ["0.1", "24", "144"] {
        let events = folder.ok(&["play", "film.toml", "--rate", rate, "--json"]).json_lines();
        let events: Vec<_> =
            events.iter().map(|event| (event["kind"].as_str().unwrap(), event["time"].as_f64().unwrap())).collect();
        assert_eq!(events, [("cut", 0.0), ("cue", 0.0), ("cut", 1.0), ("cue", 1.25), ("cue", 3.0), ("end", 3.0)]);
    }
}

#[test]
fn sample_replays_a_take() {
    let text = "format = 1\nactors.hero.live = true\nshots = [{ name = 'a', length = 2 }]";
    let mut player = shotlist::Player::new();
    player.start(&shotlist::Film::parse(text).unwrap().prepare(&()).unwrap());
    for second in [0.0, 1.0] {
        let now = shotlist::Time::from_seconds(second);
        player.report("hero", now, shotlist::Pose::at([8.0 * second, 0.0, 0.0])).unwrap();
        player.update(now);
    }
    let folder = Folder::with_film(text);
    folder.write("run.toml", player.take().unwrap().to_toml());
    let lines = folder.ok(&["sample", "film.toml", "--take", "run.toml", "--at", "0.25", "--json"]).json_lines();
    assert_eq!(lines[0]["actors"]["hero"]["position"][0], 2.0);
}

#[test]
fn a_new_film_checks_clean_has_its_schema_and_is_never_overwritten() {
    let folder = Folder::with_film(FILM);
    folder.ok(&["new", "my film"]);
    folder.ok(&["check", "my film/film.toml", "--strict"]);
    let schema: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path("my film/film.schema.json")).unwrap()).unwrap();
    assert!(schema["definitions"]["lens"]["properties"]["fov"]["description"].as_str().unwrap().contains("vertical"));
    assert_eq!(folder.run(&["new", "."]).status, 2);
    assert_eq!(std::fs::read_to_string(folder.path("film.toml")).unwrap(), FILM);
}

#[test]
fn bad_input_exits_with_2_and_prints_no_data() {
    let folder = Folder::with_film(FILM);
    folder.write("bad.toml", FILM.replace("sphere", "sfere"));
    let cases: [(&[&str], &str); 5] = [
        (&["sample", "bad.toml"], "bad.toml:3"),
        (&["sample", "none.toml"], "none.toml: cannot read"),
        (&["sample", "film.toml", "--at", "0", "--at", "nan"], "`nan` is not seconds"),
        (&["sample", "film.toml", "--frames", "9..3"], "A..B"),
        (&["play", "film.toml", "--rate", "0"], "from 0.001 to 100000"),
    ];
    for (args, cause) in cases {
        let ran = folder.run(args);
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(cause), "{args:?}: {}", ran.err);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (folder, piped) = (Folder::with_film(FILM), std::process::Stdio::piped);
    let mut child = folder
        .command(&["sample", "film.toml", "--frames", "0..9999999", "--json"])
        .stdout(piped())
        .stderr(piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let folder = Folder::with_film(FILM);
    let (help, script) = (folder.ok(&["--help"]).out, folder.ok(&["completions", "bash"]).out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.contains(&"sample"));
    for command in commands {
        assert!(folder.ok(&[command, "--help"]).out.contains("Example") && script.contains(command), "{command}");
    }
}

#[test]
fn deps_lists_every_file_of_the_parcel_that_its_film_uses() {
    let example = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/parcel");
    let listed = Folder::with_film("").ok(&["deps", example.to_str().unwrap(), "--json"]).json_lines();
    let of_kind = |kind: &str| listed.iter().filter(|file| file["kind"] == kind).count();
    let in_folder = |folder: &str| example.join(folder).read_dir().unwrap().count();
    assert_eq!(
        ["film", "script", "model", "voice"].map(of_kind),
        [3, 2, in_folder("models"), in_folder("voices/en") + in_folder("voices/fr")]
    );
    assert!(listed.iter().all(|file| std::path::Path::new(file["path"].as_str().unwrap()).is_file()));
}
