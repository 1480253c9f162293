//! Lines: their times, their languages, their subtitles, and the performance that they bring.

use crate::acting::{cast, on_every_body};
use crate::at;
use crate::bodies::RECIPES;
use glam::DVec3;
use shotlist::{Film, Options, Stage, World};
use std::path::Path;

/// English recordings last one second and French ones two, but there is no French one of `c`.
struct Recordings;

impl World for Recordings {
    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        if file.ends_with("fr/c.ogg") {
            Err("gone".into())
        } else {
            Ok(Some(if file.starts_with("fr") { 2.0 } else { 1.0 }))
        }
    }
}

fn staged(text: &str, options: Options) -> Stage {
    let film = Film::parse(&format!(
        "format = 1\nvoices = '{{language}}/{{id}}.ogg'\nactors = {{ ana = {{}}, bo = {{}}, cy = {{}} }}\n{text}"
    ));
    film.and_then(|film| film.with_options(&options)?.prepare(&Recordings)).unwrap_or_else(|errors| panic!("{errors}"))
}

fn spans(stage: &Stage) -> Vec<[f64; 2]> {
    stage
        .film()
        .lines()
        .iter()
        .map(|line| [line.start, line.end].map(|time| (time.seconds() * 1e6).round() / 1e6))
        .collect()
}

#[test]
fn a_language_retimes_the_lines_and_all_that_follows_them() {
    let text = "cues.bell.at = 'b.end + 1'
        lines = [
          { id = 'a', who = 'ana', text = { en = 'One', fr = 'Un' } },
          { id = 'b', who = 'BO', text = { en = 'Two', fr = 'Deux' }, gap = -0.2 },
          { id = 'c', who = 'cy', text = 'Three', at = 'bell' },
          { id = 'd', who = 'radio', off_screen = true, text = { en = 'Four', fr = 'Quatre' }, voice = 'event:/vo/d', length = 3, gap = 0 },
        ]";
    let english = staged(text, Options::new());
    assert_eq!(spans(&english), [[0.3, 1.3], [1.1, 2.1], [3.1, 4.1], [4.1, 7.1]]);
    assert_eq!(Vec::from_iter(english.film().lines().iter().map(|line| line.to)), [Some(1), Some(0), Some(1), None]);
    assert!(english.warnings().is_empty() && english.sounds()[3].file == Path::new("event:/vo/d"));

    // The line with no translation is heard and read in English.
    let french = staged(text, Options::new().language("FR"));
    assert_eq!(spans(&french), [[0.3, 2.3], [2.1, 4.1], [5.1, 6.1], [6.1, 9.1]]);
    assert_eq!(Vec::from_iter(french.film().lines().iter().map(|line| &*line.text)), ["Un", "Deux", "Three", "Quatre"]);
    assert!(french.warnings().len() == 2 && french.sounds()[2].file == Path::new("en/c.ogg"));

    let subtitled = staged(text, Options::new().language("fr").voice_language("en"));
    assert!(spans(&subtitled) == spans(&english) && subtitled.film().lines()[0].text == "Un");
}

#[test]
fn a_long_line_is_split_at_its_pauses_and_loses_no_word() {
    let sentences = [
        "We waited on the pier until the last of the lamps had been put out.",
        "Nobody came, and in the end we walked home along the railway line.",
    ];
    let stage = staged(
        &format!(
            "lines = [{{ who = 'ana', length = 10, text.en = '{}', text.ja = '{}' }}]",
            sentences.join(" "),
            "長い台詞です。".repeat(12)
        ),
        Options::new(),
    );
    let of = |language| Vec::from_iter(stage.film().subtitles().iter().filter(|part| part.language == language));
    assert_eq!(Vec::from_iter(of(0).iter().map(|part| &*part.text)), sentences);
    assert!(of(0)[0].end == of(0)[1].start && (of(0)[1].end.seconds() - 10.3).abs() < 1e-6);
    assert_eq!(Vec::from_iter(of(1).iter().map(|part| part.text.clone())), vec!["長い台詞です。".repeat(6); 2]);
}

#[test]
fn a_circle_through_a_line_names_its_links() {
    let text = "format = 1\nlines = [{ id = 'a', who = 'x', off_screen = true, text = 'Hi', at = 's.end' }]\nshots = [{ name = 's', until = 'a.end' }]";
    let message = Film::parse(text).unwrap_err().list()[0].message.clone();
    assert!(
        message.contains("shot `s` waits for `a.end`") && message.contains("line `a` waits for `s.end`"),
        "{message}"
    );
}

const TALK: &str = "shots = []\nlines = [{ id = 'a', who = 'ann', text = 'Over here.', length = 4 }, { id = 'b', who = 'bob', text = 'I see you.', length = 4 }]";

#[test]
fn people_turn_to_each_other_and_speakers_gesture_unless_the_author_says_otherwise() {
    let backs = |more: &str| {
        format!(
            "{TALK}\nactors.ann = {{ character = 'ann', position = [0, 0, -1]{more} }}\nactors.bob = {{ character = 'bob', position = [0.5, 0, 1], aim.yaw = 180 }}"
        )
    };
    let facing = |stage: &Stage, name: &str, other: &str| {
        let still = at(stage, 6.0);
        let person = stage.person(&still, stage.film().actor(name).unwrap()).unwrap();
        person.angle_to(still.bone(other, "head"))
    };
    on_every_body(&backs(""), |_, stage| {
        assert!(facing(stage, "ann", "bob") < 15.0 && facing(stage, "bob", "ann") < 15.0);
        let hands = |time| {
            ["left-hand", "right-hand"].map(|hand| at(stage, time).bone("bob", hand).y).into_iter().fold(0.0, f64::max)
        };
        assert!(hands(6.5) > hands(3.0) + 0.03);
    });
    let stage = cast(&RECIPES[0], &backs(", gaze = [{ to = [0, 1.5, -9] }]")).unwrap();
    assert!(facing(&stage, "ann", "bob") > 150.0);
}

#[test]
fn speakers_with_no_position_are_placed_to_talk() {
    on_every_body(&format!("{TALK}\nactors = {{ ann.character = 'ann', bob.character = 'bob' }}"), |body, stage| {
        let still = at(stage, 0.0);
        let way = DVec3::from(still.place("bob")) - DVec3::from(still.place("ann"));
        assert!(
            (0.6..1.2).contains(&(way.length() / body.crown()))
                && way.normalize().dot(still.actor("ann").pose.forward().into()) > 0.9
        );
    });
}
