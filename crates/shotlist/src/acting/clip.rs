//! Animation clips laid out in film time.

use crate::kit::{Change, Clock, Fields, Filter, Provenance, Quantity, Reader, Track};
use shotlist_math::{Spline, Time, noise};
use shotlist_pose::StandardClip;
use shotlist_text::{Data, Node, Place, form};
use std::sync::Arc;

form! { PLAYBACK "Playback", "Keys of both a clip and a layer." {
    "clip": Any(&[Text, Number]) => "Its name in the model or in a character's library, a standard name, or its index.",
    "at": Moment => "When it starts. Default: when its span does.",
    "speed": Track(&Number) => "Its rate: a number, or keys. Negative plays backwards, from its end unless `offset` is given. Default 1.",
    "offset": Duration => "How far into the clip it starts.",
}}

form! { CLIP "Clip" + PLAYBACK, "One of a model's animations. It plays until the next clip has faded in." {
    "loop": Flag => "Whether it repeats (the default) or holds its last pose.",
    "fade": Duration => "How long it takes to take over from the clip before.",
    "root_motion": Flag => "Whether the clip's travel over the ground moves the actor, who then stays where it ended.",
}}

/// The most clips that one list mixes at once. Older ones give their weight to the oldest kept.
pub(crate) const MOST_CLIPS: usize = 4;

#[derive(Clone)]
pub(crate) struct Clip {
    /// Its index among the film's clip names.
    pub name: usize,
    pub place: Place,
    pub start: Time,
    pub speed: Speed,
    pub offset: f64,
    pub looped: bool,
    pub fade: f64,
    /// Whether its travel is taken out of the pose, because it moves the actor instead.
    pub travels: bool,
}

#[derive(Clone)]
pub(crate) enum Speed {
    Steady(f64),
    /// The keys, and their integral up to each.
    Keyed(Arc<(Spline<1>, Vec<f64>)>),
}

impl Speed {
    fn keyed(spline: Spline<1>) -> Self {
        let between = spline.times().windows(2).map(|pair| integral(&spline, pair[0], pair[1]));
        let mut totals = vec![0.0];
        between.for_each(|more| totals.push(totals[totals.len() - 1] + more));
        Self::Keyed(Arc::new((spline, totals)))
    }

    /// The seconds of a clip that go by between two times.
    fn covered(&self, from: Time, to: Time) -> f64 {
        let (spline, totals) = match self {
            Self::Steady(speed) => return speed * (to - from).seconds(),
            Self::Keyed(keys) => &**keys,
        };
        let total = |time: Time| {
            let key = spline.times().partition_point(|&at| at <= time).saturating_sub(1);
            totals[key] + integral(spline, spline.times()[key], time)
        };
        total(to) - total(from)
    }
}

/// By Gauss's rule of three points, which is exact for the cubic between two keys.
fn integral(spline: &Spline<1>, from: Time, to: Time) -> f64 {
    let (length, out) = ((to - from).seconds(), 0.5 * 0.6f64.sqrt());
    let at = |share: f64| spline.eval(from + Time::from_seconds(share * length))[0];
    length * (5.0 * at(0.5 - out) + 8.0 * at(0.5) + 5.0 * at(0.5 + out)) / 18.0
}

impl Clip {
    /// It loops at its own speed, and cuts in.
    pub fn new(name: usize, start: Time, place: Place) -> Self {
        Self { name, place, start, speed: Speed::Steady(1.0), offset: 0.0, looped: true, fade: 0.0, travels: false }
    }

    /// How many of its own seconds in it is, before any wrapping, given its length if that is known.
    pub fn played(&self, time: Time, length: Option<f64>) -> f64 {
        // A clip that plays backwards once would never leave its first pose, so it starts from its last.
        let from_end = matches!(self.speed, Speed::Steady(..0.0)) && !self.looped && self.offset == 0.0;
        length.filter(|_| from_end).unwrap_or(self.offset) + self.speed.covered(self.start, time.max(self.start))
    }

    /// The same, wrapped or clamped to its length.
    pub fn position(&self, time: Time, length: Option<f64>) -> f64 {
        match (self.played(time, length), length) {
            (played, Some(length)) if self.looped && length > 0.0 => played.rem_euclid(length),
            (played, Some(length)) => played.min(length).max(0.0),
            (played, None) => played,
        }
    }
}

/// The clips of a list that play at a time, newest first, with weights that add up to 1.
pub(crate) fn playing(list: &[Clip], time: Time) -> impl Iterator<Item = (&Clip, f64)> {
    // Each clip takes its faded-in share of what newer clips have left, and the oldest takes all the rest.
    let begun = list.partition_point(|clip| clip.start <= time).max(1).min(list.len());
    let (mut count, mut left, mut is_over) = (0, 1.0, false);
    let weigh = move |(index, clip): (usize, &'_ Clip)| {
        let age = (time - clip.start).seconds().max(0.0);
        let is_last = index == 0 || count + 1 == MOST_CLIPS || age >= clip.fade;
        let weight: f64 = if is_last { left } else { left * age / clip.fade };
        (count, left) = (count + usize::from(weight > 0.0), left - weight);
        (!std::mem::replace(&mut is_over, is_last)).then_some((index, weight))
    };
    list[..begun]
        .iter()
        .enumerate()
        .rev()
        .map_while(weigh)
        .filter(|&(_, weight)| weight > 0.0)
        .map(|(index, weight)| (&list[index], weight))
}

pub(crate) struct Clips {
    pub list: Vec<Clip>,
    pub clock: Clock,
    /// It adds up the travel of its clips, if any has root motion.
    pub travel: Option<Filter>,
    pub source: Provenance,
}

impl Clips {
    /// What a character plays when nothing is written. Each starts elsewhere in it, so that no two breathe in step.
    pub fn idle(c: &mut Reader, place: Place) -> Self {
        let name = c.role().index().map_or("", |actor| &c.outline.actors[actor].name);
        let offset = 5.0 + 5.0 * noise::signed(noise::hash_text(name));
        let list = vec![Clip { offset, ..Clip::new(StandardClip::Idle as usize, Time::ZERO, place) }];
        Self { list, clock: c.in_motion(|c| c.clock()), travel: None, source: Provenance::default() }
    }
}

pub(crate) fn read_clips(c: &mut Reader, node: &Node) -> Option<Clips> {
    let ((list, travel), source) = c.with_provenance(node.place, |c| {
        let mut list = c.in_motion(|c| c.each(node.items(), read_clip))?;
        c.put_in_order("clips", Time::TICK, &mut list, |clip| (&mut clip.start, clip.place))?;
        let travel = list.iter().any(|clip| clip.travels).then(|| c.filter());
        Some((list, travel))
    })?;
    Some(Clips { list, clock: c.in_motion(|c| c.clock()), travel, source })
}

pub(super) fn read_clip_name(c: &mut Reader, node: &Node) -> Option<usize> {
    let name =
        if matches!(node.data, Data::Number(_)) { c.whole(node, 0, 1 << 20)?.to_string() } else { c.string(node)? };
    Some(c.outline.clip_names.add(&name).0)
}

fn read_clip(c: &mut Reader, node: &Node) -> Option<Clip> {
    if !node.is_table() {
        return Some(Clip::new(read_clip_name(c, node)?, c.span()[0], node.place));
    }
    let fields = c.open(node, &CLIP)?;
    Some(Clip {
        looped: c.optional(fields, "loop", Reader::flag).unwrap_or(true),
        fade: c.scalar_or(fields, "fade", Quantity::SECONDS, 0.0),
        travels: c.optional(fields, "root_motion", Reader::flag).unwrap_or(false),
        ..read_playback(c, fields)?
    })
}

pub(super) fn read_playback(c: &mut Reader, fields: Fields) -> Option<Clip> {
    let start = c.optional(fields, "at", Reader::moment).unwrap_or(c.span()[0]);
    let speed = c.optional(fields, "speed", read_speed).unwrap_or(Speed::Steady(1.0));
    let offset = c.scalar_or(fields, "offset", Quantity::SECONDS, 0.0);
    Some(Clip { speed, offset, ..Clip::new(c.required(fields, "clip", read_clip_name)?, start, fields.node.place) })
}

fn read_speed(c: &mut Reader, node: &Node) -> Option<Speed> {
    match c.track(node, Quantity::ANY.within(-1e3, 1e3))? {
        Track::Constant([speed]) => Some(Speed::Steady(speed)),
        Track::Changing(ref track) if let Change::Keys(_, spline) = &track.change => Some(Speed::keyed(spline.clone())),
        Track::Changing(_) => {
            c.error(node.place, "a clip's speed cannot follow a signal", "give it a number, or `keys`")
        }
    }
}
