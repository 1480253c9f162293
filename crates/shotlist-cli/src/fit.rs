//! `shotlist fit`: screen beats, or a straight line, from a track.

mod destination;

use crate::measure::count_faults;
use crate::measure::options::RangeOptions;
use crate::parse::{self, between, metres};
use crate::print;
use anyhow::{Context, Result, bail};
use destination::Destination;
use serde_json::{Value, json};
use shotlist_match::{Beats, Goal, Line, Placement, Residuals, Row, Sighting, Timing, Track};
use shotlist_math::Interpolation;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

/// Fit screen beats, or a straight line, to a track
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shotlist fit reference.json --length 60 --line\n  shotlist fit reference.json --film film.toml --shot pass --actor ship --write"
)]
pub struct Args {
    /// A .json or .csv file, as `shotlist track` writes
    track: PathBuf,
    /// Fit a straight pass, not screen beats
    #[arg(long)]
    line: bool,
    /// The rms miss to reach, in shares of the frame
    #[arg(long, value_name = "RMS", default_value_t = Goal::default().rms, value_parser = between(1e-6, 1.0))]
    tolerance: f64,
    /// The largest miss to allow on any one frame
    #[arg(long, value_name = "MISS", value_parser = between(1e-6, 1.0))]
    worst: Option<f64>,
    /// The rms miss to reach in the logarithm of range
    #[arg(long, value_name = "RMS", default_value_t = Goal::default().range, value_parser = between(1e-6, 100.0))]
    range_tolerance: f64,
    /// The most beats or keys to spend
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u16).range(2..=2000))]
    most: u16,
    /// How beats are joined [default: monotone]
    #[arg(long, value_parser = ["monotone", "catmull-rom", "linear"], conflicts_with = "line")]
    spline: Option<String>,
    /// Make the line pass through this frame's point
    #[arg(long, value_name = "FRAME", requires = "line")]
    pin: Option<i64>,
    /// Pool the line's advance as counted from this far before the middle of the pass
    #[arg(long, value_name = "METRES", requires = "line", value_parser = metres)]
    lead: Option<f64>,
    /// Only these frames of the track; B is not included [default: the shot's, or all]
    #[arg(long, value_name = "A..B", value_parser = parse::frames)]
    frames: Option<Range<i64>>,
    /// The track's frame on which the shot starts [default: A of --frames, or where it starts in the film, or the first row]
    #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
    start: Option<i32>,
    /// Follow this landmark, or the middle of these twins, and not the centroid
    #[arg(long, value_name = "LANDMARK")]
    follow: Option<String>,
    /// Use transient, saturated and truncated rows too
    #[arg(long)]
    all_rows: bool,
    /// Take the frames, the lens and the camera from a shot of this film
    #[arg(long, requires = "actor")]
    film: Option<PathBuf>,
    /// That shot, if the film has several
    #[arg(long, value_name = "NAME", requires = "film")]
    shot: Option<String>,
    /// The actor to place [default: subject]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Make the fit that actor's position in the film, keeping its comments
    #[arg(long, requires = "film")]
    write: bool,
    /// Print the fit and its residuals as one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranging: RangeOptions,
}

/// Either kind of fit.
struct Fitted {
    placement: Placement,
    /// The residuals of each stage, by its JSON key and its description. The last is of what is written.
    stages: Vec<(&'static str, String, Residuals)>,
    json: Value,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let track = Track::load(&args.track)?;
    let actor = args.actor.as_deref().unwrap_or("subject");
    let start = args.start.map(i64::from).or(args.frames.as_ref().map(|frames| frames.start));
    let destination = args
        .film
        .as_ref()
        .map(|film| Destination::open(film, args.shot.as_deref(), actor, &track, start))
        .transpose()?;
    let sightings = sightings(&args, &track, destination.as_ref()).with_context(|| args.track.display().to_string())?;
    let timing = destination
        .as_ref()
        .map_or_else(|| Timing::new(start.unwrap_or(sightings[0].frame) as f64, None), Destination::timing);

    let mut goal = Goal::default();
    (goal.rms, goal.worst, goal.range, goal.most) =
        (args.tolerance, args.worst, args.range_tolerance, args.most.into());
    (goal.pin, goal.lead) = (args.pin, args.lead);
    goal.spline = match args.spline.as_deref() {
        Some("catmull-rom") => Interpolation::CatmullRom,
        Some("linear") => Interpolation::Linear,
        _ => Interpolation::Monotone,
    };
    let mut fitted = if args.line { line(&sightings, &goal, &timing) } else { beats(&sightings, &goal, &timing) }?;
    let residuals = fitted.stages[fitted.stages.len() - 1].2;
    for (key, description, Residuals { rms, worst, worst_frame, range, .. }) in &fitted.stages {
        print::message(format_args!(
            "{description}: rms {rms:.4}, worst {worst:.4} on frame {worst_frame}, range rms {:.1}%",
            100.0 * range
        ));
        fitted.json[key] = json!({ "rms": rms, "worst": worst, "worst_frame": worst_frame, "range": range });
    }
    if !goal.is_met(&residuals) {
        let hint = if args.line {
            "the subject, as measured, is not on a straight line; beats can follow it"
        } else {
            "loosen it, or raise --most"
        };
        print::message(format_args!("warning: that is outside the tolerance: {hint}"));
    }
    if let Some(destination) = destination.filter(|_| args.write) {
        print::message(format_args!(
            "wrote {}",
            destination.write(&fitted.placement, &sightings, &residuals)?.display()
        ));
    }
    let toml = fitted.placement.to_toml(actor);
    (fitted.json["rows"], fitted.json["met"]) = (sightings.len().into(), goal.is_met(&residuals).into());
    fitted.json["toml"] = toml.as_str().into();
    print::data(|out| Ok(if args.json { print::json(out, &fitted.json) } else { out.write_all(toml.as_bytes()) }?))?;
    Ok(ExitCode::SUCCESS)
}

fn sightings(args: &Args, track: &Track, destination: Option<&Destination>) -> Result<Vec<Sighting>> {
    if track.rows().is_empty() {
        bail!("the track has no rows");
    }
    let mut survey = args.ranging.survey().unwrap_or_default();
    let is_spanned = survey.pair.as_ref().is_some_and(|pair| pair.span.is_some());
    if survey.length.is_none() && !is_spanned && track.rows().iter().all(|row| row.range.is_none()) {
        let length = destination
            .and_then(Destination::length)
            .context("a size in the frame needs a size in metres to give a range: add --length")?;
        print::message(format_args!("taking the subject to be {length} m wide, the actor's longest side"));
        (survey.length, survey.projected) = (Some(length), args.ranging.projected);
    }
    (survey.follow, survey.keep_faulty) = (args.follow.clone(), args.all_rows);
    survey.frames = args.frames.clone().or(destination.map(Destination::frames));
    let plain = args.ranging.view(track);
    let view =
        |row: &Row| destination.map_or_else(|| plain(row), |destination| destination.view(row.frame, &args.ranging));
    let sightings = track.sightings(&survey, &view)?;

    let asked = track
        .rows()
        .iter()
        .zip(track.faults())
        .filter(|(row, _)| survey.frames.as_ref().is_none_or(|f| f.contains(&row.frame)));
    let faults: Vec<_> = asked.filter(|(row, _)| row.subject.is_some()).map(|(_, fault)| fault).collect();
    let seen = [vec![format!("{} rows have a subject", faults.len())], count_faults(&faults)].concat().join(", ");
    let (Some(first), Some(last)) = (sightings.first(), sightings.last()) else {
        let frames = survey.frames.map(|frames| format!(" in frames {frames:?}")).unwrap_or_default();
        bail!(
            "no row{frames} is usable: {seen}; see {}",
            if faults.is_empty() { "--frames" } else { "--all-rows and --follow" }
        );
    };
    print::message(format_args!("{seen}"));
    let paired = sightings.iter().filter(|sighting| sighting.from_pair).count();
    let paired = if paired > 0 { format!(", {paired} of them by the pair") } else { String::new() };
    print::message(format_args!(
        "fitting {} rows, from frame {} at {:.1} m to frame {} at {:.1} m{paired}",
        sightings.len(),
        first.frame,
        first.range,
        last.frame,
        last.range
    ));
    Ok(sightings)
}

fn beats(sightings: &[Sighting], goal: &Goal, timing: &Timing) -> Result<Fitted> {
    let fit = Beats::fit(sightings, goal)?;
    let beats = fit
        .beats
        .iter()
        .map(|beat| json!({ "frame": beat.frame, "x": beat.mark[0], "y": beat.mark[1], "range": beat.range }));
    let description = format!("{} beat{}", fit.beats.len(), if fit.beats.len() == 1 { "" } else { "s" });
    Ok(Fitted {
        placement: fit.placement(timing),
        stages: vec![("residuals", description, fit.residuals)],
        json: json!({ "beats": Value::from_iter(beats) }),
    })
}

fn line(sightings: &[Sighting], goal: &Goal, timing: &Timing) -> Result<Fitted> {
    let fit = Line::fit(sightings, goal)?;
    let advance = fit.advance.iter().map(|(frame, value)| json!({ "frame": frame, "value": value }));
    print::message(format_args!("the points stray from the line by {:.2}% of its length", 100.0 * fit.sideways));
    Ok(Fitted {
        placement: fit.placement(timing),
        stages: vec![
            ("at_range", "at the measured ranges".into(), fit.at_range),
            ("pooled", "pooled and splined".into(), fit.pooled),
            ("residuals", format!("as written, with {} keys", fit.advance.len()), fit.residuals),
        ],
        json: json!({ "anchor": fit.anchor, "direction": fit.direction, "advance": Value::from_iter(advance), "sideways": fit.sideways }),
    })
}
