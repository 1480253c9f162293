//! Importing and exporting glTF, OpenTimelineIO, EDL and `.chan`.

use super::converter::{Converter, ExportJob, Format, ImportJob, Scope};
use crate::{files, load, parse, print};
use anyhow::{Context, Result, bail};
use shotlist::{Rate, Timecode};
use shotlist_exchange::{Export, Exported, Import, RotationOrder, chan, edl, gltf, otio};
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

impl Converter<ImportJob> for ImportOptions {
    const FORMATS: &[Format<Self, ImportJob>] = &[("glb", import_gltf), ("gltf", import_gltf), ("chan", import_chan)];

    fn scopes(&self) -> Vec<Scope> {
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

impl ImportOptions {
    fn settings(&self) -> Import {
        let mut import = Import::default();
        (import.rate, import.aspect, import.order) = (self.fps, self.aspect, self.rotation_order.unwrap_or_default());
        (import.camera, import.animation) = (self.camera.clone(), self.animation.clone());
        import
    }
}

fn import_gltf(job: &ImportJob, options: &ImportOptions) -> Result<()> {
    let mut import = options.settings();
    if options.set {
        shotlist_scene::Gltf::open(&job.file)?;
        import.set = Some(path_from(&job.output, &job.file)?);
    }
    let imported = gltf::import(&job.file, &import)?;
    warn(&imported.warnings);
    job.write(&imported.film)
}

fn import_chan(job: &ImportJob, options: &ImportOptions) -> Result<()> {
    let (file, import) = (&job.file, options.settings());
    let bytes = files::read(file)?;
    let title = file.file_stem().unwrap_or_default().to_string_lossy();
    let imported = chan::import(&title, &bytes, &import).with_context(|| files::name(file))?;
    let rate = import.rate.unwrap_or_default();
    print::message(format_args!("read at {rate} fps, in the rotation order {}", import.order));
    warn(&imported.warnings);
    job.write(&imported.film)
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

impl Converter<ExportJob> for ExportOptions {
    const FORMATS: &[Format<Self, ExportJob>] = &[
        ("glb", |job, options| export_gltf(job, options, false)),
        ("gltf", |job, options| export_gltf(job, options, true)),
        ("otio", |job, options| write_export(job, otio::export(job.stage.film(), &options.settings(job)?)?)),
        ("edl", |job, options| write_export(job, edl::export(job.stage.film(), &options.settings(job)?)?)),
        ("chan", export_chan),
    ];

    fn scopes(&self) -> Vec<Scope> {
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

impl ExportOptions {
    fn settings(&self, job: &ExportJob) -> Result<Export> {
        let (film, mut export) = (job.stage.film(), Export::default());
        (export.shot, export.cut_camera) = (job.shot, self.cut_camera);
        (export.media, export.drop_frame) = (self.media.clone(), self.drop_frame);
        if let Some(start) = &self.start {
            export.drop_frame |= start.contains(';');
            // In a drop-frame list, every label is drop-frame, however it was typed.
            let label = if export.drop_frame { start.replace(':', ";") } else { start.clone() };
            export.start = Timecode::parse(&label, film.rate()).context("--start")?.try_into().context("--start")?;
        }
        export.actor = self.actor.as_deref().map(|name| load::actor(film, name)).transpose()?;
        (export.first_frame, export.order) = (self.first_frame, self.rotation_order.unwrap_or_default());
        Ok(export)
    }
}

fn export_gltf(job: &ExportJob, options: &ExportOptions, as_text: bool) -> Result<()> {
    let mut export = options.settings(job)?;
    export.text = as_text;
    write_export(job, gltf::export(&job.stage, &job.assets, &export)?)
}

fn export_chan(job: &ExportJob, options: &ExportOptions) -> Result<()> {
    let export = options.settings(job)?;
    write_export(job, chan::export(&job.stage, &export)?)?;
    print::message(format_args!("the rotation order is {}, at {} fps", export.order, job.stage.film().rate()));
    Ok(())
}

fn write_export(job: &ExportJob, exported: Exported) -> Result<()> {
    warn(&exported.warnings);
    job.write(&exported.bytes)
}

fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| print::message(format_args!("warning: {}", print::plain(warning))));
}

/// The path that leads from a film's folder to a file, as it must be written in that film.
fn path_from(film: &Path, file: &Path) -> Result<String> {
    // Links among the folders are followed, since `..` climbs out of where a link leads. A link to the file itself
    // is not, since a film and a model both look for their other files beside the name that they were opened by.
    let folder_of = |path: &Path| shotlist_render::real_path(&std::path::absolute(path)?.with_file_name(""));
    let (folder, file) = (folder_of(film)?, folder_of(file)?.join(file.file_name().unwrap_or_default()));
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir).filter(|_| shared > 0);
    let path: std::path::PathBuf = up.chain(file.components().skip(shared)).collect();
    match path.to_str() {
        Some(path) if cfg!(windows) || !path.contains('\\') => Ok(path.replace('\\', "/")),
        _ => bail!("{}: a film cannot name a path that has a backslash or is not Unicode; rename it", file.display()),
    }
}
