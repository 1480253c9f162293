//! The numbers behind one picture: the probe's read-out, what the overlays need, and what is under the pointer.

use crate::address::Address;
use crate::reference::{Measured, Reference};
use crate::version::Version;
use glam::DVec3;
use serde::Serialize;
use shotlist::inspect::{AimKind, Blocking, PositionKind};
use shotlist::{Frame, Time};
use shotlist_math::rotation;

/// The most actors that are listed.
const ACTORS: usize = 200;
/// How far a ray from the pointer goes, in metres.
const REACH: f64 = 1e5;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PictureFacts {
    pub version: u64,
    pub frame: u32,
    pub size: [u32; 2],
    pub instant: Instant,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Instant {
    shot: usize,
    camera: Camera,
    lens: Lens,
    actors: Vec<Actor>,
    signals: Vec<(String, f64)>,
    effects: Vec<(String, f64)>,
    reference: Option<Measured>,
    /// The point that the camera is looking at, if it names an actor.
    subject: Option<[f64; 3]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Camera {
    position: [f64; 3],
    angles: [f64; 3],
    corners: [[f64; 3]; 4],
    /// Its axes in those of its aim, which its `attitude` turns it from.
    turn: [[f64; 3]; 3],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Lens {
    fov: f64,
    focal: f64,
    f_number: f64,
    focus: Option<f64>,
    exposure: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Actor {
    index: usize,
    name: String,
    visible: bool,
    /// Whether any of it is in the frame.
    seen: bool,
    rig: bool,
    position: [f64; 3],
    /// Where its handles go, and its yaw there. For a character with actions, that is where it starts.
    home: [f64; 3],
    yaw: f64,
    mark: Option<[f64; 2]>,
    range: f64,
    width: f64,
    target: Option<Address>,
}

/// The actor that a camera or another actor is placed by or looks at.
pub fn subject_of(blocking: &Blocking) -> Option<usize> {
    match (&blocking.aim, &blocking.position) {
        (AimKind::LookAt { subjects, .. }, _) if !subjects.is_empty() => subjects.first().copied(),
        (_, PositionKind::Orbit { subjects }) => subjects.first().copied(),
        (_, PositionKind::Coverage { on: subject, .. } | PositionKind::Follow { subject }) => *subject,
        _ => None,
    }
}

impl Version {
    /// A character's eyes, or any other actor's origin.
    pub fn focus_of(&self, frame: &Frame, actor: usize) -> [f64; 3] {
        self.stage.bone(frame, actor, "eyes").unwrap_or(frame.actors[actor].pose).position
    }

    pub fn has_actions(&self, actor: usize) -> bool {
        self.film().actions().iter().any(|action| action.actor == actor)
    }
}

pub fn instant(version: &Version, frame: &Frame, reference: &Reference) -> Instant {
    let (film, mut spare) = (version.film(), version.stage.frame());
    let turn = version.stage.camera_mount(frame.shot, frame.time, &mut spare).turn;
    let opening = std::cell::LazyCell::new(|| version.frame_at(Time::ZERO));
    let whole = film.actors().iter().enumerate().filter(|(_, actor)| actor.owner.is_none()).take(ACTORS);
    let actors = whole.map(|(index, actor)| {
        let (state, reading) = (&frame.actors[index], version.stage.probe(frame, index));
        let home = if film.is_character(index) && version.has_actions(index) {
            opening.actors[index].pose
        } else {
            state.pose
        };
        Actor {
            index,
            name: actor.name.clone(),
            visible: state.visible,
            seen: reading.in_frame,
            rig: state.rig,
            position: state.pose.position,
            home: home.position,
            yaw: rotation::to_angles(home.rotation)[0],
            mark: reading.screen,
            range: reading.range,
            width: reading.width,
            target: version.target(actor.place),
        }
    });
    let effects = film.effects().iter().cloned().zip(frame.effects.iter().map(|effect| effect.value));
    let (corners, lens) = ([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], &frame.lens);
    Instant {
        shot: frame.shot,
        camera: Camera {
            position: frame.camera.position,
            angles: rotation::to_angles(frame.camera.rotation),
            corners: corners.map(|mark| rotation::rotate(frame.camera.rotation, lens.projection().ray(mark))),
            turn: DVec3::AXES.map(|axis| rotation::rotate(turn, axis.into())),
        },
        lens: Lens {
            fov: lens.fov,
            focal: lens.focal,
            f_number: lens.f_number,
            focus: lens.focus,
            exposure: lens.exposure,
        },
        actors: actors.collect(),
        signals: film.signals().iter().cloned().zip(frame.signals.iter().copied()).collect(),
        effects: effects.filter(|(_, value)| *value != 0.0).collect(),
        reference: reference.at(film, frame.time),
        subject: subject_of(&film.blocking(frame.shot, None)).map(|actor| version.focus_of(frame, actor)),
    }
}

/// What is at a mark of a picture. With no actor there, the point is on the floor, or else a little way off.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pick {
    actor: Option<String>,
    point: [f64; 3],
}

pub fn pick(version: &Version, frame: &Frame, mark: [f64; 2]) -> Pick {
    let (film, eye) = (version.film(), DVec3::from(frame.camera.position));
    let ray = DVec3::from(rotation::rotate(
        frame.camera.rotation,
        frame.lens.projection().ray(mark.map(|part| part.clamp(0.0, 1.0))),
    ));
    let [from, to] = [frame.lens.near, frame.lens.near + REACH].map(|depth| eye + ray * depth);
    let Some(hit) = version.stage.scenery(frame).cast(from, to, |_| true) else {
        let depth = Some(-eye.y / ray.y).filter(|depth| (0.0..REACH).contains(depth)).unwrap_or(frame.lens.near + 5.0);
        return Pick { actor: None, point: (eye + ray * depth).into() };
    };
    let whole = std::iter::successors(Some(hit.actor), |&actor| film.actors()[actor].owner).last();
    Pick { actor: whole.map(|actor| film.actors()[actor].name.clone()), point: from.lerp(to, hit.share).into() }
}
