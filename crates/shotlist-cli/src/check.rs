//! `shotlist check`.

use crate::load::FilmArgs;
use crate::print;
use serde_json::json;
use shotlist::{Film, Severity};
use shotlist_check::Finding;
use std::io::Write;
use std::process::ExitCode;

/// Find what is wrong with a film without watching it, and test its [[shots.expect]]
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist check film.toml --strict\n\n\
    A shot can let a code pass with `allow = [\"look-at-whip\"]`. The exit status is 1 if the check fails.")]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The warnings from preparing are among the findings.
    let (stage, assets) = args.film.open_quietly()?;
    let (film, findings) = (stage.film(), shotlist_check::check(&stage, &assets));
    let errors = findings.iter().filter(|finding| finding.diagnostic.severity == Severity::Error).count();
    let printed = print::data(|out| {
        for finding in &findings {
            if args.json {
                print::json(out, &describe(film, finding))?;
            } else {
                writeln!(out, "{}\n", explain(film, finding))?;
            }
        }
        Ok(())
    });
    let failed = errors > 0 || (args.strict && !findings.is_empty());
    if printed.is_ok() && !args.json {
        let expectations = film.shots().iter().map(|shot| shot.expectations.len()).sum();
        print::message(format_args!(
            "{} and {} in {}, {} and {}",
            counted(errors, "error"),
            counted(findings.len() - errors, "warning"),
            counted(film.shots().len(), "shot"),
            counted(film.frame_count() as usize, "frame"),
            counted(expectations, "expectation"),
        ));
    }
    print::verdict(!failed, printed)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn severity(finding: &Finding) -> &'static str {
    if finding.diagnostic.severity == Severity::Error { "error" } else { "warning" }
}

/// The diagnostic as a compiler would print it, with its code and its moment.
fn explain(film: &Film, finding: &Finding) -> String {
    let mut diagnostic = finding.diagnostic.clone();
    diagnostic.message += &format!(" (shot `{}`, frame {})", film.shots()[finding.shot].name, finding.frame);
    let severity = severity(finding);
    diagnostic.to_string().replacen(severity, &format!("{severity}[{}]", finding.code), 1)
}

fn describe(film: &Film, finding: &Finding) -> serde_json::Value {
    let (diagnostic, location) = (&finding.diagnostic, &finding.diagnostic.location);
    json!({
        "code": finding.code, "severity": severity(finding), "shot": film.shots()[finding.shot].name,
        "frame": finding.frame, "line": location.line, "message": diagnostic.message, "hint": diagnostic.hint,
        "value": finding.value, "time": finding.time.seconds(),
        "file": location.file.to_string_lossy(), "column": location.column,
    })
}
