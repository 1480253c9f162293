//! Turning to face something.

use super::{ACTION, Action, AnyAction, read_spot};
use crate::acting::gaze::Sight;
use crate::acting::performer::Performer;
use crate::acting::scene::{Planned, Scene, Spot};
use crate::kit::{Fields, Reader, Variant};
use glam::DVec3;
use shotlist_pose::yaw_of;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};

pub(super) const FACING: Ty = Ty::Any(&[Ty::Text, Ty::Point, Ty::Number]);

form! { FACE "Face" + ACTION, "Turns on the spot, in steps. A sitter only turns its head." {
    "face": FACING => "An actor, `\"camera\"`, a point, or a yaw.",
}}

#[derive(Clone, Copy)]
pub(in crate::acting) enum Facing {
    Spot(Spot),
    Yaw(f64),
}

pub(super) const VARIANT: Variant<AnyAction> = Variant { keys: &["face"], form: &FACE, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    Some(Box::new(c.required(fields, "face", read_facing)?))
}

pub(super) fn read_facing(c: &mut Reader, node: &Node) -> Option<Facing> {
    if node.number().is_some() { c.number(node).map(Facing::Yaw) } else { read_spot(c, node).map(Facing::Spot) }
}

impl Facing {
    pub fn yaw_from(self, from: DVec3, time: f64, scene: &Scene) -> f64 {
        match self {
            Self::Spot(spot) => yaw_of(scene.locate(spot, time) - from),
            Self::Yaw(degrees) => degrees % 360.0,
        }
    }
}

impl Action for Facing {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        let facing = self.yaw_from(me.centre(), me.now, scene);
        // The head leads the turn, and stays on a person afterwards.
        let person = if let Self::Spot(Spot::Actor(id)) = *self { scene.others.get(&id) } else { None };
        let level = me.centre().with_y(me.shoulder_height() + me.body.eyes.y - me.body.shoulders[0][1].y);
        let ahead = level + shotlist_pose::yaw(facing) * DVec3::NEG_Z * 20.0 * me.body.height;
        let is_behind = shotlist_pose::short_way(facing - me.yaw).abs() > 100.0 && me.seated.is_none();
        me.glance(
            if is_behind { 0.45 * me.tempo() } else { 0.0 },
            Some(person.map_or(Sight::point(ahead), |person| Sight::Actor(person.id, None))),
        );
        if me.seated.is_some() {
            me.now += 0.5;
            return Ok(());
        }
        me.step_to(me.position, facing);
        if person.is_none() {
            me.glance(0.0, None);
        }
        Ok(())
    }
}
