//! `shotlist sheet`.

use crate::load::{self, FilmArgs};
use crate::output::ForceArgs;
use crate::picture::{self, PictureArgs};
use crate::{files, parse, print};
use anyhow::ensure;
use shotlist_render::{Encoder, Encoding, Format, Options, SheetOptions, contact_sheet};
use std::path::PathBuf;
use std::process::ExitCode;

/// Draw a labelled contact sheet: a few frames of every shot, on one page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shotlist sheet film.toml -o sheet.png
  shotlist sheet film.toml --shot chase --per-shot 6 -o chase.png")]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    /// The .png file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// Each frame's size in pixels [default: the film's shape, 320 on the longer side]
    #[arg(long, value_name = "WxH", value_parser = parse::size)]
    size: Option<[u32; 2]>,
    /// Only this shot
    #[arg(long, value_name = "NAME")]
    shot: Option<String>,
    /// Frames of each shot [default: 3, or 1 for over 60 shots]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    per_shot: Option<u32>,
    /// Shots side by side [default: enough for a page about as wide as it is high]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    columns: Option<u32>,
    /// Check the film, and mark each finding on its frame
    #[arg(long)]
    findings: bool,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(files::extension(&args.output) == "png", "{}: a contact sheet is a .png file", args.output.display());
    let (stage, assets) = args.film.open()?;
    args.film.outputs(&stage, &assets, args.force).check_named(&args.output)?;
    let film = stage.film();
    let [width, height] = args.size.unwrap_or(picture::natural_size(film, 320));
    let mut options = SheetOptions::new(film, args.picture.options([width, height]));
    if let Some(shot) = args.shot.map(|name| load::shot(film, &name)).transpose()? {
        options.shots = shot..shot + 1;
    }
    if args.findings {
        let mark = |finding: shotlist_check::Finding| {
            (film.rate().time_of(finding.frame).max(film.shots()[finding.shot].start), finding.code.to_owned())
        };
        options.marks = shotlist_check::check(&stage, &assets).into_iter().map(mark).collect();
    }
    let shots = options.shots.len();
    options.per_shot = args.per_shot.unwrap_or(if shots > 60 { 1 } else { 3 });
    let card_shape = f64::from(options.per_shot) * f64::from(width) / (f64::from(height) + 72.0);
    options.columns = args.columns.unwrap_or((1.3 * shots as f64 / card_shape).sqrt().round() as u32);
    let size @ [width, height] = options.size();
    ensure!(
        width.max(height) <= Options::MAX_SIDE && u64::from(width) * u64::from(height) <= Options::MAX_PIXELS,
        "the sheet would be {width}x{height} pixels, which is too large; use --shot, or a smaller --size or --per-shot"
    );

    let mut encoder = Encoder::create(&args.output, Encoding::new(Format::Png, size, film.rate()))?;
    let progress = picture::progress(shots as u64 * u64::from(options.per_shot));
    encoder.push(contact_sheet(&stage, &assets, &options, || progress.inc(1))?.rgb())?;
    progress.finish_and_clear();
    encoder.finish()?;
    print::message(format_args!("wrote {}: {width}x{height}", args.output.display()));
    Ok(ExitCode::SUCCESS)
}
