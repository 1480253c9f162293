//! The measurements that planning a body's moves needs. They are in the character's axes.

use crate::bone::{Bone, Limb, Side};
use crate::clip::Clip;
use crate::humanoid::Humanoid;
use crate::pose::BodyPose;
use crate::rig::{Rig, transformed};
use crate::turn::{yaw, yaw_of};
use glam::{DAffine3, DQuat, DVec3};

/// How many times a walk is looked at to measure it.
const SAMPLES: usize = 48;

/// How one foot stands.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// Where its ankle is.
    pub ankle: DVec3,
    /// Which way it points.
    pub yaw: f64,
    /// The rest of its rotation, under that yaw.
    pub tilt: DQuat,
}

/// How a body walks or runs.
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    /// Seconds from one step to the next, in its clip.
    pub period: f64,
    /// How fast its planted foot moves back, in its clip.
    pub speed: f64,
    /// The time in its clip at which the left foot is furthest forward.
    pub left_strike: f64,
    /// How high a foot is lifted, and how far each is to the side.
    pub lift: f64,
    #[expect(missing_docs, reason = "see `lift`")]
    pub width: f64,
}

/// A body as it idles. Pairs are left and then right.
#[derive(Clone, Copy, Debug)]
pub struct Physique {
    /// To the top of its bare head.
    pub height: f64,
    /// The height of its bare head.
    pub head: f64,
    /// How far its face, or anything that it wears on its head, stands out in front.
    pub brim: f64,
    /// That of a circle around its trunk and head.
    pub radius: f64,
    /// The lengths of its thigh, of its whole leg from hip to ankle, and of its arm to the wrist.
    pub thigh: f64,
    #[expect(missing_docs, reason = "see `thigh`")]
    pub leg: f64,
    #[expect(missing_docs, reason = "see `thigh`")]
    pub arm: f64,
    /// How far a seat is below the hip joints.
    pub cushion: f64,
    /// The point between the hip joints, standing and then seated.
    pub hips: [DVec3; 2],
    /// The point that the trunk bends about, standing and then seated.
    pub waist: [DVec3; 2],
    /// The shoulder joints, standing and then seated.
    pub shoulders: [[DVec3; 2]; 2],
    /// The point between its eyes.
    pub eyes: DVec3,
    /// Its feet.
    pub stance: [Stance; 2],
    /// Its walk, and then its run.
    pub gaits: [Gait; 2],
}

impl Physique {
    /// A grown human's, in metres. Its proportions stand in for whatever a body lacks.
    pub const HUMAN: Self = Self {
        height: 1.75,
        head: 0.23,
        brim: 0.12,
        radius: 0.25,
        thigh: 0.42,
        leg: 0.83,
        arm: 0.55,
        cushion: 0.085,
        hips: [DVec3::new(0.0, 0.91, 0.0), DVec3::new(0.0, 0.52, 0.4)],
        waist: [DVec3::new(0.0, 1.05, 0.0), DVec3::new(0.0, 0.66, 0.4)],
        shoulders: [
            [DVec3::new(-0.18, 1.42, 0.0), DVec3::new(0.18, 1.42, 0.0)],
            [DVec3::new(-0.18, 1.03, 0.4), DVec3::new(0.18, 1.03, 0.4)],
        ],
        eyes: DVec3::new(0.0, 1.63, -0.1),
        stance: [
            Stance { ankle: DVec3::new(-0.1, 0.09, 0.0), yaw: 0.0, tilt: DQuat::IDENTITY },
            Stance { ankle: DVec3::new(0.1, 0.09, 0.0), yaw: 0.0, tilt: DQuat::IDENTITY },
        ],
        gaits: [
            Gait { period: 0.55, speed: 1.15, left_strike: 0.0, lift: 0.09, width: 0.08 },
            Gait { period: 0.36, speed: 3.0, left_strike: 0.0, lift: 0.25, width: 0.06 },
        ],
    };

    /// The same body at another size.
    pub fn scaled(self, by: f64) -> Self {
        let points = |pair: [DVec3; 2]| pair.map(|point| point * by);
        Self {
            height: self.height * by,
            head: self.head * by,
            brim: self.brim * by,
            radius: self.radius * by,
            thigh: self.thigh * by,
            leg: self.leg * by,
            arm: self.arm * by,
            cushion: self.cushion * by,
            hips: points(self.hips),
            waist: points(self.waist),
            shoulders: self.shoulders.map(points),
            eyes: self.eyes * by,
            stance: self.stance.map(|stance| Stance { ankle: stance.ankle * by, ..stance }),
            gaits: self.gaits.map(|gait| Gait {
                speed: gait.speed * by,
                lift: gait.lift * by,
                width: gait.width * by,
                ..gait
            }),
        }
    }

    /// Measures a body in its idle and its seated pose. `gaits` are its walk and its run, each with its length and with
    /// the speed of any travel that has been taken out of it.
    pub fn measure(rig: &Rig, humanoid: &Humanoid, poses: [&Clip; 2], gaits: [(&Clip, f64, f64); 2]) -> Self {
        let poses = poses.map(|clip| placed(rig, clip, 0.0));
        let top =
            humanoid.head.map(|head| head[1].y).or(rig.bounds(&[]).map(|bounds| bounds[1].y)).filter(|&top| top > 0.0);
        let usual = Self::HUMAN.scaled(top.map_or(1.0, |top| top / Self::HUMAN.height));
        let at = |bone, posture: usize| humanoid.position(bone, &poses[posture]);
        let links = |limb: Limb| {
            let [a, b, c] = limb.bones().map(|bone| at(bone, 0));
            Some([a?.distance(b?), b?.distance(humanoid.loose_end(limb, &poses[0]).or(c)?)])
                .filter(|links| links[0] > 0.0 && links[1] > 0.0)
        };
        let [thigh, shin] = links(Limb::Leg(Side::Left)).unwrap_or([usual.thigh, usual.leg - usual.thigh]);
        let stance = |side: Side| {
            let rotation = humanoid.rotation(Bone::Foot(side), &poses[0])?;
            let pointing = yaw_of(rotation * DVec3::NEG_Z);
            Some(Stance { ankle: at(Bone::Foot(side), 0)?, yaw: pointing, tilt: yaw(-pointing) * rotation })
        };
        let hips =
            |posture| Some(at(Bone::Thigh(Side::Left), posture)?.midpoint(at(Bone::Thigh(Side::Right), posture)?));
        let mut body = Self {
            head: humanoid.head.map_or(usual.head, |[low, high]| high.y - low.y),
            brim: brim(rig, humanoid).unwrap_or(usual.brim),
            radius: radius(rig, humanoid).unwrap_or(usual.radius),
            thigh,
            leg: thigh + shin,
            arm: links(Limb::Arm(Side::Right)).map_or(usual.arm, |[upper, lower]| upper + lower),
            cushion: thigh_radius(rig, humanoid)
                .unwrap_or(usual.cushion)
                .clamp(0.08 * (thigh + shin), 0.3 * (thigh + shin)),
            hips: [0, 1].map(|posture| hips(posture).unwrap_or(usual.hips[posture])),
            waist: [0, 1].map(|posture| at(Bone::Spine, posture).unwrap_or(usual.waist[posture])),
            shoulders: [0, 1].map(|posture| {
                Side::BOTH
                    .map(|side| at(Bone::UpperArm(side), posture).unwrap_or(usual.shoulders[posture][side as usize]))
            }),
            eyes: at(Bone::Eyes, 0).unwrap_or(usual.eyes),
            stance: Side::BOTH.map(|side| stance(side).unwrap_or(usual.stance[side as usize])),
            ..usual
        };
        body.gaits = [0, 1].map(|pace| {
            let (clip, length, travel) = gaits[pace];
            // With no stride to measure, a body goes as a pendulum of its leg's length would have it.
            let (size, plain) = (body.leg / Self::HUMAN.leg, Self::HUMAN.gaits[pace]);
            let period = if length > 0.1 { 0.5 * length } else { plain.period };
            let guess = Gait {
                period,
                speed: plain.speed * plain.period * size / period,
                lift: plain.lift * size,
                width: body.stance[1].ankle.x.abs(),
                ..plain
            };
            measure_gait(rig, humanoid, (clip, length), body.leg)
                .map_or(guess, |gait| Gait { speed: if travel > 0.0 { travel } else { gait.speed }, ..gait })
        });
        body
    }
}

fn placed(rig: &Rig, clip: &Clip, time: f64) -> Vec<DAffine3> {
    let mut pose = BodyPose::default();
    clip.sample(rig, time, &mut pose);
    pose.place(rig);
    pose.placed
}

/// The boxes at rest of the skin that a bone moves.
fn skin(rig: &Rig, humanoid: &Humanoid, bone: Bone) -> impl Iterator<Item = [DVec3; 2]> {
    let hulls =
        rig.pieces.iter().flat_map(|piece| &piece.hulls).filter(move |hull| Some(hull.0) == humanoid.own_node(bone));
    hulls.map(|(node, corners)| {
        transformed(&(DAffine3::from_quat(humanoid.turn) * rig.skeleton.rest_placed[*node]), *corners)
    })
}

fn radius(rig: &Rig, humanoid: &Humanoid) -> Option<f64> {
    let shoulder =
        humanoid.position(Bone::UpperArm(Side::Right), &rig.skeleton.rest_placed).map(|joint| 1.35 * joint.x.abs());
    let boxes = skin(rig, humanoid, Bone::Hips).chain(humanoid.head);
    boxes
        .map(|[low, high]| 0.5 * (high - low).with_y(0.0).max_element())
        .chain(shoulder)
        .reduce(f64::max)
        .filter(|&radius| radius > 0.0)
}

fn brim(rig: &Rig, humanoid: &Humanoid) -> Option<f64> {
    let head = humanoid.own_node(Bone::Head)?;
    let hulls = rig.pieces.iter().flat_map(|piece| &piece.hulls).filter(|hull| rig.skeleton.carries(head, hull.0));
    hulls
        .map(|&(node, corners)| {
            -transformed(&(DAffine3::from_quat(humanoid.turn) * rig.skeleton.rest_placed[node]), corners)[0].z
        })
        .reduce(f64::max)
}

fn thigh_radius(rig: &Rig, humanoid: &Humanoid) -> Option<f64> {
    skin(rig, humanoid, Bone::Thigh(Side::Left)).map(|[low, high]| 0.4 * (high - low).min_element()).reduce(f64::max)
}

fn measure_gait(rig: &Rig, humanoid: &Humanoid, (clip, length): (&Clip, f64), leg: f64) -> Option<Gait> {
    let step = Some(length / SAMPLES as f64).filter(|&step| step > 0.0)?;
    let feet = |sample: usize| {
        let placed = placed(rig, clip, sample as f64 * step);
        Some([
            humanoid.position(Bone::Foot(Side::Left), &placed)?,
            humanoid.position(Bone::Foot(Side::Right), &placed)?,
        ])
    };
    let feet: Vec<[DVec3; 2]> = (0..SAMPLES).map(feet).collect::<Option<_>>()?;
    let (lead, next) = (|sample: usize| feet[sample][1].z - feet[sample][0].z, |sample: usize| (sample + 1) % SAMPLES);
    let cycles = (0..SAMPLES).filter(|&sample| lead(sample) < 0.0 && lead(next(sample)) >= 0.0).count();
    let strike = (0..SAMPLES)
        .max_by(|&a, &b| lead(a).total_cmp(&lead(b)))
        .filter(|&sample| cycles > 0 && lead(sample) > 0.1 * leg)?;
    let [lowest, highest] =
        [f64::min, f64::max].map(|pick| feet.iter().map(|feet| feet[0].y).reduce(pick).unwrap_or(0.0));
    let is_planted = |&sample: &usize| feet[sample][0].y <= lowest + 0.25 * (highest - lowest);
    let mut speeds: Vec<f64> = (0..SAMPLES)
        .filter(is_planted)
        .map(|sample| (feet[next(sample)][0].z - feet[sample][0].z) / step)
        .filter(|&speed| speed > 0.0)
        .collect();
    speeds.sort_by(f64::total_cmp);
    Some(Gait {
        period: length / (2 * cycles) as f64,
        speed: *speeds.get(speeds.len() / 2)?,
        left_strike: strike as f64 * step,
        lift: highest - lowest,
        width: feet.iter().map(|[left, right]| 0.5 * (right.x - left.x)).sum::<f64>() / SAMPLES as f64,
    })
}
