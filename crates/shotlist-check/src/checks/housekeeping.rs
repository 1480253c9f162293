//! What preparing warned of, and text that does nothing.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::{Fault, Report};
use crate::words;
use shotlist::Time;
use shotlist::inspect::{WarningKind, suggest};

pub fn check(context: &FilmContext, report: &mut Report) {
    faults_in_preparing(context, report);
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

fn faults_in_preparing(context: &FilmContext, report: &mut Report) {
    let film = context.film;
    for (index, (warning, cause)) in context.stage.warnings().iter().zip(context.stage.warning_causes()).enumerate() {
        let code = match cause.kind {
            WarningKind::NothingHidden => Code::Unused,
            WarningKind::SilentSound | WarningKind::MissingTexture | WarningKind::BadLipFile => Code::MissingFile,
            WarningKind::MissingVoice => Code::MissingVoice,
            WarningKind::MissingTranslation => Code::MissingTranslation,
            WarningKind::MissingExpression => Code::MissingExpression,
            WarningKind::ShotsOverlap => Code::ShotsOverlap,
            WarningKind::UnreachableLine => Code::UnreachableLine,
            WarningKind::IgnoredExtension => Code::IgnoredExtension,
            WarningKind::CoarseLag => Code::CoarseLag,
            WarningKind::LagAcrossCut => Code::LagAcrossCut,
        };
        report.relay(Fault::new(code, film.shot_at(cause.time), cause.time, cause.place).about(index), warning);
    }
    if let Err(error) = &context.solids {
        report.add(Fault::new(Code::MissingFile, 0, Time::ZERO, film.shots()[0].place), || {
            (
                format!("cannot use the model {error}; nothing was checked against geometry"),
                "mend that, or name another model",
            )
        });
    }
}
