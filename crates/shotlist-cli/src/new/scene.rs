//! A first film of a script: a floor, and a stand-in figure for each speaker.

use crate::{files, load};
use anyhow::{Context, anyhow};
use shotlist_text::quote;
use shotlist_text::script::{name_key, slug};
use std::collections::HashSet;
use std::path::Path;

/// The stand-in's file, and its bytes.
pub const FIGURE: (&str, &[u8]) = ("figure.glb", include_bytes!("figure.glb"));

/// Speakers are told apart by these colours and sizes.
const LOOKS: [(&str, f64); 7] = [
    ("#e8a070", 1.0),
    ("#80b4e0", 0.93),
    ("#a0cc88", 1.05),
    ("#e0a0c8", 0.9),
    ("#e8d078", 0.97),
    ("#b0a0e0", 1.03),
    ("#88d0c8", 0.95),
];

const SET: &str = r##"
[sky]
zenith = "#3a4660"
horizon = "#9aa3b2"
ground = "#6d7278"

[actors]
floor = { shape.plane = 200, color = "#6d7278" }
# Speakers with no `position` are placed to talk.
"##;

pub fn film(file: &Path, wanted: Option<&str>, folder: &Path) -> anyhow::Result<String> {
    let script = load::script(file)?;
    let scene = &script.scenes[match wanted {
        Some(wanted) => {
            script.find(wanted).map_err(|(message, hint)| anyhow!("{}: {message}; {hint}", file.display()))?
        }
        None => script
            .scenes
            .iter()
            .position(|scene| !scene.lines.is_empty())
            .with_context(|| format!("{}: nobody speaks in this script", file.display()))?,
    }];
    let path = quote::text(&files::relative(file, folder)?);
    // A heading survives scenes being added above it, but it may not be the only one of its kind.
    let which = [&scene.heading, &scene.number]
        .into_iter()
        .find(|name| script.find(name).is_ok())
        .filter(|_| script.scenes.len() > 1);
    let script = which.map_or(path.clone(), |which| quote::table(&[("file", path), ("scene", quote::text(which))]));
    let title = Some(scene.heading.clone())
        .filter(|heading| !heading.is_empty())
        .unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    let mut text =
        format!("#:schema ./film.schema.json\nformat = 1\ntitle = {}\nscript = {script}\n", quote::text(&title));
    text += &format!("\n# Put your game's own characters here.\n[characters]\nfigure.model = \"{}\"\n", FIGURE.0);

    let on_screen = scene.speakers().into_iter().filter(|speaker| speaker.2).map(|speaker| speaker.0);
    let (listeners, mut known) = (scene.lines.iter().filter_map(|line| line.get("to")?.text()), HashSet::new());
    let names: Vec<&str> = on_screen.chain(listeners).filter(|name| known.insert(name_key(name))).collect();
    text += &SET.replace("floor =", if known.contains("floor") { "\"the floor itself\" =" } else { "floor =" });
    for (name, (colour, scale)) in names.into_iter().zip(LOOKS.iter().cycle()) {
        let key = Some(slug(name))
            .filter(|key| name_key(key) == name_key(name) && key != "camera")
            .unwrap_or_else(|| name.to_uppercase());
        text +=
            &format!("{} = {{ character = \"figure\", color = \"{colour}\", scale = {scale} }}\n", quote::key(&key));
    }
    Ok(text)
}
