//! Things that will render black, and lights too close to a first-person rig.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::View;
use crate::words;
use glam::DVec3;
use shotlist::{Frame, Light, LightKind, Time};
use std::collections::BTreeMap;

/// Less light than this, where 1 makes white paper white, leaves a surface black.
const DARK: f64 = 0.01;
/// The share of its time in frame that a subject may be a silhouette for.
const MOSTLY: f64 = 0.9;
/// The length of a hand and forearm, and how many times as bright as its other end one end may be.
const LIMB: f64 = 0.5;
const UNEVEN: f64 = 2.0;

fn brightest(color: [f64; 3]) -> f64 {
    DVec3::from(color).max_element()
}

fn sky_light(frame: &Frame) -> f64 {
    let sky = frame.sky;
    sky.ambient * [sky.zenith, sky.horizon, sky.ground].map(brightest).into_iter().fold(0.0, f64::max)
}

/// The way to a light from a point, and its strength there.
fn arriving(light: &Light, point: DVec3) -> (DVec3, f64) {
    let strength = light.intensity * brightest(light.color);
    match light.kind {
        LightKind::Point { position } => {
            let way = DVec3::from(position) - point;
            (way.normalize_or_zero(), strength / way.length_squared().max(1e-12))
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
    /// Whether there was ever light for metal to reflect, and else the first metal seen.
    lit: bool,
    metal: Option<(Time, usize)>,
}

impl Darkness {
    pub fn new(staging: &Staging) -> Self {
        let actors = staging.subjects.first().copied().into_iter().chain(staging.passes());
        Self { subjects: actors.map(|actor| Exposure { actor, ..Exposure::default() }).collect(), ..Self::default() }
    }
}

impl Watch for Darkness {
    fn see(&mut self, staging: &Staging, now: &View, _: Option<&View>, _: &mut Log) {
        let frame = &now.frame;
        if now.number.is_none() || now.covered {
            return;
        }
        let dark_sky = sky_light(frame) < DARK;
        let glows = |actor: usize| brightest(frame.actors[actor].surface.emission) >= DARK;
        self.lit |= !dark_sky;
        for actor in staging.actors().filter(|&actor| now.sights[actor].body_framed) {
            if self.lit {
                break;
            } else if frame.actors[actor].surface.metallic > 0.9 && !glows(actor) {
                self.lit = lights_on(frame, actor).next().is_some();
                self.metal.get_or_insert((now.time(), actor));
            }
        }

        // A sphere against the light is a crescent or an eclipse.
        let is_prop = |actor: usize| now.sights[actor].framed && !staging.is_sphere(frame, actor) && !glows(actor);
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

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        let place = || staging.place(staging.index, &["light"]);
        if let Some((time, actor)) = self.metal.filter(|_| !self.lit) {
            log.report.add(staging.fault(Code::BlackMetal, time, place()), || {
                (
                    format!("{} is metal, and has neither a light nor a sky to reflect", staging.name(actor)),
                    "add a light or a sky; lights with `rig_only` reach just what rides the camera",
                )
            });
        }
        for &Exposure { actor, frames, dark } in &self.subjects {
            if let Some((time, phase, _)) = dark.filter(|dark| f64::from(dark.2) > MOSTLY * f64::from(frames)) {
                log.report.add(staging.fault(Code::Silhouette, time, place()).high(phase), || {
                    (
                        format!("{} is a black silhouette: its light is {}° round from the camera, with no fill", staging.name(actor), words::number(phase)),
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

impl Watch for RigLights {
    fn see(&mut self, staging: &Staging, now: &View, _: Option<&View>, _: &mut Log) {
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
            let rig = staging.actors().filter(|&part| now.sights[part].body_framed && frame.actors[part].rig);
            let (sum, count) =
                rig.fold((DVec3::ZERO, 0.0), |(sum, count), part| (sum + now.sights[part].centre, count + 1.0));
            let middle = DVec3::from(frame.camera.to_world((sum / count).into()));
            let distance = middle.distance(position.into());
            let total: f64 = frame.lights.iter().map(|light| arriving(light, middle).1).sum();
            // A display's glow is meant to be local; only a light that does a share of the work counts.
            if count > 0.0 && distance < lamp.nearest.0 - 1e-9 && arriving(light, middle).1 > 0.25 * total {
                lamp.nearest = (distance, now.time());
            }
        }
    }

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        let far_enough = 0.5 * LIMB * (UNEVEN.sqrt() + 1.0) / (UNEVEN.sqrt() - 1.0);
        for (&actor, &Lamp { intensities: [least, most], frames, nearest: (distance, time) }) in &self.lamps {
            // One that flickers or goes out is a flash.
            if distance < far_enough && frames == self.frames && most <= 2.0 * least {
                let uneven = ((distance + 0.5 * LIMB) / (distance - 0.5 * LIMB).max(0.01)).powi(2);
                log.report.add(
                    staging.fault(Code::RigLightClose, time, staging.position_place(Some(actor))).high(uneven),
                    || {
                        (
                            format!(
                                "{} is {} from the rig, and lights one end of an arm {} times as brightly as the other",
                                staging.name(actor),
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
