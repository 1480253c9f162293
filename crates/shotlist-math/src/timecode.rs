//! SMPTE timecode.

use crate::Rate;
use std::fmt;

/// A frame's label, `HH:MM:SS:FF`, or `HH:MM:SS;FF` when drop-frame.
///
/// Labels count whole frames at the rate rounded to an integer. Drop-frame skips the first two labels (four at
/// 59.94) of each minute that is not a multiple of ten, so that the label keeps up with the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timecode {
    fields: [i64; 4],
    drop_frame: bool,
}

/// Why text does not label a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimecodeError(String);

impl fmt::Display for TimecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TimecodeError {}

fn labels_per_second(rate: Rate) -> i64 {
    (rate.fps().round() as i64).max(1)
}

/// Labels skipped in a minute: none where the rate has no drop-frame form.
fn dropped(rate: Rate) -> i64 {
    match rate.ratio() {
        (30_000, 1001) => 2,
        (60_000, 1001) => 4,
        _ => 0,
    }
}

impl Timecode {
    /// The label of a frame; negative frames label as zero. `drop_frame` applies at 29.97 and 59.94 only.
    pub fn of(frame: i64, rate: Rate, drop_frame: bool) -> Self {
        let second = labels_per_second(rate);
        let skip = if drop_frame { dropped(rate) } else { 0 };
        let frame = frame.clamp(0, i64::MAX / 2);
        let (tens, rest) = (frame / (600 * second - 9 * skip), frame % (600 * second - 9 * skip));
        let label = frame + skip * (9 * tens + (rest - skip).max(0) / (60 * second - skip));
        let seconds = label / second;
        Self { fields: [seconds / 3600, seconds / 60 % 60, seconds % 60, label % second], drop_frame: skip > 0 }
    }

    /// The frame that `text` labels.
    pub fn parse(text: &str, rate: Rate) -> Result<i64, TimecodeError> {
        let fail = |message: String| Err(TimecodeError(message));
        let field = |part: &str| part.parse::<u32>().ok().filter(|_| !part.starts_with('+')).map(i64::from);
        let fields: Option<Vec<i64>> = text.split([':', ';']).map(field).collect();
        let Some(&[hours, minutes, seconds, frames]) = fields.as_deref() else {
            return fail("a timecode has four numbers, as in 00:00:01:12".into());
        };
        let second = labels_per_second(rate);
        if minutes > 59 || seconds > 59 {
            return fail("a timecode's minutes and seconds run from 0 to 59".into());
        }
        if frames >= second {
            return fail(format!("at {rate} fps a timecode's frames run from 0 to {}", second - 1));
        }
        let drop_frame = text.contains(';');
        if drop_frame && dropped(rate) == 0 {
            return fail(format!("drop-frame (`;`) exists at 29.97 and 59.94 fps only, not at {rate}"));
        }
        let skip = if drop_frame { dropped(rate) } else { 0 };
        if seconds == 0 && minutes % 10 != 0 && frames < skip {
            return fail(format!("drop-frame skips this label: the minute starts at frame {skip:02}"));
        }
        let minutes = hours * 60 + minutes;
        Ok((minutes * 60 + seconds) * second + frames - skip * (minutes - minutes / 10))
    }
}

impl fmt::Display for Timecode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [hours, minutes, seconds, frames] = self.fields;
        let separator = if self.drop_frame { ';' } else { ':' };
        write!(f, "{hours:02}:{minutes:02}:{seconds:02}{separator}{frames:02}")
    }
}
