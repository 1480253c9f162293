//! Sounds as written, and their gain at an instant.

use crate::data::{Bus, Sound};
use crate::kit::{Clock, Fields, Outline, Quantity, Reader, Timed, Track};
use crate::timing::span::{SPAN, read_time_span};
use shotlist_math::Time;
use shotlist_text::{Node, form};

form! { SOUND "Sound" + SPAN, "A sound file, by default played to its end. A missing file is a warning, and plays silent." {
    "file": Text => "A WAV, AIFF, FLAC, Ogg Vorbis, Opus, MP3, AAC or M4A file.",
    "on": Text => "Instead of `at`: a cue. It plays at each entry, scaled by the entry's strength.",
    "kind": Choice(&["music", "voice", "effect"]) => "What it is, for a host's mixer. Default `\"effect\"`.",
    "gain": Track(&Number) => "Multiplies its amplitude. Default 1.",
    "duck": Number => "Multiplies its amplitude while any sound of the kind `\"voice\"` plays, from 0 to 1. Default 1.",
    "fade_in": Duration => "How long it takes to reach full gain.",
    "fade_out": Duration => "How long before its end it starts to fade.",
    "offset": Duration => "How much of the file's start to skip.",
    "loop": Flag => "Repeats it until `until`, `length` or the end of its span.",
}}

#[derive(Clone)]
pub(crate) struct SoundPlan {
    /// Its end is the latest that the film allows. Preparing brings that forward to the end of the file.
    pub sound: Sound,
    pub gain: Track<1>,
    /// Its share of that gain under a voice.
    ducked: f64,
    strength: f64,
    fades: [f64; 2],
    /// If it is a sound of a film that this one uses: which film, its index there, and how much later it plays here.
    pub source: Option<(usize, usize, Time)>,
}

impl SoundPlan {
    /// Its stand-in in an outer film, which plays it for a span.
    pub fn borrowed(&self, name: String, [start, end]: [Time; 2], source: (usize, usize, Time)) -> Self {
        let offset = self.sound.offset + (start - source.2 - self.sound.start).seconds();
        let sound = Sound { name, start, end, offset, ..self.sound.clone() };
        Self { sound, gain: Track::of(1.0), ducked: 1.0, strength: 1.0, fades: [0.0; 2], source: Some(source) }
    }
    /// The gain at this instant, for a playing that stops at `end`.
    pub fn gain(&self, cx: &mut impl Timed, end: Time, speech: &Speech) -> f64 {
        let time = cx.clock(Clock::Screen);
        let fade =
            |elapsed: Time, length: f64| if length > 0.0 { (elapsed.seconds() / length).clamp(0.0, 1.0) } else { 1.0 };
        self.gain.get(cx)
            * self.strength
            * fade(time - self.sound.start, self.fades[0])
            * fade(end - time, self.fades[1])
            * if self.ducked < 1.0 { 1.0 - (1.0 - self.ducked) * speech.presence(time) } else { 1.0 }
    }
}

/// The spans in which any voice plays, in order.
#[derive(Default)]
pub(crate) struct Speech(Vec<[Time; 2]>);

impl Speech {
    /// A sound is ducked over these seconds before a voice starts, and comes back over these after it ends.
    const DOWN: f64 = 0.25;
    const UP: f64 = 0.75;

    /// `sounds` are in order of their starts.
    pub fn new(sounds: &[Sound]) -> Self {
        let voices = sounds.iter().filter(|sound| sound.bus == Bus::Voice && sound.start < sound.end);
        let mut spans: Vec<[Time; 2]> = voices.map(|sound| [sound.start, sound.end]).collect();
        // Through a pause that is too short to come all the way back in, a sound stays down, so that it does not pump.
        spans.dedup_by(|later, earlier| {
            let is_near = (later[0] - earlier[1]).seconds() < Self::DOWN + Self::UP;
            earlier[1] = if is_near { earlier[1].max(later[1]) } else { earlier[1] };
            is_near
        });
        Self(spans)
    }

    /// How far down a ducked sound is, from 0 to 1.
    fn presence(&self, time: Time) -> f64 {
        let next = self.0.partition_point(|span| (time - span[1]).seconds() >= Self::UP);
        self.0.get(next).map_or(0.0, |&[start, end]| {
            1.0 - ((start - time).seconds() / Self::DOWN).max((time - end).seconds() / Self::UP).clamp(0.0, 1.0)
        })
    }
}

/// Adds the recording of each line that has one.
pub(crate) fn add_voices(outline: &Outline, plans: &mut Vec<SoundPlan>) {
    for (line, file) in outline.lines.iter().filter_map(|line| Some((line, line.delivery.voice.clone()?))) {
        let sound = Sound {
            name: line.id.clone(),
            file,
            bus: Bus::Voice,
            start: line.start,
            end: line.end,
            offset: 0.0,
            looped: false,
            place: line.place,
        };
        plans.push(SoundPlan {
            sound,
            gain: Track::of(1.0),
            ducked: 1.0,
            strength: 1.0,
            fades: [0.0; 2],
            source: None,
        });
    }
}

pub(crate) fn read_sounds(c: &mut Reader, fields: Fields, plans: &mut Vec<SoundPlan>) {
    for entry in c.named(fields, "sounds") {
        c.in_entry("sounds", &entry.key, |c| c.on_screen(|c| read_sound(c, &entry.node, plans)));
    }
}

fn read_sound(c: &mut Reader, node: &Node, plans: &mut Vec<SoundPlan>) -> Option<()> {
    let fields = c.open(node, &SOUND)?;
    c.at_most_one(fields, &["at", "on"]);
    c.at_most_one(fields, &["until", "on"]);
    let (start, end) = read_time_span(c, fields)?;
    let buses = [("music", Bus::Music), ("voice", Bus::Voice), ("effect", Bus::Effect)];
    let looped = c.optional(fields, "loop", Reader::flag).unwrap_or(false);
    let last = if looped { c.scope.span[1] } else { c.outline.length() };
    let mut plan = SoundPlan {
        gain: c.track_or(fields, "gain", Quantity::ANY.within(0.0, 1e3), [1.0]),
        source: None,
        ducked: c.scalar_or(fields, "duck", Quantity::SHARE, 1.0),
        strength: 1.0,
        fades: ["fade_in", "fade_out"].map(|key| c.scalar_or(fields, key, Quantity::SECONDS, 0.0)),
        sound: Sound {
            name: c.scope.name.clone(),
            bus: c.optional(fields, "kind", |c, node| c.choice(node, &buses)).unwrap_or_default(),
            start,
            end: end.unwrap_or(last).min(c.outline.length()).max(start),
            offset: c.scalar_or(fields, "offset", Quantity::SECONDS, 0.0),
            looped,
            place: fields.get("file").unwrap_or(node).place,
            file: c.required(fields, "file", |c, node| Some(c.document.resolve(node.place, c.text(node)?)))?,
        },
    };
    if c.outline.is_interactive {
        plan.fades[1] = c.outline.fade_before(plan.sound.end, Time::from_seconds(plan.fades[1])).seconds();
    }
    let Some(cue) = c.optional(fields, "on", Reader::cue) else {
        plans.push(plan);
        return Some(());
    };
    let bytes = plan.sound.name.len() + plan.sound.file.as_os_str().len();
    c.count_text(c.outline.cues[cue].times.len(), bytes, node.place)?;
    let (list, [first, after], length) = (&c.outline.cue_lists[cue], c.scope.span, c.outline.length());
    for (&at, &strength) in list.times.iter().zip(&list.strengths).filter(|(at, _)| (first..after).contains(at)) {
        let sound = Sound {
            start: at,
            end: end.map_or(last, |end| at + (end - start)).min(length).max(at),
            ..plan.sound.clone()
        };
        plans.push(SoundPlan { sound, strength: strength.abs().min(1e3), ..plan.clone() });
    }
    Some(())
}
