//! Clips that are laid over a body's own: on all of it or on a part, replacing or adding.

use super::clip::{Clip, PLAYBACK, read_playback};
use crate::data::{Anatomy, Motion};
use crate::kit::{Clock, Quantity, Reader, Timed, Track};
use crate::timing::span::read_time_span;
use shotlist_math::Time;
use shotlist_pose::{BodyPose, Bone, smooth};
use shotlist_text::{Node, form};
use std::sync::Arc;

form! { LAYER "Layer" + PLAYBACK, "A clip laid over a body's own. By default it plays once, and fades out as it ends." {
    "until": Moment => "When it is gone. It repeats until then.",
    "length": Duration => "Instead: how long it lasts.",
    "loop": Flag => "Whether it repeats. With no `until` or `length`, it then never ends.",
    "mask": Text => "A bone. The layer plays only on that, and on all that it carries.",
    "weight": Track(&Number) => "Its share of the pose, 0 to 1. Default 1.",
    "fade": Duration => "How long it takes to come in, and to go out. Default 0.2.",
    "additive": Flag => "Adds how the clip differs from its own first pose, instead of replacing what is under it.",
}}

#[derive(Clone)]
pub(crate) struct Layer {
    pub clip: Clip,
    pub end: Option<Time>,
    pub mask: Option<Arc<str>>,
    pub weight: Track<1>,
    pub is_additive: bool,
    pub clock: Clock,
}

pub(super) fn read_layer(c: &mut Reader, node: &Node) -> Option<Layer> {
    let fields = c.open(node, &LAYER)?;
    let (clip, (_, end)) = (read_playback(c, fields)?, read_time_span(c, fields)?);
    let looped = c.optional(fields, "loop", Reader::flag).unwrap_or(end.is_some());
    Some(Layer {
        clip: Clip { looped, fade: c.scalar_or(fields, "fade", Quantity::SECONDS, 0.2), ..clip },
        end,
        mask: c.optional(fields, "mask", |c, node| c.bone_named(c.role(), node)),
        weight: c.track_or(fields, "weight", Quantity::SHARE, [1.0]),
        is_additive: c.optional(fields, "additive", Reader::flag).unwrap_or(false),
        clock: c.clock(),
    })
}

impl Layer {
    pub fn weight(&self, cx: &mut impl Timed, length: f64) -> f64 {
        let (clip, time) = (&self.clip, cx.clock(self.clock));
        let left = match self.end {
            Some(end) => (end - time).seconds(),
            None if clip.looped => f64::MAX,
            // It ends at whichever end of the clip it is heading for.
            None => {
                let [first, played] = [clip.start, time].map(|time| clip.played(time, Some(length)));
                if played < first { played } else { length - played }
            }
        };
        let age = (time - clip.start).seconds();
        let presence =
            if age < 0.0 || left <= 0.0 { 0.0 } else { smooth(age.min(left).max(f64::MIN_POSITIVE) / clip.fade) };
        presence * self.weight.get(cx)
    }

    /// Lays it over a pose, and gives the share of the head's rotation that is now its own.
    pub fn apply(
        &self,
        cx: &mut impl Timed,
        (body, motion): (&Anatomy, &Motion),
        spare: &mut BodyPose,
        pose: &mut BodyPose,
    ) -> Option<f64> {
        let (weight, rig) = (Some(self.weight(cx, motion.length)).filter(|&weight| weight > 0.0)?, &*body.rig);
        let (keys, mask) = (motion.keys.as_ref()?, self.mask.as_ref().and_then(|name| body.node(name)));
        keys.sample(rig, self.clip.position(cx.clock(self.clock), Some(motion.length)), spare);
        if self.is_additive {
            pose.add([keys.opening(rig), spare], weight, rig, mask);
            return None;
        }
        pose.blend(spare, weight, rig, mask);
        let head = body.humanoid.node(Bone::Head)?;
        mask.is_none_or(|mask| rig.skeleton.carries(mask, head)).then_some(weight)
    }
}
