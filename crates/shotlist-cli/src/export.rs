//! `shotlist export`: picks the writer by the file's extension.

use crate::formats::{ExportJob, Exporters};
use crate::load::{self, FilmArgs};
use crate::output::ForceArgs;
use std::path::PathBuf;
use std::process::ExitCode;

/// Write a film for another tool or a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shotlist export film.toml -o film.glb\n  shotlist export film.toml --shot door -o door.cam"
)]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    #[arg(short, long, value_name = "FILE", help = format!("A {} file", Exporters::extensions("or")))]
    output: PathBuf,
    /// Only this shot
    #[arg(long, value_name = "NAME")]
    shot: Option<String>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    formats: Exporters,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.formats.check_options(&args.output)?;
    let (stage, assets) = args.film.open()?;
    let outputs = args.film.outputs(&stage, &assets, args.force);
    outputs.check_named(&args.output)?;
    let shot = args.shot.map(|name| load::shot(stage.film(), &name)).transpose()?;
    args.formats.convert(&args.output, &ExportJob { stage, assets, shot, output: args.output.clone(), outputs })?;
    Ok(ExitCode::SUCCESS)
}
