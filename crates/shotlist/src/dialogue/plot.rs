//! The whole script, with every branch. It is read once, and each route through it is then compiled from this.

use super::flow::warn_of_unreachable;
use super::script::{self, Draft, Texts};
use super::{voice, warn_of_lines};
use crate::data::{Line, Params, Warning, WarningKind};
use crate::kit::{Fields, Names, Reader};
use shotlist_text::script::Logic;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The languages that have been asked for.
pub(crate) struct Languages<'a> {
    pub shown: Option<&'a str>,
    pub heard: Option<&'a str>,
}

pub(crate) struct Plot {
    pub(super) drafts: Vec<Draft>,
    by_id: HashMap<String, usize>,
    /// A script that decides for itself what comes next, and the ids and words of its options.
    pub(super) logic: Option<Arc<dyn Logic>>,
    pub(super) logic_options: Vec<(String, Texts)>,
    pub(super) params: Params,
    pub(super) languages: Names,
    /// The index of the language that is shown.
    pub(super) shown: usize,
    /// Whether its lines come from the game instead.
    pub is_live: bool,
    /// What reading it added to the outline.
    warnings: Vec<(Warning, String, String)>,
    voices: Vec<PathBuf>,
}

impl Plot {
    pub fn read<'d>(c: &mut Reader<'d>, film: Fields<'d>, chosen: &Languages) -> Self {
        let (mut drafts, logic_options) = script::read(c, film);
        let is_live = c.optional(film, "live", Reader::flag).unwrap_or(false);
        if is_live {
            for key in ["script", "lines", "shots"] {
                c.at_most_one(film, &["live", key]);
            }
            let own = c.optional(film, "language", Reader::text);
            c.outline.languages.add(chosen.shown.or(own).unwrap_or("en"));
        }
        let [shown, heard] = [chosen.shown, chosen.heard.or(chosen.shown)].map(|chosen| {
            let mut known = c.outline.languages.iter().enumerate();
            let known = known.find(|known| chosen.is_none_or(|chosen| known.1.eq_ignore_ascii_case(chosen)));
            known.map_or((usize::MAX, chosen.unwrap_or_default().to_owned()), |(index, name)| (index, name.to_owned()))
        });

        let first_warning = c.outline.warnings.len();
        let lacks_words = |draft: &&Draft| {
            let has = |texts: &Texts| texts.get(shown.0).is_some_and(Option::is_some);
            !draft.line.has_words_in(shown.0) || !draft.flow.options.iter().all(|option| has(&option.texts))
        };
        let untranslated = drafts.iter().filter(lacks_words).map(|draft| &draft.line);
        let hint = format!("give them a `text.{}`; `shotlist export` writes a sheet to translate", shown.1);
        let lack = format!("no `{}` text, and another language's stands in", shown.1);
        warn_of_lines(c, WarningKind::MissingTranslation, untranslated, &lack, hint);
        voice::find_all(c, film, &heard, &mut drafts);
        warn_of_unreachable(c, &drafts);
        Self {
            by_id: drafts.iter().enumerate().map(|(index, draft)| (draft.line.id.clone(), index)).collect(),
            drafts,
            logic: c.document.logic().cloned(),
            logic_options,
            params: c.params.clone(),
            languages: std::mem::take(&mut c.outline.languages),
            shown: shown.0,
            is_live,
            warnings: c.outline.warnings.split_off(first_warning),
            voices: std::mem::take(&mut c.outline.voices),
        }
    }

    /// Tells a film what reading the script found.
    pub fn describe(&self, c: &mut Reader) {
        (c.outline.languages, c.outline.voices) = (self.languages.clone(), self.voices.clone());
        c.outline.warnings.extend_from_slice(&self.warnings);
        c.outline.needs_rehearsal |= self.has_lines();
        c.outline.is_interactive = self.is_interactive();
        // A clip must have the same index on every route.
        for gesture in self.drafts.iter().filter_map(|draft| draft.line.delivery.gesture.as_ref()?.as_ref()) {
            c.outline.clip_names.add(gesture);
        }
    }

    pub fn has_lines(&self) -> bool {
        self.is_live || !self.drafts.is_empty()
    }

    pub fn is_interactive(&self) -> bool {
        self.is_live || !self.logic_options.is_empty() || self.drafts.iter().any(|draft| !draft.flow.options.is_empty())
    }

    /// Whether a route may say anything other than each line once, in order.
    pub fn has_routes(&self) -> bool {
        let jumps = |(index, draft): (usize, &Draft)| draft.flow.next.unwrap_or(self.drafts.len()) != index + 1;
        self.is_interactive() || self.logic.is_some() || self.drafts.iter().enumerate().any(jumps)
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// The actors who speak on screen, in the order that they first do, and then those who are only spoken to.
    pub fn speakers(&self) -> Vec<usize> {
        let (mut known, lines) = (std::collections::BTreeSet::new(), self.drafts.iter().map(|draft| &draft.line));
        let (speakers, listeners) = (lines.clone().map(|line| line.actor), lines.map(|line| line.to));
        speakers.chain(listeners).flatten().filter(|&actor| known.insert(actor)).collect()
    }

    /// Every line from time zero: as it is said, or else as it is written, with a row for each option after its line.
    pub fn all_lines(&self, as_written: bool) -> Vec<Line> {
        let mut rows = Vec::new();
        let option = |id: String, texts: &Texts, keys: Vec<(&'static str, String)>| {
            let mut line = Line { id, ..Line::default() };
            (line.delivery.texts, line.delivery.keys) = (texts.clone(), keys);
            line
        };
        for draft in &self.drafts {
            let Draft { mut line, length, .. } = if as_written { draft.clone() } else { self.worded(draft, None) };
            line.end = length.unwrap_or_default();
            rows.push(line);
            let options = draft.flow.options.iter().filter(|_| as_written);
            rows.extend(
                options.map(|own| option(format!("{}/{}", draft.line.id, own.id), &own.texts, own.keys.clone())),
            );
        }
        let options = self.logic_options.iter().filter(|_| as_written);
        rows.extend(options.map(|(id, texts)| option(id.clone(), texts, Vec::new())));
        rows
    }

    /// A line with the parameters in its words, or with the words that its script's own logic gave.
    pub(super) fn worded(&self, written: &Draft, texts: Option<&Texts>) -> Draft {
        let mut draft = written.clone();
        let filled = || {
            written.line.delivery.texts.iter().map(|text| Some(self.params.fill(text.as_ref()?).into_owned())).collect()
        };
        draft.line.delivery.texts = texts.cloned().unwrap_or_else(filled);
        draft.line.text = draft.line.words_in(self.shown).to_owned();
        if draft.line.delivery.texts != written.line.delivery.texts {
            voice::fit_to_words(&mut draft);
        }
        draft
    }
}
