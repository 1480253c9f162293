//! Things that will render black, and lights too close to a first-person rig.

use crate::code::Code;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::{Frame, Light, LightKind, Time};
use std::collections::BTreeMap;

/// Less light than this, where 1 makes white paper white, leaves a surface black.
const DARK: f64 = 0.01;
/// The share of its time in frame that a subject may be a silhouette for.
const MOSTLY: f64 = 0.9;
/// The length of a hand and forearm, in metres.
const LIMB: f64 = 0.5;
/// One end of a forearm may be lit this many times as brightly as the other.
const UNEVEN: f64 = 2.0;

pub fn brightest(color: [f64; 3]) -> f64 {
    DVec3::from(color).max_element()
}

pub fn sky_light(frame: &Frame) -> f64 {
    let sky = frame.sky;
    sky.ambient * [sky.zenith, sky.horizon, sky.ground].map(brightest).into_iter().fold(0.0, f64::max)
}

/// The direction from a point towards a light, and the light's strength at that point.
pub fn arriving(light: &Light, point: DVec3) -> (DVec3, f64) {
    let strength = light.intensity * brightest(light.color);
    match light.kind {
        LightKind::Point { position } => {
            let way = DVec3::from(position) - point;
            let is_in_beam =
                light.cone.is_none_or(|cone| (-way).angle_between(cone.direction.into()) < cone.outer.to_radians());
            (way.normalize_or_zero(), if is_in_beam { strength / way.length_squared().max(1e-12) } else { 0.0 })
        }
        LightKind::Sun { towards, .. } => (towards.into(), strength),
        _ => (DVec3::ZERO, strength),
    }
}

fn lights_on(frame: &Frame, actor: usize) -> impl Iterator<Item = (DVec3, f64)> {
    let state = frame.actors[actor];
    let reaches = move |light: &&Light| state.rig || !light.rig_only;
    frame.lights.iter().filter(reaches).map(move |light| arriving(light, state.pose.position.into()))
}

#[derive(Default)]
struct Exposure {
    actor: usize,
    frames: u32,
    /// When it was first dark, the angle from the camera round to the light then, and for how many frames.
    dark: Option<(Time, f64, u32)>,
}

#[derive(Default)]
pub struct Darkness {
    subjects: Vec<Exposure>,
    /// Whether there was ever light for metal to reflect.
    lit: bool,
    /// When a metal actor was first seen, and which.
    metal: Option<(Time, usize)>,
}

impl Darkness {
    pub fn new(context: &ShotContext) -> Self {
        let actors = context.subjects.first().copied().into_iter().chain(context.passes());
        Self { subjects: actors.map(|actor| Exposure { actor, ..Exposure::default() }).collect(), ..Self::default() }
    }
}

impl ShotCheck for Darkness {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, _: &mut Log) {
        let frame = &now.frame;
        if now.number.is_none() || now.covered {
            return;
        }
        let dark_sky = sky_light(frame) < DARK;
        let glows = |actor: usize| brightest(frame.actors[actor].surface.emission) >= DARK;
        self.lit |= !dark_sky;
        for actor in now.visible().filter(|&actor| now.visibility[actor].body_framed) {
            if self.lit {
                break;
            } else if frame.actors[actor].surface.metallic > 0.9 && !glows(actor) {
                self.lit = lights_on(frame, actor).next().is_some();
                self.metal.get_or_insert((now.time(), actor));
            }
        }

        // Spheres are skipped, because a backlit one is a crescent or an eclipse, which is probably meant.
        let is_prop = |actor: usize| now.visibility[actor].framed && !context.is_sphere(frame, actor) && !glows(actor);
        for subject in self.subjects.iter_mut().filter(|subject| is_prop(subject.actor)) {
            subject.frames += 1;
            let to_camera = (now.eye() - now.position(subject.actor)).normalize_or_zero();
            let lights = || lights_on(frame, subject.actor);
            let frontal = || lights().filter(|(way, _)| way.dot(to_camera) > -0.25).map(|light| light.1).sum::<f64>();
            if dark_sky
                && frontal() < DARK
                && let Some((way, _)) = lights().max_by(|a, b| a.1.total_cmp(&b.1))
            {
                subject.dark.get_or_insert((now.time(), way.angle_between(to_camera).to_degrees(), 0)).2 += 1;
            }
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        let place = || context.place(context.index, &["light"]);
        if let Some((time, actor)) = self.metal.filter(|_| !self.lit) {
            log.report.add(context.fault(Code::BlackMetal, time, place()), || {
                (
                    format!("{} is metal, and has neither a light nor a sky to reflect", context.name(actor)),
                    "add a light or a sky; lights with `rig_only` reach just what rides the camera",
                )
            });
        }
        for &Exposure { actor, frames, dark } in &self.subjects {
            if let Some((time, phase, _)) = dark.filter(|dark| f64::from(dark.2) > MOSTLY * f64::from(frames)) {
                log.report.add(context.fault(Code::Silhouette, time, place()).high(phase), || {
                    (
                        format!("{} is a black silhouette: its light is {}° round from the camera, with no fill", context.name(actor), words::number(phase)),
                        "set `light.fill` with no `direction`, so that it follows the camera, or place the key by `phase`",
                    )
                });
            }
        }
    }
}

/// The point lights that light only the rig, by actor.
#[derive(Default)]
pub struct RigLights {
    lamps: BTreeMap<usize, Lamp>,
    frames: u32,
}

struct Lamp {
    intensities: [f64; 2],
    frames: u32,
    nearest: (f64, Time),
}

impl ShotCheck for RigLights {
    fn observe(&mut self, _: &ShotContext, now: &Sample, _: Option<&Sample>, _: &mut Log) {
        let frame = &now.frame;
        if now.number.is_none() {
            return;
        }
        self.frames += 1;
        for light in frame.lights.iter().filter(|light| light.rig_only) {
            let (LightKind::Point { position }, Some(actor)) = (light.kind, light.actor) else { continue };
            let lamp = self.lamps.entry(actor).or_insert(Lamp {
                intensities: [light.intensity; 2],
                frames: 0,
                nearest: (f64::INFINITY, now.time()),
            });
            lamp.intensities = [lamp.intensities[0].min(light.intensity), lamp.intensities[1].max(light.intensity)];
            lamp.frames += 1;
            let rig = now.visible().filter(|&part| now.visibility[part].body_framed && frame.actors[part].rig);
            let (sum, count) =
                rig.fold((DVec3::ZERO, 0.0), |(sum, count), part| (sum + now.visibility[part].centre, count + 1.0));
            let middle = DVec3::from(frame.camera.to_world((sum / count).into()));
            let distance = middle.distance(position.into());
            let total: f64 = frame.lights.iter().map(|light| arriving(light, middle).1).sum();
            // A display's glow is meant to be local; only a light that does a share of the work counts.
            if count > 0.0 && distance < lamp.nearest.0 - 1e-9 && arriving(light, middle).1 > 0.25 * total {
                lamp.nearest = (distance, now.time());
            }
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        // Light falls with the square of distance, so this is the distance from the middle of a limb at which its two
        // ends differ by `UNEVEN`.
        let far_enough = 0.5 * LIMB * (UNEVEN.sqrt() + 1.0) / (UNEVEN.sqrt() - 1.0);
        for (&actor, &Lamp { intensities: [least, most], frames, nearest: (distance, time) }) in &self.lamps {
            // A light that flickers or goes out is a flash, and is not reported.
            if distance < far_enough && frames == self.frames && most <= 2.0 * least {
                let uneven = ((distance + 0.5 * LIMB) / (distance - 0.5 * LIMB).max(0.01)).powi(2);
                log.report.add(
                    context.fault(Code::RigLightClose, time, context.position_place(Some(actor))).high(uneven),
                    || {
                        (
                            format!(
                                "{} is {} from the rig, and lights one end of an arm {} times as brightly as the other",
                                context.name(actor),
                                words::length(distance),
                                words::number(uneven)
                            ),
                            "move it 3 or 4 m away, and set `level` instead of `intensity` to keep its brightness",
                        )
                    },
                );
            }
        }
    }
}
