//! Data to standard output and messages to standard error, neither of which panics when it is closed.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::process::ExitCode;

/// Writes data. Passing its error up ends the command quietly if the reader has gone.
pub fn data(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

/// The exit status of a command that judges. A reader that has gone away must not turn a failure into a pass.
pub fn verdict(passed: bool, printed: anyhow::Result<()>) -> anyhow::Result<ExitCode> {
    if passed { printed.map(|()| ExitCode::SUCCESS) } else { Ok(ExitCode::FAILURE) }
}

/// Writes one JSON object on a line.
pub fn json(out: &mut impl Write, value: &serde_json::Value) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// Writes a line to standard error.
pub fn message(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// A name from a film, made safe to show in a terminal.
pub fn plain(name: &str) -> String {
    name.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// Yaw, pitch and roll to a hundredth of a degree, where what rounds to nothing has no sign.
pub fn angles(rotation: [f64; 4]) -> [f64; 3] {
    shotlist_math::rotation::to_angles(rotation).map(|angle| (100.0 * angle).round() / 100.0 + 0.0)
}

/// Reports an error, and gives the exit status for it.
pub fn failure(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    match error.downcast_ref::<shotlist::Errors>() {
        Some(errors) => message(errors),
        None => message(format_args!("error: {error:#}")),
    }
    ExitCode::from(2)
}

/// A number, and a noun that agrees with it.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
