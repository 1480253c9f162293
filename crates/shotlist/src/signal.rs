//! Signals: numbers that are functions of film time, most of them driven by cues.

use crate::compile::{Compiler, Fields, Quantity, Variant};
use crate::cue::CueList;
use crate::film::Plan;
use crate::inspect::SignalKind;
use crate::limits::{self, NUMBER};
use crate::track::{Change, TRACK, Track};
use shotlist_math::{Time, envelope, noise};
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::schema::Ty;

pub(crate) const SIGNAL: Ty = Ty::Any(&[
    Ty::Track(&Ty::Number),
    Ty::Table(&COUNT),
    Ty::Table(&PULSE),
    Ty::Table(&FLASH),
    Ty::Table(&SWELL),
    Ty::Table(&CYCLE),
    Ty::Table(&SINCE),
    Ty::Table(&WAVE),
    Ty::Table(&COMBINE),
]);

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

form! { ENVELOPE "Envelope", "A smooth swell in time." {
    "lead": Duration => "How long before its moment it starts.",
    "rise": Duration => "How long it takes to reach full.",
    "hold": Duration => "How long it stays full.",
    "fall": Duration => "How long it takes to reach zero.",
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

const VARIANTS: [Variant<Signal>; 14] = [
    Variant { key: "count", form: &COUNT, read: count },
    Variant { key: "pulse", form: &PULSE, read: pulse },
    Variant { key: "flash", form: &FLASH, read: flash },
    Variant { key: "envelope", form: &SWELL, read: swell },
    Variant { key: "cycle", form: &CYCLE, read: cycle },
    Variant { key: "since", form: &SINCE, read: since },
    Variant { key: "wave", form: &WAVE, read: wave },
    Variant { key: "sum", form: &COMBINE, read: combine },
    Variant { key: "product", form: &COMBINE, read: combine },
    Variant { key: "max", form: &COMBINE, read: combine },
    Variant { key: "min", form: &COMBINE, read: combine },
    Variant { key: "value", form: &TRACK, read: plain },
    Variant { key: "keys", form: &TRACK, read: plain },
    Variant { key: "signal", form: &TRACK, read: plain },
];

pub(crate) enum Signal {
    Track(Track<1>),
    Count {
        cue: usize,
        from: f64,
        step: f64,
        refill: Option<usize>,
        over: f64,
        delay: Time,
    },
    Pulse {
        entries: Entries,
        rise: f64,
    },
    Flash {
        entries: Entries,
        length: f64,
    },
    Swell {
        entries: Entries,
        shape: [f64; 4],
    },
    Cycle {
        cue: usize,
        back: f64,
        length: f64,
    },
    /// After each entry: the strength so far, and the value at that entry.
    Since {
        cue: usize,
        totals: Vec<[f64; 2]>,
    },
    Wave {
        shape: fn(u64, f64) -> f64,
        period: f64,
        phase: f64,
        seed: u64,
    },
    Combine {
        terms: Vec<Track<1>>,
        fold: fn(f64, f64) -> f64,
    },
}

/// A cue, with each entry's strength after variation.
pub(crate) struct Entries {
    cue: usize,
    strengths: Vec<f64>,
}

fn entries(c: &mut Compiler, fields: Fields, key: &'static str) -> Option<Entries> {
    let salt = c.optional(fields, "seed", Compiler::seed).unwrap_or_else(|| noise::hash_text(&c.scope.name));
    let vary = c.optional(fields, "vary", |c, node| match node.text() {
        Some(_) => c.choice(node, &[("sign", None)]),
        None => c.scalar(node, Quantity::SHARE).map(Some),
    });
    let cue = c.required(fields, key, Compiler::cue)?;
    c.spend(c.plan.cue_lists[cue].times.len(), fields.node.place)?;
    let list = &c.plan.cue_lists[cue];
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

fn count(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    Some(Signal::Count {
        from: c.scalar_or(fields, "from", Quantity::ANY, 0.0),
        step: c.scalar_or(fields, "step", Quantity::ANY, 1.0),
        refill: c.optional(fields, "refill", Compiler::cue),
        over: c.scalar_or(fields, "over", Quantity::SECONDS, 0.0),
        delay: c.span_or(fields, "delay", Time::ZERO),
        cue: c.required(fields, "count", Compiler::cue)?,
    })
}

fn pulse(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    Some(Signal::Pulse {
        rise: c.scalar_or(fields, "rise", Quantity::SOME_SECONDS, 0.05),
        entries: entries(c, fields, "pulse")?,
    })
}

fn flash(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    let length = c.scalar_or(fields, "length", Quantity::SOME_SECONDS, c.plan.rate.time_of(2).seconds());
    Some(Signal::Flash { length, entries: entries(c, fields, "flash")? })
}

fn swell(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    Some(Signal::Swell { shape: c.envelope(fields, [0.0, 0.25, 0.0, 0.25]), entries: entries(c, fields, "envelope")? })
}

fn cycle(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    let length = c.scalar_at(fields, "length", Quantity::SOME_SECONDS)?;
    let back = c.scalar_or(fields, "back", Quantity::SECONDS.within(0.0, length), length / 3.0);
    Some(Signal::Cycle { cue: c.required(fields, "cycle", Compiler::cue)?, back, length })
}

fn since(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    let cue = c.required(fields, "since", Compiler::cue)?;
    c.spend(c.plan.cue_lists[cue].times.len(), fields.node.place)?;
    let list = &c.plan.cue_lists[cue];
    let (mut speed, mut value, mut last) = (0.0, 0.0, Time::ZERO);
    let totals = list.times.iter().zip(&list.strengths).map(|(&time, strength)| {
        value += speed * (time - last).seconds();
        (speed, last) = (speed + strength, time);
        [speed, value]
    });
    Some(Signal::Since { cue, totals: totals.collect() })
}

fn wave(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    type Shape = fn(u64, f64) -> f64;
    let shapes: [(&str, Shape); 5] = [
        ("sine", |_, x| libm::sin(std::f64::consts::TAU * (x - x.floor()))),
        ("triangle", |_, x| 4.0 * ((x - 0.25).rem_euclid(1.0) - 0.5).abs() - 1.0),
        ("square", |_, x| if x - x.floor() < 0.5 { 1.0 } else { -1.0 }),
        ("saw", |_, x| x - x.floor()),
        ("noise", noise::smooth),
    ];
    Some(Signal::Wave {
        phase: c.scalar_or(fields, "phase", Quantity::ANY, 0.0),
        seed: c.optional(fields, "seed", Compiler::seed).unwrap_or_else(|| noise::hash_text(&c.scope.name)),
        period: c.scalar_at(fields, "period", Quantity::SOME_SECONDS)?,
        shape: c.required(fields, "wave", |c, node| c.choice(node, &shapes))?,
    })
}

fn combine(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    let key = c.exactly_one(fields, &["sum", "product", "max", "min"])?;
    let term = |c: &mut Compiler, node: &Node| match node.text() {
        Some(_) => {
            Some(Track::changing(Change::Driven { signal: c.signal(node)?, gain: [1.0], offset: [0.0] }, Quantity::ANY))
        }
        None => c.track(node, Quantity::ANY),
    };
    let fold: fn(f64, f64) -> f64 = match key {
        "sum" => |a, b| a + b,
        "product" => |a, b| (a * b).clamp(-NUMBER, NUMBER),
        "max" => f64::max,
        _ => f64::min,
    };
    Some(Signal::Combine { terms: c.required(fields, key, |c, node| c.list(node, 1, term))?, fold })
}

fn plain(c: &mut Compiler, fields: Fields) -> Option<Signal> {
    c.track_in(fields, Quantity::ANY).map(Signal::Track)
}

impl Compiler<'_> {
    /// `[lead, rise, hold, fall]` in seconds.
    pub(crate) fn envelope(&mut self, fields: Fields, defaults: [f64; 4]) -> [f64; 4] {
        let keys = ["lead", "rise", "hold", "fall"];
        std::array::from_fn(|i| self.scalar_or(fields, keys[i], Quantity::SECONDS, defaults[i]))
    }

    pub(crate) fn signal(&mut self, node: &Node) -> Option<usize> {
        let (index, _) = self.lookup(node, "signals")?;
        self.reads.push(index);
        Some(index)
    }

    pub(crate) fn compile_signals(&mut self) {
        let entries = self.shelf("signals").entries;
        for entry in entries {
            self.reads.clear();
            let signal = self.under("signals", &entry.key, |c| match &entry.node {
                table if table.is_table() => c.variant(table, "signal", &VARIANTS),
                constant => c.track(constant, Quantity::ANY).map(Signal::Track),
            });
            let signal = signal.unwrap_or(Signal::Track(Track::of(0.0)));
            let info = crate::inspect::SignalInfo {
                kind: signal.kind(),
                reads: std::mem::take(&mut self.reads),
                place: entry.place,
            };
            self.plan.signal_info.push(info);
            self.plan.signals.push(signal);
        }
        self.plan.signal_names = self.shelf("signals").names.clone();
        let mut heights = vec![None; entries.len()];
        if let Some(chain) =
            (0..entries.len()).find_map(|signal| height(&self.plan, signal, &mut heights, &mut Vec::new()).err())
        {
            let names: Vec<&str> = chain.iter().map(|&signal| entries[signal].key.as_str()).collect();
            let message = match names[..] {
                [name] => format!("signal `{name}` is in a chain of more than {} signals", limits::CHAIN),
                _ => format!("cycle among signals: {}", names.join(" needs ")),
            };
            self.error::<()>(entries[chain[0]].place, message, "give one of these signals keys or a cue of its own");
        }
    }
}

/// The longest chain under a signal. The error is a cycle, or the one signal of too long a chain.
fn height(
    plan: &Plan,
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
    for &input in &plan.signal_info[signal].reads {
        if open.len() <= limits::CHAIN {
            tallest = tallest.max(height(plan, input, heights, open)? + 1);
        }
        if open.len() + tallest > limits::CHAIN {
            return Err(vec![signal]);
        }
    }
    open.pop();
    heights[signal] = Some(tallest);
    Ok(tallest)
}

/// The highest swell among a cue's entries, each scaled by `strength`.
pub(crate) fn swell_of(list: &CueList, time: Time, shape: [f64; 4], strength: impl Fn(usize) -> f64) -> f64 {
    let [lead, rise, hold, fall] = shape;
    strongest(
        list.recent(time, [-lead, rise + hold + fall - lead])
            .map(|(entry, age)| strength(entry) * envelope::swell(age, shape)),
    )
}

fn strongest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |best, value| if value.abs() > best.abs() { value } else { best })
}

/// A pulse this many rises old is under 1e-15, and is dropped.
pub(crate) const PULSE_LIFE: f64 = 40.0;

impl Signal {
    fn kind(&self) -> SignalKind {
        match *self {
            Self::Count { cue, from, step, refill, .. } => SignalKind::Count { cue, from, step, refill },
            Self::Pulse { ref entries, rise } => SignalKind::Pulse { cue: entries.cue, rise },
            Self::Flash { ref entries, length } => SignalKind::Flash { cue: entries.cue, length },
            Self::Cycle { cue, length, .. } => SignalKind::Cycle { cue, length },
            _ => SignalKind::Other,
        }
    }

    fn eval(&self, signals: &mut Signals) -> f64 {
        let (lists, time) = (&signals.plan.cue_lists, signals.time);
        match self {
            Self::Track(track) => track.get(signals, time),
            &Self::Count { cue, from, step, refill, over, delay } => {
                let list = &lists[cue];
                let refilled = refill.and_then(|refill| lists[refill].times[..lists[refill].count(time)].last());
                let first = refilled.map_or(0, |&refilled| list.count(refilled - Time::TICK));
                let stepping = list.recent(time - delay, [0.0, over]).filter(|&(entry, _)| entry >= first);
                let owed: f64 = stepping.map(|(_, age)| 1.0 - envelope::ramp(age, over)).sum();
                from + step * (list.count(time - delay).saturating_sub(first) as f64 - owed)
            }
            Self::Pulse { entries, rise } => {
                let recent = lists[entries.cue].recent(time, [0.0, PULSE_LIFE * rise]);
                recent.fold(0.0, |sum, (entry, age)| sum + entries.strengths[entry] * envelope::pulse(age, *rise))
            }
            Self::Flash { entries, length } => {
                let recent = lists[entries.cue].recent(time, [0.0, *length]);
                strongest(recent.map(|(entry, age)| entries.strengths[entry] * envelope::flash(age, *length)))
            }
            Self::Swell { entries, shape } => {
                swell_of(&lists[entries.cue], time, *shape, |entry| entries.strengths[entry])
            }
            &Self::Cycle { cue, back, length } => swell_of(&lists[cue], time, [0.0, back, 0.0, length - back], |_| 1.0),
            Self::Since { cue, totals } => lists[*cue].count(time).checked_sub(1).map_or(0.0, |last| {
                let [speed, value] = totals[last];
                value + speed * (time - lists[*cue].times[last]).seconds()
            }),
            Self::Wave { shape, period, phase, seed } => shape(*seed, time.seconds() / period + phase),
            Self::Combine { terms, fold } => {
                terms.iter().map(|term| term.get(signals, time)).reduce(fold).unwrap_or(0.0)
            }
        }
    }
}

/// The film's signals at one time, each worked out when first asked for.
pub(crate) struct Signals<'a> {
    pub plan: &'a Plan,
    pub time: Time,
    /// Each signal's value, with the stamp of the evaluation that wrote it.
    pub memo: &'a mut [(u64, f64)],
    pub stamp: u64,
}

impl Signals<'_> {
    #[inline]
    pub fn get(&mut self, signal: usize) -> f64 {
        let (stamp, value) = self.memo[signal];
        if stamp == self.stamp { value } else { self.work_out(signal) }
    }

    #[inline(never)]
    fn work_out(&mut self, signal: usize) -> f64 {
        let value = self.plan.signals[signal].eval(self).clamp(-NUMBER, NUMBER);
        self.memo[signal] = (self.stamp, value);
        value
    }
}
