//! `shotlist import`: picks the reader by the file's extension.

use crate::files;
use crate::formats::{ImportJob, Importers};
use crate::output::{ForceArgs, Outputs};
use anyhow::bail;
use std::path::PathBuf;
use std::process::ExitCode;

/// Make a film from another tool's or a game's cameras
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shotlist import cameras.glb -o film.toml\n  shotlist import mission1.dte -o film.toml"
)]
pub struct Args {
    #[arg(help = format!("A {} file", Importers::extensions("or")))]
    file: PathBuf,
    /// The film to write
    #[arg(short, long, value_name = "FILM")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    formats: Importers,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if files::extension(&args.output) != "toml" {
        bail!("{}: a film is a .toml file", args.output.display());
    }
    args.formats.check_options(&args.file)?;
    let mut outputs = Outputs::new(args.force);
    outputs.protect([&args.file]);
    args.formats.convert(&args.file, &ImportJob { file: args.file.clone(), output: args.output, outputs })?;
    Ok(ExitCode::SUCCESS)
}
