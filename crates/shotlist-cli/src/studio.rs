//! `shotlist studio`.

use crate::{load, print};
use shotlist_studio::{Options, Studio};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

/// Edit a film in the browser: scrub it, drag it, and its text follows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist studio intro/film.toml --reference capture.json")]
pub struct Args {
    /// The film's .toml file, or a folder that holds film.toml
    film: PathBuf,
    #[command(flatten)]
    options: load::OptionArgs,
    /// The folder whose models, sounds and fonts the page may browse and use [default: the film's own]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The port to listen on, at 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address; do not open a browser
    #[arg(long)]
    no_open: bool,
    /// A track (JSON or CSV) or a folder of numbered frames to lay over the picture; repeat it to give one of each
    #[arg(long, value_name = "PATH")]
    reference: Vec<PathBuf>,
    /// The film frame at which the reference's frame 0 shows
    #[arg(long, value_name = "FRAME", default_value_t = 0, allow_negative_numbers = true, requires = "reference")]
    reference_start: i64,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut options = Options::default();
    options.film = args.options.options();
    options.port = args.port.unwrap_or(0);
    options.project = args.project;
    options.references = args.reference;
    options.reference_start = args.reference_start;
    let studio = Studio::open(&load::film_path(&args.film), &options)?;
    let address = studio.address();
    print::data(|out| Ok(writeln!(out, "{address}")?))?;
    print::message("The studio is at the address above. Edits are saved as you make them; Ctrl-C stops it.");
    if !args.no_open {
        std::thread::spawn(move || open_browser(&address));
    }
    studio.run()?;
    Ok(ExitCode::SUCCESS)
}

fn open_browser(address: &str) {
    let (program, before): (&str, &[&str]) = match std::env::consts::OS {
        "macos" => ("open", &[]),
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        _ => ("xdg-open", &[]),
    };
    let mut command = Command::new(program);
    command.args(before).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    if !command.status().is_ok_and(|status| status.success()) {
        print::message("No browser would start; open the address yourself.");
    }
}
