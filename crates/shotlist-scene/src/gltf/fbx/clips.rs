//! FBX takes, baked to straight runs between keys.

use super::meshes::blend_channels;
use super::{Output, describe, index_of, limited, quaternion, vector};
use serde_json::json;
use std::collections::HashMap;
use ufbx::{BakedAnim, BakedVec3};

pub(super) fn add_all(scene: &ufbx::Scene, out: &mut Output) -> Result<(), String> {
    for take in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            trim_start_time: true,
            temp_allocator: limited(),
            result_allocator: limited(),
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(|error| describe(&error))?;
        let mut clip = json!({ "name": &*take.element.name });
        let mut add = |node: usize, path: &str, times: Vec<f64>, output: usize, out: &mut Output| {
            let input = out.floats(&times.iter().map(|&time| [time as f32]).collect::<Vec<_>>(), None);
            let sampler = super::push(&mut clip["samplers"], json!({ "input": input, "output": output }));
            super::push(&mut clip["channels"], json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
        };
        for node in &baked.nodes {
            let Some(index) = index_of(&scene.nodes[node.typed_id as usize]) else { continue };
            for (path, keys) in [("translation", &node.translation_keys), ("scale", &node.scale_keys)] {
                let values = out.floats(&keys.iter().map(|key| vector(key.value)).collect::<Vec<_>>(), None);
                add(index, path, keys.iter().map(|key| key.time).collect(), values, out);
            }
            let values =
                out.floats(&node.rotation_keys.iter().map(|key| quaternion(key.value)).collect::<Vec<_>>(), None);
            add(index, "rotation", node.rotation_keys.iter().map(|key| key.time).collect(), values, out);
        }
        let shapes = blend_keys(&baked);
        for (index, mesh) in scene.nodes.iter().filter_map(|node| Some((index_of(node)?, node.mesh.as_deref()?))) {
            // glTF keys all of a node's targets together.
            let keys = |channel: &ufbx::BlendChannel| shapes.get(&channel.element.element_id).copied();
            let mut times: Vec<f64> = blend_channels(mesh).filter_map(keys).flatten().map(|key| key.time).collect();
            times.sort_by(f64::total_cmp);
            times.dedup();
            let weights = times.iter().flat_map(|&time| {
                blend_channels(mesh).map(move |channel| {
                    [keys(channel).map_or(channel.weight, |keys| ufbx::evaluate_baked_vec3(keys, time).x / 100.0)
                        as f32]
                })
            });
            if !times.is_empty() {
                let values = out.floats(&weights.collect::<Vec<_>>(), None);
                add(index, "weights", times, values, out);
            }
        }
        if clip["channels"].is_array() {
            out.add("animations", clip);
        }
    }
    Ok(())
}

/// The keys of each blend shape, in per cent, by its element's id.
fn blend_keys(baked: &BakedAnim) -> HashMap<u32, &[BakedVec3]> {
    let percent = |element| -> Option<(u32, &[BakedVec3])> {
        let element: &ufbx::BakedElement = element;
        Some((
            element.element_id,
            element.props.iter().find(|property| &*property.name == "DeformPercent")?.keys.as_ref(),
        ))
    };
    baked.elements.iter().filter_map(percent).collect()
}
