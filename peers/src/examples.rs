//! The targets that the examples are held to.

use crate::{median, program, report, run, seconds};
use anyhow::Result;
use shotlist::Film;
use shotlist_scene::Assets;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

const EXAMPLES: [&str; 5] = ["hello", "flyby", "convoy", "visor", "dialogue"];

fn file(example: &str) -> String {
    format!("examples/{example}/film.toml")
}

pub fn measure() -> Result<()> {
    let folder = tempfile::tempdir()?;
    whole_frame()?;
    ["sample", "probe"].into_iter().try_for_each(one_answer)?;
    check()?;
    for (encoder, options) in [("x264", &[][..]), ("OpenH264", &["--no-ffmpeg"])] {
        video(encoder, options, folder.path())?;
    }
    memory(folder.path())
}

fn whole_frame() -> Result<()> {
    let film = Film::open(file("visor"))?;
    let stage = film.prepare(&Assets::new())?;
    let (mut frame, frames) = (stage.frame(), film.frame_count());
    let mut pass = || (0..frames).for_each(|index| stage.sample(film.rate().time_of(index), black_box(&mut frame)));
    let each = median((0..31).map(|_| seconds(&mut pass)).collect()) / frames as f64;
    let (work, percent) = (format!("A whole frame of visor, {} actors", film.actors().len()), each * 60.0 * 100.0);
    report(
        [&work, &format!("{:.1} µs", each * 1e6), "A 60 Hz frame", &format!("{percent:.3}%"), "Under 0.1%"],
        percent < 0.1,
    );
    Ok(())
}

/// The median seconds of a whole process.
fn timed(arguments: &[&str], runs: usize) -> Result<f64> {
    let once = |_| Ok(run(Command::new(program("SHOTLIST")?).args(arguments))?.0);
    Ok(median((0..runs).map(once).collect::<Result<_>>()?))
}

fn one_answer(command: &str) -> Result<()> {
    let (mut slowest, mut most) = ("", 0.0);
    for example in EXAMPLES {
        let milliseconds = 1e3 * timed(&[command, &file(example), "--at", "2"], 21)?;
        if milliseconds > most {
            (slowest, most) = (example, milliseconds);
        }
    }
    let work = format!("`{command} --at` on the slowest example, {slowest}");
    report([&work, &format!("{most:.0} ms"), "", "", "Under 30 ms"], most < 30.0);
    Ok(())
}

fn check() -> Result<()> {
    let taken = timed(&["check", &file("visor")], 5)?;
    report(["`check` on visor", &format!("{taken:.2} s"), "", "", "Under 2 s"], taken < 2.0);
    Ok(())
}

fn video(encoder: &str, options: &[&str], folder: &Path) -> Result<()> {
    let (flyby, output) = (file("flyby"), folder.join("flyby.mp4").display().to_string());
    let taken = timed(&[&["render", &flyby, "-o", &output], options].concat(), 1)?;
    let length = Film::open(&flyby)?.length().seconds();
    report(
        [
            &format!("flyby to MP4 at 1280×720, by {encoder}"),
            &format!("{taken:.1} s"),
            &format!("Its length, {length:.1} s"),
            &format!("{:.2}×", length / taken),
            "1×",
        ],
        taken < length,
    );
    Ok(())
}

/// With the built-in encoder, so that one process holds everything.
fn memory(folder: &Path) -> Result<()> {
    let peak = folder.join("peak");
    for example in ["flyby", "visor"] {
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f", "%M", "-o"]).arg(&peak).arg(program("SHOTLIST")?);
        command.args(["render", &file(example), "--size", "1920x1080", "--no-ffmpeg", "-o"]);
        run(command.arg(folder.join("large.mp4")))?;
        let megabytes = std::fs::read_to_string(&peak)?.trim().parse::<f64>()? * 1024e-6;
        let work = format!("Peak memory, {example} to MP4 at 1920×1080");
        report([&work, &format!("{megabytes:.0} MB"), "", "", "Under 300 MB"], megabytes < 300.0);
    }
    Ok(())
}
