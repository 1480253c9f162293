//! `shotlist info`.

use crate::print;
use anyhow::anyhow;
use serde_json::{Value, json};
use shotlist::{Model, World};
use shotlist_scene::{Assets, GltfFile};
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const MODEL_EXTENSIONS: [&str; 3] = ["glb", "gltf", "vrm"];

/// List a model's nodes, clips, morphs and size, or a sound's length and layout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist info knight.glb")]
pub struct Args {
    /// A glTF model or a sound file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let extension = args.file.extension().unwrap_or_default();
    let is_model = MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let (facts, text) = if is_model { model(&args.file) } else { sound(&args.file) }?;
    print::data(|out| Ok(if args.json { print::json(out, &facts) } else { out.write_all(text.as_bytes()) }?))?;
    Ok(ExitCode::SUCCESS)
}

/// What a model holds, as JSON and as text.
fn model(file: &Path) -> anyhow::Result<(Value, String)> {
    let model = Assets::new().gltf(file)?;
    let [low, high] = model.bounds();
    let size @ [x, y, z] = [0, 1, 2].map(|axis| high[axis] - low[axis]);
    let morphs = morph_names(GltfFile::open(file)?.json());
    let clips: Value = model.clips().iter().map(|(name, length)| json!({ "name": name, "length": length })).collect();
    let timed: Vec<String> = model.clips().iter().map(|(name, length)| format!("{name}, {length:.2} s")).collect();
    let mut text = format!("size: {x:.3} m wide, {y:.3} m high, {z:.3} m deep\n");
    for (title, names) in [("nodes", model.bones()), ("clips", &timed), ("morphs", &morphs)] {
        text += &format!("{title}: {}\n", names.len());
        text.extend(names.iter().map(|name| format!("  {}\n", print::plain(name))));
    }
    Ok((json!({ "nodes": model.bones(), "clips": clips, "morphs": morphs, "size": size }), text))
}

/// Each name once. glTF has no place for them, but exporters agree on `targetNames`. One with no name goes by its index.
fn morph_names(gltf: &Value) -> Vec<String> {
    let mut names = Vec::new();
    for mesh in gltf["meshes"].as_array().into_iter().flatten() {
        let first = &mesh["primitives"][0];
        for index in 0..first["targets"].as_array().map_or(0, Vec::len) {
            let name = [mesh, first].into_iter().find_map(|owner| owner["extras"]["targetNames"][index].as_str());
            names.push(name.map_or_else(|| index.to_string(), str::to_owned));
        }
    }
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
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
