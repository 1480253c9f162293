//! Choices and Yarn scripts, through the command.

use crate::run::Folder;
use serde_json::{Value, json};

const SHOP: &str = "title: Start
---
<<declare $gold = 3>>
<<declare $name = \"friend\">>
Smith: Hello, {$name}. You have [b]{$gold}[/b] [plural value={$gold} one=\"coin\" other=\"coins\"/]. #line:hello
-> Buy a nail <<if $gold >= 2>> #line:buy
    <<set $gold to $gold - 2>>
    <<give nail 1>>
    <<wait 2>>
    Hero: One nail. #line:nail #length:1
    <<jump Start>>
-> Leave now
    The door closed.
    <<stop>>
    Hero: Wait. #line:never
===
title: Elsewhere
---
Stranger: I am in no film.
===
";

const GERMAN: &str = "language,id,text,file,node,line_number,lock,comment
de,line:hello,\"Schmied: Hallo, {0}. Noch {1}.\",a.yarn,Start,5,0,
de,line:buy,Einen Nagel kaufen,a.yarn,Start,6,0,
";

fn shop(yarn: &str) -> Folder {
    let folder = Folder::with_film("format = 1\nscript = ['shop.yarn', 'de.csv']\nactors = { smith = {}, hero = {} }");
    folder.write("shop.yarn", yarn);
    folder.write("de.csv", GERMAN);
    folder
}

fn sampled(folder: &Folder, time: &str, flags: &[&str]) -> Value {
    folder.ok(&[&["sample", "film.toml", "--json", "--at", time], flags].concat()).json_lines().remove(0)
}

#[test]
fn a_yarn_script_runs_with_its_options_variables_and_commands() {
    let folder = shop(&SHOP.replace('\n', " \r\n"));
    let events = folder.ok(&["play", "film.toml", "--json"]).json_lines();
    let story: Vec<&Value> = events.iter().filter(|event| event["kind"] != "cut" && event["kind"] != "end").collect();
    let names = Vec::from_iter(story.iter().map(|event| event["name"].as_str().unwrap()));
    assert_eq!(names[..6], ["hello", "buy", "give", "nail", "hello", "leave-now"]);
    assert_eq!(story[2]["data"], json!({ "1": "nail", "2": 1.0 }));
    let time = |index: usize| story[index]["time"].as_f64().unwrap();
    assert!((time(3) - time(1) - 2.3).abs() < 1e-6 && (time(4) - time(3) - 1.3).abs() < 1e-6);

    let text = |time: &str, flags: &[&str]| sampled(&folder, time, flags)["lines"][0]["text"].clone();
    assert_eq!(text(&(time(4) + 0.1).to_string(), &[]), "Hello, friend. You have 1 coin.");
    assert_eq!(text("1", &["--param", "name=[b]{1}\\", "--param", "gold=9"]), "Hello, [b]{1}\\. You have 9 coins.");
    assert_eq!(text("1", &["--language", "de"]), "Hallo, friend. Noch 3.");
    let options = |flags: &[&str]| sampled(&folder, "hello.end + 1", flags)["options"].clone();
    assert_eq!(options(&["--language", "de"])[0], json!({ "id": "buy", "text": "Einen Nagel kaufen" }));
    assert_eq!(options(&["--param", "gold=1"]), json!([{ "id": "leave-now", "text": "Leave now" }]));

    let findings = folder.run(&["check", "film.toml", "--json"]).json_lines();
    assert!(
        findings.iter().any(|finding| finding["code"] == "unreachable-line" && finding["line"] == 15),
        "{findings:?}"
    );
}

#[test]
fn a_yarn_script_that_cannot_run_names_its_line_and_cause() {
    for (from, to, cause) in [
        ("<<give nail 1>>", "<<if $gold > >>", "shop.yarn:8"),
        ("<<give nail 1>>", "[[Buy|Shop]]", "option of Yarn 1"),
        ("$gold >= 2", "has_room()", "has_room"),
        ("<<declare $gold = 3>>", "<<declare $gold = 3>>\n<<jump Start>>", "without a choice or an end"),
    ] {
        let ran = shop(&SHOP.replace(from, to)).run(&["play", "film.toml"]);
        assert!(ran.status == 2 && ran.err.contains(cause) && !ran.err.contains("panicked"), "{to}: {}", ran.err);
    }
}

const ASK: &str = "format = 1
    actors.ana = { shape.sphere = 0.5, position = [0, 0, -5] }
    places = { hall = {}, yard.anchor = [9, 0, 0, 0] }
    lines = [
      { id = 'ask', who = 'ana', text = 'Well?', timeout = 4, choices = [{ id = 'yes', text = '=Yes', once = true }, { id = 'no', text = 'No', next = 'no' }] },
      { id = 'yes', who = 'ana', text = 'Good.', next = false },
      { id = 'no', who = 'ana', text = 'Bad.' },
    ]
    shots = [
      { name = 'asking', until = 'ask.end' },
      { name = 'glad', from = 'yes.start', until = 'yes.end + 1', cut = 'hard' },
      { name = 'cross', from = 'no.start', until = 'no.end + 1', cut = 'hard', camera.position = [0, 0, -5] },
    ]";

#[test]
fn every_finds_a_fault_that_only_one_route_has_in_each_place() {
    let folder = Folder::with_film(ASK);
    folder.ok(&["check", "film.toml", "--strict"]);
    let findings = folder.run(&["check", "film.toml", "--every", "--json"]).json_lines();
    let inside = findings.iter().filter(|finding| finding["code"] == "camera-inside");
    assert_eq!(
        Vec::from_iter(inside.map(|finding| json!([finding["place"], finding["route"]]))),
        [json!(["hall", ["no"]]), json!(["yard", ["no"]])]
    );
    assert_eq!(sampled(&folder, "0", &["--anchor", "-1,2,3,180"])["camera"]["position"], json!([-1.0, 2.0, 3.0]));
}

#[test]
fn a_sheet_holds_every_branch_and_reads_back() {
    let folder = Folder::with_film(ASK);
    folder.ok(&["export", "film.toml", "-o", "sheet.csv"]);
    let (start, end) = (ASK.find("lines = [").unwrap(), ASK.find("shots = [").unwrap());
    folder.write("again.toml", format!("{}script = 'sheet.csv'\n{}", &ASK[..start], &ASK[end..]));
    for option in ["yes", "no"] {
        let [first, again] = ["film.toml", "again.toml"]
            .map(|film| folder.ok(&["sample", film, "--json", "--choose", option]).json_lines());
        assert!(first == again && first.iter().any(|frame| frame["options"][0]["text"] == "=Yes"));
    }
}
