//! Animation clips laid out in film time.

use crate::data::ClipState;
use crate::kit::{Clock, Quantity, Reader};
use shotlist_math::Time;
use shotlist_text::{Data, Node, Place, form};

form! { CLIP "Clip", "One of a model's animations. It plays until the next clip has faded in." {
    "clip": Any(&[Text, Number]) => "Its name in the model, or its index.",
    "at": Moment => "When it starts. Default: when its span does.",
    "speed": Number => "Its rate; negative plays backwards, from its end unless `offset` is given. Default 1.",
    "offset": Duration => "How far into the clip it starts.",
    "loop": Flag => "Whether it repeats (the default) or holds its last pose.",
    "fade": Duration => "How long it takes to take over from the clip before.",
}}

/// The most clips that one actor mixes at once. Older ones give their weight to the oldest kept.
pub(crate) const MOST_CLIPS: usize = 4;

pub(crate) struct Clip {
    pub name: usize,
    pub place: Place,
    start: Time,
    speed: f64,
    offset: f64,
    looped: bool,
    fade: f64,
}

pub(crate) struct Clips {
    pub list: Vec<Clip>,
    pub clock: Clock,
}

impl Clips {
    /// Writes the clips that play, newest first, and returns how many. `find` gives a name's index and length.
    pub fn mix(
        &self,
        actor: usize,
        time: Time,
        find: impl Fn(usize) -> Option<(usize, f64)>,
        out: &mut [ClipState; MOST_CLIPS],
    ) -> usize {
        // Each clip takes its faded-in share of what newer clips have left, and the oldest takes all the rest.
        let begun = self.list.partition_point(|clip| clip.start <= time).max(1);
        let (mut count, mut left) = (0, 1.0);
        for (index, clip) in self.list[..begun].iter().enumerate().rev() {
            let age = (time - clip.start).seconds().max(0.0);
            let last = index == 0 || count + 1 == MOST_CLIPS || age >= clip.fade;
            let weight = if last { left } else { left * age / clip.fade };
            let found = find(clip.name);
            // A clip that plays backwards once would never leave its first pose, so it starts from its last.
            let from_end = clip.speed < 0.0 && !clip.looped && clip.offset == 0.0;
            let played = found.filter(|_| from_end).map_or(clip.offset, |(_, length)| length) + clip.speed * age;
            let time = match found {
                Some((_, length)) if clip.looped && length > 0.0 => played.rem_euclid(length),
                Some((_, length)) => played.min(length).max(0.0),
                None => played,
            };
            out[count] = ClipState { actor, name: clip.name, index: found.map(|found| found.0), time, weight };
            count += usize::from(weight > 0.0);
            left -= weight;
            if last {
                break;
            }
        }
        count
    }
}

pub(crate) fn read_clips(c: &mut Reader, node: &Node) -> Option<Clips> {
    let list = c.each(node.items(), read_clip)?;
    if let Some(pair) = list.windows(2).find(|pair| pair[0].start >= pair[1].start) {
        return c.out_of_order("clips", pair[1].place, [pair[0].start, pair[1].start]);
    }
    Some(Clips { list, clock: c.in_motion(|c| c.clock()) })
}

fn read_clip(c: &mut Reader, node: &Node) -> Option<Clip> {
    let name = |c: &mut Reader, node: &Node| {
        let name =
            if matches!(node.data, Data::Number(_)) { c.whole(node, 0, 1 << 20)?.to_string() } else { c.string(node)? };
        Some(c.outline.clip_names.add(&name).0)
    };
    let mut clip =
        Clip { name: 0, place: node.place, start: c.scope.span[0], speed: 1.0, offset: 0.0, looped: true, fade: 0.0 };
    if !node.is_table() {
        return Some(Clip { name: name(c, node)?, ..clip });
    }
    let fields = c.open(node, &CLIP)?;
    clip.start = c.optional(fields, "at", Reader::moment).unwrap_or(clip.start);
    clip.speed = c.scalar_or(fields, "speed", Quantity::ANY.within(-1e3, 1e3), 1.0);
    [clip.offset, clip.fade] = ["offset", "fade"].map(|key| c.scalar_or(fields, key, Quantity::SECONDS, 0.0));
    clip.looped = c.optional(fields, "loop", Reader::flag).unwrap_or(true);
    Some(Clip { name: c.required(fields, "clip", name)?, ..clip })
}
