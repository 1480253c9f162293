//! Each line's recording, and so its length and its mouth.

use super::script::Draft;
use super::warn_of_lines;
use crate::data::WarningKind;
use crate::kit::{Fields, Reader};
use shotlist_math::Time;
use shotlist_pose::Mouth;
use shotlist_text::{Node, Place};

use std::sync::Arc;
use unicode_width::UnicodeWidthChar;

/// Where recordings are looked for if the film does not say.
pub const USUAL_VOICES: &str = "vo/{language}/{id}.wav";

/// How long some words take to say. A wide letter is a whole syllable, and each clause ends in a breath.
pub(super) fn seconds_to_say(text: &str) -> f64 {
    let seconds = |letter: char| match letter {
        '.' | '?' | '!' | '…' | '。' | '？' | '！' => 0.2,
        ',' | ';' | ':' | '、' | '，' => 0.12,
        // An accent takes no longer for being saved as a letter of its own.
        '\u{300}'..='\u{36f}' => 0.0,
        _ if letter.width() == Some(2) => 0.16,
        _ => 0.06,
    };
    0.3 + text.chars().map(seconds).sum::<f64>()
}

/// `heard` is the index and the name of the language.
pub(super) fn find_all(c: &mut Reader, film: Fields, heard: &(usize, String), drafts: &mut [Draft]) {
    let (pattern, measurements) = (film.get("voices"), c.measurements.clone().unwrap_or_default());
    let (own, mut missing) = (c.outline.languages.iter().next().unwrap_or_default().to_owned(), Vec::new());
    for (index, Draft { line, voice, length, guesses, .. }) in drafts.iter_mut().enumerate() {
        let (named, character) = (voice.as_ref().or(pattern), character_of(c, film, &line.who));
        let (written, place) =
            named.and_then(|node: &Node| Some((c.text(node)?, node.place))).unwrap_or((USUAL_VOICES, Place::default()));
        let is_games = shotlist_text::is_host_id(written.as_ref());
        let file_in = |language: &str| {
            // Text from a script names one file or folder, and cannot lead out of the pattern's own.
            let fill = |text: String, (key, value): (&str, &str)| {
                text.replace(key, &value.replace(['/', '\\', '{', ':'], "_").replace("..", "__"))
            };
            let filled =
                [("{language}", language), ("{id}", &line.id), ("{who}", &line.who), ("{character}", &character)]
                    .into_iter()
                    .fold(written.to_owned(), fill);
            c.document.resolve(place, &filled)
        };
        // A line with no translation is heard as it is read, in the film's own language.
        let (file, stand_in) = (file_in(&heard.1), (!line.has_words_in(heard.0)).then(|| file_in(&own)));
        let files = [Some(file.clone()), stand_in].into_iter().flatten();
        c.outline.voices.extend(files.clone());
        let found = files
            .filter_map(|file| Some((measurements.sound_length(&file).ok()?, file)))
            .find(|found| found.0.is_some() || named.is_some());
        if let Err(cause) = measurements.sound_length(&file) {
            missing.push((index, cause, named.is_some()));
        }
        *length = length.or(found.as_ref().and_then(|found| found.0).map(Time::from_seconds));
        (line.delivery.heard, line.delivery.file, line.delivery.voice) = (heard.0, file, found.map(|found| found.1));
        (line.delivery.is_games, line.delivery.voice_place) = (is_games, place);
        let mouth = line.delivery.voice.as_ref().map_or(Ok(None), |voice| measurements.mouth(voice));
        if let Err(cause) = &mouth {
            c.warn(
                WarningKind::BadLipFile,
                (Time::ZERO, line.place),
                format!("cannot move lips by {cause}"),
                "they follow the words instead; make the file again",
            );
        }
        let mouth = mouth.ok().flatten();
        *guesses = [length.is_none(), mouth.is_none()];
        line.delivery.mouth = mouth.unwrap_or_default();
    }
    drafts.iter_mut().for_each(fit_to_words);
    // A film that names no recordings, and has none, is meant to be read.
    let has_any = drafts.iter().any(|draft| draft.line.delivery.voice.is_some());
    missing.retain(|missing| missing.2 || has_any);
    if let Some((first, cause, _)) = missing.first() {
        let hint = format!(
            "{}: {cause}. Record it, or run `shotlist voices` for a scratch voice",
            drafts[*first].line.delivery.file.display()
        );
        warn_of_lines(
            c,
            WarningKind::MissingVoice,
            missing.iter().map(|missing| &drafts[missing.0].line),
            &format!("no `{}` voice", heard.1),
            hint,
        );
    }
}

/// Guesses from a line's words whatever no recording has told: its length, and how its mouth moves.
pub(super) fn fit_to_words(Draft { line, length, guesses, .. }: &mut Draft) {
    let words = line.words_in(line.delivery.heard);
    if guesses[0] {
        *length = Some(Time::from_seconds(seconds_to_say(words)));
    }
    if guesses[1] {
        line.delivery.mouth = Arc::new(Mouth::of_text(words, length.unwrap_or_default().seconds()));
    }
}

/// The name of the character who plays an actor, or else the actor's own.
fn character_of(c: &Reader, film: Fields, actor: &str) -> String {
    let written = || film.get("actors")?.get(actor)?.get("character")?.text();
    c.cast.get(actor).map(String::as_str).or_else(written).unwrap_or(actor).to_owned()
}
