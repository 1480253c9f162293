//! The six camera types and their settings.

use super::AssetId;

/// What a CAM's type and its six type-dependent words mean.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rig {
    /// Type 0: trails the player from a fixed direction.
    Follow(FollowRig),
    /// Type 1: the same, and slides sideways as the stick is held.
    FollowWithOffset(FollowRig),
    /// Type 2: the stored pose.
    Static,
    /// Type 3: never finished in either game, and played as `Static`.
    Path {
        /// The path's asset.
        path: AssetId,
        /// When to arrive, in seconds.
        time_end: f32,
        /// When to set off, in seconds.
        time_delay: f32,
    },
    /// Type 4: turns on the spot to watch the player.
    StaticFollow {
        /// Loaded, but never applied.
        rubber_band: f32,
    },
    /// Type 5: swings round behind the player when the stick is at rest.
    Shoulder(ShoulderRig),
    /// Any other type, played as `Static`.
    Unknown(u8),
}

/// The settings of types 0 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FollowRig {
    /// The direction from the player, in degrees about the world's Y.
    pub rotation: f32,
    /// The horizontal distance, usually negative.
    pub distance: f32,
    /// The height above the player.
    pub height: f32,
    /// The share of the way to its goal that the camera covers each frame. The game caps it at 0.5.
    pub rubber_band: f32,
    /// The look-ahead's first speed, in units a second.
    pub start_speed: f32,
    /// Its speed once the stick has been held for longer.
    pub end_speed: f32,
}

/// The settings of type 5.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShoulderRig {
    /// The horizontal distance behind the player.
    pub distance: f32,
    /// The height above the player.
    pub height: f32,
    /// How fast it swings round, in degrees a frame.
    pub realign_speed: f32,
    /// How long the stick must rest first, in seconds.
    pub realign_delay: f32,
}

const FOLLOW_SETTINGS: &[&str] = &["rotation", "distance", "height", "rubber_band", "start_speed", "end_speed"];

/// Each type's name and the names of its words, by type number.
pub(super) const RIG_NAMES: [(&str, &[&str]); 6] = [
    ("follow", FOLLOW_SETTINGS),
    ("follow-with-offset", FOLLOW_SETTINGS),
    ("static", &[]),
    ("path", &["path", "time_end", "time_delay"]),
    ("static-follow", &["rubber_band"]),
    ("shoulder", &["distance", "height", "realign_speed", "realign_delay"]),
];

impl Rig {
    pub(super) fn decode(camera_type: u8, words: [u32; 6]) -> Self {
        let [a, b, c, d, e, f] = words.map(f32::from_bits);
        let follow = FollowRig { rotation: a, distance: b, height: c, rubber_band: d, start_speed: e, end_speed: f };
        match camera_type {
            0 => Self::Follow(follow),
            1 => Self::FollowWithOffset(follow),
            2 => Self::Static,
            3 => Self::Path { path: AssetId::new(words[0]), time_end: b, time_delay: c },
            4 => Self::StaticFollow { rubber_band: a },
            5 => Self::Shoulder(ShoulderRig { distance: a, height: b, realign_speed: c, realign_delay: d }),
            other => Self::Unknown(other),
        }
    }

    pub(super) fn encode(self) -> (u8, [u32; 6]) {
        let follow = |f: FollowRig| vec![f.rotation, f.distance, f.height, f.rubber_band, f.start_speed, f.end_speed];
        let (camera_type, settings) = match self {
            Self::Follow(rig) => (0, follow(rig)),
            Self::FollowWithOffset(rig) => (1, follow(rig)),
            Self::Static => (2, Vec::new()),
            Self::Path { path, time_end, time_delay } => (3, vec![f32::from_bits(path.number()), time_end, time_delay]),
            Self::StaticFollow { rubber_band } => (4, vec![rubber_band]),
            Self::Shoulder(rig) => (5, vec![rig.distance, rig.height, rig.realign_speed, rig.realign_delay]),
            Self::Unknown(other) => (other, Vec::new()),
        };
        (camera_type, std::array::from_fn(|index| settings.get(index).map_or(0, |setting| setting.to_bits())))
    }
}

impl FollowRig {
    /// The camera's place relative to the player, in world axes.
    pub fn offset(&self) -> [f32; 3] {
        let (sin, cos) = libm::sincosf(self.rotation.to_radians());
        [-self.distance * sin, self.height, self.distance * cos]
    }

    pub(super) fn capped_rubber_band(&self) -> f32 {
        self.rubber_band.clamp(0.0, 0.5)
    }
}
