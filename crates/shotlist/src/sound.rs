//! Sounds as written, and their gain at an instant.

use crate::compile::{Compiler, Fields, Quantity};
use crate::signal::Signals;
use crate::title::SPAN;
use crate::track::Track;
use crate::{Bus, Sound};
use shotlist_math::Time;
use shotlist_text::Node;
use shotlist_text::form;

form! { SOUND "Sound" + SPAN, "A sound file, by default played to its end. A missing file is a warning, and plays silent." {
    "file": Text => "A WAV, FLAC, Ogg Vorbis or MP3 file.",
    "on": Text => "Instead of `at`: a cue. It plays at each entry, scaled by the entry's strength.",
    "kind": Choice(&["music", "voice", "effect"]) => "What it is, for a host's mixer. Default `\"effect\"`.",
    "gain": Track(&Number) => "Multiplies its amplitude. Default 1.",
    "fade_in": Duration => "How long it takes to reach full gain.",
    "fade_out": Duration => "How long before its end it starts to fade.",
    "offset": Duration => "How much of the file's start to skip.",
    "loop": Flag => "Repeats it until `until`, `length` or the end of its span.",
}}

#[derive(Clone)]
pub(crate) struct SoundPlan {
    /// Ending as late as it may; preparing cuts it to the file's length.
    pub sound: Sound,
    pub gain: Track<1>,
    strength: f64,
    fades: [f64; 2],
}

impl SoundPlan {
    /// The gain at the time of `signals`, for a playing that stops at `end`.
    pub fn gain(&self, signals: &mut Signals, end: Time) -> f64 {
        let time = signals.time;
        let fade =
            |elapsed: Time, length: f64| if length > 0.0 { (elapsed.seconds() / length).clamp(0.0, 1.0) } else { 1.0 };
        self.gain.get(signals, time)
            * self.strength
            * fade(time - self.sound.start, self.fades[0])
            * fade(end - time, self.fades[1])
    }
}

impl Compiler<'_> {
    pub(crate) fn sounds(&mut self, fields: Fields) {
        for entry in self.named(fields, "sounds") {
            self.under("sounds", &entry.key, |c| c.sound(&entry.node));
        }
    }

    fn sound(&mut self, node: &Node) -> Option<()> {
        let fields = self.open(node, &SOUND)?;
        self.at_most_one(fields, &["at", "on"]);
        self.at_most_one(fields, &["until", "on"]);
        let (start, end) = self.time_span(fields)?;
        let buses = [("music", Bus::Music), ("voice", Bus::Voice), ("effect", Bus::Effect)];
        let looped = self.optional(fields, "loop", Self::flag).unwrap_or(false);
        let last = if looped { self.scope.span[1] } else { self.plan.length() };
        let plan = SoundPlan {
            gain: self.track_or(fields, "gain", Quantity::ANY.within(0.0, 1e3), [1.0]),
            strength: 1.0,
            fades: ["fade_in", "fade_out"].map(|key| self.scalar_or(fields, key, Quantity::SECONDS, 0.0)),
            sound: Sound {
                name: self.scope.name.clone(),
                bus: self.optional(fields, "kind", |c, node| c.choice(node, &buses)).unwrap_or_default(),
                start,
                end: end.unwrap_or(last).min(self.plan.length()).max(start),
                offset: self.scalar_or(fields, "offset", Quantity::SECONDS, 0.0),
                looped,
                place: fields.get("file").unwrap_or(node).place,
                file: self.required(fields, "file", |c, node| Some(c.document.resolve(node.place, c.text(node)?)))?,
            },
        };
        let Some(cue) = self.optional(fields, "on", Self::cue) else {
            self.plan.sounds.push(plan);
            return Some(());
        };
        let bytes = plan.sound.name.len() + plan.sound.file.as_os_str().len();
        self.spend_text(self.plan.cues[cue].times.len(), bytes, node.place)?;
        let (list, [first, after], length) = (&self.plan.cue_lists[cue], self.scope.span, self.plan.length());
        for (&at, &strength) in list.times.iter().zip(&list.strengths).filter(|(at, _)| (first..after).contains(at)) {
            let sound = Sound {
                start: at,
                end: end.map_or(last, |end| at + (end - start)).min(length).max(at),
                ..plan.sound.clone()
            };
            self.plan.sounds.push(SoundPlan { sound, strength: strength.abs().min(1e3), ..plan.clone() });
        }
        Some(())
    }
}
