//! The film's key, fill and carried lights, as Godot's.

use crate::convert::{self, discard};
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, OmniLight3D, SpotLight3D};
use godot::prelude::*;
use shotlist::{Light, LightKind};
use shotlist_host::{LightId, Shown};
use std::collections::HashMap;

/// A lamp's range ends where it lights white paper to this level.
const FAINTEST: f64 = 2e-3;

#[derive(Default)]
pub struct Lights(HashMap<LightId, Gd<Light3D>>);

impl Lights {
    pub fn show(&mut self, root: &mut Gd<Node3D>, shown: &Shown) {
        let mut unlit = std::mem::take(&mut self.0);
        for (id, light) in shown.lights() {
            let mut node = unlit.remove(&id).unwrap_or_else(|| {
                let node = make(&light);
                root.add_child(&node);
                node
            });
            shine(&mut node, &light);
            self.0.insert(id, node);
        }
        unlit.into_values().for_each(discard);
    }
}

fn make(light: &Light) -> Gd<Light3D> {
    match (light.kind, light.cone) {
        (LightKind::Sun { .. }, _) => DirectionalLight3D::new_alloc().upcast(),
        (_, Some(_)) => SpotLight3D::new_alloc().upcast(),
        _ => OmniLight3D::new_alloc().upcast(),
    }
}

fn shine(node: &mut Gd<Light3D>, light: &Light) {
    let (place, way) = match light.kind {
        LightKind::Point { position } => {
            (convert::vector(position), light.cone.map_or(Vector3::FORWARD, |cone| convert::vector(cone.direction)))
        }
        LightKind::Sun { towards, .. } => (Vector3::ZERO, -convert::vector(towards)),
        _ => return,
    };
    let up = if way.y.abs() > 0.99 { Vector3::BACK } else { Vector3::UP };
    node.set_transform(Transform3D::new(Basis::looking_at_ex(way).up(up).done(), place));
    node.set_color(convert::color(light.color));
    node.set_shadow(light.shadows);
    node.set_param(Param::ENERGY, light.intensity as f32);
    if matches!(light.kind, LightKind::Point { .. }) {
        node.set_param(Param::ATTENUATION, 2.0);
        node.set_param(Param::RANGE, (light.intensity / FAINTEST).sqrt().max(0.1) as f32);
        node.set_param(Param::SHADOW_BIAS, 0.03);
    }
    if let Some(cone) = light.cone {
        node.set_param(Param::SPOT_ANGLE, cone.outer as f32);
        // A larger exponent makes a softer edge.
        node.set_param(Param::SPOT_ATTENUATION, (1.0 - cone.inner / cone.outer).max(0.05) as f32);
    }
}
