//! Measures Shotlist against its peers and its speed targets. `peers/run` builds what this needs, and starts it.

#[expect(dead_code, reason = "the core's tests use the rest")]
#[path = "../../crates/shotlist/tests/it/bodies.rs"]
mod bodies;
mod camera;
mod examples;
mod pose;
mod preview;
mod scenes;

use anyhow::{Context, Result, ensure};
use std::process::Command;
use std::time::Instant;

type Group = (&'static str, fn() -> Result<()>);

const GROUPS: [Group; 5] = [
    ("camera", camera::measure),
    ("pose", pose::measure),
    ("preview", preview::measure),
    ("examples", examples::measure),
    ("scenes", scenes::measure),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for name in &wanted {
        ensure!(
            GROUPS.iter().any(|group| group.0 == name),
            "`{name}` is not camera, pose, preview, examples or scenes"
        );
    }
    println!("| Work | Shotlist | Against | Result | Target |\n|---|---|---|---|---|");
    let is_wanted = |group: &&Group| wanted.is_empty() || wanted.iter().any(|name| name == group.0);
    GROUPS.iter().filter(is_wanted).try_for_each(|(_, measure)| measure())
}

/// Prints one row of the table.
fn report(cells: [&str; 5], is_met: bool) {
    println!("| {}{} |", cells.join(" | "), if is_met { "" } else { ": **missed**" });
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The path of a program, which `peers/run` puts in this variable.
fn program(variable: &str) -> Result<String> {
    std::env::var(variable).with_context(|| format!("${variable} is not set; use peers/run"))
}

/// Runs a command to its end, and returns its seconds and its standard output.
fn run(command: &mut Command) -> Result<(f64, String)> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok((seconds, String::from_utf8_lossy(&output.stdout).into_owned()))
}
