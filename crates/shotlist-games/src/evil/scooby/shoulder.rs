//! The camera that swings round behind a resting player.

use glam::Vec3;

use super::Update;
use crate::evil::{Cam, ShoulderRig, View};

pub(super) const LOOK_AHEAD_STEPS: [f32; 2] = [0.04, 0.07];
const SETTLE_PULL: f32 = 0.2;
/// The cosine of the turn after which the camera swings round again.
const REALIGN_COSINE: f32 = 0.5;
const WALL_GAP: f32 = 0.1;
const WALL_RISE: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shoulder {
    state: State,
    /// The player's facing when the camera last set out to swing round.
    remembered: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Default)]
enum State {
    #[default]
    Moving,
    Waiting(f32),
    Realigning,
    Settled,
}

impl Shoulder {
    pub fn update(&mut self, pose: &mut View, update: &Update, rig: &ShoulderRig) {
        let facing = flat(update.player.facing.into());
        let mut heading = flat(pose.rotation * Vec3::Z);
        let state = if update.player.is_idle() { self.state } else { State::Moving };
        self.state = match state {
            State::Moving if update.player.is_idle() => State::Waiting(0.0),
            State::Waiting(waited) => self.wait(waited + update.dt, facing, rig),
            State::Realigning => {
                let turned = turn_towards(heading, facing, rig.realign_speed);
                heading = turned.unwrap_or(facing);
                if turned.is_some() { State::Realigning } else { State::Settled }
            }
            unchanged => unchanged,
        };
        let goal = update.target + Vec3::Y * rig.height - heading * rig.distance;
        pose.position = if matches!(state, State::Settled) { pose.position.lerp(goal, SETTLE_PULL) } else { goal };
        if !matches!(state, State::Waiting(_)) {
            pose.look_along(aim_point(update) - pose.position);
        }
    }

    fn wait(&mut self, waited: f32, facing: Vec3, rig: &ShoulderRig) -> State {
        if waited < rig.realign_delay || self.remembered.is_some_and(|before| before.dot(facing) > REALIGN_COSINE) {
            return State::Waiting(waited);
        }
        self.remembered = Some(facing);
        State::Realigning
    }
}

/// The view for `pose`, after the look-ahead and any wall. Neither feeds back into the pose.
pub(super) fn shown(
    pose: View,
    update: &Update,
    [sideways, forwards]: [f32; 2],
    cast: impl Fn([f32; 3], [f32; 3]) -> Option<f32>,
) -> View {
    let mut position = pose.position + pose.rotation * Vec3::new(-sideways, 0.25 * forwards, forwards);
    let from = aim_point(update);
    let length = from.distance(position);
    if update.cam.flags & Cam::COLLIDE != 0
        && let Some(hit) = cast(from.into(), position.into()).filter(|&hit| length > 0.0 && hit <= length)
    {
        let share = (hit - WALL_GAP).max(0.0) / length;
        position = from.lerp(position, share) + Vec3::Y * WALL_RISE * (1.0 - share);
    }
    View { position, ..pose }
}

fn aim_point(update: &Update) -> Vec3 {
    update.target + Vec3::Y * update.view_offset.y
}

fn flat(direction: Vec3) -> Vec3 {
    direction.with_y(0.0).normalize_or(Vec3::Z)
}

/// `heading` turned by `degrees`, or `None` once that reaches or crosses `facing`.
fn turn_towards(heading: Vec3, facing: Vec3, degrees: f32) -> Option<Vec3> {
    let left_of = |direction: Vec3| Vec3::new(direction.z, 0.0, -direction.x);
    let side = if heading.dot(left_of(facing)) < 0.0 { -1.0 } else { 1.0 };
    let (sin, cos) = libm::sincosf(-side * degrees.to_radians());
    let turned = heading * cos + left_of(heading) * sin;
    (turned.dot(left_of(facing)) * side > 0.0).then_some(turned)
}
