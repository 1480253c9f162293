//! Facts about how a film is put together, for Shotlist's own tools. They are published by the hidden `inspect` module.
//!
//! An `Option<usize>` actor is `None` for the camera, and an `Option<usize>` shot is `None` for what spans the film.

#![allow(missing_docs, reason = "fields are named for what they hold")]

use shotlist_math::{Ease, Interpolation, Pose, Time};
use shotlist_text::Place;

/// A track that was written with keys.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyedTrack {
    pub shot: Option<usize>,
    pub actor: Option<usize>,
    /// The effect, signal, title, overlay, sound or material that it belongs to; otherwise empty.
    pub name: String,
    /// The keys that lead to it, such as `position.screen`, `lens.fov` or `effects`.
    pub property: String,
    pub place: Place,
    pub spline: Interpolation,
    /// Whether the last component is splined as the logarithm of its size.
    pub logarithmic: bool,
    pub keys: Vec<TrackKey>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TrackKey {
    /// It is in film time, even for a key in a shot.
    pub time: Time,
    /// For a beat, `[x, y, range]`. Empty where the values are names.
    pub value: Vec<f64>,
    pub ease: Option<Ease>,
    pub place: Place,
}

/// How a position is given. `track` is an index into [`Stage::tracks`](crate::Stage::tracks).
#[derive(Clone, Debug, PartialEq)]
pub enum PositionKind {
    Fixed,
    Track,
    Relative {
        to: Option<usize>,
    },
    Screen {
        track: usize,
    },
    Line {
        track: usize,
    },
    Path,
    /// The checks take `subject` to be what the shot is about, unless its aim says otherwise.
    Follow {
        subject: Option<usize>,
    },
    /// The checks take `subjects` to be what the shot is about, and allow the camera to turn as it goes round.
    Orbit {
        subjects: Vec<usize>,
    },
    /// `faces` are the actors whose faces it is meant to show.
    Coverage {
        cover: Cover,
        on: Option<usize>,
        with: Option<usize>,
        faces: Vec<usize>,
    },
    Stations {
        stations: Vec<(Time, Option<usize>)>,
    },
    /// Any other kind, such as that of a forearm, a spawned thing or a participant. The checks assume nothing about it.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AimKind {
    /// None is written.
    Default,
    Fixed,
    Angles,
    Keys {
        track: usize,
    },
    /// `level` is whether it is level against +Y.
    LookAt {
        subjects: Vec<usize>,
        level: bool,
    },
    Surface {
        sphere: Option<usize>,
    },
    Generated,
}

/// What the camera or an actor does in one shot.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocking {
    pub position: PositionKind,
    pub position_place: Option<Place>,
    /// Whether this shot sets the position, rather than the film.
    pub position_in_shot: bool,
    pub aim: AimKind,
    pub aim_place: Option<Place>,
    pub parent: Option<Option<usize>>,
    /// The signals that the position and aim read.
    pub reads: Vec<usize>,
    pub overlays: Vec<OverlayInfo>,
    /// Whether another actor's displacement is added to the position.
    pub rides: bool,
    pub has_attitude: bool,
    pub has_view_offset: bool,
    /// If its lens compensation leaves stations where they were put, the tangent of half the view that it was meant for.
    pub laid_out_for: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OverlayInfo {
    pub name: String,
    pub enabled: bool,
    /// The cue of its kick.
    pub kick: Option<usize>,
    /// Overlays that share one kick have the same id.
    pub kick_id: Option<usize>,
    /// Whether its kick pushes along +Z.
    pub kicks_back: bool,
    pub reads: Vec<usize>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SignalInfo {
    pub kind: SignalKind,
    /// The signals that it is made of.
    pub reads: Vec<usize>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SignalKind {
    Count { cue: usize, from: f64, step: f64, refill: Option<usize>, delay: Time },
    Pulse { cue: usize, rise: f64 },
    Flash { cue: usize, length: f64 },
    Cycle { cue: usize, length: f64 },
    Other,
}

/// Something that a solver could not do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub actor: Option<usize>,
    pub kind: NoteKind,
    /// An angle in degrees. By kind, it is the miss, the pitch or the field of view.
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoteKind {
    UnreachableMark,
    Overhead,
    TargetAtEye,
    LensClamped,
    /// Every two-target aim has one, even when the residual is zero.
    SecondTarget,
    TargetsInLine,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// Both times are in film time.
    pub at: Option<Time>,
    pub until: Option<Time>,
    /// The actor that it is about, if it is about one.
    pub actor: Option<usize>,
    pub claims: Vec<Claim>,
    pub within: f64,
    pub place: Place,
}

/// One thing that an expectation asks for. Each `usize` is the index of an actor, title, signal or effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Locked(bool),
    Mark(usize, [f64; 2]),
    Width(usize, f64),
    Range(usize, f64),
    Visible(usize, bool),
    InFrame(usize, bool),
    Readable(usize, f64),
    Eyes(usize, [f64; 2]),
    Head(usize, f64),
    FaceSeen(usize, f64),
    FaceAngle(usize, f64),
    TitleMark(usize, [f64; 2]),
    TitleOpacity(usize, f64),
    Signal(usize, f64),
    Effect(usize, f64),
}

/// A seven-segment counter. Its digits lie in the actor's XY plane and face its +Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counter {
    pub actor: usize,
    pub signal: usize,
    pub digits: usize,
    /// The width and height of all the digits together.
    pub size: [f64; 2],
    /// Degrees off its normal from which a recess lets it be read.
    pub viewing_angle: f64,
}

/// A hand's forearm. It runs `length` along its actor's −Z, and is stretched by that actor's Z scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forearm {
    pub actor: usize,
    pub hand: usize,
    pub length: f64,
    /// Its radius at the elbow.
    pub radius: f64,
}

/// What lies between the camera's keys and its steady pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraMount {
    /// The pose of its parent, or of the bone that carries it.
    pub axes: Pose,
    pub scale: [f64; 3],
    /// What `ride` adds, in the world.
    pub ride: [f64; 3],
    /// Its `attitude` and `half_turn`, and then its `view_offset`.
    pub turn: [f64; 4],
    pub slide: [f64; 3],
}

/// The settings of a position that trails an actor, for exporters to games that have such a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChaseRig {
    Follow(FollowRig),
    Shoulder(ShoulderRig),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FollowRig {
    /// The whole offset, if it is one fixed vector in the world's axes.
    pub offset: Option<[f64; 3]>,
    /// Whether the offset is keyed, is driven by a signal, or turns with the actor.
    pub offset_changes: bool,
    /// In seconds.
    pub lag: f64,
    pub lock: [Option<f64>; 3],
    pub looks_ahead: bool,
    pub has_rail: bool,
}

/// A length is `None` if it changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShoulderRig {
    pub distance: Option<f64>,
    pub height: Option<f64>,
    pub look_height: Option<f64>,
    pub side: Option<f64>,
    /// In degrees a second.
    pub realign_speed: f64,
    /// In seconds.
    pub realign_delay: f64,
}

/// How a shot begins and ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotEdges {
    /// The curve of its blend, if it has one.
    pub ease: Option<Ease>,
    /// In seconds.
    pub fade_up: f64,
    pub fade_down: f64,
}

/// A path by itself, without those that it chains to.
#[derive(Clone, Debug, PartialEq)]
pub struct PathShape {
    pub name: String,
    /// Each segment's start, its derivative there, its end, and its derivative there. There is at least one.
    pub segments: Vec<[[f64; 3]; 4]>,
    /// Each marker's name, with its segment's index and the parameter there if it is given that way.
    pub markers: Vec<(String, Option<(usize, f64)>)>,
}

/// What one of a stage's [warnings](crate::Stage::warnings) is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warning {
    pub kind: WarningKind,
    /// The film time at which it starts to matter.
    pub time: Time,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningKind {
    SilentSound,
    IgnoredExtension,
    MissingTexture,
    NothingHidden,
    CoarseLag,
    LagAcrossCut,
    MissingVoice,
    MissingTranslation,
    MissingExpression,
    BadLipFile,
    ShotsOverlap,
    UnreachableLine,
}

/// One entry of a character's `do`, as it came out.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionInfo {
    pub actor: usize,
    /// Its key, such as `walk`.
    pub kind: &'static str,
    pub name: Option<String>,
    pub span: [Time; 2],
    /// The character who receives a gift, and the prop that is moved.
    pub partner: Option<usize>,
    pub prop: Option<usize>,
    /// The markers that a walk passes.
    pub passings: Vec<(std::sync::Arc<str>, Time)>,
    pub place: Place,
}

/// The kinds of standard shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cover {
    CloseUp,
    Medium,
    Wide,
    OverShoulder,
    TwoShot,
    Group,
    OverSeated,
    Profile,
    PointOfView,
    Insert,
    WalkAndTalk,
}

impl Cover {
    pub const NAMES: [&str; 11] = [
        "close-up",
        "medium",
        "wide",
        "over-shoulder",
        "two-shot",
        "group",
        "over-seated",
        "profile",
        "point-of-view",
        "insert",
        "walk-and-talk",
    ];
    pub const ALL: [Self; 11] = [
        Self::CloseUp,
        Self::Medium,
        Self::Wide,
        Self::OverShoulder,
        Self::TwoShot,
        Self::Group,
        Self::OverSeated,
        Self::Profile,
        Self::PointOfView,
        Self::Insert,
        Self::WalkAndTalk,
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether it looks past the one who listens.
    pub fn is_over(self) -> bool {
        matches!(self, Self::OverShoulder | Self::OverSeated)
    }

    /// Whether it is about where people are, more than about their faces.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Wide | Self::Group)
    }
}

/// How a face is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceReading {
    /// The mark of the point between the eyes; `None` behind the camera.
    pub screen: Option<[f64; 2]>,
    /// The share of the frame's height that the bare head takes.
    pub height: f64,
    /// The share of the face that nothing hides, of what its own headgear leaves visible from straight ahead.
    pub seen: f64,
    /// The degrees between where it faces and the lens.
    pub angle: f64,
    /// An actor that hides some of it. That may be its own.
    pub hider: Option<usize>,
}
