//! How a film is put together, for Shotlist's own checker and studio. It is not part of the stable API.
//!
//! An `Option<usize>` actor is `None` for the camera, and an `Option<usize>` shot is `None` for what spans the film.

#![allow(missing_docs, reason = "fields are named for what they hold")]

pub use shotlist_text::suggest;

use crate::role::{Role, Who};
use crate::{Ease, Film, Frame, Place, Pose, Stage, Time};
use shotlist_math::{Interpolation, rotation};
use shotlist_text::Node;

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
    /// Film time.
    pub time: Time,
    /// For a beat, `[x, y, range]`. Empty where the values are names.
    pub value: Vec<f64>,
    pub ease: Option<Ease>,
    pub place: Place,
}

/// `track` is an index into [`Stage::tracks`].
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
    Follow {
        subject: Option<usize>,
    },
    Orbit {
        subjects: Vec<usize>,
    },
    Coverage {
        on: Option<usize>,
        with: Option<usize>,
    },
    Stations {
        stations: Vec<(Time, Option<usize>)>,
    },
    /// A forearm, a spawned thing, or a participant's.
    Generated,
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
    /// Equal for overlays that share one kick.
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
    Count { cue: usize, from: f64, step: f64, refill: Option<usize> },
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
    /// Degrees: the miss, the pitch, or the field of view.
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
    /// Film time.
    pub at: Option<Time>,
    pub until: Option<Time>,
    /// The actor that it is about, if it is about one.
    pub actor: Option<usize>,
    pub claims: Vec<Claim>,
    pub within: f64,
    pub place: Place,
}

/// Each begins with the index of its actor, title, signal or effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Locked(bool),
    Mark(usize, [f64; 2]),
    Width(usize, f64),
    Range(usize, f64),
    Visible(usize, bool),
    InFrame(usize, bool),
    Readable(usize, f64),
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
    /// Of all the digits together.
    pub size: [f64; 2],
    /// Degrees off its normal from which a recess lets it be read.
    pub viewing_angle: f64,
}

/// It runs `length` along its actor's −Z, and the actor's Z scale is its stretch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forearm {
    pub actor: usize,
    pub hand: usize,
    pub length: f64,
    /// At its far end.
    pub radius: f64,
}

/// What lies between the camera's keys and its steady pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraMount {
    /// Its parent's or bone's.
    pub axes: Pose,
    pub scale: [f64; 3],
    /// What `ride` adds, in the world.
    pub ride: [f64; 3],
    /// Its `attitude` and `half_turn`, and then its `view_offset`.
    pub turn: [f64; 4],
    pub slide: [f64; 3],
}

/// A length with a unit, in metres.
pub fn parse_length(text: &str) -> Option<f64> {
    crate::compile::parse_length(text)
}

impl Film {
    #[doc(hidden)]
    pub fn blocking(&self, shot: usize, actor: Option<usize>) -> Blocking {
        self.blocking_of(self.plan.role_in(Some(shot), actor.map_or(Who::CAMERA, Who::actor)))
    }

    /// What an actor does in the shots that do not replace its keys.
    #[doc(hidden)]
    pub fn usual_blocking(&self, actor: Option<usize>) -> Blocking {
        self.blocking_of(self.plan.role_in(None, actor.map_or(Who::CAMERA, Who::actor)))
    }

    fn blocking_of(&self, role: &Role) -> Blocking {
        let kicks_back = |kick: &crate::kick::Kick| {
            let first = self.cues()[kick.cue].times.first();
            first.is_some_and(|&first| kick.recoil(&self.plan, first + Time::TICK).back > 0.0)
        };
        let overlay = |overlay: &crate::overlay::Overlay| OverlayInfo {
            name: overlay.name.to_string(),
            enabled: overlay.enabled,
            kick: overlay.kick.as_ref().map(|kick| kick.cue),
            kick_id: overlay.kick.as_ref().map(|kick| std::sync::Arc::as_ptr(kick).addr()),
            kicks_back: overlay.kick.as_deref().is_some_and(kicks_back),
            reads: overlay.source.reads.clone(),
            place: overlay.source.place,
        };
        Blocking {
            position: role.position.form.kind(),
            position_place: role.position.source.place,
            position_in_shot: role.position.source.shot.is_some(),
            aim: role.aim.as_ref().map_or(AimKind::Default, |aim| aim.form.kind()),
            aim_place: role.aim.as_ref().and_then(|aim| aim.source.place),
            parent: role.parent.as_ref().map(|parent| parent.who.index()),
            reads: role
                .position
                .source
                .reads
                .iter()
                .chain(role.aim.iter().flat_map(|aim| &aim.source.reads))
                .copied()
                .collect(),
            overlays: role.overlays.iter().map(overlay).collect(),
            rides: role.position.ride.is_some(),
            has_attitude: role.attitude.is_some() || role.position.form.attitude().is_some(),
            has_view_offset: role.view_offset.is_some(),
            laid_out_for: role.compensation.and_then(|compensation| compensation.slides_from()),
        }
    }

    /// Whether a shot replaces any of the camera's keys.
    #[doc(hidden)]
    pub fn recasts_camera(&self, shot: usize) -> bool {
        self.plan.shot_plans[shot].roles.first().is_some_and(|(who, _)| *who == Who::CAMERA)
    }

    /// Where a key such as `["effects", "flash"]` is written: in the shot, else in its set-up, else in the film.
    /// For a list, the place of each item.
    #[doc(hidden)]
    pub fn written(&self, shot: usize, path: &[&str]) -> Vec<Place> {
        let film = self.document().root();
        let shot = film.get("shots").and_then(|shots| shots.items().get(shot));
        let setup = || film.get("setups")?.get(shot?.get("setup")?.text()?);
        let find = |table| path.iter().try_fold(table, |node: &Node, key| node.get(key));
        let found = shot.and_then(find).or_else(|| find(setup()?)).or_else(|| find(film));
        found.map_or(&[][..], Node::items).iter().map(|node| node.place).collect()
    }

    /// The time that an actor's film-wide keys go by: film time, less the time that it has spent held.
    #[doc(hidden)]
    pub fn clock(&self, actor: usize, time: Time) -> Time {
        self.plan.clock(Who::actor(actor), time)
    }

    /// The actors whose keys a shot replaces.
    #[doc(hidden)]
    pub fn recast(&self, shot: usize) -> Vec<usize> {
        self.plan.shot_plans[shot].roles.iter().filter_map(|(who, _)| who.index()).collect()
    }

    #[doc(hidden)]
    pub fn signal_info(&self) -> &[SignalInfo] {
        &self.plan.signal_info
    }

    /// Definitions that nothing names, as `table.name`.
    #[doc(hidden)]
    pub fn unused(&self) -> &[(String, Place)] {
        &self.plan.unused
    }

    #[doc(hidden)]
    pub fn counters(&self) -> &[Counter] {
        &self.plan.counters
    }

    #[doc(hidden)]
    pub fn forearms(&self) -> &[Forearm] {
        &self.plan.forearms
    }
}

impl Stage {
    /// A shot's camera and field of view before shake, kick, `keep_in_view` and blend. `frame` lends its working memory.
    #[doc(hidden)]
    pub fn steady_camera(&self, shot: usize, time: Time, frame: &mut Frame) -> (Pose, f64) {
        let mut cx = self.sampler(shot, time, &mut frame.scratch);
        (cx.steady(Who::CAMERA), cx.angle().fov)
    }

    #[doc(hidden)]
    pub fn camera_mount(&self, shot: usize, time: Time, frame: &mut Frame) -> CameraMount {
        let cx = &mut self.sampler(shot, time, &mut frame.scratch);
        let (role, time) = (cx.role(Who::CAMERA), cx.time);
        let (axes, scale) =
            cx.carrier(Who::CAMERA).map_or((Pose::IDENTITY, [1.0; 3]), |(pose, scale)| (pose, scale.into()));
        let turn = cx.turned(Who::CAMERA, rotation::IDENTITY);
        let slide = role.view_offset.as_ref().map_or([0.0; 3], |offset| offset.eval(&mut cx.signals, time));
        CameraMount { axes, scale, ride: cx.ridden(&role.position).unwrap_or_default().into(), turn, slide }
    }

    /// Every keyed track, with the ranges of beats resolved.
    #[doc(hidden)]
    pub fn tracks(&self) -> Vec<KeyedTrack> {
        let mut tracks = self.film().plan.tracks.clone();
        for (beats, spline) in self.film().plan.beats.iter().zip(&self.set.beats) {
            for key in &mut tracks[beats.listed].keys {
                let [x, y, log_range] = spline.eval(key.time);
                key.value = vec![x, y, libm::exp(log_range)];
            }
        }
        tracks
    }
}
