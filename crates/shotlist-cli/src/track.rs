//! `shotlist track`: measure footage or a film.

use crate::measure::options::{MeasureOptions, RangeOptions};
use crate::measure::source::Source;
use crate::measure::{count_faults, track_text};
use crate::output::{self, ForceArgs, Outputs};
use crate::{files, parse, print};
use anyhow::{Context, Result, bail};
use shotlist_match::{Fault, Selection, Track};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Measure where the subject is on each frame of a video, a folder of frames or a film
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shotlist track reference.mp4 -o reference.json\n  shotlist track film.toml --actor ship -o baseline.csv"
)]
pub struct Args {
    /// A video, a folder of numbered pictures, a film, or a track to convert
    source: PathBuf,
    /// Write to this .json or .csv file instead of printing JSON
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Only this shot of a film
    #[arg(long, value_name = "NAME", conflicts_with = "frames")]
    shot: Option<String>,
    /// Only these frames; B is not included
    #[arg(long, value_name = "A..B", value_parser = parse::frames)]
    frames: Option<Range<i64>>,
    /// Only every Nth frame
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    #[command(flatten)]
    measuring: MeasureOptions,
    #[command(flatten)]
    ranging: RangeOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let source = Source::open(&args.source)?;
    Source::check_options(&[&source], &args.measuring)?;
    let frames = source.frames(args.shot.as_deref(), args.frames.clone())?;
    let selection = Selection::new(frames, args.every.unwrap_or(1), 0);
    let (mut outputs, mut old) = (Outputs::new(args.force), None);
    if let Some(file) = &args.output {
        if !["json", "csv"].contains(&&*files::extension(file)) {
            bail!("{}: a track is written as .json or .csv", file.display());
        }
        source.protect(&args.source, &mut outputs)?;
        outputs.check_named(file)?;
        old = if outputs.is_forced() { None } else { existing(file)? };
        if let Some(reason) = old.as_ref().and_then(|old| differs_in_origin(old, &source, &args.source)) {
            outputs.refuse(file, &reason)?;
        }
    }
    let refusal =
        || format!("{} is not replaced without --force", args.output.as_deref().unwrap_or(Path::new("")).display());
    if let Some(old) = &old {
        selection.may_replace(old, source.film().map(shotlist::Film::frame_count)).with_context(refusal)?;
    }

    let mut track = source.measure(&selection, &args.measuring.method(None), &args.measuring, None)?;
    if let Source::Track(_) = source {
        if args.frames.is_some() || args.every.is_some() {
            bail!("a track is converted whole: give --frames to `compare` or `fit` instead");
        }
        track.rate = args.measuring.fps.or(track.rate);
    }
    if let Some(survey) = args.ranging.survey() {
        let view = args.ranging.view(&track);
        track.set_ranges(&survey, &view)?;
    }
    if let Some(old) = &old {
        track.may_replace(old).with_context(refusal)?;
    }
    match &args.output {
        // A baseline is there to be measured again, on any machine that has its film.
        Some(file) if old.is_some_and(|old| old.is_baseline()) => {
            output::update(file, track_text(&track, file).as_bytes())?
        }
        Some(file) => outputs.write(file, track_text(&track, file).as_bytes())?,
        None => print::data(|out| Ok(out.write_all(track.to_json().as_bytes())?))?,
    }
    summarise(&track);
    Ok(ExitCode::SUCCESS)
}

/// Loads the track that an output would replace. An output that holds anything else is refused.
fn existing(output: &Path) -> Result<Option<Track>> {
    let has_content = output.metadata().is_ok_and(|file| file.len() > 0);
    let old = has_content.then(|| Track::load(output)).transpose();
    old.context("the output is there already, and is not a track to replace; choose another, or add --force")
}

/// If an old track was not measured from the same thing as the new one will be, says what it is instead.
///
/// Footage is usually kept out of the repository, so its track may be the only record of it.
fn differs_in_origin(old: &Track, source: &Source, path: &Path) -> Option<String> {
    let (is_baseline, name) = match source.track() {
        Some(track) => (track.is_baseline(), track.source.as_str().into()),
        None => (source.film().is_some(), path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()),
    };
    if old.method.is_none() && source.track().is_none() {
        Some("which is a track that Shotlist did not measure".into())
    } else if old.is_baseline() {
        (!is_baseline).then(|| "which is the baseline of a film".into())
    } else {
        (is_baseline || old.source != name).then(|| format!("which is a track of `{}`", print::plain(&old.source)))
    }
}

fn summarise(track: &Track) {
    let (faults, detected) = (track.faults(), track.rows().iter().filter(|row| row.subject.is_some()).count());
    let counts = [vec![format!("a subject on {detected}")], count_faults(&faults)].concat();
    print::message(format_args!("{} frames: {}", track.examined().len(), counts.join(", ")));
    let shares = track.rows().iter().filter_map(|row| Some((row.clipped?, row.frame)));
    if let Some((share, frame)) = shares.rev().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(share, _)| *share >= 0.01) {
        print::message(format_args!("{:.0}% of frame {frame} is burnt out to white", 100.0 * share));
    }
    let is_from_pictures = track.method.as_ref().is_some_and(|method| method.actor.is_none());
    if is_from_pictures && detected == 0 {
        print::message("warning: nothing was found: try a lower --threshold or --floor, or --dark");
    } else if is_from_pictures && 2 * faults.iter().filter(|fault| **fault == Some(Fault::Saturated)).count() > detected
    {
        print::message(
            "warning: the background seems to be lit: try a higher --threshold, --dark or --color; for a film, --actor",
        );
    }
}
