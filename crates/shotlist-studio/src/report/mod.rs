//! What the page is told, as JSON. `page/types.js` describes each shape. Times are seconds of film time.

pub mod curve;
pub mod fields;
pub mod instant;
pub mod outline;
pub mod shot;
pub mod sound;

use crate::reference::Reference;
use crate::session::{Outcome, Status};
use crate::version::{Fault, Version};
use serde_json::{Value, json};
use shotlist::Severity;
use std::path::Path;

/// A file's name as the page shows it: from the film's own folder.
pub fn file_name(film: &Path, file: &Path) -> String {
    film.parent().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file).display().to_string()
}

impl Version {
    fn file_name(&self, file: &Path) -> String {
        file_name(self.film().document().files()[0].path(), file)
    }
}

fn fault(film: &Path, fault: &Fault) -> Value {
    let severity = if fault.severity == Severity::Error { "error" } else { "warning" };
    let Fault { message, hint, line, .. } = fault;
    json!({ "message": message, "hint": hint, "file": file_name(film, &fault.file), "line": line, "severity": severity })
}

pub fn status(status: &Status, reference: &Reference) -> Value {
    json!({
        "serial": status.serial,
        "version": status.version.as_ref().map(|version| version.id),
        "file": file_name(&status.film, &status.film),
        "files": status.texts.keys().map(|file| file_name(&status.film, file)).collect::<Vec<_>>(),
        "faults": status.faults.iter().map(|each| fault(&status.film, each)).collect::<Vec<_>>(),
        "undo": status.history[0],
        "redo": status.history[1],
        "reference": reference.describe(),
    })
}

pub fn findings(version: &Version) -> Value {
    let film = version.film();
    let describe = |finding: &shotlist_check::Finding| {
        let mut about = fault(film.document().files()[0].path(), &Fault::of(&finding.diagnostic));
        (about["code"], about["frame"]) = (finding.code.into(), finding.frame.into());
        about["shot"] = film.shots().get(finding.shot).map(|shot| shot.name.as_str()).into();
        about
    };
    version.findings().iter().map(describe).collect()
}

/// An edit, with the lines that it changed in each file.
pub fn outcome(outcome: &Outcome) -> Value {
    let [before, after] = [&outcome.before, &outcome.after].map(|version| version.film().document().files());
    let changed = before.iter().zip(after).filter(|(old, new)| old.text() != new.text());
    let diffs = changed.map(|(old_file, new_file)| {
        let [old, new] = [old_file, new_file].map(|file| file.text().lines().collect::<Vec<_>>());
        let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let [removed, added] = [&old, &new].map(|lines| &lines[head..lines.len() - tail]);
        json!({ "file": outcome.after.file_name(new_file.path()), "line": head + 1, "removed": removed, "added": added })
    });
    json!({ "version": outcome.after.id, "label": outcome.label, "note": outcome.note, "diffs": diffs.collect::<Vec<_>>() })
}
