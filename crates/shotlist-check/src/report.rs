//! Gathers faults, and reduces them to one finding for each cause.

use crate::code::Code;
use crate::finding::Finding;
use shotlist::{Diagnostic, Film, Place, Severity, Time};
use std::collections::btree_map::{BTreeMap, Entry};
use std::collections::{HashMap, HashSet};

/// Something wrong at one instant. Faults with the same code, place and subject have one cause.
#[derive(Clone, Copy)]
pub struct Fault {
    code: Code,
    shot: usize,
    time: Time,
    place: Place,
    subject: usize,
    value: Option<f64>,
    badness: f64,
}

impl Fault {
    pub fn new(code: Code, shot: usize, time: Time, place: Place) -> Self {
        Self { code, shot, time, place, subject: 0, value: None, badness: 0.0 }
    }

    /// Sets a number, such as an actor's index, that tells this fault from others with the same code and place.
    pub fn about(self, subject: usize) -> Self {
        Self { subject, ..self }
    }

    /// Attaches a measurement for which higher is worse.
    pub fn high(self, value: f64) -> Self {
        Self { value: Some(value), badness: value, ..self }
    }

    /// Attaches a measurement for which lower is worse.
    pub fn low(self, value: f64) -> Self {
        self.high(value).ranked(-value)
    }

    /// Sets how bad the fault is, for cases where the measurement does not tell. Higher is worse.
    pub fn ranked(self, badness: f64) -> Self {
        Self { badness, ..self }
    }

    fn cause(&self) -> Cause {
        (self.code, self.place, self.subject)
    }

    /// Compares with a small margin, so that a fault of constant size is reported at its first frame despite rounding.
    fn is_worse_than(&self, other: &Self) -> bool {
        self.badness > other.badness + 1e-9 * other.badness.abs()
    }
}

type Cause = (Code, Place, usize);

/// The text of a finding: a check's own message and hint, or a warning that preparing the film gave.
enum Wording {
    Own(String, String),
    Core(Diagnostic),
}

/// The worst fault of each cause in each shot.
#[derive(Default)]
pub struct Report(BTreeMap<(usize, Cause), (Fault, Wording)>);

impl Report {
    /// Records a fault. `words` returns its message and hint, and is called only if it is the worst of its cause so
    /// far.
    pub fn add<H: Into<String>>(&mut self, fault: Fault, words: impl FnOnce() -> (String, H)) {
        self.keep_worst(fault, || {
            let (message, hint) = words();
            Wording::Own(message, hint.into())
        });
    }

    /// Records a fault whose text is a warning from preparing the film.
    pub fn relay(&mut self, fault: Fault, warning: &Diagnostic) {
        self.keep_worst(fault, || Wording::Core(warning.clone()));
    }

    fn keep_worst(&mut self, fault: Fault, wording: impl FnOnce() -> Wording) {
        match self.0.entry((fault.shot, fault.cause())) {
            Entry::Vacant(entry) => _ = entry.insert((fault, wording())),
            Entry::Occupied(mut entry) if fault.is_worse_than(&entry.get().0) => _ = entry.insert((fault, wording())),
            Entry::Occupied(_) => {}
        }
    }

    pub fn has(&self, code: Code) -> bool {
        self.0.values().any(|(fault, _)| fault.code == code)
    }

    /// Adds the faults of a report that covers different shots.
    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Drops the faults that are allowed or are symptoms of others, and returns the worst of each cause in playing
    /// order.
    pub fn findings(self, film: &Film) -> Vec<Finding> {
        let found: HashSet<(usize, Code)> = self.0.values().map(|(fault, _)| (fault.shot, fault.code)).collect();
        let mut worst: HashMap<Cause, (Fault, Wording)> = HashMap::new();
        for (fault, wording) in self.0.into_values() {
            let allowed = film.shots()[fault.shot].allow.iter().any(|code| code == fault.code.name());
            let symptom = fault.code.symptom_of().iter().any(|&cause| found.contains(&(fault.shot, cause)));
            if !allowed && !symptom && worst.get(&fault.cause()).is_none_or(|(other, _)| fault.is_worse_than(other)) {
                worst.insert(fault.cause(), (fault, wording));
            }
        }
        let mut faults: Vec<_> = worst.into_values().collect();
        faults.sort_by_key(|(fault, _)| (fault.shot, fault.time, fault.cause()));
        faults.into_iter().map(|(fault, wording)| finding(film, fault, wording)).collect()
    }
}

fn finding(film: &Film, fault: Fault, wording: Wording) -> Finding {
    let (shot, rate) = (&film.shots()[fault.shot], film.rate());
    let time = fault.time.clamp(shot.start, shot.end);
    // The nearest frame may lie in the shot before or after, so it is clamped to this one, here and below.
    let frame = (rate.frame_at(time).round() as i64).max(rate.frames_before(shot.start));
    let severity = if fault.code == Code::Expect { Severity::Error } else { Severity::Warning };
    Finding {
        code: fault.code.name(),
        shot: fault.shot,
        time,
        frame: frame.min(rate.frames_before(shot.end) - 1),
        value: fault.value.filter(|value| value.is_finite()),
        diagnostic: match wording {
            Wording::Own(message, hint) => film.document().diagnose(severity, fault.place, message, hint),
            Wording::Core(diagnostic) => diagnostic,
        },
    }
}
