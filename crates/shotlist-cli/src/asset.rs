//! `shotlist asset`: the assets inside a HIP or HOP archive.

use crate::formats::games::{self, Order};
use crate::output::{self, ForceArgs, Outputs};
use crate::{files, print};
use anyhow::{Context, bail};
use serde_json::json;
use shotlist_games::evil::{Archive, Readable};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// List, extract and replace the assets of an EvilEngine archive
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shotlist asset extract level.hip DOOR_CAM -o door.toml\n  shotlist asset replace level.hip DOOR_CAM door.toml -o edited.hip"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print every asset's id, type, size and name
    #[command(after_help = "Example:\n  shotlist asset list level.hip --json")]
    List {
        /// A .hip or .hop file
        archive: PathBuf,
        /// Print one JSON object for each asset
        #[arg(long)]
        json: bool,
    },
    /// Copy one asset out
    #[command(after_help = "Example:\n  shotlist asset extract level.hip DOOR_CAM -o door.toml")]
    Extract {
        #[command(flatten)]
        choice: Choice,
        /// The file to write: raw bytes, or a readable form if it ends in .toml
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Write a copy of the archive with one asset replaced
    #[command(after_help = "Example:\n  shotlist asset replace level.hip DOOR_CAM door.toml -o edited.hip")]
    Replace {
        #[command(flatten)]
        choice: Choice,
        /// The new asset: raw bytes, or a readable form if it ends in .toml
        file: PathBuf,
        /// The archive to write. The input changes only if this names it
        #[arg(short, long, value_name = "ARCHIVE")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
struct Choice {
    /// A .hip or .hop file
    archive: PathBuf,
    /// A name, or an id such as 0xC42942C2
    asset: String,
    /// The assets' byte order, for an archive that does not show it
    #[arg(long, value_name = "ORDER")]
    byte_order: Option<Order>,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.action {
        Action::List { archive, json } => list(&open(&archive, None)?, json)?,
        Action::Extract { choice, output } => extract(&choice, &output)?,
        Action::Replace { choice, file, output } => replace(&choice, &file, &output)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn open(path: &Path, order: Option<Order>) -> anyhow::Result<Archive> {
    let archive = games::read_archive(path, order)?;
    games::warn(path, &archive.warnings());
    Ok(archive)
}

fn list(archive: &Archive, as_json: bool) -> anyhow::Result<()> {
    print::data(|out| {
        for asset in archive.assets() {
            let (id, kind, name, size) =
                (asset.id().to_string(), asset.kind().to_string(), asset.name(), asset.bytes().len());
            if as_json {
                print::json(out, &json!({ "id": id, "type": kind, "name": name, "size": size }))?;
            } else {
                writeln!(out, "{id}  {kind:4}  {size:9}  {name}")?;
            }
        }
        Ok(())
    })
}

fn extract(choice: &Choice, output: &Path) -> anyhow::Result<()> {
    let archive = open(&choice.archive, choice.byte_order)?;
    if ["hip", "hop"].contains(&files::extension(output).as_str()) {
        bail!("{}: one asset is not an archive; give the file another extension", output.display());
    }
    let asset = archive.find(&choice.asset).with_context(|| files::name(&choice.archive))?;
    let mut outputs = Outputs::new(choice.force);
    outputs.protect([&choice.archive]);
    if files::extension(output) == "toml" {
        let readable = archive.decode(asset.id()).with_context(|| files::name(&choice.archive))?;
        outputs.write(output, readable.to_toml(Some(&archive)).as_bytes())
    } else {
        outputs.write(output, asset.bytes())
    }
}

fn replace(choice: &Choice, file: &Path, output: &Path) -> anyhow::Result<()> {
    let mut archive = open(&choice.archive, choice.byte_order)?;
    let id = archive.find(&choice.asset).with_context(|| files::name(&choice.archive))?.id();
    let bytes = files::read(file)?;
    let replaced = if files::extension(file) == "toml" {
        archive.replace_with(id, readable(&bytes).with_context(|| files::name(file))?)
    } else {
        archive.replace(id, &bytes)
    };
    games::warn(
        file,
        &replaced.with_context(|| format!("cannot put {} into {}", file.display(), choice.archive.display()))?,
    );
    if output::is_same_file(output, &choice.archive) {
        return output::update(output, archive.as_bytes());
    }
    let mut outputs = Outputs::new(choice.force);
    outputs.protect([file]);
    outputs.write(output, archive.as_bytes())
}

fn readable(bytes: &[u8]) -> anyhow::Result<Readable> {
    if bytes.len() > shotlist::limits::FILE_BYTES {
        bail!("it is larger than the limit of {} MiB", shotlist::limits::FILE_BYTES >> 20);
    }
    Ok(Readable::from_toml(&shotlist::decode_text(bytes)?)?)
}
