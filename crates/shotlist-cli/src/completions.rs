//! `shotlist completions`.

use crate::print;
use std::io::Write;
use std::process::ExitCode;

/// Print a script that makes your shell complete shotlist's commands and options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist completions bash > ~/.local/share/bash-completion/completions/shotlist")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> anyhow::Result<ExitCode> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "shotlist", &mut script);
    print::data(|out| Ok(out.write_all(&script)?))?;
    Ok(ExitCode::SUCCESS)
}
