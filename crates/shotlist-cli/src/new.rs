//! `shotlist new`.

use crate::output::{ForceArgs, Outputs};
use crate::print;
use anyhow::Context;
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
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(Args { folder, force }: Args) -> anyhow::Result<ExitCode> {
    let (film, schema) = (folder.join("film.toml"), folder.join("film.schema.json"));
    let outputs = Outputs::new(force);
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    outputs.write(&film, STARTER.as_bytes())?;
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
