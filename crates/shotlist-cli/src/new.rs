//! `shotlist new`.

mod scene;

use crate::output::{ForceArgs, Outputs};
use crate::print;
use anyhow::Context;
use std::path::PathBuf;
use std::process::ExitCode;

const STARTER: &str = include_str!("starter.toml");

/// Start a film that renders and checks clean
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shotlist new intro\n  shotlist new tavern --script draft.fountain --scene 3")]
pub struct Args {
    /// The folder to put film.toml in, with a schema for editors
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make it a scene of this CSV, TSV, XLSX or Fountain script, with a stand-in figure for each speaker
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The number or heading of the script's scene [default: its first with any lines]
    #[arg(long, requires = "script")]
    scene: Option<String>,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(Args { folder, script, scene, force }: Args) -> anyhow::Result<ExitCode> {
    let (film, schema) = (folder.join("film.toml"), folder.join("film.schema.json"));
    let (outputs, text) = (
        Outputs::new(force),
        script.as_ref().map(|script| scene::film(script, scene.as_deref(), &folder)).transpose()?,
    );
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    outputs.write(&film, text.as_deref().unwrap_or(STARTER).as_bytes())?;
    if text.is_some() {
        outputs.write(&folder.join(scene::FIGURE.0), scene::FIGURE.1)?;
    }
    // The film works without its schema, so one that is there already is left alone rather than refused.
    if !schema.exists() || outputs.is_forced() {
        outputs.write(&schema, shotlist::json_schema().as_bytes())?;
    }
    print::message(format_args!(
        "Wrote {}. Open it with `shotlist studio`, or make a video with `shotlist render`.",
        film.display()
    ));
    Ok(ExitCode::SUCCESS)
}
