//! Signals: numbers that are functions of film time, most of them driven by cues.

use super::envelope::{ENVELOPE, PULSE_LIFE, read_envelope, strongest, swell_of};
use crate::data::{SignalInfo, SignalKind};
use crate::kit::{
    Change, Clock, CueList, Fields, Now, Outline, Quantity, Reader, Signal, TRACK, Timed, Track, Variant,
};
use crate::limits;
use crate::limits::NUMBER;
use shotlist_math::{Time, envelope, noise};
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};

pub(crate) const SIGNAL: Ty =
    Ty::Any(&[Ty::Number, Ty::Tables(|| VARIANTS.iter().map(|variant| variant.form).collect())]);

form! { COUNT "Count signal", "`from + step × (entries at or before now)`." {
    "count": Text => "The cue to count.",
    "from": Number => "The value before any entry. Default 0.",
    "step": Number => "What each entry adds. Default 1.",
    "refill": Text => "A cue that starts the count again.",
    "over": Duration => "Eases each step over this long, as a drum turns.",
    "delay": Duration => "Starts each step this long after its entry.",
}}

form! { VARIED "Variation", "Makes the entries of a cue differ, always in the same way." {
    "vary": Any(&[Number, Choice(&["sign"])]) => "The share by which an entry may be weaker or stronger, or `\"sign\"` for either direction.",
    "seed": Number => "Another seed gives other variations.",
}}

form! { PULSE "Pulse signal" + VARIED, "A kick at each entry, which peaks at its strength and dies away. Kicks add." {
    "pulse": Text => "The cue.",
    "rise": Duration => "From an entry to its peak. Default 0.05.",
}}

form! { FLASH "Flash signal" + VARIED, "Full at each entry, then fading as a square. The brightest entry wins." {
    "flash": Text => "The cue.",
    "length": Duration => "How long it lasts. Default 2 frames; under 1.5 it can fall between frames.",
}}

form! { SWELL "Envelope signal" + ENVELOPE + VARIED, "An envelope at each entry; by default a quarter second up and a quarter down. The highest wins." {
    "envelope": Text => "The cue.",
}}

form! { CYCLE "Cycle signal", "A mechanism's stroke at each entry: smoothly from 0 to 1 and back." {
    "cycle": Text => "The cue.",
    "back": Duration => "From an entry to the end of the stroke. Default a third of `length`.",
    "length": Duration => "From an entry until it is home again.",
}}

form! { SINCE "Since signal", "The sum over past entries of strength × age: how far a thruster's pushes have carried it." {
    "since": Text => "The cue.",
}}

form! { WAVE "Wave signal", "A repeating motion." {
    "wave": Choice(&["sine", "triangle", "square", "saw", "noise"]) => "`\"saw\"` climbs from 0 to 1; the others swing within −1..1.",
    "period": Duration => "How long one cycle takes.",
    "phase": Number => "How far through a cycle it starts, 0 to 1.",
    "seed": Number => "Another seed gives other noise.",
}}

const TERMS: Ty = Ty::List(&Ty::Any(&[Ty::Text, Ty::Track(&Ty::Number)]));

form! { COMBINE "Combined signal", "Signals put together. Each term is a signal's name or a track." {
    "sum": TERMS => "Terms to add.",
    "product": TERMS => "Terms to multiply.",
    "max": TERMS => "Terms to take the greatest of.",
    "min": TERMS => "Terms to take the least of.",
}}

/// What tools are told of a signal, and the function that works it out.
type Read = (SignalKind, Signal);

const VARIANTS: [Variant<Read>; 9] = [
    Variant { keys: &["count"], form: &COUNT, read: count },
    Variant { keys: &["pulse"], form: &PULSE, read: pulse },
    Variant { keys: &["flash"], form: &FLASH, read: flash },
    Variant { keys: &["envelope"], form: &SWELL, read: swell },
    Variant { keys: &["cycle"], form: &CYCLE, read: cycle },
    Variant { keys: &["since"], form: &SINCE, read: since },
    Variant { keys: &["wave"], form: &WAVE, read: wave },
    Variant { keys: &["sum", "product", "max", "min"], form: &COMBINE, read: combine },
    Variant {
        keys: &["value", "keys", "signal"],
        form: &TRACK,
        read: |c, fields| c.track_in(fields, Quantity::ANY).map(plain),
    },
];

/// A cue, with each entry's strength after variation.
struct Entries {
    cue: usize,
    strengths: Vec<f64>,
}

fn entries(c: &mut Reader, fields: Fields, key: &'static str) -> Option<Entries> {
    let salt = c.optional(fields, "seed", Reader::seed).unwrap_or_else(|| noise::hash_text(&c.scope.name));
    let vary = c.optional(fields, "vary", |c, node| match node.text() {
        Some(_) => c.choice(node, &[("sign", None)]),
        None => c.scalar(node, Quantity::SHARE).map(Some),
    });
    let cue = c.required(fields, key, Reader::cue)?;
    c.count_items(c.outline.action_cue_lists[cue].times.len(), fields.node.place)?;
    let list = &c.outline.action_cue_lists[cue];
    let factor = |entry| match vary {
        None => 1.0,
        Some(None) => list.variation(entry, salt).signum(),
        Some(Some(share)) => 1.0 + share * list.variation(entry, salt),
    };
    Some(Entries {
        cue,
        strengths: list.strengths.iter().enumerate().map(|(entry, strength)| strength * factor(entry)).collect(),
    })
}

/// A signal that is a function of one cue's entries and of the time.
fn of_cue(cue: usize, value: impl Fn(&CueList, Time) -> f64 + Send + Sync + 'static) -> Signal {
    Box::new(move |now| value(&now.outline().action_cue_lists[cue], now.clock(Clock::Action)))
}

fn count(c: &mut Reader, fields: Fields) -> Option<Read> {
    let from = c.scalar_or(fields, "from", Quantity::ANY, 0.0);
    let step = c.scalar_or(fields, "step", Quantity::ANY, 1.0);
    let refill = c.optional(fields, "refill", Reader::cue);
    let over = c.scalar_or(fields, "over", Quantity::SECONDS, 0.0);
    let delay = c.span_or(fields, "delay", Time::ZERO);
    let cue = c.required(fields, "count", Reader::cue)?;
    let signal = move |now: &mut Now| {
        let (lists, time) = (&now.outline().action_cue_lists, now.clock(Clock::Action));
        let list = &lists[cue];
        // Only the entries since the last refill count.
        let refilled = refill.and_then(|refill| lists[refill].times[..lists[refill].count(time)].last());
        let first = refilled.map_or(0, |&refilled| list.count(refilled - Time::TICK));
        // Every entry counts in full, less the part of its step that it has yet to make.
        let stepping = list.recent(time - delay, [0.0, over]).filter(|&(entry, _)| entry >= first);
        let owed: f64 = stepping.map(|(_, age)| 1.0 - envelope::ramp(age, over)).sum();
        from + step * (list.count(time - delay).saturating_sub(first) as f64 - owed)
    };
    Some((SignalKind::Count { cue, from, step, refill, delay }, Box::new(signal)))
}

fn pulse(c: &mut Reader, fields: Fields) -> Option<Read> {
    let rise = c.scalar_or(fields, "rise", Quantity::SOME_SECONDS, 0.05);
    let Entries { cue, strengths } = entries(c, fields, "pulse")?;
    let signal = of_cue(cue, move |list, time| {
        let recent = list.recent(time, [0.0, PULSE_LIFE * rise]);
        recent.fold(0.0, |sum, (entry, age)| sum + strengths[entry] * envelope::pulse(age, rise))
    });
    Some((SignalKind::Pulse { cue, rise }, signal))
}

fn flash(c: &mut Reader, fields: Fields) -> Option<Read> {
    let length = c.scalar_or(fields, "length", Quantity::SOME_SECONDS, c.outline.rate.time_of(2).seconds());
    let Entries { cue, strengths } = entries(c, fields, "flash")?;
    let signal = of_cue(cue, move |list, time| {
        strongest(list.recent(time, [0.0, length]).map(|(entry, age)| strengths[entry] * envelope::flash(age, length)))
    });
    Some((SignalKind::Flash { cue, length }, signal))
}

fn swell(c: &mut Reader, fields: Fields) -> Option<Read> {
    let shape = read_envelope(c, fields, [0.0, 0.25, 0.0, 0.25]);
    let Entries { cue, strengths } = entries(c, fields, "envelope")?;
    Some((SignalKind::Other, of_cue(cue, move |list, time| swell_of(list, time, shape, |entry| strengths[entry]))))
}

fn cycle(c: &mut Reader, fields: Fields) -> Option<Read> {
    let length = c.scalar_at(fields, "length", Quantity::SOME_SECONDS)?;
    let back = c.scalar_or(fields, "back", Quantity::SECONDS.within(0.0, length), length / 3.0);
    let cue = c.required(fields, "cycle", Reader::cue)?;
    let signal = of_cue(cue, move |list, time| swell_of(list, time, [0.0, back, 0.0, length - back], |_| 1.0));
    Some((SignalKind::Cycle { cue, length }, signal))
}

fn since(c: &mut Reader, fields: Fields) -> Option<Read> {
    let cue = c.required(fields, "since", Reader::cue)?;
    c.count_items(c.outline.action_cue_lists[cue].times.len(), fields.node.place)?;
    // Running totals at each entry spare sampling a sum over all the entries before it.
    let list = &c.outline.action_cue_lists[cue];
    let (mut speed, mut value, mut last) = (0.0, 0.0, Time::ZERO);
    let total = |(&time, strength): (&Time, &f64)| {
        value += speed * (time - last).seconds();
        (speed, last) = (speed + strength, time);
        [speed, value]
    };
    let totals: Vec<[f64; 2]> = list.times.iter().zip(&list.strengths).map(total).collect();
    let signal = of_cue(cue, move |list, time| {
        list.count(time).checked_sub(1).map_or(0.0, |last| {
            let [speed, value] = totals[last];
            value + speed * (time - list.times[last]).seconds()
        })
    });
    Some((SignalKind::Other, signal))
}

fn wave(c: &mut Reader, fields: Fields) -> Option<Read> {
    type Shape = fn(u64, f64) -> f64;
    let shapes: [(&str, Shape); 5] = [
        ("sine", |_, x| libm::sin(std::f64::consts::TAU * (x - x.floor()))),
        ("triangle", |_, x| 4.0 * ((x - 0.25).rem_euclid(1.0) - 0.5).abs() - 1.0),
        ("square", |_, x| if x - x.floor() < 0.5 { 1.0 } else { -1.0 }),
        ("saw", |_, x| x - x.floor()),
        ("noise", noise::smooth),
    ];
    let phase = c.scalar_or(fields, "phase", Quantity::ANY, 0.0);
    let seed = c.optional(fields, "seed", Reader::seed).unwrap_or_else(|| noise::hash_text(&c.scope.name));
    let period = c.scalar_at(fields, "period", Quantity::SOME_SECONDS)?;
    let (shape, clock) = (c.required(fields, "wave", |c, node| c.choice(node, &shapes))?, c.clock());
    Some((SignalKind::Other, Box::new(move |now| shape(seed, now.clock(clock).seconds() / period + phase))))
}

fn combine(c: &mut Reader, fields: Fields) -> Option<Read> {
    let key = c.exactly_one(fields, &["sum", "product", "max", "min"])?;
    let term = |c: &mut Reader, node: &Node| match node.text() {
        Some(_) => Some(Track::changing(
            Change::Driven { signal: c.signal_named(node)?, gain: [1.0], offset: [0.0] },
            Quantity::ANY,
        )),
        None => c.track(node, Quantity::ANY),
    };
    let fold: fn(f64, f64) -> f64 = match key {
        "sum" => |a, b| a + b,
        "product" => |a, b| (a * b).clamp(-NUMBER, NUMBER),
        "max" => f64::max,
        _ => f64::min,
    };
    let terms = c.required(fields, key, |c, node| c.list(node, 1, term))?;
    Some((SignalKind::Other, Box::new(move |now| terms.iter().map(|term| term.get(now)).reduce(fold).unwrap_or(0.0))))
}

fn plain(track: Track<1>) -> Read {
    (SignalKind::Other, Box::new(move |now| track.get(now)))
}

pub(crate) fn read_signals(c: &mut Reader) {
    let entries = c.definitions("signals").entries;
    for entry in entries {
        c.reads.clear();
        let signal = c.in_entry("signals", &entry.key, |c| match &entry.node {
            table if table.is_table() => c.variant(table, "signal", &VARIANTS),
            constant => c.track(constant, Quantity::ANY).map(plain),
        });
        let (kind, signal) = signal.unwrap_or_else(|| plain(Track::of(0.0)));
        let info = SignalInfo { kind, reads: std::mem::take(&mut c.reads), place: entry.place };
        c.outline.signal_info.push(info);
        c.outline.signals.push(signal);
    }
    c.outline.signal_names = c.definitions("signals").names.clone();
    let mut heights = vec![None; entries.len()];
    if let Some(chain) =
        (0..entries.len()).find_map(|signal| height(&c.outline, signal, &mut heights, &mut Vec::new()).err())
    {
        let names: Vec<&str> = chain.iter().map(|&signal| entries[signal].key.as_str()).collect();
        let message = match names[..] {
            [name] => format!("signal `{name}` is in a chain of more than {} signals", limits::CHAIN),
            _ => format!("cycle among signals: {}", names.join(" needs ")),
        };
        c.error::<()>(entries[chain[0]].place, message, "give one of these signals keys or a cue of its own");
    }
}

/// The length of the longest chain of signals that this one reads. The error lists the signals of a cycle, or else has
/// the one signal at which a chain grew too long.
fn height(
    outline: &Outline,
    signal: usize,
    heights: &mut [Option<usize>],
    open: &mut Vec<usize>,
) -> Result<usize, Vec<usize>> {
    if let Some(height) = heights[signal] {
        return Ok(height);
    }
    if let Some(first) = open.iter().position(|&open| open == signal) {
        return Err([&open[first..], &[signal]].concat());
    }
    open.push(signal);
    let mut tallest = 0;
    for &input in &outline.signal_info[signal].reads {
        if open.len() <= limits::CHAIN {
            tallest = tallest.max(height(outline, input, heights, open)? + 1);
        }
        if open.len() + tallest > limits::CHAIN {
            return Err(vec![signal]);
        }
    }
    open.pop();
    heights[signal] = Some(tallest);
    Ok(tallest)
}
