//! The film's lights, as `KHR_lights_punctual`. A light that is off has intensity 0.

use super::Moment;
use super::animation::{Animation, Property};
use super::document::Document;
use super::survey::Survey;
use serde_json::json;
use shotlist::{Film, Frame, Light, LightKind};
use shotlist_math::rotation;
use std::collections::BTreeMap;

const EXTENSION: &str = "KHR_lights_punctual";
/// The lux that make white paper full white, at the 683 lumens to a watt that Blender reckons with.
const WHITE: f64 = 683.0 * std::f64::consts::PI;

/// What a light is known by from one frame to the next: its actor, whether it is distant, and its place among the like.
pub(super) type Slot = (Option<usize>, bool, usize);

pub(super) fn is_rig_sun(light: &Light) -> bool {
    light.rig_only && matches!(light.kind, LightKind::Sun { .. })
}

pub(super) fn slots(frame: &Frame) -> BTreeMap<Slot, &Light> {
    let mut slots = BTreeMap::new();
    for light in frame.lights.iter().filter(|light| !is_rig_sun(light)) {
        let mut slot = (light.actor, matches!(light.kind, LightKind::Sun { .. }), 0);
        while slots.contains_key(&slot) {
            slot.2 += 1;
        }
        slots.insert(slot, light);
    }
    slots
}

pub(super) struct Lights(Vec<Lamp>);

struct Lamp {
    slot: Slot,
    /// The rotation of a distant light, or the translation of a near one.
    place: Property,
    color: Property,
    intensity: Property,
}

impl Lights {
    pub fn new(film: &Film, survey: &Survey, document: &mut Document, animation: &mut Animation) -> Self {
        let lamp = |&slot: &Slot| {
            let (actor, is_sun, ordinal) = slot;
            let name = match (actor, ordinal) {
                (Some(actor), 0) => format!("{} light", film.actors()[actor].name),
                (Some(actor), _) => format!("{} light {}", film.actors()[actor].name, ordinal + 1),
                (None, 0) if is_sun => "key light".into(),
                (None, 1) if is_sun => "fill light".into(),
                (None, _) => format!("light {}", ordinal + 1),
            };
            let list = format!("/extensions/{EXTENSION}/lights");
            let light =
                document.push(&list, json!({ "name": name, "type": if is_sun { "directional" } else { "point" } }));
            let node = document.child(&name, None);
            document.root["nodes"][node]["extensions"] = json!({ EXTENSION: { "light": light } });
            document.declare("extensionsUsed", EXTENSION);
            let [color, intensity] =
                ["color", "intensity"].map(|key| animation.property(format!("{list}/{light}/{key}")));
            Lamp {
                slot,
                place: animation.of_node(node, if is_sun { "rotation" } else { "translation" }),
                color,
                intensity,
            }
        };
        Self(survey.lights.iter().map(lamp).collect())
    }

    pub fn record(&self, moment: &Moment, animation: &mut Animation) {
        let lights = slots(moment.frame);
        for lamp in &self.0 {
            let Some(light) = lights.get(&lamp.slot) else {
                animation.set(lamp.intensity, &[0.0], 0.0);
                continue;
            };
            let peak = light.color.into_iter().fold(1.0, f64::max);
            let intensity = (WHITE * peak * light.intensity).max(0.0);
            animation.set(lamp.intensity, &[intensity], 1e-3 * intensity);
            animation.set(lamp.color, &light.color.map(|channel| (channel / peak).max(0.0)), 1e-3);
            match light.kind {
                LightKind::Sun { towards, .. } => {
                    let aim = rotation::look(towards.map(|part| -part), [0.0, 1.0, 0.0]);
                    animation.turn(lamp.place, aim.unwrap_or(rotation::IDENTITY), 1e-3);
                }
                LightKind::Point { position } => animation.set(
                    lamp.place,
                    &moment.origin.to_local(position),
                    light.actor.map_or(moment.slack, |actor| moment.slacks[actor]).metres,
                ),
                _ => {}
            }
        }
    }
}
