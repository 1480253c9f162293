//! Picking a prop up, and putting it down.

use super::{ACTION, Action, AnyAction, SPOT, read_other, read_spot, seat};
use crate::acting::floor::Goal;
use crate::acting::gaze::Sight;
use crate::acting::handling::Keeper;
use crate::acting::performer::Performer;
use crate::acting::reach::read_side;
use crate::acting::scene::{Planned, Scene, Spot, refuse};
use crate::acting::survey::Thing;
use crate::acting::travel::Pace;
use crate::data::RoleId;
use crate::kit::{Fields, Reader, Variant};
use glam::{DVec2, DVec3, Vec3Swizzles};
use shotlist_math::Pose;
use shotlist_pose::{Side, yaw, yaw_of};
use shotlist_text::{Node, form};

form! { TAKE "Take" + ACTION, "Goes to a prop and picks it up." {
    "take": Text => "The prop: any actor that nobody holds.",
    "hand": Choice(&["left", "right"]) => "The hand to use, if it is free. Default `\"right\"`.",
}}

form! { PUT "Put" + ACTION, "Goes to a surface and puts a prop down on it." {
    "put": Text => "The prop, which it must hold.",
    "on": SPOT => "An actor, on whose top it goes, or a point.",
}}

/// The most degrees that a back bends for a prop.
const MOST_BEND: f64 = 75.0;

struct Take {
    prop: RoleId,
    hand: Side,
}

struct Put {
    prop: RoleId,
    on: Spot,
}

pub(super) const TAKING: Variant<AnyAction> = Variant { keys: &["take"], form: &TAKE, read: read_take };
pub(super) const PUTTING: Variant<AnyAction> = Variant { keys: &["put"], form: &PUT, read: read_put };

pub(super) fn read_prop(c: &mut Reader, node: &Node) -> Option<RoleId> {
    c.actor_index(node)?;
    read_other(c, node)
}

fn read_take(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    let hand = c.optional(fields, "hand", read_side).unwrap_or(Side::Right);
    Some(Box::new(Take { prop: c.required(fields, "take", read_prop)?, hand }))
}

fn read_put(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    let on = c.required(fields, "on", read_spot);
    Some(Box::new(Put { prop: c.required(fields, "put", read_prop)?, on: on? }))
}

/// Gets within reach of a point, and puts a hand on it. It gives the seconds of the gesture's four stages.
fn touch(me: &mut Performer, scene: &Scene, side: Side, point: DVec3, what: &str) -> Planned<[f64; 4]> {
    let is_in_reach = |me: &Performer, ease: usize, most_turn: f64| {
        (point - me.centre()).xz().length() <= 1.05 * me.reach_at(point.y)[ease]
            && (me.yaw_towards(point) - me.yaw).abs() <= most_turn
    };
    let highest = |me: &Performer| me.shoulder_height() + me.body.arm;
    if !is_in_reach(me, 1, 75.0) || point.y > highest(me) {
        seat::stand_up(me, scene);
    }
    let (height, most) = (point.y - me.position.y, highest(me) - me.position.y);
    if !(-0.1 * me.body.height..=most).contains(&height) {
        let message = format!(
            "{what} is out of reach: it is {height:.2} m above the floor, and {} reaches from 0 to {most:.2} m",
            scene.name(me.id)
        );
        return refuse(message, "move it, or cast a taller character");
    }
    if me.seated.is_none() && !is_in_reach(me, 0, 30.0) {
        me.glance(0.0, None);
        let goal = Goal::within(point, me.reach_at(point.y).map(|reach| reach.max(0.9 * me.body.radius)));
        scene.approach(me, &goal, &format!("within reach of {what}"), Pace::default(), |end| {
            Some(yaw_of(point - end))
        })?;
    }
    let seconds = me.reach_seconds(point.y);
    me.glance(-0.6 * me.tempo(), Some(Sight::point(point)));
    let times = me.gesture(side, point, [seconds, 0.3 * me.tempo(), seconds], MOST_BEND);
    me.glance(-0.7 * seconds, None);
    Ok(times)
}

impl Action for Take {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        scene.confirm_at_rest(self.prop, me.now)?;
        let what = scene.name(self.prop);
        let point = match scene.keeper(self.prop, me.now) {
            _ if scene.others.contains_key(&self.prop) => {
                return refuse(format!("{what} is a character, and cannot be picked up"), "name a prop");
            }
            Keeper::Hand((holder, _)) => {
                return refuse(
                    format!("{} is holding {what}", scene.name(holder)),
                    "have them `give` it, or `put` it down first",
                );
            }
            Keeper::Nobody(pose) => pose.position.into(),
        };
        let side = scene.free_hand(me, self.hand)?;
        let [_, arrival, leaving, end] = touch(me, scene, side, point, &what)?;
        scene.transfer(self.prop, Keeper::Hand((me.id, side)), [arrival.midpoint(leaving), end]);
        Ok(())
    }

    fn prop(&self) -> Option<RoleId> {
        Some(self.prop)
    }
}

impl Put {
    /// The point of a surface that is nearest to a character, and far enough in for a prop to lie there.
    fn spot_on(&self, me: &Performer, scene: &Scene, surface: RoleId, inset: f64) -> DVec3 {
        const PROBES: u32 = 24;
        let [low, high] = scene.bounds(surface, me.now);
        let (middle, half) = (low.midpoint(high).xz(), (0.5 * (high - low).xz() - inset).max(DVec2::ZERO));
        let ahead = me.centre() + me.forward() * me.reach_at(high.y)[0];
        let nearest = ahead.xz().clamp(middle - half, middle + half);
        // A round top does not fill its box, so it goes on towards the middle until it is over the top.
        let outwards = (nearest - middle).normalize_or_zero() * 0.9 * inset;
        let spots: Vec<DVec2> =
            (0..=PROBES).map(|probe| nearest.lerp(middle, f64::from(probe) / f64::from(PROBES))).collect();
        let rims: Vec<DVec2> = spots.iter().map(|&spot| spot + outwards).collect();
        let found =
            spots.iter().zip(scene.tops(surface, me.now, &spots).into_iter().zip(scene.tops(surface, me.now, &rims)));
        let mut on_top = found.filter_map(|(spot, (top, rim))| rim.and(top).map(|top| DVec3::new(spot.x, top, spot.y)));
        on_top.next().unwrap_or(low.midpoint(high).with_y(high.y))
    }
}

impl Action for Put {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        let (side, prop) = (scene.holding_hand(me, self.prop)?, scene.thing(self.prop, 0.0));
        // It goes back the way up that it was found, or else upright.
        let found = scene.props.get(&self.prop).and_then(|handling| handling.first);
        let rotation = if let Some(Keeper::Nobody(pose)) = found { pose.rotation } else { yaw(me.yaw).to_array() };
        let [low, high] = Thing { pose: Pose::new([0.0; 3], rotation), ..prop }.bounds();
        let (spot, what) = match self.on {
            Spot::Point(point) => (point, "that point".to_owned()),
            Spot::Actor(id) if id == self.prop || scene.others.contains_key(&id) => {
                return refuse(
                    format!("{} cannot be put on {}", scene.name(self.prop), scene.name(id)),
                    "name a surface, or `give` it to someone",
                );
            }
            Spot::Actor(id) => {
                let inset = (0.5 * (high - low).xz().max_element()).clamp(0.2 * me.body.arm, 0.5 * me.body.arm);
                (self.spot_on(me, scene, id, inset), format!("the top of {}", scene.name(id)))
            }
        };
        let rest = spot - DVec3::Y * low.y;
        let [_, arrival, leaving, _] = touch(me, scene, side, rest, &what)?;
        scene.transfer(
            self.prop,
            Keeper::Nobody(Pose::new(rest.into(), rotation)),
            [arrival - 0.1 * me.tempo(), leaving],
        );
        Ok(())
    }

    fn prop(&self) -> Option<RoleId> {
        Some(self.prop)
    }
}
