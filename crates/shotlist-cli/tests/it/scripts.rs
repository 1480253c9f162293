//! Scripts, sheets and voices on the command line.

use crate::run::Folder;
use serde_json::{Value, json};

const ACTORS: &str =
    "actors = { ana.shape.box = [0.4, 1.7, 0.3], big-bo = { shape.box = [0.4, 1.8, 0.3], position = [2, 0, 0] } }";

const SCREENPLAY: &str = "Title: TWO SCENES
AUTHOR: NOBODY

INT. YARD - DAY #4A#

ANA
Is it *really* 2 * 3? /* cut
this */ [[id: ask]] [[a note]]

BIG BO (CONT'D)
(slowly)
Yes.
(beat)
I think
so.

ANA ^
Hm.

RADIO (V.O.)
Rain later.

CUT TO:

.ROOF

@Ana
Up here.
";

fn with_script(name: &str, text: &str) -> Folder {
    let folder = Folder::with_film(&format!("format = 1\nscript = '{name}'\n{ACTORS}"));
    folder.write(name, text);
    folder
}

/// Each line's id, speaker and words.
fn said(folder: &Folder, options: &[&str]) -> Vec<Value> {
    let frames = folder.ok(&[&["sample", "film.toml", "--json"], options].concat()).json_lines();
    let mut lines = Vec::new();
    for line in frames.iter().flat_map(|frame| frame["lines"].as_array().unwrap()) {
        lines.extend((!lines.contains(line)).then(|| line.clone()));
    }
    lines
}

/// A mono WAV of a hum.
fn wav(seconds: f64) -> Vec<u8> {
    let samples = (seconds * 8000.0) as u32;
    let header = [
        b"RIFF",
        &(36 + samples).to_le_bytes(),
        &b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data"[..],
        &samples.to_le_bytes(),
    ]
    .concat();
    header.into_iter().chain((0..samples).map(|at| (128.0 + 100.0 * (f64::from(at) * 0.6283).sin()) as u8)).collect()
}

#[test]
fn a_screenplay_gives_its_speeches_and_its_scenes() {
    let folder = with_script("play.fountain", &SCREENPLAY.replace('\n', "\r\n"));
    let lines = said(&folder, &[]);
    let words = Vec::from_iter(
        lines.iter().map(|line| format!("{}: {}", line["who"].as_str().unwrap(), line["text"].as_str().unwrap())),
    );
    assert_eq!(
        words,
        [
            "ana: Is it really 2 * 3?",
            "big-bo: Yes.",
            "big-bo: I think so.",
            "ana: Hm.",
            "RADIO: Rain later.",
            "ana: Up here."
        ]
    );
    let events = folder.ok(&["play", "film.toml", "--json"]).json_lines();
    let starts = Vec::from_iter(
        events.iter().filter(|event| event["kind"] == "line").map(|event| event["time"].as_f64().unwrap()),
    );
    assert!(lines[0]["id"] == "ask" && starts[0] == 0.3 && starts[2] == starts[3]);
    let info = folder.ok(&["info", "play.fountain", "--json"]).json_lines().remove(0);
    assert_eq!(
        info["scenes"][0],
        json!({ "number": "4A", "heading": "INT. YARD - DAY", "lines": 5, "speakers": ["ANA", "BIG BO", "RADIO"] })
    );
    for scene in ["2", "'roof'"] {
        folder.write(
            "film.toml",
            format!("format = 1\nscript = {{ file = 'play.fountain', scene = {scene} }}\n{ACTORS}"),
        );
        assert_eq!(said(&folder, &[]), lines[5..]);
    }
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved_and_errors_name_the_row() {
    let expected =
        said(&with_script("a.csv", "id,who,text.en,gap\none,ana,\"Well, hello.\",0.5\ntwo,big-bo,Hi.,\n"), &[]);
    for (name, text) in [
        (
            "a.CSV",
            "\u{feff}Act one;;;\r\n\r\n ID ;Notes;Who;Text.EN;Gap\r\none;x;ANA;Well, hello.;0,5\r\n;;;;\r\ntwo;;Big Bo;Hi.\r\n",
        ),
        ("a.tsv", "text\twho\tid\nWell, hello.\tana\tone\n\nHi.\tbig_bo\ttwo"),
    ] {
        assert_eq!(said(&with_script(name, text), &[]), expected);
    }
    for (rows, cause) in [
        ("b,anna,Hi", "no actor `anna`"),
        ("b,ana,Well, hello", "this row has 4 cells"),
        ("b,ana,\"Hi\nc,ana,Ho", "never closed"),
        ("a,ana,Again", "line `a` is defined twice"),
        ("b,,Hi", "line `b` has no `who`"),
    ] {
        let ran =
            with_script("a.csv", &format!("id,who,text\r\na,ana,Hi\r\n\r\n{rows}\r\n")).run(&["check", "film.toml"]);
        assert!(ran.status == 2 && ran.err.contains(cause) && ran.err.contains("a.csv:4:"), "{}", ran.err);
    }
}

#[test]
fn an_exported_sheet_reads_back_and_holds_no_formula() {
    let lines = "lines = [{ who = 'ana', text = { en = '=1+1', fr = \"- Oui,\\n\\\"non\\\"\" } }, { who = 'big-bo', text = \"'@home\", gap = -0.2 }]";
    let folder = Folder::with_film(&format!("format = 1\n{ACTORS}\n{lines}"));
    let play = |folder: &Folder| {
        (said(folder, &[]), said(folder, &["--language", "fr"]), folder.ok(&["play", "film.toml"]).out)
    };
    let (before, kinds) = (play(&folder), ["a.csv", "a.tsv", "a.xlsx"]);
    kinds.iter().for_each(|name| _ = folder.ok(&["export", "film.toml", "-o", name]));
    assert!(std::fs::read_to_string(folder.path("a.csv")).unwrap().contains(",'=1+1,"));
    for name in kinds {
        folder.write("film.toml", format!("format = 1\nscript = '{name}'\n{ACTORS}"));
        assert_eq!(play(&folder), before, "{name}");
    }
}

#[test]
fn a_new_scene_plays_at_once_and_its_lips_follow_a_voice_or_a_rhubarb_file() {
    let folder = with_script("play.fountain", SCREENPLAY);
    folder.ok(&["new", "scene", "--script", "play.fountain"]);
    folder.ok(&["check", "scene", "--strict"]);
    std::fs::create_dir_all(folder.path("scene/vo/en")).unwrap();
    let mut sound = wav(2.0);
    sound[44 + 8000..].fill(128);
    folder.write("scene/vo/en/ask.wav", sound);
    let open = |time: &str, morph: &str| {
        folder.ok(&["sample", "scene", "--bones", "--at", time]).json_lines()[0]["actors"]["ana"]["morphs"][morph]
            .as_f64()
            .unwrap()
    };
    // The hum is at 800 Hz, which is where an open vowel is, and lasts for one second of the two.
    assert!(open("ask.start + 0.5", "viseme_aa") > 0.8 && open("ask.start + 1.5", "viseme_aa") == 0.0);
    folder.write("scene/vo/en/ask.tsv", "0.00\tX\n1.20\tF\n1.80\tX\n");
    assert!(open("ask.start + 0.5", "viseme_aa") == 0.0 && open("ask.start + 1.5", "viseme_U") == 1.0);
}

#[cfg(unix)]
#[test]
fn scratch_voices_fill_in_only_what_is_missing_and_retime_the_scene() {
    let folder = with_script("a.csv", "id,who,text\none,ana,$(touch owned) {id}\ntwo,big-bo,Hi\n");
    std::fs::create_dir_all(folder.path("vo/en")).unwrap();
    [("vo/en/two.wav", 1.0), ("hum.wav", 2.5)].into_iter().for_each(|(name, seconds)| folder.write(name, wav(seconds)));
    assert!(
        folder.run(&["check", "film.toml"]).out.contains("warning[missing-voice]: the line `one` has no `en` voice")
    );
    folder.ok(&[
        "voices",
        "film.toml",
        "--command",
        "sh -c 'cp hum.wav \"$0\"; printf %s \"$1\" > words' {file} {text}",
    ]);
    assert_eq!(std::fs::read_to_string(folder.path("words")).unwrap(), "$(touch owned) {id}");
    assert_eq!(
        folder.ok(&["sample", "film.toml", "--at", "two.end", "--json"]).json_lines()[0]["time"],
        0.3 + 2.5 + 0.3 + 1.0
    );
}

#[test]
fn a_folder_of_films_is_checked_in_every_language_and_casting() {
    let cast = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cast.toml");
    let folder = Folder::with_film("");
    std::fs::create_dir_all(folder.path("all/deep")).unwrap();
    folder.write(
        "all/shared.toml",
        format!("format = 1\ninclude = [{cast:?}]\nactors = {{ a.character = 'hale', b.character = 'wren' }}"),
    );
    folder.write("all/other.toml", "name = 'no film'");
    let lines = "lines = [{ who = 'a', text = { en = 'Good morning.', fr = 'Bonjour.' } }, { id = 'b', who = 'b', text = 'Is it?' }]";
    folder.write(
        "all/deep/one.toml",
        format!("format = 1\ninclude = ['../shared.toml']\ncastings = [{{ a = 'wren' }}]\n{lines}"),
    );
    folder.write("all/two.toml", "format = 1\nshots = [{ name = 'a', length = 1 }]");
    assert!(folder.ok(&["check", "all", "--strict"]).err.contains("2 films in 2 versions: 2 passed"));
    let ran = folder.run(&["check", "all", "--every", "--strict", "--json"]);
    let found = Vec::from_iter(
        ran.json_lines().iter().map(|finding| json!([finding["code"], finding["language"], finding["cast"]])),
    );
    assert_eq!(
        (ran.status, found),
        (1, vec![json!(["missing-translation", "fr", {}]), json!(["missing-translation", "fr", { "a": "wren" }])])
    );
}
