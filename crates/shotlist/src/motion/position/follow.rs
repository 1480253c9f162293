//! Following an actor, with lag.

use super::{AnyPosition, PositionForm, RIDE};
use crate::data::{ChaseRig, FollowRig, PositionKind, Positioned, RoleId};
use crate::kit::{Channel, Fields, Filter, Quantity, Reader, Sampler, Track, Variant};
use crate::motion::target::{TARGET, Target, read_near_target};
use glam::DVec3;
use shotlist_math::rotation;
use shotlist_text::form;

form! { FOLLOW "Follow position" + RIDE, "Keeps to a goal beside an actor, wherever each shot puts that actor." {
    "follow": Text => "The actor.",
    "offset": Track(&Point) => "From the actor to the goal.",
    "distance": Track(&Length) => "Adds this distance behind the actor (+Z) to the offset.",
    "rotation": Track(&Number) => "Swings that distance round the actor, anticlockwise from above.",
    "height": Track(&Length) => "Adds this height to the offset.",
    "axes": Choice(&["world", "actor"]) => "The axes of the offset. Default `\"world\"`.",
    "lag": Duration => "τ in `p′ = (goal − p)/τ`. It starts on the goal, and trails a steady actor by its speed × τ.",
    "look_ahead": Duration => "Leads the goal by where the actor's smoothed velocity will take it in this long.",
    "lock": Table(&LOCK) => "World coordinates that stay fixed.",
    "rail": List(&TARGET) => "Two points or actors. It keeps to the nearest point between them.",
}}

form! { LOCK "Axis lock", "Coordinates that a follower keeps." {
    "x": Length => "Its X.",
    "y": Length => "Its Y.",
    "z": Length => "Its Z.",
}}

/// The lag, in seconds, through which look-ahead sees the actor's velocity.
const VELOCITY_SMOOTHING: f64 = 0.25;

struct Follow {
    leader: RoleId,
    offset: Track<3>,
    /// Its `distance`, `rotation` and `height`, if any of them is written.
    boom: Option<[Track<1>; 3]>,
    turns_with_leader: bool,
    lag: Option<(Filter, f64)>,
    look_ahead: Option<(Filter, f64)>,
    lock: [Option<f64>; 3],
    rail: Option<[Target; 2]>,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["follow"], form: &FOLLOW, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let boom = [("distance", Quantity::LENGTH), ("rotation", Quantity::ANY), ("height", Quantity::LENGTH)];
    let follow = Follow {
        offset: c.track_or(fields, "offset", Quantity::LENGTH, [0.0; 3]),
        boom: boom
            .iter()
            .any(|(key, _)| fields.has(key))
            .then(|| boom.map(|(key, quantity)| c.track_or(fields, key, quantity, [0.0]))),
        turns_with_leader: is_in_actors_axes(c, fields),
        lag: c.filter_for(fields, "lag"),
        look_ahead: c.filter_for(fields, "look_ahead"),
        lock: c.optional(fields, "lock", |c, node| c.open(node, &LOCK)).map_or([None; 3], |lock| {
            ["x", "y", "z"].map(|axis| c.optional(lock, axis, |c, node| c.scalar(node, Quantity::LENGTH)))
        }),
        rail: c.optional(fields, "rail", |c, node| {
            c.list(node, 2, read_near_target)?
                .try_into()
                .ok()
                .or_else(|| c.expected(node, "two ends", "[[0, 2, 5], \"post\"]"))
        }),
        leader: c.required(fields, "follow", Reader::located)?,
    };
    c.needs.extend(follow.turns_with_leader.then_some(Channel::Aim(follow.leader)));
    Some(Box::new(follow))
}

pub(super) fn is_in_actors_axes(c: &mut Reader, fields: Fields) -> bool {
    c.optional(fields, "axes", |c, node| c.choice(node, &[("world", false), ("actor", true)])).unwrap_or(false)
}

impl Follow {
    fn offset(&self, cx: &mut dyn Sampler) -> DVec3 {
        let mut offset = DVec3::from(self.offset.eval(cx));
        if let Some(boom) = &self.boom {
            let [distance, angle, height] = boom.each_ref().map(|track| track.get(cx));
            let (sin, cos) = libm::sincos(angle.to_radians());
            offset += DVec3::new(distance * sin, height, distance * cos);
        }
        if self.turns_with_leader { rotation::rotate(cx.aim(self.leader), offset.into()).into() } else { offset }
    }
}

impl PositionForm for Follow {
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> Positioned {
        let leader = cx.position(self.leader);
        let mut goal = leader + self.offset(cx);
        if let Some((filter, seconds)) = self.look_ahead {
            goal += filter.velocity(cx, id, leader, VELOCITY_SMOOTHING) * seconds;
        }
        // Constraining the goal, not the result, keeps the follower from stopping dead at the end of its rail.
        goal = DVec3::from(std::array::from_fn(|axis| self.lock[axis].unwrap_or(goal[axis])));
        if let Some(rail) = &self.rail {
            let [from, to] = rail.each_ref().map(|end| end.seen_from(goal, cx));
            let along = to - from;
            let share = if along.length_squared() > 0.0 {
                (-from.dot(along) / along.length_squared()).clamp(0.0, 1.0)
            } else {
                0.0
            };
            goal += from + share * along;
        }
        Positioned::at(self.lag.map_or(goal, |(filter, lag)| goal + filter.lag(cx, id, goal, lag)))
    }

    fn chase_rig(&self) -> Option<ChaseRig> {
        let Self { leader: _, offset, boom, turns_with_leader, lag, look_ahead, lock, rail } = self;
        let boom_changes = boom.iter().flatten().any(|track| track.constant().is_none());
        Some(ChaseRig::Follow(FollowRig {
            offset: offset.constant().filter(|_| boom.is_none() && !turns_with_leader),
            offset_changes: offset.constant().is_none() || boom_changes || *turns_with_leader,
            lag: lag.map_or(0.0, |(_, seconds)| seconds),
            lock: *lock,
            looks_ahead: look_ahead.is_some(),
            has_rail: rail.is_some(),
        }))
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Follow { subject: self.leader.index() }
    }
}
