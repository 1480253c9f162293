//! Envelopes: a smooth swell at each entry of a cue. Signals, effects and the visor all use them.

use crate::kit::{CueList, Fields, Quantity, Reader};
use shotlist_math::{Time, envelope};
use shotlist_text::form;

form! { ENVELOPE "Envelope", "A smooth swell in time." {
    "lead": Duration => "How long before its moment it starts.",
    "rise": Duration => "How long it takes to reach full.",
    "hold": Duration => "How long it stays full.",
    "fall": Duration => "How long it takes to reach zero.",
}}

/// Reads `[lead, rise, hold, fall]`, in seconds.
pub(crate) fn read_envelope(c: &mut Reader, fields: Fields, defaults: [f64; 4]) -> [f64; 4] {
    let keys = ["lead", "rise", "hold", "fall"];
    std::array::from_fn(|i| c.scalar_or(fields, keys[i], Quantity::SECONDS, defaults[i]))
}

/// The highest swell among a cue's entries, each scaled by `strength`.
pub(crate) fn swell_of(list: &CueList, time: Time, shape: [f64; 4], strength: impl Fn(usize) -> f64) -> f64 {
    let [lead, rise, hold, fall] = shape;
    strongest(
        list.recent(time, [-lead, rise + hold + fall - lead])
            .map(|(entry, age)| strength(entry) * envelope::swell(age, shape)),
    )
}

/// The value that is furthest from zero.
pub(crate) fn strongest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |best, value| if value.abs() > best.abs() { value } else { best })
}

/// After this many times its rise, a pulse has died to under 1e-15 of its peak, and is left out.
pub(crate) const PULSE_LIFE: f64 = 40.0;
