//! Importing and exporting the camera files of games.

use super::converter::{Converter, ExportJob, Format, ImportJob, Scope};
use crate::files::{self, name, read};
use crate::print;
use anyhow::{Context, bail};
use shotlist_games::evil::{self, Archive, AssetId, Cam, Fly, Game};
use shotlist_games::starlancer::{self, Hog, Mission, Script};
use shotlist_games::{ByteOrder, Imported, Warning};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(id = "games-import")]
#[command(next_help_heading = "Game files")]
pub struct ImportOptions {
    /// Which mission of a .hog, if it has several
    #[arg(long, value_name = "NAME")]
    mission: Option<String>,
    /// Import what can be read of a mission whose script has errors
    #[arg(long)]
    keep_going: bool,
    /// Whose playback of a CAM to follow [default: the archive's game; scooby for a lone CAM]
    #[arg(long)]
    game: Option<GameName>,
    /// The byte order of a CAM or an archive that does not show it
    #[arg(long, value_name = "ORDER")]
    byte_order: Option<Order>,
}

#[derive(clap::Args)]
#[group(id = "games-export")]
#[command(next_help_heading = "Game files")]
pub struct ExportOptions {
    /// The file whose other contents to keep: the mission (.dte or .hog) for a .dte, or a .cam for a .cam
    #[arg(long, value_name = "FILE")]
    base: Option<PathBuf>,
    /// Which mission of a .hog base [default: the one named as the output is]
    #[arg(long, value_name = "NAME")]
    mission: Option<String>,
    /// The byte order of a .cam [default: that of --base, or else big]
    #[arg(long, value_name = "ORDER")]
    byte_order: Option<Order>,
}

impl Converter<ImportJob> for ImportOptions {
    const FORMATS: &[Format<Self, ImportJob>] = &[
        ("dte", import_mission),
        ("hog", import_mission),
        ("cam", import_cam),
        ("fly", import_fly),
        ("hip", import_archive),
        ("hop", import_archive),
    ];

    fn scopes(&self) -> Vec<Scope> {
        vec![
            ("--mission", self.mission.is_some(), &["hog"]),
            ("--keep-going", self.keep_going, &["dte", "hog"]),
            ("--game", self.game.is_some(), &["cam", "hip", "hop"]),
            ("--byte-order", self.byte_order.is_some(), &["cam", "hip", "hop"]),
        ]
    }
}

impl Converter<ExportJob> for ExportOptions {
    const FORMATS: &[Format<Self, ExportJob>] = &[("dte", export_mission), ("cam", export_cam), ("fly", export_fly)];

    fn scopes(&self) -> Vec<Scope> {
        vec![
            ("--base", self.base.is_some(), &["dte", "cam"]),
            ("--mission", self.mission.is_some(), &["dte"]),
            ("--byte-order", self.byte_order.is_some(), &["cam"]),
        ]
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GameName {
    Scooby,
    Bfbb,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Order {
    /// GameCube
    Big,
    /// PS2 and Xbox
    Little,
}

impl From<Order> for ByteOrder {
    fn from(order: Order) -> Self {
        match order {
            Order::Big => Self::Big,
            Order::Little => Self::Little,
        }
    }
}

impl From<GameName> for Game {
    fn from(game: GameName) -> Self {
        match game {
            GameName::Scooby => Self::Scooby,
            GameName::Bfbb => Self::Bfbb,
        }
    }
}

fn import_cam(job: &ImportJob, options: &ImportOptions) -> anyhow::Result<()> {
    let (cam, _) = read_cam(&job.file, options.byte_order)?;
    write_film(job, evil::import_cam(&cam, &title(&job.file), options.game.map_or(Game::Scooby, Into::into)))
}

fn import_fly(job: &ImportJob, _: &ImportOptions) -> anyhow::Result<()> {
    write_film(job, Fly::read(&read(&job.file)?).and_then(|fly| evil::import_fly(&fly, &title(&job.file))))
}

fn import_archive(job: &ImportJob, options: &ImportOptions) -> anyhow::Result<()> {
    let archive = read_archive(&job.file, options.byte_order)?;
    write_film(job, evil::import_archive(&archive, &title(&job.file), options.game.map_or(archive.game(), Into::into)))
}

fn import_mission(job: &ImportJob, options: &ImportOptions) -> anyhow::Result<()> {
    let file = &job.file;
    let (mission, title) = read_mission(file, options.mission.as_deref(), None)?;
    let script = Script::scan(&mission);
    for error in script.errors() {
        if !options.keep_going {
            bail!("{}: {error}; --keep-going imports the rest of the mission", file.display());
        }
        print::message(format_args!("warning: {}: {error}", file.display()));
    }
    write_film(job, starlancer::import(&mission, &script, &title))
}

fn write_film(job: &ImportJob, imported: Result<Imported, shotlist_games::Error>) -> anyhow::Result<()> {
    let imported = imported.with_context(|| name(&job.file))?;
    warn(&job.file, &imported.warnings);
    job.write(&imported.film)
}

fn write_export(job: &ExportJob, bytes: &[u8], warnings: &[Warning]) -> anyhow::Result<()> {
    warn(&job.output, warnings);
    job.write(bytes)
}

fn export_fly(job: &ExportJob, _: &ExportOptions) -> anyhow::Result<()> {
    let exported = evil::export_fly(&job.stage, job.shot).with_context(|| name(&job.output))?;
    write_export(job, &exported.made.to_bytes(), &exported.warnings)
}

fn export_mission(job: &ExportJob, options: &ExportOptions) -> anyhow::Result<()> {
    if job.shot.is_some() {
        bail!("--shot does not apply to a .dte, which takes the film's paths");
    }
    // Writing over a mission edits it, so nothing of it is lost.
    let Some(base) = options.base.as_deref().or(Some(&*job.output).filter(|output| output.is_file())) else {
        bail!("a film holds only a mission's paths; name the mission that they go back into with --base MISSION.dte");
    };
    let output_name = job.output.file_name().unwrap_or_default().to_string_lossy();
    let (mission, _) = read_mission(base, options.mission.as_deref(), Some(&output_name))?;
    let exported = starlancer::export(&job.stage, &mission).with_context(|| name(&job.output))?;
    write_export(job, exported.made.as_bytes(), &exported.warnings)
}

fn export_cam(job: &ExportJob, options: &ExportOptions) -> anyhow::Result<()> {
    let shots = job.stage.film().shots();
    let Some(shot) = job.shot.or((shots.len() == 1).then_some(0)) else {
        bail!("a CAM is one shot, and the film has {}; choose one, as in --shot {:?}", shots.len(), shots[0].name);
    };
    let (base, order) = match &options.base {
        Some(base) => read_cam(base, None).or_else(|_| read_cam(base, options.byte_order))?,
        None => (Cam::new(AssetId::of(&shots[shot].name)), ByteOrder::Big),
    };
    let exported = evil::export_cam(&job.stage, shot, base).with_context(|| name(&job.output))?;
    write_export(job, &exported.made.to_bytes(options.byte_order.map_or(order, Into::into))?, &exported.warnings)
}

fn title(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads a mission, and gives its title too. From an archive it takes the mission named `wanted`, or failing that the
/// one named `likely`, or failing that the only one.
fn read_mission(file: &Path, wanted: Option<&str>, likely: Option<&str>) -> anyhow::Result<(Mission, String)> {
    let bytes = read(file)?;
    if files::extension(file) != "hog" {
        return Ok((Mission::read(&bytes).with_context(|| name(file))?, title(file)));
    }
    let hog = Hog::read(&bytes).with_context(|| name(file))?;
    let missions: Vec<&str> = hog.names().filter(|member| files::extension(Path::new(member)) == "dte").collect();
    let member = match (wanted.or(likely.filter(|likely| hog.member(likely).is_ok())), &missions[..]) {
        (Some(wanted), _) if Path::new(wanted).extension().is_none() => format!("{wanted}.dte"),
        (Some(member), _) | (None, &[member]) => member.to_owned(),
        (None, []) => bail!("{}: the archive has no .dte mission", file.display()),
        (None, _) => bail!("{}: choose a mission with --mission: {}", file.display(), missions.join(", ")),
    };
    Ok((Mission::from_hog(&hog, &member).with_context(|| name(file))?, title(Path::new(&member))))
}

fn read_cam(file: &Path, order: Option<Order>) -> anyhow::Result<(Cam, ByteOrder)> {
    let bytes = read(file)?;
    let likely_id = AssetId::of(&title(file));
    let detected = Cam::detect_order(&bytes, Some(likely_id)).with_context(|| name(file))?;
    let Some(order) = order.map(Into::into).or(detected) else {
        bail!("{}: it reads as well in either byte order; give --byte-order big (GameCube) or little", file.display());
    };
    Ok((Cam::read(&bytes, order)?, order))
}

pub fn read_archive(file: &Path, order: Option<Order>) -> anyhow::Result<Archive> {
    let mut archive = Archive::read(read(file)?).with_context(|| name(file))?;
    if let Some(order) = order {
        archive.set_byte_order(order.into());
    }
    Ok(archive)
}

pub fn warn(file: &Path, warnings: &[Warning]) {
    warnings.iter().for_each(|warning| print::message(format_args!("warning: {}: {warning}", file.display())));
}
