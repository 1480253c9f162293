//! Feet that go from one planned footfall to the next, and stay exactly where they land.

use super::Axes;
use glam::DVec3;
use shotlist_pose::{Bone, Limb, Physique, Posing, Side, about, smooth, yaw};
use std::f64::consts::PI;

/// One step of one foot.
#[derive(Clone, Copy, Default)]
pub(super) struct Footfall {
    /// When the foot leaves the place before, and when it lands here, in seconds.
    pub times: [f64; 2],
    /// Where its ankle then is in the world, and which way it points.
    pub ankle: DVec3,
    pub yaw: f64,
    /// How high it goes on the way, in metres, and how far it tips, in degrees.
    pub height: f64,
    pub tip: f64,
    /// How far the hips go over the other foot meanwhile.
    pub sway: f64,
}

#[derive(Default)]
struct Foot {
    ankle: DVec3,
    yaw: f64,
    pitch: f64,
    sway: f64,
}

fn foot(falls: &[Footfall], time: f64) -> Option<Foot> {
    let next = falls.partition_point(|fall| fall.times[1] <= time);
    let last = falls.get(next.saturating_sub(1))?;
    let Some(fall) = falls.get(next).filter(|fall| fall.times[0] < time) else {
        return Some(Foot { ankle: last.ankle, yaw: last.yaw, ..Foot::default() });
    };
    // It leaves the ground before it moves along, with its toes down, and lands with them up.
    let share = (time - fall.times[0]) / (fall.times[1] - fall.times[0]);
    let (along, swing) = (smooth((share - 0.05) / 0.9), libm::sin(PI * share));
    Some(Foot {
        ankle: last.ankle.lerp(fall.ankle, along) + DVec3::Y * fall.height * swing * (1.3 - 0.7 * share),
        yaw: last.yaw + (fall.yaw - last.yaw) * along,
        pitch: fall.tip * swing * (3.2 * share - 2.0),
        sway: fall.sway * swing * swing,
    })
}

/// Puts a body's feet on their footfalls, by a share. `root` is where the plan has it, and `facing` its yaw there.
pub(super) fn place_feet(
    falls: &[Vec<Footfall>; 2],
    time: f64,
    (root, facing): (&Axes, f64),
    share: f64,
    physique: &Physique,
    body: &mut Posing,
) -> Option<()> {
    let feet = [foot(&falls[0], time)?, foot(&falls[1], time)?];
    let sway = DVec3::X * share * (feet[0].sway - feet[1].sway) / root.scale.x;
    let (mut targets, mut turns, mut drop) = ([DVec3::ZERO; 2], [None; 2], 0.0f64);
    for (side, foot) in Side::BOTH.into_iter().zip(&feet) {
        let [hip, _, ankle] = body.joints(Limb::Leg(side))?;
        let target = ankle.lerp(root.local(foot.ankle), share);
        // The hips come down as far as they must for the leg to reach.
        let (longest, way) = (hip.distance(ankle).max(0.985 * physique.leg), hip + sway - target);
        let height = (longest * longest - way.with_y(0.0).length_squared()).max(0.25 * longest * longest).sqrt();
        drop = drop.max(way.y - height);
        (targets[side as usize], turns[side as usize]) = (target, body.rotation(Bone::Foot(side)));
    }
    body.shift(sway - DVec3::Y * drop);
    for (side, foot) in Side::BOTH.into_iter().zip(&feet) {
        let pointing = yaw(foot.yaw - facing);
        body.reach(Limb::Leg(side), targets[side as usize], Some((pointing * DVec3::new(0.0, 0.3, -1.0), 0.5 * share)));
        let planned = pointing * about(DVec3::X, foot.pitch) * physique.stance[side as usize].tilt;
        body.turn_to(Bone::Foot(side), turns[side as usize]?.lerp(planned, share), 1.0);
    }
    Some(())
}
