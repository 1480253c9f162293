//! What the page is told, as JSON. Times are seconds of film time, and marks are shares of the frame.

pub mod assets;
mod cast;
pub mod curve;
pub mod fields;
pub mod instant;
pub mod outline;
pub mod script;
pub mod shot;
pub mod sound;

use crate::address::Address;
use crate::edit::Repair;
use crate::reference::{Reference, References};
use crate::version::Version;
use crate::view::View;
use crate::{fault, session};
use serde::Serialize;
use shotlist::{Severity, TextFile};
use std::path::Path;

/// A file's name as the page shows it: from the film's own folder.
pub fn file_name(film: &Path, file: &Path) -> String {
    film.parent().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file).display().to_string()
}

impl Version {
    pub fn file_name(&self, file: &Path) -> String {
        file_name(&self.workshop.film, file)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Fault {
    message: String,
    hint: String,
    file: String,
    line: usize,
    #[cfg_attr(test, ts(type = r#""error" | "warning""#))]
    severity: &'static str,
}

fn fault(film: &Path, fault: &fault::Fault) -> Fault {
    let fault::Fault { message, hint, line, .. } = fault.clone();
    let severity = if fault.severity == Severity::Error { "error" } else { "warning" };
    Fault { message, hint, file: file_name(film, &fault.file), line, severity }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Status {
    serial: u64,
    /// The last one that worked.
    version: Option<u64>,
    file: String,
    files: Vec<String>,
    faults: Vec<Fault>,
    undo: Option<&'static str>,
    redo: Option<&'static str>,
    /// Why the last edit can no longer be undone.
    blocked: Option<String>,
    reference: References,
    view: View,
}

pub fn status(status: &session::Status, reference: &Reference) -> Status {
    Status {
        serial: status.serial,
        version: status.version.as_ref().map(|version| version.id),
        file: file_name(&status.film, &status.film),
        files: status.texts.keys().map(|file| file_name(&status.film, file)).collect(),
        faults: status.faults.iter().map(|each| fault(&status.film, each)).collect(),
        undo: status.history[0],
        redo: status.history[1],
        blocked: status.blocked.clone(),
        reference: reference.describe(),
        view: status.version.as_ref().map(|version| version.workshop.view.clone()).unwrap_or_default(),
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    #[serde(flatten)]
    fault: Fault,
    code: &'static str,
    frame: i64,
    shot: Option<String>,
}

pub fn findings(version: &Version) -> Vec<Finding> {
    let describe = |finding: &shotlist_check::Finding| Finding {
        fault: fault(&version.workshop.film, &fault::Fault::of(&finding.diagnostic)),
        code: finding.code,
        frame: finding.frame,
        shot: version.film().shots().get(finding.shot).map(|shot| shot.name.clone()),
    };
    version.findings().iter().map(describe).collect()
}

/// The lines of one file from the first that an edit changed to the last.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Diff {
    file: String,
    line: usize,
    removed: Vec<String>,
    added: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outcome {
    version: u64,
    label: &'static str,
    note: Option<String>,
    diffs: Vec<Diff>,
    repairs: Vec<Repair>,
    made: Option<Address>,
    status: Status,
}

pub fn outcome(outcome: &session::Outcome, status: Status) -> Outcome {
    let [before, after] = [&outcome.before, &outcome.after].map(|version| version.film().document().files());
    let diff = |(old, new): (&TextFile, &TextFile)| {
        let file = outcome.after.file_name(new.path());
        let [old, new] = [old, new].map(|file| file.text().lines().map(str::to_owned).collect::<Vec<_>>());
        let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let [removed, added] = [old, new].map(|lines| lines[head..lines.len() - tail].to_vec());
        Diff { file, line: head + 1, removed, added }
    };
    Outcome {
        version: outcome.after.id,
        label: outcome.label,
        note: outcome.note.clone(),
        diffs: before.iter().zip(after).filter(|(old, new)| old.text() != new.text()).map(diff).collect(),
        repairs: outcome.repairs.clone(),
        made: outcome.made.clone(),
        status,
    }
}
