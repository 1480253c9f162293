//! Files that are missing, and text that does nothing.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::{Fault, Report};
use crate::words;
use shotlist::Time;
use shotlist::inspect::suggest;
use std::collections::{HashMap, HashSet};

pub fn check(context: &FilmContext, report: &mut Report) {
    missing_files(context, report);
    let film = context.film;
    // Unused names in an included file are normal, since it is a library. So are those in a film with live actors,
    // because the game may use a set-up or path that no shot does.
    let in_game = context.has_live_actors;
    for (name, place) in film.unused().iter().filter(|(_, place)| place.file() == 0 && !in_game) {
        report.add(Fault::new(Code::Unused, 0, Time::ZERO, *place), || {
            (format!("nothing uses `{name}`"), "use it or remove it")
        });
    }
    for (index, shot) in film.shots().iter().enumerate() {
        let fault = |code, place| Fault::new(code, index, shot.start, place);
        if film.rate().frames_before(shot.start) == film.rate().frames_before(shot.end) {
            let frames = film.rate().frame_at(shot.end - shot.start);
            report.add(fault(Code::UnseenShot, shot.place).low(frames), || {
                (
                    format!(
                        "shot `{}` lasts {} of a frame, and no frame falls in it",
                        shot.name,
                        words::number(frames)
                    ),
                    "give it a `length` of \"1f\" or more",
                )
            });
        }
        let places = if shot.allow.is_empty() { Vec::new() } else { film.written(index, &["allow"]) };
        for (code, place) in
            shot.allow.iter().zip(places).filter(|(code, _)| !Code::names().any(|known| known == *code))
        {
            report.add(fault(Code::UnknownAllow, place), || {
                (format!("unknown check code `{code}`"), suggest(code, Code::names(), "code"))
            });
        }
    }
}

fn missing_files(context: &FilmContext, report: &mut Report) {
    let (film, warnings) = (context.film, context.stage.warnings());
    let (mut seen, mut sounds) = (HashSet::new(), HashMap::new());
    for sound in context.stage.sounds().iter().filter(|sound| !warnings.is_empty() && seen.insert(sound.place)) {
        let at = film.document().locate(sound.place);
        sounds.insert((at.file, at.line, at.column), sound);
    }
    for (index, warning) in warnings.iter().enumerate() {
        let at = warning.location.clone();
        let time = sounds.get(&(at.file, at.line, at.column)).map_or(Time::ZERO, |sound| sound.start);
        report.relay(Fault::new(Code::MissingFile, film.shot_at(time), time, Default::default()).about(index), warning);
    }
    if let Err(error) = &context.solids {
        report.add(Fault::new(Code::MissingFile, 0, Time::ZERO, film.shots()[0].place), || {
            (
                format!("cannot use the model {error}; nothing was checked against geometry"),
                "export it again as glTF 2.0",
            )
        });
    }
}
