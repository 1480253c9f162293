//! `import` and `export` of glTF, OpenTimelineIO, EDL and `.chan`.

use crate::run::Folder;

const FILM: &str = "format = 1\nfps = 29.97\nactors.block.shape.box = [1, 2, 3]\n\
    [[shots]]\nname = 'wide'\nlength = '30f'\ncamera = { position = [1, 2, 9], aim = { yaw = 20, roll = 5 } }\n\
    [[shots]]\nname = 'close'\nlength = '15f'\ncamera.position = [0, 0, 3]\nlens.fov = 20\n";

#[test]
fn a_camera_goes_out_and_comes_back_in_any_letter_case() {
    let folder = Folder::with_film(FILM);
    let cameras = |film: &str| {
        let samples = folder.ok(&["sample", film, "--json"]).json_lines();
        let numbers = |sample: &serde_json::Value| {
            [&sample["camera"]["position"][2], &sample["camera"]["rotation"][1], &sample["lens"]["fov"]]
                .map(|n| n.as_f64().unwrap())
        };
        Vec::from_iter(samples.iter().flat_map(numbers))
    };
    for name in ["été 1.GLB", "out.gltf", "out.Chan"] {
        folder.ok(&["export", "film.toml", "-o", name]);
        folder.ok(&["import", name, "-o", "back.toml", "--fps", "29.97"]);
        let (back, original) = (cameras("back.toml"), cameras("film.toml"));
        assert!(back.len() == original.len() && back.iter().zip(original).all(|(a, b)| (a - b).abs() < 1e-4), "{name}");
    }
    folder.ok(&["import", "été 1.GLB", "-o", "shots/set.toml", "--set"]);
    assert!(std::fs::read_to_string(folder.path("shots/set.toml")).unwrap().contains("\"../été 1.GLB\""));
    assert!(
        folder.ok(&["sample", "shots/set.toml", "--at", "0", "--json"]).json_lines()[0]["actors"]["set"].is_object()
    );
}

#[test]
fn a_start_timecode_sets_the_kind_of_timecode() {
    let folder = Folder::with_film(FILM);
    for (start, cut, mode) in
        [("01:00:02;05", "01:00:03;05", "FCM: DROP"), ("00:59:58:17", "00:59:59:17", "FCM: NON-DROP")]
    {
        folder.ok(&["export", "film.toml", "-o", "cut.edl", "--start", start]);
        let list = std::fs::read_to_string(folder.path("cut.edl")).unwrap();
        assert!(list.contains(&format!("{start} {cut}")) && list.contains(mode), "{list}");
        folder.ok(&["export", "film.toml", "-o", "cut.otio", "--start", start]);
        let timeline: serde_json::Value =
            serde_json::from_slice(&std::fs::read(folder.path("cut.otio")).unwrap()).unwrap();
        assert_eq!(timeline["global_start_time"]["value"], 107_957.0);
    }
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let folder = Folder::with_film(FILM);
    folder.ok(&["export", "film.toml", "-o", "whole.glb"]);
    folder.write("short.glb", &std::fs::read(folder.path("whole.glb")).unwrap()[..500]);
    folder.write("bad.chan", "1 0 0 0 0 0 0 45\n2 0 0 x 0 0 0 45\n");
    for (command, expected) in [
        ("import short.glb -o film.toml", "short.glb: it is truncated"),
        ("import bad.chan -o film.toml", "bad.chan: line 2: tz is `x`"),
        ("import bad.chan -o film.toml --rotation-order XXY", "XYZ, XZY"),
        ("import whole.glb -o film.toml --rotation-order XYZ", "is for .chan files, not .glb"),
        ("import whole.glb -o film.toml --mission one", "--mission is for .hog files, not .glb"),
        ("export film.toml -o out.edl --language fr", "no subtitles or lines in `fr`"),
        ("export film.toml -o out.edl --start 00:01:00;00", "drop-frame skips this label"),
        ("export film.toml -o out.chan --actor blok", "no actor `blok`"),
    ] {
        let ran = folder.run(&Vec::from_iter(command.split(' ')));
        assert!(ran.status == 2 && ran.err.contains(expected), "{command}: {}", ran.err);
    }
    assert_eq!(std::fs::read_to_string(folder.path("film.toml")).unwrap(), FILM);
    assert!(!folder.path("out.edl").exists() && !folder.path("out.chan").exists());
}

#[test]
fn an_export_never_replaces_a_file_that_the_film_reads() {
    let folder = Folder::with_film(FILM);
    folder.ok(&["export", "film.toml", "-o", "set.glb"]);
    folder.write("en.srt", "1\n00:00:00,000 --> 00:00:01,000\n<i>Hello</i>\n");
    folder.write(
        "uses.toml",
        FILM.replace(
            "actors.block.shape.box = [1, 2, 3]",
            "actors.set.model = 'set.glb'\nsubtitles.en.file = 'en.srt'",
        ),
    );
    for name in ["set.glb", "./en.srt"] {
        let before = std::fs::read(folder.path(name)).unwrap();
        let ran = folder.run(&["export", "uses.toml", "-o", name]);
        assert!(ran.status == 2 && ran.err.contains("which the film reads"), "{}", ran.err);
        assert_eq!(std::fs::read(folder.path(name)).unwrap(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_set_is_found_from_a_folder_that_is_new_or_under_a_link() {
    let folder = Folder::with_film(FILM);
    folder.ok(&["export", "film.toml", "-o", "art/set.glb"]);
    std::fs::create_dir_all(folder.path("deep/down")).unwrap();
    std::os::unix::fs::symlink("deep/down", folder.path("link")).unwrap();
    for (film, expected) in [
        ("../new/film.toml", "../art/set.glb"),
        ("../link/film.toml", "../../art/set.glb"),
        ("../link/new/er/film.toml", "../../../../art/set.glb"),
        ("../link/../other/film.toml", "../../art/set.glb"),
    ] {
        let run =
            |args: &[&str]| folder.command(args).current_dir(folder.path("art")).output().unwrap().status.success();
        assert!(run(&["import", "set.glb", "--set", "-o", film]) && run(&["sample", film, "--at", "0"]), "{film}");
        let text = std::fs::read_to_string(folder.path("art").join(film)).unwrap();
        assert!(text.contains(&format!("\"{expected}\"")), "{film}: {text}");
    }
}

#[test]
fn a_chan_file_may_be_larger_than_a_film() {
    let folder = Folder::with_film(FILM);
    let line = |frame: u32| format!("{frame} {} 0 0 0 0 0 45 #{}\n", f64::from(frame) / 8.0, " ".repeat(4000));
    folder.write("long.chan", (0..9000).map(line).collect::<String>());
    assert!(folder.path("long.chan").metadata().unwrap().len() > shotlist::limits::FILE_BYTES as u64);
    folder.ok(&["import", "long.chan", "-o", "long.toml"]);
    let last = &folder.ok(&["sample", "long.toml", "--at", "8999f", "--json"]).json_lines()[0];
    assert_eq!(last["camera"]["position"][0], 8999.0 / 8.0);
}
