//! `shotlist export`: picks the writer by the file's extension.

use crate::files;
use crate::formats::{ExportJob, Exporters};
use crate::load::{self, FilmArgs};
use anyhow::bail;
use shotlist::{Film, Shape};
use std::path::{Path, PathBuf};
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
    formats: Exporters,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.formats.check_options(&args.output)?;
    let (stage, assets) = args.film.open()?;
    if files::is_among(&args.output, sources(stage.film())) {
        bail!("the export would replace {}, which the film reads; choose another output name", args.output.display());
    }
    let shot = args.shot.map(|name| load::shot(stage.film(), &name)).transpose()?;
    args.formats.convert(&args.output, &ExportJob { stage, assets, shot, output: args.output.clone() })?;
    Ok(ExitCode::SUCCESS)
}

/// A film's own text, its subtitle files and its models.
fn sources(film: &Film) -> impl Iterator<Item = &Path> {
    let models = film.bodies().iter().filter_map(|body| match &body.shape {
        Shape::Model { file } => Some(Path::new(&**file)),
        _ => None,
    });
    film.document().files().iter().map(|file| file.path()).chain(models)
}
