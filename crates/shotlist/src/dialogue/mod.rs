//! Lines. Each is its own voice, subtitle, length and moments, in whichever language is chosen.

mod captions;
mod flow;
mod live;
mod plot;
mod route;
mod script;
mod timing;
mod voice;

pub(crate) use captions::add_subtitles;
pub use live::LiveLine;
pub(crate) use live::{LiveShot, Turn};
pub(crate) use plot::{Languages, Plot};
pub(crate) use route::{Passage, Route};
pub(crate) use script::{DIRECTOR, SCRIPT, SPOKEN_LINE, read_pacing};
pub(crate) use timing::{Dialogue, span_name};
pub use voice::USUAL_VOICES;

use crate::data::{Line, WarningKind};
use crate::kit::Reader;
use shotlist_math::Time;
use shotlist_text::backticked;

/// One warning for all the lines that lack the same thing.
fn warn_of_lines<'a>(
    c: &mut Reader,
    kind: WarningKind,
    lines: impl Iterator<Item = &'a Line>,
    lack: &str,
    hint: String,
) {
    let lines: Vec<&Line> = lines.collect();
    let ids = backticked(lines.iter().take(8).map(|line| line.id.as_str()));
    let message = match lines.len() {
        0 => return,
        1 => format!("the line {ids} has {lack}"),
        count => format!("{count} lines have {lack}: {ids}{}", if count > 8 { " and more" } else { "" }),
    };
    c.warn(kind, (Time::ZERO, lines[0].place), message, hint);
}
