//! Voices that talk over one another, or are stopped before they finish.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::{Fault, Report};
use crate::words;
use shotlist::{Bus, Sound, Time};
use std::collections::HashSet;

/// Recordings start and end with about this many seconds of silence.
const SILENCE: f64 = 0.15;

pub fn check(context: &FilmContext, report: &mut Report) {
    let (film, stage) = (context.film, context.stage);
    let voices = stage.sounds().iter().enumerate().filter(|(_, sound)| sound.bus == Bus::Voice);
    let interruptions: HashSet<Time> =
        film.lines().iter().filter(|line| line.delivery.interrupts).map(|line| line.start).collect();
    let mut longest: Option<&Sound> = None;
    for (index, voice) in voices {
        let fault = |code, time| Fault::new(code, film.shot_at(time), time, voice.place).about(index);
        let together = longest.map_or(0.0, |earlier| (earlier.end.min(voice.end) - voice.start).seconds());
        if let Some(earlier) = longest.filter(|_| together > SILENCE && !interruptions.contains(&voice.start)) {
            report.add(fault(Code::VoicesOverlap, voice.start).high(together), || {
                let message = format!(
                    "the voices `{}` and `{}` talk over each other for {} s",
                    earlier.name,
                    voice.name,
                    words::number(together)
                );
                (message, "start the second when the first has finished")
            });
        }
        longest = longest.filter(|earlier| earlier.end > voice.end).or(Some(voice));

        let lost =
            stage.sound_length(index).map_or(0.0, |length| length - voice.offset - (voice.end - voice.start).seconds());
        if lost > SILENCE && !voice.looped {
            report.add(fault(Code::VoiceCutOff, voice.end).high(lost), || {
                let (cause, hint) = match voice.end >= film.length() {
                    true => ("the end of the film", "lengthen the last shot, or start the voice earlier"),
                    false => ("its own `until` or `length`", "remove that, so that it plays to its end"),
                };
                (format!("the voice `{}` loses its last {} s to {cause}", voice.name, words::number(lost)), hint)
            });
        }
    }
}
