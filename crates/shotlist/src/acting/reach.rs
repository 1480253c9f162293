//! Sending a hand to a target.

use super::Axes;
use crate::data::Anatomy;
use crate::kit::{Channel, Clock, Quantity, Reader, Sampler};
use crate::motion::target::{TARGET, Target, read_near_target};
use crate::timing::span::{SPAN, read_time_span};
use glam::DVec3;
use shotlist_math::Time;
use shotlist_pose::{Bone, Limb, Posing, Side, smooth};
use shotlist_text::{Node, form};

form! { REACH "Reach" + SPAN, "A hand goes to a target and stays on it, or points at it if the arm is too short." {
    "hand": Choice(&["left", "right"]) => "Which hand. Default `\"right\"`.",
    "to": TARGET => "An actor, a bone or a point.",
    "fade": Duration => "How long it takes to get there after it starts, and to come back after it ends. Default 0.35.",
}}

pub(crate) struct Reach {
    side: Side,
    target: Target,
    /// Whether the target is a bone of the very body that reaches.
    is_own: bool,
    /// The start is `None` if the hand is already there when the span opens.
    span: [Option<Time>; 2],
    fade: f64,
    clock: Clock,
    pub needs: Vec<Channel>,
    pub place: shotlist_text::Place,
}

pub(super) fn read_side(c: &mut Reader, node: &Node) -> Option<Side> {
    c.choice(node, &[("left", Side::Left), ("right", Side::Right)])
}

pub(super) fn read_reach(c: &mut Reader, node: &Node) -> Option<Reach> {
    let fields = c.open(node, &REACH)?;
    let side = c.optional(fields, "hand", read_side).unwrap_or(Side::Right);
    Limb::Arm(side).bones()[..2].iter().for_each(|&bone| c.needs_bone(bone, node.place));
    let (start, end) = read_time_span(c, fields)?;
    let (target, source) = c.with_provenance(node.place, |c| c.required(fields, "to", read_near_target))?;
    let is_own = matches!(target, Target::Bone(id, _) if id == c.role());
    let (fade, needs) =
        (c.scalar_or(fields, "fade", Quantity::SECONDS, 0.35), if is_own { Vec::new() } else { source.needs });
    Some(Reach {
        side,
        target,
        is_own,
        span: [Some(start).filter(|&start| start > c.span()[0]), end],
        fade,
        clock: c.clock(),
        needs,
        place: node.place,
    })
}

impl Reach {
    fn weight(&self, time: Time) -> f64 {
        let gone_by =
            |moment: Time| if time < moment { 0.0 } else { smooth((time - moment + Time::TICK).seconds() / self.fade) };
        self.span[0].map_or(1.0, gone_by) * (1.0 - self.span[1].map_or(0.0, gone_by))
    }

    fn point(&self, cx: &mut impl Sampler, anatomy: &Anatomy, body: &Posing, axes: &Axes) -> Option<DVec3> {
        match &self.target {
            Target::Bone(_, name) if self.is_own => match anatomy.standard_bone(name) {
                Some(bone) => body.position(bone),
                None => Some(anatomy.humanoid.turn * body.pose.placed[anatomy.node(name)?].translation),
            },
            target => Some(axes.local_direction(target.seen_from(axes.pose.position.into(), cx))),
        }
    }
}

pub(crate) fn apply(reaches: &[Reach], cx: &mut impl Sampler, anatomy: &Anatomy, body: &mut Posing, axes: &Axes) {
    for side in Side::BOTH {
        let mut wanted = None;
        for reach in reaches.iter().filter(|reach| reach.side == side) {
            let weight = reach.weight(cx.clock(reach.clock));
            if weight > 0.0
                && let (Some(from), Some(to), Some([shoulder, elbow, wrist])) = (
                    wanted.or(body.position(Bone::Hand(side))),
                    reach.point(cx, anatomy, body, axes),
                    body.joints(Limb::Arm(side)),
                )
            {
                // A far target is brought to arm's length, or the hand would get there in the first instant of its fade.
                let to = shoulder + (to - shoulder).clamp_length_max(shoulder.distance(elbow) + elbow.distance(wrist));
                wanted = Some(from.lerp(to, weight));
            }
        }
        wanted.into_iter().for_each(|point| _ = body.reach(Limb::Arm(side), point, None));
    }
}
