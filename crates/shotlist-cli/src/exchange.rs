//! The side of `import` and `export` that speaks glTF, OpenTimelineIO, EDL and `.chan`.

use crate::export::Job;
use crate::files::{self, Scope};
use crate::{load, parse, print};
use anyhow::{Context, Result, bail};
use shotlist::{Disk, Rate, Source, Timecode};
use shotlist_exchange::{Export, Import, RotationOrder, chan, edl, gltf, otio};
use std::path::{Component, Path};

const GLTF: &[&str] = &["glb", "gltf"];
const CAMERAS: &[&str] = &["glb", "gltf", "chan"];
const EDITORS: &[&str] = &["otio", "edl"];

#[derive(clap::Args)]
#[group(id = "exchange-import")]
#[command(next_help_heading = "glTF and .chan")]
pub struct ImportOptions {
    /// The film's rate [default: the one that a glTF file's keys fall on, or 24]
    #[arg(long, value_parser = parse::rate)]
    fps: Option<Rate>,
    /// The film's aspect [default: a glTF camera's own, or 16:9]
    #[arg(long, value_parser = parse::aspect)]
    aspect: Option<f64>,
    /// glTF: only this camera
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// glTF: only this animation [default: all at once]
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// glTF: also stand the file's geometry in the film, as the actor `set`
    #[arg(long)]
    set: bool,
    /// .chan: the axes in the order that they are turned about [default: ZXY, as in Nuke]
    #[arg(long, value_name = "ORDER")]
    rotation_order: Option<RotationOrder>,
}

impl ImportOptions {
    pub fn scopes(&self) -> Vec<Scope> {
        vec![
            ("--fps", self.fps.is_some(), CAMERAS),
            ("--aspect", self.aspect.is_some(), CAMERAS),
            ("--camera", self.camera.is_some(), GLTF),
            ("--animation", self.animation.is_some(), GLTF),
            ("--set", self.set, GLTF),
            ("--rotation-order", self.rotation_order.is_some(), &["chan"]),
        ]
    }
}

pub fn import(file: &Path, output: &Path, options: &ImportOptions) -> Result<()> {
    let kind = files::extension(file);
    let mut import = Import::default();
    (import.rate, import.aspect, import.order) =
        (options.fps, options.aspect, options.rotation_order.unwrap_or_default());
    (import.camera, import.animation) = (options.camera.clone(), options.animation.clone());
    if options.set {
        shotlist_scene::Gltf::open(file)?;
        import.set = Some(path_from(output, file)?);
    }
    let imported = if kind == "chan" {
        let name = || file.display().to_string();
        let bytes = Disk.read(file).with_context(name)?;
        if bytes.len() > shotlist::limits::FILE_BYTES {
            bail!("{}: it is larger than the limit of {} MiB", name(), shotlist::limits::FILE_BYTES >> 20);
        }
        let imported = chan::import(&file.file_stem().unwrap_or_default().to_string_lossy(), &bytes, &import)
            .with_context(name)?;
        print::message(format_args!(
            "read at {} fps, in the rotation order {}",
            import.rate.unwrap_or_default(),
            import.order
        ));
        imported
    } else {
        gltf::import(file, &import)?
    };
    write(output, imported.film.as_bytes(), &imported.warnings)
}

#[derive(clap::Args)]
#[group(id = "exchange-export")]
#[command(next_help_heading = "glTF, OpenTimelineIO, EDL and .chan")]
pub struct ExportOptions {
    /// glTF: add one more camera, which makes the cuts
    #[arg(long)]
    cut_camera: bool,
    /// OTIO, EDL: where the film starts on the timeline [default: 00:00:00:00]
    #[arg(long, value_name = "TIMECODE")]
    start: Option<String>,
    /// OTIO, EDL: a render of the whole film, as the editor should find it
    #[arg(long, value_name = "PATH")]
    media: Option<String>,
    /// EDL: drop-frame timecode, at 29.97 or 59.94
    #[arg(long)]
    drop_frame: bool,
    /// .chan: this actor's move, not the camera's
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// .chan: the number of the first line [default: its frame in the film]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    first_frame: Option<i32>,
    /// .chan: the axes in the order that they are turned about [default: ZXY, as in Nuke]
    #[arg(long, value_name = "ORDER")]
    rotation_order: Option<RotationOrder>,
}

impl ExportOptions {
    pub fn scopes(&self) -> Vec<Scope> {
        vec![
            ("--cut-camera", self.cut_camera, GLTF),
            ("--start", self.start.is_some(), EDITORS),
            ("--media", self.media.is_some(), EDITORS),
            ("--drop-frame", self.drop_frame, &["edl"]),
            ("--actor", self.actor.is_some(), &["chan"]),
            ("--first-frame", self.first_frame.is_some(), &["chan"]),
            ("--rotation-order", self.rotation_order.is_some(), &["chan"]),
        ]
    }
}

pub fn export(job: &Job, options: &ExportOptions) -> Result<()> {
    let (kind, film) = (files::extension(job.output), job.stage.film());
    let mut export = Export::default();
    (export.shot, export.text, export.cut_camera) = (job.shot, kind == "gltf", options.cut_camera);
    (export.media, export.drop_frame) = (options.media.clone(), options.drop_frame);
    if let Some(start) = &options.start {
        export.drop_frame |= start.contains(';');
        // In a drop-frame list, every label is drop-frame, however it was typed.
        let label = if export.drop_frame { start.replace(':', ";") } else { start.clone() };
        export.start = Timecode::parse(&label, film.rate()).context("--start")?.try_into().context("--start")?;
    }
    export.actor = options.actor.as_deref().map(|name| load::actor(film, name)).transpose()?;
    (export.first_frame, export.order) = (options.first_frame, options.rotation_order.unwrap_or_default());
    let exported = match &*kind {
        "otio" => otio::export(film, &export),
        "edl" => edl::export(film, &export),
        "chan" => chan::export(job.stage, &export),
        _ => gltf::export(job.stage, job.assets, &export),
    }?;
    write(job.output, &exported.bytes, &exported.warnings)?;
    if kind == "chan" {
        print::message(format_args!("the rotation order is {}, at {} fps", export.order, film.rate()));
    }
    Ok(())
}

fn write(file: &Path, bytes: &[u8], warnings: &[String]) -> Result<()> {
    warnings.iter().for_each(|warning| print::message(format_args!("warning: {}", print::plain(warning))));
    shotlist_render::write_whole(file, bytes)?;
    print::message(format_args!("wrote {}", file.display()));
    Ok(())
}

/// A file's path as a film must write it.
fn path_from(film: &Path, file: &Path) -> Result<String> {
    let (folder, file) = (std::path::absolute(film)?.with_file_name(""), file.canonicalize()?);
    let folder = folder.canonicalize().unwrap_or(folder);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir).filter(|_| shared > 0);
    let path: std::path::PathBuf = up.chain(file.components().skip(shared)).collect();
    Ok(path.to_string_lossy().replace('\\', "/"))
}
