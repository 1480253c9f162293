//! `shotlist cook`.

use crate::output::{ForceArgs, Outputs};
use crate::{files, load, print};
use anyhow::{Context, ensure};
use shotlist::Disk;
use shotlist_cooked::{cook, is_cooked};
use shotlist_scene::Assets;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Write one file that a game plays without the source models and sounds, in every language, route and listed casting
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shotlist cook intro.toml -o intro.shotlist\n  shotlist cook inn.toml -o out/inn.shotlist --shared out/cast"
)]
pub struct Args {
    /// The film's .toml file, or a folder that holds film.toml
    film: PathBuf,
    /// The .shotlist file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keep the measurements of models in this folder, once for all the films that are cooked with it
    #[arg(long, value_name = "FOLDER")]
    shared: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(is_cooked(&args.output), "{}: a cooked film is a .shotlist file", args.output.display());
    ensure!(!is_cooked(&args.film), "{} is cooked already; name the film's .toml file", args.film.display());
    let folder = args.output.parent().unwrap_or(Path::new(""));
    let shared = args.shared.as_ref().map(|shared| files::relative(shared, folder)).transpose()?;
    let cooking = cook(&load::film_path(&args.film), &Disk, &Assets::new(), shared.as_deref())?;
    cooking.warnings.iter().for_each(|warning| print::message(format_args!("{warning}\n")));

    let outputs = Outputs::new(args.force);
    for (name, bytes) in &cooking.cast {
        let (cast, name) = (args.shared.as_deref().unwrap_or(folder), Path::new(name).file_name().unwrap_or_default());
        std::fs::create_dir_all(cast).with_context(|| files::name(cast))?;
        // Leaving a file that is right as it is spares a build system from packing it again.
        if !crate::output::holds(&cast.join(name), bytes) {
            outputs.write(&cast.join(name), bytes)?;
        }
    }
    outputs.write(&args.output, &cooking.film)?;
    let with_cast = args.shared.map_or(String::new(), |shared| {
        format!(", with {} in {}", print::counted(cooking.cast.len(), "model"), shared.display())
    });
    print::message(format_args!(
        "wrote {}, {} KiB{with_cast}",
        args.output.display(),
        cooking.film.len().div_ceil(1024)
    ));
    Ok(ExitCode::SUCCESS)
}
