//! Subtitles: written in the film, or read from files.

use super::subtitle_file;
use crate::data::Subtitle;
use crate::kit::{Fields, Reader};
use crate::timing::span::{SPAN, read_time_span};
use shotlist_math::Time;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, Place, form};

pub(crate) const LANGUAGE: Ty = Ty::Any(&[Ty::List(&Ty::Table(&LINE)), Ty::Table(&SUBTITLES)]);

form! { SUBTITLES "Subtitles", "One language's subtitles." {
    "file": Text => "An SRT or WebVTT file.",
    "at": Moment => "The film time of that file's time zero. Default 0.",
    "font": Text => "A TrueType or OpenType file for this language. Letters that it lacks come from the built-in font, and then from the machine's.",
    "lines": List(&Table(&LINE)) => "Subtitles written here.",
}}

form! { LINE "Subtitle" + SPAN, "One subtitle, by default until the end of its span." {
    "text": Text => "Plain text, never markup. It is wrapped to fit.",
    "speaker": Text => "Who says it.",
}}

pub(crate) fn read_subtitles(c: &mut Reader, fields: Fields) {
    c.on_screen(|c| read_languages(c, fields));
}

fn read_languages(c: &mut Reader, fields: Fields) {
    for entry in c.named(fields, "subtitles") {
        let (language, _) = c.outline.languages.add(&entry.key);
        let mut lines = Some(&entry.node);
        if entry.node.is_table() && c.scope.shot.is_none() {
            let Some(fields) = c.open(&entry.node, &SUBTITLES) else { continue };
            let zero = c.optional(fields, "at", Reader::moment).unwrap_or(Time::ZERO);
            c.optional(fields, "file", |c, node| read_subtitle_file(c, node, language, zero));
            let font = c.optional(fields, "font", |c, node| c.asset(node, "font"));
            c.outline.subtitle_fonts.extend(font.map(|font| (language, font)));
            lines = fields.get("lines");
        }
        let lines = lines.and_then(|lines| c.list(lines, 0, |c, node| read_subtitle(c, node, language)));
        c.outline.subtitles.extend(lines.unwrap_or_default());
    }
}

fn read_subtitle(c: &mut Reader, node: &Node, language: usize) -> Option<Subtitle> {
    let fields = c.open(node, &LINE)?;
    let (start, end) = read_time_span(c, fields)?;
    if end.is_none() && start >= c.scope.span[1] {
        let hint = "start it earlier, or give it a `length`";
        c.mistimed(node.place, "this subtitle would never show: its span ends before it starts", hint)?;
    }
    let speaker = c.optional(fields, "speaker", Reader::string);
    Some(Subtitle {
        language,
        start,
        end: end.unwrap_or(c.scope.span[1]),
        speaker,
        text: c.required(fields, "text", Reader::string)?,
    })
}

fn read_subtitle_file(c: &mut Reader, node: &Node, language: usize, zero: Time) -> Option<()> {
    let path = c.document.resolve(node.place, c.text(node)?);
    let (index, file) = c.document.files().iter().enumerate().rfind(|(_, file)| file.path() == path)?;
    if file.text().trim().is_empty() {
        return c.error(node.place, format!("{} is empty", path.display()), "export it again, or remove `file`");
    }
    match subtitle_file::parse(file.text()) {
        Ok(lines) => c.outline.subtitles.extend(lines.into_iter().map(|line| Subtitle {
            language,
            start: zero + line.start,
            end: zero + line.end,
            text: c.params.fill(&line.text).into_owned(),
            speaker: line.speaker,
        })),
        Err((at, cause)) => {
            let hint =
                "a subtitle is a line of times, such as 00:00:01,000 --> 00:00:02,500, then its text and an empty line";
            return c.error(Place::new(index, at..file.text().len()), cause, hint);
        }
    }
    Some(())
}
