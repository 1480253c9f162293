//! `shotlist new`.

use crate::print;
use anyhow::{Context, bail};
use shotlist_render::write_whole;
use std::path::PathBuf;
use std::process::ExitCode;

const STARTER: &str = include_str!("starter.toml");

/// Start a film that renders and checks clean
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist new intro")]
pub struct Args {
    /// The folder to put film.toml in, with a schema for editors
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args) -> anyhow::Result<ExitCode> {
    let (film, schema) = (folder.join("film.toml"), folder.join("film.schema.json"));
    if film.symlink_metadata().is_ok() {
        bail!("{} already exists; choose another folder", film.display());
    }
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    if !schema.exists() {
        write_whole(&schema, shotlist::json_schema().as_bytes())?;
    }
    write_whole(&film, STARTER.as_bytes())?;
    print::message(format_args!(
        "Wrote {}. Open it with `shotlist studio`, or make a video with `shotlist render`.",
        film.display()
    ));
    Ok(ExitCode::SUCCESS)
}
