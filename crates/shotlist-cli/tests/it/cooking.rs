//! Cooked films.

use crate::run::Folder;
use std::path::Path;

/// A copy of the scripted example, with another casting and a camera that is pulled in past a model.
fn parcel() -> Folder {
    let (folder, example) =
        (Folder::with_film(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/parcel"));
    for entry in walkdir::WalkDir::new(&example) {
        let path = entry.unwrap().into_path();
        let copy = folder.path("").join(path.strip_prefix(&example).unwrap());
        if path.is_dir() { std::fs::create_dir_all(copy).unwrap() } else { _ = std::fs::copy(path, copy).unwrap() }
    }
    let film = std::fs::read_to_string(folder.path("film.toml")).unwrap();
    folder.write("film.toml", film.replace("title =", "castings = [{ wren = 'clerk' }]\ntitle ="));
    let camera = "camera = { position = [9, 1, 0], aim.look_at = 'lamp', keep_in_view = 'lamp' }";
    let actors = "actors = { room.model = 'models/room.glb', lamp = { shape.sphere = 0.1, position = [0, 1, 0] } }";
    folder.write("pulled.toml", format!("format = 1\n{actors}\n{camera}\nshots = [{{ name = 'a', length = 9 }}]"));
    folder
}

fn remove_sources(folder: &Folder) {
    for entry in folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if entry.ends_with("models") || entry.ends_with("voices") {
            std::fs::remove_dir_all(entry).unwrap();
        } else if entry.is_file() && entry.extension().unwrap() != "shotlist" {
            std::fs::remove_file(entry).unwrap();
        }
    }
}

#[test]
fn every_version_has_the_same_bits_with_no_other_file_there() {
    let folder = parcel();
    let versions: [(&str, &[&str]); 4] = [
        ("film", &[]),
        ("film", &["--language", "fr", "--choose", "sign"]),
        ("film", &["--cast", "wren=clerk"]),
        ("pulled", &[]),
    ];
    let run = |extension: &str| {
        versions.map(|(film, options)| {
            let film = format!("{film}.{extension}");
            let times = ["--bones", "--at=1", "--at=4.3", "--at=8", "--at=17", "--at=26"];
            let sampled = folder.ok(&[&["sample", &film], options, &times].concat());
            (sampled.json_lines(), folder.ok(&[&["play", &film, "--json"], options].concat()).out)
        })
    };
    let expected = run("toml");
    assert!(expected[3].0[0]["camera"]["position"][0].as_f64().unwrap() < 5.0, "the wall pulls the camera in");
    folder.ok(&["cook", "film.toml", "-o", "film.shotlist"]);
    folder.ok(&["cook", "pulled.toml", "-o", "pulled.shotlist"]);
    remove_sources(&folder);
    assert!(run("shotlist") == expected);

    folder.ok(&["check", "film.shotlist", "--strict"]);
    folder.ok(&["probe", "film.shotlist", "--at", "4"]);
    let needs = folder.ok(&["deps", "film.shotlist"]).out;
    assert!(needs.contains("model      models/wren.glb") && needs.contains("sound      voices/fr/"), "{needs}");
    assert!(folder.run(&["sheet", "film.shotlist", "-o", "a.png"]).err.contains("no such file"));
}

#[test]
fn films_share_one_cast_and_name_a_piece_of_it_that_is_gone() {
    let folder = parcel();
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.ok(&["cook", "film.toml", "-o", "out/film.shotlist", "--shared", "out/cast"]);
    let cast = || Vec::from_iter(folder.path("out/cast").read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(cast().len(), 6);
    folder.ok(&["cook", "live.toml", "-o", "out/live.shotlist", "--shared", "out/cast"]);
    assert_eq!(cast().len(), 6);
    assert!(folder.path("out/live.shotlist").metadata().unwrap().len() < 2000);

    let expected = folder.ok(&["sample", "live.toml", "--bones", "--at=1"]).out;
    remove_sources(&folder);
    std::fs::rename(folder.path("out"), folder.path("moved")).unwrap();
    assert!(folder.ok(&["sample", "moved/live.shotlist", "--bones", "--at=1"]).out == expected);
    std::fs::remove_dir_all(folder.path("moved/cast")).unwrap();
    assert!(folder.run(&["sample", "moved/live.shotlist"]).err.contains("hale-"));
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_its_cause() {
    let folder = Folder::with_film("format = 1\nshots = [{ name = 'a', length = 1 }]");
    folder.ok(&["cook", "film.toml", "-o", "a.shotlist"]);
    let good = std::fs::read(folder.path("a.shotlist")).unwrap();
    let with = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (good[..good.len() - 1].to_vec(), "cut short or damaged"),
        (good[..10].to_vec(), "cut short or damaged"),
        (with(30, !good[30]), "cut short or damaged"),
        (with(8, 2), "cooked format 2, from a newer Shotlist"),
        (b"format = 1".to_vec(), "not a file that `shotlist cook` wrote"),
    ] {
        folder.write("b.shotlist", bytes);
        let ran = folder.run(&["sample", "b.shotlist"]);
        assert!(ran.status == 2 && ran.err.contains("b.shotlist") && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn an_error_in_the_film_names_its_real_file_and_writes_nothing() {
    let folder = Folder::with_film("");
    std::fs::create_dir(folder.path("scenes")).unwrap();
    folder.write("scenes/inn.toml", "format = 1\nshots = [{ name = 'a', lenght = 1 }]");
    let ran = folder.run(&["cook", "scenes/inn.toml", "-o", "a.shotlist"]);
    assert!(
        ran.err.replace('\\', "/").contains("scenes/inn.toml:2") && !folder.path("a.shotlist").exists(),
        "{}",
        ran.err
    );
}
