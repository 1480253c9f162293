//! A gloved hand: a palm, fourteen digit bones driven by five curls, and a solved forearm.
//!
//! The data is a right hand, palm down, with its bones along −Z. A left hand is the same, mirrored.

use super::{find_part, fixed_to};
use crate::actors::appearance::Appearance;
use crate::actors::body::intern_body;
use crate::actors::curls::Curls;
use crate::actors::material::Material;
use crate::actors::material::read_named_material;
use crate::actors::role::Role;
use crate::data::{Body, Forearm, Positioned, RoleId, Section, Shape};
use crate::kit::{Channel, Fields, Provenance, Quantity, Reader, Sampler};
use crate::motion::aim::{Aim, AimForm};
use crate::motion::position::{Position, PositionForm};
use glam::DVec3;
use shotlist_math::rotation;
use shotlist_text::{Node, form};
use std::sync::Arc;

form! { HAND "Hand", "Adds the parts `palm`, `forearm`, `thumb.1` and `.2`, `index`, `middle`, `ring` and `little` `.1` to `.3`, and a `.tip` socket for each digit. They wear the hand's material. It lies palm down with its fingers along −Z." {
    "side": Choice(&["left", "right"]) => "Which hand. Default `\"right\"`.",
    "mirror": Text => "Another hand. Where this one has no `position` or `pose`, it takes that one's, mirrored across the camera's X.",
    "spread": Number => "Degrees between the open fingers. They close up as they curl. Default 4.",
    "shoulder": Point => "The point that the forearm trails towards, in the camera's axes. Default `[0.22, -0.25, 0.1]`, mirrored for a left hand.",
    "forearm": Number => "The forearm's length as a share of the way to the shoulder. Default 0.6; 0 for none.",
    "sleeve": Text => "The forearm's material. Default: the hand's.",
}}

struct Digit {
    name: &'static str,
    knuckle: [f64; 3],
    /// Yaw, pitch and roll at the knuckle. The thumb's turns it to oppose the fingers.
    base: [f64; 3],
    /// Its yaw when the hand is open, as a multiple of the hand's `spread`.
    fan: f64,
    /// Each bone's length, and its joint's range in degrees.
    bones: &'static [(f64, f64)],
    /// Its radius at the knuckle and at the tip.
    radii: [f64; 2],
}

impl Digit {
    fn radius_at(&self, joint: usize) -> f64 {
        let [knuckle, tip] = self.radii;
        // Most of the taper is in the first bone, which gives the thumb its ball.
        knuckle + (tip - knuckle) * (joint as f64 / self.bones.len() as f64).sqrt()
    }
}

const DIGITS: [Digit; 5] = [
    Digit {
        name: "thumb",
        knuckle: [-0.026, -0.011, -0.032],
        base: [55.0, -19.0, 45.0],
        fan: 0.0,
        bones: &[(0.05, 50.0), (0.035, 70.0)],
        radii: [0.019, 0.0112],
    },
    Digit {
        name: "index",
        knuckle: [-0.032, 0.0, -0.092],
        base: [0.0; 3],
        fan: 1.5,
        bones: &[(0.042, 85.0), (0.025, 100.0), (0.021, 70.0)],
        radii: [0.0118, 0.0096],
    },
    Digit {
        name: "middle",
        knuckle: [-0.0105, 0.001, -0.095],
        base: [0.0; 3],
        fan: 0.5,
        bones: &[(0.045, 85.0), (0.028, 100.0), (0.022, 70.0)],
        radii: [0.012, 0.0098],
    },
    Digit {
        name: "ring",
        knuckle: [0.011, 0.0, -0.091],
        base: [0.0; 3],
        fan: -0.5,
        bones: &[(0.042, 85.0), (0.026, 100.0), (0.021, 70.0)],
        radii: [0.0116, 0.0095],
    },
    Digit {
        name: "little",
        knuckle: [0.031, -0.002, -0.084],
        base: [0.0; 3],
        fan: -1.5,
        bones: &[(0.034, 85.0), (0.02, 100.0), (0.018, 70.0)],
        radii: [0.0106, 0.0088],
    },
];

/// The palm's cross-sections. Each is its x, y, z, width, height and roundness.
const PALM: [[f64; 6]; 7] = [
    [-0.003, 0.0, -0.101, 0.06, 0.012, 0.9],
    [-0.001, 0.0, -0.094, 0.084, 0.026, 0.6],
    [0.0, -0.001, -0.075, 0.089, 0.032, 0.6],
    [-0.003, -0.003, -0.045, 0.092, 0.04, 0.7],
    [-0.003, -0.003, -0.02, 0.08, 0.044, 0.85],
    [0.0, 0.0, 0.004, 0.064, 0.046, 1.0],
    [0.0, 0.0, 0.018, 0.04, 0.03, 1.0],
];

const FOREARM_LENGTH: f64 = 0.28;
/// The forearm's cross-sections from the elbow on: a sleeve that bunches above a cuff, and then the wrist.
const FOREARM: [[f64; 6]; 18] = [
    [0.0, 0.0, -FOREARM_LENGTH, 0.104, 0.098, 1.0],
    [0.0, 0.0, -0.16, 0.098, 0.094, 1.0],
    [0.0, 0.0, -0.135, 0.088, 0.085, 1.0],
    [0.0, 0.0, -0.124, 0.095, 0.092, 1.0],
    [0.0, 0.0, -0.114, 0.093, 0.09, 1.0],
    [0.0, 0.0, -0.103, 0.082, 0.079, 1.0],
    [0.0, 0.0, -0.093, 0.09, 0.087, 1.0],
    [0.0, 0.0, -0.083, 0.088, 0.085, 1.0],
    [0.0, 0.0, -0.073, 0.076, 0.074, 1.0],
    [0.0, 0.0, -0.064, 0.082, 0.08, 1.0],
    [0.0, 0.0, -0.052, 0.074, 0.072, 1.0],
    [0.0, 0.0, -0.05, 0.08, 0.078, 1.0],
    [0.0, 0.0, -0.03, 0.078, 0.074, 1.0],
    [0.0, 0.0, -0.027, 0.066, 0.06, 1.0],
    [0.0, 0.0, -0.018, 0.069, 0.06, 1.0],
    [0.0, 0.0, -0.009, 0.062, 0.051, 1.0],
    [0.0, 0.0, 0.002, 0.062, 0.049, 1.0],
    [0.0, 0.0, 0.012, 0.04, 0.032, 1.0],
];

/// The parts that an actor with these fields has by being a hand.
pub(super) fn hand_part_names(fields: Fields) -> Vec<String> {
    let joints = DIGITS.iter().flat_map(|digit| (0..=digit.bones.len()).map(|joint| joint_name(digit, joint)));
    if fields.has("hand") {
        ["palm".to_owned(), "forearm".to_owned()].into_iter().chain(joints).collect()
    } else {
        Vec::new()
    }
}

fn joint_name(digit: &Digit, joint: usize) -> String {
    if joint == digit.bones.len() { format!("{}.tip", digit.name) } else { format!("{}.{}", digit.name, joint + 1) }
}

/// A loft with x scaled by `side`: a true mirrored copy, so that no scale is ever negative.
fn loft(rows: &[[f64; 6]], side: f64) -> Body {
    let section = |&[x, y, z, width, height, round]: &[f64; 6]| Section {
        centre: [side * x + 0.0, y, z],
        size: [width, height],
        round,
    };
    Body {
        shape: Shape::Loft { sections: rows.iter().map(section).collect() },
        turn: rotation::IDENTITY,
        hide: Vec::new(),
    }
}

/// A bone that tapers from its joint, with a ball at each end so that a bent joint shows no gap.
///
/// Its padding is pinched next to each joint, which is what tells a glove from a row of capsules.
fn bone(length: f64, [near, far]: [f64; 2]) -> Body {
    let ball = [(1.0, 0.0), (0.87, 0.5), (0.5, 0.87), (0.0, 1.0)];
    let tip = ball.iter().map(|&(out, across)| (-length - out * far, across * far));
    let base = ball.iter().rev().map(|&(out, across)| (out * near, across * near));
    let padding = [(0.84, 0.95), (0.68, 1.04), (0.5, 1.07), (0.32, 1.04), (0.16, 0.95)]
        .map(|(along, swell)| (-along * length, swell * (near + along * (far - near))));
    let outline = tip.chain(padding).chain(base);
    loft(&outline.map(|(z, radius)| [0.0, 0.0, z, 2.0 * radius, 1.9 * radius, 1.0]).collect::<Vec<_>>(), 1.0)
}

pub(super) fn read_hand(c: &mut Reader, node: &Node, actor: Fields, role: &mut Role, roles: &mut [Role]) -> Option<()> {
    let (fields, hand, place) = (c.open(node, &HAND)?, c.role(), node.place);
    let side = c.optional(fields, "side", |c, node| c.choice(node, &[("left", -1.0), ("right", 1.0)])).unwrap_or(1.0);
    let spread = c.scalar_or(fields, "spread", Quantity::ANY.within(0.0, 30.0), 4.0);
    if let Some(other) = c.optional(fields, "mirror", Reader::actor_index).map(RoleId::actor) {
        role.curls.get_or_insert_with(|| Arc::new(Curls::Like(other)));
        if !actor.has("position") {
            let needs = vec![Channel::Pose(other), Channel::Pose(RoleId::CAMERA)];
            role.position = Arc::new(Position::generated(
                Mirrored(other),
                Provenance { place: Some(place), needs, ..Provenance::default() },
            ));
        }
    }
    let mut parts = vec![("palm".to_owned(), fixed_to(hand, [0.0; 3], place), Some(loft(&PALM, side)))];
    for (index, digit) in DIGITS.iter().enumerate() {
        let (mut parent, mut point) = (hand, [side * digit.knuckle[0], digit.knuckle[1], digit.knuckle[2]]);
        for joint in 0..=digit.bones.len() {
            let (name, mut part, mut body) = (joint_name(digit, joint), fixed_to(parent, point, place), None);
            if let Some(&(length, range)) = digit.bones.get(joint) {
                let base = (joint == 0).then(|| (rotation::from_angles(digit.base), digit.fan * spread));
                let base =
                    base.map(|(base, yaw)| if side < 0.0 { (rotation::mirror(base), -yaw) } else { (base, yaw) });
                part.aim =
                    Some(Arc::new(Aim::generated(Joint { hand, digit: index, range, base }, Provenance::default())));
                body = Some(bone(length, [joint, joint + 1].map(|end| digit.radius_at(end))));
                (parent, point) = (find_part(c, &name)?, [0.0, 0.0, -length]);
            }
            parts.push((name, part, body));
        }
    }
    for (name, part, body) in parts {
        let (id, body) = (find_part(c, &name)?, body.map(|body| intern_body(c, body)));
        roles[id.slot()] = Role { appearance: Appearance::of_part(body, Material::default(), Some(hand)), ..part };
    }
    read_forearm(c, fields, side, roles)
}

fn read_forearm(c: &mut Reader, fields: Fields, side: f64, roles: &mut [Role]) -> Option<()> {
    let (hand, id) = (c.role(), find_part(c, "forearm")?);
    let shoulder = c.optional(fields, "shoulder", Reader::point).map_or([0.22 * side, -0.25, 0.1], Into::into);
    let reach = c.scalar_or(fields, "forearm", Quantity::ANY.within(0.0, 2.0), 0.6);
    let sleeve = c.optional(fields, "sleeve", read_named_material);
    let mut role = fixed_to(hand, [0.0; 3], fields.node.place);
    if reach > 0.0 {
        let needs = vec![Channel::Pose(hand), Channel::Pose(RoleId::CAMERA)];
        let source = Provenance { place: Some(fields.node.place), needs, ..Provenance::default() };
        role.position = Arc::new(Position::generated(TrailingForearm { hand, shoulder, reach }, source));
        role.appearance.body = Some(intern_body(c, loft(&FOREARM, side)));
        c.outline.forearms.push(Forearm {
            actor: id.index()?,
            hand: hand.index()?,
            length: FOREARM_LENGTH,
            radius: 0.5 * FOREARM[0][3],
        });
    }
    role.appearance.material_of = sleeve.is_none().then_some(hand);
    role.appearance.material = sleeve.unwrap_or_default();
    roles[id.slot()] = role;
    Some(())
}

struct Joint {
    hand: RoleId,
    digit: usize,
    range: f64,
    /// A knuckle also has a fixed turn, and a yaw that spreads it when the hand is open.
    base: Option<([f64; 4], f64)>,
}

impl AimForm for Joint {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> [f64; 4] {
        let curl = cx.curl(self.hand, self.digit);
        match self.base {
            Some((base, spread)) => {
                rotation::compose(base, rotation::from_angles([spread * (1.0 - curl), -curl * self.range, 0.0]))
            }
            None => rotation::about([1.0, 0.0, 0.0], -curl * self.range),
        }
    }

    fn is_carried(&self) -> bool {
        true
    }
}

/// Trails from the wrist towards a shoulder, where a rigid child of the wrist would swing up into view.
struct TrailingForearm {
    hand: RoleId,
    shoulder: [f64; 3],
    reach: f64,
}

impl PositionForm for TrailingForearm {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let wrist = cx.placed(self.hand);
        let to_shoulder =
            DVec3::from(cx.placed(RoleId::CAMERA).pose.to_world(self.shoulder)) - DVec3::from(wrist.pose.position);
        let facing = rotation::look(to_shoulder.into(), rotation::rotate(wrist.pose.rotation, [0.0, 1.0, 0.0]));
        let stretch = self.reach * to_shoulder.length() / (FOREARM_LENGTH * wrist.scale.z.max(1e-9));
        Positioned {
            stretch: Some(stretch),
            ..Positioned::facing(wrist.pose.position, facing.unwrap_or(wrist.pose.rotation))
        }
    }

    fn has_facing(&self) -> bool {
        true
    }
}

/// Another hand's pose, mirrored across the camera's X.
struct Mirrored(RoleId);

impl PositionForm for Mirrored {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let (camera, other) = (cx.placed(RoleId::CAMERA).pose, cx.placed(self.0));
        let reflect = |point: [f64; 3]| {
            camera.to_world((DVec3::from(camera.to_local(point)) * DVec3::new(-1.0, 1.0, 1.0)).into())
        };
        let turn = rotation::mirror(rotation::compose(rotation::inverse(camera.rotation), other.pose.rotation));
        Positioned {
            pivot: Some(reflect(other.pivot.into()).into()),
            ..Positioned::facing(reflect(other.pose.position), rotation::compose(camera.rotation, turn))
        }
    }

    fn has_facing(&self) -> bool {
        true
    }
}
