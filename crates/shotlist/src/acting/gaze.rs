//! Looking at things with the eyes, head, neck and chest, and blinking.

use super::{ACTION_CLOCK, Axes};
use crate::data::RoleId;
use crate::kit::{Channel, Clock, Reader, Sampler, Timed, Track};
use crate::motion::target::{TARGET, Target, read_target};
use glam::{DQuat, DVec2, DVec3};
use shotlist_math::{Time, noise};
use shotlist_pose::{Bone, Posing, Side, about, angles_of, short_way, smooth, yaw};
use shotlist_text::{Node, Place, form};

form! { GAZE "Gaze", "A look. It lasts until the next one." {
    "at": Moment => "When it starts. At the start of its span, which is the default, it is already there.",
    "to": Any(&[Flag, TARGET]) => "An actor, `\"camera\"`, a bone or a point; `false` to look as the clip does. A character is looked in the eyes.",
}}

/// The most degrees that a look goes aside, and up or down.
pub(super) const LIMITS: DVec2 = DVec2::new(80.0, 40.0);
/// The most that the eyes turn in the head.
const EYE_LIMITS: DVec2 = DVec2::new(30.0, 20.0);
/// The most that a clip may take the head off its target. That keeps a nod, and drops a look away.
const SLACK: f64 = 6.0;
const HEAD_SECONDS: f64 = 0.45;
const EYE_SECONDS: f64 = 0.12;
/// The most looks that are mixed at once.
const MOST_LOOKS: usize = 4;

#[derive(Clone)]
pub(crate) enum Sight {
    /// An actor or one of its standard bones, as it is before any gaze. So two characters can look at each other.
    Actor(RoleId, Option<Bone>),
    Other(Target),
}

#[derive(Clone)]
pub(crate) struct Look {
    pub at: Time,
    pub to: Option<Sight>,
    pub needs: Vec<Channel>,
    pub place: Place,
    /// Whether it is there from its first instant.
    is_sudden: bool,
    /// The most degrees that it takes the head up or down.
    most_pitch: f64,
    clock: Clock,
}

impl Sight {
    pub fn point(point: DVec3) -> Self {
        Self::Other(Target::Point(Track::Constant(point.into())))
    }

    fn need(&self) -> Option<Channel> {
        if let Self::Actor(id, _) = self { Some(Channel::Rough(*id)) } else { None }
    }
}

impl Look {
    /// A look that an action brings with it.
    pub fn glance(at: Time, to: Option<Sight>, most_pitch: f64, place: Place) -> Self {
        Self {
            at,
            needs: to.iter().filter_map(Sight::need).collect(),
            to,
            place,
            is_sudden: false,
            most_pitch,
            clock: ACTION_CLOCK,
        }
    }
}

pub(super) fn read_gaze(c: &mut Reader, node: &Node) -> Option<Vec<Look>> {
    let mut looks = c.each(node.items(), read_look)?;
    c.put_in_order("looks", Time::TICK, &mut looks, |look| (&mut look.at, look.place))?;
    c.needs_bone(Bone::Head, node.place);
    Some(looks)
}

fn read_look(c: &mut Reader, node: &Node) -> Option<Look> {
    let fields = c.open(node, &GAZE)?;
    let at = c.optional(fields, "at", Reader::moment).unwrap_or(c.span()[0]);
    let read = |c: &mut Reader, node: &Node| {
        if node.flag() == Some(false) { Some(None) } else { read_sight(c, node).map(Some) }
    };
    let (to, source) = c.with_provenance(node.place, |c| c.required(fields, "to", read))?;
    let needs = to.as_ref().and_then(Sight::need).map_or(source.needs, |need| vec![need]);
    Some(Look {
        at,
        to,
        needs,
        place: node.place,
        is_sudden: at <= c.span()[0],
        most_pitch: LIMITS.y,
        clock: c.clock(),
    })
}

fn read_sight(c: &mut Reader, node: &Node) -> Option<Sight> {
    match read_target(c, node)? {
        Target::Actor(id) if id == c.role() => {
            c.error(node.place, "a character cannot look at itself", "name someone else, or write `to = false`")
        }
        Target::Actor(id) => Some(Sight::Actor(id, None)),
        Target::Bone(id, name) if let Some(bone) = Bone::from_name(&name) => Some(Sight::Actor(id, Some(bone))),
        other => Some(Sight::Other(other)),
    }
}

/// The author's looks, and those glances that come while the author has given it nothing to look at.
pub(super) fn merge(written: &[Look], glances: &[Look]) -> Vec<Look> {
    let is_free = |glance: &&Look| {
        written[..written.partition_point(|look| look.at <= glance.at)].last().is_none_or(|look| look.to.is_none())
    };
    let mut looks: Vec<Look> = written.iter().chain(glances.iter().filter(is_free)).cloned().collect();
    looks.sort_by_key(|look| look.at);
    looks
}

/// The looks that have begun, newest first, each with its age in seconds.
fn begun<'a>(looks: &'a [Look], cx: &dyn Timed) -> impl Iterator<Item = (&'a Look, f64)> + use<'a> {
    let time = looks.first().map_or(Time::ZERO, |look| cx.clock(look.clock));
    let age = move |look: &'a Look| (look, if look.is_sudden { f64::MAX } else { (time - look.at).seconds() });
    looks[..looks.partition_point(|look| look.at <= time)].iter().rev().take(MOST_LOOKS).map(age)
}

/// How far the lids are closed. They blink once in every four seconds, at a seeded instant, and as each look starts.
pub(crate) fn blink(looks: &[Look], seed: u64, time: Time, cx: &impl Timed) -> f64 {
    let closed = |age: f64| smooth(age / 0.06) * smooth((0.2 - age) / 0.11);
    let slot = (time.seconds() / 4.0).floor();
    let due = 4.0 * slot + 2.0 + noise::signed(noise::hash(seed, slot as u64));
    begun(looks, cx).take(1).fold(closed(time.seconds() - due), |most, (_, age)| most.max(closed(age - 0.03)))
}

/// Turns a body to look. `usual` is where its clips point its head on the whole, and `chest` the share of its usual
/// part that the chest takes.
pub(crate) fn apply(
    looks: &[Look],
    cx: &mut impl Sampler,
    body: &mut Posing,
    axes: &Axes,
    usual: DVec2,
    chest: f64,
) -> Option<()> {
    let (head, pivot) = (body.rotation(Bone::Head)?, body.position(Bone::Head)?);
    let own = DVec2::from(angles_of(head * DVec3::NEG_Z));
    let kept = (own - usual).map(short_way).map(|degrees| degrees * SLACK / libm::hypot(SLACK, degrees));
    let eye_height = (head.inverse() * (body.position(Bone::Eyes)? - pivot)).y;
    // Each look takes its share of what newer ones have left. The eyes get there first.
    let (mut left, mut turn, mut eyes, mut eye_weight) = ([1.0; 2], DVec2::ZERO, DVec2::ZERO, 0.0);
    for (look, age) in begun(looks, cx) {
        let shares = [left[0] * smooth(age / HEAD_SECONDS), left[1] * smooth(age / EYE_SECONDS)];
        left = [left[0] - shares[0], left[1] - shares[1]];
        let way = match &look.to {
            Some(Sight::Actor(id, bone)) => axes.local(cx.rough_place(*id, *bone)) - pivot,
            Some(Sight::Other(target)) if target.is_far() => {
                1e6 * axes.local_direction(target.seen_from(DVec3::ZERO, cx))
            }
            Some(Sight::Other(target)) => axes.local_direction(target.seen_from(axes.world(pivot), cx)),
            None => DVec3::ZERO,
        };
        if way.is_finite() && way != DVec3::ZERO {
            // The line of sight passes above the joint that the head turns about.
            let wanted = DVec2::from(angles_of(way))
                - DVec2::Y * libm::asin((eye_height / way.length()).clamp(-0.7, 0.7)).to_degrees();
            // It gives up on what is right behind it, or the head would snap from one shoulder to the other.
            let interest = smooth((180.0 - wanted.x.abs()) / 60.0);
            let limits = LIMITS.with_y(look.most_pitch);
            turn += (wanted.clamp(-limits, limits) + kept - own).map(short_way) * shares[0] * interest;
            (eyes, eye_weight) = (eyes + wanted * shares[1] * interest, eye_weight + shares[1] * interest);
        }
        if left[0] <= 0.0 {
            break;
        }
    }
    let facing = |angles: DVec2| yaw(angles.x) * about(DVec3::X, angles.y);
    if turn != DVec2::ZERO {
        let part = |share: f64| facing(own + turn * share) * facing(own).inverse();
        body.turn_chain(&[
            (Bone::Chest, part(0.15 * chest)),
            (Bone::Neck, part(0.15 * chest + 0.3)),
            (Bone::Head, part(1.0)),
        ]);
    }
    if eye_weight > 0.0 {
        let in_head = (eyes / eye_weight - (own + turn)).clamp(-EYE_LIMITS, EYE_LIMITS);
        let rotation: DQuat = body.rotation(Bone::Head)? * facing(in_head);
        Side::BOTH.into_iter().for_each(|side| body.turn_to(Bone::Eye(side), rotation, eye_weight));
    }
    Some(())
}
