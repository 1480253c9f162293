//! Lines. Each is its own voice, subtitle, length and moments, in whichever language is chosen.

mod captions;
mod script;
mod voice;

pub(crate) use captions::add_subtitles;
pub(crate) use script::{DIRECTOR, SCRIPT, SPOKEN_LINE, read_pacing};
pub use voice::USUAL_VOICES;

use crate::data::{Line, WarningKind};
use crate::kit::{Fields, Reader, Wait};
use crate::limits;
use script::Draft;
use shotlist_math::Time;
use shotlist_text::backticked;

/// The choices that decide which words and recordings a line has.
pub(crate) struct Choices<'a> {
    pub language: Option<&'a str>,
    pub voice_language: Option<&'a str>,
}

/// The lines while they are being timed. Those that have been are in the outline.
pub(crate) struct Dialogue<'d> {
    drafts: Vec<Draft<'d>>,
    /// The end of the line before, or of the longer of two that are said together.
    end: Time,
}

impl<'d> Dialogue<'d> {
    pub fn read(c: &mut Reader<'d>, film: Fields<'d>, choices: &Choices) -> Self {
        let mut drafts = script::read(c, film);
        let [shown, heard] = [choices.language, choices.voice_language.or(choices.language)].map(|chosen| {
            let known = c
                .outline
                .languages
                .iter()
                .enumerate()
                .find(|known| chosen.is_none_or(|chosen| known.1.eq_ignore_ascii_case(chosen)));
            known.map_or((usize::MAX, chosen.unwrap_or_default().to_owned()), |(index, name)| (index, name.to_owned()))
        });
        for Draft { line, .. } in &mut drafts {
            line.text = line.words_in(shown.0).to_owned();
        }
        let untranslated = drafts.iter().map(|draft| &draft.line).filter(|line| !line.has_words_in(shown.0));
        let hint = format!("give them a `text.{}`; `shotlist export` writes a sheet to translate", shown.1);
        warn_of_lines(
            c,
            WarningKind::MissingTranslation,
            untranslated,
            &format!("no `{}` text, and another language's stands in", shown.1),
            hint,
        );
        voice::find_all(c, film, &heard, &mut drafts);
        c.outline.needs_rehearsal |= !drafts.is_empty();
        Self { drafts, end: Time::ZERO }
    }

    /// The actors who speak on screen, in the order that they first do, and then those who are only spoken to.
    pub fn speakers(&self) -> Vec<usize> {
        let mut known = std::collections::BTreeSet::new();
        let (speakers, listeners) =
            (self.drafts.iter().map(|draft| draft.line.actor), self.drafts.iter().map(|draft| draft.line.to));
        speakers.chain(listeners).flatten().filter(|&actor| known.insert(actor)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.drafts.is_empty()
    }

    /// Times as many lines as it can, and says what the next one is waiting for.
    pub fn advance(&mut self, c: &mut Reader) -> Result<(), Vec<String>> {
        while let Some(Draft { line, at, gap, length, is_together, .. }) = self.drafts.get_mut(c.outline.lines.len()) {
            let earliest = at.map(|at| c.moment_if_settled(at)).transpose()?.flatten().unwrap_or(Time::ZERO);
            let before = c.outline.lines.last().map_or(Time::ZERO, |before| before.start);
            line.start = if *is_together { before } else { (self.end + *gap).max(before) }.max(earliest);
            line.end = line.start + length.unwrap_or_default();
            if self.end.seconds() <= limits::SECONDS && line.end.seconds() > limits::SECONDS {
                c.error::<()>(line.place, "the film runs past the limit of 24 hours", "choose one scene of the script");
            }
            self.end = if *is_together { self.end.max(line.end) } else { line.end };
            c.moments.settle(&line.id, [Some(line.start), Some(line.end)]);
            c.outline.lines.push(std::mem::take(line));
        }
        Ok(())
    }

    pub fn wait(&mut self, c: &mut Reader) -> Option<Wait> {
        let links = self.advance(c).err()?;
        let later = &self.drafts[c.outline.lines.len()..];
        let holds_up = later.iter().map(|draft| draft.line.id.as_str().into()).collect();
        Some(Wait { who: format!("line `{}`", later[0].line.id), place: later[0].at?.place, links, holds_up })
    }
}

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
