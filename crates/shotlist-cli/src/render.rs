//! `shotlist render`.

use crate::load::{self, FilmArgs};
use crate::output::{self, ForceArgs};
use crate::picture::{self, PictureArgs};
use crate::{files, parse, print};
use anyhow::{Context, bail, ensure};
use shotlist::{Film, Stage, Time, World};
use shotlist_render::{Draft, Encoder, Encoding, Ffmpeg, Format, Picture, Renderer, frame_name, mix_to_wav};
use shotlist_scene::Assets;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

/// Render a preview: a video, a GIF, one picture, a folder of frames, or the sound
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shotlist render film.toml -o film.mp4
  shotlist render film.toml --shot chase --size 640x360 -o chase.gif
  shotlist render film.toml --at 'chase.start + 1' --samples 32 -o still.png")]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    /// A .mp4, .gif, .png or .wav file, or a folder (DIR/) for PNG files numbered by frame
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// The picture's size in pixels [default: the film's shape, 1280 on the longer side]
    #[arg(long, value_name = "WxH", value_parser = parse::size)]
    size: Option<[u32; 2]>,
    /// Only this shot
    #[arg(long, value_name = "NAME")]
    shot: Option<String>,
    /// Only the film's frames from A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = parse::frames)]
    frames: Option<Range<i64>>,
    /// Only this time in the film: seconds, frames (36f), a timecode, a cue or a shot's edge
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, conflicts_with = "frames")]
    at: Option<String>,
    #[command(flatten)]
    picture: PictureArgs,
    /// The ffmpeg to encode an MP4 with [default: the one on PATH, if any]
    #[arg(long, value_name = "PROGRAM")]
    ffmpeg: Option<OsString>,
    /// Use the built-in MP4 encoder even if there is an ffmpeg
    #[arg(long, conflicts_with = "ffmpeg")]
    no_ffmpeg: bool,
}

/// The part of the film to render.
struct Selection {
    frames: Range<i64>,
    /// With `--at`, the exact time of the only frame.
    at: Option<Time>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (started, format) = (Instant::now(), format(&args.output)?);
    let (stage, assets) = args.film.open()?;
    let (film, output) = (stage.film(), &args.output);
    let outputs = args.film.outputs(&stage, &assets, args.force);
    outputs.check_named(output)?;
    let Selection { mut frames, at } = select(film, &args)?;
    let origin = at.unwrap_or(film.rate().time_of(frames.start));
    let span = origin..origin + (film.rate().time_of(frames.end) - film.rate().time_of(frames.start));
    let Some(format) = format else {
        mix(&stage, &assets, &span, output)?;
        print::message(format_args!("wrote {}: {:.2} s of sound", output.display(), (span.end - origin).seconds()));
        return Ok(ExitCode::SUCCESS);
    };
    if format == Format::Png && frames.end - frames.start > 1 {
        ensure!(args.frames.is_none(), "a .png holds one frame; for several, name a folder, as in `-o frames/`");
        print::message(format_args!(
            "note: a .png holds one frame, so this is frame {}; --at picks another",
            frames.start
        ));
        frames.end = frames.start + 1;
    }

    let [width, height] = args.size.unwrap_or(picture::natural_size(film, 1280));
    let mut renderer = Renderer::new(&stage, &assets, args.picture.options([width, height]))?;
    let mut encoding = Encoding::new(format, [width, height], film.rate());
    encoding.first_frame = frames.start;
    if format == Format::Mp4 {
        encoding.ffmpeg = find_ffmpeg(&args)?;
        if width % 2 + height % 2 > 0 {
            let [width, height] = [width, height].map(|side| side.next_multiple_of(2));
            print::message(format_args!(
                "note: an MP4 needs an even size, so the picture is padded to {width}x{height}"
            ));
        }
    }
    let time_of = |frame: i64| at.unwrap_or(film.rate().time_of(frame));
    let (mut picture, mut unnamed) = (Picture::default(), Vec::new());
    if format == Format::Frames {
        unnamed.extend(frames.clone().map(|frame| output.join(frame_name(frame))));
        outputs.check_unnamed(&unnamed, |index| {
            renderer.render(time_of(frames.start + index as i64), &mut picture);
            Ok(shows(&unnamed[index], [width, height], picture.rgb()))
        })?;
    }
    // Some editors and players cannot read the built-in encoder's Opus, so they get the mix beside the video too.
    let sound_beside = encoding.ffmpeg.is_none().then(|| output.with_extension("wav"));
    let mut encoder = Encoder::create(output, encoding)?;
    let has_sound = stage.sounds().iter().any(|sound| sound.start < span.end && sound.end > span.start);
    let mut copy = None;
    if let Some(soundtrack) = encoder.soundtrack().filter(|_| has_sound) {
        mix(&stage, &assets, &span, &soundtrack)
            .with_context(|| format!("cannot give {} its sound", output.display()))?;
        if let Some(file) = sound_beside {
            let is_same = |_| Ok(output::holds(&file, &std::fs::read(&soundtrack)?));
            outputs.check_unnamed(std::slice::from_ref(&file), is_same)?;
            let draft = Draft::file(&file)?;
            std::fs::copy(&soundtrack, draft.path()).with_context(|| format!("cannot write {}", file.display()))?;
            copy = Some((draft, file));
        }
    }

    let count = frames.end - frames.start;
    let progress = picture::progress(count as u64);
    for frame in frames {
        renderer.render(time_of(frame), &mut picture);
        encoder.push(picture.rgb())?;
        progress.inc(1);
    }
    progress.finish_and_clear();
    encoder.finish()?;
    output::remember(&unnamed);
    let (plural, seconds) = (if count == 1 { "" } else { "s" }, started.elapsed().as_secs_f64());
    print::message(format_args!(
        "wrote {}: {count} frame{plural} at {width}x{height}, in {seconds:.1} s",
        output.display()
    ));
    if let Some((draft, file)) = copy {
        draft.commit()?;
        print::message(format_args!(
            "note: its sound is Opus; for programs that cannot read that, it is also in {}",
            file.display()
        ));
        output::remember(&[file]);
    }
    Ok(ExitCode::SUCCESS)
}

/// The kind of pictures that an output's name asks for, or `None` if it asks for sound alone.
fn format(output: &Path) -> anyhow::Result<Option<Format>> {
    Ok(Some(match files::extension(output).as_str() {
        _ if output.to_string_lossy().ends_with(std::path::is_separator) => Format::Frames,
        "mp4" => Format::Mp4,
        "gif" => Format::Gif,
        "png" => Format::Png,
        "wav" => return Ok(None),
        _ if output.is_dir() => Format::Frames,
        _ => bail!(
            "{}: cannot render this kind of file; the kinds are .mp4, .gif, .png and .wav, or end a folder's name with /",
            output.display()
        ),
    }))
}

fn select(film: &Film, args: &Args) -> anyhow::Result<Selection> {
    let shot = args.shot.as_ref().map(|name| load::shot(film, name)).transpose()?;
    if let Some(text) = &args.at {
        let at = load::time(film, text)?;
        if let Some(shot) = shot.map(|shot| &film.shots()[shot]).filter(|shot| !(shot.start..shot.end).contains(&at)) {
            let name = print::plain(&shot.name);
            bail!("--at is a time in the film, and `{text}` is not in shot `{name}`; write it as `{name}.start + 1`");
        }
        let frame = film.rate().frame_containing(at).max(0);
        return Ok(Selection { frames: frame..frame + 1, at: Some(at) });
    }
    let (whole, what) = match shot {
        Some(shot) => (load::frames_of(film, shot), "that shot"),
        None => (0..film.frame_count(), "the film"),
    };
    ensure!(!whole.is_empty(), "{what} falls between two frames; --at can show it");
    let asked = args.frames.clone().unwrap_or(whole.clone());
    let frames = asked.start.max(whole.start)..asked.end.min(whole.end);
    ensure!(!frames.is_empty(), "--frames leaves nothing to render: {what} has frames {whole:?}");
    if asked.end > whole.end && asked.end < i64::MAX {
        print::message(format_args!("note: {what} has frames {whole:?}, so only {frames:?} are rendered"));
    }
    Ok(Selection { frames, at: None })
}

fn find_ffmpeg(args: &Args) -> anyhow::Result<Option<Ffmpeg>> {
    let Some(program) = &args.ffmpeg else { return Ok(if args.no_ffmpeg { None } else { Ffmpeg::find("ffmpeg") }) };
    let found = Ffmpeg::find(program);
    ensure!(found.is_some(), "--ffmpeg: {} is not a working ffmpeg", program.display());
    Ok(found)
}

/// Whether a file is a picture with exactly these pixels.
fn shows(file: &Path, size: [u32; 2], rgb: &[u8]) -> bool {
    image::image_dimensions(file).is_ok_and(|found| found == size.into())
        && image::open(file).is_ok_and(|old| old.as_rgb8().is_some_and(|old| old.as_raw() == rgb))
}

fn mix(stage: &Stage, assets: &Assets, span: &Range<Time>, file: &Path) -> anyhow::Result<()> {
    let report = mix_to_wav(stage, assets, span.clone(), file)?;
    // A file that could not even be measured has been warned of already.
    for fault in report.faults.iter().filter(|fault| assets.sound_length(&fault.file).is_ok()) {
        print::message(format_args!("warning: {fault}; it is silent from there on"));
    }
    if report.peak > 1.01 {
        let excess = 20.0 * report.peak.log10();
        print::message(format_args!(
            "warning: the sound is {excess:.1} dB too loud at its peak, so it is turned down there; lower a `gain`"
        ));
    }
    if report.crowded_out > 0 {
        print::message(format_args!("warning: too many sounds play at once, so {} were left out", report.crowded_out));
    }
    Ok(())
}
