//! `shotlist export`: picks the writer by the file's extension.

use crate::load::{self, FilmArgs};
use crate::{exchange, files, games, subtitles};
use anyhow::bail;
use shotlist::{Film, Shape, Stage};
use shotlist_scene::Assets;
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
    /// A .glb, .gltf, .otio, .edl, .chan, .srt or .vtt file, or a game's .dte, .cam or .fly
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Only this shot
    #[arg(long, value_name = "NAME")]
    shot: Option<String>,
    #[command(flatten)]
    exchange: exchange::ExportOptions,
    #[command(flatten)]
    subtitles: subtitles::ExportOptions,
    #[command(flatten)]
    games: games::ExportOptions,
}

/// What every writer is given.
pub struct Job<'a> {
    pub stage: &'a Stage,
    pub assets: &'a Assets,
    pub shot: Option<usize>,
    pub output: &'a Path,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    files::refuse_strays(
        &args.output,
        &[args.exchange.scopes(), args.subtitles.scopes(), args.games.scopes()].concat(),
    )?;
    let (stage, assets) = args.film.open()?;
    if files::is_among(&args.output, sources(stage.film())) {
        bail!("the export would replace {}, which the film reads; choose another output name", args.output.display());
    }
    let shot = args.shot.map(|name| load::shot(stage.film(), &name)).transpose()?;
    let job = Job { stage: &stage, assets: &assets, shot, output: &args.output };
    match files::extension(&args.output).as_str() {
        "glb" | "gltf" | "otio" | "edl" | "chan" => exchange::export(&job, &args.exchange)?,
        "srt" | "vtt" => subtitles::export(&job, &args.subtitles)?,
        "dte" | "cam" | "fly" => games::export(&job, &args.games)?,
        _ => bail!(
            "{}: cannot export this kind of file; the kinds are .glb, .gltf, .otio, .edl, .chan, .srt, .vtt, .dte, .cam and .fly",
            args.output.display()
        ),
    }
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
