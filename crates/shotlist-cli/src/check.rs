//! `shotlist check`.

mod discover;

use crate::load::{self, OptionArgs};
use crate::picture::progress;
use crate::print::{self, counted};

use anyhow::ensure;
use rayon::prelude::*;
use serde_json::json;
use shotlist::{Film, Severity, Stage};
use shotlist_check::Finding;
use shotlist_host::{Version, every_version};
use shotlist_scene::Assets;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Films are checked this many at a time for each core, so that findings come out in order and do not pile up.
const BATCH: usize = 16;

/// Find what is wrong with films without watching them, and test their [[shots.expect]]
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shotlist check film.toml --strict\n  shotlist check scenes --every\n\n\
    A shot can let a code pass with `allow = [\"look-at-whip\"]`. The exit status is 1 if the check fails.")]
pub struct Args {
    /// Films' .toml files, or folders. A folder with no film.toml stands for every film under it
    #[arg(required = true, value_name = "FILM")]
    films: Vec<PathBuf>,
    /// Replay a take that a game saved: its options, choices, live lines and live actors
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
    #[command(flatten)]
    options: OptionArgs,
    /// Check each film in each of its languages, `castings` and `places`, along routes that cover all its branches
    #[arg(long, conflicts_with_all = ["language", "voice_language", "choose", "place"])]
    every: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(Default)]
struct Tally {
    errors: usize,
    warnings: usize,
    shots: usize,
    frames: usize,
    expectations: usize,
    versions: usize,
    failed: usize,
    unloaded: usize,
}

/// One version of a film: its findings as they are printed, and how large it is.
struct Checked {
    findings: Vec<(Severity, String)>,
    size: [usize; 3],
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (films, assets, mut tally) = (discover::films(&args.films)?, Assets::new(), Tally::default());
    ensure!(args.take.is_none() || films.len() == 1, "--take is for one film, but there are {}", films.len());
    let (is_alone, mut printed) = (films.len() == 1 && !args.every, Ok(()));
    let bar =
        if is_alone { indicatif::ProgressBar::hidden() } else { progress(films.len() as u64).with_message("films") };
    for batch in films.chunks(BATCH * rayon::current_num_threads()) {
        let results: Vec<_> =
            batch.par_iter().map(|film| (args.check_film(film, &assets, is_alone), bar.inc(1)).0).collect();
        for result in results.into_iter().flatten() {
            match result {
                Ok(checked) => {
                    let write = || {
                        print::data(|out| {
                            checked.findings.iter().try_for_each(|finding| Ok(writeln!(out, "{}", finding.1)?))
                        })
                    };
                    printed = printed.and_then(|()| bar.suspend(write));
                    tally.add(&checked, args.strict);
                }
                Err(error) if is_alone => return Err(error),
                Err(error) => (_, tally.unloaded) = (bar.suspend(|| print::failure(&error)), tally.unloaded + 1),
            }
        }
    }
    bar.finish_and_clear();
    if printed.is_ok() && !args.json {
        print::message(tally.summary((!is_alone).then_some(films.len())));
    }
    if tally.unloaded > 0 { Ok(ExitCode::from(2)) } else { print::verdict(tally.failed == 0, printed) }
}

impl Args {
    fn check_film(&self, path: &Path, assets: &Assets, is_alone: bool) -> Vec<anyhow::Result<Checked>> {
        let loaded = load::document(path).and_then(|(document, cooked)| Ok((self.options.compile(&document)?, cooked)));
        let (film, cooked) = match loaded {
            Ok(loaded) => loaded,
            Err(errors) => return vec![Err(errors.into())],
        };
        let assets = cooked.as_ref().unwrap_or(assets);
        let versions = if self.every { every_version(&film) } else { vec![Version::default()] };
        let check = |version: &Version| {
            self.check_version(&film, version, assets, (!is_alone).then_some(path))
                .unwrap_or_else(|error| vec![Err(error)])
        };
        versions.par_iter().flat_map_iter(check).collect()
    }

    /// It gives a result for each route. `named` is the film's path, if findings must say which film they are in.
    fn check_version(
        &self,
        film: &Film,
        version: &Version,
        assets: &Assets,
        named: Option<&Path>,
    ) -> anyhow::Result<Vec<anyhow::Result<Checked>>> {
        let options = version.options(film.options());
        let film = if options == *film.options() { film.clone() } else { film.with_options(&options)? };
        let first = load::prepare(&film, assets, self.take.as_deref())?;
        let routes = if self.every && self.take.is_none() && !first.film().choices().is_empty() {
            first.routes()?
        } else {
            Vec::new()
        };
        let mut told = HashSet::new();
        let mut check = |stage: &Stage, route: &[String]| {
            let (film, label) = (
                stage.film(),
                named.map_or(String::new(), |path| format!(", in {}{}", path.display(), version.flags(route))),
            );
            let word = |finding: &Finding| {
                let mut value = describe(film, finding);
                value["film"] = film.document().files()[0].path().to_string_lossy().into();
                value["language"] = film.language().map(|language| film.languages()[language].as_str()).into();
                value["cast"] = version.casting.iter().cloned().collect();
                value["place"] = version.place.into();
                value["route"] = film
                    .choices()
                    .iter()
                    .filter_map(|choice| Some(choice.options[choice.made?.0].id.as_str()))
                    .collect();
                (
                    finding.diagnostic.severity,
                    if self.json { value.to_string() } else { explain(film, finding, &label) + "\n" },
                )
            };
            // The warnings from preparing are among the findings. One that routes share is told once.
            let (mut findings, cause) = (shotlist_check::check(stage, assets), |finding: &Finding| {
                (finding.code, format!("{:?} {}", finding.diagnostic.location, film.shots()[finding.shot].name))
            });
            findings.retain(|finding| !told.contains(&cause(finding)));
            told.extend(findings.iter().map(cause));
            let size = [
                film.shots().len(),
                film.frame_count() as usize,
                film.shots().iter().map(|shot| shot.expectations.len()).sum(),
            ];
            Checked { findings: findings.iter().map(word).collect(), size }
        };
        if routes.is_empty() {
            return Ok(vec![Ok(check(&first, &[]))]);
        }
        Ok(routes.iter().map(|route| Ok(check(&assets.keep_in_view(&first.choosing(route)?)?, route))).collect())
    }
}

impl Tally {
    fn add(&mut self, Checked { findings, size: [shots, frames, expectations] }: &Checked, is_strict: bool) {
        let errors = findings.iter().filter(|finding| finding.0 == Severity::Error).count();
        (self.errors, self.warnings) = (self.errors + errors, self.warnings + findings.len() - errors);
        (self.shots, self.frames, self.expectations) =
            (self.shots + shots, self.frames + frames, self.expectations + expectations);
        self.versions += 1;
        self.failed += usize::from(errors > 0 || (is_strict && !findings.is_empty()));
    }

    fn summary(&self, films: Option<usize>) -> String {
        let counts = [
            (self.errors, "error"),
            (self.warnings, "warning"),
            (self.shots, "shot"),
            (self.frames, "frame"),
            (self.expectations, "expectation"),
        ];
        let [errors, warnings, shots, frames, expectations] = counts.map(|(count, noun)| counted(count, noun));
        let of_all = films.map_or(String::new(), |films| {
            let (films, versions) = (counted(films, "film"), counted(self.versions + self.unloaded, "version"));
            format!(
                "\n{films} in {versions}: {} passed, {} failed and {} did not load",
                self.versions - self.failed,
                self.failed,
                self.unloaded
            )
        });
        format!("{errors} and {warnings} in {shots}, {frames} and {expectations}{of_all}")
    }
}

fn severity(finding: &Finding) -> &'static str {
    if finding.diagnostic.severity == Severity::Error { "error" } else { "warning" }
}

/// The diagnostic as a compiler would print it, with its code and its moment.
fn explain(film: &Film, finding: &Finding, label: &str) -> String {
    let mut diagnostic = finding.diagnostic.clone();
    diagnostic.message += &format!(" (shot `{}`, frame {}{label})", film.shots()[finding.shot].name, finding.frame);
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
