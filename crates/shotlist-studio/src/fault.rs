//! Why a film does not work, and how that is put to someone whose edit has been refused.

use crate::address::Address;
use crate::files::Texts;
use crate::report::file_name;
use shotlist::{Diagnostic, Document, Errors, Severity};
use shotlist_text::edit::ParsedFile;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    pub hint: String,
    pub file: PathBuf,
    /// 0 when the whole file is meant.
    pub line: usize,
    pub bytes: Option<Range<usize>>,
    pub severity: Severity,
}

impl Fault {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { message, hint, location, severity, range, .. } = diagnostic.clone();
        Self { message, hint, file: location.file, line: location.line, bytes: range, severity }
    }

    pub fn all(errors: Errors) -> Vec<Self> {
        errors.list().iter().map(Self::of).collect()
    }

    pub fn about(file: &Path, message: String, hint: &str) -> Vec<Self> {
        Self::all(Diagnostic::about(file, message, hint).into())
    }

    /// A message about a model, font or sound, at the line that names that file.
    pub fn of_asset(document: &Document, message: String) -> Vec<Self> {
        let (assets, mut place) =
            (Vec::from_iter(document.assets().filter(|file| message.contains(&*file.to_string_lossy()))), None);
        document.root().walk(&mut Vec::new(), &mut |_, node| {
            let is_named = |name: &&str| assets.contains(&&*document.resolve(node.place, name));
            place = place.or(node.text().filter(is_named).map(|_| node.place));
        });
        let hint = "export it again, or name another file";
        match place {
            Some(place) => Self::all(document.diagnose(Severity::Error, place, message, hint).into()),
            None => Self::about(document.files()[0].path(), message, hint),
        }
    }

    /// Such a fault often only follows from another, as when a shot with no length has moved what is timed from it.
    pub fn is_of_order(&self) -> bool {
        self.message.contains(" out of order")
    }

    /// What it points at in its own file. The address's `file` means nothing.
    pub fn address(&self, toml: &ParsedFile) -> Option<Address> {
        Some(Address { file: 0, path: toml.root().path_to(self.bytes.as_ref()?)? })
    }
}

/// The fault that is most likely the cause, with its thing and its line.
pub fn explain(faults: &[Fault], film: &Path, texts: &Texts) -> String {
    let Some(fault) = faults.iter().min_by_key(|fault| fault.is_of_order()) else { return String::new() };
    let toml = texts.get(&fault.file).and_then(|bytes| ParsedFile::parse(shotlist::decode_text(bytes).ok()?).ok());
    let thing =
        toml.and_then(|toml| Some(format!(", {}", fault.address(&toml)?.describe(toml.root())))).unwrap_or_default();
    let place = if fault.line > 0 {
        format!("{}:{}{thing}: ", file_name(film, &fault.file), fault.line)
    } else {
        String::new()
    };
    format!("{place}{}{}{}", fault.message, if fault.hint.is_empty() { "" } else { "; " }, fault.hint)
}

/// A reader may panic on a damaged file. The page must hear of that, and the next save must still be noticed.
pub fn guarded<T>(film: &Path, work: impl FnOnce() -> Result<T, Vec<Fault>>) -> Result<T, Vec<Fault>> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("Shotlist failed while reading this film: {}", cause.unwrap_or("no cause was given"));
        Err(Fault::about(film, message, "take back the last change to it or to its files, and please report this"))
    })
}
