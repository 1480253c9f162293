//! Scenes that direct themselves: one, a long one, and a whole game's.

use crate::{median, program, report, run, seconds};
use anyhow::{Context, Result};
use shotlist::Film;
use shotlist_scene::Assets;
use std::path::Path;
use std::process::Command;

const FILMS: usize = 1500;
const SPEAKERS: [&str; 3] = ["hale", "odile", "wren"];

/// A scene in the room of the parcel example. Its lines are that example's recordings, in an order of their own.
fn scene(seed: usize, lines: usize) -> Result<String> {
    let example = Path::new("examples/parcel").canonicalize()?;
    let mut voices: Vec<_> =
        example.join("voices/en").read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<Result<_>>()?;
    voices.sort();
    let mut text = format!("format = 1\ninclude = [{:?}]\n", example.join("room.toml"));
    for (index, name) in SPEAKERS.iter().enumerate() {
        let angle = (seed * 7 + index * 110) as f64;
        let (x, z) = (angle.to_radians().sin() - 0.6, angle.to_radians().cos() + 0.4);
        text += &format!("characters.{name}.model = {:?}\n", example.join(format!("models/{name}.glb")));
        text += &format!("actors.{name} = {{ character = '{name}', position = [{x}, 0, {z}], aim.yaw = {angle} }}\n");
    }
    for line in 0..lines {
        let (who, voice) = (
            SPEAKERS[(seed + line + line / 3 * (seed % 2 + 2)) % 3],
            example.join("voices/{language}").join(&voices[(seed + 5 * line) % voices.len()]),
        );
        text += &format!(
            "[[lines]]\nwho = '{who}'\nvoice = {voice:?}\ntext = {{ en = 'Line {line}.', fr = 'Ligne {line}.' }}\n"
        );
    }
    Ok(text)
}

pub fn measure() -> Result<()> {
    let (folder, assets) = (tempfile::tempdir()?, Assets::new());
    // It gives the seconds that preparing takes, and that the scene plays for in both languages.
    let prepare = |seed: usize, lines: usize| -> Result<[f64; 2]> {
        let file = folder.path().join("one.toml");
        std::fs::write(&file, scene(seed, lines)?)?;
        let french = Film::open(&file)?.with_options(&shotlist::Options::new().language("fr"))?.prepare(&assets)?;
        let length = french.film().length() + Film::open(&file)?.prepare(&assets)?.film().length();
        Ok([seconds(|| _ = Film::open(&file).and_then(|film| film.prepare(&assets))), length.seconds()])
    };
    let short: Vec<[f64; 2]> = (0..48).map(|seed| prepare(seed, 7)).collect::<Result<_>>()?;
    let (one, long) = (median(short.iter().map(|times| times[0]).collect()), prepare(0, 500)?[0]);
    report(["Schedule and direct 7 lines", &format!("{:.0} ms", 1e3 * one), "", "", "100 ms"], one < 0.1);
    let ratio = long / 500.0 / (one / 7.0);
    report(
        ["The same, 500 lines", &format!("{long:.2} s"), "7 lines", &format!("{ratio:.2}× for each line"), "1.5×"],
        ratio < 1.5,
    );

    let all = folder.path().join("all");
    std::fs::create_dir(&all)?;
    (0..FILMS).try_for_each(|seed| anyhow::Ok(std::fs::write(all.join(format!("{seed}.toml")), scene(seed, 7)?)?))?;
    let memory = folder.path().join("memory");
    let (taken, _) = run(Command::new("time")
        .args(["-f", "%M", "-o"])
        .arg(&memory)
        .args([&program("SHOTLIST")?, "check", "--every"])
        .arg(&all))?;
    let megabytes = std::fs::read_to_string(memory)?.trim().parse::<f64>().context("`time` gave no size")? / 1024.0;
    let speed = FILMS as f64 * short.iter().map(|times| times[1]).sum::<f64>() / short.len() as f64 / taken;
    let cells = [format!("{taken:.0} s in {megabytes:.0} MB"), format!("{speed:.0}× faster")];
    report(
        ["Direct and check 1,500 scenes in two languages", &cells[0], "Playing them", &cells[1], "100×, in 1 GB"],
        speed >= 100.0 && megabytes < 1000.0,
    );
    Ok(())
}
