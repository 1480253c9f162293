//! The film's lights, as `KHR_lights_punctual`. A light that is off has intensity 0.

use super::Sample;
use super::animation::{Animation, Property};
use super::document::Document;
use super::usage::Usage;
use serde_json::json;
use shotlist::{Cone, Film, Frame, Light, LightKind};
use shotlist_math::rotation;
use std::collections::BTreeMap;

const EXTENSION: &str = "KHR_lights_punctual";
/// The lux that make white paper full white, at the 683 lumens to a watt that Blender reckons with.
const WHITE: f64 = 683.0 * std::f64::consts::PI;

/// Identifies a light from one frame to the next, by its actor, whether it is distant, and how many lights before it in
/// the frame share those two facts.
pub(super) type LightId = (Option<usize>, bool, usize);

pub(super) fn is_rig_sun(light: &Light) -> bool {
    light.rig_only && matches!(light.kind, LightKind::Sun { .. })
}

pub(super) fn slots(frame: &Frame) -> BTreeMap<LightId, &Light> {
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

pub(super) struct Lights(Vec<LightNode>);

struct LightNode {
    slot: LightId,
    /// The rotation of a distant light, or the translation of a near one.
    place: Property,
    color: Property,
    intensity: Property,
    /// A spot light's rotation, and its inner and outer angles.
    beam: Option<[Property; 3]>,
}

impl Lights {
    pub fn new(film: &Film, usage: &Usage, document: &mut Document, animation: &mut Animation) -> Self {
        let light_node = |(&slot, cone): (&LightId, &Option<Cone>)| {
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
                document.push(&list, json!({ "name": name, "type": if is_sun { "directional" } else if cone.is_some() { "spot" } else { "point" } }));
            let node = document.child(&name, None);
            document.root["nodes"][node]["extensions"] = json!({ EXTENSION: { "light": light } });
            document.declare("extensionsUsed", EXTENSION);
            let [color, intensity] =
                ["color", "intensity"].map(|key| animation.property(format!("{list}/{light}/{key}")));
            let beam = cone.map(|_| {
                let [inner, outer] =
                    ["inner", "outer"].map(|edge| animation.property(format!("{list}/{light}/spot/{edge}ConeAngle")));
                [animation.of_node(node, "rotation"), inner, outer]
            });
            LightNode {
                beam,
                slot,
                place: animation.of_node(node, if is_sun { "rotation" } else { "translation" }),
                color,
                intensity,
            }
        };
        Self(usage.lights.iter().map(light_node).collect())
    }

    pub fn record(&self, sample: &Sample, animation: &mut Animation) {
        let lights = slots(sample.frame);
        // The nodes are in order of their actors, and the lights that no actor carries come first.
        let carried_by = |actor: Option<usize>| {
            let first = self.0.partition_point(|node| node.slot.0 < actor);
            self.0[first..].iter().take_while(move |node| node.slot.0 == actor)
        };
        for light_node in std::iter::once(None).chain(sample.actors.iter().copied().map(Some)).flat_map(carried_by) {
            let Some(light) = lights.get(&light_node.slot) else {
                animation.set(light_node.intensity, &[0.0], 0.0);
                continue;
            };
            let peak = light.color.into_iter().fold(1.0, f64::max);
            let intensity = (WHITE * peak * light.intensity).max(0.0);
            animation.set(light_node.intensity, &[intensity], 1e-3 * intensity);
            animation.set(light_node.color, &light.color.map(|channel| (channel / peak).max(0.0)), 1e-3);
            if let Some(([turn, inner, outer], cone)) = light_node.beam.zip(light.cone) {
                let aim = rotation::look(cone.direction, [0.0, 1.0, 0.0]);
                animation.turn(turn, aim.unwrap_or(rotation::arc([0.0, 0.0, -1.0], cone.direction)), 1e-3);
                // glTF wants the inner angle to be strictly the lesser.
                animation.set(inner, &[cone.inner.min(0.999 * cone.outer).to_radians()], 1e-3);
                animation.set(outer, &[cone.outer.to_radians()], 1e-3);
            }
            match light.kind {
                LightKind::Sun { towards, .. } => {
                    let aim = rotation::look(towards.map(|part| -part), [0.0, 1.0, 0.0]);
                    animation.turn(light_node.place, aim.unwrap_or(rotation::IDENTITY), 1e-3);
                }
                LightKind::Point { position } => animation.set(
                    light_node.place,
                    &sample.origin.to_local(position),
                    light.actor.map_or(sample.tolerance, |actor| sample.tolerances[actor]).metres,
                ),
                _ => {}
            }
        }
    }
}
