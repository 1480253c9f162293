//! Previewing 100 glTF spheres, and a room with characters, against Blender's Workbench.

use crate::{median, program, report, run, seconds};
use anyhow::{Context, Result};
use shotlist::Film;
use shotlist_render::{Options, Picture, Renderer};
use shotlist_scene::Assets;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

const ROUNDS: usize = 5;

/// A grid of spheres that fills the frame, and a camera that drifts past it.
fn spheres() -> String {
    let mut text = "format = 1\nshots = [{ name = 'spheres', length = 2 }]\n".to_owned();
    // Workbench casts none.
    text += "light.key.shadows = false\n";
    text += "camera.position.keys = [{ at = 0, value = [-1, 0, 26] }, { at = 2, value = [1, 0, 26] }]\n";
    for index in 0..100 {
        let [x, y] = [3.2 * (f64::from(index % 10) - 4.5), 2.1 * (f64::from(index / 10) - 4.5)];
        _ = writeln!(text, "actors.sphere{index} = {{ model = 'sphere.glb', position = [{x}, {y}, 0] }}");
    }
    text
}

/// A room of one model, in which the dialogue example's two characters walk on the spot, twice each, under three torches.
/// Workbench has no point lights, so only Shotlist works out those and their shadows.
fn room() -> Result<String> {
    let mut text =
        "format = 1\nshots = [{ name = 'room', length = 2 }]\nlight.key = false\nactors.room.model = 'room.glb'\n"
            .to_owned();
    text += "camera.position.keys = [{ at = 0, value = [-1, 1.6, 5] }, { at = 2, value = [1, 1.6, 5] }]\ncamera.aim.look_at = [0, 1, 0]\n";
    for (index, name) in ["otto", "pip", "otto", "pip"].into_iter().enumerate() {
        let (file, x) =
            (std::fs::canonicalize(format!("examples/dialogue/models/{name}.glb"))?, 1.4 * index as f64 - 2.1);
        _ = writeln!(
            text,
            "actors.walker{index} = {{ model = {file:?}, position = [{x}, 0, 0], aim.yaw = 180, clips = 'walk' }}"
        );
    }
    for (index, position) in ["[0, 3, -5]", "[5, 3, 1]", "[-5, 3, 2]"].into_iter().enumerate() {
        _ = writeln!(
            text,
            "actors.torch{index} = {{ position = {position}, light = {{ intensity = 9, shadows = true }} }}"
        );
    }
    Ok(text)
}

fn blender(task: &str, folder: &Path) -> Result<String> {
    Ok(run(Command::new(program("PYTHON")?).args(["-B", "peers/workbench.py", task]).arg(folder))?.1)
}

fn their_frames_a_second(folder: &Path) -> Result<f64> {
    let printed = blender("render", folder)?;
    let figure = printed.lines().find_map(|line| line.strip_prefix("frames a second: "));
    Ok(figure.context("Blender gave no figure")?.parse()?)
}

fn our_frames_a_second(film: &Path) -> Result<f64> {
    let (film, assets) = (Film::open(film)?, Assets::new());
    let mut options = Options::new([1280, 720]);
    options.antialias = false;
    let (mut renderer, mut picture) = (Renderer::new(&film.prepare(&assets)?, &assets, options)?, Picture::default());
    let frame = |frame| seconds(|| renderer.render(film.rate().time_of(frame), &mut picture));
    Ok(1.0 / median((0..film.frame_count()).map(frame).collect()))
}

pub fn measure() -> Result<()> {
    compare("spheres", "100 spheres at 1280×720", &spheres(), 12.0)?;
    compare("room", "A torchlit room with four characters at 1280×720", &room()?, 1.0)
}

fn compare(model: &str, title: &str, film: &str, target: f64) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, file) = (folder.path(), folder.path().join("film.toml"));
    blender(model, folder)?;
    std::fs::write(&file, film)?;
    run(Command::new(program("SHOTLIST")?).arg("export").arg(&file).arg("-o").arg(folder.join("film.glb")))?;

    // Taking turns shares any drift in the machine's speed.
    let round = |_| Ok((their_frames_a_second(folder)?, our_frames_a_second(&file)?));
    let rounds: (Vec<f64>, Vec<f64>) = (0..ROUNDS).map(round).collect::<Result<_>>()?;
    let (their, our) = (median(rounds.0), median(rounds.1));
    report(
        [
            title,
            &format!("{our:.0} frames/s"),
            &format!("Workbench, {their:.1} frames/s"),
            &format!("{:.1}×", our / their),
            &format!("{target}×"),
        ],
        our / their >= target,
    );
    Ok(())
}
