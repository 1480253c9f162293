//! Animation clips laid out in film time.

use crate::ClipState;
use crate::compile::{Compiler, Quantity};
use shotlist_math::Time;
use shotlist_text::Place;
use shotlist_text::form;
use shotlist_text::{Data, Node};

form! { CLIP "Clip", "One of a model's animations. It plays until the next clip has faded in." {
    "clip": Any(&[Text, Number]) => "Its name in the model, or its index.",
    "at": Moment => "When it starts. Default: when its span does.",
    "speed": Number => "Its rate; negative plays backwards. Default 1.",
    "offset": Duration => "How far into the clip it starts.",
    "loop": Flag => "Whether it repeats (the default) or holds its last pose.",
    "fade": Duration => "How long it takes to take over from the clip before.",
}}

/// The most clips that one actor mixes at once. Older ones give their weight to the oldest kept.
pub(crate) const MIX: usize = 4;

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
    pub film_wide: bool,
}

impl Clips {
    /// Writes the clips that play, newest first, and returns how many. `find` gives a name's index and length.
    pub fn mix(
        &self,
        actor: usize,
        time: Time,
        find: impl Fn(usize) -> Option<(usize, f64)>,
        out: &mut [ClipState; MIX],
    ) -> usize {
        let begun = self.list.partition_point(|clip| clip.start <= time).max(1);
        let (mut count, mut left) = (0, 1.0);
        for (index, clip) in self.list[..begun].iter().enumerate().rev() {
            let age = (time - clip.start).seconds().max(0.0);
            let last = index == 0 || count + 1 == MIX || age >= clip.fade;
            let weight = if last { left } else { left * age / clip.fade };
            let (found, played) = (find(clip.name), clip.offset + clip.speed * age);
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

impl Compiler<'_> {
    pub(crate) fn clips(&mut self, node: &Node) -> Option<Clips> {
        let list = self.each(node.items(), Self::clip)?;
        if let Some(pair) = list.windows(2).find(|pair| pair[0].start >= pair[1].start) {
            return self.out_of_order("clips", pair[1].place, [pair[0].start, pair[1].start]);
        }
        Some(Clips { list, film_wide: self.scope.shot.is_none() })
    }

    fn clip(&mut self, node: &Node) -> Option<Clip> {
        let name = |c: &mut Self, node: &Node| {
            let name = if matches!(node.data, Data::Number(_)) {
                c.whole(node, 0, 1 << 20)?.to_string()
            } else {
                c.string(node)?
            };
            Some(c.plan.clip_names.add(&name).0)
        };
        let mut clip = Clip {
            name: 0,
            place: node.place,
            start: self.scope.span[0],
            speed: 1.0,
            offset: 0.0,
            looped: true,
            fade: 0.0,
        };
        if !node.is_table() {
            return Some(Clip { name: name(self, node)?, ..clip });
        }
        let fields = self.open(node, &CLIP)?;
        clip.start = self.optional(fields, "at", Self::moment).unwrap_or(clip.start);
        clip.speed = self.scalar_or(fields, "speed", Quantity::ANY.within(-1e3, 1e3), 1.0);
        [clip.offset, clip.fade] = ["offset", "fade"].map(|key| self.scalar_or(fields, key, Quantity::SECONDS, 0.0));
        clip.looped = self.optional(fields, "loop", Self::flag).unwrap_or(true);
        Some(Clip { name: self.required(fields, "clip", name)?, ..clip })
    }
}
