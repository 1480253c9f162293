//! The games' side of `import` and `export`.

use crate::export::Job;
use crate::files::{self, Scope, name, read};
use crate::print;
use anyhow::{Context, bail};
use shotlist_games::evil::{self, Archive, AssetId, Cam, Fly, Game};
use shotlist_games::starlancer::{self, Hog, Mission, Script};
use shotlist_games::{ByteOrder, Imported, Warning};
use shotlist_render::write_whole;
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

impl ImportOptions {
    pub fn scopes(&self) -> Vec<Scope> {
        vec![
            ("--mission", self.mission.is_some(), &["hog"]),
            ("--keep-going", self.keep_going, &["dte", "hog"]),
            ("--game", self.game.is_some(), &["cam", "hip", "hop"]),
            ("--byte-order", self.byte_order.is_some(), &["cam", "hip", "hop"]),
        ]
    }
}

impl ExportOptions {
    pub fn scopes(&self) -> Vec<Scope> {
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

pub fn import(file: &Path, output: &Path, options: &ImportOptions) -> anyhow::Result<()> {
    let title = file.file_stem().unwrap_or_default().to_string_lossy();
    let game = options.game.map(|game| match game {
        GameName::Scooby => Game::Scooby,
        GameName::Bfbb => Game::Bfbb,
    });
    let imported = match files::extension(file).as_str() {
        "dte" | "hog" => Ok(import_mission(file, options)?),
        "cam" => evil::import_cam(&read_cam(file, options.byte_order)?.0, &title, game.unwrap_or(Game::Scooby)),
        "fly" => Fly::read(&read(file)?).and_then(|fly| evil::import_fly(&fly, &title)),
        _ => {
            let archive = read_archive(file, options.byte_order)?;
            evil::import_archive(&archive, &title, game.unwrap_or(archive.game()))
        }
    };
    let imported = imported.with_context(|| name(file))?;
    warn(file, &imported.warnings);
    Ok(write_whole(output, imported.film.as_bytes())?)
}

fn import_mission(file: &Path, options: &ImportOptions) -> anyhow::Result<Imported> {
    let (mission, title) = read_mission(file, options.mission.as_deref(), None)?;
    let script = Script::scan(&mission);
    for error in script.errors() {
        if !options.keep_going {
            bail!("{}: {error}; --keep-going imports the rest of the mission", file.display());
        }
        print::message(format_args!("warning: {}: {error}", file.display()));
    }
    starlancer::import(&mission, &script, &title).with_context(|| name(file))
}

pub fn export(job: &Job, options: &ExportOptions) -> anyhow::Result<()> {
    let (bytes, warnings) = match files::extension(job.output).as_str() {
        "dte" => export_mission(job, options)?,
        "cam" => export_cam(job, options)?,
        _ => {
            let exported = evil::export_fly(job.stage, job.shot).with_context(|| name(job.output))?;
            (exported.made.to_bytes(), exported.warnings)
        }
    };
    warn(job.output, &warnings);
    Ok(write_whole(job.output, &bytes)?)
}

fn export_mission(job: &Job, options: &ExportOptions) -> anyhow::Result<(Vec<u8>, Vec<Warning>)> {
    if job.shot.is_some() {
        bail!("--shot does not apply to a .dte, which takes the film's paths");
    }
    // Writing over a mission edits it, so nothing of it is lost.
    let Some(base) = options.base.as_deref().or(Some(job.output).filter(|output| output.is_file())) else {
        bail!("a film holds only a mission's paths; name the mission that they go back into with --base MISSION.dte");
    };
    let output_name = job.output.file_name().unwrap_or_default().to_string_lossy();
    let (mission, _) = read_mission(base, options.mission.as_deref(), Some(&output_name))?;
    let exported = starlancer::export(job.stage, &mission).with_context(|| name(job.output))?;
    Ok((exported.made.as_bytes().to_vec(), exported.warnings))
}

fn export_cam(job: &Job, options: &ExportOptions) -> anyhow::Result<(Vec<u8>, Vec<Warning>)> {
    let shots = job.stage.film().shots();
    let Some(shot) = job.shot.or((shots.len() == 1).then_some(0)) else {
        bail!("a CAM is one shot, and the film has {}; choose one, as in --shot {:?}", shots.len(), shots[0].name);
    };
    let (base, order) = match &options.base {
        Some(base) => read_cam(base, None).or_else(|_| read_cam(base, options.byte_order))?,
        None => (Cam::new(AssetId::of(&shots[shot].name)), ByteOrder::Big),
    };
    let exported = evil::export_cam(job.stage, shot, base).with_context(|| name(job.output))?;
    Ok((exported.made.to_bytes(options.byte_order.map_or(order, Into::into))?, exported.warnings))
}

/// A mission and its title. Of an archive's missions it takes the `wanted` one, or the `likely` one, or the only one.
fn read_mission(file: &Path, wanted: Option<&str>, likely: Option<&str>) -> anyhow::Result<(Mission, String)> {
    let bytes = read(file)?;
    let title = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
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
    let likely_id = AssetId::of(&file.file_stem().unwrap_or_default().to_string_lossy());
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
