//! Adding, renaming, duplicating and moving things.

use super::*;

fn add(to: &str, name: Option<&str>, value: Value) -> Value {
    json!({ "kind": "add", "things": [{ "to": at(to), "name": name, "value": value }] })
}

fn rename(path: &str, name: &str) -> Value {
    json!({ "kind": "rename", "target": at(path), "name": name })
}

#[test]
fn a_new_thing_is_laid_out_as_its_neighbours_are() {
    let ball = add("actors", Some("my ball"), json!({ "shape": { "sphere": 0.5 }, "position": [1, 0, -2] }));
    rewrites(ball, "60] }\n", "60] }\n\n[actors.\"my ball\"]\nshape = { sphere = 0.5 }\nposition = [1, 0, -2]\n");
    let title = add("shots.1.titles", Some("late"), json!({ "text": "\"]\nx = 1", "at": { "$time": 5.5 } }));
    rewrites(title, "\"Chase\" }\n", "\"Chase\" }\ntitles.late = { text = \"\\\"]\\nx = 1\", at = 1.5 }\n");
    let wide = add("titles", Some("late"), json!({ "text": "T", "at": { "$time": 5.5 } }));
    rewrites(wide, "0.5'\n", "0.5'\n\n[titles.late]\ntext = \"T\"\nat = \"chase.start + 1.5\"\n");
    assert_eq!(Bench::new(FILM).refusal(add("actors", Some("ship"), json!({}))), "there is already an actor `ship`");
}

#[test]
fn only_models_and_sounds_under_the_project_can_be_brought_in() {
    let (mut bench, elsewhere) = (Bench::of("parcel"), Bench::of("dialogue"));
    let (folder, outside) = (bench.folder.path().to_owned(), elsewhere.folder.path().join("models/boat.glb"));
    fs::create_dir(folder.join(".private")).unwrap();
    for name in ["models/new.glb", ".private/boat.glb"] {
        fs::copy(&outside, folder.join(name)).unwrap();
    }
    let mut refused =
        vec![outside.display().to_string(), pathdiff::diff_paths(&outside, &folder).unwrap().display().to_string()];
    #[cfg(unix)]
    refused.extend(std::os::unix::fs::symlink(&outside, folder.join("link.glb")).map(|()| "link.glb".to_owned()));
    refused.extend([".private/boat.glb", "french.csv"].map(String::from));
    let library = json!(bench.version().workshop.project.library(&folder.join("film.toml"))).to_string();
    for name in &refused {
        bench.refusal(add("actors", Some("boat"), json!({ "model": { "$file": name } })));
        assert!(
            bench.refusal(add("actors", Some("boat"), json!({ "model": name }))).contains("under the project's folder")
        );
        assert!(
            crate::report::assets::contents(&bench.version(), name).is_err()
                && !library.contains(&format!("\"{name}\""))
        );
    }
    assert!(library.contains("models/new.glb"));
    bench.must(add("actors", Some("boat"), json!({ "model": { "$file": "models/new.glb" }, "position": [0, 0, 9] })));
    assert!(bench.session.files().any(|file| file.ends_with("models/new.glb")));
}

#[test]
fn renaming_changes_what_names_a_thing_and_no_other_text() {
    let mut bench = Bench::of("dialogue");
    let before = bench.frame(20.0);
    // A cue, a sound and a speaker have this actor's name too.
    bench.must(rename("actors.otto", "old keeper"));
    bench.must(rename("actors.pip.do.0", "stroll"));
    bench.must(rename("actors.old keeper.do.1", "pause"));
    bench.must(rename("characters.keeper", "elder"));
    bench.must(rename("cues.horn", "foghorn"));
    let text = bench.text("film.toml");
    assert_eq!(
        Vec::from_iter(
            text.lines().filter(|line| line.contains("otto")).map(|line| line.split(['=', ']']).next().unwrap().trim())
        ),
        ["otto.at", "{ at", "elder.model", "gaze", "[setups.on-otto", "setup"],
        "{text}"
    );
    assert!(
        text.contains("pause.end + 1.6")
            && bench.text("sound.toml").contains("horn = { file = \"sounds/horn.ogg\", on = \"foghorn\"")
    );
    // An actor's idle sway is seeded by its name, and the camera follows its face.
    assert!(before.camera.to_local(bench.frame(20.0).camera.position).iter().all(|off| off.abs() < 0.01));

    let mut bench = Bench::new(FILM);
    bench.must(rename("actors.ship", "barge"));
    assert_eq!(bench.text("film.toml"), FILM.replace("ship", "barge"));
}

#[test]
fn removing_an_actor_takes_what_cannot_do_without_it() {
    let mut bench = Bench::of("dialogue");
    let outcome = bench.mended(json!({ "kind": "remove", "target": at("actors.pip") }), Mend::Move).unwrap();
    assert!(!bench.text("film.toml").contains("\"pip\""));
    assert_eq!(outcome.after.film().shots().len(), outcome.before.film().shots().len());
}

#[test]
fn a_copy_has_its_own_names_and_place() {
    let mut bench = Bench::of("dialogue");
    for path in [
        "actors.otto",
        "characters.keeper",
        "shots.0.titles.main",
        "subtitles.en.lines.0",
        "actors.otto.do.1",
        "shots.3",
        "shots.0",
    ] {
        let outcome = bench.mended(json!({ "kind": "duplicate", "target": at(path) }), Mend::Move).unwrap();
        assert!(outcome.after.node(&outcome.made.unwrap()).is_some(), "{path}");
    }
    let version = bench.version();
    assert_eq!(bench.frame(0.0).actors[version.film().actor("otto-2").unwrap()].pose.position, [0.4, 0.0, 8.8]);
    assert_eq!((bench.time("pier-2.end"), version.film().titles().len()), (12.0, 4));
    assert!(version.film().subtitles().iter().any(|subtitle| subtitle.start == Time::from_seconds(5.6)));
}

#[test]
fn another_kind_looks_as_the_old_one_did() {
    let film = "format = 1\nactors.a = { shape.box = [2, 4, 2], position = [1, 0, -5] }\n[[shots]]\nname = 's'\nlength = 2\ncamera.position = [4, 3, 2]\ncamera.aim.yaw = 20\n";
    let change = |path: &str, to: &str| json!({ "kind": "change-kind", "target": at(path), "to": to, "time": 0 });
    let mut bench = Bench::new(film);
    let before = bench.frame(0.0).camera;
    for (key, kind) in [
        ("position", "orbit"),
        ("aim", "look_at"),
        ("position", "follow"),
        ("position", "path"),
        ("aim", "angles"),
        ("position", "fixed"),
    ] {
        bench.must(change(&format!("shots.0.camera.{key}"), kind));
        let camera = bench.frame(0.0).camera;
        assert!(before.to_local(camera.position).iter().all(|off| off.abs() < 0.02), "{kind}: {camera:?}");
        assert!(shotlist_math::rotation::between(before.rotation, camera.rotation) < 0.2, "{kind}: {camera:?}");
    }
    for kind in ["shoulder", "cover"] {
        bench.must(change("shots.0.camera.position", kind));
        assert!(bench.version().stage.probe(&bench.frame(0.0), 0).in_frame, "{kind}");
    }
    for kind in ["cylinder", "cone", "prism", "capsule", "sphere", "torus", "ring", "plane", "box"] {
        let mut bench = Bench::new(film);
        bench.must(change("actors.a.shape", kind));
        assert!(bench.text("film.toml").contains(&format!("shape = {{ {kind} = ")));
        assert!((1.5..4.1).contains(&bench.version().stage.size(&bench.frame(0.0), 0)), "{kind}");
    }
}

#[test]
fn an_actor_moves_and_turns_in_the_world_however_it_is_written() {
    for keys in [
        "",
        "position = [1, 2, 3], aim.yaw = 10",
        "parent = 'base', position = ['1m', 0, 0], aim.pitch = 0",
        "position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 2, value = [2, 0, 0] }], aim.keys = [{ at = 0, value = [5, 0, 0] }]",
    ] {
        let mut bench = Bench::new(format!(
            "format = 1\nactors.a = {{ {keys} }}\nactors.base = {{ aim.yaw = 90, scale = 2 }}\nshots = [{{ name = 's', length = 2 }}]\n"
        ));
        let was = bench.frame(1.0).actors[0].pose;
        bench.must(json!({ "kind": "move-actor", "actor": "a", "time": 1, "by": [1, 0, -2], "turn": 30 }));
        let is = bench.frame(1.0).actors[0].pose;
        assert!(
            (0..3).all(|axis| (is.position[axis] - was.position[axis] - [1.0, 0.0, -2.0][axis]).abs() < 0.011),
            "{keys}: {is:?}"
        );
        let [was, is] = [was, is].map(|pose| shotlist_math::rotation::to_angles(pose.rotation)[0]);
        assert!((is - was - 30.0).abs() < 0.01, "{keys}");
    }
}

#[test]
fn numbers_need_no_brackets() {
    rewrites(set("actors.ship.shape.box", "1, 2 3"), "[20, 6, 60]", "[1, 2, 3]");
}
