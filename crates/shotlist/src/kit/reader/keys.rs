//! Reading tracks, and lists of keys of any kind.

use super::{Fields, Quantity, Reader, Unit};
use crate::data::{KeyedTrack, RoleId, TrackKey};
use crate::kit::{Change, MixedKeys, TimedKey, Track};
use shotlist_math::{Ease, Interpolation, Key, Spline, Time};
use shotlist_text::schema::{Form, Ty};
use shotlist_text::{Node, Place, form};
use std::array::from_fn;

const VALUE: Ty = Ty::Any(&[Ty::Length, Ty::Flag, Ty::List(&Ty::Length)]);
pub(crate) const SPLINE: Ty = Ty::Choice(&["monotone", "catmull-rom", "linear", "step"]);

form! { TRACK "Track", "A value that may change. Give one of `value`, `keys` and `signal`." {
    "value": VALUE => "A constant.",
    "keys": List(&Table(&KEY)) => "Keys in strictly rising time. The first and last hold outside their span.",
    "spline": SPLINE => "How keys are joined. Default `\"monotone\"`, or `\"step\"` for true and false.",
    "signal": Text => "A signal to follow: the value is `offset + gain × signal`.",
    "gain": VALUE => "Multiplies the signal. Default 1.",
    "offset": VALUE => "Is added to the signal. Default 0.",
    "from": VALUE => "The value when the signal is 0: with `to`, another way to say `offset` and `gain`.",
    "to": VALUE => "The value when the signal is 1.",
    "each": VALUE => "In an array of parts, is added once more for each copy after the first.",
}}

form! { KEY "Key", "A value at a time." {
    "at": Moment => "When.",
    "value": VALUE => "The value then.",
    "ease": Curve => "Replaces the spline from here to the next key by an eased straight run.",
}}

const SPLINES: [(&str, Interpolation); 4] = [
    ("monotone", Interpolation::Monotone),
    ("catmull-rom", Interpolation::CatmullRom),
    ("linear", Interpolation::Linear),
    ("step", Interpolation::Step),
];

impl Reader<'_> {
    pub fn track<const N: usize>(&mut self, node: &Node, quantity: Quantity) -> Option<Track<N>> {
        if node.is_table() {
            let fields = self.open(node, &TRACK)?;
            return self.track_in(fields, quantity);
        }
        self.vector(node, quantity).map(Track::Constant)
    }

    /// A track, or a constant default if the key is not there.
    pub fn track_or<const N: usize>(
        &mut self,
        fields: Fields,
        key: &'static str,
        quantity: Quantity,
        default: [f64; N],
    ) -> Track<N> {
        self.optional(fields, key, |c, node| c.track(node, quantity)).unwrap_or(Track::Constant(default))
    }

    /// Replaces `track` if the key is there.
    pub fn replace_track<const N: usize>(
        &mut self,
        fields: Fields,
        key: &'static str,
        quantity: Quantity,
        track: &mut Track<N>,
    ) {
        if let Some(new) = self.optional(fields, key, |c, node| c.track(node, quantity)) {
            *track = new;
        }
    }

    /// Which of `value`, `keys` and `signal` a track gives. Keys that go with another of them are errors.
    fn track_kind(&mut self, fields: Fields) -> Option<&'static str> {
        let kind = self.exactly_one(fields, &["value", "keys", "signal"])?;
        for (key, owner) in [
            ("spline", "keys"),
            ("gain", "signal"),
            ("offset", "signal"),
            ("from", "signal"),
            ("to", "signal"),
            ("each", "signal"),
        ] {
            if let Some(node) = fields.get(key).filter(|_| kind != owner && (key, kind) != ("each", "value")) {
                self.error::<()>(node.place, format!("`{key}` goes with `{owner}`, not with `{kind}`"), "remove it");
            }
        }
        Some(kind)
    }

    /// A track whose `value`, `keys` or `signal` is written in a table that has other keys too.
    pub fn track_in<const N: usize>(&mut self, fields: Fields, quantity: Quantity) -> Option<Track<N>> {
        let change = match self.track_kind(fields)? {
            "value" => {
                let value = self.required(fields, "value", |c, node| c.vector(node, quantity))?;
                let [least, most] = quantity.range;
                return Some(Track::Constant(
                    self.for_copy(fields, quantity, value).map(|part| part.clamp(least, most)),
                ));
            }
            "signal" => self.driven(fields, quantity)?,
            _ => {
                let default = if quantity.unit == Unit::Flag { Interpolation::Step } else { Interpolation::Monotone };
                let interpolation = self.interpolation(fields, default);
                let keys =
                    self.required(fields, "keys", |c, node| c.keys(node, |c, value| c.vector(value, quantity)))?;
                self.record_track(fields.node.place, &keys, |value| value.to_vec(), interpolation, quantity.log);
                if quantity.log {
                    Change::Growth(self.clock(), spline(&keys, interpolation, |key| key.value.map(libm::log)))
                } else {
                    Change::Keys(self.clock(), spline(&keys, interpolation, |key| key.value))
                }
            }
        };
        Some(Track::changing(change, quantity))
    }

    fn driven<const N: usize>(&mut self, fields: Fields, quantity: Quantity) -> Option<Change<N>> {
        self.at_most_one(fields, &["offset", "from"]);
        self.at_most_one(fields, &["gain", "to"]);
        let [gain, offset, from, to] = ["gain", "offset", "from", "to"]
            .map(|key| self.optional(fields, key, |c, node| c.spread::<N>(node, quantity.unbounded())));
        let signal = self.required(fields, "signal", Self::signal_named)?;
        let offset = offset.or(from).unwrap_or([0.0; N]);
        let gain = gain.or(to.map(|to| from_fn(|i| to[i] - offset[i]))).unwrap_or([1.0; N]);
        Some(Change::Driven { signal, gain, offset: self.for_copy(fields, quantity, offset) })
    }

    /// The value for this copy of an array: the first copy's, plus `each` for every copy before.
    fn for_copy<const N: usize>(&mut self, fields: Fields, quantity: Quantity, first: [f64; N]) -> [f64; N] {
        let each = self.optional(fields, "each", |c, node| c.spread::<N>(node, quantity.unbounded()));
        each.map_or(first, |each| from_fn(|i| first[i] + each[i] * self.scope.copy as f64))
    }

    /// A track with `keys`, of things that are mixed two at a time. `numbers` gives a value as tools list it.
    pub fn mixed_keys<T>(
        &mut self,
        node: &Node,
        value: impl FnMut(&mut Self, &Node) -> Option<T>,
        numbers: impl Fn(&T) -> Vec<f64>,
    ) -> Option<MixedKeys<T>> {
        let fields = self.open(node, &TRACK)?;
        self.track_kind(fields)?;
        let interpolation = self.interpolation(fields, Interpolation::Monotone);
        let keys = self.required(fields, "keys", |c, node| c.keys(node, value))?;
        self.record_track(node.place, &keys, numbers, interpolation, false);
        Some(self.mixed(keys, interpolation))
    }

    /// Keys that start and stop gently, unless the spline says otherwise.
    pub fn mixed<T>(&self, keys: Vec<TimedKey<T>>, interpolation: Interpolation) -> MixedKeys<T> {
        let ease = match interpolation {
            Interpolation::Linear => Ease::Linear,
            Interpolation::Step => Ease::Hold,
            _ => Ease::Smooth,
        };
        MixedKeys { keys, ease, clock: self.clock() }
    }

    pub fn interpolation(&mut self, fields: Fields, default: Interpolation) -> Interpolation {
        self.optional(fields, "spline", |c, node| c.choice(node, &SPLINES)).unwrap_or(default)
    }

    /// Reads a list such as `[{ at, value, ease }, …]`, with `value` read by the caller.
    pub fn keys<T>(
        &mut self,
        node: &Node,
        mut value: impl FnMut(&mut Self, &Node) -> Option<T>,
    ) -> Option<Vec<TimedKey<T>>> {
        self.timed(node, &KEY, |c, fields| c.required(fields, "value", &mut value))
    }

    /// One or more tables of a form with `at` and `ease`, in strictly rising time.
    pub fn timed<T>(
        &mut self,
        node: &Node,
        form: &'static Form,
        mut value: impl FnMut(&mut Self, Fields) -> Option<T>,
    ) -> Option<Vec<TimedKey<T>>> {
        let mut read = |c: &mut Self, item: &Node| {
            let fields = c.open(item, form)?;
            let (at, value) = (c.required(fields, "at", Self::moment), value(c, fields));
            Some(TimedKey { ease: c.optional(fields, "ease", Self::ease), at: at?, value: value?, place: item.place })
        };
        let mut keys = self.list(node, 1, &mut read)?;
        self.put_in_order("keys", Time::TICK, &mut keys, |key| (&mut key.at, key.place))?;
        if !self.outline.is_interactive || self.scope.shot.is_some() {
            return Some(keys);
        }

        // Until a choice is made, the keys that come of it are unknown. So the key before is held flat up to that choice.
        let holds: Vec<Vec<Time>> =
            (0..keys.len()).map(|index| self.holds_after(&keys[index..], &node.items()[index..])).collect();
        let mut held = Vec::new();
        for ((key, item), holds) in keys.into_iter().zip(node.items()).zip(holds) {
            held.push(key);
            for at in holds {
                held.push(TimedKey { at, ..read(self, item)? });
            }
        }
        Some(held)
    }

    /// The times at which the first of some keys must be repeated, in a film with choices.
    fn holds_after<T>(&self, keys: &[TimedKey<T>], items: &[Node]) -> Vec<Time> {
        let just_after = keys[0].at + Time::TICK;
        let Some(next) = keys.get(1) else { return vec![just_after] };
        let is_named = items[1].get("at").is_some_and(|at| at.text().is_some());
        let passage = self.outline.passages.get(self.outline.passage_at(self.screen_time(next.at)));
        let choice = passage.map_or(Time::ZERO, |passage| passage.start);
        Some(self.own_time(choice))
            .filter(|&choice| is_named && just_after < choice && choice < next.at)
            .map_or(Vec::new(), |choice| vec![just_after, choice])
    }

    /// When a time in the text being read comes on screen.
    fn screen_time(&self, time: Time) -> Time {
        if self.follows_speed() { self.outline.speeds.screen(time) } else { time }
    }

    /// Enters keys in the film's list of keyed tracks, and returns their index there.
    pub fn record_track<T>(
        &mut self,
        place: Place,
        keys: &[TimedKey<T>],
        value: impl Fn(&T) -> Vec<f64>,
        spline: Interpolation,
        logarithmic: bool,
    ) -> usize {
        let key = |key: &TimedKey<T>| TrackKey {
            time: self.screen_time(key.at),
            value: value(&key.value),
            ease: key.ease,
            place: key.place,
        };
        let mut keys: Vec<TrackKey> = keys.iter().map(key).collect();
        keys.dedup_by(|later, earlier| self.outline.is_interactive && later.place == earlier.place);
        self.outline.tracks.push(KeyedTrack {
            shot: self.scope.shot,
            actor: self.scope.role.and_then(RoleId::index),
            name: self.scope.name.clone(),
            property: self.trail.join("."),
            place,
            spline,
            logarithmic,
            keys,
        });
        self.outline.tracks.len() - 1
    }
}

/// The spline through keys that [`Reader::timed`] has put in order.
pub(crate) fn spline<T, const N: usize>(
    keys: &[TimedKey<T>],
    interpolation: Interpolation,
    mut value: impl FnMut(&TimedKey<T>) -> [f64; N],
) -> Spline<N> {
    let keys: Vec<Key<N>> = keys.iter().map(|key| Key::new(key.at, value(key), key.ease)).collect();
    Spline::new(&keys, interpolation).expect("keys are read in rising time")
}
