//! Sitting down on a seat of any height, and standing up again.

use super::face::{FACING, Facing, read_facing};
use super::{ACTION, Action, AnyAction, read_other};
use crate::acting::clip::{Clip, Speed};
use crate::acting::floor::Goal;
use crate::acting::performance::OWN_CLIPS;
use crate::acting::performer::Performer;
use crate::acting::scene::{Planned, Scene, refuse};
use crate::acting::travel::Pace;
use crate::data::RoleId;
use crate::kit::{Fields, Reader, Variant};
use glam::{DVec3, Vec3Swizzles};
use shotlist_math::noise;
use shotlist_pose::{Side, StandardClip, smooth, yaw, yaw_of};
use shotlist_text::form;

form! { SIT "Sit" + ACTION, "Goes to a seat, turns round and sits on it." {
    "sit": Text => "The seat: any actor. One with no body marks the place for the hips.",
    "face": FACING => "What to face. Default: the way that the seat does.",
}}

form! { STAND "Stand" + ACTION, "Gets up. Any action that needs to does so by itself." {
    "stand": Flag => "`true`.",
}}

/// The highest seat that a body can get onto, as a share of its own height.
const HIGHEST_SEAT: f64 = 0.65;

struct Sit {
    seat: RoleId,
    facing: Option<Facing>,
}

struct Stand;

pub(super) const SITTING: Variant<AnyAction> = Variant { keys: &["sit"], form: &SIT, read: read_sit };
pub(super) const STANDING: Variant<AnyAction> = Variant { keys: &["stand"], form: &STAND, read: read_stand };

fn read_sit(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    Some(Box::new(Sit {
        facing: c.optional(fields, "face", read_facing),
        seat: c.required(fields, "sit", read_other)?,
    }))
}

fn read_stand(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    match c.required(fields, "stand", Reader::flag)? {
        true => Some(Box::new(Stand)),
        false => c.error(fields.node.place, "`stand` can only be true", "remove this action"),
    }
}

/// How one body sits on one seat.
struct Sitting {
    yaw: f64,
    /// Where it stands before it sits.
    standing: DVec3,
    /// Where the point between its hip joints goes.
    hips: DVec3,
}

impl Sit {
    /// `ground` is the height of the floor, if the sitter is known to stand on it.
    fn measure(&self, me: &Performer, scene: &Scene, ground: Option<f64>) -> Planned<Sitting> {
        const PROBES: usize = 64;
        let (body, [low, high]) = (&me.body, scene.bounds(self.seat, me.now));
        let (middle, out) = (low.midpoint(high), 0.5 * (high - low).xz().length() / PROBES as f64);
        let own_yaw = || yaw_of(scene.thing(self.seat, me.now).pose.forward().into());
        let facing = self.facing.map_or_else(own_yaw, |facing| facing.yaw_from(middle, me.now, scene));
        let ahead = yaw(facing) * DVec3::NEG_Z;
        let probes: Vec<_> = (0..=PROBES).map(|probe| (middle + ahead * out * probe as f64).xz()).collect();
        let tops = scene.tops(self.seat, me.now, &probes);
        let top = tops.iter().flatten().next().copied().unwrap_or(high.y);
        let edge = out
            * tops
                .iter()
                .rposition(|height| height.is_some_and(|height| (height - top).abs() < 0.15 * body.leg))
                .unwrap_or(0) as f64;

        let ground = ground.unwrap_or(if (0.0..=HIGHEST_SEAT * body.height).contains(&top) { 0.0 } else { low.y });
        let is_mark = low == high && (top - ground).abs() < 1e-3;
        let height = if is_mark { body.hips[1].y - body.cushion } else { top - ground };
        if !(0.0..=HIGHEST_SEAT * body.height).contains(&height) {
            let (seat, sitter) = (scene.name(self.seat), scene.name(me.id));
            let message = format!(
                "{seat} is out of reach: its top is {height:.2} m above the floor, and {sitter} can sit at up to {:.2} m",
                HIGHEST_SEAT * body.height
            );
            return refuse(message, "choose a lower seat, or scale this one");
        }
        // The knees must clear the front edge, so short legs sit further forward.
        let hips = (edge - 0.8 * body.thigh).max(0.0);
        let wanted = (hips + body.hips[1].z - body.hips[0].z).max(edge + 0.6 * body.radius);
        let at = |out: f64| (middle + ahead * out).with_y(ground);
        // With a table close in front, it stands wherever there is most room between the two.
        let standing = scene.on_floor(me, (at(wanted), 2.0 * body.radius), &[edge, wanted, facing], |floor| {
            let room = |out: &f64| floor.clearance_at(at(*out).xz()).min(0.6 * body.radius);
            (0..=8)
                .map(|step| edge + (wanted - edge) * (0.4 + 0.075 * f64::from(step)))
                .max_by(|a, b| room(a).total_cmp(&room(b)))
        });
        Ok(Sitting {
            yaw: facing,
            standing: at(standing.unwrap_or(wanted)),
            hips: at(hips) + DVec3::Y * (height + body.cushion),
        })
    }
}

/// The clip for sitting down or for standing up, and how many seconds it takes.
fn transition(me: &Performer, scene: &Scene, name: StandardClip) -> (Clip, f64) {
    let length = scene.survey.motion(me.id, name as usize).map_or(1.1, |motion| motion.length);
    let seconds = length.clamp(0.8, 2.0) * me.tempo();
    (
        Clip { speed: Speed::Steady(length / seconds), looped: false, ..me.clip(name as usize, 0.0, 0.2 * seconds) },
        seconds,
    )
}

/// Takes a body from standing in front of a seat to sitting on it, over some seconds.
fn settle(me: &mut Performer, sitting: &Sitting, seconds: f64) {
    let (from, facing, now) = (me.position, me.yaw, me.now);
    let to = (sitting.hips - yaw(facing) * me.body.hips[1]).with_y(from.y);
    me.move_root(seconds, |since| {
        (from.lerp(to, if seconds > 0.0 { smooth(1.25 * since / seconds - 0.15) } else { 1.0 }), facing)
    });
    let rise = sitting.hips.y - from.y - me.body.hips[1].y;
    me.performance.rise.go(rise, [now + 0.1 * seconds, now + if rise > 0.0 { 0.65 } else { 0.9 } * seconds]);
    // Feet that cannot stay on the floor hang as the clip has them.
    let reaches = |side| {
        (sitting.hips + yaw(facing) * DVec3::X * me.body.stance[side as usize].ankle.x)
            .distance(me.stance(side, from, facing).ankle)
            < 0.97 * me.body.leg
    };
    let is_grounded = Side::BOTH.into_iter().all(reaches);
    me.performance.planted.go(1.0, [now - 0.15, now]);
    if !is_grounded {
        me.performance.planted.go(0.0, [now + 0.15 * seconds, now + 0.6 * seconds]);
    }
    (me.seated, me.stands_square) = (Some(from), false);
}

/// Puts a character on a seat before the film starts.
pub(in crate::acting) fn start_seated(
    me: &mut Performer,
    scene: &Scene,
    seat: RoleId,
    facing: Option<Facing>,
    ground: Option<f64>,
) -> Planned {
    let sitting = Sit { seat, facing }.measure(me, scene, ground)?;
    me.stands_square = true;
    me.start_at(sitting.standing, sitting.yaw);
    settle(me, &sitting, 0.0);
    let offset = 5.0 + 5.0 * noise::signed(noise::hash_text(&scene.names[me.id.slot()]));
    me.play(Clip { offset, ..me.clip(StandardClip::Sit as usize, 0.0, 0.0) });
    Ok(())
}

/// Gets a character to its feet, unless it is on them.
pub(super) fn stand_up(me: &mut Performer, scene: &Scene) {
    let Some(to) = me.seated.take() else { return };
    let ((clip, seconds), from, facing, now) =
        (transition(me, scene, StandardClip::StandUp), me.position, me.yaw, me.now);
    me.move_root(seconds, |since| (from.lerp(to, smooth(1.25 * since / seconds - 0.1)), facing));
    let is_raised = me.performance.rise.at(now) > 0.0;
    me.performance.rise.go(0.0, [now + if is_raised { 0.35 } else { 0.1 } * seconds, now + 0.9 * seconds]);
    me.performance.planted.go(1.0, [now + 0.4 * seconds, now + 0.85 * seconds]);
    me.play(clip);
    me.play(me.clip(OWN_CLIPS, 0.85 * seconds, 0.25 * seconds));
    me.now += seconds;
}

impl Action for Sit {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        stand_up(me, scene);
        me.glance(0.0, None);
        let sitting = self.measure(me, scene, Some(me.position.y))?;
        let is_there = |other: &&Performer| {
            other.seated.is_some()
                && (other.centre() - sitting.hips).xz().length() < other.body.radius.max(me.body.radius)
        };
        if let Some(other) = scene.others.values().find(is_there) {
            return refuse(
                format!("{} is sitting on {}", scene.name(other.id), scene.name(self.seat)),
                "choose another seat, or have them `stand` first",
            );
        }
        me.stands_square = true;
        let what = format!("the front of {}", scene.name(self.seat));
        scene.approach(me, &Goal::at(sitting.standing), &what, Pace::default(), |_| Some(sitting.yaw))?;
        let (clip, seconds) = transition(me, scene, StandardClip::SitDown);
        settle(me, &sitting, seconds);
        me.play(clip);
        me.play(me.clip(StandardClip::Sit as usize, 0.85 * seconds, 0.25 * seconds));
        me.now += seconds;
        Ok(())
    }

    fn place_at_start(&self, me: &mut Performer, scene: &Scene) -> Planned {
        (me.position, me.stands_square) = (scene.bounds(self.seat, 0.0)[0], true);
        self.measure(me, scene, None).map(|sitting| me.start_at(sitting.standing, sitting.yaw))
    }
}

impl Action for Stand {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        if me.seated.is_none() {
            return refuse(format!("{} is not sitting", scene.name(me.id)), "`sit` first, or start the actor `seated`");
        }
        stand_up(me, scene);
        Ok(())
    }
}
