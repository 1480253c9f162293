//! `shotlist schema`.

use crate::print;
use std::io::Write;
use std::process::ExitCode;

/// Print the film format as a JSON Schema, for editors to complete and check by
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist schema > film.schema.json")]
pub struct Args {
    /// Print a reference of every key instead
    #[arg(long)]
    markdown: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let text = if args.markdown { shotlist::reference() } else { shotlist::json_schema() };
    print::data(|out| Ok(out.write_all(text.as_bytes())?))?;
    Ok(ExitCode::SUCCESS)
}
