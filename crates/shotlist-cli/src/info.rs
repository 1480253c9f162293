//! `shotlist info`.

use crate::files::MODEL_EXTENSIONS;
use crate::{load, print};
use anyhow::anyhow;
use serde_json::{Value, json};
use shotlist::{Model, World};
use shotlist_scene::Assets;
use shotlist_text::script::Scene;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// List a model's nodes, clips, morphs, size and standard names, a sound's length and layout, or a script's scenes and speakers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist info knight.glb")]
pub struct Args {
    /// A glTF, VRM, FBX or OBJ model, a sound file, or a CSV, TSV, XLSX, Fountain or Yarn script
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let extension = args.file.extension().unwrap_or_default();
    let is_model = MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let is_script = shotlist_text::script::EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let (facts, text) = if is_model {
        model(&args.file)
    } else if is_script {
        script(&args.file)
    } else {
        sound(&args.file)
    }?;
    print::data(|out| Ok(if args.json { print::json(out, &facts) } else { out.write_all(text.as_bytes()) }?))?;
    Ok(ExitCode::SUCCESS)
}

/// What a model holds, as JSON and as text.
fn model(file: &Path) -> anyhow::Result<(Value, String)> {
    let model = Assets::new().gltf(file)?;
    let [low, high] = model.bounds();
    let size @ [x, y, z] = [0, 1, 2].map(|axis| high[axis] - low[axis]);
    let (all_morphs, mut seen) = (model.rig().into_iter().flat_map(|rig| &rig.morphs), HashSet::new());
    let morphs: Vec<String> =
        all_morphs.filter(|morph| seen.insert(&morph.name)).map(|morph| morph.name.clone()).collect();
    let clips: Value = model.clips().iter().map(|(name, length)| json!({ "name": name, "length": length })).collect();
    let timed: Vec<String> = model.clips().iter().map(|(name, length)| format!("{name}, {length:.2} s")).collect();
    let mut text = format!("size: {x:.3} m wide, {y:.3} m high, {z:.3} m deep\n");
    for (title, names) in [("nodes", model.bones()), ("clips", &timed), ("morphs", &morphs)] {
        text += &format!("{title}: {}\n", names.len());
        text.extend(names.iter().map(|name| format!("  {}\n", print::plain(name))));
    }
    let mut facts = json!({ "nodes": model.bones(), "clips": clips, "morphs": morphs, "size": size });
    let found = shotlist::inspect::standard_names(model.clone());
    for ((key, title), found) in
        [("bones", "standard bones"), ("standard_clips", "standard clips")].into_iter().zip(found)
    {
        text += &format!("{title}: {}\n", found.len());
        text.extend(found.iter().map(|(standard, own)| format!("  {standard:16} {}\n", print::plain(own))));
        facts[key] = found.into_iter().collect();
    }
    Ok((facts, text))
}

/// What a sound file holds, as JSON and as text.
fn sound(file: &Path) -> anyhow::Result<(Value, String)> {
    let assets = Assets::new();
    let sound = assets.sound(file)?;
    let length = assets.sound_length(file).map_err(|cause| anyhow!("{}: {cause}", file.display()))?.unwrap_or(0.0);
    let (rate, layout) = (sound.rate(), sound.speakers());
    let text = format!("length: {length:.3} s\nrate: {rate} Hz\nlayout: {}\n", layout.join(" "));
    Ok((json!({ "length": length, "rate": rate, "layout": layout }), text))
}

/// What a script holds, as JSON and as text.
fn script(file: &Path) -> anyhow::Result<(Value, String)> {
    let (mut text, mut scenes, mut everyone) = (String::new(), Vec::new(), Scene::default());
    for scene in load::script(file)?.scenes {
        let (speakers, title) = (scene.speakers(), format!("{} {}", scene.number, scene.heading));
        text += &format!(
            "{}: {}\n",
            Some(print::plain(title.trim())).filter(|title| !title.is_empty()).unwrap_or("no heading".into()),
            print::counted(scene.lines.len(), "line")
        );
        text.extend(
            speakers
                .iter()
                .map(|(name, lines, _)| format!("  {}, {}\n", print::plain(name), print::counted(*lines, "line"))),
        );
        let names: Vec<&str> = speakers.iter().map(|speaker| speaker.0).collect();
        scenes.push(
            json!({ "number": scene.number, "heading": scene.heading, "lines": scene.lines.len(), "speakers": names }),
        );
        everyone.lines.extend(scene.lines);
    }
    let speakers: Vec<&str> = everyone.speakers().iter().map(|speaker| speaker.0).collect();
    Ok((json!({ "scenes": scenes, "speakers": speakers, "lines": everyone.lines.len() }), text))
}
