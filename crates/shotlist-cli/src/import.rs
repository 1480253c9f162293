//! `shotlist import`: picks the reader by the file's extension.

use crate::{exchange, files, games};
use anyhow::bail;
use std::path::PathBuf;
use std::process::ExitCode;

/// Make a film from another tool's or a game's cameras
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shotlist import cameras.glb -o film.toml\n  shotlist import mission1.dte -o film.toml"
)]
pub struct Args {
    /// A .glb, .gltf or .chan file, or a game's .dte, .hog, .cam, .fly, .hip or .hop
    file: PathBuf,
    /// The film to write
    #[arg(short, long, value_name = "FILM")]
    output: PathBuf,
    #[command(flatten)]
    exchange: exchange::ImportOptions,
    #[command(flatten)]
    games: games::ImportOptions,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if files::extension(&args.output) != "toml" {
        bail!("{}: a film is a .toml file", args.output.display());
    }
    files::refuse_strays(&args.file, &[args.exchange.scopes(), args.games.scopes()].concat())?;
    match files::extension(&args.file).as_str() {
        "glb" | "gltf" | "chan" => exchange::import(&args.file, &args.output, &args.exchange)?,
        "dte" | "hog" | "cam" | "fly" | "hip" | "hop" => games::import(&args.file, &args.output, &args.games)?,
        _ => bail!(
            "{}: cannot import this kind of file; the kinds are .glb, .gltf, .chan, .dte, .hog, .cam, .fly, .hip and .hop",
            args.file.display()
        ),
    }
    Ok(ExitCode::SUCCESS)
}
