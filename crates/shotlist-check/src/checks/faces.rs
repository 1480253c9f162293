//! Faces that a shot is meant to show, and does not: out of frame, hidden, turned away or in the dark.

use super::light::{arriving, brightest, sky_light};
use crate::code::Code;
use crate::sample::{Sample, is_in_frame};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::inspect::{Cover, Person, PositionKind, Scenery};
use shotlist::{Frame, LightKind, Time};

/// Faces are looked at on every so many frames, and for so many people of a crowd.
const RAY_FRAMES: u32 = 4;
const MOST_FACES: usize = 12;
/// A face is hidden if less than this share of it is seen.
const SEEN: f64 = 0.6;
/// Beyond these degrees from the lens, it is judged by its head, and then it has its back turned.
const SIDE_ON: f64 = 70.0;
const TURNED: f64 = 108.0;
/// Less light than this, where 1 makes white paper white, leaves a face unreadable.
const DARK: f64 = 0.02;

const CODES: [Code; 4] = [Code::FaceOutOfFrame, Code::FaceHidden, Code::BackToCamera, Code::TooDark];

#[derive(Default)]
struct Face {
    actor: usize,
    looks: u32,
    /// For each of `CODES`: how many looks found it, and the first with what it measured and whom it blames.
    faults: [Option<(u32, Time, f64, usize)>; 4],
}

pub struct Faces {
    faces: Vec<Face>,
    /// It is `None` if the camera is only aimed at these people, which may well be from behind.
    cover: Option<Cover>,
    frames: u32,
}

impl Faces {
    pub fn new(context: &ShotContext) -> Self {
        let (cover, actors) = match &context.camera.position {
            PositionKind::Coverage { cover, faces, .. } if context.camera.aim_place.is_none() => (Some(*cover), faces),
            _ => (None, &context.subjects),
        };
        Self {
            faces: actors.iter().take(MOST_FACES).map(|&actor| Face { actor, ..Face::default() }).collect(),
            cover,
            frames: 0,
        }
    }
}

/// The light on a face, as the picture is exposed.
fn light_on(person: &Person, frame: &Frame, scenery: &Scenery) -> f64 {
    // It is the side towards the lens that must be lit.
    let normal = (DVec3::from(frame.camera.position) - person.head).normalize_or_zero();
    let point = person.head + normal * 0.6 * person.head_height;
    let lit = frame.lights.iter().filter(|light| !light.rig_only).map(|light| {
        let (way, strength) = arriving(light, point);
        let source = if let LightKind::Point { position } = light.kind {
            DVec3::from(position) - 0.3 * way
        } else {
            point + 1e3 * way
        };
        let is_shaded = light.shadows && scenery.cast(point, source, |hit| hit.actor != person.actor).is_some();
        f64::from(!is_shaded) * strength * (0.25 + 0.75 * way.dot(normal)).max(0.0)
    });
    (sky_light(frame) + lit.sum::<f64>() + brightest(frame.actors[person.actor].surface.emission))
        * frame.lens.exposure.exp2()
}

/// What is measured for each of `CODES` that is found, with the actor to blame.
fn faults(person: &Person, frame: &Frame, scenery: &Scenery, cover: Option<Cover>) -> [Option<(f64, usize)>; 4] {
    let (eye, own) = (DVec3::from(frame.camera.position), person.actor);
    let (chin, angle) = (person.eyes - DVec3::Y * 0.3 * person.head_height, person.angle_to(eye));
    let marks = [person.eyes, chin].map(|point| frame.project(point.into()));
    if !marks.iter().all(|mark| mark.is_some_and(is_in_frame)) {
        let beyond = marks
            .iter()
            .map(|mark| mark.map_or(1.0, |[x, y]| (x - 0.5).abs().max((y - 0.5).abs()) - 0.5))
            .fold(0.0, f64::max);
        return [cover.map(|_| (beyond, own)), None, None, None];
    }
    let is_wide = cover.is_none_or(Cover::is_wide);
    let (seen, hider) = if angle > SIDE_ON || is_wide {
        let hiders = [person.head, person.eyes, chin]
            .map(|point| scenery.cast(point, eye, |hit| hit.actor != own).map(|hit| hit.actor));
        (hiders.iter().filter(|hider| hider.is_none()).count() as f64 / 3.0, hiders.into_iter().flatten().next())
    } else {
        person.seen_from(scenery, eye, 2)
    };
    let light = light_on(person, frame, scenery);
    [
        None,
        cover.and(hider).filter(|_| seen < SEEN).map(|hider| (seen, hider)),
        (!is_wide && angle > TURNED).then_some((angle, own)),
        (light < DARK).then_some((light, own)),
    ]
}

impl ShotCheck for Faces {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, _: &mut Log) {
        let has_arrived = now.time() >= context.shot.start + context.shot.blend;
        if now.number.is_none() || now.covered || !has_arrived {
            return;
        }
        self.frames += 1;
        let mut scenery = None;
        for face in
            self.faces.iter_mut().filter(|face| self.frames % RAY_FRAMES == 1 && now.visibility[face.actor].body_drawn)
        {
            let Some(person) = context.stage.person(&now.frame, face.actor) else { continue };
            let scenery = scenery.get_or_insert_with(|| context.stage.scenery_of(&now.frame, now.visible()));
            face.looks += 1;
            for (tally, found) in face.faults.iter_mut().zip(faults(&person, &now.frame, scenery, self.cover)) {
                found
                    .into_iter()
                    .for_each(|(value, blamed)| tally.get_or_insert((0, now.time(), value, blamed)).0 += 1);
            }
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        // People come and go in a wide, and turn in any shot.
        let tolerated =
            if self.cover.is_some_and(Cover::is_wide) { [0.6, 0.7, 1.0, 0.5] } else { [0.25, 0.35, 0.5, 0.5] };
        for Face { actor, looks, faults } in &self.faces {
            for ((code, tally), most) in CODES.into_iter().zip(faults).zip(tolerated) {
                let Some((count, time, value, blamed)) =
                    tally.filter(|tally| f64::from(tally.0) > most * f64::from(*looks))
                else {
                    continue;
                };
                let place = if code == Code::TooDark {
                    context.place(context.index, &["light"])
                } else {
                    context.position_place(None)
                };
                let fault = context
                    .fault(code, time, place)
                    .about(context.index * context.film.actors().len() + actor)
                    .high(value);
                log.report.add(fault, || {
                    describe(context, code, [*actor, blamed], value, f64::from(count) / f64::from(*looks))
                });
            }
        }
    }
}

fn describe(
    context: &ShotContext,
    code: Code,
    [actor, blamed]: [usize; 2],
    value: f64,
    share: f64,
) -> (String, &'static str) {
    let (name, long) = (context.name(actor), format!("for {} of the shot", words::percent(share)));
    let is_character = context.film.is_character(actor);
    let by_box = "make it a `character`, so that `cover` finds its face and a clear view, and remove any `eyes`";
    match code {
        Code::FaceOutOfFrame if context.has_key(&["camera", "keep_in_view"]) => (
            format!("the face of {name} is out of frame {long}"),
            "remove `keep_in_view`, which pulls the camera past it, and take the other `side`",
        ),
        Code::FaceOutOfFrame if is_character => (
            format!("the face of {name} is out of frame {long}"),
            "remove the shot's `eyes`, `closeness` or `steady`, or split it where the character moves",
        ),
        Code::FaceOutOfFrame => (format!("the face of {name} is out of frame {long}"), by_box),
        Code::FaceHidden => {
            let hider = if blamed == actor { "its own hat or hands".to_owned() } else { context.name(blamed) };
            let hint = if is_character {
                "no clear view was found: try the other `side` or another `cover`, remove any `angle` or lens, or move what is in the way"
            } else {
                by_box
            };
            (format!("the face of {name} is hidden by {hider} {long}"), hint)
        }
        Code::BackToCamera => (
            format!("{name} faces {}° away from the lens {long}", words::number(value)),
            "turn it to the other with `face` or `gaze`, or put the shot on someone else",
        ),
        _ => (
            format!("the face of {name} gets {} of full light {long}", words::percent(value)),
            "add a light on the camera's side, turn `light.fill` on, or raise `lens.exposure`",
        ),
    }
}
