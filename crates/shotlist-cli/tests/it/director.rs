//! Scenes that cut themselves, judged by `check` and by what their frames show.

use crate::rooms::{Room, Rooms};
use crate::run::Folder;
use shotlist::{Stage, Time};
use shotlist_math::noise;

const WORDS: [&str; 6] = [
    "No.",
    "Where were you?",
    "I was down at the harbour.",
    "That is not what the others told me, you know.",
    "Then they are wrong, or else somebody has paid them to say so.",
    "Listen to me. I waited on that pier for three hours in the rain, and not one boat came in, and not one went out.",
];

/// Seeded lines, in which people answer one another and sometimes a third cuts in.
fn script(seed: u64, people: usize, count: usize) -> Vec<String> {
    let mut who = 0;
    let line = |index: usize| {
        let random =
            |purpose: u64, below: usize| (noise::hash(noise::hash(seed, index as u64), purpose) >> 8) as usize % below;
        who = (who + 1 + random(0, people - 1)) % people;
        format!("{{ id = 'l{index}', who = 'p{who}', text = '{}' }}", WORDS[random(1, WORDS.len())])
    };
    (0..count).map(line).collect()
}

fn scene(room: &Room, lines: &[String]) -> String {
    format!("{}lines = [{}]\n", room.text, lines.join(",\n"))
}

/// The share of speech in which the speaker's eyes are in frame, turned to the lens and clear.
fn share_shown(stage: &Stage) -> f64 {
    let (mut frame, mut shown, mut all) = (stage.frame(), 0.0, 0.0);
    for line in stage.film().lines() {
        for step in 0..((line.end - line.start).seconds() * 4.0) as u32 {
            stage.sample(line.start + Time::from_seconds(0.125 + 0.25 * f64::from(step)), &mut frame);
            let face = stage.face(&frame, line.actor.unwrap()).unwrap();
            let is_framed = face.screen.is_some_and(|mark| mark.iter().all(|share| (0.0..1.0).contains(share)));
            (shown, all) = (shown + f64::from(is_framed && face.angle < 95.0 && face.seen > 0.6), all + 1.0);
        }
    }
    shown / all
}

fn lengths(stage: &Stage) -> Vec<f64> {
    stage.film().shots().iter().map(|shot| (shot.end - shot.start).seconds()).collect()
}

#[test]
fn cuts_of_generated_scenes_pass_a_strict_check_and_show_the_speaker() {
    let (rooms, mut passed, mut shares) = (Rooms::new(10), 0, Vec::new());
    for seed in 0..rooms.count {
        let room = rooms.room(seed, |_| String::new());
        let text = scene(&room, &script(seed, room.people, 7));
        let stage = rooms.stage(&text);
        let findings = shotlist_check::check(&stage, &rooms.assets);
        findings.iter().for_each(|finding| {
            println!("room {seed}, shot {}: {}", stage.film().shots()[finding.shot].name, finding.diagnostic.message)
        });
        std::env::var("ROOMS_FOLDER")
            .into_iter()
            .for_each(|folder| std::fs::write(format!("{folder}/{seed}.toml"), rooms.whole(&text)).unwrap());
        passed += u64::from(findings.is_empty());
        shares.push(share_shown(&stage));
        assert!(lengths(&stage).iter().all(|&length| length >= 1.2), "{seed}: {:?}", lengths(&stage));
    }
    let (mean, least) = (shares.iter().sum::<f64>() / shares.len() as f64, shares.iter().copied().fold(1.0, f64::min));
    println!("{passed} of {} pass; the speaker shows for {mean:.3} of speech, and {least:.3} at least", rooms.count);
    assert!(100 * passed >= 98 * rooms.count && mean > 0.7);
}

#[test]
fn a_change_leaves_the_far_end_alone_and_the_controls_work() {
    let rooms = Rooms::new(1);
    let (room, mut lines) = (rooms.room(3, |_| String::new()), script(3, 2, 30));
    let cut = |lines: &[String], extra: &str| rooms.stage(&(scene(&room, lines) + extra));
    // A shot's name counts those before it, so it is left out.
    let shots = |stage: &Stage| Vec::from_iter(stage.film().directed_shots().map(|keys| keys[1..].to_vec()));
    let usual = shots(&cut(&lines, ""));
    assert_eq!(shots(&cut(&lines, "")), usual);
    assert_ne!(shots(&cut(&lines, "director.seed = 7")), usual);
    assert!(shots(&cut(&lines, "director.pace = 0.4")).len() < usual.len());
    let close_ups =
        |shots: &[Vec<(&str, String)>]| shots.iter().flatten().filter(|key| key.1.contains("close-up")).count();
    assert!(2 * close_ups(&shots(&cut(&lines, "director.closeness = 0"))) < close_ups(&usual));
    lines[14] = lines[14].replace("text = '", "text = 'Well, now that you come to mention it, let me think. ");
    let changed = shots(&cut(&lines, ""));
    assert_eq!((&changed[..5], &changed[changed.len() - 5..]), (&usual[..5], &usual[usual.len() - 5..]));
}

#[test]
fn a_pinned_shot_follows_its_line_and_the_written_out_cut_plays_the_same() {
    let rooms = Rooms::new(1);
    let (room, mut lines) = (rooms.room(1, |_| String::new()), script(1, 2, 7));
    lines[1] = lines[1].replace("text = '", "text.fr = 'Une phrase bien plus longue que celle de la version anglaise, et de très loin, comme on le voit.', text.en = '");
    lines[5] = lines[5].replace("text =", "size = 'medium', text =");
    let pinned = "shots = [{name = 'mine', from = 'l3.start', until = 'l3.end + 0.2', camera.position = { cover = 'profile', on = 'p0', with = 'p1', side = 'left' }}]";
    let folder = Folder::with_film(&rooms.whole(&(scene(&room, &lines) + pinned)));
    for language in ["en", "fr"] {
        let at = |time: &str| {
            folder.ok(&["sample", "film.toml", "--language", language, "--at", time, "--json"]).json_lines().remove(0)
        };
        let shots =
            ["l3.start - 1f", "l3.start", "l3.end + 0.19", "l3.end + 0.2"].map(|time| at(time)["shot"] == "mine");
        assert_eq!(shots, [false, true, true, false]);
        assert!(at("l5.end - 2f")["shot"].as_str().unwrap().contains("medium"));
    }
    folder.ok(&["check", "film.toml", "--strict"]);
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.ok(&["direct", "film.toml", "-o", "out/cut.toml"]);
    let [before, after] = ["film.toml", "out/cut.toml"].map(|film| folder.ok(&["sample", film, "--bones"]).out);
    assert!(before == after);
}
