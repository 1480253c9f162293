//! `asset`, and the games' side of `import` and `export`.

#[allow(dead_code, reason = "the games crate's own tests use the rest")]
#[path = "../../../shotlist-games/tests/it/files/mod.rs"]
mod files;

use crate::run::Folder;
use files::dte::{self, Dte, code};
use files::hip::{self, Hip};
use serde_json::{Value, json};

fn folder() -> Folder {
    let folder = Folder::with_film("");
    folder.write("My Level.HIP", Hip::level(Some("GC")).bytes());
    folder.write("mission1.dte", mission(&[code::START]));
    folder
}

fn mission(command: &[&[u8]]) -> Vec<u8> {
    let mut dte = Dte::with_ships(4);
    dte.straight(1, 2, 0.0, 1000.0).mark(3, 0, 0.0).part("intro", &[&code::along(0, 2), &command.concat()]).bytes()
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = String::from_utf8(bytes(folder, name)).unwrap();
    assert!(text.contains(old), "{text}");
    folder.write(name, text.replace(old, new));
}

fn camera_at(folder: &Folder, time: &str) -> Value {
    folder.ok(&["sample", "film.toml", "--at", time, "--json"]).json_lines()[0]["camera"]["position"].clone()
}

/// Runs a command that must fail as bad input, saying all of `causes`, and write no `out` file.
#[track_caller]
fn refused(folder: &Folder, args: &[&str], causes: &[&str]) {
    let ran = folder.run(args);
    assert!(ran.status == 2 && causes.iter().all(|cause| ran.err.contains(cause)), "{args:?}: {}", ran.err);
    assert!(args.iter().filter(|arg| arg.starts_with("out.")).all(|name| !folder.path(name).exists()));
}

#[test]
fn list_prints_every_asset() {
    let lines = folder().ok(&["asset", "list", "My Level.HIP", "--json"]).json_lines();
    assert_eq!(lines.len(), 7);
    assert!(lines.contains(&json!({ "id": "0xC42942C2", "type": "CAM", "name": "DOOR_CAM", "size": 168 })));
}

#[test]
fn an_asset_is_edited_as_text_into_a_copy() {
    let (folder, level) = (folder(), Hip::level(Some("GC")));
    folder.ok(&["asset", "extract", "My Level.HIP", "0xC42942C2", "-o", "door.cam"]);
    assert_eq!(bytes(&folder, "door.cam"), hip::door_cam());

    folder.ok(&["asset", "extract", "My Level.HIP", "door_cam", "-o", "door.TOML"]);
    edit(&folder, "door.TOML", "target = \"DOOR_SFX\"", "target = \"0xC42D75EC\"");
    edit(&folder, "door.TOML", "fov = 60.0", "fov = 64");
    let windows_text = String::from_utf8(bytes(&folder, "door.TOML")).unwrap().replace('\n', "\r\n");
    folder.write(
        "door.TOML",
        format!("\u{FEFF}{windows_text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    folder.ok(&["asset", "replace", "My Level.HIP", "DOOR_CAM", "door.TOML", "-o", "new.hip"]);
    let mut wider = hip::door_cam();
    wider[0x49] = 0x80;
    assert!(bytes(&folder, "new.hip") == level.clone().with("DOOR_CAM", &wider).bytes());
    assert!(bytes(&folder, "My Level.HIP") == level.bytes());

    folder.ok(&["asset", "replace", "new.hip", "DOOR_CAM", "door.cam", "-o", "new.hip"]);
    assert!(bytes(&folder, "new.hip") == level.bytes());
}

#[test]
fn an_asset_command_replaces_no_input_and_no_edited_text() {
    let folder = folder();
    folder.write("level.bin", bytes(&folder, "My Level.HIP"));
    refused(&folder, &["asset", "extract", "level.bin", "DOOR_CAM", "-o", "level.bin"], &["this command reads"]);

    let extract = ["asset", "extract", "level.bin", "DOOR_CAM", "-o", "door.toml", "--force"];
    folder.ok(&extract[..6]);
    folder.ok(&extract[..6]);
    edit(&folder, "door.toml", "fov = 60.0", "fov = 64");
    let edited = bytes(&folder, "door.toml");
    refused(&folder, &extract[..6], &["door.toml", "edited since", "--force"]);
    refused(
        &folder,
        &["asset", "replace", "level.bin", "DOOR_CAM", "door.toml", "-o", "door.toml"],
        &["this command reads"],
    );
    assert!(bytes(&folder, "door.toml") == edited && bytes(&folder, "level.bin") == bytes(&folder, "My Level.HIP"));
    folder.ok(&extract);
    assert_ne!(bytes(&folder, "door.toml"), edited);
}

#[test]
fn a_stale_checksum_is_a_warning_and_survives() {
    let (folder, mut stale) = (folder(), Hip::level(Some("GC")).bytes());
    let checksum = hip::find(&stale, b"DOOR_CAM") + 12;
    stale[checksum] ^= 1;
    folder.write("stale.hop", &stale);
    folder.write("door.cam", hip::door_cam());
    let ran = folder.ok(&["asset", "replace", "stale.hop", "DOOR_CAM", "door.cam", "-o", "same.hop"]);
    assert!(ran.err.contains("stale-checksum") && bytes(&folder, "same.hop") == stale);
}

#[test]
fn a_mission_goes_to_a_film_and_back() {
    let folder = folder();
    assert!(folder.ok(&["import", "mission1.dte", "-o", "film.toml"]).err.contains("lost-marker"));
    assert_eq!(camera_at(&folder, "0.5"), json!([0.0, 0.0, -156.25]));
    refused(&folder, &["export", "film.toml", "-o", "out.dte"], &["--base"]);
    folder.ok(&["export", "film.toml", "--base", "mission1.dte", "-o", "same.dte"]);
    assert_eq!(bytes(&folder, "same.dte"), bytes(&folder, "mission1.dte"));

    edit(&folder, "film.toml", "[0, 0, -1000]", "[0, 0, -2000]");
    folder.ok(&["export", "film.toml", "-o", "same.dte"]);
    folder.ok(&["import", "same.dte", "-o", "film.toml", "--force"]);
    assert_eq!(camera_at(&folder, "0.5"), json!([0.0, 0.0, -312.5]));
}

#[test]
fn a_compressed_mission_comes_out_of_its_archive() {
    let (folder, image) = (folder(), mission(&[code::STACK]));
    folder.write("resource.hog", dte::hog(&[("Mission1.DTE", b"junk"), ("mission2.dte", &dte::refpack(&image))]));
    refused(&folder, &["import", "resource.hog", "-o", "out.toml"], &["--mission", "Mission1.DTE, mission2.dte"]);
    folder.ok(&["import", "resource.hog", "--mission", "MISSION2", "-o", "film.toml"]);
    folder.ok(&["export", "film.toml", "--base", "resource.hog", "-o", "mission2.dte"]);
    assert_eq!(bytes(&folder, "mission2.dte"), image);
}

#[test]
fn cameras_and_flights_go_to_a_film_and_back() {
    let folder = folder();
    folder.write("door.cam", hip::door_cam());
    folder.ok(&["import", "My Level.HIP", "-o", "film.toml"]);
    assert_eq!(camera_at(&folder, "2"), json!([10.0, 4.0, -2.5]));
    refused(&folder, &["export", "film.toml", "-o", "out.cam"], &["--shot"]);
    folder.ok(&[
        "export",
        "film.toml",
        "--shot",
        "DOOR_CAM",
        "--base",
        "door.cam",
        "--byte-order",
        "little",
        "-o",
        "xbox.CAM",
    ]);
    assert_eq!(bytes(&folder, "xbox.CAM"), hip::swapped(&hip::door_cam()));

    folder.ok(&["export", "film.toml", "--shot", "INTRO_FLY", "-o", "intro.fly"]);
    folder.ok(&["asset", "replace", "My Level.HIP", "INTRO_FLY", "intro.fly", "-o", "new.hip"]);
    folder.ok(&["import", "intro.fly", "-o", "film.toml"]);
    assert!((camera_at(&folder, "0.5")[0].as_f64().unwrap() - 1.5).abs() < 1e-6);
}

#[test]
fn bad_input_names_the_file_the_place_and_the_cause() {
    let folder = folder();
    folder.write("short.cam", &hip::door_cam()[..150]);
    folder.write("blank.cam", [0; 0x88]);
    folder.write("short.hip", &bytes(&folder, "My Level.HIP")[..600]);
    folder.write("script.dte", mission(&[code::START, &[0xEE]]));
    folder.write("typo.toml", "type = 'MRKR'\nposition = [1, 2]");
    refused(&folder, &["import", "short.cam", "-o", "out.toml"], &["short.cam", "offset 136", "links"]);
    refused(&folder, &["import", "blank.cam", "-o", "out.toml"], &["--byte-order"]);
    refused(&folder, &["import", "script.dte", "-o", "out.toml"], &["script.dte", "offset", "0xEE", "--keep-going"]);
    refused(&folder, &["asset", "list", "short.hip"], &["short.hip", "offset", "cut short"]);
    refused(&folder, &["asset", "extract", "My Level.HIP", "DOR_CAM", "-o", "out.cam"], &["did you mean \"DOOR_CAM\""]);
    refused(&folder, &["asset", "extract", "My Level.HIP", "STONE", "-o", "out.toml"], &["RWTX STONE", "readable"]);
    refused(
        &folder,
        &["asset", "replace", "My Level.HIP", "RAIL_A", "typo.toml", "-o", "out.hip"],
        &["typo.toml", "line 2"],
    );
    refused(&folder, &["asset", "replace", "My Level.HIP", "DOOR_CAM", "short.cam"], &["--output"]);
    folder.ok(&["import", "script.dte", "--keep-going", "-o", "film.toml"]);
}
