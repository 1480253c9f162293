//! The standard bones, which every humanoid has under names of its own.

/// A side of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the body's own")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// Both, in the order of their indices.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of X on this side.
    pub fn sign(self) -> f64 {
        [-1.0, 1.0][self as usize]
    }

    /// The other side.
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A standard bone. Only `Eye` has no name that a film can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "anatomy")]
pub enum Bone {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Jaw,
    /// The point on the face between the eyes.
    Eyes,
    Shoulder(Side),
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
    Toes(Side),
    Eye(Side),
}

const NAMES: [&str; 23] = [
    "hips",
    "spine",
    "chest",
    "neck",
    "head",
    "jaw",
    "eyes",
    "left-shoulder",
    "right-shoulder",
    "left-upper-arm",
    "right-upper-arm",
    "left-forearm",
    "right-forearm",
    "left-hand",
    "right-hand",
    "left-thigh",
    "right-thigh",
    "left-shin",
    "right-shin",
    "left-foot",
    "right-foot",
    "left-toes",
    "right-toes",
];

impl Bone {
    /// How many there are.
    pub const COUNT: usize = NAMES.len() + 2;
    const CENTRAL: [Self; 7] = [Self::Hips, Self::Spine, Self::Chest, Self::Neck, Self::Head, Self::Jaw, Self::Eyes];
    const PAIRED: [fn(Side) -> Self; 9] = [
        Self::Shoulder,
        Self::UpperArm,
        Self::Forearm,
        Self::Hand,
        Self::Thigh,
        Self::Shin,
        Self::Foot,
        Self::Toes,
        Self::Eye,
    ];

    /// Every bone, each after those that carry it.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::CENTRAL.into_iter().chain(Self::PAIRED.into_iter().flat_map(|bone| Side::BOTH.map(bone)))
    }

    /// Every bone that has a name, with that name.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        NAMES.into_iter().zip(Self::all())
    }

    /// The bone with a standard name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().nth(NAMES.iter().position(|&known| known == name)?)
    }

    /// Its standard name.
    pub fn name(self) -> &'static str {
        NAMES.get(self.index()).unwrap_or(&"eye")
    }

    /// Its place among [`all`](Self::all).
    #[inline]
    pub fn index(self) -> usize {
        let paired = |pair: usize, side: Side| Self::CENTRAL.len() + 2 * pair + side as usize;
        match self {
            Self::Hips => 0,
            Self::Spine => 1,
            Self::Chest => 2,
            Self::Neck => 3,
            Self::Head => 4,
            Self::Jaw => 5,
            Self::Eyes => 6,
            Self::Shoulder(side) => paired(0, side),
            Self::UpperArm(side) => paired(1, side),
            Self::Forearm(side) => paired(2, side),
            Self::Hand(side) => paired(3, side),
            Self::Thigh(side) => paired(4, side),
            Self::Shin(side) => paired(5, side),
            Self::Foot(side) => paired(6, side),
            Self::Toes(side) => paired(7, side),
            Self::Eye(side) => paired(8, side),
        }
    }
}

/// An arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "anatomy")]
pub enum Limb {
    Arm(Side),
    Leg(Side),
}

impl Limb {
    /// All four.
    pub const ALL: [Self; 4] =
        [Self::Arm(Side::Left), Self::Arm(Side::Right), Self::Leg(Side::Left), Self::Leg(Side::Right)];

    /// Its upper bone, its lower bone and its end.
    pub fn bones(self) -> [Bone; 3] {
        match self {
            Self::Arm(side) => [Bone::UpperArm(side), Bone::Forearm(side), Bone::Hand(side)],
            Self::Leg(side) => [Bone::Thigh(side), Bone::Shin(side), Bone::Foot(side)],
        }
    }
}
