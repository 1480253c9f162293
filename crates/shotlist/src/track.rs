//! Values that may change: a constant, keys, or a signal.

use crate::compile::{Compiler, Fields, Quantity, Unit};
use crate::inspect::{KeyedTrack, TrackKey};
use crate::signal::Signals;
use shotlist_math::{Interpolation, Key, Spline, Time};
use shotlist_text::Node;
use shotlist_text::Place;
use shotlist_text::form;
use shotlist_text::schema::Ty;
use std::array::from_fn;
use std::sync::Arc;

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

#[derive(Clone)]
pub(crate) enum Track<const N: usize> {
    Constant([f64; N]),
    /// With the range that overshoot and signals are clamped to.
    Changing(Arc<(Change<N>, [f64; 2])>),
}

pub(crate) enum Change<const N: usize> {
    Keys(Spline<N>),
    /// Keys of the logarithm.
    Growth(Spline<N>),
    Driven {
        signal: usize,
        gain: [f64; N],
        offset: [f64; N],
    },
    /// One of two values, by whether a segment of one digit of a signal is lit.
    Segment {
        signal: usize,
        segment: crate::parts::Segment,
        values: [[f64; N]; 2],
    },
}

impl<const N: usize> Track<N> {
    pub fn changing(change: Change<N>, quantity: Quantity) -> Self {
        Self::Changing(Arc::new((change, quantity.range)))
    }

    /// Keys are read at `time`, and signals at the film time of `signals`.
    #[inline(always)]
    pub fn eval(&self, signals: &mut Signals, time: Time) -> [f64; N] {
        let (change, [least, most]) = match self {
            Self::Constant(value) => return *value,
            Self::Changing(changing) => &**changing,
        };
        let value = match change {
            Change::Driven { signal, gain, offset } => {
                let drive = signals.get(*signal);
                from_fn(|i| offset[i] + gain[i] * drive)
            }
            Change::Keys(spline) => spline.eval(time),
            Change::Growth(spline) => grown(spline, time),
            Change::Segment { signal, segment, values } => values[usize::from(segment.is_lit(signals.get(*signal)))],
        };
        from_fn(|i| value[i].max(*least).min(*most))
    }

    pub fn reads_signals(&self) -> bool {
        matches!(self, Self::Changing(changing) if !matches!(changing.0, Change::Keys(_) | Change::Growth(_)))
    }

    pub fn constant(&self) -> Option<[f64; N]> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }
}

#[inline(never)]
fn grown<const N: usize>(logarithm: &Spline<N>, time: Time) -> [f64; N] {
    logarithm.eval(time).map(libm::exp)
}

impl Track<1> {
    pub const fn of(value: f64) -> Self {
        Self::Constant([value])
    }

    #[inline(always)]
    pub fn get(&self, signals: &mut Signals, time: Time) -> f64 {
        self.eval(signals, time)[0]
    }
}

/// A key as written.
pub(crate) struct Written<T> {
    pub at: Time,
    pub value: T,
    pub ease: Option<shotlist_math::Ease>,
    pub place: Place,
}

impl Compiler<'_> {
    pub fn track<const N: usize>(&mut self, node: &Node, quantity: Quantity) -> Option<Track<N>> {
        if node.is_table() {
            let fields = self.open(node, &TRACK)?;
            return self.track_in(fields, quantity);
        }
        self.vector(node, quantity).map(Track::Constant)
    }

    /// An optional track.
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
    pub fn retrack<const N: usize>(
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

    /// A track whose keys share a table with others.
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
                self.list_track(fields.node.place, &keys, |value| value.to_vec(), interpolation, quantity.log);
                if quantity.log {
                    Change::Growth(spline(&keys, interpolation, |key| key.value.map(libm::log)))
                } else {
                    Change::Keys(spline(&keys, interpolation, |key| key.value))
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
        let signal = self.required(fields, "signal", Self::signal)?;
        let offset = offset.or(from).unwrap_or([0.0; N]);
        let gain = gain.or(to.map(|to| from_fn(|i| to[i] - offset[i]))).unwrap_or([1.0; N]);
        Some(Change::Driven { signal, gain, offset: self.for_copy(fields, quantity, offset) })
    }

    /// The first copy's value, as `each` changes it for this one.
    fn for_copy<const N: usize>(&mut self, fields: Fields, quantity: Quantity, first: [f64; N]) -> [f64; N] {
        let each = self.optional(fields, "each", |c, node| c.spread::<N>(node, quantity.unbounded()));
        each.map_or(first, |each| from_fn(|i| first[i] + each[i] * self.scope.copy as f64))
    }

    /// A track with `keys`, of things that are mixed two at a time. `numbers` gives a value as tools list it.
    pub fn stops<T>(
        &mut self,
        node: &Node,
        value: impl FnMut(&mut Self, &Node) -> Option<T>,
        numbers: impl Fn(&T) -> Vec<f64>,
    ) -> Option<Stops<T>> {
        let fields = self.open(node, &TRACK)?;
        self.track_kind(fields)?;
        let interpolation = self.interpolation(fields, Interpolation::Monotone);
        let keys = self.required(fields, "keys", |c, node| c.keys(node, value))?;
        self.list_track(node.place, &keys, numbers, interpolation, false);
        Some(Stops::new(keys, interpolation))
    }

    pub fn interpolation(&mut self, fields: Fields, default: Interpolation) -> Interpolation {
        self.optional(fields, "spline", |c, node| c.choice(node, &SPLINES)).unwrap_or(default)
    }

    /// `[{ at, value, ease }, …]`.
    pub fn keys<T>(
        &mut self,
        node: &Node,
        mut value: impl FnMut(&mut Self, &Node) -> Option<T>,
    ) -> Option<Vec<Written<T>>> {
        self.timed(node, &KEY, |c, fields| c.required(fields, "value", &mut value))
    }

    /// One or more tables of a form with `at` and `ease`, in strictly rising time.
    pub fn timed<T>(
        &mut self,
        node: &Node,
        form: &'static shotlist_text::schema::Form,
        mut value: impl FnMut(&mut Self, Fields) -> Option<T>,
    ) -> Option<Vec<Written<T>>> {
        let keys = self.list(node, 1, |c, item| {
            let fields = c.open(item, form)?;
            let (at, value) = (c.required(fields, "at", Self::moment), value(c, fields));
            Some(Written { ease: c.optional(fields, "ease", Self::ease), at: at?, value: value?, place: item.place })
        })?;
        match keys.windows(2).find(|pair| pair[0].at >= pair[1].at) {
            Some(pair) => self.out_of_order("keys", pair[1].place, [pair[0].at, pair[1].at]),
            None => Some(keys),
        }
    }

    /// Enters keys in the film's list of keyed tracks, and returns their index there.
    pub fn list_track<T>(
        &mut self,
        place: Place,
        keys: &[Written<T>],
        value: impl Fn(&T) -> Vec<f64>,
        spline: Interpolation,
        logarithmic: bool,
    ) -> usize {
        let key =
            |key: &Written<T>| TrackKey { time: key.at, value: value(&key.value), ease: key.ease, place: key.place };
        self.plan.tracks.push(KeyedTrack {
            shot: self.scope.shot,
            actor: self.scope.who.and_then(crate::role::Who::index),
            name: self.scope.name.clone(),
            property: self.trail.join("."),
            place,
            spline,
            logarithmic,
            keys: keys.iter().map(key).collect(),
        });
        self.plan.tracks.len() - 1
    }
}

/// The spline through keys that [`Compiler::timed`] has put in order.
pub(crate) fn spline<T, const N: usize>(
    keys: &[Written<T>],
    interpolation: Interpolation,
    mut value: impl FnMut(&Written<T>) -> [f64; N],
) -> Spline<N> {
    let keys: Vec<Key<N>> = keys.iter().map(|key| Key::new(key.at, value(key), key.ease)).collect();
    Spline::new(&keys, interpolation).expect("keys are read in rising time")
}

/// Keys of things that are mixed two at a time instead of splined: rotations, stations, focus pulls.
pub(crate) struct Stops<T> {
    pub keys: Vec<Written<T>>,
    /// For keys with no ease of their own.
    pub ease: shotlist_math::Ease,
}

impl<T> Stops<T> {
    /// Keys that start and stop gently, unless the spline says otherwise.
    pub fn new(keys: Vec<Written<T>>, interpolation: Interpolation) -> Self {
        use shotlist_math::Ease;
        let ease = match interpolation {
            Interpolation::Linear => Ease::Linear,
            Interpolation::Step => Ease::Hold,
            _ => Ease::Smooth,
        };
        Self { keys, ease }
    }

    /// The values on either side of `time`, and the share of the second.
    pub fn around(&self, time: Time) -> (&T, &T, f64) {
        let next = self.keys.partition_point(|key| key.at <= time);
        let from = &self.keys[next.saturating_sub(1)];
        match self.keys.get(next).filter(|_| next > 0) {
            Some(to) => {
                let u = (time - from.at).ticks() as f64 / (to.at - from.at).ticks() as f64;
                (&from.value, &to.value, from.ease.unwrap_or(self.ease).eval(u))
            }
            None => (&from.value, &from.value, 0.0),
        }
    }
}

impl Stops<[f64; 4]> {
    pub fn rotation(&self, time: Time) -> [f64; 4] {
        let (from, to, share) = self.around(time);
        shotlist_math::rotation::slerp(*from, *to, share)
    }
}
