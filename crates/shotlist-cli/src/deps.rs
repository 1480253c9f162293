//! `shotlist deps`.

use crate::{files, load, print};
use serde_json::json;
use shotlist::inspect::is_host_id;
use shotlist::{Disk, Document, Film, Options, Source};
use shotlist_cooked::{Cooked, is_cooked};
use shotlist_scene::Assets;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// List every file that a film names, in all its languages and castings, for a build system or a package
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist deps film.toml --json")]
pub struct Args {
    /// The film's .toml file, a folder that holds film.toml, or a cooked film, for what a game needs beside it
    film: PathBuf,
    /// Print a JSON object for each file, with its `kind` and its `path`
    #[arg(long)]
    json: bool,
}

fn named_by(film: &Path) -> anyhow::Result<Vec<(&'static str, PathBuf)>> {
    let document = Document::load(film, &Disk)?;
    let (film, assets) = (Film::compile(&document)?, Assets::new());
    let named = document.files().iter().map(|file| file.path()).chain(document.assets());
    let mut found: Vec<(&str, PathBuf)> = named.map(|file| (kind_of(file), file.to_owned())).collect();
    for model in document.assets().filter(|file| kind_of(file) == "model" && Disk.exists(file)) {
        found.extend(assets.gltf(model)?.other_files().iter().map(|file| ("model-data", PathBuf::from(file))));
    }
    for version in shotlist_host::every_version(&film) {
        let film = film.with_options(&version.options(&Options::new()))?;
        for line in film.script(false).iter().chain(film.lines()).filter(|line| !line.delivery.is_games) {
            // A line that is only read has no recording, and names none.
            let voice = &line.delivery.file;
            let beside = [
                ("voice", voice.clone()),
                ("lips", voice.with_extension("tsv")),
                ("lips", voice.with_extension("txt")),
            ];
            found.extend(beside.into_iter().filter(|(_, file)| Disk.exists(file)));
        }
    }
    Ok(found)
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let film = load::film_path(&args.film);
    let mut found = if is_cooked(&film) { Cooked::open(&film)?.needs().to_vec() } else { named_by(&film)? };
    let mut seen = HashSet::new();
    found.retain(|(_, file)| !is_host_id(file) && seen.insert(Disk.identity(file)));
    print::data(|out| {
        for (kind, file) in &found {
            let path = file.to_string_lossy();
            match args.json {
                true => print::json(out, &json!({ "kind": kind, "path": path }))?,
                false => writeln!(out, "{kind:<10} {}", print::plain(&path))?,
            }
        }
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}

fn kind_of(file: &Path) -> &'static str {
    match &*files::extension(file) {
        "toml" => "film",
        "srt" | "vtt" => "subtitles",
        "ttf" | "otf" | "ttc" => "font",
        model if files::MODEL_EXTENSIONS.contains(&model) => "model",
        script if shotlist_text::script::EXTENSIONS.contains(&script) => "script",
        _ => "sound",
    }
}
