//! A comparison as a table, or as lines of JSON.

use crate::print::plain;
use serde_json::{Value, json};
use shotlist_match::{Band, Comparison, Section, Shift};

pub struct Report<'a> {
    pub comparison: &'a Comparison,
    /// Failures that are not any band's.
    pub faults: &'a [String],
    /// How many frames the reference has.
    pub examined: usize,
}

impl Report<'_> {
    pub fn passed(&self) -> bool {
        self.comparison.passed() && self.faults.is_empty()
    }

    fn bands(&self) -> impl Iterator<Item = &Band> {
        self.comparison.sections.iter().flat_map(|section| &section.bands)
    }

    fn count(&self) -> usize {
        self.comparison.sections.iter().map(|section| section.count).sum()
    }

    pub fn table(&self) -> String {
        let width = self.bands().map(|band| band.channel.chars().count()).max().unwrap_or(0).max(9);
        let row = |[channel, frames, count, missing, mean, size, worst, frame, verdict]: [&str; 9]| {
            let line = format!(
                "  {channel:width$} {frames:>12} {count:>6} {missing:>7} {mean:>9} {size:>9} {worst:>9} {frame:>6}  {verdict}"
            );
            line.trim_end().to_owned()
        };
        let mut lines = Vec::new();
        for section in &self.comparison.sections {
            lines.push(heading(section));
            if !section.bands.is_empty() {
                lines.push(row(["", "frames", "count", "missing", "mean", "mean abs", "worst", "at", ""]));
            }
            lines.extend(section.bands.iter().map(|band| row(cells(band).each_ref().map(String::as_str))));
            if self.comparison.sections.len() > 1 {
                lines.extend(
                    section.shifts.iter().filter(|shift| shift.late != 0).map(|shift| format!("  {}", describe(shift))),
                );
            }
            lines.push(String::new());
        }
        lines.extend(self.comparison.shifts.iter().map(describe));
        let peak = |peak: Option<(f64, i64)>| match peak {
            Some((share, frame)) if share >= 0.0005 => Some(format!("{:.1}% on frame {frame}", 100.0 * share)),
            peak => peak.map(|_| "none".to_owned()),
        };
        if let Some(ours) = peak(self.comparison.clipped[0]) {
            let theirs = peak(self.comparison.clipped[1]).unwrap_or("not measured".into());
            lines.push(format!("largest clipped share: ours {ours}; the reference's {theirs}"));
        }
        lines.extend(self.faults.iter().cloned());
        lines.push(format!(
            "{}: {} of {} bands out of tolerance, over {} of the reference's {} frames\n",
            if self.passed() { "passed" } else { "FAILED" },
            self.bands().filter(|band| !band.passed).count(),
            self.bands().count(),
            self.count(),
            self.examined,
        ));
        lines.join("\n")
    }

    pub fn json(&self) -> String {
        let shifts = |shifts: &[Shift]| -> Value {
            shifts.iter().map(|shift| (shift.of, json!({ "late": shift.late, "remains": shift.remains }))).collect()
        };
        let mut lines = Vec::new();
        for section in &self.comparison.sections {
            lines.extend(section.bands.iter().map(|band| {
                json!({
                    "kind": "band", "section": section.name, "channel": band.channel,
                    "frames": [band.frames.start, band.frames.end], "count": band.count, "missing": band.missing,
                    "mean": band.mean, "mean_absolute": band.mean_absolute, "worst": band.worst,
                    "worst_frame": band.worst_frame, "meaning": band.meaning, "passed": band.passed,
                })
            }));
            lines.push(json!({
                "kind": "section", "section": section.name, "frames": [section.frames.start, section.frames.end],
                "count": section.count, "missing": section.missing, "skipped": section.skipped,
                "shift": shifts(&section.shifts),
                "passed": section.passed(),
            }));
        }
        let [ours, theirs] =
            self.comparison.clipped.map(|peak| peak.map(|(share, frame)| json!({ "share": share, "frame": frame })));
        lines.push(json!({
            "kind": "summary", "count": self.count(), "reference_count": self.examined, "shift": shifts(&self.comparison.shifts),
            "clipped": { "ours": ours, "reference": theirs }, "faults": self.faults, "passed": self.passed(),
        }));
        lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

fn heading(section: &Section) -> String {
    let mut heading = format!("{}: frames {:?}", plain(&section.name), section.frames);
    if section.skipped > 0 {
        heading += &format!(", {} transient and left out", section.skipped);
    }
    if let Some(first) = section.missing.first() {
        let verdict = if section.too_many_missing { "  FAIL" } else { "" };
        heading += &format!(", the subject on one side only on {} from frame {first}{verdict}", section.missing.len());
    }
    heading
}

fn cells(band: &Band) -> [String; 9] {
    let decimals = if ["luminance", "angle"].contains(&&*band.channel) { 2 } else { 4 };
    // What rounds to nothing has no sign.
    let signed = |value: f64| {
        format!("{:+.decimals$}", if value.abs() < 0.5 * 0.1f64.powi(decimals as i32) { 0.0 } else { value })
    };
    [
        plain(&band.channel),
        format!("{:?}", band.frames),
        band.count.to_string(),
        band.missing.to_string(),
        signed(band.mean),
        format!("{:.decimals$}", band.mean_absolute),
        signed(band.worst),
        band.worst_frame.to_string(),
        format!("{}{}", if band.passed { "" } else { "FAIL " }, band.meaning),
    ]
}

fn describe(shift: &Shift) -> String {
    let (side, frames) = (if shift.late > 0 { "late" } else { "early" }, shift.late.abs());
    match frames {
        0 => format!("best time shift of {}: 0", shift.of),
        _ => format!(
            "best time shift of {}: ours is {frames} frame{} {side}, which is {:.0}% of the error",
            shift.of,
            if frames == 1 { "" } else { "s" },
            100.0 * (1.0 - shift.remains)
        ),
    }
}
