//! Handing a prop over: the two close in, their hands meet, and it changes hands there.

use super::props::read_prop;
use super::{ACTION, Action, AnyAction, read_other, seat};
use crate::acting::floor::Goal;
use crate::acting::gaze::Sight;
use crate::acting::handling::Keeper;
use crate::acting::performer::Performer;
use crate::acting::scene::{Planned, Scene, refuse};
use crate::acting::travel::Pace;
use crate::data::RoleId;
use crate::kit::{Fields, Reader, Variant};
use glam::{DVec3, Vec3Swizzles};
use shotlist_pose::{yaw, yaw_of};
use shotlist_text::form;

form! { GIVE "Give" + ACTION, "Goes to another character and hands a prop over. That one must be doing nothing else." {
    "give": Text => "The prop, which it must hold.",
    "to": Text => "The character who takes it.",
}}

/// How far short of the meeting each wrist stops, as a share of its arm. That is about half a hand.
const HALF_HAND: f64 = 0.1;

struct Give {
    prop: RoleId,
    to: RoleId,
}

pub(super) const VARIANT: Variant<AnyAction> = Variant { keys: &["give"], form: &GIVE, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    let to = c.required(fields, "to", read_other);
    Some(Box::new(Give { prop: c.required(fields, "give", read_prop)?, to: to? }))
}

/// How two bodies' hands can meet.
struct Meeting {
    height: f64,
    /// How far each reaches there with ease.
    reaches: [f64; 2],
    /// The least distance between their centres, the best, and the most.
    apart: [f64; 3],
}

impl Meeting {
    fn of(pair: [&Performer; 2]) -> Self {
        let easy = pair.map(|one| one.shoulder_height() - 0.4 * one.body.arm);
        let highest = pair.map(|one| one.shoulder_height() + 0.3 * one.body.arm);
        let height = easy[0].midpoint(easy[1]).min(highest[0].min(highest[1]));
        let reaches = pair.map(|one| one.reach_at(height).map(|reach| reach + HALF_HAND * one.body.arm));
        let room = pair.map(|one| one.body.radius.max(one.seated.map_or(0.0, |_| 1.2 * one.body.thigh)));
        let least = 1.1 * (room[0] + room[1]);
        let [easy, most] = [reaches[0][0] + reaches[1][0], 0.8 * (reaches[0][1] + reaches[1][1])];
        // Arms are stretched a little, if that keeps a hat out of the other's face.
        let hats = (pair[0].body.brim + pair[1].body.brim + 0.1 * least).min(1.18 * easy);
        let best = (0.95 * easy).max(1.1 * least).max(hats);
        Self {
            height,
            reaches: reaches.map(|reach| reach[0]),
            apart: [least.max(0.9 * hats), best, most.max(1.1 * best)],
        }
    }
}

/// Brings two characters face to face. One that can move comes a part of the way to meet the other.
fn close_in(mover: &mut Performer, other: &mut Performer, scene: &Scene) -> Planned {
    let ([least, best, most], there) = (Meeting::of([mover, other]).apart, other.centre());
    let (distance, can_step) = ((there - mover.centre()).xz().length(), other.can_step && other.seated.is_none());
    let share = if can_step { (0.3 * (distance - best)).min(0.45 * other.body.leg) } else { 0.0 };
    let share = if share > 0.12 * other.body.leg { share } else { 0.0 };
    let front = (!can_step).then(|| other.forward());
    let is_in_front = front.is_none_or(|front| front.dot(mover.centre() - there) > 0.4 * distance);
    if is_in_front && (least..1.08 * best).contains(&distance) {
        mover.step_to(mover.position, mover.yaw_towards(there));
    } else {
        let goal = Goal { in_sight: true, front, ..Goal::within(there, [best + share, most + share]) };
        scene.approach(mover, &goal, &format!("within reach of {}", scene.name(other.id)), Pace::default(), |end| {
            Some(yaw_of(there - end))
        })?;
    }
    if can_step {
        let facing = other.yaw_towards(mover.centre());
        other.now = other.now.max(mover.now - (0.75 + (facing - other.yaw).abs() / 250.0) * other.tempo());
        // A small turn is left to the chest and the arm.
        if share > 0.0 || (facing - other.yaw).abs() > 20.0 {
            other.step_to(other.position + yaw(facing) * DVec3::NEG_Z * share, facing);
        }
    }
    Ok(())
}

impl Give {
    fn hand_over(&self, giver: &mut Performer, taker: &mut Performer, scene: &mut Scene) -> Planned {
        let giving = scene.holding_hand(giver, self.prop)?;
        let taking = scene.free_hand(taker, giving)?;
        (taker.now, taker.place) = (giver.now, giver.place);
        if !taker.can_step {
            let pose = scene.thing(taker.id, taker.now).pose;
            (taker.position, taker.yaw) = (pose.position.into(), yaw_of(pose.forward().into()));
        }
        giver.glance(0.0, Some(Sight::Actor(taker.id, None)));
        taker.glance(0.2, Some(Sight::Actor(giver.id, None)));

        // A seated giver stays seated if the other can come, or is in reach already.
        let is_in_reach = (taker.centre() - giver.centre()).xz().length() <= Meeting::of([giver, taker]).apart[2]
            && [(&*giver, &*taker), (&*taker, &*giver)]
                .iter()
                .all(|(one, other)| (one.yaw_towards(other.centre()) - one.yaw).abs() < 100.0);
        if giver.seated.is_some() && taker.can_step && taker.seated.is_none() {
            close_in(taker, giver, scene)?;
        } else if giver.seated.is_none() || !is_in_reach {
            seat::stand_up(giver, scene);
            close_in(giver, taker, scene)?;
        }

        let Meeting { height, reaches, .. } = Meeting::of([giver, taker]);
        let way = (taker.centre() - giver.centre()).with_y(0.0);
        let point = (giver.centre() + way * reaches[0] / (reaches[0] + reaches[1])).with_y(height);
        let (start, seconds) = (giver.now.max(taker.now), giver.reach_seconds(height).max(taker.reach_seconds(height)));
        // Backs bend only as far as leaves room between the heads.
        let spare =
            0.45 * (way.length() - giver.body.radius.max(giver.body.brim) - taker.body.radius.max(taker.body.brim));
        // The giver offers first, and the other answers.
        let mut times = [0.0; 4];
        for (one, side, delay, back) in [(&mut *giver, giving, 0.0, -1.0), (&mut *taker, taking, 0.25, 1.0)] {
            let most_bend = libm::asin((spare / (one.body.height - one.body.waist[0].y)).clamp(0.02, 0.8)).to_degrees();
            one.now = start + delay;
            if spare > 0.0 {
                one.glance(0.0, Some(Sight::point(point)));
            }
            let wrist = point + way.normalize_or_zero() * back * HALF_HAND * one.body.arm;
            times = one.gesture(side, wrist, [seconds, 0.65 - delay, seconds], most_bend);
        }
        giver.glance(-seconds - 0.2, Some(Sight::Actor(taker.id, None)));
        taker.glance(-0.6 * seconds, Some(Sight::Actor(giver.id, None)));
        scene.transfer(self.prop, Keeper::Hand((taker.id, taking)), [times[1].midpoint(times[2]), times[3]]);
        Ok(())
    }
}

impl Action for Give {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        let name = scene.name(self.to);
        let Some(mut taker) = scene.others.remove(&self.to) else {
            return refuse(
                format!("{name} is not a character, so it has no hands"),
                "give it a `character`, or `put` the prop on it",
            );
        };
        let planned = match taker.now > me.now + 1e-6 {
            true => refuse(
                format!("{name} is busy until {:.2} s, and this starts at {:.2} s", taker.now, me.now),
                "name what they are doing, and give this `at = \"<name>.end\"`",
            ),
            false => self.hand_over(me, &mut taker, scene),
        };
        scene.others.insert(self.to, taker);
        planned
    }

    fn prop(&self) -> Option<RoleId> {
        Some(self.prop)
    }

    fn partner(&self) -> Option<RoleId> {
        Some(self.to)
    }
}
