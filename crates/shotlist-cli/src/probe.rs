//! `shotlist probe`.

use crate::load::{self, FilmArgs};
use crate::print;
use serde_json::{Value, json};
use shotlist::inspect::{Note, NoteKind};
use shotlist::{Frame, Reading, SphereReading, Stage, Time};
use shotlist_math::lens;
use std::io::{self, Write};
use std::process::ExitCode;

/// Show where everything lands on screen, without rendering
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist probe film.toml --at chase.start")]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    /// A time: seconds, frames (36f), a timecode, a cue or a shot's edge. May be repeated
    #[arg(long, value_name = "TIME", required = true, allow_hyphen_values = true)]
    at: Vec<String>,
    /// List the parts of actors too
    #[arg(long)]
    parts: bool,
    /// Print one JSON object for each time, with every actor and part
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (stage, _) = args.film.open()?;
    let times = args.at.iter().map(|text| load::time(stage.film(), text)).collect::<anyhow::Result<Vec<_>>>()?;
    let mut frame = stage.frame();
    print::data(|out| {
        for time in times {
            stage.sample(time, &mut frame);
            if args.json {
                print::json(out, &describe(&stage, time, &frame))
            } else {
                table(out, &stage, time, &frame, args.parts)
            }?;
        }
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The code that `check` has for it.
fn note_name(note: &Note) -> &'static str {
    match note.kind {
        NoteKind::UnreachableMark => "unreachable-mark",
        NoteKind::Overhead => "aim-overhead",
        NoteKind::TargetAtEye => "target-at-eye",
        NoteKind::LensClamped => "lens-clamped",
        NoteKind::SecondTarget => "second-target",
        NoteKind::TargetsInLine => "targets-in-line",
    }
}

fn note_owner<'a>(stage: &'a Stage, note: &Note) -> &'a str {
    note.actor.map_or("camera", |actor| &stage.film().actors()[actor].name)
}

fn describe(stage: &Stage, time: Time, frame: &Frame) -> Value {
    let film = stage.film();
    let sphere = |sphere: SphereReading| {
        let light = sphere.illumination;
        json!({
            "radii": sphere.radii, "inside": sphere.angular_radius.is_none(), "angular_radius": sphere.angular_radius,
            "limb": { "left": sphere.limb[0], "top": sphere.limb[1], "right": sphere.limb[2], "bottom": sphere.limb[3] },
            "light": sphere.light, "elongation": light.map(|light| light.elongation), "clearance": light.map(|light| light.clearance),
            "phase": light.map(|light| light.phase), "lit": light.map(|light| light.lit),
        })
    };
    let actor = |(index, actor): (usize, &shotlist::Actor)| {
        let reading = stage.probe(frame, index);
        let mut value = json!({
            "screen": reading.screen, "range": reading.range, "width": reading.width, "projected_width": reading.projected_width,
            "visible": frame.actors[index].visible, "in_frame": reading.in_frame, "sphere": reading.sphere.map(sphere),
        });
        if let Some(face) = stage.face(frame, index) {
            value["face"] =
                json!({ "screen": face.screen, "height": face.height, "seen": face.seen, "angle": face.angle });
        }
        (actor.name.clone(), value)
    };
    let note = |note: &Note| json!({ "of": note_owner(stage, note), "kind": note_name(note), "degrees": note.value });
    let sharp =
        lens::depth_of_field(frame.lens.focal, frame.lens.f_number, frame.lens.focus.unwrap_or(f64::INFINITY), 1080.0);
    json!({
        "time": time.seconds(), "frame": film.rate().frame_at(time), "shot": film.shots()[frame.shot].name,
        "lens": { "fov": frame.lens.fov, "focal": frame.lens.focal, "focus": frame.lens.focus, "sharp": [sharp.near, sharp.far] },
        "actors": film.actors().iter().enumerate().map(actor).collect::<serde_json::Map<_, _>>(),
        "solvers": frame.notes.iter().map(note).collect::<Value>(),
    })
}

fn distance(metres: f64) -> String {
    match metres {
        f64::INFINITY => "infinity".to_owned(),
        1.5e10.. => format!("{:.3} au", metres / 149_597_870_700.0),
        1e4.. => format!("{:.1} km", metres / 1e3),
        _ => format!("{metres:.3} m"),
    }
}

fn mark(mark: Option<[f64; 2]>) -> String {
    mark.map_or_else(|| "behind".to_owned(), |[x, y]| format!("{x:.3}, {y:.3}"))
}

fn table(out: &mut impl Write, stage: &Stage, time: Time, frame: &Frame, parts: bool) -> io::Result<()> {
    let (film, lens) = (stage.film(), frame.lens);
    let ([x, y, z], [yaw, pitch, roll]) = (frame.camera.position, print::angles(frame.camera.rotation));
    let sharp = lens::depth_of_field(lens.focal, lens.f_number, lens.focus.unwrap_or(f64::INFINITY), 1080.0);
    writeln!(
        out,
        "{:.3} s, frame {:.2}, shot {}",
        time.seconds(),
        film.rate().frame_at(time),
        print::plain(&film.shots()[frame.shot].name)
    )?;
    writeln!(out, "camera  [{x:.3}, {y:.3}, {z:.3}], yaw {yaw:.2}°, pitch {pitch:.2}°, roll {roll:.2}°")?;
    writeln!(
        out,
        "lens    {:.2}°, {:.2} mm, f/{:.1}, sharp at 1080p from {} to {}\n",
        lens.fov,
        lens.focal,
        lens.f_number,
        distance(sharp.near),
        distance(sharp.far)
    )?;

    let listed = film.actors().iter().enumerate().filter(|(_, actor)| parts || actor.owner.is_none());
    let rows: Vec<(String, usize, Reading)> =
        listed.map(|(index, actor)| (print::plain(&actor.name), index, stage.probe(frame, index))).collect();
    let width = rows.iter().map(|row| row.0.chars().count()).fold("sphere".len(), usize::max).min(200);
    writeln!(out, "{:width$}  {:>16}  {:>14}  {:>13}  seen", "actor", "mark", "range", "nominal width")?;
    for (name, index, reading) in &rows {
        let seen = match (frame.actors[*index].visible, reading.in_frame) {
            (false, _) => "hidden",
            (true, true) => "in frame",
            (true, false) => "out of frame",
        };
        writeln!(
            out,
            "{name:width$}  {:>16}  {:>14}  {:>13.4}  {seen}",
            mark(reading.screen),
            distance(reading.range),
            reading.width
        )?;
    }
    for (index, (name, face)) in
        rows.iter().filter_map(|(name, actor, _)| Some((name, stage.face(frame, *actor)?))).enumerate()
    {
        if index == 0 {
            writeln!(
                out,
                "\n{:width$}  {:>16}  {:>14}  {:>13}  off the lens",
                "face", "eyes", "head's height", "share seen"
            )?;
        }
        writeln!(
            out,
            "{name:width$}  {:>16}  {:>14.3}  {:>13.2}  {:.0}°",
            mark(face.screen),
            face.height,
            face.seen,
            face.angle
        )?;
    }

    for (index, (name, sphere)) in
        rows.iter().filter_map(|(name, _, reading)| Some((name, reading.sphere?))).enumerate()
    {
        if index == 0 {
            let limb = "limb left, top, right, bottom";
            writeln!(
                out,
                "\n{:width$}  {:>10}  {:>8}  {limb:>31}  {:>14}  elongation  clearance",
                "sphere", "radii", "radius", "light"
            )?;
        }
        let degrees = |angle: Option<f64>, missing: &str| {
            angle.map_or_else(|| missing.to_owned(), |angle| format!("{angle:.2}°"))
        };
        let limb = sphere.limb.map(|edge| edge.map_or_else(|| "-".to_owned(), |edge| format!("{edge:.3}"))).join(", ");
        let [elongation, clearance] =
            [sphere.illumination.map(|light| light.elongation), sphere.illumination.map(|light| light.clearance)]
                .map(|angle| degrees(angle, "-"));
        let (radii, radius, light) = (sphere.radii, degrees(sphere.angular_radius, "inside"), mark(sphere.light));
        writeln!(
            out,
            "{name:width$}  {radii:>10.3}  {radius:>8}  {limb:>31}  {light:>14}  {elongation:>10}  {clearance:>9}"
        )?;
    }
    frame.notes.iter().try_for_each(|note| {
        writeln!(out, "\n{}: {} ({:.3}°)", print::plain(note_owner(stage, note)), note_name(note), note.value)
    })
}
