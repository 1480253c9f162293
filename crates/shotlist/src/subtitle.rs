//! Subtitles: written in the film, or read from files.

use crate::compile::{Compiler, Fields};
use crate::title::SPAN;
use crate::{Subtitle, subtitle_file};
use shotlist_math::Time;
use shotlist_text::Node;
use shotlist_text::Place;
use shotlist_text::form;
use shotlist_text::schema::Ty;

pub(crate) const LANGUAGE: Ty = Ty::Any(&[Ty::List(&Ty::Table(&LINE)), Ty::Table(&SUBTITLES)]);

form! { SUBTITLES "Subtitles", "One language's subtitles." {
    "file": Text => "An SRT or WebVTT file.",
    "at": Moment => "The film time of that file's time zero. Default 0.",
    "lines": List(&Table(&LINE)) => "Subtitles written here.",
}}

form! { LINE "Subtitle" + SPAN, "One subtitle, by default until the end of its span." {
    "text": Text => "Plain text, never markup. It is wrapped to fit.",
    "speaker": Text => "Who says it.",
}}

impl Compiler<'_> {
    pub(crate) fn subtitles(&mut self, fields: Fields) {
        for entry in self.named(fields, "subtitles") {
            let (language, _) = self.plan.languages.add(&entry.key);
            let mut lines = Some(&entry.node);
            if entry.node.is_table() && self.scope.shot.is_none() {
                let Some(fields) = self.open(&entry.node, &SUBTITLES) else { continue };
                let zero = self.optional(fields, "at", Self::moment).unwrap_or(Time::ZERO);
                self.optional(fields, "file", |c, node| c.subtitle_file(node, language, zero));
                lines = fields.get("lines");
            }
            let lines = lines.and_then(|lines| self.list(lines, 0, |c, node| c.subtitle(node, language)));
            self.plan.subtitles.extend(lines.unwrap_or_default());
        }
    }

    fn subtitle(&mut self, node: &Node, language: usize) -> Option<Subtitle> {
        let fields = self.open(node, &LINE)?;
        let (start, end) = self.time_span(fields)?;
        if end.is_none() && start >= self.scope.span[1] {
            let hint = "start it earlier, or give it a `length`";
            return self.error(node.place, "this subtitle would never show: its span ends before it starts", hint);
        }
        let speaker = self.optional(fields, "speaker", Self::string);
        Some(Subtitle {
            language,
            start,
            end: end.unwrap_or(self.scope.span[1]),
            speaker,
            text: self.required(fields, "text", Self::string)?,
        })
    }

    fn subtitle_file(&mut self, node: &Node, language: usize, zero: Time) -> Option<()> {
        let path = self.document.resolve(node.place, self.text(node)?);
        let (index, file) = self.document.files().iter().enumerate().rfind(|(_, file)| file.path() == path)?;
        if file.text().trim().is_empty() {
            return self.error(node.place, format!("{} is empty", path.display()), "export it again, or remove `file`");
        }
        match subtitle_file::parse(file.text()) {
            Ok(lines) => self.plan.subtitles.extend(lines.into_iter().map(|line| Subtitle {
                language,
                start: zero + line.start,
                end: zero + line.end,
                text: line.text,
                speaker: line.speaker,
            })),
            Err((at, cause)) => {
                let hint = "a subtitle is a line of times, such as 00:00:01,000 --> 00:00:02,500, then its text and an empty line";
                return self.error(Place::new(index, at..file.text().len()), cause, hint);
            }
        }
        Some(())
    }
}
