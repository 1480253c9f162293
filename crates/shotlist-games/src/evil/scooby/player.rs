//! The player, and the point that the camera takes for the player.

use glam::Vec3;

/// How far the stick may be from its centre and still count as at rest.
pub(super) const DEAD_ZONE: i8 = 32;

/// What the camera knows of the player in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Where the player is.
    pub position: [f32; 3],
    /// Where the player faces. Its height is ignored.
    pub facing: [f32; 3],
    /// Whether the player is off the ground.
    pub airborne: bool,
    /// The stick, right and up, within ±127.
    pub stick: [i8; 2],
}

impl Player {
    /// A player who stands still, facing +Z.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, facing: [0.0, 0.0, 1.0], airborne: false, stick: [0; 2] }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.stick.iter().all(|axis| (-DEAD_ZONE..=DEAD_ZONE).contains(axis))
    }
}

/// The point that the camera follows in place of the player. While it is smoothed, it does not rise with a jump.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TrackedPoint {
    point: Option<Vec3>,
    ground: Option<f32>,
}

impl TrackedPoint {
    pub fn track(&mut self, player: &Player, is_smoothed: bool) -> Vec3 {
        let position = Vec3::from(player.position);
        let ground = self.ground.filter(|_| player.airborne).map_or(position.y, |ground| ground.min(position.y));
        self.ground = Some(ground);
        let smoothed = self.point.filter(|_| is_smoothed).map(|point| point.midpoint(position.with_y(ground)));
        *self.point.insert(smoothed.unwrap_or(position))
    }
}
