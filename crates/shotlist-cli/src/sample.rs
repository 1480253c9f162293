//! `shotlist sample`.

use crate::load::{self, FilmArgs};
use crate::{parse, print};
use serde_json::{Map, Value, json};
use shotlist::{Frame, LightKind, Stage, Time};
use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

/// Print the state of a film at given times: camera, lens, actors, signals and effects
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist sample film.toml --at 1.5 --at 'chase.end - 2f' --json")]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    /// A time: seconds, frames (36f), a timecode, a cue or a shot's edge. May be repeated
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    at: Vec<String>,
    /// Frames A up to but not including B, after any --at. With neither option, every frame
    #[arg(long, value_name = "A..B", value_parser = parse::frames)]
    frames: Option<Range<i64>>,
    /// Print everything, as one JSON object a line
    #[arg(long)]
    json: bool,
    /// Add each character's standard bones and morph weights to the JSON
    #[arg(long)]
    bones: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (stage, _) = args.film.open()?;
    let film = stage.film();
    let times = args.at.iter().map(|text| load::time(film, text)).collect::<anyhow::Result<Vec<_>>>()?;
    let frames = match args.frames {
        Some(Range { start, end: i64::MAX }) => start..film.frame_count(),
        Some(frames) => frames,
        None if times.is_empty() => 0..film.frame_count(),
        None => 0..0,
    };
    let mut frame = stage.frame();
    print::data(|out| {
        for time in times.into_iter().chain(frames.map(|number| film.rate().time_of(number))) {
            stage.sample(time, &mut frame);
            if args.json || args.bones {
                print::json(out, &describe(&stage, time, &frame, args.bones))?;
            } else {
                let ([x, y, z], [yaw, pitch, roll]) = (frame.camera.position, print::angles(frame.camera.rotation));
                let (shot, fov) = (print::plain(&film.shots()[frame.shot].name), frame.lens.fov);
                let camera =
                    format!("[{x:.3}, {y:.3}, {z:.3}]  yaw {yaw:.2} pitch {pitch:.2} roll {roll:.2}  fov {fov:.2}");
                writeln!(out, "{:9.3} s  {shot}  camera {camera}", time.seconds())?;
            }
        }
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}

fn by_name<'a>(
    names: impl IntoIterator<Item = &'a String>,
    values: impl IntoIterator<Item = Value>,
) -> Map<String, Value> {
    names.into_iter().cloned().zip(values).collect()
}

fn describe(stage: &Stage, time: Time, frame: &Frame, with_bones: bool) -> Value {
    let (film, lens) = (stage.film(), frame.lens);
    let name = |actor: usize| &film.actors()[actor].name;
    let actor = |(index, actor): (usize, &shotlist::ActorState)| {
        let mut value = json!({
            "position": actor.pose.position, "rotation": actor.pose.rotation, "visible": actor.visible,
            "screen": frame.screen(index), "range": frame.range(index),
            "scale": actor.scale, "held": actor.held, "color": actor.surface.color, "emission": actor.surface.emission,
        });
        let bones = if with_bones { stage.bones(frame, index) } else { Vec::new() };
        if !bones.is_empty() {
            let bone = |(name, pose): (&'static str, shotlist::Pose)| {
                (name, json!({ "position": pose.position, "rotation": pose.rotation }))
            };
            value["bones"] = bones.into_iter().map(bone).collect();
            value["morphs"] = stage.morphs(frame, index).into_iter().collect();
        }
        value
    };
    let light = |light: &shotlist::Light| {
        let (towards, position) = match light.kind {
            LightKind::Sun { towards, .. } => (Some(towards), None),
            LightKind::Point { position } => (None, Some(position)),
            _ => (None, None),
        };
        let mut value = json!({ "actor": light.actor.map(name), "towards": towards, "position": position, "color": light.color, "intensity": light.intensity });
        if let Some(cone) = light.cone {
            value["cone"] = json!({ "direction": cone.direction, "inner": cone.inner, "outer": cone.outer });
        }
        value
    };
    let title = |title: &shotlist::TitleState| json!({ "screen": title.screen, "opacity": title.opacity, "scale": title.scale });
    let clip = |clip: &shotlist::ClipState| json!({ "actor": name(clip.actor), "clip": film.clips()[clip.name], "time": clip.time, "weight": clip.weight });
    let sound = |state: &shotlist::SoundState| {
        let sound = &stage.sounds()[state.sound];
        json!({ "name": sound.name, "file": sound.file.to_string_lossy(), "position": state.position, "gain": state.gain, "rate": state.rate })
    };
    let subtitle = |&index: &usize| {
        let line = &film.subtitles()[index];
        json!({ "language": film.languages()[line.language], "text": line.text, "speaker": line.speaker })
    };
    let options = film.choice_at(frame.time).into_iter().flat_map(|choice| &choice.options);
    let said = film.lines().iter().filter(|line| (line.start..line.end).contains(&frame.time));
    json!({
        "time": time.seconds(),
        "frame": film.rate().frame_at(time),
        "shot": film.shots()[frame.shot].name,
        "camera": { "position": frame.camera.position, "rotation": frame.camera.rotation },
        "lens": {
            "fov": lens.fov, "focal": lens.focal, "f_number": lens.f_number, "focus": lens.focus,
            "shutter": lens.shutter, "exposure": lens.exposure,
        },
        "actors": by_name(film.actors().iter().map(|actor| &actor.name), frame.actors.iter().enumerate().map(actor)),
        "signals": by_name(film.signals(), frame.signals.iter().map(|&value| value.into())),
        "effects": by_name(film.effects(), frame.effects.iter().map(|effect| effect.value.into())),
        "titles": by_name(film.titles().iter().map(|title| &title.name), frame.titles.iter().map(title)),
        "lights": frame.lights.iter().map(light).collect::<Value>(),
        "clips": frame.clips.iter().map(clip).collect::<Value>(),
        "sounds": frame.sounds.iter().map(sound).collect::<Value>(),
        "lines": said.map(|line| json!({ "id": line.id, "who": line.who, "text": line.text })).collect::<Value>(),
        "options": options.map(|option| json!({ "id": option.id, "text": option.text })).collect::<Value>(), "subtitles": frame.subtitles.iter().map(subtitle).collect::<Value>(),
    })
}
