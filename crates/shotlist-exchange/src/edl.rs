//! The cut as a CMX 3600 edit decision list.

use crate::cut::Cut;
use crate::{Error, Export, Exported};
use shotlist::{Film, Timecode};
use std::ops::Range;

/// Event numbers and the lengths of dissolves have three digits.
const MOST: i64 = 999;

/// An event for each shot, with its name in a comment, and a locator for each cue.
///
/// Source timecodes are the film's own frames; record timecodes count from [`Export::start`].
pub fn export(film: &Film, export: &Export) -> Result<Exported, Error> {
    let (mut cut, rate) = (Cut::new(film, export)?, film.rate());
    let label = |frame: i64| Timecode::of(frame, rate, export.drop_frame).to_string();
    let record = |frame: i64| frame - cut.first() + i64::from(export.start);
    if export.drop_frame && !label(0).contains(';') {
        return Err(Error(format!(
            "drop-frame timecode exists at 29.97 and 59.94 fps only, and this film is at {rate}"
        )));
    }
    if rate.fps().round() > 100.0 || (rate.fps() - rate.fps().round()).abs() > 0.0011 * rate.fps() {
        return Err(Error(format!("an EDL's timecode cannot count {rate} frames a second: export .otio instead")));
    }
    if cut.clips.len() as i64 > MOST {
        let count = cut.clips.len();
        return Err(Error(format!(
            "an EDL holds {MOST} events, and this film has {count} shots: export .otio instead"
        )));
    }
    let end = cut.clips[cut.clips.len() - 1].frames.end;
    if Timecode::parse(&label(0).replacen("00", "24", 1), rate).is_ok_and(|midnight| end.max(record(end)) >= midnight) {
        return Err(Error(format!("the cut would end at {}, and timecode stops before 24 hours", label(record(end)))));
    }

    let mode = if export.drop_frame { "DROP FRAME" } else { "NON-DROP FRAME" };
    let title: String = one_line(film.title()).chars().take(70).collect();
    let mut lines = vec![format!("TITLE: {title}"), format!("FCM: {mode}")];
    let mut warnings = Vec::new();
    for (index, clip) in cut.clips.iter().enumerate() {
        let event = |edit: &str, frames: Range<i64>| {
            let times = [frames.start, frames.end, record(frames.start), record(frames.end)].map(label).join(" ");
            format!("{:03}  AX       V     {edit:8} {times}", index + 1)
        };
        lines.push(String::new());
        if clip.dissolve > 0 {
            if clip.dissolve > MOST {
                warnings.push(format!("the dissolve into `{}` is shortened to {MOST} frames", clip.name));
            }
            lines.push(event("C", clip.frames.start..clip.frames.start));
            lines.push(event(&format!("D    {:03}", clip.dissolve.min(MOST)), clip.frames.clone()));
            lines.push(format!("* FROM CLIP NAME: {}", one_line(cut.clips[index - 1].name)));
            lines.push(format!("* TO CLIP NAME: {}", one_line(clip.name)));
        } else {
            lines.push(event("C", clip.frames.clone()));
            lines.push(format!("* FROM CLIP NAME: {}", one_line(clip.name)));
        }
        lines.extend(export.media.iter().map(|media| format!("* FROM CLIP: {}", one_line(media))));
        let locator =
            |&(frame, name): &(i64, &str)| format!("* LOC: {} RED     {}", label(record(frame)), one_line(name));
        lines.extend(clip.markers.iter().map(locator));
    }
    cut.warnings.extend(warnings);
    Ok(Exported { bytes: (lines.join("\r\n") + "\r\n").into_bytes(), warnings: cut.warnings })
}

/// A name that cannot start a new line, and so cannot pass for an event.
fn one_line(name: &str) -> String {
    name.replace(|c: char| c.is_control() || ['\u{2028}', '\u{2029}'].contains(&c), " ")
}
