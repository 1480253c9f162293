//! `shotlist compare`: signed errors between two sources, in bands.

mod report;

use crate::measure::options::MeasureOptions;
use crate::measure::source::{Source, is_same_rate};
use crate::measure::track_text;
use crate::output::{self, ForceArgs, Outputs};
use crate::parse::{self, between, named};
use crate::{files, load, print};
use anyhow::{Context, Result, bail};
use shotlist_match::{Comparison, Selection, Terms, Tolerance, Track};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

/// Compare a film, or its render, with a reference or a baseline
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shotlist compare film.toml reference.json --plot errors.png\n  shotlist compare film.toml baseline.csv --update"
)]
pub struct Args {
    /// A film, a video, a folder of numbered pictures or a track
    ours: PathBuf,
    /// Likewise
    reference: PathBuf,
    /// Only this shot of our film
    #[arg(long, value_name = "NAME", conflicts_with = "frames")]
    shot: Option<String>,
    /// Only these frames of ours; B is not included
    #[arg(long, value_name = "A..B", value_parser = parse::frames)]
    frames: Option<Range<i64>>,
    /// The reference's frame that is our frame 0
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    offset: i32,
    /// Report on these frames of ours under this name [default: a section for each shot]
    #[arg(long, value_name = "NAME=A..B", value_parser = named(parse::frames))]
    band: Vec<(String, Range<i64>)>,
    /// What passes, for position, width, angle, luminance, clipped or missing
    #[arg(long, value_name = "NAME=VALUE", value_parser = named(|text| between(0.0, 1000.0)(text)))]
    tolerance: Vec<(String, f64)>,
    /// Draw both tracks and the errors, to a .png or .svg file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Replace the reference, a baseline, with the whole film as it is now
    #[arg(long, conflicts_with_all = ["shot", "frames", "offset"])]
    update: bool,
    /// Print an object for each band, each section and the whole
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    measuring: MeasureOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (ours, reference) = (Source::open(&args.ours)?, Source::open(&args.reference)?);
    Source::check_options(&[&ours, &reference], &args.measuring)?;
    let is_baseline = ours.film().is_some() && reference.track().is_some_and(Track::is_baseline);
    if args.update && !is_baseline {
        bail!(
            "--update replaces a baseline with its film: give a film, then a track that `shotlist track` made from one"
        );
    }
    if let Some(plot) = args.plot.as_ref().filter(|plot| !["png", "svg"].contains(&&*files::extension(plot))) {
        bail!("{}: a plot is written as .png or .svg", plot.display());
    }
    let mut outputs = Outputs::new(args.force);
    if let Some(plot) = &args.plot {
        ours.protect(&args.ours, &mut outputs)?;
        reference.protect(&args.reference, &mut outputs)?;
        outputs.check_named(plot)?;
    }
    let frames = ours.frames(args.shot.as_deref(), args.frames.clone())?;
    let mut terms = Terms::default();
    (terms.offset, terms.sections) = (args.offset, sections(&args, &ours, &reference, &frames));
    terms.tolerance = tolerance(&args.tolerance, if is_baseline { Tolerance::BASELINE } else { Tolerance::FOOTAGE })?;

    let [our_track, their_track] = measure(&args, &ours, &reference, frames)?;
    let comparison = Comparison::new(&our_track, &their_track, &terms);
    let mut faults = Vec::new();
    if !comparison.compared_anything() {
        let [ours, theirs] = [&our_track, &their_track].map(|track| {
            let frames = track.examined();
            frames.first().zip(frames.last()).map_or("none".into(), |(first, last)| format!("{first}..{}", last + 1))
        });
        faults.push(format!(
            "nothing was measured on both sides: our frames are {ours} and the reference's {theirs}; see --offset"
        ));
    }
    let is_whole = args.shot.is_none() && args.frames.is_none() && args.offset == 0;
    if let (Some(now), Some(then)) = (our_track.frames, their_track.frames) {
        faults.extend(
            (is_baseline && is_whole && now != then).then(|| format!("the film has {now} frames, and had {then}")),
        );
    }

    if let Some(plot) = &args.plot {
        let bytes =
            if files::extension(plot) == "png" { comparison.to_png() } else { comparison.to_svg().into_bytes() };
        outputs.write(plot, &bytes)?;
    }
    if args.update {
        our_track.may_replace(&their_track).with_context(|| format!("{} is not replaced", args.reference.display()))?;
        output::update(&args.reference, track_text(&our_track, &args.reference).as_bytes())?;
        print::message(format_args!("{} is now the film as it stands", args.reference.display()));
    }
    let report = report::Report { comparison: &comparison, faults: &faults, examined: their_track.examined().len() };
    let text = if args.json { report.json() } else { report.table() };
    print::verdict(report.passed() || args.update, print::data(|out| Ok(out.write_all(text.as_bytes())?)))
}

/// Both tracks, with whichever is not yet a track measured like the other.
fn measure(args: &Args, ours: &Source, reference: &Source, frames: Range<i64>) -> Result<[Track; 2]> {
    let (offset, measuring, known) = (i64::from(args.offset), &args.measuring, reference.track().or(ours.track()));
    let method = measuring.method(known);
    let mut uncropped = method.clone();
    uncropped.detector.iter_mut().for_each(|detector| detector.crop = None);

    // Frames that the known track skips would be measured for nothing.
    let first = |source: &Source| source.track().and_then(|track| track.rows().first()).map(|row| row.frame);
    let (step, phase) =
        (known.map_or(1, Track::step), first(reference).map(|frame| frame - offset).or(first(ours)).unwrap_or(0));
    let our_track = ours.measure(&Selection::new(frames.clone(), step, phase), &uncropped, measuring, known)?;
    let end = our_track.examined().last().map_or(frames.end, |last| frames.end.min(last + 1));
    let theirs = Selection::new(frames.start + offset..end.saturating_add(offset), step, phase + offset);
    let their_track = reference.measure(&theirs, &method, measuring, Some(&our_track))?;

    if let Some((a, b)) = our_track.rate.zip(their_track.rate).filter(|&(a, b)| !args.update && !is_same_rate(a, b)) {
        bail!(
            "ours is at {a} fps and the reference at {b}, so their frames do not line up: track it again with --fps {a}"
        );
    }
    if let Some((a, b)) = our_track.aspect.zip(their_track.aspect).filter(|(a, b)| (a / b - 1.0).abs() > 0.02) {
        print::message(format_args!(
            "warning: our aspect is {a:.2} and the reference's {b:.2}; if it has bars, see --crop"
        ));
    }
    Ok([our_track, their_track])
}

fn sections(args: &Args, ours: &Source, reference: &Source, frames: &Range<i64>) -> Vec<(String, Range<i64>)> {
    let film = ours.film().map(|film| (film, 0)).or(reference.film().map(|film| (film, i64::from(args.offset))));
    let named = match film.filter(|_| args.band.is_empty()) {
        Some((film, offset)) => {
            let shot = |(index, shot): (usize, &shotlist::Shot)| {
                let frames = load::frames_of(film, index);
                (shot.name.clone(), frames.start - offset..frames.end - offset)
            };
            film.shots().iter().enumerate().map(shot).collect()
        }
        None if args.band.is_empty() => vec![("all".into(), frames.clone())],
        None => args.band.clone(),
    };
    named.into_iter().map(|(name, own)| (name, own.start.max(frames.start)..own.end.min(frames.end))).collect()
}

fn tolerance(changes: &[(String, f64)], mut tolerance: Tolerance) -> Result<Tolerance> {
    for (name, value) in changes {
        *match &**name {
            "position" => &mut tolerance.position,
            "width" => &mut tolerance.width,
            "angle" => &mut tolerance.angle,
            "luminance" => &mut tolerance.luminance,
            "clipped" => &mut tolerance.clipped,
            "missing" => &mut tolerance.missing,
            _ => bail!(
                "there is no tolerance `{name}`: there are position, width, angle, luminance, clipped and missing"
            ),
        } = *value;
    }
    Ok(tolerance)
}
